/* The bytes of a module, in pages of their own and followed by INPUT_PADDING zero bytes. */
#ifndef IRF_API_INPUT_H
#define IRF_API_INPUT_H

#include "support/str.h"

/* A zeroed one is empty. After a failure it must still be released. */
typedef struct {
    char *bytes;
    size_t length, reserved;
} Input;

void input_copy(Input *input, Str bytes, Trap *trap);
/* Reads to the end. With `map`, a regular file is mapped whole instead. */
void input_read(Input *input, int descriptor, bool map, Trap *trap);
void input_release(Input *input);

static inline Str input_text(const Input *input)
{
    return (Str){input->bytes, input->length};
}

/* Fails with ERROR_SYSTEM: `what`, and then the meaning of `errno`. */
_Noreturn void fail_by_errno(Trap *trap, const char *what);

#endif
