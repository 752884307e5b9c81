/* The type Value. */
#include "binding.h"

// clang-format off
enum { NAME, ITS_FUNCTION, OPCODE, TYPE, TEXT, PLACE, ITS_BLOCK, CALLEE, OPERANDS, INCOMING_BLOCKS };
enum { ITS_EXPRESSION, RANGE, NEVER_POISON, NEVER_UNDEF, UB_IF_POISON, HAS_RUN, WILL_RUN };
// clang-format on

static IrfValue value_of(const Handle *self)
{
    return (IrfValue){self->function, self->index};
}

static PyObject *new_part(const Handle *self, uintptr_t field, uint32_t index)
{
    if (field == OPERANDS)
        return new_value(self->owner, irf_value_operand(value_of(self), index));
    return new_block(self->owner, irf_value_incoming_block(value_of(self), index));
}

static PyObject *value_get(Handle *self, void *field)
{
    IrfValue value = value_of(self);
    IrfError error;
    switch ((uintptr_t)field) {
    case NAME:
        return new_text(irf_value_name(value));
    case ITS_FUNCTION:
        return new_function(self->owner, self->function);
    case OPCODE:
        return new_text(irf_value_opcode(value));
    case TYPE:
        return new_text(irf_value_type(value));
    case TEXT:
        return new_text(irf_value_text(value));
    case PLACE:
        return checked(self->owner, &error, new_place(irf_value_place(value, &error)));
    case ITS_BLOCK:
        return new_block(self->owner, irf_value_block(value));
    case CALLEE:
        return new_function(self->owner, irf_value_callee(value));
    default:
        return new_list(self, (uintptr_t)field, new_part);
    }
}

static PyObject *new_range(IrfRange range)
{
    if (range.width == 0)
        Py_RETURN_NONE;
    return new_record("Range", "(INNNNNNN)", range.width, PyBool_FromLong(range.is_empty),
                      new_unsigned(range.unsigned_min), new_unsigned(range.unsigned_max),
                      new_signed(range.signed_min), new_signed(range.signed_max),
                      new_unsigned(range.known_zeros), new_unsigned(range.known_ones));
}

/* The first item is the instruction itself. */
static PyObject *new_context(const Handle *self, unsigned only)
{
    IrfError error;
    size_t count = irf_value_context(value_of(self), only, NULL, 0, &error);
    IrfContextItem *items = PyMem_New(IrfContextItem, count);
    if (!items)
        return PyErr_NoMemory();
    count = irf_value_context(value_of(self), only, items, count, &error) ? count : 0;
    PyObject *list = PyList_New(0);
    for (size_t i = 1; list && i < count; i++)
        list = list_with(list, new_value(self->owner, items[i].instruction));
    PyMem_Free(items);
    return checked(self->owner, &error, list);
}

static PyObject *value_get_fact(Handle *self, void *field)
{
    Module *owner = self->owner;
    if (!analyse(owner))
        return NULL;
    IrfValue value = value_of(self);
    IrfError error;
    switch ((uintptr_t)field) {
    case ITS_EXPRESSION:
        return checked(owner, &error, new_expression(owner, irf_value_expression(value, &error)));
    case RANGE:
        return checked(owner, &error, new_range(irf_value_range(value, &error)));
    case NEVER_POISON:
        return checked_bool(owner, &error, irf_value_is_never_poison(value, &error));
    case NEVER_UNDEF:
        return checked_bool(owner, &error, irf_value_is_never_undef(value, &error));
    case UB_IF_POISON:
        return checked_bool(owner, &error, irf_value_is_ub_if_poison(value, &error));
    default:
        return new_context(self,
                           (uintptr_t)field == HAS_RUN ? IRF_ONLY_BACKWARD : IRF_ONLY_FORWARD);
    }
}

static PyObject *value_range_at(Handle *self, PyObject *object)
{
    const Handle *at = as_handle(VALUE, self, object);
    if (!at || !analyse(self->owner))
        return NULL;
    IrfError error;
    IrfRange range = irf_value_range_at(value_of(self), value_of(at), &error);
    return checked(self->owner, &error, new_range(range));
}

static PyObject *ask_of_pair(Handle *self, PyObject *object,
                             bool (*question)(IrfValue, IrfValue, IrfError *))
{
    const Handle *other = as_handle(VALUE, self, object);
    if (!other || !analyse(self->owner))
        return NULL;
    IrfError error;
    return checked_bool(self->owner, &error, question(value_of(self), value_of(other), &error));
}

static PyObject *value_implies_poison(Handle *self, PyObject *object)
{
    return ask_of_pair(self, object, irf_value_implies_poison);
}

static PyObject *value_runs_with(Handle *self, PyObject *object)
{
    return ask_of_pair(self, object, irf_value_runs_with);
}

const KindInfo value_kind = {
    "irfacts.Value",
    "An argument, an instruction or a constant. Of its facts, False means only not proved.",
    (PyGetSetDef[]){
        PROPERTY("name", value_get, NAME, "As LLVM prints it, or #K for the K-th instruction."),
        PROPERTY("function", value_get, ITS_FUNCTION, "The function that it is in."),
        PROPERTY("opcode", value_get, OPCODE, "add, load; or argument, integer, global..."),
        PROPERTY("type", value_get, TYPE, "As LLVM spells it."),
        PROPERTY("text", value_get, TEXT, "An instruction as a line of IR."),
        PROPERTY("place", value_get, PLACE, "None without debug information."),
        PROPERTY("block", value_get, ITS_BLOCK, "None unless it is an instruction."),
        PROPERTY("operands", value_get, OPERANDS, "Those of a call end with its callee."),
        PROPERTY("incoming_blocks", value_get, INCOMING_BLOCKS, "One for each operand of a phi."),
        PROPERTY("callee", value_get, CALLEE, "The function that a direct call names."),
        PROPERTY("expression", value_get_fact, ITS_EXPRESSION, "What it equals, unless poison."),
        PROPERTY("range", value_get_fact, RANGE, "Bounds and bits of an integer or pointer."),
        PROPERTY("never_poison", value_get_fact, NEVER_POISON, "It is never poison."),
        PROPERTY("never_undef", value_get_fact, NEVER_UNDEF, "No bit of it is ever undef."),
        PROPERTY("ub_if_poison", value_get_fact, UB_IF_POISON, "If poison, the run is undefined."),
        PROPERTY("has_run", value_get_fact, HAS_RUN, "What has run whenever it runs."),
        PROPERTY("will_run", value_get_fact, WILL_RUN, "What will run whenever it runs."),
        {0},
    },
    (PyMethodDef[]){
        METHOD("range_at", value_range_at, "Its range just before that instruction runs."),
        METHOD("implies_poison", value_implies_poison, "If it is poison, is the other?"),
        METHOD("runs_with", value_runs_with, "When it runs, has the other run, or will it?"),
        {0},
    },
    "name",
};
