/* The type Expression. */
#include "binding.h"

enum { KIND, TEXT, WIDTH, CONSTANT, ITS_VALUE, ITS_LOOP, OPERANDS };

static IrfExpression expression_of(const Handle *self)
{
    return (IrfExpression){self->function, self->index, self->detail};
}

static PyObject *new_part(const Handle *self, uintptr_t field, uint32_t index)
{
    (void)field;
    return new_expression(self->owner, irf_expression_operand(expression_of(self), index));
}

static PyObject *expression_get(Handle *self, void *field)
{
    static const char *const kinds[IRF_VALUE + 1] = {
        "constant",   "trunc", "zext", "sext", "add",  "mul",      "udiv",
        "recurrence", "umax",  "smax", "umin", "smin", "umin_seq", "value"};
    IrfExpression expression = expression_of(self);
    switch ((uintptr_t)field) {
    case KIND:
        return new_text(kinds[irf_expression_kind(expression)]);
    case TEXT:
        return new_text(irf_expression_text(expression));
    case WIDTH:
        return PyLong_FromUnsignedLong(irf_expression_width(expression));
    case CONSTANT:
        if (irf_expression_kind(expression) != IRF_CONSTANT)
            Py_RETURN_NONE;
        return new_unsigned(irf_expression_constant(expression));
    case ITS_VALUE:
        return new_value(self->owner, irf_expression_value(expression));
    case ITS_LOOP:
        return new_loop(self->owner, irf_expression_loop(expression));
    default:
        return new_list(self, OPERANDS, new_part);
    }
}

/* The name stays in `pair`. */
static bool read_binding(PyObject *pair, IrfBinding *binding)
{
    PyObject *number;
    if (!PyArg_ParseTuple(pair, "sO!", &binding->name, &PyLong_Type, &number))
        return false;
    PyObject *high = PyObject_CallMethod(number, "__rshift__", "i", 64);
    if (!high)
        return false;
    binding->number =
        (IrfInteger){PyLong_AsUnsignedLongLongMask(number), PyLong_AsUnsignedLongLongMask(high)};
    Py_DECREF(high);
    return true;
}

static PyObject *expression_evaluate(Handle *self, PyObject *mapping)
{
    PyObject *pairs = PyMapping_Items(mapping);
    if (!pairs)
        return NULL;
    Py_ssize_t count = PyList_Size(pairs);
    IrfBinding *bindings = PyMem_New(IrfBinding, count);
    bool is_valid = bindings || PyErr_NoMemory();
    for (Py_ssize_t i = 0; is_valid && i < count; i++)
        is_valid = read_binding(PyList_GetItem(pairs, i), &bindings[i]);
    PyObject *result = NULL;
    if (is_valid) {
        IrfError error;
        IrfInteger number = {0};
        irf_expression_evaluate(expression_of(self), bindings, (size_t)count, &number, &error);
        result = checked(self->owner, &error, new_unsigned(number));
    }
    PyMem_Free(bindings);
    Py_DECREF(pairs);
    return result;
}

const KindInfo expression_kind = {
    "irfacts.Expression",
    "A tree of arithmetic modulo 2 to its width, and of recurrences.",
    (PyGetSetDef[]){
        PROPERTY("kind", expression_get, KIND, "constant, value, add, smax, recurrence..."),
        PROPERTY("text", expression_get, TEXT, "In LLVM's notation."),
        PROPERTY("width", expression_get, WIDTH, "In bits."),
        PROPERTY("operands", expression_get, OPERANDS, "The trees under it."),
        PROPERTY("constant", expression_get, CONSTANT, "The unsigned number of a constant."),
        PROPERTY("value", expression_get, ITS_VALUE, "The value that a leaf stands for."),
        PROPERTY("loop", expression_get, ITS_LOOP, "The loop of a recurrence."),
        {0},
    },
    (PyMethodDef[]){
        METHOD(
            "evaluate", expression_evaluate,
            "Its unsigned value, given numbers for the names of values, and rounds for headers."),
        {0},
    },
    "text",
};
