#include "generate/draft.h"

#include <stdarg.h>

/* A stand-in is this byte, then its block and its variable, each as a byte above '0'. */
enum { STAND_IN = '\1', STAND_IN_LENGTH = 3 };

/* `put_format` does the same, but the generator would spend most of its time there. */
static void put_list(Buffer *out, const char *format, va_list arguments)
{
    for (const char *mark; (mark = strchr(format, '%')); format = mark + 2) {
        put_str(out, (Str){format, (size_t)(mark - format)});
        if (mark[1] == 's')
            put(out, va_arg(arguments, Text));
        else if (mark[1] == 'u')
            put_unsigned(out, va_arg(arguments, unsigned));
        else
            put_char(out, '%');
    }
    put(out, format);
}

Text spell(Arena *arena, const char *format, ...)
{
    char room[200];
    Buffer out = {.bytes = room, .capacity = sizeof room, .arena = arena};
    va_list arguments;
    va_start(arguments, format);
    put_list(&out, format, arguments);
    va_end(arguments);
    return str_copy(arena, buffer_text(&out)).bytes;
}

static void add_line(Draft *draft, Text name, const char *format, va_list arguments)
{
    Buffer *out = &draft->blocks[draft->current].lines;
    draft->instruction_count++;
    put(out, "  ");
    if (name) {
        put(out, name);
        put(out, " = ");
    }
    put_list(out, format, arguments);
    put_char(out, '\n');
}

Text compute(Draft *draft, const char *format, ...)
{
    Text name = spell(draft->arena, "%%t%u", draft->instruction_count);
    va_list arguments;
    va_start(arguments, format);
    add_line(draft, name, format, arguments);
    va_end(arguments);
    return name;
}

void perform(Draft *draft, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    add_line(draft, NULL, format, arguments);
    va_end(arguments);
}

static Text last_value(Draft *draft, unsigned index, unsigned variable)
{
    DraftBlock *block = &draft->blocks[index];
    if (!block->last[variable]) {
        char stand_in[] = {STAND_IN, (char)('0' + index), (char)('0' + variable), 0};
        block->last[variable] = block->phis[variable] =
            NEW_COPY(draft->arena, char, stand_in, sizeof stand_in);
    }
    return block->last[variable];
}

Text read_variable(Draft *draft, unsigned variable)
{
    const Variable *home = &draft->variables[variable];
    if (home->address)
        return compute(draft, "load %s, ptr %s%s", home->type, home->address, home->tag);
    return last_value(draft, draft->current, variable);
}

void write_variable(Draft *draft, unsigned variable, Text value)
{
    const Variable *home = &draft->variables[variable];
    if (home->address)
        perform(draft, "store %s %s, ptr %s%s", home->type, value, home->address, home->tag);
    else
        draft->blocks[draft->current].last[variable] = value;
}

unsigned new_block(Draft *draft)
{
    assert(draft->block_count < MAX_BLOCKS);
    draft->blocks[draft->block_count] = (DraftBlock){.lines = {.arena = draft->arena}};
    return draft->block_count++;
}

void open_block(Draft *draft, unsigned block)
{
    draft->current = draft->order[draft->opened_count++] = block;
}

Text edge_to(Draft *draft, unsigned block)
{
    vec_push(draft->arena, &draft->blocks[block].predecessors, draft->current);
    return spell(draft->arena, "label %%b%u", block);
}

void go_to(Draft *draft, unsigned block, Text suffix)
{
    perform(draft, "br %s%s", edge_to(draft, block), suffix);
}

void branch(Draft *draft, Text condition, unsigned if_true, unsigned if_false, Text suffix)
{
    Text first = edge_to(draft, if_true), second = edge_to(draft, if_false);
    perform(draft, "br i1 %s, %s, %s%s", condition, first, second, suffix);
}

static Text resolve(const Draft *draft, Text value)
{
    while (value[0] == STAND_IN && draft->blocks[value[1] - '0'].aliases[value[2] - '0'])
        value = draft->blocks[value[1] - '0'].aliases[value[2] - '0'];
    return value;
}

/* Gives the stand-in an alias if all its edges bring one value. Asking for those values may make
 * more stand-ins; that counts as a change too. */
static bool simplify_phi(Draft *draft, DraftBlock *block, unsigned variable)
{
    Text only = NULL;
    bool has_two = false, has_grown = false;
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        unsigned source = block->predecessors.items[i];
        has_grown |= !draft->blocks[source].last[variable];
        Text value = resolve(draft, last_value(draft, source, variable));
        if (value != block->phis[variable]) {
            has_two |= only && strcmp(only, value) != 0;
            only = value;
        }
    }
    if (has_two || (only && block->kept_phis >> variable & 1))
        return has_grown;
    block->aliases[variable] = only ? only : "undef";
    return true;
}

static void simplify_phis(Draft *draft)
{
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = draft->opened_count; i-- > 0;) {
            DraftBlock *block = &draft->blocks[draft->order[i]];
            for (unsigned variable = 0; variable < VARIABLES; variable++)
                if (block->phis[variable] && !block->aliases[variable])
                    changed |= simplify_phi(draft, block, variable);
        }
    }
}

static void need_value(Draft *draft, Text value)
{
    value = resolve(draft, value);
    if (value[0] != STAND_IN)
        return;
    DraftBlock *block = &draft->blocks[value[1] - '0'];
    unsigned variable = (unsigned)(value[2] - '0');
    if (block->needed_phis >> variable & 1)
        return;
    block->needed_phis |= 1 << variable;
    for (uint32_t i = 0; i < block->predecessors.count; i++)
        need_value(draft, draft->blocks[block->predecessors.items[i]].last[variable]);
}

static void put_value(Buffer *out, const Draft *draft, Text value)
{
    value = resolve(draft, value);
    if (value[0] != STAND_IN) {
        put(out, value);
        return;
    }
    put(out, "%v");
    put_char(out, value[2]);
    put_char(out, '.');
    put_unsigned(out, (unsigned)(value[1] - '0'));
}

static void put_phi(Buffer *out, const Draft *draft, const DraftBlock *block, unsigned variable)
{
    put(out, "  ");
    put_value(out, draft, block->phis[variable]);
    put(out, " = phi ");
    put(out, draft->variables[variable].type);
    for (uint32_t i = 0; i < block->predecessors.count; i++) {
        put(out, i ? ", [ " : " [ ");
        put_value(out, draft, draft->blocks[block->predecessors.items[i]].last[variable]);
        put(out, ", %b");
        put_unsigned(out, block->predecessors.items[i]);
        put(out, " ]");
    }
    put_char(out, '\n');
}

/* The next stand-in of a block's lines, or null. */
static Text find_stand_in(const DraftBlock *block, Text from)
{
    return memchr(from, STAND_IN, (size_t)(block->lines.bytes + block->lines.length - from));
}

void put_draft(Buffer *out, Draft *draft)
{
    simplify_phis(draft);
    for (unsigned i = 0; i < draft->opened_count; i++) {
        const DraftBlock *block = &draft->blocks[draft->order[i]];
        for (Text at = block->lines.bytes; (at = find_stand_in(block, at)); at += STAND_IN_LENGTH)
            need_value(draft, at);
    }
    for (unsigned i = 0; i < draft->opened_count; i++) {
        const DraftBlock *block = &draft->blocks[draft->order[i]];
        put_char(out, 'b');
        put_unsigned(out, draft->order[i]);
        put(out, ":\n");
        for (unsigned variable = 0; variable < VARIABLES; variable++)
            if (block->needed_phis >> variable & 1)
                put_phi(out, draft, block, variable);
        Text done = block->lines.bytes;
        for (Text at; (at = find_stand_in(block, done)); done = at + STAND_IN_LENGTH) {
            put_str(out, (Str){done, (size_t)(at - done)});
            put_value(out, draft, at);
        }
        put_str(out, str_skip(buffer_text(&block->lines), (size_t)(done - block->lines.bytes)));
    }
}
