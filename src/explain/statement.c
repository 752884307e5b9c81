#include "explain/statement.h"
#include "source/symbol.h"

ValueId topic_subject(const Words *words, Topic topic)
{
    if (topic_is_of_loop(topic))
        return block_terminator(words->body.function, (BlockId){topic.subject});
    bool is_parameter = topic.kind == TOPIC_ATTR && topic.subject == NO_INDEX &&
                        (Position)topic.other >= 0 && words->body.function->is_defined;
    return (ValueId){is_parameter ? topic.other : topic.subject};
}

static unsigned width_of(const Words *words, TypeId type)
{
    return MIN_OF(function_type_at(words->body.function, type)->width, (uint32_t)INT_MAX_WIDTH);
}

static void put_within(Buffer *out, const Figures *figures, unsigned width)
{
    if (!figures || !width) {
        put(out, " has a narrow range");
    } else if (figures->first == figures->second) {
        put(out, " is ");
        put_unsigned(out, figures->first);
    } else if (figures->first == 1 && figures->second == int_mask(width)) {
        put(out, " is not zero");
    } else {
        put(out, " is from ");
        put_interval(out, (AttrRange){figures->first, figures->second, width}, " to ");
    }
}

static void put_valued_attr(Buffer *out, Attr attr, const Figures *figures, unsigned width)
{
    if (attr == ATTR_RANGE) {
        put_within(out, figures, width);
    } else if (!figures) {
        put_format(out, " has more of `%s`", attr_spelling[attr]);
    } else if (attr == ATTR_MEMORY || attr == ATTR_CAPTURES) {
        AttrSet set = {.memory_denied = (uint16_t)figures->first,
                       .captures_denied = (uint8_t)figures->first};
        put(out, " keeps to `");
        put_attr(out, &set, attr);
        put_char(out, '`');
    } else {
        put(out, attr == ATTR_ALIGN             ? " is aligned to "
                 : attr == ATTR_DEREFERENCEABLE ? " points to at least "
                                                : " is null or points to at least ");
        put_unsigned(out, figures->first);
        put(out, figures->first == 1 ? " byte" : " bytes");
    }
}

static void put_attr_words(Buffer *out, Attr attr, const Figures *figures, unsigned width)
{
    static const char *const meanings[ATTR_COUNT] = {
        [ATTR_NOALIAS] = "is the only pointer to its object",
        [ATTR_NOFREE] = "is not freed",
        [ATTR_NONNULL] = "is not null",
        [ATTR_NORECURSE] = "never calls itself",
        [ATTR_NORETURN] = "never returns",
        [ATTR_NOSYNC] = "does not synchronise with other threads",
        [ATTR_NOUNDEF] = "is never undefined or poison",
        [ATTR_NOUNWIND] = "does not throw",
        [ATTR_READNONE] = "is neither read nor written through",
        [ATTR_READONLY] = "is not written through",
        [ATTR_WRITEONLY] = "is not read through",
        [ATTR_RETURNED] = "is what is returned",
        [ATTR_WILLRETURN] = "always comes back",
    };
    if (attr >= ATTR_ALIGN)
        put_valued_attr(out, attr, figures, width);
    else if (meanings[attr])
        put_format(out, " %s", meanings[attr]);
    else
        put_format(out, " is `%s`", attr_spelling[attr]);
}

static TypeId type_at_position(const Function *function, ValueId call, Position position)
{
    if (id_exists(call)) {
        const Value *value = value_at(function, call);
        return (position < 0 ? value : operand_value(function, value, (uint32_t)position))->type;
    }
    const Type *signature = function_type_at(function, function->signature);
    return position < 0 ? signature->element : signature->members[position];
}

static void put_attr_topic(Buffer *out, Words *words, Topic topic, const Figures *figures)
{
    const Function *function = words->body.function;
    ValueId call = {topic.subject};
    Position position = (Position)topic.other;
    put_position_words(out, words, call, position);
    if (!id_exists(call) && position != AT_FUNCTION) {
        put(out, " of ");
        put_function_words(out, function, words->arena);
    }
    if (topic.detail == ATTR_NOFREE && position == AT_FUNCTION)
        put(out, " frees no memory");
    else
        put_attr_words(out, (Attr)topic.detail, figures,
                       width_of(words, type_at_position(function, call, position)));
}

static void put_jumps(Buffer *out, const char *qualifier, Int count)
{
    put_format(out, " jumps back %s", qualifier);
    put_unsigned(out, count);
    put(out, count == 1 ? " time" : " times");
}

static void put_loop_topic(Buffer *out, Words *words, Topic topic, const Figures *figures)
{
    put_loop_words(out, words, (BlockId){topic.subject});
    if (topic.kind == TOPIC_LOOP_ENDS) {
        put(out, " ends");
    } else if (topic.kind == TOPIC_EXACT_COUNT) {
        put(out, " has an exact count");
    } else if (!figures) {
        put(out, " has a bound");
    } else {
        put_jumps(out, "at most ", figures->first);
    }
}

static void put_order(Buffer *out, Words *words, Predicate predicate, ValueId right)
{
    static const char *const signs[8] = {"", "<", "==", "<=", ">", "!=", ">=", ""};
    put_format(out, " %s ", signs[predicate & 7]);
    if (id_exists(right))
        put_value_words(out, words, right);
    else
        put_char(out, '0');
    if (!predicate_is_equality(predicate) && !(predicate & AS_SIGNED))
        put(out, ", as unsigned numbers");
}

static const char *flag_meaning(unsigned flag)
{
    return flag == FLAG_NNEG  ? " has no negative operand"
           : flag == FLAG_NSW ? " does not overflow as a signed number"
                              : " does not wrap as an unsigned number";
}

/* The rest of a sentence that starts with the name of a value. */
static void put_value_predicate(Buffer *out, Words *words, Topic topic, const Figures *figures)
{
    ValueId other = {topic.other};
    unsigned width =
        width_of(words, value_at(words->body.function, (ValueId){topic.subject})->type);
    switch (topic.kind) {
    case TOPIC_VALUE_ATTR:
        put_attr_words(out, (Attr)topic.detail, figures, width);
        if (id_exists(other)) {
            put(out, " at ");
            put_site_words(out, words, other);
        }
        break;
    case TOPIC_UB_IF_POISON:
        put(out, " cannot be poison without undefined behaviour");
        break;
    case TOPIC_IMPLIES_POISON:
        put(out, " is poison only if ");
        put_value_words(out, words, other);
        put(out, " is");
        break;
    case TOPIC_NEVER_POISON:
        put(out, " is never poison");
        break;
    case TOPIC_RANGE:
        put_within(out, figures, width);
        put(out, id_exists(other) ? " there" : "");
        break;
    case TOPIC_ORDER:
        put_order(out, words, (Predicate)topic.detail, other);
        break;
    default:
        put(out, topic.kind == TOPIC_NO_WRAP ? flag_meaning(topic.detail) : " has a formula");
    }
}

void put_topic_words(Buffer *out, Words *words, Topic topic, const Figures *figures)
{
    ValueId subject = {topic.subject};
    if (topic.kind == TOPIC_ATTR) {
        put_attr_topic(out, words, topic, figures);
    } else if (topic_is_of_loop(topic)) {
        put_loop_topic(out, words, topic, figures);
    } else if (topic.kind == TOPIC_RUNS) {
        if (topic.other == NO_INDEX)
            put(out, "the other instruction");
        else
            put_site_words(out, words, (ValueId){topic.other});
        put(out, " runs whenever ");
        if (value_is_instruction(words->body.function, subject))
            put_site_words(out, words, subject);
        else
            put_function_words(out, words->body.function, words->arena);
        put(out, " does");
    } else if (topic.kind == TOPIC_FLAG || topic.kind == TOPIC_REWRITE) {
        put_site_words(out, words, subject);
        put(out, topic.kind == TOPIC_FLAG ? flag_meaning(topic.detail) : " can be rewritten");
    } else {
        put_value_words(out, words, subject);
        put_value_predicate(out, words, topic, figures);
    }
}

static void put_attr_claim(Buffer *out, Words *words, const AttrQuestion *question)
{
    const AttrSet *wanted = &question->wanted;
    Figures figures = {wanted->dereferenceable | wanted->dereferenceable_or_null |
                           wanted->memory_denied | wanted->captures_denied,
                       0};
    if (question->attr == ATTR_ALIGN)
        figures.first = (Int)1 << wanted->align_log2;
    else if (wanted->range)
        figures = (Figures){wanted->range->first, wanted->range->last};
    ValueId call = id_exists(question->call) ? body_value(&words->body, question->call) : NO_VALUE;
    put_topic_words(out, words,
                    topic_of_attr(question->function, call, question->position, question->attr),
                    &figures);
}

static void put_loop_claim(Buffer *out, Words *words, const LoopFacts *loop, const Claim *claim)
{
    put_loop_words(out, words, claim->block);
    Int count;
    if (claim->kind == CLAIM_ENDS) {
        put(out, " ends");
    } else if (claim->kind == CLAIM_EXACT && loop->exact) {
        put(out, " jumps back ");
        put_formula_words(out, words, loop->exact);
        put(out, formula_as_constant(loop->exact, &count) && count == 1 ? " time" : " times");
    } else if (claim->kind == CLAIM_EXACT) {
        put(out, " has an exact count");
    } else if (claim->kind == CLAIM_FALSE) {
        put_jumps(out, "fewer than ", 0);
    } else if (claim->number == int_mask(INT_MAX_WIDTH)) {
        put(out, " has a bound");
    } else {
        put_jumps(out, claim->kind == CLAIM_AT_MOST ? "at most " : "", claim->number);
    }
}

/* False if the claim is about something that only the function as it was read has. */
static bool put_value_claim(Buffer *out, Words *words, const Claim *claim)
{
    static const TopicKind kinds[] = {
        [CLAIM_CONTEXT] = TOPIC_RUNS,      [CLAIM_UB_IF_POISON] = TOPIC_UB_IF_POISON,
        [CLAIM_FLAG] = TOPIC_FLAG,         [CLAIM_IMPLIES_POISON] = TOPIC_IMPLIES_POISON,
        [CLAIM_SCEV_FLAG] = TOPIC_NO_WRAP, [CLAIM_RANGE] = TOPIC_RANGE,
        [CLAIM_REWRITE] = TOPIC_REWRITE,
    };
    bool is_pair = claim->kind == CLAIM_CONTEXT || claim->kind == CLAIM_IMPLIES_POISON;
    if (is_pair && !id_equal(claim->other_function, claim->function))
        return false;
    ValueId value = body_value(&words->body, claim->value);
    ValueId other = is_pair ? body_value(&words->body, claim->other) : NO_VALUE;
    if (!id_exists(value) || is_pair != id_exists(other))
        return false;
    if (claim->kind == CLAIM_CONTEXT &&
        (!id_equal(body_original(&words->body, value), claim->value) ||
         !id_equal(body_original(&words->body, other), claim->other)))
        return false;
    Topic topic = topic_of_pair(kinds[claim->kind], words->body.function, value, other);
    put_topic_words(out, words, topic_with_detail(topic, claim->flag),
                    &(Figures){claim->range.first, claim->range.last});
    return true;
}

void put_claim_words(Buffer *out, const Solution *solution, Words *words, const Claim *claim)
{
    if (claim->kind == CLAIM_ATTR) {
        put_attr_claim(out, words, &claim->attr);
    } else if (claim_is_of_loop(claim)) {
        LoopId loop = loop_of(&words->flow->loops, claim->block);
        put_loop_claim(out, words, &solution_facts(solution, claim->function)->loops[loop.index],
                       claim);
    } else if (claim->kind >= CLAIM_IPDOM || !put_value_claim(out, words, claim)) {
        put_claim(out, solution->program, claim);
    }
}
