/* The log from which proofs are told. A normal run has none: `trace` is null, and each call here
 * costs one test. `why` runs the same code again with a trace for each function.
 *
 * A step concludes one topic. Its notes are the rules that it used and the topics that it cites.
 * A citation means the latest earlier step on that topic, which is the premise as it stood when it
 * was used, so no proof is circular. Steps nest, as the code that makes them does:
 *
 *     TraceMark mark = trace_open(trace);
 *     trace_cite(trace, topic_of_value(TOPIC_RANGE, function, divisor));
 *     Range range = because(trace, RULE_RANGE_OF_OPERATION, ...);
 *     trace_conclude(trace, mark, topic_of_value(TOPIC_RANGE, function, id), figures);
 *
 * Values are those of the body that was analysed, in which local variables are SSA values. */
#ifndef IRF_REASON_TRACE_H
#define IRF_REASON_TRACE_H

#include "ir/function.h"
#include "reason/rule.h"
#include "support/vec.h"

/* After each kind: its subject and `other`, and then the figures of a step that concludes it. */
typedef enum {
    TOPIC_NONE,
    TOPIC_ATTR,           /* call or none, position; the bytes, alignment, denied bits or range */
    TOPIC_VALUE_ATTR,     /* value, instruction at which it holds or none; as TOPIC_ATTR */
    TOPIC_RUNS,           /* whenever instruction `subject` runs, `other` has run or will */
    TOPIC_UB_IF_POISON,   /* value */
    TOPIC_IMPLIES_POISON, /* value, value */
    TOPIC_NEVER_POISON,   /* value */
    TOPIC_RANGE,          /* value, block in which it holds or none; first and last, wrapping */
    TOPIC_ORDER,          /* value, value; `detail` is the Predicate that holds between them */
    TOPIC_FLAG,           /* instruction; `detail` is the ValueFlag that it may take */
    TOPIC_EVOLUTION,      /* value: it equals its expression */
    TOPIC_NO_WRAP,        /* value; `detail` is the ValueFlag of its expression */
    TOPIC_EXACT_COUNT,    /* header of a loop */
    TOPIC_MAX_COUNT,      /* header of a loop; the bound on its backedges */
    TOPIC_LOOP_ENDS,      /* header of a loop */
    TOPIC_REWRITE,        /* instruction that `optimize` changes */
} TopicKind;

typedef struct {
    uint16_t kind;
    uint16_t detail; /* the Attr, for the two kinds of attribute */
    FunctionId function;
    uint32_t subject, other; /* NO_INDEX for none */
} Topic;

static inline Topic topic_of_pair(TopicKind kind, const Function *function, ValueId a, ValueId b)
{
    return (Topic){(uint16_t)kind, 0, function->id, a.index, b.index};
}

static inline Topic topic_of_value(TopicKind kind, const Function *function, ValueId value)
{
    return topic_of_pair(kind, function, value, NO_VALUE);
}

static inline Topic topic_of_loop(TopicKind kind, const Function *function, BlockId header)
{
    return (Topic){(uint16_t)kind, 0, function->id, header.index, NO_INDEX};
}

/* `call` is NO_VALUE for the function's own attributes. */
static inline Topic topic_of_attr(FunctionId function, ValueId call, Position position, Attr attr)
{
    return (Topic){TOPIC_ATTR, (uint16_t)attr, function, call.index, (uint32_t)position};
}

static inline Topic topic_with_detail(Topic topic, unsigned detail)
{
    topic.detail = (uint16_t)detail;
    return topic;
}

typedef struct {
    Int first, second;
} Figures;

#define NO_FIGURES ((Figures){0, 0})

/* Either a rule, with the value that it is about, or a citation. */
typedef struct {
    Rule rule;    /* NO_RULE in a citation */
    ValueId site; /* NO_VALUE: the subject of the step */
    Topic cited;
} Note;

typedef struct {
    Topic topic;
    Figures figures;
    uint32_t first_note, note_count;
    uint32_t pass;
    bool proved;
} Step;

/* The log of one function. A zeroed one is empty. */
typedef struct {
    Arena *arena;
    uint32_t pass;
    VEC(Step) steps;
    VEC(Note) notes, pending;
} Trace;

/* A thread starts to work on the function. `pass` orders its steps among those of other functions:
 * it must be greater than that of each pass whose results this one reads. `arena` must last. */
static inline void trace_begin_pass(Trace *trace, Arena *arena, uint32_t pass)
{
    if (trace) {
        trace->arena = arena;
        trace->pass = pass;
        trace->pending.count = 0;
    }
}

typedef struct {
    uint32_t pending;
} TraceMark;

/* For the inline functions below. */
__attribute__((cold)) void trace_add_note(Trace *trace, Note note);
__attribute__((cold)) void trace_add_step(Trace *trace, TraceMark mark, Step step);

static inline TraceMark trace_open(const Trace *trace)
{
    return (TraceMark){trace ? trace->pending.count : 0};
}

/* Forgets the notes since `mark`: they belong to an attempt that came to nothing. */
static inline void trace_discard(Trace *trace, TraceMark mark)
{
    if (trace)
        trace->pending.count = mark.pending;
}

/* Notes a rule, or an obstacle, that is about the value `site`. */
static inline void trace_rule(Trace *trace, Rule rule, ValueId site)
{
    if (trace)
        trace_add_note(trace, (Note){.rule = rule, .site = site});
}

/* Notes a premise; in a step that gives up, a fact that was missing. */
static inline void trace_cite(Trace *trace, Topic topic)
{
    if (trace)
        trace_add_note(trace, (Note){.site = NO_VALUE, .cited = topic});
}

/* Makes a step of the notes since `mark`. */
static inline void trace_conclude(Trace *trace, TraceMark mark, Topic topic, Figures figures)
{
    if (trace)
        trace_add_step(trace, mark, (Step){.topic = topic, .figures = figures, .proved = true});
}

/* The same for a topic that is not proved: the notes say what stands in the way. */
static inline void trace_give_up(Trace *trace, TraceMark mark, Topic topic)
{
    if (trace)
        trace_add_step(trace, mark, (Step){.topic = topic});
}

/* Yields its last argument, and notes the rule that justifies it. */
#define because(trace, rule, ...) (trace_rule(trace, rule, NO_VALUE), (__VA_ARGS__))
#define because_of(trace, rule, site, ...) (trace_rule(trace, rule, site), (__VA_ARGS__))

#endif
