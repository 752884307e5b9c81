/* What the analyses prove of loops, functions and values. */
#include "report/facts.h"
#include "api/module.h"
#include "ir/name.h"
#include "value/poison.h"

static const LoopFacts *facts_of_loop(Call *call)
{
    return &solution_facts(call_solution(call), call->function->id)->loops[call->index];
}

static void find_count(Call *call)
{
    const LoopFacts *loop = facts_of_loop(call);
    *(IrfCount *)call->answer = (IrfCount){
        .exact = expression_of(call->subject, loop->exact),
        .max = integer_of(loop->bounded ? loop->max : 0),
        .is_bounded = loop->bounded,
        .ends = loop->ends,
        .rests_on_no_ub = loop->rests_on & RESTS_ON_UB,
        .rests_on_progress = loop->rests_on & RESTS_ON_PROGRESS,
    };
}

IrfCount irf_loop_count(IrfLoop self, IrfError *error)
{
    IrfCount count = {.exact = expression_of(self.function, NULL)};
    call_run(ABOUT(self, .answer = &count), find_count, error);
    return count;
}

/* The function's variables are named once, not once for each loop. */
static Words *words_for(Call *call)
{
    Answers *answers = call_answers(call);
    if (!answers->words) {
        Words words = words_of(call_solution(call), call->function->id, call->keep);
        answers->words = NEW_COPY(call->keep, Words, &words, 1);
    }
    return answers->words;
}

static void describe_loop(Call *call)
{
    Words *words = words_for(call);
    Answers *answers = call_answers(call);
    if (!answers->loop_words)
        answers->loop_words = NEW(call->keep, LoopWords, flow_of(call->subject)->loops.count);
    LoopWords *known = &answers->loop_words[call->index];
    if (!known->runs) {
        const LoopFacts *loop = facts_of_loop(call);
        Buffer runs = {.arena = &call->arena}, obstacle = {.arena = &call->arena};
        put_runs_words(&runs, words, loop);
        if (!loop->bounded)
            put_loop_obstacle(&obstacle, words, loop);
        known->obstacle = call_intern(call, buffer_text(&obstacle));
        known->runs = call_intern(call, buffer_text(&runs));
    }
    *(LoopWords *)call->answer = *known;
}

static LoopWords words_of_loop(IrfLoop loop, IrfError *error)
{
    LoopWords words = {0};
    call_run(ABOUT(loop, .answer = &words), describe_loop, error);
    return words;
}

const char *irf_loop_describe(IrfLoop self, IrfError *error)
{
    return words_of_loop(self, error).runs;
}

const char *irf_loop_obstacle(IrfLoop self, IrfError *error)
{
    return words_of_loop(self, error).obstacle;
}

static void list_attributes(Call *call, Answers *answers)
{
    const FunctionFacts *facts = solution_facts(call_solution(call), call->function->id);
    IrfAttribute *items = NEW_RAW(call->keep, IrfAttribute, facts_attr_count(facts));
    size_t count = 0;
    Buffer text = {.arena = &call->arena};
    for (const NewAttrs *news = facts->attrs; news != facts->attrs + facts->attr_count; news++) {
        text.length = 0;
        put_position_name(&text, call->function, news->call, news->position);
        const char *position = call_intern(call, buffer_text(&text));
        for (uint64_t rest = attrs_stated(news->added); rest; rest &= rest - 1) {
            Attr attr = (Attr)__builtin_ctzll(rest);
            const char *spelling = attr_spelling[attr];
            if (!(news->added->flags >> attr & 1)) {
                text.length = 0;
                put_attr(&text, news->added, attr);
                spelling = call_intern(call, buffer_text(&text));
            }
            items[count++] = (IrfAttribute){position, spelling};
        }
    }
    answers->attributes = (AttributeList){items, count};
}

static void find_attributes(Call *call)
{
    Answers *answers = call_answers(call);
    if (!answers->attributes.items)
        list_attributes(call, answers);
    *(AttributeList *)call->answer = answers->attributes;
}

const IrfAttribute *irf_function_attributes(IrfFunction self, size_t *count, IrfError *error)
{
    AttributeList list = {0};
    call_run((Call){.subject = self, .answer = &list}, find_attributes, error);
    *count = list.count;
    return list.items;
}

/* The point of the analysed body that stands for an instruction of the input. One that was dropped
 * only moved a local variable, so what holds at the next one that was kept holds there too. */
static ValueId analysed_point(const Body *body, ValueId at)
{
    for (;; at.index++) {
        ValueId copy = body_value(body, at);
        if (id_exists(copy) && id_equal(body_original(body, copy), at))
            return copy;
    }
}

static void find_range(Call *call)
{
    const IrfValue *point = call->question;
    ValueId asked = {call->index}, at = NO_VALUE;
    if (point &&
        (point->function.index != call->subject.index ||
         !value_is_instruction(call->function, (ValueId){point->index}) ||
         !flow_precedes(call->function, flow_of(call->subject), asked, (ValueId){point->index})))
        call_refuse(call, "the point must be an instruction that the value's definition dominates");
    Analysis *analysis = call_analysis(call);
    ValueId value = analysed_value(analysis, asked);
    unsigned width = id_exists(value) ? values_width(analysis->values, value) : 0;
    if (width == 0)
        return;
    if (point && cfg_is_reachable(&analysis->flow->cfg, (BlockId){irf_value_block(*point).index}))
        at = analysed_point(&analysis->body, (ValueId){point->index});
    Range range = evolution_range(analysis->evolution, value, at);
    Bits bits = values_bits_at(analysis->values, value, at);
    *(IrfRange *)call->answer = (IrfRange){
        .width = width,
        .is_empty = range_is_empty(range),
        .unsigned_min = integer_of(range.umin),
        .unsigned_max = integer_of(range.umax),
        .signed_min = integer_of((Int)range.smin),
        .signed_max = integer_of((Int)range.smax),
        .known_zeros = integer_of(bits.zeros),
        .known_ones = integer_of(bits.ones),
    };
}

IrfRange irf_value_range(IrfValue self, IrfError *error)
{
    IrfRange range = {0};
    call_run(ABOUT(self, .answer = &range), find_range, error);
    return range;
}

IrfRange irf_value_range_at(IrfValue self, IrfValue at, IrfError *error)
{
    IrfRange range = {0};
    call_run(ABOUT(self, .question = &at, .answer = &range), find_range, error);
    return range;
}

typedef struct {
    bool (*test)(Values *values, ValueId value);
    bool holds;
} Property;

static void test_property(Call *call)
{
    Property *property = call->answer;
    Analysis *analysis = call_analysis(call);
    ValueId value = analysed_value(analysis, (ValueId){call->index});
    property->holds = id_exists(value) && property->test(analysis->values, value);
}

static bool has_property(IrfValue value, Property property, IrfError *error)
{
    call_run(ABOUT(value, .answer = &property), test_property, error);
    return property.holds;
}

bool irf_value_is_never_poison(IrfValue self, IrfError *error)
{
    return has_property(self, (Property){.test = never_poison}, error);
}

bool irf_value_is_never_undef(IrfValue self, IrfError *error)
{
    return has_property(self, (Property){.test = never_undef}, error);
}

bool irf_value_is_ub_if_poison(IrfValue self, IrfError *error)
{
    return has_property(self, (Property){.test = poison_is_ub}, error);
}

static void test_implication(Call *call)
{
    const IrfValue *other = call->question;
    if (other->function.index != call->subject.index)
        call_refuse(call, "the two values must be of one function");
    Analysis *analysis = call_analysis(call);
    ValueId a = analysed_value(analysis, (ValueId){call->index});
    ValueId b = analysed_value(analysis, (ValueId){other->index});
    *(bool *)call->answer = id_exists(a) && id_exists(b) && poison_implies(analysis->values, a, b);
}

bool irf_value_implies_poison(IrfValue self, IrfValue other, IrfError *error)
{
    bool holds = false;
    call_run(ABOUT(self, .question = &other, .answer = &holds), test_implication, error);
    return holds;
}
