#include "commands.h"

#include <stdio.h>
#include <string.h>

#define AS_ROW(name, ...) [OPTION_##name] = {__VA_ARGS__},
const OptionInfo option_info[OPTION_COUNT] = {OPTIONS(AS_ROW)};
#undef AS_ROW

#define WITH(name) (1U << OPTION_##name)

enum {
    ALWAYS = WITH(OUTPUT) | WITH(JOBS) | WITH(TIME) | WITH(HELP) | WITH(VERSION),
    FOR_LISTS = WITH(FUNCTION) | WITH(FILES_FROM) | WITH(NULL_SEPARATED),
    FOR_REWRITES = WITH(FUNCTION) | WITH(LLVM),
};

#define CLAIMS_HELP                                                          \
    "A claim is one argument:\n"                                             \
    "  attr @fn %arg|return|function|%call:N ATTR\n"                         \
    "  loop @fn %header exact|exact=N|ends|bounded|'max<=N'|'max<N'\n"       \
    "  loop a.c:41 bounded            the same, for the loop on that line\n" \
    "  context @fn %a %b              if %a runs, %b has run or will run\n"  \
    "  range @fn %v FIRST..LAST\n"                                           \
    "  ub-if-poison @fn %v\n"                                                \
    "  implies-poison @fn %a %b\n"                                           \
    "  flag @fn %inst nuw|nsw|nneg\n"                                        \
    "  rewrite @fn %inst              optimize changes it\n"                 \
    "  scev-flag @fn %v nuw|nsw\n"                                           \
    "  ipdom @fn %block %other|exit|none\n"                                  \
    "  ipdom-all @fn %block %other|exit\n"

static const Command commands[] = {
    {"report", IRF_REPORT, TAKES_FILES,
     WITH(JSON) | WITH(HTML) | WITH(REQUIRE_BOUNDS) | WITH(COLOR) | FOR_LISTS,
     "Print how often each loop runs, and the attributes that hold",
     "Compile with -g to see source lines and names. With --function, the attributes\n"
     "of its calls are listed too. Many files are spread over the cores, and are\n"
     "reported in order.\n\n"
     "Example: find . -name '*.bc' | irfacts report --json --files-from -\n"},
    {"annotate", IRF_ANNOTATE, TAKES_ONE_FILE, WITH(ONLY) | FOR_REWRITES,
     "Write the module with the proved attributes and flags added",
     "Text stays text and bitcode stays bitcode. No instruction is added or removed.\n"
     "OUT may be FILE itself. KINDS are attrs and flags.\n\n"
     "Example: irfacts annotate a.bc -o a.bc\n"},
    {"optimize", IRF_OPTIMIZE, TAKES_ONE_FILE, WITH(ONLY) | FOR_REWRITES,
     "Annotate, and make the rewrites that the facts allow",
     "KINDS are attrs, flags, selects, overflows, comparisons and heap-to-stack.\n\n"
     "Example: irfacts optimize a.ll --only selects,heap-to-stack -o b.ll\n"},
    {"cfg", IRF_CFG, TAKES_FILES, WITH(JSON) | WITH(DOT) | FOR_LISTS,
     "Print dominators, post-dominators, frontiers, loops and cycles",
     "Example: irfacts cfg --dot --function main a.ll | dot -Tsvg > main.svg\n"},
    {"values", IRF_VALUES, TAKES_FILES, WITH(JSON) | FOR_LISTS,
     "Print each value's expression, ranges, known bits and poison facts",
     "Example: irfacts values --function main a.ll\n"},
    {"context", IRF_CONTEXT, TAKES_INSTRUCTION,
     WITH(JSON) | WITH(FORWARD) | WITH(BACKWARD) | WITH(BLOCK) | WITH(NO_CALLEES),
     "Print what has run, and will run, whenever an instruction runs",
     "Without %inst, it starts at the function's first instruction. One that has no\n"
     "name is '#K', the K-th of its function from 0.\n\n"
     "Example: irfacts context --forward a.ll @main %call\n"},
    {"ask", IRF_ASK, TAKES_CLAIMS, WITH(JSON) | WITH(CLAIMS),
     "Print `proved` or `unknown` for each claim",
     CLAIMS_HELP
     "\nExits with 1 unless all are proved. In a file of claims, blank lines and lines\n"
     "that start with # or ; are passed over.\n\n"
     "Example: irfacts ask a.ll 'attr @scan %p nonnull' 'loop a.c:41 max<=64'\n"},
    {"why", IRF_WHY, TAKES_CLAIMS, WITH(JSON) | WITH(CLAIMS),
     "Print the proof of a claim, or what stands in its way",
     CLAIMS_HELP "\nA source line in place of a claim explains each fact on that line.\n\n"
                 "Example: irfacts why a.ll a.c:41\n"},
    {"lint", IRF_LINT, TAKES_FILES, WITH(JSON) | WITH(SARIF) | FOR_LISTS,
     "Find code whose meaning rests on undefined behaviour",
     "Exits with 1 if it finds any. An optimiser removes such code, so compile with\n"
     "-g -O0.\n\n"
     "Example: irfacts lint --sarif a.ll -o a.sarif\n"},
    {"instrument", IRF_INSTRUMENT, TAKES_ANY_CLAIMS, WITH(CLAIMS) | FOR_REWRITES,
     "Write the module with a run-time check of each fact",
     "The result needs no extra library. A check that fails prints a line that starts\n"
     "with `irfacts:` and aborts. Claims of your own are checked too:\n"
     "  loop a.c:41 'max<=N'|exact=N\n"
     "  range @fn %v FIRST..LAST\n"
     "  flag @fn %inst nuw|nsw\n"
     "  attr @fn %arg|return|%call:N nonnull|align(N)|range(...)\n\n"
     "Example: irfacts instrument a.ll -o checked.ll && clang checked.ll && ./a.out\n"},
    {"print", IRF_PRINT, TAKES_PRINTER, FOR_LISTS,
     "Print an analysis in the layout of opt's printer",
     "PRINTER is domtree, postdomtree, domfrontier, loops, cycles, mustexecute,\n"
     "must-be-executed-contexts or scalar-evolution.\n\n"
     "Example: irfacts print scalar-evolution a.ll\n"},
};

enum { COMMAND_COUNT = sizeof commands / sizeof *commands };

const Command *command_named(const char *name)
{
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        if (strcmp(commands[i].name, name) == 0)
            return &commands[i];
    return NULL;
}

const char *command_synopsis(const Command *command)
{
    static const char *const synopses[] = {
        [TAKES_FILES] = "FILE...",
        [TAKES_ONE_FILE] = "FILE",
        [TAKES_CLAIMS] = "FILE CLAIM...",
        [TAKES_INSTRUCTION] = "FILE @fn [%inst]",
        [TAKES_ANY_CLAIMS] = "FILE [CLAIM]...",
        [TAKES_PRINTER] = "PRINTER FILE...",
    };
    return synopses[command->operands];
}

bool command_takes(const Command *command, Option option)
{
    return (command->options | ALWAYS) >> option & 1;
}

static void print_option(const OptionInfo *option)
{
    enum { HELP_COLUMN = 25 };
    int width = option->letter ? printf("  -%c, ", option->letter) : printf("      ");
    width += printf("--%s %s", option->spelling, option->argument ? option->argument : "");
    printf("%*s %s\n", HELP_COLUMN - width, "", option->help);
}

static void print_overview(void)
{
    puts("Usage: irfacts COMMAND [OPTION]... FILE...\n"
         "Proves facts about LLVM IR, explains them and writes them back.\n\nCommands:");
    for (size_t i = 0; i < COMMAND_COUNT; i++)
        printf("  %-10s  %s\n", commands[i].name, commands[i].summary);
    puts("\nFILE is IR as text or bitcode, or - for standard input. To get some from C:\n"
         "  clang -g -O1 -Xclang -disable-llvm-passes -S -emit-llvm a.c\n\n"
         "Exit status: 0 for success; 1 if a claim is not proved or lint finds something;\n"
         "2 for a wrong call, or a file that cannot be read or written.\n\n"
         "`irfacts COMMAND --help` lists the options of a command.");
}

void print_help(const Command *command)
{
    if (!command) {
        print_overview();
        return;
    }
    printf("Usage: irfacts %s [OPTION]... %s\n%s.\n\nOptions:\n", command->name,
           command_synopsis(command), command->summary);
    for (Option option = 0; option < OPTION_COUNT; option++)
        if (command_takes(command, option))
            print_option(&option_info[option]);
    printf("\n%s", command->details);
}
