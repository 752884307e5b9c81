/* The name behind a C++ or Rust symbol, by libiberty. */
#ifndef IRF_SOURCE_DEMANGLE_H
#define IRF_SOURCE_DEMANGLE_H

#include "support/str.h"

enum { LONGEST_DEMANGLED = 200 };

typedef struct {
    char bytes[LONGEST_DEMANGLED];
    size_t length; /* 0 if the symbol is not mangled, or its name is too long */
} Demangled;

/* The qualified name, without parameters, template arguments or Rust's hash. */
Demangled demangle(Str symbol, Arena scratch);

#endif
