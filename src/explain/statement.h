/* What a step of the trace concludes, or a claim asserts, as a sentence. */
#ifndef IRF_EXPLAIN_STATEMENT_H
#define IRF_EXPLAIN_STATEMENT_H

#include "explain/claim.h"
#include "explain/words.h"

/* `figures` is null for a topic that is not proved. `words` speaks of the topic's function. */
void put_topic_words(Buffer *out, Words *words, Topic topic, const Figures *figures);

static inline bool topic_is_of_loop(Topic topic)
{
    return topic.kind >= TOPIC_EXACT_COUNT && topic.kind <= TOPIC_LOOP_ENDS;
}

/* What a rule without a site of its own is about: a value, or NO_VALUE for the function. */
ValueId topic_subject(const Words *words, Topic topic);

/* `words` speaks of the claim's function. */
void put_claim_words(Buffer *out, const Solution *solution, Words *words, const Claim *claim);

#endif
