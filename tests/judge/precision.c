#include "precision.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ir/name.h"

/* Do the integer arguments alone decide what the module does? */
static bool is_closed(const Module *module)
{
    for (uint32_t i = 0; i < module->global_count; i++)
        if (module->globals[i].kind != GLOBAL_FUNCTION)
            return false;
    for (uint32_t i = 0; i < module->function_count; i++) {
        const Function *function = &module->functions[i];
        if (!function->is_defined && !function->intrinsic)
            return false;
        for (uint32_t k = 0; k < function->value_count; k++)
            if (function->values[k].op == OP_FREEZE || function->values[k].op == OP_UNDEF ||
                (k < function->argument_count && value_is_pointer(function, (ValueId){k})))
                return false;
    }
    return true;
}

/* `sroa` first, since opt counts nothing that lives in a stack slot. */
static const char *ask_opt(Str text, Arena *arena)
{
    int input = memfd_create("module", 0);
    char line[4096];
    snprintf(line, sizeof line,
             "sed 's/noinline optnone//' </dev/fd/%d | opt-22 -disable-output "
             "'-passes=function(sroa,print<scalar-evolution>)' 2>&1",
             input);
    FILE *opt = write(input, text.bytes, text.length) < 0 ? NULL : popen(line, "r");
    Buffer out = {.arena = arena};
    while (opt && fgets(line, sizeof line, opt))
        put(&out, line);
    close(input);
    if (!opt || pclose(opt) != 0)
        fail(arena->trap, ERROR_SYSTEM, NO_OFFSET, "opt-22 failed: %.*s",
             STR_ARGS(buffer_text(&out)));
    put_char(&out, 0);
    return out.bytes;
}

static bool bound_of_opt(const char *answer, const Function *function, BlockId header,
                         uint64_t *bound, Arena scratch)
{
    Buffer section = {.arena = &scratch}, line = {.arena = &scratch};
    put(&section, "Determining loop execution counts for: ");
    put_function_name(&section, function);
    put_char(&section, 0);
    put(&line, "Loop ");
    put_block_name(&line, function, header);
    put(&line, ": constant max backedge-taken count is i");
    put_char(&line, 0);
    const char *start = strstr(answer, section.bytes);
    const char *found = start ? strstr(start, line.bytes) : NULL;
    const char *end = start ? strstr(start, "Classifying expressions") : NULL;
    if (!found || (end && found > end))
        return false;
    char *number;
    unsigned width = (unsigned)strtoul(found + line.length - 1, &number, 10);
    *bound = strncmp(number, " true", 5) == 0 ? 1 : (uint64_t)strtoll(number, NULL, 10);
    *bound = (uint64_t)low_bits(*bound, MIN_OF(width, 64));
    return true;
}

static void score(Score *score, bool bounded, uint64_t bound, uint64_t truth)
{
    score->bounded += bounded;
    score->tight += bounded && bound == truth;
    score->below += bounded && bound < truth;
}

void precision_review(const Court *court, Str text, Record *record)
{
    const Module *module = &court->program.module;
    if (!court->is_exhaustive || !is_closed(module))
        return;
    Worker *worker = court->crew->workers;
    const char *answer = NULL;
    for (uint32_t i = 0; i < module->function_count; i++) {
        const FunctionFacts *facts = &court->solution->functions[i];
        for (uint32_t k = 0; court->watches[i] && k < facts->loop_count; k++) {
            const LoopFacts *loop = &facts->loops[k];
            const LoopStation *seen = &court->watches[i]->loops[loop->header.index];
            if (!seen->was_entered || seen->most_rounds == 0 || seen->most_rounds == UINT32_MAX)
                continue;
            answer = answer ? answer : ask_opt(text, &worker->keep);
            uint64_t bound = 0;
            bool bounded =
                bound_of_opt(answer, &module->functions[i], loop->header, &bound, worker->scratch);
            record->precision.loops++;
            score(&record->precision.ours, loop->bounded, (uint64_t)loop->max, seen->most_rounds);
            score(&record->precision.opt, bounded, bound, seen->most_rounds);
        }
    }
}

static void print_score(const char *name, Score score, uint64_t loops)
{
    double percent = 100.0 / (double)MAX_OF(loops, 1);
    printf("%-8s bounds %5.1f%%, with the true bound %5.1f%%, with a false one %" PRIu64 "\n", name,
           (double)score.bounded * percent, (double)score.tight * percent, score.below);
}

void precision_print(const Precision *precision)
{
    printf("of %" PRIu64 " loops that take a backedge and always end:\n", precision->loops);
    print_score("irfacts", precision->ours, precision->loops);
    print_score("opt-22", precision->opt, precision->loops);
}
