#include "ir/verify.h"

#include "ir/name.h"

bool type_may_hold(const Types *types, TypeKind container, TypeId member)
{
    TypeKind kind = type_at(types, member)->kind;
    if (container == TYPE_VECTOR)
        return kind == TYPE_INTEGER || kind == TYPE_POINTER || kind == TYPE_FLOATING ||
               kind == TYPE_TARGET;
    if (kind == TYPE_SPECIAL && container != TYPE_FUNCTION)
        return id_equal(member, TYPE(X86_AMX)) || id_equal(member, TYPE(TOKEN));
    return kind != TYPE_VOID && kind != TYPE_FUNCTION && !id_equal(member, TYPE(LABEL));
}

bool type_has_values(const Types *types, TypeId type)
{
    return type.index != TYPE_INDEX_VOID && type_may_be_returned(types, type);
}

bool type_may_be_returned(const Types *types, TypeId result)
{
    return type_at(types, result)->kind != TYPE_FUNCTION && !id_equal(result, TYPE(LABEL)) &&
           !id_equal(result, TYPE(METADATA));
}

typedef struct {
    const Function *function;
    const Types *types;
    const Value *value; /* under scrutiny; null for the function's header */
    Arena scratch;
} Verifier;

/* A constant is blamed on the first instruction that uses it or a later one. */
static size_t offset_of_fault(const Verifier *v)
{
    const Function *function = v->function;
    if (!v->value)
        return function->offset;
    uint32_t index = value_id(function, v->value).index, constant = index;
    for (uint32_t i = function->instruction_end; constant >= function->instruction_end && i--;)
        for (uint32_t k = 0; k < function->values[i].operand_count; k++)
            if (operand(function, &function->values[i], k).index >= constant)
                index = i;
    if (index >= function->instruction_end)
        return function->offset;
    return function->offset +
           function->origins[index].offset / (function->module->is_bitcode ? 8 : 1);
}

/* In `problem`, `{}` stands for `type` and then for `other`. */
static __attribute__((cold)) _Noreturn void invalid(const Verifier *v, const char *problem,
                                                    TypeId type, TypeId other)
{
    Arena scratch = v->scratch;
    Buffer out = {.arena = &scratch};
    if (v->value)
        put_format(&out, "this `%s` ", op_info[v->value->op].spelling);
    else
        put(&out, "this function ");
    for (const char *hole; (hole = strstr(problem, "{}")); problem = hole + 2, type = other) {
        put_str(&out, (Str){problem, (size_t)(hole - problem)});
        put_char(&out, '`');
        put_type(&out, v->types, type);
        put_char(&out, '`');
    }
    put(&out, problem);
    if (v->function->module->is_bitcode) {
        put(&out, ", in ");
        put_function_name(&out, v->function);
    }
    fail(scratch.trap, ERROR_INPUT, offset_of_fault(v), "%.*s", STR_ARGS(buffer_text(&out)));
}

static inline void require(const Verifier *v, bool holds, const char *problem, TypeId type)
{
    if (!holds)
        invalid(v, problem, type, type);
}

static inline void require_same(const Verifier *v, TypeId wanted, TypeId given)
{
    if (!id_equal(wanted, given))
        invalid(v, "needs a value of type {} where it has one of {}; make the two agree", wanted,
                given);
}

static inline void require_count(const Verifier *v, uint32_t count)
{
    require(v, v->value->operand_count == count, "has the wrong number of operands", NO_TYPE);
}

static inline TypeId operand_type(const Verifier *v, uint32_t index)
{
    return operand_value(v->function, v->value, index)->type;
}

static inline TypeKind kind_of(const Verifier *v, TypeId type)
{
    return type_at(v->types, type)->kind;
}

static inline const Type *scalar_of(const Verifier *v, TypeId id)
{
    const Type *type = type_at(v->types, id);
    return type->kind == TYPE_VECTOR ? type_at(v->types, type->element) : type;
}

/* Both scalars, or vectors of one length. */
static bool same_shape(const Verifier *v, TypeId first, TypeId second)
{
    const Type *a = type_at(v->types, first), *b = type_at(v->types, second);
    if (a->kind != TYPE_VECTOR || b->kind != TYPE_VECTOR)
        return a->kind != TYPE_VECTOR && b->kind != TYPE_VECTOR;
    return a->length == b->length && a->scalable == b->scalable;
}

static bool is_truth_for(const Verifier *v, TypeId truth, TypeId operands)
{
    return id_equal(type_scalar(v->types, truth), TYPE_I(1)) && same_shape(v, truth, operands);
}

static bool can_be_stored(const Verifier *v, TypeId id)
{
    const Type *type = type_at(v->types, id);
    return type->has_size || id_equal(id, TYPE(X86_AMX)) ||
           (!type->opaque && type->kind != TYPE_VOID && type->kind != TYPE_SPECIAL &&
            type->kind != TYPE_FUNCTION);
}

static void verify_attrs(const Verifier *v, const AttrSet *set, TypeId type, TypeId result)
{
    const uint64_t of_pointers = ATTR_BIT(NONNULL) | ATTR_BIT(BYVAL) | ATTR_BIT(SRET) |
                                 ATTR_BIT(BYREF) | ATTR_BIT(INALLOCA) | ATTR_BIT(PREALLOCATED);
    if (set == &no_attrs)
        return;
    /* `align` may stand anywhere: LLVM 11 leaves it behind when it makes a result `void`. */
    if (type.index != TYPE_INDEX_PTR &&
        (set->flags & of_pointers || set->dereferenceable || set->dereferenceable_or_null))
        require(v, scalar_of(v, type)->kind == TYPE_POINTER,
                "has an attribute for pointers on a value of type {}; remove it", type);
    if (set->range)
        require(v, type_int_width(type_scalar(v->types, type)) == set->range->width,
                "has a range of another type on a value of type {}; make the two agree", type);
    if (attrs_have(set, RETURNED) && !id_equal(type, result) &&
        (kind_of(v, type) != TYPE_VECTOR || kind_of(v, result) != TYPE_VECTOR))
        invalid(v, "marks a value of type {} as `returned`, but returns {}", type, result);
}

static void verify_allocation_attrs(const Verifier *v, const RareAttrs *rare, const Type *signature)
{
    for (size_t i = 0; rare && i < COUNT_OF(rare->alloc_size); i++) {
        uint32_t number = rare->alloc_size[i];
        require(v,
                !number || (number <= signature->member_count &&
                            kind_of(v, signature->members[number - 1]) == TYPE_INTEGER),
                "has an `allocsize` that names no integer parameter", NO_TYPE);
    }
}

/* One letter for the result and each parameter. `T` is one integer or integer vector type
 * throughout, and `P` one pointer or pointer vector type. `o` is `{T, i1}`. The others: any
 * integer, any integers in `T`'s or `P`'s shape, `i1`, any pointer, `void`, anything. */
// clang-format off
static const char *const intrinsic_types[INTRINSIC_COUNT] = {
    [INTRINSIC_ASSUME] = "vb", [INTRINSIC_GUARD] = "vb", [INTRINSIC_EXPECT] = "TTT",
    [INTRINSIC_EXPECT_WITH_PROBABILITY] = "TTT*",
    [INTRINSIC_LIFETIME_START] = "vp", [INTRINSIC_SIZED_LIFETIME_START] = "vip",
    [INTRINSIC_LIFETIME_END] = "vp", [INTRINSIC_SIZED_LIFETIME_END] = "vip",
    [INTRINSIC_MEMCPY] = "vppib", [INTRINSIC_MEMCPY_INLINE] = "vppib",
    [INTRINSIC_MEMMOVE] = "vppib", [INTRINSIC_MEMSET] = "vpiib", [INTRINSIC_MEMSET_INLINE] = "vpiib",
    [INTRINSIC_SMAX] = "TTT", [INTRINSIC_SMIN] = "TTT", [INTRINSIC_UMAX] = "TTT",
    [INTRINSIC_UMIN] = "TTT", [INTRINSIC_ABS] = "TTb", [INTRINSIC_SCMP] = "sTT",
    [INTRINSIC_UCMP] = "sTT", [INTRINSIC_CTPOP] = "TT", [INTRINSIC_CTLZ] = "TTb",
    [INTRINSIC_CTTZ] = "TTb", [INTRINSIC_BSWAP] = "TT", [INTRINSIC_BITREVERSE] = "TT",
    [INTRINSIC_FSHL] = "TTTT", [INTRINSIC_FSHR] = "TTTT",
    [INTRINSIC_SADD_WITH_OVERFLOW] = "oTT", [INTRINSIC_UADD_WITH_OVERFLOW] = "oTT",
    [INTRINSIC_SSUB_WITH_OVERFLOW] = "oTT", [INTRINSIC_USUB_WITH_OVERFLOW] = "oTT",
    [INTRINSIC_SMUL_WITH_OVERFLOW] = "oTT", [INTRINSIC_UMUL_WITH_OVERFLOW] = "oTT",
    [INTRINSIC_SADD_SAT] = "TTT", [INTRINSIC_UADD_SAT] = "TTT", [INTRINSIC_SSUB_SAT] = "TTT",
    [INTRINSIC_USUB_SAT] = "TTT", [INTRINSIC_PTRMASK] = "PPs", [INTRINSIC_VSCALE] = "i",
    [INTRINSIC_THREADLOCAL_ADDRESS] = "PP", [INTRINSIC_STACKSAVE] = "p",
    [INTRINSIC_STACKRESTORE] = "vp", [INTRINSIC_SIDEEFFECT] = "v", [INTRINSIC_DONOTHING] = "v",
    [INTRINSIC_TRAP] = "v", [INTRINSIC_UBSANTRAP] = "vi",
};
// clang-format on

/* `main` is the type of the first parameter. */
static bool fits_letter(const Verifier *v, char letter, TypeId id, TypeId main)
{
    const Type *type = type_at(v->types, id), *scalar = scalar_of(v, id);
    switch (letter) {
    case 'T':
    case 'P':
        return id_equal(id, main) && scalar->kind == (letter == 'T' ? TYPE_INTEGER : TYPE_POINTER);
    case 'o':
        return type->kind == TYPE_STRUCT && type->member_count == 2 &&
               id_equal(type->members[0], main) && is_truth_for(v, type->members[1], main);
    case 's':
        return scalar->kind == TYPE_INTEGER && scalar->width > 1 && same_shape(v, id, main);
    case 'b':
        return id_equal(id, TYPE_I(1));
    default:
        return letter == '*' || type->kind == (letter == 'i'   ? TYPE_INTEGER
                                               : letter == 'p' ? TYPE_POINTER
                                                               : TYPE_VOID);
    }
}

static bool has_intrinsic_type(const Verifier *v, const Type *signature)
{
    Intrinsic intrinsic = v->function->intrinsic;
    const char *letters = intrinsic_types[intrinsic];
    if (!letters)
        return true;
    TypeId main = signature->member_count ? signature->members[0] : TYPE(VOID);
    if (v->function->is_defined || strlen(letters) != signature->member_count + 1 ||
        (intrinsic == INTRINSIC_BSWAP && scalar_of(v, main)->width % 16))
        return false;
    for (uint32_t i = 0; i < signature->member_count; i++)
        if (!fits_letter(v, letters[i + 1], signature->members[i], main))
            return false;
    return fits_letter(v, letters[0], signature->element, main);
}

void verify_outline(Module *module, Arena scratch)
{
    for (uint32_t i = 0; i < module->function_count; i++) {
        Function *function = &module->functions[i];
        Verifier v = {function, module->types, NULL, scratch};
        const Type *signature = type_at(module->types, function->signature);
        const AttrList *attrs = function->attrs;
        verify_attrs(&v, attrs->result, signature->element, signature->element);
        for (uint32_t k = 0; k < MIN_OF(attrs->parameter_count, signature->member_count); k++)
            verify_attrs(&v, attrs->parameters[k], signature->members[k], signature->element);
        verify_allocation_attrs(&v, attrs->function->rare, signature);
        if (!has_intrinsic_type(&v, signature))
            function->intrinsic = INTRINSIC_OTHER;
    }
}

static void verify_arithmetic(const Verifier *v)
{
    const Value *value = v->value;
    bool is_integer = op_info[value->op].form == FORM_INT_BINARY;
    require_count(v, value->op == OP_FNEG ? 1 : 2);
    require_same(v, value->type, operand_type(v, 0));
    require_same(v, value->type, operand_type(v, value->operand_count - 1));
    require(v, scalar_of(v, value->type)->kind == (is_integer ? TYPE_INTEGER : TYPE_FLOATING),
            is_integer ? "works on integers, not on {}" : "works on floating point, not on {}",
            value->type);
}

static bool is_valid_bitcast(const Verifier *v, TypeId from, TypeId to)
{
    const Type *a = type_at(v->types, from), *b = type_at(v->types, to);
    const Type *a_scalar = scalar_of(v, from), *b_scalar = scalar_of(v, to);
    uint64_t a_count = a != a_scalar ? a->length : 1, b_count = b != b_scalar ? b->length : 1;
    if (a_scalar->kind == TYPE_POINTER || b_scalar->kind == TYPE_POINTER)
        return a_scalar == b_scalar && a_count == b_count && a->scalable == b->scalable;
    if (a_scalar->kind == TYPE_TARGET || b_scalar->kind == TYPE_TARGET)
        return true;
    return a_scalar->width && a->scalable == b->scalable &&
           a_scalar->width * a_count == b_scalar->width * b_count;
}

static void verify_cast(const Verifier *v)
{
    /* The kinds of the operand and the result, and how their widths compare if that matters. */
    static const struct {
        uint8_t from, to;
        int8_t growth;
    } casts[OP_COUNT] = {
        [OP_TRUNC] = {TYPE_INTEGER, TYPE_INTEGER, -1},
        [OP_ZEXT] = {TYPE_INTEGER, TYPE_INTEGER, 1},
        [OP_SEXT] = {TYPE_INTEGER, TYPE_INTEGER, 1},
        [OP_FPTRUNC] = {TYPE_FLOATING, TYPE_FLOATING, -1},
        [OP_FPEXT] = {TYPE_FLOATING, TYPE_FLOATING, 1},
        [OP_FPTOUI] = {TYPE_FLOATING, TYPE_INTEGER, 0},
        [OP_FPTOSI] = {TYPE_FLOATING, TYPE_INTEGER, 0},
        [OP_UITOFP] = {TYPE_INTEGER, TYPE_FLOATING, 0},
        [OP_SITOFP] = {TYPE_INTEGER, TYPE_FLOATING, 0},
        [OP_PTRTOINT] = {TYPE_POINTER, TYPE_INTEGER, 0},
        [OP_PTRTOADDR] = {TYPE_POINTER, TYPE_INTEGER, 0},
        [OP_INTTOPTR] = {TYPE_INTEGER, TYPE_POINTER, 0},
        [OP_ADDRSPACECAST] = {TYPE_POINTER, TYPE_POINTER, 0},
    };
    require_count(v, 1);
    Opcode op = v->value->op;
    TypeId from = operand_type(v, 0), to = v->value->type;
    const Type *a = scalar_of(v, from), *b = scalar_of(v, to);
    int growth = (b->width > a->width) - (b->width < a->width);
    bool is_valid = op == OP_BITCAST ? is_valid_bitcast(v, from, to)
                                     : a->kind == casts[op].from && b->kind == casts[op].to &&
                                           (!casts[op].growth || growth == casts[op].growth) &&
                                           same_shape(v, from, to);
    if (!is_valid)
        invalid(v, "cannot turn {} into {}; use another cast", from, to);
}

static void verify_comparison(const Verifier *v)
{
    require_count(v, 2);
    TypeId type = operand_type(v, 0);
    TypeKind kind = scalar_of(v, type)->kind;
    require_same(v, type, operand_type(v, 1));
    if (v->value->op == OP_ICMP)
        require(v, kind == TYPE_INTEGER || kind == TYPE_POINTER,
                "compares integers or pointers, not {}", type);
    else
        require(v, kind == TYPE_FLOATING, "compares floating point, not {}", type);
    require(v, is_truth_for(v, v->value->type, type), "cannot give {}", v->value->type);
}

static void verify_select(const Verifier *v)
{
    require_count(v, 3);
    require_same(v, v->value->type, operand_type(v, 1));
    require_same(v, v->value->type, operand_type(v, 2));
    if (!is_truth_for(v, operand_type(v, 0), v->value->type))
        require_same(v, TYPE_I(1), operand_type(v, 0));
}

static void verify_phi(const Verifier *v)
{
    const Value *phi = v->value;
    require(v, type_has_values(v->types, phi->type), "cannot give {}", phi->type);
    for (uint32_t i = 0; i < phi->operand_count; i++)
        require_same(v, phi->type, operand_type(v, i));
}

/* A vector of indices into a struct is opaque to us, and so is the rest of the walk. */
static void verify_gep(const Verifier *v)
{
    const Value *gep = v->value;
    require(v, gep->operand_count > 0, "has no operands", NO_TYPE);
    TypeId base = operand_type(v, 0), type = gep->gep.source;
    require(v, scalar_of(v, base)->kind == TYPE_POINTER, "starts from a pointer, not from {}",
            base);
    bool is_vector = kind_of(v, base) == TYPE_VECTOR;
    for (uint32_t i = 1; i < gep->operand_count; i++) {
        TypeId index = operand_type(v, i);
        if (!type_int_width(index)) {
            require(v, scalar_of(v, index)->kind == TYPE_INTEGER, "has an index of type {}", index);
            is_vector |= kind_of(v, index) == TYPE_VECTOR;
        }
        if (i == 1 || !id_exists(type))
            continue;
        const Type *outer = type_at(v->types, type);
        if (outer->kind == TYPE_ARRAY || outer->kind == TYPE_VECTOR) {
            type = outer->element;
            continue;
        }
        Int member;
        bool is_field = value_as_int(v->function, operand(v->function, gep, i), &member) &&
                        member < outer->member_count;
        require(v, outer->kind == TYPE_STRUCT && (is_field || kind_of(v, index) == TYPE_VECTOR),
                "has an index that selects no part of {}", type);
        type = is_field ? outer->members[member] : NO_TYPE;
    }
    require(v, gep->operand_count == 1 || can_be_stored(v, gep->gep.source),
            "steps over {}, which has no size", gep->gep.source);
    require(v,
            scalar_of(v, gep->type) == scalar_of(v, base) &&
                is_vector == (kind_of(v, gep->type) == TYPE_VECTOR),
            "cannot give {}", gep->type);
}

static void verify_field_access(const Verifier *v)
{
    const Value *value = v->value;
    bool inserts = value->op == OP_INSERTVALUE;
    require_count(v, inserts ? 2 : 1);
    TypeId whole = operand_type(v, 0), member = type_member(v->types, whole, value->field.index);
    require(v, value->field.depth && id_exists(member) && kind_of(v, whole) != TYPE_VECTOR,
            "selects no field of {}", whole);
    if (inserts)
        require_same(v, value->type, whole);
    if (value->field.depth == 1)
        require_same(v, member, inserts ? operand_type(v, 1) : value->type);
}

static void verify_vector_operation(const Verifier *v)
{
    const Value *value = v->value;
    require_count(v, value->op == OP_EXTRACTELEMENT ? 2 : 3);
    TypeId vector = operand_type(v, 0), last = operand_type(v, value->operand_count - 1);
    TypeId element = type_scalar(v->types, vector);
    require(v, kind_of(v, vector) == TYPE_VECTOR, "works on vectors, not on {}", vector);
    if (value->op == OP_SHUFFLEVECTOR) {
        require_same(v, vector, operand_type(v, 1));
        require(v, kind_of(v, last) == TYPE_VECTOR && same_shape(v, last, value->type),
                "cannot take a mask of type {}", last);
        return;
    }
    require(v, kind_of(v, last) == TYPE_INTEGER, "has an index of type {}", last);
    require_same(v, value->op == OP_EXTRACTELEMENT ? element : vector, value->type);
    if (value->op == OP_INSERTELEMENT)
        require_same(v, element, operand_type(v, 1));
}

static void verify_alloca(const Verifier *v)
{
    const Value *value = v->value;
    require(v, can_be_stored(v, value->slot.type), "needs a type with a size, not {}",
            value->slot.type);
    if (value->operand_count)
        require(v, kind_of(v, operand_type(v, 0)) == TYPE_INTEGER, "has a count of type {}",
                operand_type(v, 0));
}

static void verify_access(const Verifier *v)
{
    const Value *value = v->value;
    require_count(v, value->op == OP_LOAD ? 1 : value->op == OP_CMPXCHG ? 3 : 2);
    TypeId address = operand_type(v, value->op == OP_STORE), type = access_type(v->function, value);
    require(v, type_is_pointer(v->types, address), "needs a pointer for its address, not {}",
            address);
    require(v, type.index - 1 < TYPE_INDEX_PTR || can_be_stored(v, type),
            "needs a type with a size, not {}", type);
    if (value->op == OP_CMPXCHG)
        require_same(v, type, operand_type(v, 2));
}

static void verify_call(const Verifier *v)
{
    const CallSite *site = call_site(v->function, v->value);
    const Type *signature = type_at(v->types, site->signature);
    require(v, signature->kind == TYPE_FUNCTION && type_may_be_returned(v->types, v->value->type),
            "cannot have the type {}", site->signature);
    require_same(v, signature->element, v->value->type);
    TypeId callee = operand_type(v, v->value->operand_count - 1);
    require(v, type_is_pointer(v->types, callee), "needs a pointer to call, not {}", callee);
    require(v,
            site->argument_count == signature->member_count ||
                (site->argument_count > signature->member_count && signature->vararg),
            "has the wrong number of arguments for {}", site->signature);
    for (uint32_t i = 0; i < signature->member_count; i++)
        require_same(v, signature->members[i], operand_type(v, i));

    const AttrList *attrs = site->attrs;
    verify_attrs(v, attrs->result, signature->element, signature->element);
    for (uint32_t i = 0; i < MIN_OF(attrs->parameter_count, site->argument_count); i++)
        verify_attrs(v, attrs->parameters[i], operand_type(v, i), signature->element);
    verify_allocation_attrs(v, attrs->function->rare, signature);
}

static void verify_pad(const Verifier *v)
{
    const Value *pad = v->value;
    require(v, type_has_values(v->types, pad->type), "cannot give {}", pad->type);
    const Block *block = block_at(v->function, pad->block);
    require(v, value_id(v->function, pad).index == block->first || pad[-1].op == OP_PHI,
            "must come first in its block, after any phis", NO_TYPE);
}

static void verify_return(const Verifier *v)
{
    TypeId result = type_at(v->types, v->function->signature)->element;
    TypeId given = v->value->operand_count ? operand_type(v, 0) : TYPE(VOID);
    if (!id_equal(result, given))
        invalid(v, "returns {} from a function that returns {}; make the two agree", given, result);
}

static void verify_switch(const Verifier *v)
{
    const Function *function = v->function;
    TypeId type = operand_type(v, 0);
    require(v, kind_of(v, type) == TYPE_INTEGER, "works on integers, not on {}", type);
    Arena scratch = v->scratch;
    Map seen = {0}; /* equal integers share an id */
    for (uint32_t i = 1; i < v->value->operand_count; i++) {
        ValueId id = operand(function, v->value, i);
        const Value *label = value_at(function, id);
        require_same(v, type, label->type);
        require(v, label->op == (type_int_width(type) ? OP_INT : OP_OPAQUE),
                "has a case that is no constant integer", NO_TYPE);
        uint32_t *entry = map_entry(&seen, &scratch, id.index);
        require(v, *entry == MAP_ABSENT, "has two cases with one value; remove one", NO_TYPE);
        *entry = i;
    }
}

static void verify_terminator(const Verifier *v)
{
    const Value *value = v->value;
    if (value->op == OP_BR && value->operand_count)
        require_same(v, TYPE_I(1), operand_type(v, 0));
    else if (value->op == OP_INDIRECTBR)
        require(v, type_is_pointer(v->types, operand_type(v, 0)), "needs a pointer, not {}",
                operand_type(v, 0));
}

static void verify_freeze(const Verifier *v)
{
    require_count(v, 1);
    require_same(v, v->value->type, operand_type(v, 0));
}

static void verify_va_arg(const Verifier *v)
{
    require_count(v, 1);
    require(v, type_has_values(v->types, v->value->type), "cannot give {}", v->value->type);
    require(v, type_is_pointer(v->types, operand_type(v, 0)), "needs a pointer, not {}",
            operand_type(v, 0));
}

__extension__ static void (*const checks[OP_COUNT])(const Verifier *) = {
    [OP_ADD... OP_FREM] = verify_arithmetic,
    [OP_TRUNC... OP_ADDRSPACECAST] = verify_cast,
    [OP_ICMP... OP_FCMP] = verify_comparison,
    [OP_SELECT] = verify_select,
    [OP_PHI] = verify_phi,
    [OP_FREEZE] = verify_freeze,
    [OP_GEP] = verify_gep,
    [OP_EXTRACTVALUE... OP_INSERTVALUE] = verify_field_access,
    [OP_EXTRACTELEMENT... OP_SHUFFLEVECTOR] = verify_vector_operation,
    [OP_ALLOCA] = verify_alloca,
    [OP_LOAD... OP_ATOMICRMW] = verify_access,
    [OP_VA_ARG] = verify_va_arg,
    [OP_CALL] = verify_call,
    [OP_LANDINGPAD... OP_CLEANUPPAD] = verify_pad,
    [OP_RET] = verify_return,
    [OP_BR] = verify_terminator,
    [OP_SWITCH] = verify_switch,
    [OP_INDIRECTBR] = verify_terminator,
    [OP_INVOKE... OP_CALLBR] = verify_call,
    [OP_CATCHSWITCH] = verify_pad,
};

void verify_body(const Function *function, Arena scratch)
{
    Verifier v = {function, function->module->types, NULL, scratch};
    const Value *end = function->values + function->value_count;
    for (v.value = function->values + function->argument_count; v.value < end; v.value++)
        if (checks[v.value->op])
            checks[v.value->op](&v);
}
