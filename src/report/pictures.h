/* Pictures of control flow and dominators, laid out by Graphviz's `dot`. No text of the input goes
 * through it: each node has the class `bN` for block N, and a blank label of its name's length. */
#ifndef IRF_REPORT_PICTURES_H
#define IRF_REPORT_PICTURES_H

#include "load/load.h"

/* Layout is far from linear, so only so much is drawn. */
enum { MOST_BLOCKS_DRAWN = 120, MOST_BLOCKS_DRAWN_IN_ALL = 4000 };

typedef struct {
    Str flow, dominators; /* SVG; empty if the function is not drawn */
} Pictures;

/* By FunctionId. Functions with loops are chosen first. Null if `dot` cannot be run. */
const Pictures *pictures_draw(const Program *program, FunctionId only, Arena *out, Arena scratch);

#endif
