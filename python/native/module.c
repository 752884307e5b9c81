/* The type Module, and the start of the extension. The long calls are here, and release the GIL. */
#include "binding.h"

PyObject *records;

static PyObject *module_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords)
{
    (void)keywords;
    PyObject *source, *name;
    int threads, release, descriptor = -1;
    const char *bytes = NULL;
    Py_ssize_t length = 0;
    if (!PyArg_ParseTuple(arguments, "OO&ii", &source, PyUnicode_FSConverter, &name, &threads,
                          &release))
        return NULL;
    bool is_valid = PyLong_Check(source) ? PyArg_Parse(source, "i", &descriptor)
                                         : PyArg_Parse(source, "y#", &bytes, &length);
    if (is_valid && threads < 0)
        is_valid = PyErr_Format(PyExc_ValueError, "threads must not be negative");
    Module *self = is_valid ? (Module *)PyType_GenericAlloc(type, 0) : NULL;
    if (self) {
        IrfOptions options = {.threads = (unsigned)threads, .llvm_release = (unsigned)release};
        const char *file = PyBytes_AsString(name);
        IrfError error;
        PyThreadState *thread = PyEval_SaveThread();
        self->module = bytes ? irf_module_parse(bytes, (size_t)length, file, &options, &error)
                             : irf_module_read(descriptor, file, &options, &error);
        PyEval_RestoreThread(thread);
        if (!self->module) {
            Py_CLEAR(self);
            raise_error(file, &error);
        }
    }
    Py_DECREF(name);
    return (PyObject *)self;
}

static void module_delete(PyObject *self)
{
    PyTypeObject *type = Py_TYPE(self);
    irf_module_delete(((Module *)self)->module);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF((PyObject *)type);
}

bool analyse(Module *self)
{
    if (self->is_analysed)
        return true;
    IrfError error;
    PyThreadState *thread = PyEval_SaveThread();
    bool done = irf_module_analyse(self->module, &error);
    PyEval_RestoreThread(thread);
    if (!done)
        raise_error(irf_module_name(self->module), &error);
    return self->is_analysed = done;
}

enum { NAME, IS_BITCODE, FUNCTIONS };

static PyObject *module_get(Module *self, void *field)
{
    if ((uintptr_t)field == NAME)
        return new_text(irf_module_name(self->module));
    if ((uintptr_t)field == IS_BITCODE)
        return PyBool_FromLong(irf_module_is_bitcode(self->module));
    PyObject *list = PyList_New(0);
    for (uint32_t i = 0; list && i < irf_module_function_count(self->module); i++)
        list = list_with(list, new_function(self, irf_module_function(self->module, i)));
    return list;
}

static PyObject *module_function(Module *self, PyObject *name)
{
    const char *text = as_text(name);
    if (!text)
        return NULL;
    IrfError error;
    return checked(self, &error,
                   new_function(self, irf_module_find_function(self->module, text, &error)));
}

static PyObject *module_ask(Module *self, PyObject *claim)
{
    const char *text = as_text(claim);
    if (!text)
        return NULL;
    IrfError error;
    PyThreadState *thread = PyEval_SaveThread();
    bool proved = irf_module_ask(self->module, text, &error);
    PyEval_RestoreThread(thread);
    return checked_bool(self, &error, proved);
}

static PyObject *new_proof(const IrfProof *proof)
{
    static const char *const kinds[] = {"fact", "missing", "repeated", "rule", "obstacle"};
    PyObject *steps = PyList_New(0);
    for (size_t i = 0; steps && i < proof->step_count; i++) {
        const IrfStep *step = &proof->steps[i];
        steps =
            list_with(steps, new_record("Step", "(sIsNNNN)", kinds[step->kind], step->depth,
                                        step->rule, new_text(step->text), new_text(step->remedy),
                                        new_text(step->instruction), new_place(step->place)));
    }
    return new_record("Proof", "(NNNN)", new_text(proof->claim), PyBool_FromLong(proof->is_proved),
                      new_text(proof->text), steps);
}

static PyObject *module_why(Module *self, PyObject *claim)
{
    const char *text = as_text(claim);
    if (!text)
        return NULL;
    IrfError error;
    PyThreadState *thread = PyEval_SaveThread();
    IrfProofs *proofs = irf_module_why(self->module, text, &error);
    PyEval_RestoreThread(thread);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && proofs && i < proofs->count; i++)
        list = list_with(list, new_proof(&proofs->items[i]));
    irf_proofs_delete(proofs);
    return checked(self, &error, list);
}

PyObject *only_proof(Module *self, PyObject *claim)
{
    PyObject *proofs = claim ? module_why(self, claim) : NULL;
    PyObject *proof = proofs ? PySequence_GetItem(proofs, 0) : NULL;
    Py_XDECREF(proofs);
    Py_XDECREF(claim);
    return proof;
}

static PyObject *new_remark(const IrfRemark *remark)
{
    return new_record("Remark", "(NNN)", new_text(remark->message), new_text(remark->instruction),
                      new_place(remark->place));
}

static PyObject *module_lint(Module *self, PyObject *unused)
{
    (void)unused;
    IrfError error;
    size_t count;
    PyThreadState *thread = PyEval_SaveThread();
    const IrfFinding *findings = irf_module_lint(self->module, &count, &error);
    PyEval_RestoreThread(thread);
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < count; i++)
        list = list_with(list, new_record("Finding", "(sNNN)", findings[i].kind,
                                          new_function(self, findings[i].function),
                                          new_remark(&findings[i].fault),
                                          new_remark(&findings[i].cause)));
    return checked(self, &error, list);
}

/* For a name that is not listed, a number that the library refuses. */
static unsigned index_of(const char *name, const char *const *names)
{
    for (unsigned index = 0; names[index]; index++)
        if (strcmp(names[index], name) == 0)
            return index;
    return INT_MAX;
}

static bool append(void *stream, const char *bytes, size_t length)
{
    return fwrite(bytes, 1, length, stream) == length;
}

static PyObject *module_run(Module *self, PyObject *arguments, PyObject *keywords)
{
    static const char *const commands[] = {"report", "annotate", "optimize", "instrument",
                                           "cfg",    "values",   "context",  "ask",
                                           "why",    "lint",     "print",    NULL};
    static const char *const formats[] = {"text", "json", "dot", "sarif", "html", NULL};
    char *names[] = {"command", "format", "function", "only", "printer", NULL};
    const char *command, *format = "text";
    IrfRequest request = {0};
    if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "s|szzz", names, &command, &format,
                                     &request.function, &request.rewrites, &request.printer))
        return NULL;
    request.command = index_of(command, commands);
    request.format = index_of(format, formats);
    char *bytes = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&bytes, &length);
    if (!stream)
        return PyErr_NoMemory();
    IrfError error;
    PyThreadState *thread = PyEval_SaveThread();
    irf_module_run(self->module, &request, (IrfSink){append, stream}, NULL, &error);
    PyEval_RestoreThread(thread);
    bool is_whole = fclose(stream) == 0 && bytes && error.status != IRF_ERROR_SYSTEM;
    PyObject *output =
        is_whole ? PyBytes_FromStringAndSize(bytes, (Py_ssize_t)length) : PyErr_NoMemory();
    free(bytes);
    return checked(self, &error, output);
}

static PyGetSetDef properties[] = {
    PROPERTY("name", module_get, NAME, "The path or name that it was given."),
    PROPERTY("is_bitcode", module_get, IS_BITCODE, "Did it come as bitcode?"),
    PROPERTY("functions", module_get, FUNCTIONS, "Declared and defined, in the input's order."),
    {0},
};

static PyMethodDef methods[] = {
    METHOD("function", module_function, "The function of that name, in the IR or the source."),
    METHOD("ask", module_ask, "Is the claim proved?"),
    METHOD("why", module_why, "The proof of a claim, or of each fact on a line such as a.c:41."),
    {"lint", (PyCFunction)module_lint, METH_NOARGS, "Code that rests on undefined behaviour."},
    {"run", (PyCFunction)(void (*)(void))module_run, METH_VARARGS | METH_KEYWORDS,
     "What the command of that name writes."},
    {0},
};

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    static PyModuleDef definition = {PyModuleDef_HEAD_INIT, .m_name = "irfacts._core",
                                     .m_size = -1};
    PyType_Slot slots[] = {{Py_tp_new, module_new},
                           {Py_tp_dealloc, module_delete},
                           {Py_tp_getset, properties},
                           {Py_tp_methods, methods},
                           {0}};
    PyType_Spec spec = {"irfacts._core.Module", sizeof(Module), 0, Py_TPFLAGS_BASETYPE, slots};
    records = PyImport_ImportModule("irfacts._records");
    PyObject *type = records ? PyType_FromSpec(&spec) : NULL;
    PyObject *extension = type ? PyModule_Create(&definition) : NULL;
    if (extension && (PyModule_AddType(extension, (PyTypeObject *)type) != 0 ||
                      PyModule_AddStringConstant(extension, "__version__", irf_version()) != 0 ||
                      !add_handle_types(extension)))
        Py_CLEAR(extension);
    Py_XDECREF(type);
    return extension;
}
