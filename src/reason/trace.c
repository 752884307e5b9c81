#include "reason/trace.h"

void trace_add_note(Trace *trace, Note note)
{
    vec_push(trace->arena, &trace->pending, note);
}

/* A search may lean on one premise many times. Only the step's latest notes are compared. */
static bool is_repeat(const Trace *trace, uint32_t first_note, const Note *note)
{
    enum { MOST_COMPARED = 48 };
    for (uint32_t i = trace->notes.count;
         i-- > first_note && trace->notes.count - i <= MOST_COMPARED;) {
        if (memcmp(&trace->notes.items[i], note, sizeof *note) == 0)
            return true;
    }
    return false;
}

void trace_add_step(Trace *trace, TraceMark mark, Step step)
{
    assert(mark.pending <= trace->pending.count);
    step.pass = trace->pass;
    step.first_note = trace->notes.count;
    for (uint32_t i = mark.pending; i < trace->pending.count; i++) {
        if (!is_repeat(trace, step.first_note, &trace->pending.items[i]))
            vec_push(trace->arena, &trace->notes, trace->pending.items[i]);
    }
    step.note_count = trace->notes.count - step.first_note;
    vec_push(trace->arena, &trace->steps, step);
    trace_discard(trace, mark);
}
