/* Decodes metadata on demand. A MetaId is the offset of a node's text. */
#include "ir/name.h"
#include "text/reread.h"
#include "text/skip.h"
#include "text/types.h"

static const struct {
    const char *spelling;
    MetaKind kind;
} node_kinds[] = {
    {"DILocation", META_LOCATION},      {"DIFile", META_FILE},
    {"DISubprogram", META_SUBPROGRAM},  {"DILexicalBlock", META_BLOCK},
    {"DILexicalBlockFile", META_BLOCK}, {"DILocalVariable", META_VARIABLE},
    {"DIDerivedType", META_ALIAS},      {"DICompositeType", META_RECORD},
};

static MetaKind parse_derived_tag(Parser *p)
{
#define AS_ROW(spelling, number, kind) {spelling, kind},
    static const struct {
        const char *spelling;
        MetaKind kind;
    } tags[] = {IRF_DERIVED_TAGS(AS_ROW)};
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        if (accept_str(p, str_of(tags[i].spelling)))
            return tags[i].kind;
    return META_ALIAS;
}

/* NO_META for `null`, a string, or a node that is not defined. */
static MetaId parse_link(Parser *p)
{
    accept_word(p, "distinct");
    const char *at = p->at;
    if (accept_word(p, "null"))
        return NO_META;
    if (at[0] == '!' && is_digit(at[1]))
        return text_node_numbered(p->text, parse_number_at(p, at + 1));
    skip_metadata(p);
    return at[1] == '"' ? NO_META : (MetaId){offset_of(p, at)};
}

static Str parse_unescaped(Parser *p)
{
    return name_unescape(parse_string(p), p->keep);
}

static MetaItem parse_integer_item(Parser *p)
{
    uint64_t width = parse_number_at(p, p->at + 1);
    MetaItem item = {.node = NO_META};
    if (width - 1 < INT_MAX_WIDTH && (at_integer(p) || at_word(p, "true") || at_word(p, "false"))) {
        Int bits = at_integer(p) ? parse_integer(p) : accept_word(p, "true");
        accept_word(p, "false");
        item.kind = ITEM_INT;
        item.width = (unsigned)width;
        item.integer = int_truncate(bits, item.width);
    }
    return item;
}

static MetaItem parse_item(Parser *p)
{
    MetaItem item = {.node = NO_META};
    if (starts_with(p->at, "!\"")) {
        p->at++;
        item.kind = ITEM_STRING;
        item.string = parse_unescaped(p);
    } else if (*p->at == '!') {
        item.node = parse_link(p);
        item.kind = id_exists(item.node) ? ITEM_NODE : ITEM_OTHER;
    } else if (at_integer_type(p)) {
        item = parse_integer_item(p);
    }
    skip_to_comma(p);
    return item;
}

static void parse_tuple(Parser *p, MetaNode *node)
{
    VEC(MetaItem) items = {0};
    while (list_goes_on(p, '}', items.count))
        vec_push(p->keep, &items, parse_item(p));
    node->kind = META_TUPLE;
    node->items = items.items;
    node->item_count = items.count;
}

static void parse_field(Parser *p, MetaNode *node)
{
    Str key = {p->at, (size_t)(scan_bare(p->at) - p->at)};
    skip_token(p);
    expect_char(p, ':');
    if (str_equal(key, STR("line")))
        node->line = (uint32_t)parse_number(p);
    else if (str_equal(key, STR("column")))
        node->column = (uint32_t)parse_number(p);
    else if (str_equal(key, STR("scope")))
        node->scope = parse_link(p);
    else if (str_equal(key, STR("inlinedAt")))
        node->inlined_at = parse_link(p);
    else if (str_equal(key, STR("file")))
        node->file = parse_link(p);
    else if (str_equal(key, STR("name")) || str_equal(key, STR("filename")))
        node->name = parse_unescaped(p);
    else if (str_equal(key, STR("linkageName")))
        node->linkage_name = parse_unescaped(p);
    else if (str_equal(key, STR("directory")))
        node->directory = parse_unescaped(p);
    else if (str_equal(key, node->kind == META_VARIABLE ? STR("type") : STR("baseType")))
        node->type = parse_link(p);
    else if (str_equal(key, STR("elements")))
        node->elements = parse_link(p);
    else if (str_equal(key, STR("offset")))
        node->offset = is_digit(*p->at) ? parse_number(p) : UINT64_MAX;
    else if (str_equal(key, STR("tag")) && node->kind == META_ALIAS)
        node->kind = parse_derived_tag(p);
    skip_to_comma(p);
}

typedef struct {
    Parser parser;
    MetaNode *node;
} Decoding;

static void decode(void *context)
{
    Parser *p = &((Decoding *)context)->parser;
    MetaNode *node = ((Decoding *)context)->node;
    accept_word(p, "distinct");
    expect_char(p, '!');
    if (accept_char(p, '{')) {
        parse_tuple(p, node);
        return;
    }
    for (size_t i = 0; i < COUNT_OF(node_kinds) && node->kind == META_OTHER; i++)
        if (*p->at == 'D' && accept_str(p, str_of(node_kinds[i].spelling)))
            node->kind = node_kinds[i].kind;
    if (node->kind == META_OTHER)
        return;
    expect_char(p, '(');
    for (size_t count = 0; list_goes_on(p, ')', count); count++)
        parse_field(p, node);
    if (node->kind == META_BLOCK)
        node->line = node->column = 0;
}

static bool read_node(const Module *module, MetaId id, MetaNode *node, Arena *arena)
{
    *node = EMPTY_META_NODE;
    if (!id_exists(id))
        return false;
    Decoding decoding = {parser_at(module, id.index, arena, arena), node};
    return parser_attempt(arena->trap, decode, &decoding);
}

NodeList text_listed_nodes(const Module *module, const NodeList *tuples, Arena *arena)
{
    NodeList listed = {0};
    Map seen = {0};
    for (uint32_t i = 0; i < tuples->count; i++) {
        MetaNode tuple;
        read_node(module, tuples->items[i], &tuple, arena);
        for (const MetaItem *item = tuple.items; item && item < tuple.items + tuple.item_count;
             item++) {
            uint32_t *entry = map_entry(&seen, arena, item->node.index);
            if (*entry == MAP_ABSENT && item->kind == ITEM_NODE)
                vec_push(arena, &listed, item->node);
            *entry = 0;
        }
    }
    return listed;
}

/* The node that the text at `offset`, which has been read before, names or spells. */
static MetaId node_at(const Module *module, uint32_t offset, Arena *arena)
{
    Parser p = parser_at(module, offset, arena, arena);
    return *p.at == '!' ? parse_link(&p) : NO_META;
}

static bool read_location(const Function *function, uint32_t location, MetaNode *node, Arena *arena)
{
    const Module *module = function->module;
    return location != NO_INDEX &&
           read_node(module, node_at(module, location, arena), node, arena) &&
           node->kind == META_LOCATION;
}

static bool is_empty_expression(const Module *module, MetaId id)
{
    return id_exists(id) && starts_with(module->input.bytes + id.index, "!DIExpression()");
}

typedef struct {
    const Function *function;
    Arena *arena;
    VEC(DebugBinding) found;
} BindingSearch;

static void find_bindings(void *context)
{
    BindingSearch *search = context;
    const Module *module = search->function->module;
    Rereading body = text_reread(search->function, false, search->arena);
    for (uint32_t i = 0; i < body.records.count; i++) {
        const DebugRecord *record = &body.records.items[i];
        MetaId variable = node_at(module, record->variable, search->arena);
        if (id_exists(record->local) && id_exists(variable) &&
            is_empty_expression(module, node_at(module, record->expression, search->arena)))
            vec_push(search->arena, &search->found,
                     (DebugBinding){record->local, variable, record->is_address});
    }
}

static DebugBindings read_bindings(const Function *function, Arena *arena)
{
    BindingSearch search = {function, arena, {0}};
    if (!function->is_defined || !parser_attempt(arena->trap, find_bindings, &search))
        return (DebugBindings){0};
    return (DebugBindings){search.found.items, search.found.count};
}

/* Where the instruction after the one at `origin` starts, or else the body's closing brace. */
static const char *bound_of(const Function *function, Origin origin)
{
    uint32_t low = function->argument_count, high = function->instruction_end;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        if (function->origins[middle].offset > origin.offset)
            high = middle;
        else
            low = middle + 1;
    }
    const char *input = function->module->input.bytes;
    if (low == function->instruction_end)
        return input + text_function(function)->body.end - 1;
    return input + function->offset + function->origins[low].offset;
}

/* Its first line. */
static Str instruction_text(const Function *function, Origin origin)
{
    function = function_at(function->module, function->id);
    const char *start = function->module->input.bytes + function->offset + origin.offset;
    const char *bound = bound_of(function, origin), *at = start, *end = start;
    for (size_t depth = 0; at < bound && !strchr(";\r\n", *at);) {
        if (!depth && (starts_with(at, ", !") || starts_with(at, ",!") || starts_with(at, "#dbg_")))
            break;
        depth += (size_t)((*at == '(') - (*at == ')'));
        const char *next = *at == '"' ? scan_string(at, bound) : at + 1;
        if (*at != ' ' && *at != '\t')
            end = next ? next : at;
        at = next ? next : bound;
    }
    return (Str){start, (size_t)(end - start)};
}

const LazyReader text_lazy_reader = {read_node, read_location, read_bindings, instruction_text};
