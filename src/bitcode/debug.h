/* The debug information among a function's instructions, read on demand. */
#ifndef IRF_BITCODE_DEBUG_H
#define IRF_BITCODE_DEBUG_H

#include "bitcode/file.h"

enum { PLAIN_CALL_FIELD_SIGNATURE = 2, PLAIN_CALL_FIELD_CALLEE, PLAIN_CALL_FIELD_ARGUMENTS };

/* The `llvm.dbg.*` function that the record of a call names, or null. `number` is the next value's.
 */
static inline const Global *debug_callee(const BitcodeFile *file, const Record *call,
                                         uint32_t number)
{
    if (!file->has_debug_calls || record_field(call, 1) & CALL_HAS_FAST_MATH)
        return NULL;
    const Module *module = file->module;
    uint32_t callee = number - (uint32_t)record_field(call, PLAIN_CALL_FIELD_CALLEE);
    if (callee >= module->global_count || module->globals[callee].kind != GLOBAL_FUNCTION)
        return NULL;
    const Function *function = function_at(module, module->globals[callee].function);
    bool is_debug =
        function->intrinsic == INTRINSIC_DEBUG &&
        function_type_at(function, function->signature)->element.index == TYPE_INDEX_VOID;
    return is_debug ? &module->globals[callee] : NULL;
}

/* An Origin's location is the bit at which its record starts, from the start of the function. */
void read_location_record(const Function *function, uint32_t location, Record *record);

/* For the LazyReader. */
bool read_debug_location(const Function *function, uint32_t location, MetaNode *node, Arena *arena);
DebugBindings read_debug_bindings(const Function *function, Arena *arena);

#endif
