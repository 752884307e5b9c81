/* The types Function and Fact. */
#include "binding.h"

enum { NAME, SOURCE_NAME, PLACE, IS_DEFINED, ARGUMENTS, BLOCKS, LOOPS, FACTS };

static PyObject *new_facts(const Handle *self)
{
    if (!analyse(self->owner))
        return NULL;
    IrfError error;
    size_t count;
    const IrfAttribute *attributes = irf_function_attributes(self->function, &count, &error);
    PyObject *list = PyList_New(0);
    for (uint32_t i = 0; list && i < count; i++)
        list = list_with(list, new_handle(FACT, self->owner, self->function, i, &attributes[i]));
    return checked(self->owner, &error, list);
}

static PyObject *new_part(const Handle *self, uintptr_t field, uint32_t index)
{
    if (field == ARGUMENTS)
        return new_value(self->owner, irf_function_argument(self->function, index));
    if (field == BLOCKS)
        return new_block(self->owner, irf_function_block(self->function, index));
    return new_loop(self->owner, irf_function_loop(self->function, index));
}

static PyObject *function_get(Handle *self, void *field)
{
    IrfFunction function = self->function;
    IrfError error;
    switch ((uintptr_t)field) {
    case NAME:
        return new_text(irf_function_name(function));
    case SOURCE_NAME:
        return new_text(irf_function_source_name(function));
    case PLACE:
        return checked(self->owner, &error, new_place(irf_function_place(function, &error)));
    case IS_DEFINED:
        return PyBool_FromLong(irf_function_is_defined(function));
    case FACTS:
        return new_facts(self);
    default:
        return new_list(self, (uintptr_t)field, new_part);
    }
}

static PyObject *function_block(Handle *self, PyObject *name)
{
    const char *text = as_text(name);
    if (!text)
        return NULL;
    IrfError error;
    IrfBlock block = irf_function_find_block(self->function, text, &error);
    return checked(self->owner, &error, new_block(self->owner, block));
}

static PyObject *function_value(Handle *self, PyObject *name)
{
    const char *text = as_text(name);
    if (!text)
        return NULL;
    IrfError error;
    IrfValue value = irf_function_find_value(self->function, text, &error);
    return checked(self->owner, &error, new_value(self->owner, value));
}

const KindInfo function_kind = {
    "irfacts.Function",
    "A declared or defined function.",
    (PyGetSetDef[]){
        PROPERTY("name", function_get, NAME, "As LLVM prints it: @main."),
        PROPERTY("source_name", function_get, SOURCE_NAME, "Demangled: Json::parse()."),
        PROPERTY("place", function_get, PLACE, "None without debug information."),
        PROPERTY("is_defined", function_get, IS_DEFINED, "If not, its lists are empty."),
        PROPERTY("arguments", function_get, ARGUMENTS, "Its parameters, as values."),
        PROPERTY("blocks", function_get, BLOCKS, "The entry is first."),
        PROPERTY("loops", function_get, LOOPS, "Each comes before those within it."),
        PROPERTY("facts", function_get, FACTS, "Attributes that hold, and that are not stated."),
        {0},
    },
    (PyMethodDef[]){
        METHOD("block", function_block, "The block of that name."),
        METHOD("value", function_value, "The argument or instruction of that name."),
        {0},
    },
    "name",
};

enum { ITS_FUNCTION, POSITION, ATTR, CLAIM };

static PyObject *new_claim(const Handle *self)
{
    const IrfAttribute *attribute = self->detail;
    const char *name = irf_function_name(self->function);
    return name ? PyUnicode_FromFormat("attr %s %s %s", name, attribute->position, attribute->text)
                : PyErr_NoMemory();
}

static PyObject *fact_get(Handle *self, void *field)
{
    const IrfAttribute *attribute = self->detail;
    switch ((uintptr_t)field) {
    case ITS_FUNCTION:
        return new_function(self->owner, self->function);
    case POSITION:
        return new_text(attribute->position);
    case ATTR:
        return new_text(attribute->text);
    default:
        return new_claim(self);
    }
}

static PyObject *fact_why(Handle *self, PyObject *unused)
{
    (void)unused;
    return only_proof(self->owner, new_claim(self));
}

const KindInfo fact_kind = {
    "irfacts.Fact",
    "An attribute that holds, and that the input does not state.",
    (PyGetSetDef[]){
        PROPERTY("function", fact_get, ITS_FUNCTION, "The function that it is in."),
        PROPERTY("position", fact_get, POSITION, "%p, return, function or %call:N."),
        PROPERTY("attr", fact_get, ATTR, "As LLVM spells it: dereferenceable(8)."),
        PROPERTY("claim", fact_get, CLAIM, "The claim that states it."),
        {0},
    },
    (PyMethodDef[]){{"why", (PyCFunction)fact_why, METH_NOARGS, "Its proof."}, {0}},
    "claim",
};
