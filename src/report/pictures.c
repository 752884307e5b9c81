#include "report/pictures.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "ir/name.h"
#include "support/file.h"

static void put_nodes(Buffer *dot, const Function *function, const Flow *flow, Arena *arena)
{
    enum { WIDEST_LABEL = 24 };
    put(dot, "digraph{bgcolor=transparent;ranksep=.25;nodesep=.2;edge[arrowsize=.6];"
             "node[shape=box,fontname=monospace,fontsize=10,height=.25,width=.4];");
    Buffer name = {.arena = arena};
    for (uint32_t i = 0; i < flow->cfg.reachable_count; i++) {
        BlockId block = flow->cfg.order[i];
        name.length = 0;
        put_block_name(&name, function, block);
        put_format(dot, "%u[class=b%u,label=\"%0*d\"];", block.index, block.index,
                   (int)MIN_OF(name.length, (size_t)WIDEST_LABEL), 0);
    }
}

static void put_graphs(Buffer *dot, const Function *function, const Flow *flow, Arena *arena)
{
    put_nodes(dot, function, flow, arena);
    for (uint32_t i = 0; i < flow->cfg.reachable_count; i++) {
        BlockId to = flow->cfg.order[i], previous = NO_BLOCK;
        BlockList sources = cfg_predecessors(&flow->cfg, to);
        for (uint32_t k = 0; k < sources.count; previous = sources.items[k++])
            if (!id_equal(sources.items[k], previous))
                put_format(dot, "%u->%u%s;", sources.items[k].index, to.index,
                           cfg_edge_retreats(&flow->cfg, sources.items[k], to) ? "[style=dashed]"
                                                                               : "");
    }
    put(dot, "}\n");
    put_nodes(dot, function, flow, arena);
    for (uint32_t i = 1; i < flow->cfg.reachable_count; i++)
        put_format(dot, "%u->%u;", dom_parent(&flow->dom, flow->cfg.order[i]).index,
                   flow->cfg.order[i].index);
    put(dot, "}\n");
}

typedef struct {
    int input, output; /* files in memory, which cannot fill up and block as pipes do */
    Str graphs, drawn;
    Arena *arena;
} Run;

static bool spawn_dot(const Run *run)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, run->input, STDIN_FILENO);
    posix_spawn_file_actions_adddup2(&actions, run->output, STDOUT_FILENO);
    posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
    pid_t child;
    int status =
        posix_spawnp(&child, "dot", &actions, NULL, (char *[]){"dot", "-Tsvg", NULL}, environ);
    posix_spawn_file_actions_destroy(&actions);
    return status == 0 && waitpid(child, &status, 0) == child && status == 0;
}

static void draw(void *context)
{
    Run *run = context;
    if (pwrite(run->input, run->graphs.bytes, run->graphs.length, 0) !=
            (ssize_t)run->graphs.length ||
        !spawn_dot(run))
        return;
    off_t length = lseek(run->output, 0, SEEK_END);
    char *bytes = NEW_RAW(run->arena, char, (size_t)MAX_OF(length, 0));
    if (length >= 0 && file_fill(run->output, bytes, (size_t)length))
        run->drawn = (Str){bytes, (size_t)length};
}

/* Null bytes if it fails. */
static Str run_dot(Str graphs, Arena *arena)
{
    Run run = {memfd_create("graphs", MFD_CLOEXEC),
               memfd_create("drawn", MFD_CLOEXEC),
               graphs,
               {0},
               arena};
    bool had_memory = trap_run(arena->trap, draw, &run);
    close(run.input);
    close(run.output);
    if (!had_memory)
        fail_with(arena->trap, &arena->trap->error);
    return run.drawn;
}

static Str next_picture(Str *rest)
{
    const Str opening = STR("<svg"), closing = STR("</svg>");
    const char *start = memmem(rest->bytes, rest->length, opening.bytes, opening.length);
    const char *end = memmem(rest->bytes, rest->length, closing.bytes, closing.length);
    if (!start || !end || end < start)
        return (Str){0};
    *rest = str_skip(*rest, (size_t)(end - rest->bytes) + closing.length);
    return (Str){start, (size_t)(rest->bytes - start)};
}

const Pictures *pictures_draw(const Program *program, FunctionId only, Arena *out, Arena scratch)
{
    const Module *module = &program->module;
    VEC(FunctionId) chosen = {0};
    Buffer dot = {.arena = &scratch};
    uint32_t blocks_left = MOST_BLOCKS_DRAWN_IN_ALL;
    for (int with_loops = 1; with_loops >= 0; with_loops--) {
        for (FunctionId id = {0}; id.index < module->function_count; id.index++) {
            const Flow *flow = &program->flows[id.index];
            uint32_t blocks = flow->cfg.reachable_count;
            if (!blocks || blocks > MIN_OF(blocks_left, (uint32_t)MOST_BLOCKS_DRAWN) ||
                (flow->loops.count > 0) != with_loops || (id_exists(only) && !id_equal(id, only)))
                continue;
            blocks_left -= blocks;
            vec_push(&scratch, &chosen, id);
            put_graphs(&dot, function_at(module, id), flow, &scratch);
        }
    }
    Str drawn = run_dot(buffer_text(&dot), out);
    if (!drawn.bytes)
        return NULL;
    Pictures *pictures = NEW(out, Pictures, module->function_count);
    for (uint32_t i = 0; i < chosen.count; i++) {
        pictures[chosen.items[i].index].flow = next_picture(&drawn);
        pictures[chosen.items[i].index].dominators = next_picture(&drawn);
    }
    return pictures;
}
