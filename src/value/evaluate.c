/* What is known of one node, given its inputs. */
#include "ir/gep.h"
#include "value/graph.h"
#include "value/overflow.h"
#include "value/stated.h"

static const Known *input(const Node *node, uint32_t index)
{
    assert(index < node->input_count);
    return &node->inputs[index]->known;
}

/* ---- Restrictions ---- */

static Int layer_constant(const Function *function, const Value *layer)
{
    return layer->operand_count > 1 ? function->integers[operand_value(function, layer, 1)->integer]
                                    : 0;
}

static Known through_layer(const Function *function, const Value *layer, const Known *below)
{
    unsigned width = type_int_width(layer->type);
    if (op_info[layer->op].form == FORM_CAST)
        return known_cast(layer->op, layer->flags, below, width);
    Known constant = known_constant(layer_constant(function, layer), width);
    return known_binary(layer->op, layer->flags, below, &constant);
}

/* Works up from the value to the side that is compared, restricts that, and works down again. The
 * side is not poison where the condition holds, so the flags of the layers hold. */
static Known restriction(const Function *function, const Node *node)
{
    const Value *layers[MOST_LAYERS];
    Known known[MOST_LAYERS + 1];
    const Value *side = value_at(function, node->condition.left);
    for (unsigned i = node->layers; i > 0; i--, side = operand_value(function, side, 0))
        layers[i - 1] = side;
    known[0] = *input(node, 0);
    for (unsigned i = 0; i < node->layers; i++)
        known[i + 1] = through_layer(function, layers[i], &known[i]);

    Known *top = &known[node->layers], zero;
    const Known *other = &zero;
    if (node->input_count > 1)
        other = input(node, 1);
    else
        zero = known_constant(0, top->range.width);
    Predicate predicate = node->condition.predicate;
    known_restrict(top, predicate, other);
    if (node->condition.same_sign && !predicate_is_equality(predicate))
        known_restrict(top, (Predicate)(predicate ^ AS_SIGNED), other);

    for (unsigned i = node->layers; i > 0; i--)
        known_restrict_operand(&known[i - 1], layers[i - 1]->op, layers[i - 1]->flags,
                               layer_constant(function, layers[i - 1]), &known[i]);
    return known[0];
}

/* ---- Definitions ---- */

static Known comparison(Predicate predicate, const Known *a, const Known *b)
{
    if (known_is_empty(a) || known_is_empty(b))
        return known_empty(1);
    if (predicate_is_equality(predicate) &&
        ((a->bits.ones & b->bits.zeros) | (a->bits.zeros & b->bits.ones)))
        return known_constant(predicate == ICMP_NE, 1);
    if (range_proves(predicate, a->range, b->range))
        return known_constant(1, 1);
    if (range_proves(predicate_inverse(predicate), a->range, b->range))
        return known_constant(0, 1);
    return known_nothing(1);
}

static Known any_input(const Node *node, uint32_t first, uint32_t end, unsigned width)
{
    Known known = first < end ? *input(node, first) : known_empty(width);
    for (uint32_t i = first + 1; i < end; i++)
        known_unite(&known, input(node, i));
    return known;
}

static Known selection(const Node *node, unsigned width)
{
    Range test = input(node, 0)->range;
    return any_input(node, range_has(test, 1) ? 1 : 2, range_has(test, 0) ? 3 : 2, width);
}

static Known resize(const Known *known, Opcode extension, unsigned width)
{
    return known_cast(width < known->range.width ? OP_TRUNC : extension, 0, known, width);
}

static Known offset_of(const Function *function, const Node *node, const Value *gep, unsigned width)
{
    if (gep->flags & FLAG_CONSTANT_OFFSET)
        return known_constant(int_truncate((Int)(SignedInt)gep->gep.offset, width), width);
    unsigned flags = gep->flags & (FLAG_NUW | FLAG_NSW);
    Known offset = known_constant(0, width);
    GepWalk walk = gep_walk(function, gep);
    uint32_t index = 1;
    for (GepTerm term; gep_next(&walk, &term); index++) {
        Known part = known_constant(term.scale, width);
        if (id_exists(term.index)) {
            Known count = resize(input(node, index), OP_SEXT, width);
            part = term.scale == 1 ? count : known_binary(OP_MUL, flags, &count, &part);
        }
        offset = index == 1 ? part : known_binary(OP_ADD, flags, &offset, &part);
    }
    return walk.failed ? known_nothing(width) : offset;
}

/* With `nusw` the base plus the signed offset does not wrap. An `inbounds` result lies in an object
 * or just past it, unless the offset is zero; and where null is invalid, no object is there. */
static Known address(const Function *function, const Node *node, const Value *gep, unsigned width)
{
    if (!type_is_plain_number(function->module->types, gep->type))
        return known_nothing(width);
    const Known *base = input(node, 0);
    Known offset = offset_of(function, node, gep, width);
    bool has_nusw = gep->flags & FLAG_NSW;
    bool rises = (gep->flags & FLAG_NUW) || (has_nusw && offset.range.smin >= 0);
    Known result = known_binary(OP_ADD, rises ? FLAG_NUW : 0, base, &offset);
    if (has_nusw && offset.range.smax < 0)
        known_restrict(&result, ICMP_ULT, base);
    if ((gep->flags & FLAG_INBOUNDS) && !null_is_valid(function, gep->type) &&
        (base->range.umin > 0 || offset.range.umin > 0)) {
        Known null = known_constant(0, width);
        known_restrict(&result, ICMP_NE, &null);
    }
    return result;
}

static Known overflow_field(const Function *function, const Node *node, const Value *field)
{
    Overflow overflow = overflow_of(function, operand_value(function, field, 0));
    const Known *a = input(node, 0), *b = input(node, 1);
    if (field->field.index == 0)
        return known_binary(overflow.op, 0, a, b);
    if (range_no_wrap(overflow.op, a->range, b->range) & overflow.flag)
        return known_constant(0, 1);
    return known_nothing(1);
}

static Known intrinsic_result(const Function *function, const Node *node, const Value *call,
                              unsigned width)
{
    Intrinsic intrinsic = value_intrinsic(function, call);
    const Known *a = input(node, 0), *b = input(node, node->input_count > 1);
    if (intrinsic == INTRINSIC_EXPECT)
        return *a;
    if (intrinsic == INTRINSIC_PTRMASK) /* before LLVM 18, the mask could have any width */
        return type_is_plain_number(function->module->types, call->type) && b->range.width == width
                   ? known_binary(OP_AND, 0, a, b)
                   : known_nothing(width);
    Bits bits[] = {a->bits, b->bits, input(node, node->input_count - 1)->bits};
    Known known = {range_intrinsic(intrinsic, a->range, b->range, width),
                   bits_intrinsic(intrinsic, bits, width), 1, 1};
    if (intrinsic >= INTRINSIC_SMAX && intrinsic <= INTRINSIC_UMIN) {
        Known either = any_input(node, 0, 2, width);
        known_intersect(&known, &either);
    }
    if (intrinsic == INTRINSIC_CTPOP) {
        Range count = range_unsigned(int_count_ones(a->bits.ones),
                                     width - int_count_ones(a->bits.zeros), width);
        known.range = range_intersect(known.range, count);
    }
    known_settle(&known);
    return known;
}

static Known call_result(Values *values, const Node *node, const Value *call, unsigned width,
                         Trace *trace)
{
    Known known = intrinsic_result(values->function, node, call, width);
    Known stated = known_as_stated(values, node->value, trace);
    known_intersect(&known, &stated);
    return known;
}

static Known conversion(const Function *function, const Node *node, const Value *cast,
                        unsigned width)
{
    if (!type_is_plain_number(function->module->types, cast->type) ||
        !type_is_plain_number(function->module->types, operand_value(function, cast, 0)->type))
        return known_nothing(width);
    return resize(input(node, 0), OP_ZEXT, width);
}

static Known operation(Values *values, const Node *node, const Value *value, unsigned width,
                       Trace *trace)
{
    const Function *function = values->function;
    switch (value->op) {
    case OP_TRUNC:
    case OP_ZEXT:
    case OP_SEXT:
        return known_cast(value->op, value->flags, input(node, 0), width);
    case OP_PTRTOINT:
    case OP_PTRTOADDR:
    case OP_INTTOPTR:
        return conversion(function, node, value, width);
    case OP_BITCAST:
    case OP_FREEZE:
        return *input(node, 0);
    case OP_ICMP:
        return comparison(value->predicate, input(node, 0), input(node, 1));
    case OP_GEP:
        return address(function, node, value, width);
    case OP_EXTRACTVALUE:
        return overflow_field(function, node, value);
    case OP_CALL:
        return call_result(values, node, value, width, trace);
    default:
        return known_binary(value->op, value->flags, input(node, 0), input(node, 1));
    }
}

Known node_evaluate(Values *values, const Node *node, Trace *trace)
{
    if (node_is_restriction(node))
        return restriction(values->function, node);
    if (node->input_count == 0)
        return known_as_stated(values, node->value, trace);

    const Value *value = value_at(values->function, node->value);
    unsigned width = values_width(values, node->value);
    if (value->op == OP_PHI)
        return because(trace, RULE_RANGE_OF_CHOICES, any_input(node, 0, node->input_count, width));
    if (value->op == OP_SELECT)
        return because(trace, RULE_RANGE_OF_CHOICES, selection(node, width));
    bool has_flags = value->flags & FLAGS_MAKING_POISON;
    return because(trace, has_flags ? RULE_RANGE_OF_FLAGGED : RULE_RANGE_OF_OPERATION,
                   operation(values, node, value, width, trace));
}
