/* The type Loop. */
#include "binding.h"

enum { ITS_FUNCTION, HEADER, PARENT, DEPTH, PLACE, BLOCKS };
enum { EXACT, MAX, ENDS, RESTS_ON, DESCRIPTION, OBSTACLE };

static IrfLoop loop_of(const Handle *self)
{
    return (IrfLoop){self->function, self->index};
}

static PyObject *new_part(const Handle *self, uintptr_t field, uint32_t index)
{
    (void)field;
    return new_block(self->owner, irf_loop_block(loop_of(self), index));
}

static PyObject *loop_get(Handle *self, void *field)
{
    IrfLoop loop = loop_of(self);
    IrfError error;
    switch ((uintptr_t)field) {
    case ITS_FUNCTION:
        return new_function(self->owner, self->function);
    case HEADER:
        return new_block(self->owner, irf_loop_header(loop));
    case PARENT:
        return new_loop(self->owner, irf_loop_parent(loop));
    case DEPTH:
        return PyLong_FromUnsignedLong(irf_loop_depth(loop));
    case PLACE:
        return checked(self->owner, &error, new_place(irf_loop_place(loop, &error)));
    default:
        return new_list(self, BLOCKS, new_part);
    }
}

static PyObject *new_assumptions(IrfCount count)
{
    PyObject *list = PyList_New(0);
    if (count.rests_on_no_ub)
        list = list_with(list, new_text("no-ub"));
    return count.rests_on_progress ? list_with(list, new_text("progress")) : list;
}

static PyObject *loop_get_fact(Handle *self, void *field)
{
    if (!analyse(self->owner))
        return NULL;
    IrfLoop loop = loop_of(self);
    IrfCount count = irf_loop_count(loop, NULL); /* which cannot fail, once there is an analysis */
    switch ((uintptr_t)field) {
    case EXACT:
        return new_expression(self->owner, count.exact);
    case MAX:
        return count.is_bounded ? new_unsigned(count.max) : Py_NewRef(Py_None);
    case ENDS:
        return PyBool_FromLong(count.ends);
    case RESTS_ON:
        return new_assumptions(count);
    case DESCRIPTION:
        return new_text(irf_loop_describe(loop, NULL));
    default:
        return count.is_bounded ? Py_NewRef(Py_None) : new_text(irf_loop_obstacle(loop, NULL));
    }
}

static PyObject *loop_why(Handle *self, PyObject *unused)
{
    (void)unused;
    const char *function = irf_function_name(self->function);
    const char *header = irf_block_name(irf_loop_header(loop_of(self)));
    if (!function || !header)
        return PyErr_NoMemory();
    return only_proof(self->owner, PyUnicode_FromFormat("loop %s %s bounded", function, header));
}

const KindInfo loop_kind = {
    "irfacts.Loop",
    "A natural loop. Its counts are of backedges, each time it is entered.",
    (PyGetSetDef[]){
        PROPERTY("function", loop_get, ITS_FUNCTION, "The function that it is in."),
        PROPERTY("header", loop_get, HEADER, "The block that each round starts with."),
        PROPERTY("blocks", loop_get, BLOCKS, "With those of inner loops; the header is first."),
        PROPERTY("parent", loop_get, PARENT, "The loop around it."),
        PROPERTY("depth", loop_get, DEPTH, "1 for an outermost loop."),
        PROPERTY("place", loop_get, PLACE, "None without debug information."),
        PROPERTY("exact", loop_get_fact, EXACT, "The count, if it has a closed form."),
        PROPERTY("max", loop_get_fact, MAX, "A bound on the count, if one is known."),
        PROPERTY("ends", loop_get_fact, ENDS, "It is proved to take finitely many backedges."),
        PROPERTY("rests_on", loop_get_fact, RESTS_ON, "What those assume: no-ub, progress."),
        PROPERTY("description", loop_get_fact, DESCRIPTION, "How often the body runs, in words."),
        PROPERTY("obstacle", loop_get_fact, OBSTACLE, "Why it has no bound, in one line."),
        {0},
    },
    (PyMethodDef[]){
        {"why", (PyCFunction)loop_why, METH_NOARGS, "The proof of its bound, or what is missing."},
        {0},
    },
    "header",
};
