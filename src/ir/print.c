#include "ir/print.h"

#include "ir/name.h"

static void put_flags(Buffer *out, const Value *value)
{
    static const struct {
        uint16_t flag;
        const char *word;
    } words[] = {
        {FLAG_NUW, " nuw"},           {FLAG_NSW, " nsw"},           {FLAG_EXACT, " exact"},
        {FLAG_NNEG, " nneg"},         {FLAG_DISJOINT, " disjoint"}, {FLAG_SAMESIGN, " samesign"},
        {FLAG_VOLATILE, " volatile"},
    };
    uint16_t flags = value->flags;
    if (value->op == OP_GEP) {
        put(out, flags & FLAG_INBOUNDS ? " inbounds" : flags & FLAG_NSW ? " nusw" : "");
        flags &= (uint16_t)~FLAG_NSW;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++)
        put(out, flags & words[i].flag ? words[i].word : "");
}

static void put_type_and(Buffer *out, const Function *function, TypeId type, const char *after)
{
    put_type(out, function->module->types, type);
    put(out, after);
}

/* Only the first `typed` of them show their type. */
static void put_operands(Buffer *out, const Function *function, const Value *value, uint32_t count,
                         uint32_t typed)
{
    for (uint32_t i = 0; i < count; i++) {
        put(out, i ? ", " : "");
        if (i < typed)
            put_type_and(out, function, operand_value(function, value, i)->type, " ");
        put_value_name(out, function, operand(function, value, i));
    }
}

static void put_phi(Buffer *out, const Function *function, const Value *phi)
{
    put_type_and(out, function, phi->type, " ");
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        put(out, i ? ", [ " : "[ ");
        put_value_name(out, function, operand(function, phi, i));
        put(out, ", ");
        put_block_name(out, function, phi_source(function, phi, i));
        put(out, " ]");
    }
}

static void put_call(Buffer *out, const Function *function, const Value *call)
{
    uint32_t count = call_site(function, call)->argument_count;
    put_type_and(out, function, call->type, " ");
    put_value_name(out, function, call_target(function, call));
    put_char(out, '(');
    put_operands(out, function, call, count, count);
    put_char(out, ')');
}

static void put_plain(Buffer *out, const Function *function, const Value *value)
{
    if (value->op == OP_ICMP)
        put_format(out, "%s ", predicate_spelling[value->predicate]);
    else if (value->op == OP_LOAD || value->op == OP_GEP)
        put_type_and(out, function, value->op == OP_GEP ? value->gep.source : value->type, ", ");
    else if (value->op == OP_ALLOCA)
        put_type_and(out, function, value->slot.type, value->operand_count ? ", " : "");
    else if (value->op == OP_RET && value->operand_count == 0)
        put(out, "void");

    OpForm form = op_info[value->op].form;
    bool shares_type = form == FORM_INT_BINARY || form == FORM_FLOAT_MATH || value->op == OP_ICMP ||
                       value->op == OP_FCMP;
    uint32_t count = value->op == OP_SWITCH ? 1 : value->operand_count;
    put_operands(out, function, value, count, shares_type ? 1 : count);

    if (form == FORM_CAST) {
        put(out, " to ");
        put_type_and(out, function, value->type, "");
    } else if (value->op == OP_EXTRACTVALUE || value->op == OP_INSERTVALUE) {
        put_format(out, value->field.depth > 1 ? ", %u, ..." : ", %u", value->field.index);
    } else if (value->op == OP_LOAD || value->op == OP_STORE || value->op == OP_ALLOCA) {
        bool is_slot = value->op == OP_ALLOCA;
        put(out, ", align ");
        put_unsigned(out, (Int)1 << (is_slot ? value->slot.align_log2 : value->access.align_log2));
    }
}

static void put_successors(Buffer *out, const Function *function, const Value *terminator)
{
    for (uint32_t i = 0; i < block_at(function, terminator->block)->successor_count; i++) {
        put(out, i || terminator->operand_count ? ", label " : "label ");
        put_block_name(out, function, block_successor(function, terminator->block, i));
    }
}

void put_instruction(Buffer *out, const Function *function, ValueId instruction)
{
    const LazyReader *lazy = function->module->lazy;
    if (lazy->instruction_text) {
        put_str(out, lazy->instruction_text(function, function->origins[instruction.index]));
        return;
    }
    const Value *value = value_at(function, instruction);
    if (!id_equal(value->type, TYPE(VOID))) {
        put_value_name(out, function, instruction);
        put(out, " = ");
    }
    put(out, value->flags & FLAG_MUSTTAIL ? "musttail " : value->flags & FLAG_TAIL ? "tail " : "");
    put(out, op_info[value->op].spelling);
    if (value->op == OP_UNREACHABLE)
        return;
    put_flags(out, value);
    put_char(out, ' ');
    if (value->op == OP_PHI)
        put_phi(out, function, value);
    else if (op_is_call(value->op))
        put_call(out, function, value);
    else
        put_plain(out, function, value);
    if (op_is_terminator(value->op))
        put_successors(out, function, value);
}
