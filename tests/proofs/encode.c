#include "proofs/encode.h"

#include "ir/gep.h"
#include "value/overflow.h"

typedef Z3_ast Binary(Z3_context, Z3_ast, Z3_ast);

Z3_ast z3_and(Z3_context z3, Z3_ast a, Z3_ast b)
{
    return Z3_mk_and(z3, 2, (Z3_ast[]){a, b});
}

Z3_ast z3_or(Z3_context z3, Z3_ast a, Z3_ast b)
{
    return Z3_mk_or(z3, 2, (Z3_ast[]){a, b});
}

static unsigned width_of(Z3_context z3, Z3_ast bits)
{
    return Z3_get_bv_sort_size(z3, Z3_get_sort(z3, bits));
}

Z3_ast z3_resize(Z3_context z3, Z3_ast bits, unsigned width, bool is_signed)
{
    unsigned from = width_of(z3, bits);
    if (width <= from)
        return Z3_mk_extract(z3, width - 1, 0, bits);
    return (is_signed ? Z3_mk_sign_ext : Z3_mk_zero_ext)(z3, width - from, bits);
}

Z3_ast z3_number(Z3_context z3, Int bits, unsigned width)
{
    Z3_sort word = Z3_mk_bv_sort(z3, 64);
    Z3_ast whole = Z3_mk_concat(z3, Z3_mk_unsigned_int64(z3, (uint64_t)(bits >> 64), word),
                                Z3_mk_unsigned_int64(z3, (uint64_t)bits, word));
    return Z3_simplify(z3, z3_resize(z3, whole, width, false));
}

static Z3_ast differs(Z3_context z3, Z3_ast a, Z3_ast b)
{
    return Z3_mk_not(z3, Z3_mk_eq(z3, a, b));
}

static Z3_ast equals_number(Z3_context z3, Z3_ast bits, Int number)
{
    return Z3_mk_eq(z3, bits, z3_number(z3, number, width_of(z3, bits)));
}

static Z3_ast as_bit(Z3_context z3, Z3_ast truth)
{
    return Z3_mk_ite(z3, truth, z3_number(z3, 1, 1), z3_number(z3, 0, 1));
}

/* ---- Instructions ---- */

static Binary *const operations[OP_COUNT] = {
    [OP_ADD] = Z3_mk_bvadd,   [OP_SUB] = Z3_mk_bvsub,   [OP_MUL] = Z3_mk_bvmul,
    [OP_UDIV] = Z3_mk_bvudiv, [OP_SDIV] = Z3_mk_bvsdiv, [OP_UREM] = Z3_mk_bvurem,
    [OP_SREM] = Z3_mk_bvsrem, [OP_SHL] = Z3_mk_bvshl,   [OP_LSHR] = Z3_mk_bvlshr,
    [OP_ASHR] = Z3_mk_bvashr, [OP_AND] = Z3_mk_bvand,   [OP_OR] = Z3_mk_bvor,
    [OP_XOR] = Z3_mk_bvxor,
};

static Binary *const comparisons[16] = {
    [ICMP_EQ] = Z3_mk_eq,     [ICMP_NE] = differs,      [ICMP_ULT] = Z3_mk_bvult,
    [ICMP_ULE] = Z3_mk_bvule, [ICMP_UGT] = Z3_mk_bvugt, [ICMP_UGE] = Z3_mk_bvuge,
    [ICMP_SLT] = Z3_mk_bvslt, [ICMP_SLE] = Z3_mk_bvsle, [ICMP_SGT] = Z3_mk_bvsgt,
    [ICMP_SGE] = Z3_mk_bvsge,
};

static Term input(const Run *run, const Value *value, uint32_t index)
{
    return run->terms[operand(run->function, value, index).index];
}

static void poison_if(const Run *run, Term *term, Z3_ast condition)
{
    term->is_poison = z3_or(run->z3, term->is_poison, condition);
}

static void undefined_if(Run *run, const Value *value, Z3_ast condition)
{
    Z3_ast here = z3_and(run->z3, run->entered[value->block.index], condition);
    run->is_undefined = z3_or(run->z3, run->is_undefined, here);
}

static Z3_ast does_not_fit(Z3_context z3, Z3_ast wide, unsigned width, bool is_signed)
{
    Z3_ast narrow = z3_resize(z3, wide, width, false);
    return differs(z3, wide, z3_resize(z3, narrow, width_of(z3, wide), is_signed));
}

static Z3_ast wraps(Z3_context z3, Opcode op, Z3_ast a, Z3_ast b, bool is_signed)
{
    if (op == OP_SHL)
        return differs(z3, a,
                       operations[is_signed ? OP_ASHR : OP_LSHR](z3, Z3_mk_bvshl(z3, a, b), b));
    unsigned width = width_of(z3, a), wider = op == OP_MUL ? 2 * width : width + 1;
    Z3_ast exact =
        operations[op](z3, z3_resize(z3, a, wider, is_signed), z3_resize(z3, b, wider, is_signed));
    return does_not_fit(z3, exact, width, is_signed);
}

static void check_divisor(Run *run, const Value *value, Term a, Term b)
{
    Z3_context z3 = run->z3;
    unsigned width = width_of(z3, a.bits);
    undefined_if(run, value, z3_or(z3, b.is_poison, equals_number(z3, b.bits, 0)));
    if (value->op == OP_SDIV || value->op == OP_SREM)
        undefined_if(run, value,
                     z3_and(z3,
                            z3_or(z3, a.is_poison, equals_number(z3, a.bits, int_sign_bit(width))),
                            equals_number(z3, b.bits, int_mask(width))));
}

static Term encode_binary(Run *run, const Value *value)
{
    Z3_context z3 = run->z3;
    Term a = input(run, value, 0), b = input(run, value, 1);
    Term term = {operations[value->op](z3, a.bits, b.bits), z3_or(z3, a.is_poison, b.is_poison),
                 NULL};
    unsigned width = width_of(z3, a.bits);
    bool is_shift = value->op >= OP_SHL && value->op <= OP_ASHR;
    if (is_shift)
        poison_if(run, &term, Z3_mk_bvuge(z3, b.bits, z3_number(z3, width, width)));
    if (value->op >= OP_UDIV && value->op <= OP_SREM)
        check_divisor(run, value, a, b);
    if (value->flags & FLAG_NUW)
        poison_if(run, &term, wraps(z3, value->op, a.bits, b.bits, false));
    if (value->flags & FLAG_NSW)
        poison_if(run, &term, wraps(z3, value->op, a.bits, b.bits, true));
    if (value->flags & FLAG_EXACT)
        poison_if(
            run, &term,
            differs(z3, a.bits, operations[is_shift ? OP_SHL : OP_MUL](z3, term.bits, b.bits)));
    if (value->flags & FLAG_DISJOINT)
        poison_if(run, &term, differs(z3, term.bits, Z3_mk_bvxor(z3, a.bits, b.bits)));
    return term;
}

static Z3_ast is_negative(Z3_context z3, Z3_ast bits)
{
    return Z3_mk_bvslt(z3, bits, z3_number(z3, 0, width_of(z3, bits)));
}

static Term encode_cast(const Run *run, const Value *value)
{
    Z3_context z3 = run->z3;
    Term from = input(run, value, 0), term = from;
    unsigned width = type_int_width(value->type);
    term.bits = z3_resize(z3, from.bits, width, value->op == OP_SEXT);
    if (value->flags & FLAG_NUW)
        poison_if(run, &term, does_not_fit(z3, from.bits, width, false));
    if (value->flags & FLAG_NSW)
        poison_if(run, &term, does_not_fit(z3, from.bits, width, true));
    if (value->flags & FLAG_NNEG)
        poison_if(run, &term, is_negative(z3, from.bits));
    return term;
}

static Term encode_comparison(const Run *run, const Value *value)
{
    Z3_context z3 = run->z3;
    Term a = input(run, value, 0), b = input(run, value, 1);
    Term term = {as_bit(z3, comparisons[value->predicate](z3, a.bits, b.bits)),
                 z3_or(z3, a.is_poison, b.is_poison), NULL};
    if (value->flags & FLAG_SAMESIGN)
        poison_if(run, &term, is_negative(z3, Z3_mk_bvxor(z3, a.bits, b.bits)));
    return term;
}

static Term either(Z3_context z3, Z3_ast condition, Term a, Term b)
{
    if (!b.bits)
        return a;
    return (Term){Z3_mk_ite(z3, condition, a.bits, b.bits),
                  Z3_mk_ite(z3, condition, a.is_poison, b.is_poison), NULL};
}

static Z3_ast pick(Z3_context z3, Predicate order, Z3_ast a, Z3_ast b)
{
    return Z3_mk_ite(z3, comparisons[order](z3, a, b), a, b);
}

static Term encode_call(const Run *run, const Value *call)
{
    static const Predicate orders[INTRINSIC_COUNT] = {[INTRINSIC_SMAX] = ICMP_SGT,
                                                      [INTRINSIC_SMIN] = ICMP_SLT,
                                                      [INTRINSIC_UMAX] = ICMP_UGT,
                                                      [INTRINSIC_UMIN] = ICMP_ULT};
    Z3_context z3 = run->z3;
    Term a = input(run, call, 0), b = input(run, call, 1);
    Term term = {.is_poison = z3_or(z3, a.is_poison, b.is_poison)};
    Overflow overflow = overflow_of(run->function, call);
    Predicate order = orders[value_intrinsic(run->function, call)];
    assert_true(overflow.op || order);
    if (order) {
        term.bits = pick(z3, order, a.bits, b.bits);
    } else {
        term.bits = operations[overflow.op](z3, a.bits, b.bits);
        term.overflowed =
            as_bit(z3, wraps(z3, overflow.op, a.bits, b.bits, overflow.flag == FLAG_NSW));
    }
    return term;
}

/* ---- Control flow ---- */

static Z3_ast takes_edge(const Run *run, BlockId from, BlockId to)
{
    Z3_context z3 = run->z3;
    const Value *end = value_at(run->function, block_terminator(run->function, from));
    if (end->operand_count == 0)
        return run->entered[from.index];
    Z3_ast tested = input(run, end, 0).bits;
    Z3_ast goes =
        id_equal(block_successor(run->function, from, 0), to) ? Z3_mk_true(z3) : Z3_mk_false(z3);
    for (uint32_t i = 1; i < block_at(run->function, from)->successor_count; i++) {
        Z3_ast label = end->op == OP_BR ? z3_number(z3, 0, 1) : input(run, end, i).bits;
        bool is_taken = id_equal(block_successor(run->function, from, i), to);
        goes = Z3_mk_ite(z3, Z3_mk_eq(z3, tested, label),
                         is_taken ? Z3_mk_true(z3) : Z3_mk_false(z3), goes);
    }
    return z3_and(z3, run->entered[from.index], goes);
}

/* The counter after `round` steps. It only ever moves one way, so it has broken a flag by then
 * exactly if the true sum is out of range. On a pointer, `nusw` adds a signed step to an unsigned
 * address. */
static Term encode_counter(const Run *run, const Value *phi, Term start, const Value *next)
{
    Z3_context z3 = run->z3;
    assert_true(next->op == OP_ADD || next->op == OP_SUB || next->op == OP_GEP);
    assert_ptr_equal(operand_value(run->function, next, 0), phi);
    Term step = input(run, next, 1), term = start;
    unsigned width = width_of(z3, start.bits), wide = width + width_of(z3, run->round) + 1;
    Binary *move = next->op == OP_SUB ? Z3_mk_bvsub : Z3_mk_bvadd;
    term.bits =
        move(z3, start.bits, Z3_mk_bvmul(z3, z3_resize(z3, run->round, width, false), step.bits));
    for (unsigned is_signed = 0; is_signed < 2; is_signed++) {
        if (!(next->flags & (is_signed ? FLAG_NSW : FLAG_NUW)))
            continue;
        bool is_number = is_signed && next->op != OP_GEP;
        Z3_ast moved = Z3_mk_bvmul(z3, z3_resize(z3, run->round, wide, false),
                                   z3_resize(z3, step.bits, wide, is_signed));
        Z3_ast sum = move(z3, z3_resize(z3, start.bits, wide, is_number), moved);
        poison_if(run, &term, does_not_fit(z3, sum, width, is_number));
    }
    return term;
}

static Term encode_phi(const Run *run, const Value *phi)
{
    Term term = {0};
    const Value *next = NULL;
    for (uint32_t i = 0; i < phi->operand_count; i++) {
        BlockId from = phi_source(run->function, phi, i);
        if (cfg_edge_retreats(&run->flow->cfg, from, phi->block))
            next = operand_value(run->function, phi, i);
        else
            term = either(run->z3, takes_edge(run, from, phi->block), input(run, phi, i), term);
    }
    return next ? encode_counter(run, phi, term, next) : term;
}

/* Only on bytes. */
static Term encode_address(const Run *run, const Value *gep)
{
    Z3_context z3 = run->z3;
    assert_int_equal(type_int_width(gep->gep.source), 8);
    Term base = input(run, gep, 0), offset = input(run, gep, 1);
    Term term = {Z3_mk_bvadd(z3, base.bits, offset.bits),
                 z3_or(z3, base.is_poison, offset.is_poison), NULL};
    Z3_ast carries = Z3_mk_bvult(z3, term.bits, base.bits);
    if (gep->flags & FLAG_NUW)
        poison_if(run, &term, carries);
    if (gep->flags & FLAG_NSW)
        poison_if(run, &term, Z3_mk_xor(z3, carries, is_negative(z3, offset.bits)));
    return term;
}

static Term encode_instruction(Run *run, const Value *value)
{
    Z3_context z3 = run->z3;
    Term first = value->operand_count && value->op != OP_PHI ? input(run, value, 0) : (Term){0};
    switch (value->op) {
    case OP_ICMP:
        return encode_comparison(run, value);
    case OP_SELECT: {
        Term term = either(z3, equals_number(z3, first.bits, 1), input(run, value, 1),
                           input(run, value, 2));
        poison_if(run, &term, first.is_poison);
        return term;
    }
    case OP_PHI:
        return encode_phi(run, value);
    case OP_GEP:
        return encode_address(run, value);
    case OP_CALL:
        return encode_call(run, value);
    case OP_EXTRACTVALUE:
        return (Term){value->field.index ? first.overflowed : first.bits, first.is_poison, NULL};
    case OP_RET:
        if (first.bits)
            run->result = either(z3, run->entered[value->block.index], first, run->result);
        return first;
    case OP_BR:
    case OP_SWITCH:
        if (first.bits)
            undefined_if(run, value, first.is_poison);
        return first;
    default:
        assert_true(operations[value->op] || op_info[value->op].form == FORM_CAST);
        return operations[value->op] ? encode_binary(run, value) : encode_cast(run, value);
    }
}

static Term encode_argument(const Run *run, uint32_t index, unsigned width)
{
    Z3_context z3 = run->z3;
    const AttrSet *attrs = attrs_at(run->function->attrs, (Position)index);
    Term term = {Z3_mk_const(z3, Z3_mk_int_symbol(z3, 2 * (int)index), Z3_mk_bv_sort(z3, width)),
                 Z3_mk_const(z3, Z3_mk_int_symbol(z3, 2 * (int)index + 1), Z3_mk_bool_sort(z3)),
                 NULL};
    if (attrs->range) {
        Z3_ast distance = Z3_mk_bvsub(z3, term.bits, z3_number(z3, attrs->range->first, width));
        Z3_ast length = z3_number(z3, attrs->range->last - attrs->range->first, width);
        poison_if(run, &term, Z3_mk_bvugt(z3, distance, length));
    }
    return term;
}

static void encode_leaves(Run *run)
{
    Z3_context z3 = run->z3;
    const Function *function = run->function;
    for (uint32_t i = 0; i < function->value_count; i++) {
        const Value *value = &function->values[i];
        unsigned width = function_type_at(function, value->type)->width;
        if (value->op == OP_INT)
            run->terms[i] = (Term){z3_number(z3, function->integers[value->integer], width),
                                   Z3_mk_false(z3), NULL};
        if (value->op == OP_POISON)
            run->terms[i] = (Term){z3_number(z3, 0, width), Z3_mk_true(z3), NULL};
        if (value->op != OP_ARGUMENT)
            continue;
        run->terms[i] = encode_argument(run, i, width);
        if (attrs_have(attrs_at(function->attrs, (Position)i), NOUNDEF))
            run->is_undefined = z3_or(z3, run->is_undefined, run->terms[i].is_poison);
    }
}

static void encode_block(Run *run, BlockId id)
{
    const Block *block = block_at(run->function, id);
    for (uint32_t i = block->first; i < block->end; i++)
        run->terms[i] = encode_instruction(run, &run->function->values[i]);
    for (uint32_t i = 0; i < block->successor_count; i++) {
        BlockId next = block_successor(run->function, id, i);
        Z3_ast *taken = cfg_edge_retreats(&run->flow->cfg, id, next) ? &run->repeats
                                                                     : &run->entered[next.index];
        *taken = z3_or(run->z3, *taken, takes_edge(run, id, next));
    }
}

Run run_encode(Z3_context z3, const Program *program, Z3_ast round, Arena *arena)
{
    const Function *function = program->module.functions;
    while (!function->is_defined)
        function++;
    Run run = {.z3 = z3,
               .function = function,
               .flow = &program->flows[function->id.index],
               .terms = NEW(arena, Term, function->value_count),
               .entered = NEW(arena, Z3_ast, function->block_count),
               .round = round,
               .is_undefined = Z3_mk_false(z3),
               .repeats = Z3_mk_false(z3)};
    assert_int_equal(run.flow->loops.count, round != NULL);
    for (uint32_t i = 0; i < function->block_count; i++)
        run.entered[i] = i == 0 ? Z3_mk_true(z3) : Z3_mk_false(z3);
    encode_leaves(&run);
    for (uint32_t i = 0; i < run.flow->cfg.reachable_count; i++)
        encode_block(&run, run.flow->cfg.order[i]);
    return run;
}

/* ---- Formulas ---- */

static Z3_ast combine(Z3_context z3, ExprKind kind, Z3_ast a, Z3_ast b)
{
    switch (kind) {
    case EXPR_ADD:
        return Z3_mk_bvadd(z3, a, b);
    case EXPR_MUL:
        return Z3_mk_bvmul(z3, a, b);
    case EXPR_UDIV:
        return Z3_mk_ite(z3, equals_number(z3, b, 0), b, Z3_mk_bvudiv(z3, a, b));
    case EXPR_UMAX:
        return pick(z3, ICMP_UGT, a, b);
    case EXPR_SMAX:
        return pick(z3, ICMP_SGT, a, b);
    case EXPR_SMIN:
        return pick(z3, ICMP_SLT, a, b);
    default:
        assert_true(kind == EXPR_UMIN || kind == EXPR_UMIN_SEQ);
        return pick(z3, ICMP_ULT, a, b);
    }
}

Z3_ast formula_encode(const Run *run, const Formula *formula, Arena *arena)
{
    Z3_ast *terms = NEW(arena, Z3_ast, formula->count);
    for (uint32_t i = 0; i < formula->count; i++) {
        const FormulaNode *node = &formula->nodes[i];
        if (node->kind == EXPR_CONSTANT)
            terms[i] = z3_number(run->z3, node->constant, node->width);
        else if (node->kind == EXPR_VALUE)
            terms[i] = run->terms[node->value.index].bits;
        else
            terms[i] =
                z3_resize(run->z3, terms[node->operands[0]], node->width, node->kind == EXPR_SEXT);
        for (uint32_t j = 1; j < node->operand_count; j++)
            terms[i] = combine(run->z3, node->kind, terms[i], terms[node->operands[j]]);
    }
    return terms[formula->count - 1];
}
