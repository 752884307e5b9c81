/* Which LLVM release must accept what we write. Text has no version, so it takes two clues: the
 * compiler that `!llvm.ident` names, and the spellings in the file. Every release reads what older
 * ones wrote, so in doubt the answer is the oldest that fits. */
#include <stdlib.h>

#include "ir/dialect.h"
#include "text/source.h"
#include "text/text.h"

enum { LAST_RELEASE_WITH_TYPED_POINTERS = 16, RELEASE_OF_UNSIZED_LIFETIMES = 22 };

/* The first minor version of Rust 1 that came with each release from 12 on. */
static const uint8_t rust_versions[] = {52, 56, 60, 65, 70, 73, 78, 82, 87, 91, 95, 99};
enum { RELEASE_OF_FIRST_RUST_VERSION = 12 };

static unsigned number_after(const char *text, const char *words)
{
    const char *found = strstr(text, words);
    return found ? (unsigned)strtoul(found + strlen(words), NULL, 10) : 0;
}

/* 0 if it tells nothing. Apple's version numbers are its own. */
static unsigned release_of_producer(const char *ident)
{
    unsigned rust = number_after(ident, "rustc version 1.");
    if (rust) {
        unsigned later = 0;
        while (later < COUNT_OF(rust_versions) && rust_versions[later] <= rust)
            later++;
        return later ? RELEASE_OF_FIRST_RUST_VERSION + later - 1 : 0;
    }
    if (strstr(ident, "Apple"))
        return 0;
    unsigned clang = number_after(ident, "clang version ");
    return clang ? clang : number_after(ident, "flang version ");
}

/* A linked module names several; the newest of them must have linked it. */
static unsigned release_of_producers(const Module *module, Arena scratch)
{
    unsigned release = 0;
    NodeList idents = text_listed_nodes(module, &text_module(module)->idents, &scratch);
    for (uint32_t i = 0; i < idents.count; i++) {
        Arena inner = scratch;
        MetaNode ident;
        if (module->lazy->node(module, idents.items[i], &ident, &inner) && ident.item_count) {
            unsigned named = release_of_producer(str_copy(&inner, ident.items[0].string).bytes);
            release = MAX_OF(release, named);
        }
    }
    return release;
}

static Signs signs_of(const Module *module)
{
    TextModule *text = text_module(module);
    Signs signs = {atomic_load(&text->needs), atomic_load(&text->predates),
                   atomic_load(&text->traits)};
    if (signs.traits & TRAIT_TYPED_POINTERS)
        signs.predates |= 1U << (LAST_RELEASE_WITH_TYPED_POINTERS + 1);
    for (uint32_t i = 0; i < module->function_count; i++) {
        Intrinsic intrinsic = module->functions[i].intrinsic;
        if (intrinsic == INTRINSIC_LIFETIME_START)
            signs.needs |= 1U << RELEASE_OF_UNSIZED_LIFETIMES;
        else if (intrinsic == INTRINSIC_SIZED_LIFETIME_START)
            signs.predates |= 1U << RELEASE_OF_UNSIZED_LIFETIMES;
    }
    return signs;
}

void text_settle_dialect(Module *module, Arena scratch)
{
    Signs signs = signs_of(module);
    unsigned oldest = int_bit_length(signs.needs | 1U << OLDEST_RELEASE) - 1;
    unsigned newest = int_trailing_zeros(signs.predates, NEWEST_RELEASE + 1) - 1;
    unsigned producer = release_of_producers(module, scratch);
    module->has_typed_pointers = signs.traits & TRAIT_TYPED_POINTERS;
    if (producer)
        module->release = MAX_OF(oldest, MIN_OF(producer, newest));
    else
        module->release = newest < NEWEST_RELEASE ? oldest : MAX_OF(oldest, USUAL_RELEASE);
}
