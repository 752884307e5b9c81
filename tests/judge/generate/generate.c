/* The module, its functions, and the homes of their variables. */
#include "generate/generate.h"

#include "generate/author.h"
#include "padded.h"

/* Two types that do not alias, and the node that loops refer to. */
static const char metadata[] = "!0 = !{!\"root\"}\n"
                               "!1 = !{!\"element\", !0, i64 0}\n"
                               "!2 = !{!\"limit\", !0, i64 0}\n"
                               "!3 = !{!1, !1, i64 0}\n"
                               "!4 = !{!2, !2, i64 0}\n";

typedef enum { IN_REGISTERS, IN_SLOTS, IN_STRUCT, IN_MIXED_PLACES } Housing;

static Text far_home(Author *author, const Signature *signature, unsigned variable)
{
    unsigned kind = draw(author->tape, 8);
    if (kind < 4 || variable >= INTEGER_VARIABLES)
        return kind == 3 ? new_slot(author, author->draft->variables[variable].type) : NULL;
    if (kind == 4 || !signature->pointers)
        return kind == 4 ? global_scalar(author) : NULL;
    return compute(author->draft, "getelementptr inbounds %s, ptr %%p0, i32 %u", author->type,
                   author->width > 8 ? 1 : 8 + variable);
}

static void house_variables(Author *author, const Signature *signature)
{
    static const Housing weighted[] = {IN_REGISTERS,    IN_REGISTERS,   IN_REGISTERS, IN_REGISTERS,
                                       IN_REGISTERS,    IN_REGISTERS,   IN_SLOTS,     IN_STRUCT,
                                       IN_MIXED_PLACES, IN_MIXED_PLACES};
    Draft *draft = author->draft;
    Housing housing = PICK(author->tape, weighted);
    if (housing == IN_MIXED_PLACES && !has_theme(author, THEME_MEMORY))
        housing = IN_REGISTERS;
    Text type = author->type,
         record_type = spell(author->arena, "{ %s, %s, %s }", type, type, type);
    Text record = housing == IN_STRUCT ? new_slot(author, record_type) : NULL;
    unsigned count = has_theme(author, THEME_MEMORY) ? PAIR_VARIABLE : INTEGER_VARIABLES;
    bool pair_has_slot = author->pair_type && housing == IN_SLOTS;
    draft->variables[PAIR_VARIABLE] = (Variable){
        author->pair_type, pair_has_slot ? new_slot(author, author->pair_type) : NULL, ""};
    for (unsigned i = 0; i < PAIR_VARIABLE; i++) {
        Variable *variable = &draft->variables[i];
        *variable = (Variable){.type = i < INTEGER_VARIABLES ? type : "ptr", .tag = ""};
        if (housing == IN_SLOTS && i < count)
            variable->address = new_slot(author, variable->type);
        else if (housing == IN_STRUCT && i < 3)
            variable->address = compute(draft, "getelementptr inbounds %s, ptr %s, i32 0, i32 %u",
                                        record_type, record, i);
        else if (housing == IN_MIXED_PLACES)
            variable->address = far_home(author, signature, i);
        if (author->uses_tbaa && i < INTEGER_VARIABLES)
            variable->tag = ", !tbaa !4";
    }
}

static void start_variables(Author *author, const Signature *signature)
{
    Draft *draft = author->draft;
    author->array = NULL;
    if (has_theme(author, THEME_MEMORY) && chance(author->tape, 40)) {
        author->array_length = 2 + draw(author->tape, 6);
        Text type = spell(author->arena, "[%u x %s]", author->array_length, author->type);
        author->array = new_slot(author, type);
        if (!chance(author->tape, 20))
            perform(draft, "store %s zeroinitializer, ptr %s", type, author->array);
    }
    for (unsigned i = 0; i < INTEGER_VARIABLES; i++) {
        if (i >= signature->integers && draft->variables[i].address && chance(author->tape, 15))
            continue;
        bool is_argument = i < signature->integers || !chance(author->tape, 20);
        write_variable(draft, i,
                       is_argument ? spell(author->arena, "%%a%u", i % signature->integers)
                                   : any_constant(author));
    }
    if (author->pair_type)
        write_variable(draft, PAIR_VARIABLE, "%pair");
    for (unsigned i = 0; has_theme(author, THEME_MEMORY) && i < POINTER_VARIABLES; i++)
        write_variable(draft, INTEGER_VARIABLES + i,
                       i < signature->pointers ? spell(author->arena, "%%p%u", i)
                       : author->array         ? author->array
                                               : global_array(author));
}

static void write_body(Author *author, const Signature *signature)
{
    Draft *draft = author->draft;
    draft->block_count = draft->opened_count = draft->instruction_count = 0;
    author->budget = 2 + (int)draw(author->tape, 7);
    author->label_count = author->placed_labels = author->slot_count = 0;
    author->has_personality = false;
    author->marks_lifetimes = chance(author->tape, 30);
    open_block(draft, new_block(draft));
    house_variables(author, signature);
    start_variables(author, signature);
    if (has_theme(author, THEME_SETJMP) && chance(author->tape, 50))
        setjmp_statement(author);
    statements(author, 40);
    if (has_room(author) && chance(author->tape, has_theme(author, THEME_CALLS) ? 45 : 75))
        loop_statement(author);
    statements(author, 70);
    while (author->placed_labels < author->label_count)
        label_statement(author);
    return_statement(author);
}

static void put_parameters(Buffer *out, Author *author, const Signature *signature)
{
    for (unsigned i = 0; i < signature->integers; i++)
        put(out, spell(author->arena, "%s%s%s %%a%u", i ? ", " : "", author->type,
                       integer_attributes(author, 20), i));
    for (unsigned i = 0; i < signature->pointers; i++) {
        Text attributes = *signature->copy && i + 1 == signature->pointers
                              ? signature->copy
                              : pointer_attributes(author, 20);
        if (chance(author->tape, 8))
            attributes = spell(author->arena, "%s%s", attributes, use_promise(author));
        put(out, spell(author->arena, "%sptr%s%s %%p%u", i + signature->integers ? ", " : "",
                       chance(author->tape, 15) ? " noalias" : "", attributes, i));
    }
    if (author->pair_type)
        put(out, spell(author->arena, ", %s%s %%pair", author->pair_type,
                       chance(author->tape, 20) ? " noundef" : ""));
}

static void put_function(Buffer *out, Author *author, Text common_attributes)
{
    static const Text linkages[] = {"",          "internal ", "internal ",     "internal ",
                                    "internal ", "",          "linkonce_odr ", "weak "};
    static const Text promises[] = {" mustprogress", " mustprogress", " mustprogress",
                                    " willreturn",   " nounwind",     " noinline optnone"};
    const Signature *signature = &author->functions[author->function];
    bool may_be_called = author->function && has_theme(author, THEME_CALLS);
    Text linkage = may_be_called ? PICK(author->tape, linkages) : "";
    Text result = result_attributes(author, signature->result, 15);
    put(out, spell(author->arena, "\ndefine %s%s%s %s(", linkage, result, signature->result,
                   signature->name));
    put_parameters(out, author, signature);
    Text promise =
        chance(author->tape, 35) ? PICK(author->tape, promises) : behaviour_promise(author, 8);
    put(out, spell(author->arena, ")%s%s", promise, common_attributes));
    write_body(author, signature);
    if (author->has_personality)
        put(out, spell(author->arena, " personality ptr %s", personality(author)));
    put(out, " {\n");
    put_draft(out, author->draft);
    put(out, "}\n");
}

/* Few enough bits of arguments, mostly, that every input can be run. */
static Signature any_signature(Author *author, unsigned index)
{
    static const Text copies[] = {" byval([12 x i8]) align 4", " byval(i32) align 2",
                                  " byval([8 x i8])"};
    unsigned second_percent = author->width == 3   ? 70
                              : author->width == 4 ? 25
                              : author->width > 8  ? 70
                                                   : 5;
    Signature signature = {.name = spell(author->arena, "@f%u", index), .result = author->type};
    signature.integers = 1 + chance(author->tape, second_percent);
    if (has_theme(author, THEME_MEMORY))
        signature.pointers = (draw(author->tape, 5) + 1) / 2;
    signature.copy =
        signature.pointers && chance(author->tape, 12) ? PICK(author->tape, copies) : "";
    unsigned kind = draw(author->tape, 8);
    if (kind >= 6 && has_theme(author, THEME_MEMORY))
        signature.result = "ptr";
    else if (kind == 5)
        signature.result = "void";
    else if (kind >= 2 && kind < 5 && author->pair_type)
        signature.result = author->pair_type;
    return signature;
}

static void choose_style(Author *author)
{
    static const uint8_t wide_widths[] = {5,  5,  5,  5,  6,  7,  8,   8,   8,
                                          16, 16, 32, 64, 64, 65, 127, 128, 128};
    static const Target targets[] = {
        {"e", 64, 64},
        {"e-p:32:32", 32, 32},
        {"e-p:16:16", 16, 16},
        {"E-p:32:32", 32, 32},
        {"e-p:32:32:32:16", 32, 16},
        {"e-p:64:64:64:32", 64, 32},
        {"e-A1-G1-P1", 64, 64, true},
        {"E-p1:16:16-p2:16:16-A1-G1-P1", 16, 16, true},
    };
    static const Text pair_forms[] = {"<2 x %s>", "<2 x %s>",    "{ %s, %s }",
                                      "[2 x %s]", "{ %s, ptr }", "{ %s, ptr }"};
    static const uint8_t flag_percents[] = {0, 15, 35, 35, 70};
    static const uint8_t theme_percents[THEME_COUNT] = {45, 35, 40, 20, 25, 30,
                                                        12, 10, 8,  12, 8,  10};
    /* Each further bit doubles both the inputs and the rounds. */
    author->width =
        chance(author->tape, 16) ? PICK(author->tape, wide_widths) : 3 + chance(author->tape, 25);
    author->target = chance(author->tape, 50) ? &PICK(author->tape, targets) : targets;
    author->flag_percent = PICK(author->tape, flag_percents);
    for (unsigned i = 0; i < THEME_COUNT; i++)
        author->themes |= (unsigned)chance(author->tape, theme_percents[i]) << i;
    if (has_theme(author, THEME_HEAP | THEME_THREADS | THEME_CASTS | THEME_STRINGS))
        author->themes |= THEME_MEMORY;
    if (has_theme(author, THEME_SETJMP))
        author->themes |= THEME_OUTSIDE;
    author->uses_tbaa = has_theme(author, THEME_MEMORY) && chance(author->tape, 20);
    author->type = spell(author->arena, "i%u", author->width);
    author->size_type = spell(author->arena, "i%u", author->target->index_width);
    if (has_theme(author, THEME_PAIRS) && author->width <= 64) {
        Text form = pair_forms[draw(author->tape, has_theme(author, THEME_MEMORY) ? 6 : 4)];
        author->pair_type = spell(author->arena, form, author->type, author->type);
    }
}

/* The parts of the generator write for address space 0 alone. The first row that fits counts. */
static Buffer in_other_space(Str text, Arena *arena)
{
    static const Text rows[][2] = {
        {"ptr addrspace", "ptr addrspace"},
        {"elementptr", "elementptr"},
        {"inttoptr", "inttoptr"},
        {"ptrto", "ptrto"},
        {"ptrmask", "ptrmask"},
        {"ptr", "ptr addrspace(1)"},
        {".p0", ".p1"},
        {"global ", "addrspace(1) global "},
        {"constant ", "addrspace(1) constant "},
        {"", ""},
    };
    Buffer out = {.arena = arena};
    while (text.length) {
        unsigned row = 0;
        while (rows[row][0][0] &&
               (rows[row][0][0] != *text.bytes || !str_has_prefix(text, str_of(rows[row][0]))))
            row++;
        put_str(&out, rows[row][0][0] ? str_of(rows[row][1]) : (Str){text.bytes, 1});
        text = str_skip(text, MAX_OF(strlen(rows[row][0]), 1));
    }
    return out;
}

Str generate_module(Tape *tape, Arena *arena)
{
    Author author = {.tape = tape, .arena = arena, .declarations = {.arena = arena}};
    author.draft = NEW_RAW(arena, Draft, 1);
    author.draft->arena = arena;
    tape->position = 0;
    choose_style(&author);
    author.function_count = 1 + draw(tape, has_theme(&author, THEME_CALLS) ? MAX_FUNCTIONS : 2);
    for (unsigned i = 0; i < author.function_count; i++)
        author.functions[i] = any_signature(&author, i);
    bool null_is_valid = has_theme(&author, THEME_MEMORY) && chance(tape, 6);

    Buffer out = {.arena = arena};
    put(&out, spell(arena, "target datalayout = \"%s-i64:64\"\n", author.target->layout));
    for (; author.function < author.function_count; author.function++)
        put_function(&out, &author, null_is_valid ? " null_pointer_is_valid" : "");
    put_char(&out, '\n');
    put_str(&out, buffer_text(&author.declarations));
    if (author.uses_tbaa)
        put(&out, metadata);
    if (author.loop_nodes)
        put(&out, "!9 = !{!\"llvm.loop.mustprogress\"}\n");
    for (unsigned i = 0; i < author.loop_nodes; i++)
        put(&out, spell(arena, "!%u = distinct !{!%u, !9}\n", 10 + i, 10 + i));
    if (author.target->is_in_other_space)
        out = in_other_space(buffer_text(&out), arena);
    return padded(&out);
}
