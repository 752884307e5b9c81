/* What is known of a function by its name: the attributes that LLVM gives an intrinsic whether or
 * not its declaration spells them, and what the C, C++ and POSIX standards say of a library
 * function. One binary search for each declaration. */
#ifndef IRF_EFFECTS_LIBRARY_H
#define IRF_EFFECTS_LIBRARY_H

#include "ir/module.h"

typedef struct {
    const AttrList *attrs; /* those of the declaration included */
    bool is_quiet;         /* as in Summary */
    bool ends_in_length;   /* likewise */
} Promise;

/* False if the name is not known, the prototype is another, or the module has its own function of
 * that name. */
bool library_promise(const Function *function, Promise *promise, Arena *keep);

/* May a call in `caller`, with these function attributes of its own, take `callee` for the library
 * function of its name? */
bool library_applies(const Function *caller, const AttrSet *at_call, const Function *callee);

#endif
