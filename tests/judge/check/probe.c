/* What each kind of probe means. */
#include "check/probe.h"

static bool bits_hold(const Probe *probe, Int bits)
{
    SignedInt number = as_signed(bits, probe->width);
    switch (probe->kind) {
    case PROBE_RANGE:
        return bits >= probe->range.umin && bits <= probe->range.umax &&
               number >= probe->range.smin && number <= probe->range.smax;
    case PROBE_BITS:
        return !(bits & probe->bits.zeros) && !(~bits & probe->bits.ones);
    default:
        return probe->number ? bits % probe->number == 0 : bits == 0;
    }
}

/* Two of the values that uses may see. */
static void witnesses(const Moment *moment, Datum datum, unsigned width, Int bits[2])
{
    bits[0] = datum.state == UNDEF ? low_bits(moment->filler, width) : datum.bits;
    bits[1] =
        datum.state == UNDEF ? low_bits(~(Int)moment->filler, width) : datum.bits ^ datum.spread;
}

static bool flag_holds(const Probe *probe, const Machine *machine, const Frame *frame)
{
    const Value *value = value_at(frame->function, probe->subject);
    if (probe->kind == PROBE_FLAG && value->op == OP_GEP)
        return machine_gep(machine, frame, value, probe->operation.flags).state != POISON;
    return machine_try(machine, frame, &probe->operation).state != POISON;
}

static bool equation_holds(const Probe *probe, Moment *moment, Datum datum)
{
    const FormulaNode *root = formula_root(probe->formula);
    Int bits = probe->kind == PROBE_EQUALS ? datum.bits : (Int)as_signed(datum.bits, probe->width);
    return evaluate(moment, probe->formula, root) == int_truncate(bits, root->width);
}

bool probe_holds(const Probe *probe, const Machine *machine, Moment *moment)
{
    Datum datum = moment->frame->values[probe->subject.index];
    const Datum *other = &moment->frame->values[probe->other.index];
    if (datum.state == POISON)
        return probe->kind == PROBE_IMPLIES_POISON
                   ? other->state == POISON
                   : probe->kind != PROBE_NOT_POISON && probe->kind != PROBE_NOT_ALL_POISON;
    Int bits[2];
    switch (probe->kind) {
    case PROBE_RANGE:
    case PROBE_BITS:
    case PROBE_MULTIPLE:
        /* Those of a pointer describe its address. */
        if (value_is_pointer(moment->frame->function, probe->subject))
            datum.bits = machine_address_bits(machine, datum.bits);
        witnesses(moment, datum, probe->width, bits);
        return bits_hold(probe, bits[0]) && (bits[0] == bits[1] || bits_hold(probe, bits[1]));
    /* A relation needs to hold only for some choice of undef, since a fold may make that choice.
     * A flag that is written into the module must hold for every choice. */
    case PROBE_ORDER:
        return datum.state || other->state ||
               compares(probe->predicate, low_bits(datum.bits, probe->width),
                        low_bits(other->bits, probe->width), probe->width);
    case PROBE_NO_WRAP:
        return datum.state || other->state || flag_holds(probe, machine, moment->frame);
    case PROBE_FLAG:
        return flag_holds(probe, machine, moment->frame);
    case PROBE_NOT_POISON:
        return !datum_has_poison(datum);
    case PROBE_NOT_UNDEF:
        return !datum_has_undef(datum);
    case PROBE_EQUALS:
    case PROBE_EQUALS_SIGNED:
        return datum.state != DEFINED || equation_holds(probe, moment, datum);
    case PROBE_FORMULA_NO_WRAP:
        moment->used_filler = false;
        return !evaluate_wraps(moment, probe->formula, probe->is_signed, false) ||
               moment->used_filler;
    default:
        return true;
    }
}

static bool premise_holds(const Premise *premise, Moment *moment)
{
    if (premise->kind != ASSUME_COMPARISON)
        return !evaluate_wraps(moment, premise->left, premise->kind == ASSUME_NO_SIGNED_WRAP, true);
    const FormulaNode *left = formula_root(premise->left), *right = formula_root(premise->right);
    return compares(premise->predicate, evaluate(moment, premise->left, left),
                    evaluate(moment, premise->right, right), left->width);
}

bool probe_allows_exit(const Probe *probe, Moment *moment, BlockId from, uint32_t rounds)
{
    if (id_exists(probe->exit) && !id_equal(probe->exit, from))
        return true;
    if (probe->kind == PROBE_TRIP_MULTIPLE)
        return (rounds + 1) % probe->number == 0;
    if (probe->kind != PROBE_EXACTLY && probe->kind != PROBE_AT_MOST_FORMULA)
        return probe->kind != PROBE_NEVER_LEAVES;
    for (uint32_t i = 0; i < probe->premise_count; i++)
        if (!premise_holds(&probe->premises[i], moment))
            return true;
    Int count = evaluate(moment, probe->formula, formula_root(probe->formula));
    return probe->kind == PROBE_EXACTLY ? rounds == count : rounds <= count;
}

static void condemn_count(const Probe *probe, const Function *function, uint64_t rounds,
                          Verdict *verdict)
{
    const char *question = probe->question;
    BlockId header = value_at(function, probe->at)->block;
    if (probe->kind == PROBE_EXACTLY || probe->kind == PROBE_AT_MOST_FORMULA)
        condemn(verdict, question, function,
                "loop %b has the count %f, but ends after %u backedges", header, probe->formula,
                rounds);
    else if (probe->kind == PROBE_NEVER_LEAVES)
        condemn(verdict, question, function, "loop %b is left from %b", header, probe->exit);
    else if (probe->kind == PROBE_ENDS)
        condemn(verdict, question, function, "loop %b never ends", header);
    else
        condemn(verdict, question, function, "loop %b has the figure %U, but takes %u backedges",
                header, probe->number, rounds);
}

void probe_condemn(const Probe *probe, const Function *function, const Datum seen[2],
                   Verdict *verdict)
{
    const char *question = probe->question;
    ValueId a = probe->subject, b = probe->other, at = probe->at;
    const char *flag = probe->operation.flags & FLAG_NUW ? "nuw" : "nsw";
    if (probe->kind >= PROBE_AT_MOST)
        condemn_count(probe, function, (uint64_t)seen[0].bits, verdict);
    else if (probe->kind == PROBE_RANGE)
        condemn(verdict, question, function,
                "at %v, %v is %x, outside unsigned %U..%U, signed %D..%D", at, a, seen[0],
                probe->range.umin, probe->range.umax, probe->range.smin, probe->range.smax);
    else if (probe->kind == PROBE_BITS)
        condemn(verdict, question, function, "at %v, %v is %x, against zeros %U and ones %U", at, a,
                seen[0], probe->bits.zeros, probe->bits.ones);
    else if (probe->kind == PROBE_MULTIPLE)
        condemn(verdict, question, function, "at %v, %v is %x, no multiple of %U", at, a, seen[0],
                probe->number);
    else if (probe->kind == PROBE_ORDER)
        condemn(verdict, question, function, "at %v, %v %s %v is false: they are %x and %x", at, a,
                predicate_spelling[probe->predicate], b, seen[0], seen[1]);
    else if (probe->kind == PROBE_NO_WRAP)
        condemn(verdict, question, function, "at %v, %s %s %v, %v wraps: they are %x and %x", at,
                op_info[probe->operation.op].spelling, flag, a, b, seen[0], seen[1]);
    else if (probe->kind == PROBE_FLAG)
        condemn(verdict, question, function, "%v is %x, but poison with the flags %u", a, seen[0],
                (uint64_t)probe->operation.flags);
    else if (probe->kind == PROBE_IMPLIES_POISON)
        condemn(verdict, question, function, "%v is poison, but %v is %x", a, b, seen[1]);
    else if (probe->kind == PROBE_FORMULA_NO_WRAP)
        condemn(verdict, question, function, "%v = %f breaks %s", a, probe->formula,
                probe->is_signed ? "nsw" : "nuw");
    else if (probe->kind >= PROBE_EQUALS)
        condemn(verdict, question, function, "at %v, %v is %x, and not %f", at, a, seen[0],
                probe->formula);
    else
        condemn(verdict, question, function, "at %v, %v is %x", at, a, seen[0]);
}
