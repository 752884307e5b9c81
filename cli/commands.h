/* The commands and their options: one table of each, for parsing and for `--help`. */
#ifndef IRFACTS_CLI_COMMANDS_H
#define IRFACTS_CLI_COMMANDS_H

#include <irfacts.h>

/* Columns: name, spelling, letter or 0, argument or null, help. */
// clang-format off
#define OPTIONS(X)                                                                                 \
    X(JSON,           "json",           0,   NULL,    "write one line of JSON for each file")      \
    X(HTML,           "html",           0,   NULL,    "write a page with the source and its facts") \
    X(SARIF,          "sarif",          0,   NULL,    "write SARIF 2.1.0, for code scanning")      \
    X(DOT,            "dot",            0,   NULL,    "write graphs for Graphviz")                 \
    X(FUNCTION,       "function",       0,   "NAME",  "only this function, by its IR or source name") \
    X(REQUIRE_BOUNDS, "require-bounds", 0,   NULL,    "exit with 1 if a loop has no bound")        \
    X(COLOR,          "color",          0,   "WHEN",  "always, never, or auto: on a terminal")     \
    X(ONLY,           "only",           0,   "KINDS", "make only these changes, such as attrs,flags") \
    X(LLVM,           "llvm",           0,   "N",     "write for LLVM N, if the file does not tell") \
    X(FORWARD,        "forward",        0,   NULL,    "only what must still run")                  \
    X(BACKWARD,       "backward",       0,   NULL,    "only what must have run")                   \
    X(BLOCK,          "block",          0,   NULL,    "stay in the instruction's block")           \
    X(NO_CALLEES,     "no-callees",     0,   NULL,    "stay in the instruction's function")        \
    X(CLAIMS,         "claims",         0,   "FILE",  "read claims from FILE, one on each line")   \
    X(FILES_FROM,     "files-from",     0,   "LIST",  "read file names from LIST, one on each line") \
    X(NULL_SEPARATED, "null",           '0', NULL,    "names in LIST end in a zero byte instead")  \
    X(OUTPUT,         "output",         'o', "OUT",   "write to OUT, whole or not at all")         \
    X(JOBS,           "jobs",           'j', "N",     "use N threads; by default, all cores")      \
    X(TIME,           "time",           0,   NULL,    "print the time of each phase to standard error") \
    X(HELP,           "help",           'h', NULL,    "print this help")                           \
    X(VERSION,        "version",        0,   NULL,    "print the version")

#define AS_ENUM(name, ...) OPTION_##name,
typedef enum { OPTIONS(AS_ENUM) OPTION_COUNT } Option;
#undef AS_ENUM
// clang-format on

typedef struct {
    const char *spelling;
    char letter;
    const char *argument, *help;
} OptionInfo;

extern const OptionInfo option_info[OPTION_COUNT];

typedef enum {
    TAKES_FILES,
    TAKES_ONE_FILE,
    TAKES_CLAIMS,      /* after the file */
    TAKES_ANY_CLAIMS,  /* the same, or none */
    TAKES_INSTRUCTION, /* the file, a function and perhaps an instruction */
    TAKES_PRINTER,     /* before the files */
} Operands;

typedef struct {
    const char *name;
    IrfCommand command;
    Operands operands;
    unsigned options; /* a bit for each Option */
    const char *summary, *details;
} Command;

/* Null if there is none such. */
const Command *command_named(const char *name);

const char *command_synopsis(const Command *command);
bool command_takes(const Command *command, Option option);

/* To standard output. For null, the list of commands. */
void print_help(const Command *command);

#endif
