/* Text from the input, made safe for a terminal. */
#ifndef IRF_SUPPORT_PRINTABLE_H
#define IRF_SUPPORT_PRINTABLE_H

#include "support/str.h"

/* Each control character, and each byte that is not UTF-8, becomes `?`. */
void put_printable(Buffer *out, Str text);

#endif
