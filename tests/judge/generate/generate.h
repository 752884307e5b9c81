/* Writes a small valid module as text, from a tape of choices. */
#ifndef IRF_JUDGE_GENERATE_H
#define IRF_JUDGE_GENERATE_H

#include "generate/tape.h"

/* The text is followed by INPUT_PADDING zero bytes. */
Str generate_module(Tape *tape, Arena *arena);

#endif
