#include "report/print_flow.h"

#include <stdlib.h>

#include "cfg/cycles.h"
#include "cfg/frontier.h"
#include "cfg/postdom.h"
#include "ir/name.h"
#include "ir/print.h"
#include "solve/whole_context.h"

/* Most of these printers write a name without its sigil and quotes. */
void put_raw_function(Buffer *out, const Function *function, Arena scratch)
{
    put_str(out, name_raw(function_global(function)->name, &scratch));
}

void put_raw_block(Buffer *out, const Function *function, BlockId block, Arena scratch)
{
    Buffer name = {.arena = &scratch};
    put_block_name(&name, function, block);
    put_str(out, name_raw(str_skip(buffer_text(&name), 1), &scratch));
}

static void put_title(Buffer *out, const char *analysis, const Function *function, Arena scratch)
{
    put_format(out, "%s for function: ", analysis);
    put_raw_function(out, function, scratch);
    put_char(out, '\n');
}

/* Children come in the order in which the search found them. */
static void put_tree(Buffer *out, const Function *function, const DomTree *tree,
                     const Search *search, Arena scratch)
{
    BlockId *child = NEW_NONE(&scratch, BlockId, tree->block_count);
    BlockId *sibling = NEW_NONE(&scratch, BlockId, tree->block_count);
    for (uint32_t i = search->count; i-- > 1;) {
        BlockId block = search->preorder[i], parent = dom_parent(tree, block);
        sibling[block.index] = child[parent.index];
        child[parent.index] = block;
    }
    for (BlockId at = search->preorder[0]; id_exists(at);) {
        uint32_t depth = dom_node(tree, at)->depth;
        put_format(out, "%*s[%u] ", (int)(2 * depth + 2), "", depth + 1);
        if (at.index == function->block_count)
            put(out, " <<exit node>>");
        else
            put_block_name(out, function, at);
        put_format(out, " {4294967295,4294967295} [%u]\n", depth);
        BlockId next = child[at.index];
        for (; !id_exists(next) && id_exists(at); at = dom_parent(tree, at))
            next = sibling[at.index];
        at = next;
    }
}

static void put_tree_heading(Buffer *out, const char *kind)
{
    put(out, "=============================--------------------------------\n");
    put_format(out, "Inorder %s Tree: DFSNumbers invalid: 0 slow queries.\n", kind);
}

static void put_roots(Buffer *out, const Function *function, BlockList roots)
{
    put(out, "Roots: ");
    for (uint32_t i = 0; i < roots.count; i++) {
        put_block_name(out, function, roots.items[i]);
        put_char(out, ' ');
    }
    put_char(out, '\n');
}

void print_domtree(Buffer *out, const Function *function, const Flow *flow, Arena scratch)
{
    Graph successors = graph_of_function(function, &scratch);
    Search search = graph_search(&successors, ENTRY_BLOCK, &scratch);
    put_title(out, "DominatorTree", function, scratch);
    put_tree_heading(out, "Dominator");
    put_tree(out, function, &flow->dom, &search, scratch);
    put_roots(out, function, (BlockList){search.preorder, 1});
}

void print_postdomtree(Buffer *out, const Function *function, const Flow *flow, Arena scratch)
{
    (void)flow;
    PostDom postdom = postdom_build(function, PATHS_ALL, &scratch);
    put_title(out, "PostDominatorTree", function, scratch);
    put_tree_heading(out, "PostDominator");
    put_tree(out, function, &postdom.tree, &postdom.search, scratch);
    put_roots(out, function, postdom.roots);
}

void print_domfrontier(Buffer *out, const Function *function, const Flow *flow, Arena scratch)
{
    Graph frontiers = frontiers_build(&flow->dom, &flow->cfg.predecessors, UINT32_MAX, &scratch);
    put_title(out, "DominanceFrontier", function, scratch);
    for (BlockId block = {0}; block.index < function->block_count; block.index++) {
        if (!cfg_is_reachable(&flow->cfg, block))
            continue;
        put(out, "  DomFrontier for BB ");
        put_block_name(out, function, block);
        put(out, " is:\t");
        BlockList frontier = graph_targets(&frontiers, block);
        for (uint32_t i = 0; i < frontier.count; i++) {
            put_char(out, ' ');
            put_block_name(out, function, frontier.items[i]);
        }
        put_char(out, '\n');
    }
}

static int compare_ranks(const void *a, const void *b)
{
    uint32_t left = *(const uint32_t *)a, right = *(const uint32_t *)b;
    return (left > right) - (left < right);
}

static void put_loop_block(Buffer *out, const Function *function, const Flow *flow, LoopId loop,
                           BlockId block)
{
    BlockId header = loop_at(&flow->loops, loop)->header;
    BlockList successors = block_successors(function, block);
    bool is_latch = false, is_exiting = false;
    for (uint32_t i = 0; i < successors.count; i++) {
        is_latch |= id_equal(successors.items[i], header);
        is_exiting |= !loop_contains(&flow->loops, loop, successors.items[i]);
    }
    put(out, id_equal(block, header) ? "" : ",");
    put_block_name(out, function, block);
    put(out, id_equal(block, header) ? "<header>" : "");
    put(out, is_latch ? "<latch>" : "");
    put(out, is_exiting ? "<exiting>" : "");
}

static void put_loop(Buffer *out, const Function *function, const Flow *flow, LoopId id,
                     Arena scratch)
{
    const Loop *loop = loop_at(&flow->loops, id);
    uint32_t *ranks = NEW_RAW(&scratch, uint32_t, loop->blocks.count);
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        ranks[i] = flow->cfg.rank[loop->blocks.items[i].index];
    qsort(ranks, loop->blocks.count, sizeof *ranks, compare_ranks);
    put_format(out, "%*sLoop at depth %u containing: ", (int)(4 * (loop->depth - 1)), "",
               loop->depth);
    for (uint32_t i = 0; i < loop->blocks.count; i++)
        put_loop_block(out, function, flow, id, flow->cfg.order[ranks[i]]);
    put_char(out, '\n');
}

/* Outermost loops come last first. */
void print_loops(Buffer *out, const Function *function, const Flow *flow, Arena scratch)
{
    put(out, "Loop info for function '");
    put_raw_function(out, function, scratch);
    put(out, "':\n");
    for (uint32_t top = flow->loops.count; top-- > 0;) {
        const Loop *outermost = &flow->loops.loops[top];
        for (uint32_t l = top; outermost->depth == 1 && l < outermost->end; l++)
            put_loop(out, function, flow, (LoopId){l}, scratch);
    }
}

void print_cycles(Buffer *out, const Function *function, const Flow *flow, Arena scratch)
{
    (void)flow;
    CycleForest forest;
    cycles_build(&forest, function, UINT32_MAX, &scratch);
    put_title(out, "CycleInfo", function, scratch);
    for (uint32_t c = forest.first; c != NO_INDEX; c = cycle_after(&forest, c)) {
        const Cycle *cycle = &forest.cycles[c];
        put_format(out, "%*sdepth=%u: entries(", (int)(4 * cycle->depth), "", cycle->depth);
        for (uint32_t i = 0; i < cycle->entries.count; i++) {
            put(out, i ? " " : "");
            put_raw_block(out, function, cycle->entries.items[i], scratch);
        }
        put_char(out, ')');
        BlockId block = cycle->entries.items[0];
        for (uint32_t i = 0; i < cycle->block_count; i++, block = forest.next[block.index]) {
            if (cycle_has_entry(cycle, block))
                continue;
            put_char(out, ' ');
            put_raw_block(out, function, block, scratch);
        }
        put_char(out, '\n');
    }
}

/* Without attributes, which we do not keep in full. */
static void put_definition(Buffer *out, const Function *function)
{
    const Types *types = function->module->types;
    put(out, "define ");
    put_type(out, types, type_at(types, function->signature)->element);
    put_char(out, ' ');
    put_function_name(out, function);
    put_char(out, '(');
    for (ValueId argument = {0}; argument.index < function->argument_count; argument.index++) {
        put(out, argument.index ? ", " : "");
        put_type(out, types, value_at(function, argument)->type);
        put_char(out, ' ');
        put_value_name(out, function, argument);
    }
    put(out, ") {\n");
}

static void put_label(Buffer *out, const Function *function, const Graph *predecessors,
                      BlockId block, Arena scratch)
{
    enum { COMMENT_COLUMN = 50 };
    if (!block.index && (block_at(function, block)->name.bits & NAME_IS_NUMBER))
        return;
    Buffer name = {.arena = &scratch};
    put_block_name(&name, function, block);
    put(out, block.index ? "\n" : "");
    put_str(out, str_skip(buffer_text(&name), 1));
    put_char(out, ':');
    BlockList sources = graph_targets(predecessors, block);
    if (block.index)
        put_format(out, "%*s; %s",
                   name.length < COMMENT_COLUMN ? COMMENT_COLUMN - (int)name.length : 1, "",
                   sources.count ? "preds = " : "No predecessors!");
    for (uint32_t i = sources.count; i-- > 0;) {
        put_block_name(out, function, sources.items[i]);
        put(out, i ? ", " : "");
    }
    put_char(out, '\n');
}

/* The loops, innermost first, that run the instruction in each round. It is not enough that it
 * will run: that may be after the loop is left and entered again. */
static void put_loops_that_run(Buffer *out, Context *context, ValueId instruction, Arena scratch)
{
    const Function *function = context->function;
    const LoopForest *loops = &context->flow->loops;
    VEC(BlockId) headers = {0};
    for (LoopId loop = loop_of(loops, value_at(function, instruction)->block); id_exists(loop);
         loop = loop_at(loops, loop)->parent) {
        if (context_starts_every_round(context, loop, instruction))
            vec_push(&scratch, &headers, loop_at(loops, loop)->header);
    }
    if (headers.count > 1)
        put_format(out, " ; (mustexec in %u loops: ", headers.count);
    else if (headers.count)
        put(out, " ; (mustexec in: ");
    for (uint32_t i = 0; i < headers.count; i++) {
        if (!(block_at(function, headers.items[i])->name.bits & NAME_IS_NUMBER))
            put_raw_block(out, function, headers.items[i], scratch);
        put(out, i + 1 < headers.count ? ", " : ")");
    }
}

void print_mustexecute(Buffer *out, const Solution *solution, FunctionId id, Arena scratch)
{
    Context *context = solution_context(solution, id, &scratch);
    const Function *function = context->function;
    Graph successors = graph_of_function(function, &scratch);
    Graph predecessors = graph_reverse(&successors, (BlockList){0}, &scratch);
    context_build_all(context);
    put_definition(out, function);
    for (BlockId block = {0}; block.index < function->block_count; block.index++) {
        put_label(out, function, &predecessors, block, scratch);
        for (ValueId at = {block_at(function, block)->first};
             at.index < block_at(function, block)->end; at.index++) {
            put(out, "  ");
            put_instruction(out, function, at);
            put_loops_that_run(out, context, at, scratch);
            put_char(out, '\n');
        }
    }
    put(out, "}\n");
}

static void put_context(Buffer *out, const Solution *solution, Context *context, ValueId start,
                        Arena scratch)
{
    ContextReach reach = {.forward = true, .backward = true, .across_blocks = true};
    ContextItems items = context_list(solution, context, start, reach, &scratch);
    put(out, "-- Explore context of:   ");
    put_instruction(out, context->function, start);
    for (uint32_t i = 0; i < items.count; i++) {
        put(out, "\n  [F: ");
        put_raw_function(out, context->function, scratch);
        put(out, "]   ");
        put_instruction(out, context->function, items.items[i].instruction);
    }
    put_char(out, '\n');
}

void print_must_be_executed_contexts(Buffer *out, const Solution *solution, FunctionId id,
                                     Arena scratch)
{
    Context *context = solution_context(solution, id, &scratch);
    context_build_all(context);
    for (uint32_t at = context->function->argument_count; at < context->function->instruction_end;
         at++)
        put_context(out, solution, context, (ValueId){at}, scratch);
}
