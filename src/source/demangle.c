#include "source/demangle.h"

#define HAVE_DECL_BASENAME 1 /* or libiberty declares its own */
#include <libiberty/demangle.h>

/* Back references let a short symbol stand for a name of any length. */
enum { LONGEST_SYMBOL = 1000, MOST_BYTES_HEARD = 1 << 16 };

typedef struct {
    const char *symbol;
    Trap *trap;
    Demangled name;
    size_t heard;
    unsigned depth; /* in template arguments */
    char previous;
} Listener;

static bool ends_with(const Demangled *name, Str end)
{
    return name->length >= end.length &&
           memcmp(name->bytes + name->length - end.length, end.bytes, end.length) == 0;
}

/* Not the `<` of `operator<<`, nor the one that opens Rust's `<T as Trait>::method`. */
static bool opens_arguments(const Demangled *name)
{
    return name->length && !ends_with(name, STR("operator")) &&
           !ends_with(name, STR("operator<")) && !ends_with(name, STR("::"));
}

static void hear(const char *text, size_t length, void *context)
{
    Listener *listener = context;
    Demangled *name = &listener->name;
    listener->heard += length;
    for (size_t i = 0; i < length; listener->previous = text[i++]) {
        if (name->length == LONGEST_DEMANGLED || listener->heard > MOST_BYTES_HEARD)
            fail(listener->trap, ERROR_LIMIT, NO_OFFSET, "the name is too long");
        if (text[i] == '<' && (listener->depth || opens_arguments(name)))
            listener->depth++;
        else if (listener->depth)
            listener->depth -= text[i] == '>' && listener->previous != '-';
        else
            name->bytes[name->length++] = text[i];
    }
}

static void run_demanglers(void *context)
{
    Listener *listener = context;
    Listener fresh = *listener;
    /* Rust first: its older symbols are valid C++ ones too. */
    if (rust_demangle_callback(listener->symbol, DMGL_NO_OPTS, hear, listener))
        return;
    *listener = fresh;
    if (!cplus_demangle_v3_callback(listener->symbol, DMGL_NO_OPTS, hear, listener))
        *listener = fresh;
}

Demangled demangle(Str symbol, Arena scratch)
{
    if (symbol.length > LONGEST_SYMBOL || !str_has_prefix(symbol, STR("_")))
        return (Demangled){.length = 0};
    Trap trap = {0};
    Listener listener = {.symbol = str_copy(&scratch, symbol).bytes, .trap = &trap};
    return trap_run(&trap, run_demanglers, &listener) ? listener.name : (Demangled){.length = 0};
}
