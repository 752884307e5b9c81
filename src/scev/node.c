/* The table of shared nodes, and the leaves. */
#include "scev/node.h"

static uint64_t leaf_bit(uint32_t index)
{
    return (uint64_t)1 << (index * 0x9e3779b1U >> 26);
}

static bool same_node(const Expr *a, const Expr *b)
{
    if (a->kind != b->kind || a->width != b->width || a->operand_count != b->operand_count)
        return false;
    if (a->kind == EXPR_CONSTANT)
        return a->constant == b->constant;
    if (a->kind == EXPR_VALUE)
        return id_equal(a->value, b->value) && a->scope == b->scope;
    for (uint32_t i = 0; i < a->operand_count; i++)
        if (!id_equal(a->operands[i], b->operands[i]))
            return false;
    return id_equal(a->loop, b->loop);
}

static ExprId intern(Exprs *exprs, const Expr *shape, uint64_t hash)
{
    for (;; hash++) { /* the next key, if another node has this one */
        uint32_t *entry = map_entry(&exprs->by_hash, exprs->arena, hash);
        if (*entry != MAP_ABSENT) {
            if (same_node(exprs->nodes.items[*entry], shape))
                return (ExprId){*entry};
            continue;
        }
        *entry = exprs->nodes.count;
        size_t operand_bytes = shape->operand_count * sizeof(ExprId);
        Expr *node = arena_take(exprs->arena, 1, sizeof(Expr) + operand_bytes);
        *node = *shape;
        if (operand_bytes)
            node->operands = memcpy(node + 1, shape->operands, operand_bytes);
        vec_push(exprs->arena, &exprs->nodes, node);
        return (ExprId){*entry};
    }
}

ExprId expr_constant(Exprs *exprs, Int bits, unsigned width)
{
    bits = int_truncate(bits, width);
    uint32_t *recent =
        &exprs->recent_constants[((unsigned)bits + width / 8) % COUNT_OF(exprs->recent_constants)];
    if (*recent < exprs->nodes.count) {
        const Expr *node = exprs->nodes.items[*recent];
        if (node->kind == EXPR_CONSTANT && node->constant == bits && node->width == width)
            return (ExprId){*recent};
    }
    Expr shape = {.kind = EXPR_CONSTANT,
                  .width = (uint8_t)width,
                  .size = 1,
                  .fingerprint = (uint32_t)bits,
                  .constant = bits};
    *recent = intern(exprs, &shape, (uint64_t)bits * 131 + (uint64_t)(bits >> 64) + width).index;
    return (ExprId){*recent};
}

ExprId expr_value(Exprs *exprs, ValueId value, unsigned width, LoopId fixed_in)
{
    const Flow *flow = exprs->flow;
    BlockId block = value_at(exprs->function, value)->block;
    uint32_t scope = 0;
    if (id_exists(fixed_in))
        scope = scope_before(flow, loop_at(&flow->loops, fixed_in)->header);
    else if (id_exists(block))
        scope = scope_before(flow, block) + 1;
    Expr shape = {.kind = EXPR_VALUE,
                  .width = (uint8_t)width,
                  .size = 1,
                  .scope = scope,
                  .fingerprint = value.index,
                  .leaves = leaf_bit(value.index),
                  .value = value};
    return intern(exprs, &shape, map_key(value.index + 1, 0));
}

ExprId node_make(Exprs *exprs, ExprKind kind, unsigned width, const ExprId *operands,
                 uint32_t count, LoopId loop)
{
    Expr shape = {.kind = (uint8_t)kind,
                  .width = (uint8_t)width,
                  .has_recurrence = id_exists(loop),
                  .operand_count = count,
                  .operands = operands,
                  .fingerprint = kind + loop.index,
                  .loop = loop,
                  .phi = NO_VALUE};
    if (id_exists(loop)) {
        shape.scope = scope_before(exprs->flow, loop_at(&exprs->flow->loops, loop)->header) + 1;
        shape.leaves = leaf_bit(~loop.index);
    }
    uint64_t hash = map_key(loop.index, kind << 8 | width), size = 1;
    for (uint32_t i = 0; i < count; i++) {
        if (!id_exists(operands[i]))
            return NO_EXPR;
        const Expr *operand = expr_at(exprs, operands[i]);
        size += operand->size;
        shape.depth = (uint8_t)MAX_OF(shape.depth, operand->depth + 1);
        shape.scope = MAX_OF(shape.scope, operand->scope);
        shape.leaves |= operand->leaves;
        shape.fingerprint = shape.fingerprint * 31 + operand->fingerprint;
        shape.has_recurrence |= operand->has_recurrence;
        hash = hash_mix(hash, operands[i].index);
    }
    if (shape.depth > EXPR_MAX_DEPTH || (size > EXPR_MAX_SIZE && kind != EXPR_UMIN_SEQ))
        return NO_EXPR;
    shape.size = (uint32_t)MIN_OF(size, UINT32_MAX);
    return intern(exprs, &shape, hash);
}

static int compare_numbers(Int a, Int b)
{
    return (a > b) - (a < b);
}

/* Integers before pointers, and then in the order of the function. */
static int compare_values(const Function *function, ValueId a, ValueId b)
{
    int order = compare_numbers(value_is_pointer(function, a), value_is_pointer(function, b));
    return order ? order : compare_numbers(a.index, b.index);
}

static int compare_nodes(const Exprs *exprs, ExprId first, ExprId second)
{
    const Expr *a = expr_at(exprs, first), *b = expr_at(exprs, second);
    if (a == b || a->kind != b->kind)
        return compare_numbers(a->kind, b->kind);
    int order = a->kind == EXPR_CONSTANT ? compare_numbers(a->constant, b->constant)
                : a->kind == EXPR_VALUE  ? compare_values(exprs->function, a->value, b->value)
                                         : compare_numbers(b->loop.index, a->loop.index);
    if (!order)
        order = compare_numbers(a->operand_count, b->operand_count);
    for (uint32_t i = 0; !order && i < a->operand_count; i++)
        order = compare_nodes(exprs, a->operands[i], b->operands[i]);
    return order ? order : compare_numbers(a->width, b->width);
}

void node_sort(const Exprs *exprs, ExprId *operands, uint32_t count)
{
    for (uint32_t i = 1; i < count; i++) {
        ExprId moved = operands[i];
        uint32_t place = i;
        for (; place > 0 && compare_nodes(exprs, moved, operands[place - 1]) < 0; place--)
            operands[place] = operands[place - 1];
        operands[place] = moved;
    }
}

ExprId expr_rebuild(Exprs *exprs, const Expr *model, const ExprId *operands)
{
    uint32_t count = model->operand_count;
    if (kind_is_cast(model->kind))
        return expr_resize(exprs, model->kind, operands[0], model->width);
    if (model->kind == EXPR_UDIV)
        return expr_udiv(exprs, operands[0], operands[1]);
    if (model->kind == EXPR_UMIN_SEQ)
        return expr_first_of(exprs, operands, count);

    ExprId result = operands[count - 1];
    for (uint32_t i = count - 1; i-- > 0;) {
        if (model->kind == EXPR_ADD)
            result = expr_add(exprs, operands[i], result);
        else if (model->kind == EXPR_MUL)
            result = expr_mul(exprs, operands[i], result);
        else if (model->kind == EXPR_RECURRENCE)
            result = expr_recurrence(exprs, model->loop, operands[i], result);
        else
            result = expr_extreme(exprs, model->kind, operands[i], result);
    }
    return result;
}
