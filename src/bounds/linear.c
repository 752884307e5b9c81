#include "bounds/linear.h"

#include <stdlib.h>

/* Under these, no product or sum of ours leaves 128 bits. */
#define LARGEST_FACTOR ((int64_t)1 << 40)
#define LARGEST_CONSTANT ((SignedInt)1 << 108)

void linear_add_constant(Linear *sum, SignedInt constant)
{
    sum->constant += constant;
    if (sum->constant > LARGEST_CONSTANT || sum->constant < -LARGEST_CONSTANT)
        *sum = (Linear){.failed = true};
}

static bool is_modest(int64_t factor)
{
    return factor <= LARGEST_FACTOR && factor >= -LARGEST_FACTOR;
}

Summand linear_take(Linear *sum, uint32_t index)
{
    Summand term = sum->terms[index];
    sum->terms[index] = sum->terms[--sum->count];
    return term;
}

/* Two readings that share a bit are the same number. */
void linear_add_term(Linear *sum, Summand term)
{
    sum->failed |= !is_modest(term.factor);
    for (uint32_t i = sum->count; i-- > 0 && !sum->failed;) {
        Summand *other = &sum->terms[i];
        if (!id_equal(other->value, term.value))
            continue;
        term.may_be_poison = other->may_be_poison = term.may_be_poison && other->may_be_poison;
        if (other->reading & term.reading) {
            term.reading |= other->reading;
            term.factor += linear_take(sum, i).factor;
        }
    }
    sum->failed |= !is_modest(term.factor) || (term.factor && sum->count == MOST_SUMMANDS);
    if (term.factor && !sum->failed)
        sum->terms[sum->count++] = term;
}

void linear_add_value(Linear *sum, const Values *values, ValueId value, Reading reading,
                      int64_t factor)
{
    if (!id_exists(value))
        return;
    unsigned width = values_width(values, value);
    Int bits;
    if (!width || width > WIDEST_TERM || !is_modest(factor))
        sum->failed = true;
    else if (value_as_int(values->function, value, &bits))
        linear_add_constant(
            sum, factor * (reading == READ_SIGNED ? int_signed(bits, width) : (SignedInt)bits));
    else if (value_at(values->function, value)->op != OP_NULL)
        linear_add_term(sum, (Summand){value, (uint8_t)reading, false, factor});
}

void linear_add(Linear *sum, const Linear *other, int64_t factor)
{
    enum { ROOM = 110 };
    SignedInt size = other->constant < 0 ? -other->constant : other->constant;
    sum->failed |= other->failed || !is_modest(factor) ||
                   int_bit_length((Int)size) + int_bit_length((Int)llabs(factor)) > ROOM;
    if (sum->failed)
        return;
    linear_add_constant(sum, other->constant * factor);
    for (uint32_t i = 0; i < other->count; i++) {
        Summand term = other->terms[i];
        sum->failed |= __builtin_mul_overflow(term.factor, factor, &term.factor);
        linear_add_term(sum, term);
    }
}

Linear linear_replaced(const Linear *sum, const Values *values, ValueId old, ValueId replacement)
{
    Linear result = *sum;
    for (uint32_t i = 0; i < sum->count; i++) {
        Summand term = sum->terms[i];
        if (!id_equal(term.value, old))
            continue;
        result.failed |= !id_exists(replacement);
        linear_add_value(&result, values, old, term.reading, -term.factor);
        linear_add_value(&result, values, replacement, term.reading, term.factor);
    }
    return result;
}

Linear linear_on_edge(const Values *values, const Linear *sum, BlockId from, BlockId block)
{
    Linear result = {.constant = sum->constant, .failed = sum->failed};
    for (uint32_t i = 0; i < sum->count; i++) {
        Summand term = sum->terms[i];
        const Value *phi = value_at(values->function, term.value);
        if (phi->op == OP_PHI && id_equal(phi->block, block))
            term.value = phi_operand_from(values->function, phi, from);
        if (!id_exists(term.value))
            result.failed = true;
        else if (term.may_be_poison && value_at(values->function, term.value)->op != OP_INT)
            linear_add_term(&result, term);
        else
            linear_add_value(&result, values, term.value, term.reading, term.factor);
    }
    return result;
}

uint32_t linear_latest(const Linear *sum, const Values *values)
{
    assert(sum->count > 0);
    uint32_t latest = 0;
    for (uint32_t i = 1; i < sum->count; i++) {
        if (definition_order(values, sum->terms[i].value) >
            definition_order(values, sum->terms[latest].value))
            latest = i;
    }
    return latest;
}
