/* The graph on which ranges, bits and factors are worked out. For this layer only.
 *
 * It is SSA form with one more kind of node: a value as it is known under a condition. An operand
 * refers to the nearest such node that dominates its use, which refers to the next, and the last to
 * the definition. Nodes are made when they are first reached. */
#ifndef IRF_VALUE_GRAPH_H
#define IRF_VALUE_GRAPH_H

#include "value/condition_index.h"
#include "value/known.h"

typedef enum { NODE_NEW, NODE_OPEN, NODE_SOLVED } NodeState;

typedef struct Node Node;

/* The inputs of a definition are the operands that it is computed from. Those of a restriction are
 * the value without the condition, and the condition's `right`, if it has one. */
struct Node {
    Known known;
    Node **inputs;
    uint32_t input_count;
    ValueId value;

    Condition condition; /* of a restriction; its `site` is NO_VALUE in a definition */
    uint32_t mention;    /* of a restriction that is in the index; otherwise NO_INDEX */
    uint8_t layers;      /* between `condition.left` and the value */

    /* Of a definition: what it was last found to be, and the nearest condition then. */
    Known *revisited;
    uint32_t revisited_under;

    uint8_t state;
    bool closes;                         /* it is a phi that closes a cycle */
    uint8_t changes;                     /* while a cycle is being solved */
    uint32_t evaluated_at, changed_at;   /* by the clock of that cycle */
    uint32_t number, lowest, next_input; /* of Tarjan's search */
    uint64_t rank; /* inputs come before their users, except over an edge that retreats */
};

typedef struct Solver {
    Node **definitions;  /* by value */
    Node **restrictions; /* by mention */
    VEC(Node *) path, open;
} Solver;

static inline bool node_is_restriction(const Node *node)
{
    return id_exists(node->condition.site);
}

/* The node for a value where the conditions of a place hold; NO_INDEX for its definition. */
Node *graph_node(Values *values, ValueId value, uint32_t place);
Node *graph_node_on_edge(Values *values, ValueId value, BlockId from, BlockId to);
/* The same with more conditions, in nodes that nothing else will read. */
Node *graph_node_under(Values *values, ValueId value, uint32_t place, const ConditionList *list);
/* Finds the inputs of a new node. */
void graph_connect(Values *values, Node *node);

/* From what is known of the inputs so far. In evaluate.c. */
Known node_evaluate(Values *values, const Node *node, Trace *trace);

/* Solves the node and all that it depends on. In solver.c. */
void graph_solve(Values *values, Node *node);

static inline const Known *node_known(Values *values, Node *node)
{
    if (node->state != NODE_SOLVED)
        graph_solve(values, node);
    return &node->known;
}

/* In graph_reasons.c. */

/* Makes the step for a node that has just been solved. */
__attribute__((cold)) void node_explain(Values *values, const Node *node);
/* Notes the conditions and cites the steps on which a solved node rests. */
__attribute__((cold)) void node_cite(Values *values, const Node *node);
/* Makes the step for what is known of a value from the notes since `mark`. */
__attribute__((cold)) void known_conclude(Values *values, TraceMark mark, ValueId value,
                                          BlockId block, const Known *known);

#endif
