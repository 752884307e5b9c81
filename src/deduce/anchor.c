#include "deduce/anchor.h"

#include "ir/gep.h"

/* A longer distance is not exact, so that no sum of two overflows. */
enum { SMALL = 1 << 24 };

static uint8_t align_log2_of(uint64_t bytes)
{
    return bytes ? (uint8_t)__builtin_ctzll(bytes) : ANY_ALIGN_LOG2;
}

/* A step backward may leave the object, and so break `inbounds`, wherever the last step ends. */
static bool only_goes_forward(const Function *function, const Value *gep)
{
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        const Value *index = operand_value(function, gep, i);
        if (index->op != OP_INT ||
            int_is_negative(function->integers[index->integer], type_int_width(index->type)))
            return false;
    }
    return gep->gep.offset < SMALL;
}

static Distance distance_of(const Function *function, const Value *gep)
{
    Distance distance = {.in_bounds =
                             gep->flags & FLAG_INBOUNDS && !null_is_valid(function, gep->type)};
    if (gep->flags & FLAG_CONSTANT_OFFSET) {
        distance.align_log2 = align_log2_of((uint64_t)gep->gep.offset);
        distance.is_nonzero = gep->gep.offset != 0;
        distance.is_exact = only_goes_forward(function, gep);
        distance.bytes = distance.is_exact ? (uint32_t)gep->gep.offset : 0;
        return distance.is_exact && distance.bytes == 0 ? NO_DISTANCE : distance;
    }
    uint64_t scales = 0;
    GepWalk walk = gep_walk(function, gep);
    for (GepTerm term; gep_next(&walk, &term);) {
        Int index = 1;
        if (id_exists(term.index))
            value_as_int(function, term.index, &index);
        scales |= term.scale * (uint64_t)(index & -index);
    }
    distance.align_log2 = walk.failed ? 0 : align_log2_of(scales);
    return distance;
}

static Distance distance_sum(Distance a, Distance b)
{
    Distance sum = {0, MIN_OF(a.align_log2, b.align_log2),
                    a.is_exact && b.is_exact && a.bytes < SMALL, a.is_nonzero || b.is_nonzero,
                    a.in_bounds && b.in_bounds};
    if (sum.is_exact) {
        sum.bytes = a.bytes + b.bytes;
        sum.align_log2 = align_log2_of(sum.bytes);
    }
    return sum;
}

void anchor_define(Anchors *anchors, ValueId id)
{
    const Function *function = anchors->function;
    const Value *value = value_at(function, id);
    Anchor anchor = {id, id, NO_DISTANCE, NO_DISTANCE};
    if (value_is_pointer(function, id) && value_is_pointer(function, operand(function, value, 0))) {
        Anchor source = anchor_of(anchors, operand(function, value, 0));
        Distance step = value->op == OP_GEP ? distance_of(function, value) : NO_DISTANCE;
        anchor.root = source.root;
        anchor.from_root = distance_sum(source.from_root, step);
        Distance from_base = distance_sum(source.from_base, step);
        if (from_base.is_exact) {
            anchor.base = source.base;
            anchor.from_base = from_base;
        }
    }
    anchors->of[id.index] = anchor;
}

Anchors anchors_new(const Function *function, Arena *arena)
{
    Anchors anchors = {function, NEW_RAW(arena, Anchor, function->value_count)};
    for (ValueId id = {function->instruction_end}; id.index < function->value_count; id.index++)
        if (anchor_derives(value_at(function, id)))
            anchor_define(&anchors, id);
    return anchors;
}
