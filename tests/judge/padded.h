/* Text as the loader wants it. */
#ifndef IRF_JUDGE_PADDED_H
#define IRF_JUDGE_PADDED_H

#include "ir/module.h"

/* What the buffer holds, with INPUT_PADDING zero bytes after it. */
static inline Str padded(Buffer *buffer)
{
    static const char padding[INPUT_PADDING];
    put_str(buffer, (Str){padding, INPUT_PADDING});
    return (Str){buffer->bytes, buffer->length - INPUT_PADDING};
}

#endif
