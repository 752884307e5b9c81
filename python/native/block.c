/* The type Block. */
#include "binding.h"

// clang-format off
enum {
    NAME, ITS_FUNCTION, IS_REACHABLE, IDOM, IPDOM, IPDOM_ALL, FRONTIER, CONTROLLERS, ITS_LOOP, CYCLE,
    INSTRUCTIONS, SUCCESSORS, PREDECESSORS,
};
// clang-format on

static IrfBlock block_of(const Handle *self)
{
    return (IrfBlock){self->function, self->index};
}

static PyObject *new_blocks(Module *owner, IrfBlocks blocks)
{
    PyObject *list = PyList_New(0);
    for (size_t i = 0; list && i < blocks.count; i++)
        list = list_with(list, new_block(owner, blocks.items[i]));
    return list;
}

static PyObject *new_cycle(Module *owner, const IrfCycle *cycle)
{
    if (!cycle)
        Py_RETURN_NONE;
    return new_record("Cycle", "(N)", new_blocks(owner, cycle->entries));
}

static PyObject *new_part(const Handle *self, uintptr_t field, uint32_t index)
{
    if (field == INSTRUCTIONS)
        return new_value(self->owner, irf_block_instruction(block_of(self), index));
    if (field == SUCCESSORS)
        return new_block(self->owner, irf_block_successor(block_of(self), index));
    return new_block(self->owner, irf_block_predecessor(block_of(self), index));
}

static PyObject *block_get(Handle *self, void *field)
{
    Module *owner = self->owner;
    IrfBlock block = block_of(self);
    IrfPaths paths = (uintptr_t)field == IPDOM ? IRF_RETURNING_PATHS : IRF_ALL_PATHS;
    IrfError error;
    switch ((uintptr_t)field) {
    case NAME:
        return new_text(irf_block_name(block));
    case ITS_FUNCTION:
        return new_function(owner, self->function);
    case IS_REACHABLE:
        return PyBool_FromLong(irf_block_is_reachable(block));
    case IDOM:
        return new_block(owner, irf_block_dominator(block));
    case IPDOM:
    case IPDOM_ALL:
        return checked(owner, &error,
                       new_block(owner, irf_block_post_dominator(block, paths, &error)));
    case FRONTIER:
        return checked(owner, &error, new_blocks(owner, irf_block_frontier(block, &error)));
    case CONTROLLERS:
        return checked(owner, &error, new_blocks(owner, irf_block_controllers(block, &error)));
    case ITS_LOOP:
        return new_loop(owner, irf_block_loop(block));
    case CYCLE:
        return checked(owner, &error, new_cycle(owner, irf_block_cycle(block, &error)));
    default:
        return new_list(self, (uintptr_t)field, new_part);
    }
}

static PyObject *block_dominates(Handle *self, PyObject *object)
{
    const Handle *other = as_handle(BLOCK, self, object);
    return other ? PyBool_FromLong(irf_block_dominates(block_of(self), block_of(other))) : NULL;
}

static PyObject *block_post_dominates(Handle *self, PyObject *object)
{
    const Handle *other = as_handle(BLOCK, self, object);
    if (!other)
        return NULL;
    IrfError error;
    bool does =
        irf_block_post_dominates(block_of(self), block_of(other), IRF_RETURNING_PATHS, &error);
    return checked_bool(self->owner, &error, does);
}

const KindInfo block_kind = {
    "irfacts.Block",
    "A basic block.",
    (PyGetSetDef[]){
        PROPERTY("name", block_get, NAME, "As LLVM prints it: %entry."),
        PROPERTY("function", block_get, ITS_FUNCTION, "The function that it is in."),
        PROPERTY("instructions", block_get, INSTRUCTIONS, "The terminator is last."),
        PROPERTY("successors", block_get, SUCCESSORS, "One for each edge."),
        PROPERTY("predecessors", block_get, PREDECESSORS, "One for each reachable edge."),
        PROPERTY("is_reachable", block_get, IS_REACHABLE, "Does a path from the entry lead here?"),
        PROPERTY("idom", block_get, IDOM, "The immediate dominator."),
        PROPERTY("ipdom", block_get, IPDOM, "The immediate post-dominator on paths that return."),
        PROPERTY("ipdom_all", block_get, IPDOM_ALL, "The same in LLVM's tree. None for the exit."),
        PROPERTY("frontier", block_get, FRONTIER, "The dominance frontier."),
        PROPERTY("controllers", block_get, CONTROLLERS, "The blocks that decide whether it runs."),
        PROPERTY("loop", block_get, ITS_LOOP, "The innermost natural loop."),
        PROPERTY("cycle", block_get, CYCLE, "The innermost cycle, irreducible or not."),
        {0},
    },
    (PyMethodDef[]){
        METHOD("dominates", block_dominates, "Is it on every path from the entry to the other?"),
        METHOD("post_dominates", block_post_dominates,
               "Is it on every path from there that returns?"),
        {0},
    },
    "name",
};
