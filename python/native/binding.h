/* The extension `irfacts._core`: the public header as Python types. Each object holds a reference
 * to its module, so none outlives what it points into. A function here that returns an object
 * returns a new reference, or null with an exception set. */
#ifndef IRFACTS_PYTHON_BINDING_H
#define IRFACTS_PYTHON_BINDING_H

#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030A0000
#include <Python.h>
#include <irfacts.h>

typedef struct {
    PyObject base;
    IrfModule *module;
    bool is_analysed;
} Module;

typedef enum { FUNCTION, BLOCK, VALUE, LOOP, FACT, EXPRESSION, KIND_COUNT } Kind;

/* An object of any of those kinds. Fields that a kind does not use are zero. */
typedef struct {
    PyObject base;
    Module *owner;
    IrfFunction function;
    uint32_t index;
    const void *detail; /* a fact's IrfAttribute; an expression's tree */
} Handle;

/* A type has one getter for all its properties, which are told apart by a number. */
typedef struct {
    const char *name, *doc;
    PyGetSetDef *properties;
    PyMethodDef *methods;
    const char *shown; /* the property that `str` and `repr` show */
} KindInfo;

#define AS_CLOSURE(field) ((void *)(uintptr_t)(field)) // NOLINT(performance-no-int-to-ptr)
#define PROPERTY(name, get, field, doc)                 \
    {                                                   \
        name, (getter)get, NULL, doc, AS_CLOSURE(field) \
    }
#define METHOD(name, function, doc)              \
    {                                            \
        name, (PyCFunction)function, METH_O, doc \
    }

extern const KindInfo function_kind, block_kind, value_kind, loop_kind, fact_kind, expression_kind;

/* The module `irfacts._records`. */
extern PyObject *records;

bool add_handle_types(PyObject *extension);

/* None if `index` is IRF_NONE. */
PyObject *new_handle(Kind kind, Module *owner, IrfFunction function, uint32_t index,
                     const void *detail);
/* Null unless the object is of that kind, and of the module of `self`. */
const Handle *as_handle(Kind kind, const Handle *self, PyObject *object);

PyObject *new_function(Module *owner, IrfFunction function);
PyObject *new_block(Module *owner, IrfBlock block);
PyObject *new_value(Module *owner, IrfValue value);
PyObject *new_loop(Module *owner, IrfLoop loop);
PyObject *new_expression(Module *owner, IrfExpression expression);

/* Null stands for exhausted memory. */
PyObject *new_text(const char *text);
PyObject *new_unsigned(IrfInteger number);
PyObject *new_signed(IrfInteger number);
PyObject *new_place(IrfPlace place);
/* Calls that name of `irfacts._records`; `format` is Py_BuildValue's, for a tuple. */
PyObject *new_record(const char *name, const char *format, ...);

/* Takes over both references. If either is null, so is the result. */
PyObject *list_with(PyObject *list, PyObject *item);

/* What `new_part` gives for each index from 0, until that is None. */
PyObject *new_list(const Handle *self, uintptr_t field,
                   PyObject *(*new_part)(const Handle *self, uintptr_t field, uint32_t index));

/* Raises the error, and returns null. */
PyObject *raise_error(const char *name, const IrfError *error);
/* `result`, unless the call that gave it has failed. */
PyObject *checked(Module *owner, IrfError *error, PyObject *result);
PyObject *checked_bool(Module *owner, IrfError *error, bool result);

/* Analyses the module without the GIL, if that is not yet done. False with an exception set. */
bool analyse(Module *self);
/* The Proof of a claim that has just one. Takes over the reference to it, which may be null. */
PyObject *only_proof(Module *self, PyObject *claim);

/* The UTF-8 of a `str`, which holds it; null with an exception set. */
const char *as_text(PyObject *object);

#endif
