/* Runs a script, and prints what it evaluates to. */
#include "/usr/share/duktape/duktape.c" /* NOLINT(bugprone-suspicious-include) */

#include "common.h"

int main(int count, char **arguments)
{
    size_t size;
    duk_context *context = duk_create_heap_default();
    duk_int_t failed = duk_peval_string(context, (char *)read_whole(arguments[count - 1], &size));
    puts(duk_safe_to_string(context, -1));
    duk_destroy_heap(context);
    return failed != 0;
}
