#include "bitcode/plan.h"

#include "ir/dialect.h"

#define AMBIGUOUS (MAP_ABSENT - 1)

static uint32_t known_type_number(Writer *writer, TypeId type)
{
    const BitcodeFile *file = writer->file;
    for (uint32_t i = writer->type_numbers.count ? file->types.count : 0; i < file->types.count;
         i++) {
        uint32_t *number =
            map_entry(&writer->type_numbers, writer->arena, file->types.items[i].index);
        *number = *number == MAP_ABSENT ? i : AMBIGUOUS;
    }
    return map_get(&writer->type_numbers, type.index);
}

/* The type of every old value is in the table, so only those of new instructions can be missing:
 * integers, pointers, and arrays and vectors of integers. */
uint64_t type_number(Writer *writer, TypeId id)
{
    uint32_t number = known_type_number(writer, id);
    if (number != MAP_ABSENT)
        return number;
    const Type *type = type_at(writer->module->types, id);
    if (type->kind == TYPE_INTEGER) {
        add_new_record(writer, &writer->new_types, TYPE_CODE_INTEGER, (uint64_t[]){type->width}, 1);
    } else if (type->kind == TYPE_POINTER) {
        add_new_record(writer, &writer->new_types, TYPE_CODE_POINTER,
                       (uint64_t[]){type->address_space}, 1);
    } else if (type->kind == TYPE_ARRAY || type->kind == TYPE_VECTOR) {
        uint64_t fields[] = {type->length, type_number(writer, type->element), type->scalable};
        add_new_record(writer, &writer->new_types,
                       type->kind == TYPE_ARRAY ? TYPE_CODE_ARRAY : TYPE_CODE_VECTOR, fields,
                       2 + type->scalable);
    } else {
        damaged(writer->arena->trap, writer->file->type_block.start,
                "a value's type is not listed");
    }
    number = writer->file->types.count + writer->new_types.count - 1;
    *map_entry(&writer->type_numbers, writer->arena, id.index) = number;
    return number;
}

static NewValue constant_value(Plan *plan, TypeId type, uint64_t code, Int bits)
{
    NewConstant constant = {bits, type_number(plan->writer, type), code};
    Str content = {(const char *)&constant, sizeof constant};
    uint32_t index = strmap_get(&plan->constant_by_content, content);
    if (index == MAP_ABSENT) {
        index = plan->constants.count;
        *strmap_entry(&plan->constant_by_content, plan->arena, str_copy(plan->arena, content)) =
            index;
        vec_push(plan->arena, &plan->constants, constant);
    }
    return (NewValue){plan->old.first_result + index, type};
}

static NewValue integer_value(Plan *plan, TypeId type, Int bits)
{
    unsigned width = type_int_width(type);
    bits = int_truncate(bits, width);
    if (width > 64)
        return constant_value(plan, type, CONSTANT_WIDE_INTEGER, bits);
    return constant_value(plan, type, CONSTANT_INTEGER, (uint64_t)int_signed(bits, width));
}

NewValue plan_unknown(Plan *plan, TypeId type)
{
    bool has_poison = plan->writer->module->release >= RELEASE_OF_POISON;
    return constant_value(plan, type, has_poison ? CONSTANT_POISON : CONSTANT_UNDEF, 0);
}

TypeId plan_bytes_type(Plan *plan, const NewInstruction *instruction)
{
    Type array = {.kind = TYPE_ARRAY, .length = instruction->bytes, .element = TYPE_I(8)};
    return type_intern(plan->writer->module->types, &array, plan->writer->keep);
}

NewValue plan_constant_of(Plan *plan, const NewInstruction *instruction)
{
    if (instruction->op == OP_ALLOCA)
        return integer_value(plan, TYPE_I(32), 1);
    return constant_value(plan, plan_bytes_type(plan, instruction), CONSTANT_NULL, 0);
}

TypeId plan_result_type(Plan *plan, const NewInstruction *instruction)
{
    Types *types = plan->writer->module->types;
    if (instruction->op == OP_STORE)
        return TYPE(VOID);
    if (instruction->op == OP_ALLOCA)
        return type_pointer(types, types->layout.alloca_address_space, plan->writer->keep);
    TypeId type = instruction->operands[0].type;
    return instruction->op == OP_ICMP ? type_shaped_like(types, TYPE_I(1), type, plan->writer->keep)
                                      : type;
}

NewValue plan_operand(Plan *plan, const EditOperand *operand)
{
    operand = edit_surviving(plan->heirs, operand);
    Int bits;
    switch (operand->kind) {
    case OPERAND_POISON:
        return plan_unknown(plan, operand->type);
    case OPERAND_INT:
        return integer_value(plan, operand->type, operand->bits);
    case OPERAND_INSERTED:
        return (NewValue){plan->inserted_numbers[operand->inserted], operand->type};
    default:
        if (value_as_int(plan->function, operand->value, &bits))
            return integer_value(plan, operand->type, bits);
        if (value_is_constant(plan->function, operand->value))
            return constant_value(plan, operand->type, CONSTANT_NULL, 0);
        return (NewValue){plan->fates[operand->value.index].number, operand->type};
    }
}

static uint32_t operand_count(const NewInstruction *instruction)
{
    return instruction->op == OP_ALLOCA ? 0 : instruction->op == OP_STORE ? 1 : 2;
}

static bool has_heir(const Plan *plan, const Edit *edit)
{
    return edit->kind == EDIT_REMOVE && has_result(plan->function, edit->at);
}

static bool adds_instruction(const Edit *edit)
{
    return edit->kind == EDIT_INSERT || edit->kind == EDIT_REPLACE;
}

static bool has_known_types(Plan *plan, const Edit *edit)
{
    if (has_heir(plan, edit))
        return known_type_number(plan->writer, edit->replacement->type) != AMBIGUOUS;
    for (uint32_t i = 0; adds_instruction(edit) && i < operand_count(edit->instruction); i++)
        if (known_type_number(plan->writer, edit->instruction->operands[i].type) == AMBIGUOUS)
            return false;
    return true;
}

/* The instruction at which a surviving operand is defined; 0 for arguments and constants. */
static uint32_t position_of(const Plan *plan, const EditOperand *operand)
{
    if (operand->kind == OPERAND_INSERTED)
        return plan->edits->items[operand->inserted].at.index;
    bool is_instruction =
        operand->kind == OPERAND_VALUE && value_is_instruction(plan->function, operand->value);
    return is_instruction ? operand->value.index : 0;
}

static void add_constants(Plan *plan, const Edit *edit)
{
    if (has_heir(plan, edit)) {
        const EditOperand *heir = edit_surviving(plan->heirs, edit->replacement);
        plan_operand(plan, heir);
        if (position_of(plan, heir) > edit->at.index) /* too late for some debug records */
            plan_unknown(plan, heir->type);
    } else if (adds_instruction(edit)) {
        for (uint32_t i = 0; i < operand_count(edit->instruction); i++)
            plan_operand(plan, &edit->instruction->operands[i]);
        if (operand_count(edit->instruction) < 2)
            plan_constant_of(plan, edit->instruction);
    }
}

static void assign_numbers(Plan *plan, EditRun run)
{
    const Function *function = plan->function;
    for (uint32_t i = 0; i < function->argument_count; i++)
        plan->fates[i].number = plan->old.first_argument + i;
    uint32_t next = plan->old.first_result + plan->constants.count;
    for (ValueId id = {function->argument_count}; id.index < function->instruction_end;
         id.index++) {
        for (EditRun here = take_edits_at(&run, id); here.next < here.end; here.next++)
            if ((*here.next)->kind == EDIT_INSERT && (*here.next)->instruction->op != OP_STORE)
                plan->inserted_numbers[*here.next - plan->edits->items] = next++;
        Fate *fate = &plan->fates[id.index];
        fate->number = next;
        if (!fate->is_removed)
            next += fate->substitute ? fate->substitute->op != OP_STORE : has_result(function, id);
    }
}

bool plan_make(Plan *plan, EditRun run)
{
    plan->old = numbering_of(plan->function, plan->arena);
    uint32_t count = plan->function->instruction_end;
    plan->fates = NEW(plan->arena, Fate, count + 1); /* the id after the last is kept */
    plan->heirs = (Heirs){NEW(plan->arena, const EditOperand *, count), count};
    plan->inserted_numbers = NEW(plan->arena, uint32_t, plan->edits->count);
    for (const Edit *const *edit = run.next; edit < run.end; edit++) {
        Fate *fate = &plan->fates[(*edit)->at.index];
        if (!has_known_types(plan, *edit))
            return false;
        fate->is_removed |= (*edit)->kind == EDIT_REMOVE;
        if (has_heir(plan, *edit))
            plan->heirs.by_value[(*edit)->at.index] = (*edit)->replacement;
        else if ((*edit)->kind == EDIT_REPLACE)
            fate->substitute = (*edit)->instruction;
    }
    for (const Edit *const *edit = run.next; edit < run.end; edit++)
        add_constants(plan, *edit);
    assign_numbers(plan, run);
    return true;
}
