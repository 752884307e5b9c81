#include "explain/proof.h"

#include "explain/statement.h"
#include "ir/print.h"

/* The log of one function, with a way from a topic to its steps. */
typedef struct {
    const Trace *trace;
    Words words;
    Map latest;        /* by the hash of a topic */
    uint32_t *earlier; /* by step: the one before it with that hash */
    uint32_t *told;    /* by step: the last proof that showed it */
} Log;

struct Prover {
    const Solution *solution;
    Arena *arena;
    Log **logs;      /* by FunctionId, made on demand */
    uint32_t proofs; /* told so far */
};

static uint64_t hash_of_topic(Topic topic)
{
    return hash_mix(hash_mix(topic.kind, topic.detail), map_key(topic.subject, topic.other));
}

static bool topic_equal(Topic a, Topic b)
{
    return a.kind == b.kind && a.detail == b.detail && id_equal(a.function, b.function) &&
           a.subject == b.subject && a.other == b.other;
}

static Log index_log(const Trace *trace, Words words, Arena *arena)
{
    uint32_t count = trace ? trace->steps.count : 0;
    Log log = {trace, words, {0}, NEW_RAW(arena, uint32_t, count), NEW(arena, uint32_t, count)};
    for (uint32_t i = 0; i < count; i++) {
        uint32_t *latest =
            map_entry(&log.latest, arena, hash_of_topic(trace->steps.items[i].topic));
        log.earlier[i] = *latest;
        *latest = i;
    }
    return log;
}

Prover *prover_new(const Solution *solution, Arena *arena)
{
    Prover *prover = NEW(arena, Prover, 1);
    prover->solution = solution;
    prover->arena = arena;
    prover->logs = NEW(arena, Log *, solution->program->module.function_count);
    return prover;
}

static Log *log_of(Prover *prover, FunctionId id)
{
    if (!prover->logs[id.index]) {
        Log log = index_log(solution_facts(prover->solution, id)->trace,
                            words_of(prover->solution, id, prover->arena), prover->arena);
        prover->logs[id.index] = NEW_COPY(prover->arena, Log, &log, 1);
    }
    return prover->logs[id.index];
}

typedef struct {
    Log *log; /* null for none */
    uint32_t index;
} StepRef;

static const Step *step_at(StepRef ref)
{
    return &ref.log->trace->steps.items[ref.index];
}

/* The latest step of the log on `topic` that came before `citing`. Only a proof can support one. */
static StepRef find_step(Log *log, Topic topic, StepRef citing)
{
    const Step *parent = step_at(citing);
    StepRef ref = {log, map_get(&log->latest, hash_of_topic(topic))};
    for (; ref.index != MAP_ABSENT; ref.index = log->earlier[ref.index]) {
        const Step *step = step_at(ref);
        bool is_earlier = log == citing.log ? ref.index < citing.index : step->pass < parent->pass;
        if (is_earlier && topic_equal(step->topic, topic) && (step->proved || !parent->proved))
            return ref;
    }
    return (StepRef){0};
}

typedef struct {
    StepRef step;
    uint32_t next_note;
} Frame;

typedef struct {
    Prover *prover;
    Arena *arena;
    uint32_t most_lines;
    Log query; /* the steps of checking the claim */
    VEC(ProofLine) lines;
    VEC(Frame) path;
    Buffer text;
} Telling;

static Str take_text(Telling *telling)
{
    Str text = str_copy(telling->arena, buffer_text(&telling->text));
    telling->text.length = 0;
    return text;
}

/* Its text is what the buffer holds. */
static ProofLine *add_line(Telling *telling, LineKind kind, Words *words, ValueId site)
{
    const Function *original = words->body.original;
    ProofLine line = {.kind = kind,
                      .depth = telling->path.count,
                      .function = original->id,
                      .text = take_text(telling),
                      .remedy = STR(""),
                      .place = NO_PLACE};
    bool is_of_function = !id_exists(site) || value_is_argument(original, site);
    site = id_exists(site) && original->is_defined ? body_original(&words->body, site) : NO_VALUE;
    if (id_exists(site) && value_is_instruction(original, site)) {
        line.place = place_of_value(original, site, telling->arena);
        put_instruction(&telling->text, original, site);
    } else if (is_of_function) {
        line.place = place_of_function(original, telling->arena);
    }
    line.instruction = take_text(telling);
    vec_push(telling->arena, &telling->lines, line);
    return &vec_last(&telling->lines);
}

static void tell_rule(Telling *telling, Words *words, Rule rule, ValueId site)
{
    const RuleInfo *info = &rule_info[rule];
    put_wording(&telling->text, words, info->wording, site);
    ProofLine *line =
        add_line(telling, info->basis == OBSTACLE ? LINE_OBSTACLE : LINE_RULE, words, site);
    line->rule = rule;
    put_wording(&telling->text, words, info->remedy, site);
    line->remedy = take_text(telling);
}

static void tell_topic(Telling *telling, LineKind kind, Log *log, Topic topic,
                       const Figures *figures)
{
    bool is_own = id_equal(topic.function, log->words.body.function->id);
    Words *words = &(is_own ? log : log_of(telling->prover, topic.function))->words;
    put_topic_words(&telling->text, words, topic, figures);
    ProofLine *line = add_line(telling, kind, words, topic_subject(words, topic));
    if (topic_is_of_loop(topic)) {
        LoopId loop = loop_of(&words->flow->loops, (BlockId){topic.subject});
        line->place = place_of_loop(words->body.original, words->flow, loop, telling->arena);
        line->instruction = STR("");
    }
}

static void tell_step(Telling *telling, StepRef ref)
{
    const Step *step = step_at(ref);
    bool is_new = ref.log->told[ref.index] != telling->prover->proofs;
    ref.log->told[ref.index] = telling->prover->proofs;
    LineKind kind = !is_new ? LINE_REPEATED : step->proved ? LINE_FACT : LINE_MISSING;
    tell_topic(telling, kind, ref.log, step->topic, step->proved ? &step->figures : NULL);
    if (is_new)
        vec_push(telling->arena, &telling->path, (Frame){ref, 0});
}

static void tell_citation(Telling *telling, Topic topic, StepRef citing)
{
    StepRef cited = {0};
    if (citing.log == &telling->query)
        cited = find_step(&telling->query, topic, citing);
    if (!cited.log)
        cited = find_step(log_of(telling->prover, topic.function), topic, citing);
    if (cited.log)
        tell_step(telling, cited);
    else
        tell_topic(telling, LINE_MISSING, citing.log, topic, NULL);
}

static bool note_equal(const Note *a, const Note *b)
{
    return a->rule == b->rule && id_equal(a->site, b->site) && topic_equal(a->cited, b->cited);
}

/* A rule often uses one premise twice in quick succession. */
static bool was_just_noted(const Note *notes, uint32_t index)
{
    enum { MEMORY = 16 };
    for (uint32_t i = index > MEMORY ? index - MEMORY : 0; i < index; i++)
        if (note_equal(&notes[i], &notes[index]))
            return true;
    return false;
}

static void tell_notes(Telling *telling)
{
    while (telling->path.count && telling->lines.count < telling->most_lines) {
        Frame frame = vec_last(&telling->path);
        const Step *step = step_at(frame.step);
        if (vec_last(&telling->path).next_note++ == step->note_count) {
            telling->path.count--;
            continue;
        }
        const Note *notes = &frame.step.log->trace->notes.items[step->first_note];
        const Note *note = &notes[frame.next_note];
        if (was_just_noted(notes, frame.next_note))
            continue;
        Words *words = &frame.step.log->words;
        if (note->rule == NO_RULE)
            tell_citation(telling, note->cited, frame.step);
        else
            tell_rule(telling, words, note->rule,
                      id_exists(note->site) ? note->site : topic_subject(words, step->topic));
    }
}

/* A claim that does not hold may still have a proof of something weaker under it. */
static void tell_claim(Telling *telling, const Claim *claim, bool proved)
{
    Words *words = &telling->query.words;
    StepRef root = {&telling->query, telling->query.trace->steps.count - 1};
    put_claim_words(&telling->text, telling->prover->solution, words, claim);
    add_line(telling, proved ? LINE_FACT : LINE_MISSING, words, NO_VALUE);
    vec_push(telling->arena, &telling->path, (Frame){root, 0});
    tell_notes(telling);
}

/* The first line says what the claim does. If it has one child that says the same, that goes. */
static void merge_with_only_child(Telling *telling)
{
    ProofLine *lines = telling->lines.items;
    uint32_t count = telling->lines.count;
    if (count < 2 || lines[1].kind != lines[0].kind)
        return;
    for (uint32_t i = 2; i < count; i++)
        if (lines[i].depth == 1)
            return;
    lines[1].text = lines[0].text;
    for (uint32_t i = 1; i < count; i++)
        lines[i].depth--;
    telling->lines.items++;
    telling->lines.count--;
}

Proof prover_tell(Prover *prover, const Claim *claim, uint32_t most_lines, Arena *arena)
{
    Trace trace = {0};
    trace_begin_pass(&trace, arena, prover->solution->next_pass);
    bool proved = claim_holds(prover->solution, claim, arena, &trace);

    Words *words = &log_of(prover, claim->function)->words;
    words_read_names(words);
    Telling telling = {prover, arena, most_lines, index_log(&trace, *words, arena),
                       .text = {.arena = arena}};
    prover->proofs++;
    tell_claim(&telling, claim, proved);
    merge_with_only_child(&telling);
    put_claim(&telling.text, prover->solution->program, claim);
    Str text = take_text(&telling);
    return (Proof){text, proved, telling.path.count > 0, telling.lines.items, telling.lines.count};
}
