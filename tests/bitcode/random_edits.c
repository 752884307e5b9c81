#include "random_edits.h"

#include "harness/harness.h"
#include "ir/dialect.h"

typedef struct {
    const Function *function;
    FunctionEdits *edits;
    uint64_t *seed;
    Arena *arena;
} Editor;

static bool one_in(const Editor *editor, uint32_t count)
{
    return random_below(editor->seed, count) == 0;
}

static Int random_bits(const Editor *editor, unsigned width)
{
    Int bits = (Int)random_next(editor->seed) << 64;
    bits |= random_next(editor->seed);
    return int_truncate(one_in(editor, 4) ? int_sign_bit(width) : bits, width);
}

static AttrSet random_attrs(const Editor *editor, Position position, TypeId type)
{
    uint64_t bits = random_next(editor->seed);
    unsigned width = type_int_width(type);
    if (position == AT_FUNCTION)
        return (AttrSet){.flags = bits & (ATTR_BIT(NOUNWIND) | ATTR_BIT(NOFREE) | ATTR_BIT(NOSYNC)),
                         .memory_denied = (bits >> 20 | bits >> 32) & MEMORY_ALL &
                                          ~MEMORY_AT(MEMORY_ARGUMENT, MEMORY_WRITE)};
    if (width > 2) {
        AttrRange range = {.first = random_bits(editor, width), .width = width};
        range.last = int_truncate(range.first + 2, width);
        return (AttrSet){.flags = bits & ATTR_BIT(NOUNDEF),
                         .range = NEW_COPY(editor->arena, AttrRange, &range, 1)};
    }
    if (type.index != TYPE_INDEX_PTR)
        return no_attrs;
    AttrSet set = {.flags = bits & ATTR_BIT(NONNULL),
                   .dereferenceable = bits >> 20 & 24,
                   .dereferenceable_or_null = bits >> 30 & 64,
                   .align_log2 = bits >> 40 & 5};
    if (position != AT_RESULT) {
        set.flags |= bits & ATTR_BIT(READNONE);
        set.captures_denied = bits >> 63 ? CAPTURE_ALL : CAPTURE_PROVENANCE;
    }
    return set;
}

static void edit_attrs(const Editor *editor, ValueId at, TypeId signature, const AttrList *given)
{
    const uint64_t touchy = ATTR_BIT(IMMARG) | ATTR_BIT(WRITABLE) | ATTR_BIT(INALLOCA) |
                            ATTR_BIT(BYVAL) | ATTR_BIT(BYREF) | ATTR_BIT(OPTNONE);
    const Type *type = function_type_at(editor->function, signature);
    for (Position position = (Position)type->member_count; position-- > AT_FUNCTION;) {
        const AttrSet *old = attrs_at(given, position);
        if (one_in(editor, 2) || old->flags & touchy)
            continue;
        AttrSet set =
            random_attrs(editor, position, position < 0 ? type->element : type->members[position]);
        set = attrs_beyond(&set, old);
        vec_push(
            editor->arena, editor->edits,
            (Edit){EDIT_ATTRS, at, position, .attrs = NEW_COPY(editor->arena, AttrSet, &set, 1)});
    }
}

/* Something of the instruction's type that is defined wherever the instruction is. */
static EditOperand random_operand(const Editor *editor, const Value *value)
{
    const Function *function = editor->function;
    for (uint32_t i = 0; i < value->operand_count; i++) {
        ValueId id = operand(function, value, i);
        const Value *used = value_at(function, id);
        bool can_be_named =
            !value_is_constant(function, id) || used->op == OP_INT || used->op == OP_NULL;
        if (can_be_named && id_equal(used->type, value->type) && !one_in(editor, 4))
            return (EditOperand){OPERAND_VALUE, value->type, .value = id};
    }
    unsigned width = type_int_width(value->type);
    if (width && !one_in(editor, 4))
        return (EditOperand){OPERAND_INT, value->type, .bits = random_bits(editor, width)};
    return (EditOperand){OPERAND_POISON, value->type};
}

static EditOperand add_instruction(const Editor *editor, EditKind kind, ValueId at, TypeId type,
                                   NewInstruction instruction)
{
    vec_push(
        editor->arena, editor->edits,
        (Edit){kind, at, .instruction = NEW_COPY(editor->arena, NewInstruction, &instruction, 1)});
    return (EditOperand){OPERAND_INSERTED, type, .inserted = editor->edits->count - 1};
}

static void remove_instruction(const Editor *editor, ValueId id, EditOperand heir)
{
    vec_push(
        editor->arena, editor->edits,
        (Edit){EDIT_REMOVE, id, .replacement = NEW_COPY(editor->arena, EditOperand, &heir, 1)});
}

static void edit_arithmetic(const Editor *editor, ValueId id, const Value *value)
{
    NewInstruction sum = {OP_ADD, .flags = FLAG_NSW};
    sum.operands[0] = random_operand(editor, value);
    sum.operands[1] = random_operand(editor, value);
    EditOperand inserted = add_instruction(editor, EDIT_INSERT, id, value->type, sum);
    if (one_in(editor, 2)) {
        remove_instruction(editor, id, inserted);
        return;
    }
    NewInstruction other = {OP_SHL, .operands = {inserted, sum.operands[0]}};
    if (id_equal(value->type, TYPE_I(1)))
        other =
            (NewInstruction){OP_ICMP, ICMP_SLE, FLAG_SAMESIGN, .operands = {inserted, inserted}};
    add_instruction(editor, EDIT_REPLACE, id, value->type, other);
}

static void edit_call(const Editor *editor, ValueId id, const Value *call)
{
    const Module *module = editor->function->module;
    const CallSite *site = call_site(editor->function, call);
    edit_attrs(editor, id, site->signature, site->attrs);
    if (call->flags & FLAG_TAIL && one_in(editor, 2))
        vec_push(editor->arena, editor->edits, (Edit){EDIT_DROP_TAIL, id});
    if (module->has_typed_pointers || module->types->layout.alloca_address_space ||
        one_in(editor, 2))
        return;
    NewInstruction slot = {OP_ALLOCA, .align_log2 = 4, .bytes = 1 + random_below(editor->seed, 99)};
    NewInstruction zeroing = slot;
    zeroing.op = OP_STORE;
    zeroing.operands[0] = add_instruction(editor, EDIT_INSERT, id, TYPE(PTR), slot);
    add_instruction(editor, EDIT_INSERT, id, TYPE(VOID), zeroing);
    if (call->op == OP_CALL && id_equal(call->type, TYPE(PTR)))
        remove_instruction(editor, id, zeroing.operands[0]);
    else if (call->op == OP_CALL && id_equal(call->type, TYPE(VOID)))
        remove_instruction(editor, id, (EditOperand){OPERAND_POISON, call->type});
}

static void edit_instruction(const Editor *editor, ValueId id)
{
    const Function *function = editor->function;
    const Value *value = value_at(function, id);
    const Type *scalar =
        function_type_at(function, type_scalar(function->module->types, value->type));
    bool is_plain = value->op < OP_PHI || value->op == OP_LOAD;
    if (op_is_call(value->op)) {
        if (!call_site(function, value)->intrinsic && !(value->flags & FLAG_MUSTTAIL) &&
            one_in(editor, 2))
            edit_call(editor, id, value);
    } else if (is_plain && scalar->kind == TYPE_INTEGER && one_in(editor, 6)) {
        edit_arithmetic(editor, id, value);
    } else if (is_plain &&
               (scalar->kind == TYPE_INTEGER || !function->module->has_typed_pointers) &&
               one_in(editor, 6)) {
        remove_instruction(editor, id, random_operand(editor, value));
    } else if (one_in(editor, 2)) {
        uint16_t flags = random_next(editor->seed) & FLAGS_MAKING_POISON;
        vec_push(editor->arena, editor->edits,
                 (Edit){EDIT_FLAGS, id, .flags = dialect_flags(value->op, flags, USUAL_RELEASE)});
    }
}

/* Some functions get only the edits that move nothing. */
static void keep_edits_in_place(FunctionEdits *edits)
{
    uint32_t count = 0;
    for (uint32_t i = 0; i < edits->count; i++)
        if (edits->items[i].kind < EDIT_INSERT)
            edits->items[count++] = edits->items[i];
    edits->count = count;
}

Edits random_edits(const Program *program, uint64_t seed, Arena *arena)
{
    const Module *module = &program->module;
    Edits edits = {NEW(arena, FunctionEdits, module->function_count)};
    for (uint32_t i = 0; i < module->function_count; i++) {
        const Function *function = &module->functions[i];
        Editor editor = {function, &edits.functions[i], &seed, arena};
        if (!function->intrinsic)
            edit_attrs(&editor, NO_VALUE, function->signature, function->attrs);
        for (ValueId id = {function->argument_count}; id.index < function->instruction_end;
             id.index++)
            if (cfg_is_reachable(&program->flows[i].cfg, value_at(function, id)->block))
                edit_instruction(&editor, id);
        if (one_in(&editor, 4))
            keep_edits_in_place(editor.edits);
    }
    return edits;
}
