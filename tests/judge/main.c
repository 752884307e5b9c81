/* The judge's command line. docs/soundness.md tells how it works. */
#include <getopt.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "precision.h"

static const char usage[] =
    "usage: judge [OPTION]... [FILE.ll]...\n"
    "Checks every fact about generated modules, or about the files, against an interpreter.\n"
    "  --seed N        the first seed, from 1 (1)\n"
    "  --functions N   go on until N functions have been checked (10000)\n"
    "  --failures N    go on past failures until the Nth; one of each kind is reduced (1)\n"
    "  --no-reduce     print only what failed\n"
    "  --print         print the module of the seed\n"
    "  --precision     compare the loop bounds with the true ones, and with opt-22's\n";

typedef struct {
    Docket docket;
    uint64_t most_failures;
    bool reduces, prints;
} Options;

enum { MOST_KINDS = 64 };

static void print_tally(const Tally *tally)
{
    uint64_t defined = 0;
    for (Ending ending = RETURNED; ending < UNDEFINED; ending++)
        defined += tally->runs[ending];
    printf("; %" PRIu64 " modules, %" PRIu64 " functions; checked in defined runs: %" PRIu64
           " functions, %" PRIu64 " loops, %" PRIu64 " facts about values and loops\n",
           tally->modules, tally->functions, tally->functions_run, tally->loops, tally->facts);
    printf("; %" PRIu64 " of %" PRIu64 " entry points ran on every integer input\n",
           tally->exhaustive, tally->entries);
    printf("; runs: %" PRIu64 " defined (%" PRIu64 " unwind, %" PRIu64 " halt, %" PRIu64
           " never end), %" PRIu64 " undefined, %" PRIu64 " undecided\n",
           defined, tally->runs[UNWOUND], tally->runs[HALTED], tally->runs[ENDLESS],
           tally->runs[UNDEFINED], tally->runs[UNDECIDED]);
}

static void print_failure(const Record *record)
{
    printf("; FALSE seed %" PRIu64 ", %s: %s\n", record->seed, record->kind, record->message);
}

static uint64_t run_campaign(Options *options, Record *record)
{
    char kinds[MOST_KINDS][sizeof record->kind];
    unsigned kind_count = 0;
    uint64_t failures = 0;
    while (failures < options->most_failures && !session_run(&options->docket, record)) {
        failures++;
        options->docket.first = record->seed + 1;
        unsigned kind = 0;
        while (kind < kind_count && strcmp(kinds[kind], record->kind) != 0)
            kind++;
        if (!options->reduces || kind < kind_count || kind == MOST_KINDS) {
            print_failure(record);
            continue;
        }
        memcpy(kinds[kind_count++], record->kind, sizeof record->kind);
        Tape tape;
        session_reduce(&tape, record);
        print_failure(record);
        session_print_module(&tape);
    }
    return failures;
}

static uint64_t run_files(Docket docket, char **paths, Record *record)
{
    uint64_t failures = 0;
    docket.end = docket.first + 8;
    docket.functions = 0;
    for (; *paths; paths++) {
        uint64_t checked = record->tally.functions_run;
        docket.path = *paths;
        if (!session_run(&docket, record)) {
            printf("; %s\n", *paths);
            print_failure(record);
            failures++;
        } else if (record->tally.functions_run == checked) {
            printf("; %s: no function has a defined run that the interpreter can follow\n", *paths);
        }
    }
    return failures;
}

static bool parse_options(int count, char **arguments, Options *options)
{
    static const struct option known[] = {
        {"seed", required_argument, NULL, 's'},
        {"functions", required_argument, NULL, 'n'},
        {"failures", required_argument, NULL, 'f'},
        {"no-reduce", no_argument, NULL, 'r'},
        {"print", no_argument, NULL, 'p'},
        {"precision", no_argument, NULL, 'c'},
        {0},
    };
    for (int option; (option = getopt_long(count, arguments, "", known, NULL)) != -1;) {
        uint64_t number = optarg ? strtoull(optarg, NULL, 10) : 1;
        if (option == '?' || number == 0)
            return false;
        if (option == 's')
            options->docket.first = number;
        if (option == 'n')
            options->docket.functions = number;
        if (option == 'f')
            options->most_failures = number;
        if (option == 'c')
            options->docket.review = precision_review;
        options->reduces &= option != 'r';
        options->prints |= option == 'p';
    }
    return true;
}

int main(int count, char **arguments)
{
    Options options = {.docket = {.first = 1, .end = UINT64_MAX, .functions = 10000},
                       .most_failures = 1,
                       .reduces = true};
    Record *record = record_new();
    if (!record || !parse_options(count, arguments, &options)) {
        fputs(usage, stderr);
        return 2;
    }
    if (options.prints) {
        session_print_module(&(Tape){.seed = options.docket.first});
        return 0;
    }
    uint64_t failures = optind < count ? run_files(options.docket, arguments + optind, record)
                                       : run_campaign(&options, record);
    print_tally(&record->tally);
    printf("; %" PRIu64 " failures\n", failures);
    if (options.docket.review)
        precision_print(&record->precision);
    return failures != 0 || record->tally.functions_run == 0;
}
