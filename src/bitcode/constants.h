/* Constants. A block of them is only listed at first; a constant is decoded when something uses
 * it. Recursion into one stops at LIMIT_NESTING. */
#ifndef IRF_BITCODE_CONSTANTS_H
#define IRF_BITCODE_CONSTANTS_H

#include "bitcode/file.h"

/* Adds those of the block that `stream` is at the start of. The list grows in `arena`. */
void list_constants(const BitcodeFile *file, Stream *stream, Record *record, Constants *constants,
                    Arena *arena);

/* The constants in view: the module's, and those of one function. */
typedef struct {
    const BitcodeFile *file;
    Constants local;
    uint32_t first_local; /* its number */
} ConstantScope;

/* Null for a number that is not that of a constant; so for a global too. */
Constant *constant_numbered(const ConstantScope *scope, uint64_t number);

/* Of a CONSTANT_NULL, CONSTANT_INTEGER or CONSTANT_WIDE_INTEGER whose type has up to 128 bits. */
bool constant_as_int(const BitcodeFile *file, const Constant *constant, Int *bits, Arena scratch);

/* For a constant whose parts no analysis will see: marks the globals in it as having a hidden use.
 * True if no part of it can be undef or poison. Each constant is walked once. */
bool constant_survey(const ConstantScope *scope, uint64_t number, Arena scratch);

/* The fields of a constant's record that are the numbers of its operands. */
typedef struct {
    uint32_t count;
    uint64_t *numbers;
} ConstantOperands;

ConstantOperands constant_operands(const Constant *constant, const Record *record, Arena *arena);

/* Fails if `depth` is past LIMIT_NESTING, as it is sooner or later for one that holds itself. */
void constant_check_depth(const Constant *constant, unsigned depth, Trap *trap);

/* Sets `bytes` of each constant variable. `initializers` has, by global, one more than the number
 * of its initializer, or 0. */
void read_tables(const BitcodeFile *file, const uint32_t *initializers, Arena *keep, Arena scratch);

#endif
