/* The largest inputs that we take. docs/limits.md states the same figures for users. */
#ifndef IRF_SUPPORT_LIMITS_H
#define IRF_SUPPORT_LIMITS_H

enum {
    LIMIT_FILE_BYTES = 0x7fff0000,         /* offsets into the input fit 31 bits */
    LIMIT_BITCODE_BLOCK_BYTES = 500 << 20, /* of one function, or of the metadata */
    LIMIT_TYPES = 1 << 22,
    LIMIT_FUNCTION_VALUES = 1 << 28, /* leaves the builder its tag bits */
    LIMIT_NESTING = 256,             /* of types, constants and metadata written inline */
    LIMIT_THREADS = 256,
};

#endif
