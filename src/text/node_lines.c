#include "text/node_lines.h"

#include "support/int.h"
#include "text/scan.h"

enum { PIECE_BYTES = 64 << 10, LONGEST_RUN = 1024 };

typedef struct NodePiece {
    VEC(NodeRun) runs;
    uint32_t passed; /* runs that the reader has left behind */
    atomic_bool is_ready;
} NodePiece;

NodeLines node_lines_new(Str input, Arena *arena)
{
    uint32_t count = (uint32_t)(input.length / PIECE_BYTES) + 1;
    return (NodeLines){input, NEW(arena, NodePiece, count), count, 0};
}

/* Line ends, and what another definition on the line would have. */
ALWAYS_INLINE Lanes ends_plain_line(Lanes c)
{
    return (c <= '\r') | (c == '=') | (c == '@');
}

/* Where a node that starts here ends, if it seems to have its line to itself and more metadata
 * follows. Null if not. */
ALWAYS_INLINE const char *guess_node_end(const char *at)
{
    for (uint32_t quotes = 0;; at += 2 * LANES) {
        Lanes low = lanes_at(at), high = lanes_at(at + LANES);
        uint32_t stops = lane_bits(ends_plain_line(low)) | lane_bits(ends_plain_line(high))
                                                               << LANES;
        uint32_t here = lane_bits(low == '"') | lane_bits(high == '"') << LANES;
        if (stops) {
            at += __builtin_ctz(stops);
            bool is_in_string = __builtin_parity(quotes ^ (here & (stops - 1) & ~stops));
            bool is_closed = (at[-1] == ')') | (at[-1] == '}');
            return is_closed && !is_in_string && starts_with(at, "\n!") ? at : NULL;
        }
        quotes ^= here;
    }
}

static size_t piece_end(Str input, size_t offset)
{
    return MIN_OF((offset | (PIECE_BYTES - 1)) + 1, input.length);
}

/* There is a `!` at `offset`. Nothing but the search for a line's end holds up the next line. */
static NodeRun scan_run(Str input, uint32_t offset, uint32_t nodes[LONGEST_RUN])
{
    const char *line = input.bytes + offset, *limit = input.bytes + piece_end(input, offset);
    uint32_t first = 0, count = 0;
    scan_short_number(line + 1, &first);
    while (line < limit && count < LONGEST_RUN) {
        __builtin_prefetch(line + PREFETCH_DISTANCE);
        uint32_t number;
        size_t digits = scan_short_number(line + 1, &number);
        if (!digits || number != first + count || !starts_with(line + 1 + digits, " = "))
            break;
        const char *node = line + strlen("! = ") + digits;
        const char *end =
            *node == '!' || starts_with(node, "distinct !") ? guess_node_end(node) : NULL;
        if (!end)
            break;
        nodes[count++] = (uint32_t)(node + (*node == '!' ? 0 : strlen("distinct ")) - input.bytes);
        line = end + 1;
    }
    return (NodeRun){offset, (uint32_t)(line - input.bytes), first, count, nodes};
}

/* The start of the first line after `offset`, or `end`. */
static uint32_t next_line(Str input, uint32_t offset, uint32_t end)
{
    const char *found = memchr(input.bytes + offset, '\n', end - offset);
    return found ? (uint32_t)(found + 1 - input.bytes) : end;
}

void node_lines_prepare(NodeLines *lines, uint32_t piece, Arena *keep, Arena scratch)
{
    if (piece <= atomic_load_explicit(&lines->reached, memory_order_relaxed))
        return;
    Str input = lines->input;
    NodePiece *prepared = &lines->pieces[piece];
    uint32_t *nodes = NEW_RAW(&scratch, uint32_t, LONGEST_RUN);
    uint32_t end = (uint32_t)piece_end(input, (size_t)piece * PIECE_BYTES);
    for (uint32_t at = next_line(input, piece * PIECE_BYTES - 1, end);
         at < end && input.bytes[at] == '!';) {
        NodeRun run = scan_run(input, at, nodes);
        at = run.count ? run.end : next_line(input, at, end);
        if (run.count) {
            run.nodes = NEW_COPY(keep, uint32_t, nodes, run.count);
            vec_push(keep, &prepared->runs, run);
        }
    }
    atomic_store_explicit(&prepared->is_ready, true, memory_order_release);
}

NodeRun node_lines_at(NodeLines *lines, uint32_t offset, Arena *arena)
{
    NodePiece *piece = &lines->pieces[offset / PIECE_BYTES];
    if (atomic_load_explicit(&piece->is_ready, memory_order_acquire))
        for (; piece->passed < piece->runs.count; piece->passed++) {
            const NodeRun *run = &piece->runs.items[piece->passed];
            if (run->start == offset)
                return *run;
            if (run->start > offset)
                break;
        }
    atomic_store_explicit(&lines->reached, offset / PIECE_BYTES, memory_order_relaxed);
    return scan_run(lines->input, offset, NEW_RAW(arena, uint32_t, LONGEST_RUN));
}
