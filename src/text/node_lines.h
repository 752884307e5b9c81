/* Most of a file with debug information is lines of `!N = ...`, at its end. This finds where each
 * node starts, and parses none. While one thread reads the outline from the front, the others do
 * this a piece at a time from the back; nobody waits, and a piece that is late is done again. */
#ifndef IRF_TEXT_NODE_LINES_H
#define IRF_TEXT_NODE_LINES_H

#include <stdatomic.h>

#include "support/str.h"
#include "support/vec.h"

/* Lines that start in one piece, and define one node each, with numbers that count up by one. */
typedef struct {
    uint32_t start, end; /* offsets in the input, as are the nodes */
    uint32_t first_number, count;
    const uint32_t *nodes;
} NodeRun;

typedef struct {
    Str input;
    struct NodePiece *pieces;
    uint32_t piece_count;
    atomic_uint reached; /* the reader needs no piece below this */
} NodeLines;

NodeLines node_lines_new(Str input, Arena *arena);

/* Works ahead, on any thread. */
void node_lines_prepare(NodeLines *lines, uint32_t piece, Arena *keep, Arena scratch);

/* The run from `offset`, which may be empty. For one thread, with offsets that never fall. */
NodeRun node_lines_at(NodeLines *lines, uint32_t offset, Arena *arena);

#endif
