/* Adds, replaces and removes instructions. New ones have names, so that they take no numbers. One
 * that goes leaves a gap in the numbers; where the dialect forbids that, the rest are renumbered.
 */
#include "ir/dialect.h"
#include "ir/name.h"
#include "text/reread.h"
#include "text/skip.h"
#include "text/writer.h"

typedef struct {
    Writer *writer;
    const Function *function;
    const FunctionEdits *edits;
    Rereading body;
    const EditOperand **replacements; /* by ValueId; null unless it is removed */
    Map new_numbers;                  /* by old number; empty if they all stay */
    bool keeps_numbers;               /* a gap must be filled */
    Str prefix;                       /* of the names of new instructions */
} Surgery;

static bool is_numbered(LocalName name)
{
    return name.bits != NO_NAME.bits && name.bits & NAME_IS_NUMBER;
}

static uint32_t number_of(LocalName name)
{
    return name.bits & ~NAME_IS_NUMBER;
}

static const EditOperand *replacement_of(const Surgery *s, ValueId value)
{
    bool may_have_one = s->replacements && value.index < s->function->instruction_end;
    return may_have_one ? s->replacements[value.index] : NULL;
}

static const EditOperand *surviving(const Surgery *s, const EditOperand *operand)
{
    Heirs heirs = {s->replacements, s->replacements ? s->function->instruction_end : 0};
    return edit_surviving(heirs, operand);
}

static void put_new_name(const Surgery *s, Buffer *out, uint32_t edit)
{
    put_char(out, '%');
    put_str(out, s->prefix);
    put_unsigned(out, edit);
}

static void put_operand(const Surgery *s, Buffer *out, const EditOperand *operand)
{
    operand = surviving(s, operand);
    unsigned width = type_int_width(operand->type);
    if (operand->kind == OPERAND_POISON) {
        put(out, s->writer->module->release < RELEASE_OF_POISON ? "undef" : "poison");
    } else if (operand->kind == OPERAND_INSERTED) {
        put_new_name(s, out, operand->inserted);
    } else if (operand->kind == OPERAND_INT && width == 1) {
        put(out, operand->bits & 1 ? "true" : "false");
    } else if (operand->kind == OPERAND_INT) {
        put_signed(out, int_signed(int_truncate(operand->bits, width), width));
    } else if (s->new_numbers.count && !value_is_constant(s->function, operand->value) &&
               is_numbered(s->function->origins[operand->value.index].name)) {
        LocalName name = s->function->origins[operand->value.index].name;
        put_char(out, '%');
        put_unsigned(out, map_get(&s->new_numbers, number_of(name)));
    } else {
        put_value_name(out, s->function, operand->value);
    }
}

static void put_typed_operand(const Surgery *s, Buffer *out, const EditOperand *operand)
{
    put_char(out, ' ');
    put_type(out, s->writer->module->types, operand->type);
    put_char(out, ' ');
    put_operand(s, out, operand);
}

static void put_memory_operands(const Surgery *s, Buffer *out, const NewInstruction *instruction)
{
    put(out, " [");
    put_unsigned(out, instruction->bytes);
    put(out, " x i8]");
    if (instruction->op == OP_STORE) {
        put(out, " zeroinitializer,");
        put_typed_operand(s, out, &instruction->operands[0]);
    }
    put(out, ", align ");
    put_unsigned(out, (Int)1 << instruction->align_log2);
    uint32_t address_space = s->writer->module->types->layout.alloca_address_space;
    if (instruction->op == OP_ALLOCA && address_space)
        put_format(out, ", addrspace(%u)", address_space);
}

/* From the opcode on, with the debug location of `at`. */
static void put_operation(const Surgery *s, Buffer *out, const NewInstruction *instruction,
                          ValueId at)
{
    Opcode op = instruction->op;
    put(out, op_info[op].spelling);
    put_flags(out, op, dialect_flags(op, instruction->flags, s->writer->module->release));
    if (op == OP_ICMP)
        put_format(out, " %s", predicate_spelling[instruction->predicate]);
    if (op == OP_ALLOCA || op == OP_STORE) {
        put_memory_operands(s, out, instruction);
    } else {
        put_typed_operand(s, out, &instruction->operands[0]);
        put(out, ", ");
        put_operand(s, out, &instruction->operands[1]);
    }
    uint32_t location = s->function->origins[at.index].location;
    if (location != NO_INDEX) {
        Parser *p = &s->writer->parser;
        seek(p, location);
        skip_metadata(p);
        put(out, ", !dbg ");
        put_str(out, (Str){p->start + location, offset_of(p, p->token_end) - location});
    }
}

/* The start of the line, if only blanks stand before `start` on it; otherwise `start`. */
static const char *with_indentation(const char *start)
{
    const char *line = start;
    while (line[-1] == ' ' || line[-1] == '\t')
        line--;
    return line[-1] == '\n' ? line : start;
}

/* New lines go before the instruction's line, if nothing else comes first on it. */
static void insert_before(const Surgery *s, uint32_t index)
{
    Writer *w = s->writer;
    const Edit *edit = &s->edits->items[index];
    const char *start = instruction_start(w, edit->at), *line = with_indentation(start);
    Buffer *out = patch(w, line, line);
    if (edit->kind == EDIT_TEXT) {
        put_lines(w, out, edit->text);
        return;
    }
    put_str(out, (Str){line, (size_t)(start - line)});
    if (edit->instruction->op != OP_STORE) {
        put_new_name(s, out, index);
        put(out, " = ");
    }
    put_operation(s, out, edit->instruction, edit->at);
    put_str(out, w->line_end);
}

static const char *end_of(const Surgery *s, ValueId instruction)
{
    uint32_t position = instruction.index - s->function->argument_count;
    return s->writer->parser.start + s->body.ends.items[position];
}

static Buffer *patch_operation(const Surgery *s, ValueId instruction)
{
    seek_operation(s->writer, instruction);
    return patch(s->writer, s->writer->parser.at, end_of(s, instruction));
}

/* Where its number must stay, a phi stays with it, unused, and anything else becomes a no-op. */
static void remove_instruction(const Surgery *s, ValueId instruction)
{
    /* The indentation of the next line stays: something may be inserted before it. */
    const char *start = instruction_start(s->writer, instruction), *end = end_of(s, instruction);
    end += strspn(end, " \t\r");
    if (*end == '\n' && with_indentation(start)[-1] == '\n') {
        start = with_indentation(start);
        end++;
    }
    if (!s->keeps_numbers || !is_numbered(s->function->origins[instruction.index].name))
        patch(s->writer, start, end);
    else if (value_at(s->function, instruction)->op != OP_PHI)
        put(patch_operation(s, instruction), "add i1 false, false");
}

static void give_number(Surgery *s, LocalName name, Arena *arena)
{
    uint32_t number = s->new_numbers.count;
    if (is_numbered(name))
        *map_entry(&s->new_numbers, arena, number_of(name)) = number;
}

static void renumber(Surgery *s, Arena *arena)
{
    const Function *function = s->function;
    for (uint32_t i = 0; i < function->instruction_end; i++) {
        BlockId block = function->values[i].block;
        if (id_exists(block) && block_at(function, block)->first == i)
            give_number(s, block_at(function, block)->name, arena);
        if (!s->replacements[i])
            give_number(s, function->origins[i].name, arena);
    }
}

/* A `blockaddress` anywhere in the module may name this function's blocks by their numbers. */
static void plan_removals(Surgery *s, Arena *arena)
{
    const Module *module = s->writer->module;
    bool leaves_gap = false;
    s->replacements = NEW(arena, const EditOperand *, s->function->instruction_end);
    for (uint32_t i = 0; i < s->edits->count; i++) {
        const Edit *edit = &s->edits->items[i];
        if (edit->kind == EDIT_REMOVE) {
            static const EditOperand unused = {.kind = OPERAND_POISON};
            s->replacements[edit->at.index] = edit->replacement ? edit->replacement : &unused;
            leaves_gap |= is_numbered(s->function->origins[edit->at.index].name);
        }
    }
    if (!leaves_gap ||
        (module->release >= RELEASE_OF_NUMBER_GAPS && !s->body.has_unwritten_numbers))
        return;
    s->keeps_numbers = atomic_load(&text_module(module)->traits) & TRAIT_BLOCK_ADDRESSES &&
                       atomic_load(&module->globals[s->function->global.index].has_hidden_use);
    if (!s->keeps_numbers)
        renumber(s, arena);
}

static void patch_mention(const Surgery *s, Mention mention)
{
    Writer *w = s->writer;
    const char *name = w->parser.start + mention.name.start,
               *end = w->parser.start + mention.name.end;
    const EditOperand *replacement = replacement_of(s, mention.value);
    if (replacement) {
        if (name - 1 != instruction_start(w, mention.value))
            put_operand(s, patch(w, name - 1, end), replacement);
    } else if (s->new_numbers.count && name + strspn(name, "0123456789") == end) {
        uint64_t old = parse_number_at(&w->parser, name);
        uint32_t number = map_get(&s->new_numbers, old);
        if (number != old && number != MAP_ABSENT)
            put_unsigned(patch(w, name, end), number);
    }
}

/* `irf.`, with more dots than any such name in the function has. */
static Str fresh_prefix(const Writer *w, Arena *arena)
{
    const char *at = w->parser.start + w->function->offset;
    const char *end = w->parser.start + text_function(w->function)->body.end;
    size_t longest = 0;
    while ((at = memmem(at, (size_t)(end - at), "irf.", strlen("irf.")))) {
        at += strlen("irf");
        longest = MAX_OF(longest, strspn(at, "."));
    }
    Buffer prefix = {.arena = arena};
    put(&prefix, "irf");
    for (size_t i = 0; i <= longest; i++)
        put_char(&prefix, '.');
    return buffer_text(&prefix);
}

static bool has_edit(const FunctionEdits *edits, EditKind kind)
{
    for (uint32_t i = 0; i < edits->count; i++)
        if (edits->items[i].kind == kind)
            return true;
    return false;
}

void patch_instructions(Writer *w, const FunctionEdits *edits, Arena scratch)
{
    Surgery s = {.writer = w, .function = w->function, .edits = edits};
    if (has_edit(edits, EDIT_INSERT))
        s.prefix = fresh_prefix(w, &scratch);
    if (has_edit(edits, EDIT_REMOVE) || has_edit(edits, EDIT_REPLACE)) {
        s.body = text_reread(w->function, true, &scratch);
        plan_removals(&s, &scratch);
    }
    for (uint32_t i = 0; i < edits->count; i++) {
        const Edit *edit = &edits->items[i];
        if (edit->kind == EDIT_INSERT || edit->kind == EDIT_TEXT)
            insert_before(&s, i);
        else if (edit->kind == EDIT_REMOVE)
            remove_instruction(&s, edit->at);
        else if (edit->kind == EDIT_REPLACE && !replacement_of(&s, edit->at))
            put_operation(&s, patch_operation(&s, edit->at), edit->instruction, edit->at);
    }
    for (uint32_t i = 0; i < s.body.mentions.count; i++)
        patch_mention(&s, s.body.mentions.items[i]);
}
