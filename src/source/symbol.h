/* The names of functions and variables as the user's source has them. Each costs a demangling. */
#ifndef IRF_SOURCE_SYMBOL_H
#define IRF_SOURCE_SYMBOL_H

#include "source/place.h"

/* The name of a variable or function, demangled. */
void put_global_words(Buffer *out, const Global *global, Arena *arena);
/* `scan()` or `Json::parse()`: demangled, without parameters or template arguments. */
void put_function_words(Buffer *out, const Function *function, Arena *arena);
/* The same for the function in whose source the place lies, which may have been inlined. */
void put_function_words_at(Buffer *out, const Function *function, Place place, Arena *arena);

#endif
