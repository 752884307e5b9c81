#include "reason/trace.h"

void trace_add_note(Trace *trace, Note note)
{
    vec_push(trace->arena, &trace->pending, note);
}

void trace_add_step(Trace *trace, TraceMark mark, Step step)
{
    assert(mark.pending <= trace->pending.count);
    step.pass = trace->pass;
    step.first_note = trace->notes.count;
    step.note_count = trace->pending.count - mark.pending;
    for (uint32_t i = mark.pending; i < trace->pending.count; i++)
        vec_push(trace->arena, &trace->notes, trace->pending.items[i]);
    vec_push(trace->arena, &trace->steps, step);
    trace_discard(trace, mark);
}
