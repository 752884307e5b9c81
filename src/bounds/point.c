#include "bounds/point.h"

#include "bounds/field.h"

void points_start(Points *points, Values *values)
{
    memset(points, 0, offsetof(Points, kept));
    points->values = values;
}

Point point_before(Points *points, ValueId instruction)
{
    return (Point){instruction, NO_BLOCK, ++points->count, .chosen = NO_VALUE,
                   .unrolled = NO_BLOCK};
}

static void add_conditions(Point *point, const ConditionList *list)
{
    for (uint32_t i = 0; i < list->count && point->extra_count < MOST_EXTRA_CONDITIONS; i++)
        point->extra[point->extra_count++] = list->items[i];
}

Point point_on_edge(Points *points, BlockId from, BlockId to)
{
    const Function *function = points->values->function;
    Point point = point_before(points, block_terminator(function, from));
    if (block_at(function, from)->successor_count > 1) {
        ConditionList list;
        conditions_of_edge(points->values, from, to, &list);
        add_conditions(&point, &list);
        point.to = to;
    }
    return point;
}

Point point_in_arm(Points *points, const Point *point, ValueId select, bool truth)
{
    const Function *function = points->values->function;
    Point inner = *point;
    inner.serial = ++points->count;
    inner.chosen = operand(function, value_at(function, select), 0);
    inner.chosen_truth = truth;
    ConditionList list;
    conditions_of_test(points->values, inner.chosen, truth, select, &list);
    add_conditions(&inner, &list);
    return inner;
}

ValueId core_of(const Function *function, ValueId id)
{
    enum { MOST_LAYERS = 3 };
    for (unsigned layer = 0; layer < MOST_LAYERS && id_exists(id); layer++) {
        const Value *value = value_at(function, id);
        OpForm form = op_info[value->op].form;
        if (form != FORM_CAST &&
            (form != FORM_INT_BINARY || !value_is_constant(function, operand(function, value, 1))))
            break;
        id = operand(function, value, 0);
    }
    return id;
}

static bool edge_bears_on(const Function *function, const Point *point, ValueId value)
{
    ValueId core = core_of(function, value);
    for (uint32_t i = 0; id_exists(point->to) && i < point->extra_count; i++) {
        if (id_equal(core_of(function, point->extra[i].left), core) ||
            id_equal(core_of(function, point->extra[i].right), core))
            return true;
    }
    return false;
}

static Range find_range(Values *values, ValueId value, const Point *point)
{
    const Function *function = values->function;
    if (!point_defines(values, point, value))
        return values_range(values, value);
    Range range =
        edge_bears_on(function, point, value)
            ? values_range_on_edge(values, value, value_at(function, point->at)->block, point->to)
            : values_range_at(values, value, point->at);
    range = field_narrow(values, value, range, point->at, point->extra, point->extra_count);
    for (uint32_t i = 0; i < point->extra_count; i++) {
        Condition condition = point->extra[i];
        if (value_at(function, condition.site)->op != OP_SELECT || !turn_towards(&condition, value))
            continue;
        condition_note(values, &condition);
        range = range_restrict(condition.predicate, range,
                               id_exists(condition.right) ? values_range(values, condition.right)
                                                          : range_constant(0, range.width));
    }
    return range;
}

/* A traced run asks again, so that each proof has its own citation. */
Range point_range(Points *points, const Point *point, ValueId value)
{
    uint64_t key = map_key(point->serial, value.index);
    uint32_t slot = (value.index + 7 * point->serial) % RANGES_KEPT;
    if (points->kept_keys[slot] == key && !points->values->trace)
        return points->kept[slot];
    Range range = find_range(points->values, value, point);
    if (point->later && point_defines(points->values, point->later, value))
        range = range_intersect(range, point_range(points, point->later, value));
    points->kept_keys[slot] = key;
    return points->kept[slot] = range;
}
