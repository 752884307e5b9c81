#include "source/symbol.h"

#include "ir/name.h"
#include "source/demangle.h"
#include "support/printable.h"

/* Metadata is not verified, so a chain of scopes may be a circle. */
enum { MOST_SCOPES = 1024 };

static void put_symbol_words(Buffer *out, Str symbol, Arena *arena)
{
    symbol = str_skip(symbol, str_has_prefix(symbol, STR("\1"))); /* LLVM's "do not mangle" */
    Demangled name = demangle(symbol, *arena);
    put_printable(out, name.length ? (Str){name.bytes, name.length} : symbol);
}

void put_global_words(Buffer *out, const Global *global, Arena *arena)
{
    put_symbol_words(out, name_raw(global->name, arena), arena);
}

void put_function_words(Buffer *out, const Function *function, Arena *arena)
{
    put_global_words(out, function_global(function), arena);
    put(out, "()");
}

void put_function_words_at(Buffer *out, const Function *function, Place place, Arena *arena)
{
    MetaNode scope = {.scope = id_exists(place.inlined_at) ? place.scope : NO_META};
    for (int i = 0; i < MOST_SCOPES && meta_read(function->module, scope.scope, &scope, arena);
         i++) {
        if (scope.kind == META_SUBPROGRAM) {
            put_symbol_words(out, scope.linkage_name.length ? scope.linkage_name : scope.name,
                             arena);
            put(out, "()");
            return;
        }
    }
    put_function_words(out, function, arena);
}
