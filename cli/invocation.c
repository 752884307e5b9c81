#include "invocation.h"

#include <ctype.h>
#include <errno.h>
#include <getopt.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "commands.h"
#include "lines.h"

enum { FIRST_LONG_OPTION = 256 };

static _Noreturn void exit_after(Option option, const Command *command)
{
    if (option == OPTION_HELP)
        print_help(command);
    else
        printf(PROGRAM " %s\n", irf_version());
    if (fflush(stdout) != 0)
        die(PROGRAM, "cannot write the output: %s", strerror(errno));
    exit(STATUS_SUCCESS);
}

static const Command *find_command(int count, char **arguments)
{
    if (count < 2)
        die(PROGRAM, "name a command, as in `irfacts report a.ll`; `irfacts --help` lists them");
    const char *name = arguments[1];
    if (strcmp(name, "--version") == 0)
        exit_after(OPTION_VERSION, NULL);
    if (strcmp(name, "--help") == 0 || strcmp(name, "-h") == 0 || strcmp(name, "help") == 0)
        exit_after(OPTION_HELP, count > 2 ? command_named(arguments[2]) : NULL);
    const Command *command = command_named(name);
    if (!command && name[0] == '-')
        die(PROGRAM, "name a command before any option, as in `irfacts report --json a.ll`");
    if (!command && access(name, F_OK) == 0)
        die(PROGRAM, "name a command first, as in `irfacts report %s`", name);
    if (!command)
        die(PROGRAM, "there is no command `%s`; `irfacts --help` lists them", name);
    return command;
}

/* `argument` is the one that `getopt_long` has just passed, and `option` what it took it for. */
static _Noreturn void refuse_option(const Command *command, Option option, const char *argument)
{
    char spelling[32];
    if (option < OPTION_COUNT)
        snprintf(spelling, sizeof spelling, "--%s", option_info[option].spelling);
    else
        snprintf(spelling, sizeof spelling, "-%c", optopt);
    bool is_spelled = option < OPTION_COUNT || (optopt && optopt < FIRST_LONG_OPTION);
    die(PROGRAM, "%s has no option %s; see `irfacts %s --help`", command->name,
        is_spelled ? spelling : argument, command->name);
}

/* A user who repeats one of these means both, so to keep only the last would check too little. */
static bool selects_work(Option option)
{
    return option == OPTION_FUNCTION || option == OPTION_ONLY || option == OPTION_CLAIMS ||
           option == OPTION_FILES_FROM;
}

/* Puts the text of each option that is given in `given`; "" if it takes none. */
static void read_options(const Command *command, int count, char **arguments, const char **given)
{
    struct option longs[OPTION_COUNT + 1] = {0};
    char letters[2 * OPTION_COUNT + 2] = ":", *next_letter = letters + 1;
    for (int i = 0; i < OPTION_COUNT; i++) {
        const OptionInfo *info = &option_info[i];
        longs[i] = (struct option){info->spelling, info->argument != NULL, NULL,
                                   info->letter ? info->letter : FIRST_LONG_OPTION + i};
        if (info->letter)
            next_letter += sprintf(next_letter, info->argument ? "%c:" : "%c", info->letter);
    }
    for (int code; (code = getopt_long(count, arguments, letters, longs, NULL)) != -1;) {
        Option option = 0;
        while (option < OPTION_COUNT && longs[option].val != code)
            option++;
        if (code == ':')
            die(PROGRAM, "%s needs a value", arguments[optind - 1]);
        if (option == OPTION_COUNT || !command_takes(command, option))
            refuse_option(command, option, arguments[optind - 1]);
        if (given[option] && selects_work(option) && strcmp(given[option], optarg) != 0)
            die(PROGRAM, "--%s is given twice, but takes one value; join them, or run it for each",
                option_info[option].spelling);
        if (option == OPTION_HELP || option == OPTION_VERSION)
            exit_after(option, command);
        given[option] = optarg ? optarg : "";
    }
}

/* 0 if the option is not given. */
static unsigned number_of(const char **given, Option option)
{
    enum { LARGEST = 1 << 16 };
    if (!given[option])
        return 0;
    char *end;
    long number = strtol(given[option], &end, 10);
    if (*end || number < 1 || number > LARGEST)
        die(PROGRAM, "--%s needs a number from 1 to %d, not `%s`", option_info[option].spelling,
            LARGEST, given[option]);
    return (unsigned)number;
}

static IrfFormat format_of(const char **given)
{
    static const Option asks_for[] = {[IRF_JSON] = OPTION_JSON,
                                      [IRF_DOT] = OPTION_DOT,
                                      [IRF_SARIF] = OPTION_SARIF,
                                      [IRF_HTML] = OPTION_HTML};
    IrfFormat chosen = IRF_TEXT;
    for (IrfFormat format = IRF_JSON; format <= IRF_HTML; format++) {
        if (given[asks_for[format]] && chosen != IRF_TEXT)
            die(PROGRAM, "--%s and --%s exclude each other", option_info[asks_for[chosen]].spelling,
                option_info[asks_for[format]].spelling);
        if (given[asks_for[format]])
            chosen = format;
    }
    return chosen;
}

static void choose_style(Invocation *invocation, const char *when)
{
    enum { USUAL_COLUMNS = 80 };
    struct winsize size;
    bool is_terminal = !invocation->output && ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0;
    if (is_terminal)
        invocation->request.columns = size.ws_col ? size.ws_col : USUAL_COLUMNS;
    const char *refusal = getenv("NO_COLOR"), *terminal = getenv("TERM");
    if (!when || strcmp(when, "auto") == 0)
        invocation->request.colour =
            is_terminal && !(refusal && *refusal) && !(terminal && strcmp(terminal, "dumb") == 0);
    else if (strcmp(when, "always") == 0)
        invocation->request.colour = true;
    else if (strcmp(when, "never") != 0)
        die(PROGRAM, "--color is always, never or auto, not `%s`", when);
}

static void add_claim(Invocation *invocation, const char *claim, size_t line)
{
    size_t count = invocation->request.claim_count++;
    const char **claims = (const char **)invocation->request.claims;
    if ((count & (count - 1)) == 0) {
        claims = allocated_or_die(reallocarray(claims, 2 * count + 1, sizeof *claims));
        invocation->claim_lines =
            allocated_or_die(reallocarray(invocation->claim_lines, 2 * count + 1, sizeof line));
    }
    claims[count] = claim;
    invocation->claim_lines[count] = line;
    invocation->request.claims = claims;
}

static void read_claims(Invocation *invocation, bool needs_one)
{
    Lines lines = lines_open(invocation->claims_file, '\n');
    for (char *line; (line = lines_next(&lines)); free(line)) {
        for (size_t end = strlen(line); end && isspace((unsigned char)line[end - 1]);)
            line[--end] = '\0';
        const char *claim = line + strspn(line, " \t");
        if (*claim && *claim != '#' && *claim != ';')
            add_claim(invocation, allocated_or_die(strdup(claim)), lines.number);
    }
    fclose(lines.file);
    if (needs_one && invocation->request.claim_count == 0)
        die(lines.path, "the file holds no claim; write one on each line");
    invocation->request.repeat_claims = true;
}

/* False if their number is wrong. */
static bool take_operands(Invocation *invocation, Operands kind, char **operands, size_t count)
{
    IrfRequest *request = &invocation->request;
    if (kind == TAKES_PRINTER && count) {
        request->printer = *operands++;
        count--;
    }
    invocation->files = operands;
    invocation->file_count = 1;
    switch (kind) {
    case TAKES_ONE_FILE:
        return count == 1;
    case TAKES_CLAIMS:
    case TAKES_ANY_CLAIMS:
        for (size_t i = 1; i < count; i++)
            add_claim(invocation, operands[i], 0);
        return count > (kind == TAKES_CLAIMS && !invocation->claims_file);
    case TAKES_INSTRUCTION:
        request->function = count > 1 ? operands[1] : NULL;
        request->instruction = count > 2 ? operands[2] : NULL;
        return count == 2 || count == 3;
    default:
        invocation->file_count = count;
        return count || invocation->list;
    }
}

/* Only a module may take the place of what it was made from. */
static void check_output(const Invocation *invocation, const char *input, bool is_module)
{
    IrfCommand command = invocation->request.command;
    bool writes_module =
        command == IRF_ANNOTATE || command == IRF_OPTIMIZE || command == IRF_INSTRUMENT;
    struct stat from, to;
    if (invocation->output && !(is_module && writes_module) && stat(invocation->output, &to) == 0 &&
        S_ISREG(to.st_mode) && stat(input, &from) == 0 && from.st_dev == to.st_dev &&
        from.st_ino == to.st_ino)
        die(input, "the output would replace this input; name another file with -o");
}

static void check_files(const Invocation *invocation)
{
    const char *other = invocation->list ? invocation->list : invocation->claims_file;
    size_t readers = other && strcmp(other, "-") == 0;
    if (other)
        check_output(invocation, other, false);
    for (size_t i = 0; i < invocation->file_count; i++) {
        readers += strcmp(invocation->files[i], "-") == 0;
        check_output(invocation, invocation->files[i], true);
    }
    if (readers > 1)
        die(PROGRAM, "standard input can be read only once; name a file in place of one `-`");
    if (invocation->request.format == IRF_HTML && (invocation->list || invocation->file_count > 1))
        die(PROGRAM, "--html makes one page of one module; join several with llvm-link");
}

Invocation invocation_parse(int argument_count, char **arguments)
{
    const Command *command = find_command(argument_count--, arguments++);
    const char *given[OPTION_COUNT] = {0};
    read_options(command, argument_count, arguments, given);
    const char *output = given[OPTION_OUTPUT];
    Invocation invocation = {
        .request = {.command = command->command,
                    .format = format_of(given),
                    .function = given[OPTION_FUNCTION],
                    .rewrites = given[OPTION_ONLY],
                    .context = (given[OPTION_FORWARD] ? IRF_ONLY_FORWARD : 0) |
                               (given[OPTION_BACKWARD] ? IRF_ONLY_BACKWARD : 0) |
                               (given[OPTION_BLOCK] ? IRF_ONLY_BLOCK : 0) |
                               (given[OPTION_NO_CALLEES] ? IRF_ONLY_FUNCTION : 0)},
        .options = {.threads = number_of(given, OPTION_JOBS),
                    .llvm_release = number_of(given, OPTION_LLVM),
                    .map_file = true},
        .list = given[OPTION_FILES_FROM],
        .list_separator = given[OPTION_NULL_SEPARATED] ? '\0' : '\n',
        .claims_file = given[OPTION_CLAIMS],
        .output = output && strcmp(output, "-") != 0 ? output : NULL,
        .objections_fail = command->command != IRF_REPORT || given[OPTION_REQUIRE_BOUNDS],
        .show_time = given[OPTION_TIME],
    };
    if (!take_operands(&invocation, command->operands, arguments + optind,
                       (size_t)(argument_count - optind)))
        die(PROGRAM, "expected `irfacts %s [OPTION]... %s`; see `irfacts %s --help`", command->name,
            command_synopsis(command), command->name);
    check_files(&invocation);
    if (invocation.claims_file)
        read_claims(&invocation, command->operands == TAKES_CLAIMS);
    choose_style(&invocation, given[OPTION_COLOR]);
    return invocation;
}
