/* The output of `report`: each loop's count and each new attribute, as JSON and as text for people.
 * Linear in what it writes. */
#ifndef IRF_REPORT_FACTS_H
#define IRF_REPORT_FACTS_H

#include "report/each.h"
#include "solve/solve.h"

typedef struct {
    size_t functions, loops, exact, bounded, attrs;
    size_t irreducible; /* functions with a cycle of several entries: it is no loop, and has no
                           bound */
    bool has_debug_info;
} Tally;

Tally facts_tally(const Solution *solution, Selection selection);

/* How many single attributes the function gains, those of its calls included. */
size_t facts_attr_count(const FunctionFacts *facts);

/* The keys "loops" and "attrs" of the open object. */
void report_facts_json(Json *json, const Solution *solution, Selection selection, Crew *crew);

typedef struct {
    bool colour;
    unsigned columns; /* 0: lines are not wrapped */
    bool with_calls;  /* list the attributes of calls, rather than count them */
} TextStyle;

/* To `json->out`. `file` names the module. */
void report_facts_text(Json *json, const Solution *solution, Selection selection, Str file,
                       TextStyle style, Crew *crew);

#endif
