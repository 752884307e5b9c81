/* The data layout of a module that names its target but states no layout. LLVM's tools then take
 * the target's own. Only the parts that change a size or an offset are listed. */
#include <fnmatch.h>

#include "ir/layout.h"

#define WIDE "i64:64-i128:128"
#define NARROW "p:32:32-i64:64"
#define SEGMENTS "p270:32:32-p271:32:32-"
#define GPU_VECTORS "v24:32-v48:64-v96:128-v192:256-"

/* The first pattern that fits counts. */
static const struct {
    const char *pattern, *layout;
} targets[] = {
    {"x86_64*x32", "p:32:32-" SEGMENTS WIDE "-f80:128"},
    {"x86_64*", SEGMENTS WIDE "-f80:128"},
    {"amd64*", SEGMENTS WIDE "-f80:128"},
    {"i?86*windows-msvc*", "p:32:32-p272:64:64-" WIDE "-f80:128"},
    {"i?86*windows*", "p:32:32-p272:64:64-" WIDE "-f80:32"},
    {"i?86*apple*", "p:32:32-p272:64:64-i128:128-f64:32-f80:128"},
    {"i?86*", "p:32:32-p272:64:64-i128:128-f64:32-f80:32"},
    {"aarch64_be*", "E-" SEGMENTS WIDE},
    {"a*64_32*", "p:32:32-p272:64:64-" WIDE},
    {"aarch64*", SEGMENTS WIDE},
    {"arm64*", SEGMENTS WIDE},
    {"armeb*", "E-" NARROW "-v128:64"},
    {"armv*apple*", "p:32:32-f64:32-v64:32-v128:32"},
    {"thumbv*apple*", "p:32:32-f64:32-v64:32-v128:32"},
    {"arm*", NARROW "-v128:64"},
    {"thumb*", NARROW "-v128:64"},
    {"riscv32*", NARROW},
    {"riscv64*", WIDE},
    {"loongarch32*", NARROW},
    {"loongarch64*", WIDE},
    {"wasm32*", "p:32:32-p10:8:8-p20:8:8-" WIDE "-ni:1:10:20"},
    {"wasm64*", "p10:8:8-p20:8:8-" WIDE "-ni:1:10:20"},
    {"mips64el*", WIDE},
    {"mips64*", "E-" WIDE},
    {"mipsel*", NARROW},
    {"mips*", "E-" NARROW},
    {"p*pc64le*", WIDE},
    {"p*pc64*", "E-" WIDE},
    {"powerpc*", "E-" NARROW},
    {"s390x*", "E-i64:64-f128:64-v128:64"},
    {"sparc[v6]*", "E-" WIDE},
    {"sparc*", "E-p:32:32-" WIDE "-f128:64"},
    {"nvptx64*", "p6:32:32-" WIDE "-i256:256"},
    {"nvptx*", "p:32:32-" WIDE "-i256:256"},
    {"amdgcn*", "p2:32:32-p3:32:32-p5:32:32-p6:32:32-p7:160:256:256:32-p8:128:128:128:48-"
                "p9:192:256:256:32-i64:64-" GPU_VECTORS "A5-G1-ni:7:8:9"},
    {"spir*", GPU_VECTORS "i64:64-G1"},
    {"avr*", "P1-p:16:8-i16:8-i32:8-i64:8-f32:8-f64:8"},
    {"msp430*", "p:16:16-i32:16-i64:16-f32:16-f64:16"},
    {"bpfeb*", "E-" WIDE},
    {"bpf*", WIDE},
    {"hexagon*", NARROW},
    {"xtensa*", NARROW},
};

DataLayout layout_of_triple(Str triple, Arena *arena)
{
    const char *name = str_copy(arena, triple).bytes;
    for (size_t i = 0; i < COUNT_OF(targets) && triple.length; i++)
        if (fnmatch(targets[i].pattern, name, 0) == 0)
            return layout_parse(str_of(targets[i].layout), 0, arena);
    return layout_parse(STR(""), 0, arena);
}
