/* Rewrites of single instructions and small trees of them: overflow checks, comparisons that the
 * facts decide, and `select` as `and` or `or`. A bounded number of steps for each instruction.
 *
 * Each new value equals the old one in every defined run, unless the old one is poison. The facts
 * are those of the function as it was read, so the rewrites hold together in any combination. */
#ifndef IRF_REWRITE_FOLD_H
#define IRF_REWRITE_FOLD_H

#include "rewrite/folder.h"

/* `kinds` is a set of REWRITE_BITs. Each rewrite concludes TOPIC_REWRITE. */
void folds_add(Folder *folder, unsigned kinds);

#endif
