/* Takes out overflow intrinsics whose check is not needed. */
#include "ir/uses.h"
#include "rewrite/folder.h"
#include "value/overflow.h"

/* The uses in the original function, less those of instructions that are gone. */
typedef struct {
    Folder *folder;
    Uses uses;
    uint32_t *dropped; /* by value */
} Liveness;

static bool is_live(const Liveness *liveness, ValueId value)
{
    return !bitset_has(liveness->folder->edited, value.index) &&
           uses_of(&liveness->uses, value).count > liveness->dropped[value.index];
}

static EditOperand poison_of(const Function *original, ValueId value)
{
    return (EditOperand){.kind = OPERAND_POISON, .type = value_at(original, value)->type};
}

/* ---- A call and its fields ---- */

static bool plain_operation(const Folder *folder, ValueId call, NewInstruction *plain)
{
    *plain =
        (NewInstruction){.op = overflow_of(folder->original, value_at(folder->original, call)).op};
    return edit_operand(folder->original, call, 0, &plain->operands[0]) &&
           edit_operand(folder->original, call, 1, &plain->operands[1]);
}

/* Is every use of the call an `extractvalue`, and if `of_result_only`, each live one of field 0? */
static bool is_only_taken_apart(const Liveness *liveness, ValueId call, bool of_result_only)
{
    UseList uses = uses_of(&liveness->uses, call);
    for (uint32_t i = 0; i < uses.count; i++) {
        const Value *user = value_at(liveness->folder->original, uses.items[i].user);
        if (user->op != OP_EXTRACTVALUE ||
            (of_result_only && user->field.index == 1 && is_live(liveness, uses.items[i].user)))
            return false;
    }
    return true;
}

/* Puts plain arithmetic in the place of the call. Its bit is false, or nothing reads it. */
static void replace_call(Liveness *liveness, ValueId call, NewInstruction plain, bool bit_is_false)
{
    Folder *folder = liveness->folder;
    UseList uses = uses_of(&liveness->uses, call);
    EditOperand result = {.kind = OPERAND_POISON, .type = plain.operands[0].type};
    for (uint32_t i = 0; i < uses.count; i++) {
        ValueId user = uses.items[i].user;
        if (bitset_has(folder->edited, user.index))
            continue;
        if (value_at(folder->original, user)->field.index == 1) {
            folder_remove(folder, user,
                          bit_is_false ? edit_integer(TYPE_I(1), 0)
                                       : poison_of(folder->original, user));
            continue;
        }
        if (result.kind == OPERAND_POISON && is_live(liveness, user))
            result = folder_insert(folder, call, plain);
        folder_remove(folder, user, result);
    }
    folder_remove(folder, call, poison_of(folder->original, call));
}

static void fold_safe_call(Liveness *liveness, ValueId id, ValueId call)
{
    Analysis *analysis = liveness->folder->analysis;
    const Function *function = analysis->function;
    const Value *value = value_at(function, id);
    Overflow overflow = overflow_of(function, value);
    NewInstruction plain;
    if (!plain_operation(liveness->folder, call, &plain) ||
        !is_only_taken_apart(liveness, call, false))
        return;
    TraceMark mark = trace_open(analysis->trace);
    if (!evolution_no_wrap(analysis_with_counts(analysis)->evolution, overflow.op,
                           operand(function, value, 0), operand(function, value, 1), id,
                           overflow.flag)) {
        trace_discard(analysis->trace, mark);
        return;
    }
    plain.flags = overflow.flag;
    replace_call(liveness, call, plain, true);
    folder_conclude(liveness->folder, mark, RULE_FOLD_NO_OVERFLOW, id);
}

/* ---- "It overflowed, or the product is not zero" ---- */

/* A truth table over two atoms: the multiplication overflowed, and its product is not zero. */
enum {
    TABLE_OVERFLOWED = 0xa,
    TABLE_NONZERO = 0xc,
    TABLE_TRUE = 0xf,
    NO_TABLE = 0x10,
    DEEPEST_TREE = 3,
};

/* Is the value that field of the multiplication `*call`? The first that is met sets `*call`. */
static bool is_field(const Function *function, const Value *value, uint32_t field, ValueId *call)
{
    if (value->op != OP_EXTRACTVALUE || value->field.index != field ||
        overflow_of(function, operand_value(function, value, 0)).op != OP_MUL)
        return false;
    if (!id_exists(*call))
        *call = operand(function, value, 0);
    return id_equal(*call, operand(function, value, 0));
}

static unsigned table_of_comparison(const Function *function, const Value *compare, ValueId *call)
{
    Int constant = 0;
    uint32_t side = operand_value(function, compare, 0)->op == OP_INT;
    if (!value_as_int(function, operand(function, compare, 1 - side), &constant) ||
        !is_field(function, operand_value(function, compare, side), 0, call))
        return NO_TABLE;
    Predicate predicate = side ? predicate_swapped(compare->predicate) : compare->predicate;
    unsigned width = type_int_width(operand_value(function, compare, 0)->type);
    Range other = range_constant(constant, width), zero = range_constant(0, width);
    Range rest = range_unsigned(1, int_mask(width), width);
    unsigned at_zero = range_proves(predicate, zero, other) ? TABLE_TRUE ^ TABLE_NONZERO : 0;
    if (range_proves(predicate, rest, other))
        return at_zero | TABLE_NONZERO;
    return range_proves(predicate_inverse(predicate), rest, other) ? at_zero : NO_TABLE;
}

static bool is_logic(const Value *value)
{
    return type_int_width(value->type) == 1 && (value->op == OP_AND || value->op == OP_OR ||
                                                value->op == OP_XOR || value->op == OP_SELECT);
}

static unsigned table_of(const Function *function, ValueId id, unsigned depth, ValueId *call)
{
    const Value *value = value_at(function, id);
    if (value->op == OP_INT)
        return function->integers[value->integer] ? TABLE_TRUE : 0;
    if (value->op == OP_ICMP)
        return table_of_comparison(function, value, call);
    if (!is_logic(value) || depth == 0)
        return is_field(function, value, 1, call) ? TABLE_OVERFLOWED : NO_TABLE;

    unsigned tables[3] = {0};
    for (uint32_t i = 0; i < value->operand_count; i++) {
        tables[i] = table_of(function, operand(function, value, i), depth - 1, call);
        if (tables[i] == NO_TABLE)
            return NO_TABLE;
    }
    if (value->op == OP_SELECT)
        return (tables[0] & tables[1]) | (~tables[0] & tables[2]);
    if (value->op == OP_XOR)
        return tables[0] ^ tables[1];
    return value->op == OP_AND ? tables[0] & tables[1] : tables[0] | tables[1];
}

/* Removes the parts of a tree that only it used. */
static void drop_operands(Liveness *liveness, ValueId user, unsigned depth)
{
    const Function *original = liveness->folder->original;
    const Value *value = value_at(original, user);
    for (uint32_t i = 0; i < value->operand_count; i++) {
        ValueId id = operand(original, value, i);
        const Value *part = value_at(original, id);
        bool is_inner = is_logic(part) || part->op == OP_ICMP;
        if (!value_is_instruction(original, id) || (!is_inner && part->op != OP_EXTRACTVALUE) ||
            !is_live(liveness, id))
            continue;
        liveness->dropped[id.index]++;
        if (is_live(liveness, id))
            continue;
        folder_remove(liveness->folder, id, poison_of(original, id));
        if (is_inner && depth > 0)
            drop_operands(liveness, id, depth - 1);
    }
}

/* The true product is zero exactly if a factor is; one that is not zero either overflows or is the
 * result. Both atoms are poison if a factor is, and so is any tree that depends on them.
 *
 * A factor may be undef, though the test and a `mul` then each use it. The test uses each factor
 * once, and so gives what the tree gives if all its leaves see one pair of factors. The `mul` may
 * see another pair, but so might each use of the call: LLVM's manual of undefined behaviour lets
 * every use of a value that depends on undef choose anew. */
static void fold_product_test(Liveness *liveness, ValueId id, ValueId root)
{
    Folder *folder = liveness->folder;
    ValueId call = NO_VALUE;
    unsigned table = table_of(folder->analysis->function, id, DEEPEST_TREE, &call);
    bool is_nonzero = table == (TABLE_OVERFLOWED | TABLE_NONZERO);
    if (!is_nonzero && table != (TABLE_TRUE ^ (TABLE_OVERFLOWED | TABLE_NONZERO)))
        return;
    call = body_original(&folder->analysis->body, call);
    NewInstruction product, both = {.op = is_nonzero ? OP_AND : OP_OR};
    if (bitset_has(folder->edited, call.index) || !plain_operation(folder, call, &product))
        return;

    for (unsigned i = 0; i < 2; i++) {
        EditOperand factor = product.operands[i];
        NewInstruction test = {.op = OP_ICMP,
                               .predicate = is_nonzero ? ICMP_NE : ICMP_EQ,
                               .operands = {factor, edit_integer(factor.type, 0)}};
        both.operands[i] = folder_insert(folder, root, test);
    }
    folder_replace(folder, root, both);
    drop_operands(liveness, root, DEEPEST_TREE);
    folder_conclude(folder, trace_open(folder->analysis->trace), RULE_FOLD_PRODUCT_TEST, id);
}

static void fold_unread_check(Liveness *liveness, ValueId id, ValueId call)
{
    Folder *folder = liveness->folder;
    NewInstruction plain;
    if (!plain_operation(folder, call, &plain) || !is_only_taken_apart(liveness, call, true))
        return;
    replace_call(liveness, call, plain, false);
    folder_conclude(folder, trace_open(folder->analysis->trace), RULE_FOLD_UNREAD_CHECK, id);
}

/* ---- The whole function ---- */

static bool has_overflow_call(const Function *function)
{
    for (uint32_t i = 0; i < function->call_count; i++)
        if (function->calls[i].intrinsic >= INTRINSIC_SADD_WITH_OVERFLOW &&
            function->calls[i].intrinsic <= INTRINSIC_UMUL_WITH_OVERFLOW)
            return true;
    return false;
}

static bool is_scalar_check(const Function *function, const Value *value)
{
    return overflow_of(function, value).op &&
           type_int_width(operand_value(function, value, 0)->type);
}

void fold_overflows(Folder *folder)
{
    const Function *function = folder->analysis->function, *original = folder->original;
    if (!has_overflow_call(function))
        return;
    Arena *arena = folder->analysis->arena;
    Liveness liveness = {folder, uses_build(original, arena),
                         NEW(arena, uint32_t, original->instruction_end)};
    uint32_t first = function->argument_count, end = function->instruction_end;

    for (ValueId id = {first}; id.index < end; id.index++)
        if (is_scalar_check(function, value_at(function, id)) &&
            id_exists(folder_original(folder, id)))
            fold_safe_call(&liveness, id, folder_original(folder, id));
    for (ValueId id = {first}; id.index < end; id.index++)
        if (is_logic(value_at(function, id)) && id_exists(folder_original(folder, id)))
            fold_product_test(&liveness, id, folder_original(folder, id));
    for (ValueId id = {first}; id.index < end; id.index++)
        if (is_scalar_check(function, value_at(function, id)) &&
            id_exists(folder_original(folder, id)))
            fold_unread_check(&liveness, id, folder_original(folder, id));
}
