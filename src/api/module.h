/* What stands behind the public header: a module with all that has been worked out about it, and
 * the one way into it. A public call that can fail fills in a `Call` and passes it to `call_run`,
 * which takes the lock and sets the trap. */
#ifndef IRF_API_MODULE_H
#define IRF_API_MODULE_H

#include "api/input.h"
#include "explain/claim.h"
#include "explain/words.h"
#include "irfacts.h"
#include "solve/whole_context.h"

typedef enum { PHASE_INPUT, PHASE_READ, PHASE_REWRITE, PHASE_OUTPUT, PHASE_COUNT } Phase;

typedef struct {
    const IrfAttribute *items;
    size_t count;
} AttributeList;

typedef struct {
    const char *runs, *obstacle;
} LoopWords;

/* Answers about one function, each null until it is asked for. */
typedef struct {
    struct Trees *trees;
    Context *context;
    Analysis *analysis;
    const Formula **formulas; /* by ValueId */
    AttributeList attributes;
    Words *words;
    LoopWords *loop_words; /* by LoopId */
} Answers;

struct IrfModule {
    pthread_mutex_t lock;
    Crew crew;
    Input input;
    const char *name;
    Program program;
    double seconds[PHASE_COUNT];

    /* Each of these is made on demand, in the first worker's `keep`. */
    const Solution *solution, *traced_solution, *uncounted_solution;
    Answers *answers; /* by FunctionId */
    StrMap string_index;
    VEC(const char *) strings;
    const IrfFinding *findings;
    size_t finding_count;
};

typedef struct {
    IrfFunction subject; /* `index` is IRF_NONE for the module as a whole */
    uint32_t index;      /* of the block, value or loop in question */
    const void *question;
    void *answer;

    /* Set by `call_run`. */
    IrfModule *module;
    const Function *function; /* null for the module as a whole */
    Arena arena;              /* released when the call ends */
    Arena *keep;              /* lasts as long as the module */
    Arena scratch;
} Call;

#define WHOLE(module) ((IrfFunction){module, IRF_NONE})
/* A call about a block, a value or a loop, with any further fields. */
#define ABOUT(handle, ...) \
    ((Call){.subject = (handle).function, .index = (handle).index, __VA_ARGS__})

bool call_run(Call call, void (*answer)(Call *call), IrfError *error);

/* The text that `write` makes, kept by the module. Null on failure. */
const char *call_for_text(Call call, void (*write)(Call *call, Buffer *out), IrfError *error);

__attribute__((format(printf, 2, 3))) _Noreturn void call_refuse(const Call *call,
                                                                 const char *format, ...);

/* These analyse the module if that is not yet done, which uses the crew's `scratch`. */
const Solution *call_solution(Call *call);
const Solution *call_traced_solution(Call *call);
/* It may lack the counts of loops, which a rewrite finds for itself. */
const Solution *call_solution_to_rewrite(Call *call);
Analysis *call_analysis(Call *call);

Answers *call_answers(Call *call);

/* A terminated copy that the module keeps, one for each distinct text. */
const char *call_intern(Call *call, Str text);
IrfPlace call_intern_place(Call *call, Place place);

/* These refuse a name that is not there. */
FunctionId call_find_function(Call *call, const char *name);
ValueId call_find_value(Call *call, const Function *function, const char *name);

void call_need_instruction(Call *call, const Function *function, ValueId value);
/* From a sum of IRF_ONLY_. */
ContextReach call_reach(const Call *call, unsigned only);

/* Those that the text makes. To explain, it may also name a source line. */
Claims call_claims(Call *call, const char *text);
Claims call_claims_to_explain(Call *call, const char *text);

/* Adds the time since `*start` to a phase, and starts again. */
void module_clock(IrfModule *module, Phase phase, double *start);

static inline const Function *function_of(IrfFunction handle)
{
    return function_at(&handle.module->program.module, (FunctionId){handle.index});
}

static inline const Flow *flow_of(IrfFunction handle)
{
    return &handle.module->program.flows[handle.index];
}

/* The value of the analysed body that equals one of the input. None in code that never runs. */
static inline ValueId analysed_value(const Analysis *analysis, ValueId value)
{
    BlockId block = value_at(analysis->body.original, value)->block;
    bool runs = !id_exists(block) || cfg_is_reachable(&analysis->flow->cfg, block);
    return runs ? body_value(&analysis->body, value) : NO_VALUE;
}

/* `formula` may be null. */
static inline IrfExpression expression_of(IrfFunction function, const Formula *formula)
{
    return (IrfExpression){function, formula ? formula->count - 1 : IRF_NONE, formula};
}

static inline IrfInteger integer_of(Int bits)
{
    return (IrfInteger){(uint64_t)bits, (uint64_t)(bits >> 64)};
}

_Static_assert(IRF_NONE == NO_INDEX, "an id that does not exist makes a handle that is none");

#endif
