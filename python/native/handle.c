/* What the types of functions, blocks, values, loops, facts and expressions share. */
#include "binding.h"

static const KindInfo *const kinds[KIND_COUNT] = {
    [FUNCTION] = &function_kind, [BLOCK] = &block_kind, [VALUE] = &value_kind,
    [LOOP] = &loop_kind,         [FACT] = &fact_kind,   [EXPRESSION] = &expression_kind};

static PyTypeObject *types[KIND_COUNT];

PyObject *new_handle(Kind kind, Module *owner, IrfFunction function, uint32_t index,
                     const void *detail)
{
    if (index == IRF_NONE)
        Py_RETURN_NONE;
    Handle *handle = PyObject_New(Handle, types[kind]);
    if (handle) {
        Py_INCREF((PyObject *)owner);
        *handle = (Handle){handle->base, owner, function, index, detail};
    }
    return (PyObject *)handle;
}

PyObject *new_function(Module *owner, IrfFunction function)
{
    return new_handle(FUNCTION, owner, function, function.index, NULL);
}

PyObject *new_block(Module *owner, IrfBlock block)
{
    return new_handle(BLOCK, owner, block.function, block.index, NULL);
}

PyObject *new_value(Module *owner, IrfValue value)
{
    return new_handle(VALUE, owner, value.function, value.index, NULL);
}

PyObject *new_loop(Module *owner, IrfLoop loop)
{
    return new_handle(LOOP, owner, loop.function, loop.index, NULL);
}

PyObject *new_expression(Module *owner, IrfExpression expression)
{
    return new_handle(EXPRESSION, owner, expression.function, expression.index, expression.tree);
}

const Handle *as_handle(Kind kind, const Handle *self, PyObject *object)
{
    if (Py_TYPE(object) != types[kind])
        PyErr_Format(PyExc_TypeError, "expected an %s, not %R", kinds[kind]->name, object);
    else if (((Handle *)object)->owner != self->owner)
        PyErr_Format(PyExc_ValueError, "%R is of another module", object);
    else
        return (Handle *)object;
    return NULL;
}

static void handle_delete(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    Py_DECREF((PyObject *)((Handle *)self)->owner);
    PyObject_Free(self);
    Py_DECREF((PyObject *)type);
}

static const KindInfo *kind_of(PyObject *self)
{
    Kind kind = 0;
    while (types[kind] != Py_TYPE(self))
        kind++;
    return kinds[kind];
}

static PyObject *handle_str(PyObject *self)
{
    PyObject *shown = PyObject_GetAttrString(self, kind_of(self)->shown);
    PyObject *text = shown ? PyObject_Str(shown) : NULL;
    Py_XDECREF(shown);
    return text;
}

static PyObject *handle_repr(PyObject *self)
{
    return PyUnicode_FromFormat("<%s %S>", kind_of(self)->name, self);
}

static Py_hash_t handle_hash(const Handle *self)
{
    return (Py_hash_t)(((size_t)self->function.index * 1000003 + self->index) & PY_SSIZE_T_MAX);
}

static PyObject *handle_compare(PyObject *self, PyObject *other, int operation)
{
    if (Py_TYPE(self) != Py_TYPE(other) || (operation != Py_EQ && operation != Py_NE))
        Py_RETURN_NOTIMPLEMENTED;
    const Handle *a = (Handle *)self, *b = (Handle *)other;
    bool same = a->owner == b->owner && a->function.index == b->function.index &&
                a->index == b->index && a->detail == b->detail;
    return PyBool_FromLong(same == (operation == Py_EQ));
}

bool add_handle_types(PyObject *extension)
{
    for (Kind kind = 0; kind < KIND_COUNT; kind++) {
        PyType_Slot slots[] = {
            {Py_tp_doc, (void *)kinds[kind]->doc},
            {Py_tp_getset, kinds[kind]->properties},
            {Py_tp_methods, kinds[kind]->methods},
            {Py_tp_dealloc, handle_delete},
            {Py_tp_str, handle_str},
            {Py_tp_repr, handle_repr},
            {Py_tp_hash, handle_hash},
            {Py_tp_richcompare, handle_compare},
            {0},
        };
        unsigned flags = Py_TPFLAGS_DISALLOW_INSTANTIATION | Py_TPFLAGS_IMMUTABLETYPE;
        PyType_Spec spec = {kinds[kind]->name, sizeof(Handle), 0, flags, slots};
        types[kind] = (PyTypeObject *)PyType_FromSpec(&spec);
        if (!types[kind] || PyModule_AddType(extension, types[kind]) != 0)
            return false;
    }
    return true;
}
