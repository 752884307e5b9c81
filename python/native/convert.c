/* Between the library's answers and Python's objects. */
#include "binding.h"

PyObject *new_text(const char *text)
{
    if (!text)
        return PyErr_NoMemory();
    return PyUnicode_DecodeUTF8(text, (Py_ssize_t)strlen(text), "surrogateescape");
}

const char *as_text(PyObject *object)
{
    const char *text;
    return PyArg_Parse(object, "s", &text) ? text : NULL;
}

static PyObject *new_number(const char *sign, IrfInteger magnitude)
{
    char digits[40];
    snprintf(digits, sizeof digits, "%s%" PRIx64 "%016" PRIx64, sign, magnitude.high,
             magnitude.low);
    return PyLong_FromString(digits, NULL, 16);
}

PyObject *new_unsigned(IrfInteger number)
{
    return number.high ? new_number("", number) : PyLong_FromUnsignedLongLong(number.low);
}

PyObject *new_signed(IrfInteger number)
{
    if (number.high <= INT64_MAX)
        return new_unsigned(number);
    return new_number("-", (IrfInteger){-number.low, ~number.high + (number.low == 0)});
}

PyObject *new_record(const char *name, const char *format, ...)
{
    va_list values;
    va_start(values, format);
    PyObject *arguments = Py_VaBuildValue(format, values);
    va_end(values);
    PyObject *maker = arguments ? PyObject_GetAttrString(records, name) : NULL;
    PyObject *record = maker ? PyObject_CallObject(maker, arguments) : NULL;
    Py_XDECREF(maker);
    Py_XDECREF(arguments);
    return record;
}

PyObject *new_place(IrfPlace place)
{
    if (place.line == 0)
        Py_RETURN_NONE;
    return new_record("Place", "(NII)", new_text(place.file), place.line, place.column);
}

PyObject *list_with(PyObject *list, PyObject *item)
{
    if (list && (!item || PyList_Append(list, item) != 0))
        Py_CLEAR(list);
    Py_XDECREF(item);
    return list;
}

PyObject *new_list(const Handle *self, uintptr_t field,
                   PyObject *(*new_part)(const Handle *self, uintptr_t field, uint32_t index))
{
    PyObject *list = PyList_New(0);
    for (uint32_t i = 0; list; i++) {
        PyObject *part = new_part(self, field, i);
        if (part == Py_None) {
            Py_DECREF(part);
            break;
        }
        list = list_with(list, part);
    }
    return list;
}

PyObject *raise_error(const char *name, const IrfError *error)
{
    PyObject *exception =
        new_record("error", "(iNNIIn)", error->status, new_text(error->message), new_text(name),
                   error->line, error->column, (Py_ssize_t)error->offset);
    if (exception)
        PyErr_SetObject((PyObject *)Py_TYPE(exception), exception);
    Py_XDECREF(exception);
    return NULL;
}

PyObject *checked(Module *owner, IrfError *error, PyObject *result)
{
    if (error->status == IRF_OK || !result)
        return result;
    Py_DECREF(result);
    return raise_error(irf_module_name(owner->module), error);
}

PyObject *checked_bool(Module *owner, IrfError *error, bool result)
{
    return checked(owner, error, PyBool_FromLong(result));
}
