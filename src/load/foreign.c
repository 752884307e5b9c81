#include "load/foreign.h"

#include "support/vec.h"

#define COMPILED \
    "this is an object file or a program, not LLVM IR; compile its source with -emit-llvm"
#define COMPRESSED "this file is compressed; unpack it first"
#define ARCHIVE "this is an archive, not LLVM IR; if it holds bitcode, take that out with `ar x`"
#define UTF_16 "this text is in UTF-16; convert it to UTF-8, with `iconv` for one"
#define MAGIC(bytes, advice)             \
    {                                    \
        bytes, sizeof(bytes) - 1, advice \
    }

static const struct {
    const char *magic;
    size_t length;
    const char *advice;
} signatures[] = {
    MAGIC("\177ELF", COMPILED),
    MAGIC("\xcf\xfa\xed\xfe", COMPILED), /* Mach-O */
    MAGIC("\xce\xfa\xed\xfe", COMPILED),
    MAGIC("\xca\xfe\xba\xbe", COMPILED),
    MAGIC("MZ\x90", COMPILED), /* Windows */
    MAGIC("\x64\x86", COMPILED),
    MAGIC("\x4c\x01", COMPILED),
    MAGIC("\x64\xaa", COMPILED),
    MAGIC("\0asm", COMPILED),
    MAGIC("!<arch>\n", ARCHIVE),
    MAGIC("!<thin>\n", ARCHIVE),
    MAGIC("\x1f\x8b", COMPRESSED),
    MAGIC("\x28\xb5\x2f\xfd", COMPRESSED),
    MAGIC("\3757zXZ", COMPRESSED),
    MAGIC("BZh", COMPRESSED),
    MAGIC("PK\3\4", COMPRESSED),
    MAGIC("\033[", "this text has a terminal's colour codes in it; save it again without them"),
    MAGIC("\xff\xfe", UTF_16),
    MAGIC("\xfe\xff", UTF_16),
};

const char *foreign_file_advice(Str input)
{
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (str_has_prefix(input, (Str){signatures[i].magic, signatures[i].length}))
            return signatures[i].advice;
    return NULL;
}
