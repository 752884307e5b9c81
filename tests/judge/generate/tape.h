/* The choices that make one module. Any list of numbers makes a valid module, and 0 is always the
 * plainest choice, so a failure is reduced by cutting and zeroing its tape. */
#ifndef IRF_JUDGE_TAPE_H
#define IRF_JUDGE_TAPE_H

#include "support/map.h"
#include "support/vec.h"

enum { TAPE_LENGTH = 4096 };

typedef struct {
    uint64_t seed; /* for choices past `length`; with a seed of 0 they are all 0 */
    uint32_t length, position;
    uint8_t choices[TAPE_LENGTH];
} Tape;

/* A number below `bound`, which is at most 256. */
static inline unsigned draw(Tape *tape, unsigned bound)
{
    if (tape->position < tape->length)
        return tape->choices[tape->position++] % bound;
    if (!tape->seed || tape->length == TAPE_LENGTH)
        return 0;
    uint64_t roll = hash_mix(hash_mix(0, tape->seed), tape->position++);
    return tape->choices[tape->length++] = (uint8_t)((roll >> 16) % bound);
}

static inline bool chance(Tape *tape, unsigned percent)
{
    return draw(tape, 100) >= 100 - percent;
}

#define PICK(tape, array) ((array)[draw(tape, COUNT_OF(array))])

#endif
