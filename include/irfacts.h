/* irfacts: reads LLVM IR, proves facts about it, explains them and writes them back.
 *
 * Ownership. `irf_module_delete` frees a module, and `irf_proofs_delete` frees proofs. Every other
 * pointer and handle that a call returns belongs to its module, and is valid as long as that is.
 * No call keeps a pointer that it is given. Asking a question again takes no more memory, but the
 * edits and findings of each `irf_module_run` that rewrites or lints last as long as the module.
 *
 * Handles. Functions, blocks, values, loops and expressions are small structs, passed by value.
 * Where there is none, a call returns a handle whose `index` is IRF_NONE. Never pass such a one on,
 * unless a comment allows it. Handles in one call must be of one module.
 *
 * Failure. A call that can fail takes an `IrfError *`, which may be null, and always sets its
 * `status`. When it fails it returns false, null, zero or no handle, so a failure never reads as a
 * fact, and the module can still be used. A call that returns a string and takes no error returns
 * null only if memory runs out. The library never prints and never exits.
 *
 * Threads. There is no global state. Any thread may make any call on any module; those calls on one
 * module that take an error or return a string take turns. Only the two `_delete` calls must not
 * overlap with another use of what they delete.
 *
 * Cost. Opening a module reads and verifies it, and finds dominators and loops. No question in the
 * sections up to "Control flow" analyses any more than the function that it is about. The first
 * question from a later section analyses the whole module, once. */
#ifndef IRFACTS_H
#define IRFACTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif
#pragma GCC visibility push(default)

/* Versions *************************************************************************************/

#define IRF_VERSION "0.1.0"
/* Changes whenever a program built with an older header could misbehave. */
#define IRF_ABI_VERSION 0

/* Those of the library that is linked. */
const char *irf_version(void);
unsigned irf_abi_version(void);

/* Errors ***************************************************************************************/

typedef enum {
    IRF_OK,
    IRF_ERROR_SYSTEM,   /* a file could not be read, or a sink refused its bytes */
    IRF_ERROR_INPUT,    /* the module is not valid IR */
    IRF_ERROR_LIMIT,    /* the module is larger or deeper than we take */
    IRF_ERROR_ARGUMENT, /* a claim, a name or an option makes no sense */
    IRF_ERROR_MEMORY,
} IrfStatus;

/* The fields after `status` are set only on failure. */
typedef struct {
    IrfStatus status;
    uint32_t line, column; /* in text input, from 1, with columns in bytes; or else 0 */
    size_t offset;         /* the byte of the input at fault, or SIZE_MAX */
    char message[400];     /* what is wrong, and what to do */
} IrfError;

/* Handles and small types **********************************************************************/

typedef struct IrfModule IrfModule;

#define IRF_NONE UINT32_MAX

/* Declared or defined. `index` is its place in the module. */
typedef struct {
    IrfModule *module;
    uint32_t index;
} IrfFunction;

/* In these three, `index` is unique within the function, and small enough to index an array. */
typedef struct {
    IrfFunction function;
    uint32_t index;
} IrfBlock;

/* An argument, an instruction or a constant. */
typedef struct {
    IrfFunction function;
    uint32_t index;
} IrfValue;

/* A natural loop. */
typedef struct {
    IrfFunction function;
    uint32_t index;
} IrfLoop;

/* 128 bits. A signed number is in two's complement, extended to all of them. */
typedef struct {
    uint64_t low, high;
} IrfInteger;

/* A place in the user's source. Without debug information `file` is empty and `line` is 0. */
typedef struct {
    const char *file;
    uint32_t line, column;
} IrfPlace;

/* Modules **************************************************************************************/

/* Zero in a field, or a null pointer for them all, means the default. */
typedef struct {
    unsigned threads;      /* how many work on this module; by default, up to one for each core */
    unsigned llvm_release; /* whose dialect to write; by default, that of the input */
    /* Map the file rather than copy it. That is faster, but if the file is changed in place before
     * the module is deleted, the process may crash. */
    bool map_file;
} IrfOptions;

/* Reads text or bitcode: from a file, from a descriptor to its end, or from a copy of some bytes.
 * `name` stands for the module in reports. The descriptor stays open. */
IrfModule *irf_module_open(const char *path, const IrfOptions *options, IrfError *error);
IrfModule *irf_module_read(int descriptor, const char *name, const IrfOptions *options,
                           IrfError *error);
IrfModule *irf_module_parse(const void *bytes, size_t length, const char *name,
                            const IrfOptions *options, IrfError *error);
/* Null is allowed. */
void irf_module_delete(IrfModule *self);

const char *irf_module_name(const IrfModule *self);
bool irf_module_is_bitcode(const IrfModule *self);

/* In the order of the input. Here and below, an index past the count gives no handle. */
uint32_t irf_module_function_count(const IrfModule *self);
IrfFunction irf_module_function(IrfModule *self, uint32_t index);
/* By its name in the IR, with or without the `@`, or by a source name that only it has. */
IrfFunction irf_module_find_function(IrfModule *self, const char *name, IrfError *error);

/* Functions, blocks and values *****************************************************************/

/* Names are spelled as LLVM prints them, sigil included: `@main`, `%12`, `%"a b"`. */
const char *irf_function_name(IrfFunction self);
/* Demangled, as in `Json::parse()`. */
const char *irf_function_source_name(IrfFunction self);
IrfPlace irf_function_place(IrfFunction self, IrfError *error);
/* A declaration has no arguments, blocks or loops. */
bool irf_function_is_defined(IrfFunction self);
uint32_t irf_function_argument_count(IrfFunction self);
IrfValue irf_function_argument(IrfFunction self, uint32_t index);
/* The entry is first. */
uint32_t irf_function_block_count(IrfFunction self);
IrfBlock irf_function_block(IrfFunction self, uint32_t index);
/* These take time linear in the function. */
IrfBlock irf_function_find_block(IrfFunction self, const char *name, IrfError *error);
IrfValue irf_function_find_value(IrfFunction self, const char *name, IrfError *error);

const char *irf_block_name(IrfBlock self);
/* The terminator is last. Debug records are not instructions. */
uint32_t irf_block_instruction_count(IrfBlock self);
IrfValue irf_block_instruction(IrfBlock self, uint32_t index);

/* An instruction without a name is `#K`, the K-th of its function from 0. */
const char *irf_value_name(IrfValue self);
/* `add`, `load`; or `argument`, `integer`, `null`, `global`, `constant` and the like. */
const char *irf_value_opcode(IrfValue self);
const char *irf_value_type(IrfValue self);
/* An instruction as a line of IR; any other value's name. */
const char *irf_value_text(IrfValue self);
IrfPlace irf_value_place(IrfValue self, IrfError *error);
/* None unless it is an instruction. */
IrfBlock irf_value_block(IrfValue self);
/* Labels are not operands. Those of a call end with its callee. */
uint32_t irf_value_operand_count(IrfValue self);
IrfValue irf_value_operand(IrfValue self, uint32_t index);
/* The block from which that operand of a phi comes. */
IrfBlock irf_value_incoming_block(IrfValue self, uint32_t index);
/* The function that a direct call names. */
IrfFunction irf_value_callee(IrfValue self);

/* Control flow *********************************************************************************/

/* One for each edge. Edges from blocks that the entry does not reach are no predecessors. */
uint32_t irf_block_successor_count(IrfBlock self);
IrfBlock irf_block_successor(IrfBlock self, uint32_t index);
uint32_t irf_block_predecessor_count(IrfBlock self);
IrfBlock irf_block_predecessor(IrfBlock self, uint32_t index);
bool irf_block_is_reachable(IrfBlock self);

/* The immediate dominator. */
IrfBlock irf_block_dominator(IrfBlock self);
/* In constant time. A reachable block dominates itself; an unreachable one takes no part. */
bool irf_block_dominates(IrfBlock self, IrfBlock other);

typedef enum {
    /* Those that end in `ret`, or unwind to the caller. A block with no such path takes no part. */
    IRF_RETURNING_PATHS,
    /* LLVM's tree, where `unreachable` and endless loops are exits too. */
    IRF_ALL_PATHS,
} IrfPaths;

/* The immediate post-dominator. None if that is the exit, or if the block takes no part. */
IrfBlock irf_block_post_dominator(IrfBlock self, IrfPaths paths, IrfError *error);
/* A block post-dominates itself exactly if it takes part. */
bool irf_block_post_dominates(IrfBlock self, IrfBlock other, IrfPaths paths, IrfError *error);

typedef struct {
    const IrfBlock *items;
    size_t count;
} IrfBlocks;

/* The dominance frontier. */
IrfBlocks irf_block_frontier(IrfBlock self, IrfError *error);
/* Control dependence: the blocks whose terminators decide whether this one runs. */
IrfBlocks irf_block_controllers(IrfBlock self, IrfError *error);

typedef struct IrfCycle {
    const struct IrfCycle *parent; /* null for an outermost one */
    IrfBlocks entries;             /* the header first; there are more if it is irreducible */
} IrfCycle;

/* The innermost cycle that the block is in, or null. */
const IrfCycle *irf_block_cycle(IrfBlock self, IrfError *error);

/* Each loop comes before those within it. */
uint32_t irf_function_loop_count(IrfFunction self);
IrfLoop irf_function_loop(IrfFunction self, uint32_t index);
/* The innermost one. */
IrfLoop irf_block_loop(IrfBlock self);
IrfLoop irf_loop_parent(IrfLoop self);
/* 1 for an outermost loop. */
uint32_t irf_loop_depth(IrfLoop self);
IrfBlock irf_loop_header(IrfLoop self);
/* With those of inner loops. The header is first. */
uint32_t irf_loop_block_count(IrfLoop self);
IrfBlock irf_loop_block(IrfLoop self, uint32_t index);
bool irf_loop_contains(IrfLoop self, IrfBlock block);
IrfPlace irf_loop_place(IrfLoop self, IrfError *error);

/* Expressions **********************************************************************************/

/* Arithmetic is modulo 2 to the width. A pointer stands for its address. */
typedef enum {
    IRF_CONSTANT,
    IRF_TRUNC,
    IRF_ZEXT,
    IRF_SEXT,
    IRF_ADD,
    IRF_MUL,
    IRF_UDIV,       /* by zero, it gives zero */
    IRF_RECURRENCE, /* {a,+,b,+,c} is a + b*k + c*k*(k-1)/2 in round k, from 0, of its loop */
    IRF_UMAX,
    IRF_SMAX,
    IRF_UMIN,
    IRF_SMIN,
    IRF_UMIN_SEQ, /* as IRF_UMIN, but operands after one that is zero may be poison */
    IRF_VALUE,
} IrfExpressionKind;

/* A node of a tree that is at most a few dozen levels deep. */
typedef struct {
    IrfFunction function;
    uint32_t index;
    const void *tree;
} IrfExpression;

/* What an integer or pointer equals, unless it is poison. None for other types. */
IrfExpression irf_value_expression(IrfValue self, IrfError *error);

IrfExpressionKind irf_expression_kind(IrfExpression self);
unsigned irf_expression_width(IrfExpression self);
uint32_t irf_expression_operand_count(IrfExpression self);
IrfExpression irf_expression_operand(IrfExpression self, uint32_t index);
/* The unsigned number of an IRF_CONSTANT; zero for other kinds. */
IrfInteger irf_expression_constant(IrfExpression self);
/* The value of an IRF_VALUE. None if it stands for what a local variable holds at a join. */
IrfValue irf_expression_value(IrfExpression self);
/* The loop of an IRF_RECURRENCE. */
IrfLoop irf_expression_loop(IrfExpression self);
/* In LLVM's notation, with a lone constant unsigned. */
const char *irf_expression_text(IrfExpression self);

/* The name of a value with its number, or that of a loop's header with the round it is in. */
typedef struct {
    const char *name;
    IrfInteger number;
} IrfBinding;

/* Sets `result` to the unsigned value. It fails if the expression needs a name that is not bound.
 */
bool irf_expression_evaluate(IrfExpression self, const IrfBinding *bindings, size_t count,
                             IrfInteger *result, IrfError *error);

/* Facts ****************************************************************************************/

/* Analyses the module now, rather than at the first question. */
bool irf_module_analyse(IrfModule *self, IrfError *error);

/* How often a loop takes a backedge, each time it is entered. A call that does not return may cut
 * an exact count short. */
typedef struct {
    IrfExpression exact; /* none if it has no closed form */
    IrfInteger max;      /* if `is_bounded` */
    bool is_bounded;
    bool ends;              /* it takes finitely many; an inner loop or a call may still not end */
    bool rests_on_no_ub;    /* that no counter overflows, and no access is out of bounds */
    bool rests_on_progress; /* that `mustprogress` or `willreturn` is honoured */
} IrfCount;

IrfCount irf_loop_count(IrfLoop self, IrfError *error);
/* How often the body runs, in source terms: `runs max(n, 0) times, at most 64`. */
const char *irf_loop_describe(IrfLoop self, IrfError *error);
/* Why it has no bound, in one line; empty if it has one. */
const char *irf_loop_obstacle(IrfLoop self, IrfError *error);

/* `attr FUNCTION POSITION TEXT` is the claim that states it. Equal strings share an address. */
typedef struct {
    const char *position; /* `%p`, `return`, `function`, or `%call:N` for an argument of a call */
    const char *text;     /* `dereferenceable(8)` */
} IrfAttribute;

/* Those that hold but that the input does not state: the function's own, then those of its calls.
 */
const IrfAttribute *irf_function_attributes(IrfFunction self, size_t *count, IrfError *error);

/* What an integer or pointer may be, unless it is poison. Bounds are inclusive. */
typedef struct {
    unsigned width; /* 0, with all else, for other types, over 128 bits, or if unreachable */
    bool is_empty;  /* it is always poison, or never computed */
    IrfInteger unsigned_min, unsigned_max, signed_min, signed_max;
    IrfInteger known_zeros, known_ones;
} IrfRange;

/* Wherever the value is used. */
IrfRange irf_value_range(IrfValue self, IrfError *error);
/* Just before the instruction `at` runs. It fails unless the definition dominates that. */
IrfRange irf_value_range_at(IrfValue self, IrfValue at, IrfError *error);

/* Here and in claims, true means proved, and false means no more than not proved. */
bool irf_value_is_never_poison(IrfValue self, IrfError *error);
bool irf_value_is_never_undef(IrfValue self, IrfError *error);
/* If it is poison, does the program have undefined behaviour? */
bool irf_value_is_ub_if_poison(IrfValue self, IrfError *error);
/* If it is poison, is `other`, of the same function? */
bool irf_value_implies_poison(IrfValue self, IrfValue other, IrfError *error);

/* Whenever this instruction runs, has `other` run, or will it? Within a function that takes
 * constant time. Here and below, it fails unless `self` is an instruction that the entry reaches.
 */
bool irf_value_runs_with(IrfValue self, IrfValue other, IrfError *error);

/* How much of an instruction's context is wanted. Zero is all of it. */
enum { IRF_ONLY_FORWARD = 1, IRF_ONLY_BACKWARD = 2, IRF_ONLY_BLOCK = 4, IRF_ONLY_FUNCTION = 8 };

typedef struct {
    IrfValue instruction;
    bool has_run; /* otherwise it will */
} IrfContextItem;

/* Lists the instruction and what will run, in order; then what has run, latest first; then what
 * runs in callees. Fills in at most `capacity` items, and returns how many there are. */
size_t irf_value_context(IrfValue self, unsigned only, IrfContextItem *items, size_t capacity,
                         IrfError *error);

/* Claims and proofs ****************************************************************************/

/* Is a claim such as `loop @f %header max<=64` proved? It takes time linear in that function. */
bool irf_module_ask(IrfModule *self, const char *claim, IrfError *error);

typedef enum {
    IRF_STEP_FACT,     /* the steps under it prove it */
    IRF_STEP_MISSING,  /* not proved; the steps under it say why not */
    IRF_STEP_REPEATED, /* an earlier step has dealt with it */
    IRF_STEP_RULE,
    IRF_STEP_OBSTACLE,
} IrfStepKind;

/* Strings are empty where they do not apply. */
typedef struct {
    IrfStepKind kind;
    uint32_t depth; /* 0 for the claim */
    const char *rule, *text, *remedy, *instruction;
    IrfPlace place;
} IrfStep;

typedef struct {
    const char *claim;
    bool is_proved;
    const char *text;     /* the whole tree, as `irfacts why` prints it */
    const IrfStep *steps; /* the same tree, in preorder */
    size_t step_count;
} IrfProof;

typedef struct {
    const IrfProof *items;
    size_t count;
} IrfProofs;

/* The proof of a claim, or what stands in its way; or of each fact on a line such as `a.c:41`. The
 * first call analyses the module again, keeping the reasons. The result is the caller's, and may
 * outlive the module. */
IrfProofs *irf_module_why(IrfModule *self, const char *claim, IrfError *error);
/* Null is allowed. */
void irf_proofs_delete(IrfProofs *self);

typedef struct {
    const char *message, *instruction;
    IrfPlace place;
} IrfRemark;

/* Code whose meaning rests on undefined behaviour. */
typedef struct {
    const char *kind; /* such as `late-null-check` */
    IrfFunction function;
    IrfRemark fault, cause;
} IrfFinding;

const IrfFinding *irf_module_lint(IrfModule *self, size_t *count, IrfError *error);

/* Commands *************************************************************************************/

/* Each writes what the command of that name does. IRF_ANNOTATE, IRF_OPTIMIZE and IRF_INSTRUMENT
 * write the module in the format that it came in; the IrfModule itself never changes. */
typedef enum {
    IRF_REPORT,
    IRF_ANNOTATE,
    IRF_OPTIMIZE,
    IRF_INSTRUMENT,
    IRF_CFG,
    IRF_VALUES,
    IRF_CONTEXT,
    IRF_ASK,
    IRF_WHY,
    IRF_LINT,
    IRF_PRINT,
} IrfCommand;

typedef enum {
    IRF_TEXT,
    IRF_JSON,
    IRF_DOT,           /* IRF_CFG */
    IRF_SARIF,         /* IRF_LINT */
    IRF_HTML,          /* IRF_REPORT */
    IRF_SARIF_RESULTS, /* IRF_LINT: the results alone, for `irf_sarif_write` */
} IrfFormat;

/* Zero in a field means the default. A command passes over the fields that are not for it. */
typedef struct {
    IrfCommand command;
    IrfFormat format;
    const char *function;      /* only this one, as for `irf_module_find_function` */
    const char *instruction;   /* IRF_CONTEXT: of this one; by default, of the first */
    unsigned context;          /* IRF_CONTEXT: a sum of IRF_ONLY_ */
    const char *rewrites;      /* IRF_ANNOTATE, IRF_OPTIMIZE: only these, such as "attrs,flags" */
    const char *printer;       /* IRF_PRINT */
    const char *const *claims; /* IRF_ASK, IRF_WHY, IRF_INSTRUMENT */
    size_t claim_count;
    bool repeat_claims; /* IRF_ASK as text: follow each answer with its claim */
    bool colour;        /* text for people may hold a terminal's escape codes */
    unsigned columns;   /* and is wrapped to this width */
} IrfRequest;

/* `write` gets the output in pieces, on the calling thread, and returns false to stop the call with
 * IRF_ERROR_SYSTEM. It must not call on the module. */
typedef struct {
    bool (*write)(void *context, const char *bytes, size_t length);
    void *context;
} IrfSink;

typedef struct {
    size_t objections;   /* unbounded loops and cycles, claims that are not proved, or findings */
    size_t faulty_claim; /* after a failure, the index of the claim at fault; or else SIZE_MAX */
} IrfOutcome;

/* `outcome` may be null. Faults of the request are found before anything is written. */
bool irf_module_run(IrfModule *self, const IrfRequest *request, IrfSink sink, IrfOutcome *outcome,
                    IrfError *error);

/* An error about the module `name`: as one line of JSON for IRF_JSON, or else in the form
 * `NAME:LINE:COLUMN: error: ...`. False if the sink refuses it or memory runs out. */
bool irf_error_write(const IrfError *self, const char *name, IrfFormat format, IrfSink sink);

/* One SARIF log for many modules. `results` holds what IRF_SARIF_RESULTS gave for each, with a
 * comma between those that are not empty. It fails as `irf_error_write` does. */
bool irf_sarif_write(const char *results, size_t length, IrfSink sink);

/* The seconds that the module has spent so far in each phase, from 0. The phase's name is returned,
 * or null past the last. */
const char *irf_module_time(IrfModule *self, unsigned phase, double *seconds);

#pragma GCC visibility pop
#ifdef __cplusplus
}
#endif

#endif
