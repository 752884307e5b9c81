#include "source/place.h"

#include "support/printable.h"

static Place place_in_scope(const Module *module, Place place, Arena *arena)
{
    MetaNode scope, file;
    if (!meta_read(module, place.scope, &scope, arena) ||
        !meta_read(module, scope.file, &file, arena) || file.kind != META_FILE)
        return NO_PLACE;
    place.file = file.name;
    place.directory = file.directory;
    return place;
}

static Place place_of_location(const Module *module, const MetaNode *location, Arena *arena)
{
    if (location->kind != META_LOCATION || location->line == 0)
        return NO_PLACE;
    Place place = {.line = location->line,
                   .column = location->column,
                   .scope = location->scope,
                   .inlined_at = location->inlined_at};
    return place_in_scope(module, place, arena);
}

Place place_of_function(const Function *function, Arena *arena)
{
    MetaNode node;
    if (!meta_read(function->module, function->subprogram, &node, arena) ||
        node.kind != META_SUBPROGRAM || node.line == 0)
        return NO_PLACE;
    Place place = {.line = node.line, .scope = function->subprogram, .inlined_at = NO_META};
    return place_in_scope(function->module, place, arena);
}

Place place_of_value(const Function *function, ValueId value, Arena *arena)
{
    if (value_is_argument(function, value))
        return place_of_function(function, arena);
    if (value_is_constant(function, value))
        return NO_PLACE;
    uint32_t location = function->origins[value.index].location;
    MetaNode node;
    if (location == NO_INDEX || !function->module->lazy->location(function, location, &node, arena))
        return NO_PLACE;
    return place_of_location(function->module, &node, arena);
}

/* Clang puts the place of the `for` or `while` in the loop's metadata, after the node itself. */
static Place place_in_loop_metadata(const Module *module, MetaId id, Arena *arena)
{
    MetaNode tuple, item;
    if (!meta_read(module, id, &tuple, arena))
        return NO_PLACE;
    for (uint32_t i = 1; i < tuple.item_count; i++)
        if (tuple.items[i].kind == ITEM_NODE &&
            meta_read(module, tuple.items[i].node, &item, arena) && item.kind == META_LOCATION)
            return place_of_location(module, &item, arena);
    return NO_PLACE;
}

Place place_of_loop(const Function *function, const Flow *flow, LoopId id, Arena *arena)
{
    Place place = NO_PLACE;
    if (!id_exists(function->subprogram))
        return place;
    const Loop *loop = loop_at(&flow->loops, id);
    for (uint32_t i = 0; i < loop->latches.count && !place.line; i++) {
        MetaId metadata = block_at(function, loop->latches.items[i])->loop_metadata;
        place = place_in_loop_metadata(function->module, metadata, arena);
    }
    /* Failing that, the test that ends it says more than the first thing that it does. */
    if (!place.line && loop->exit_count)
        place = place_of_value(function, block_terminator(function, loop->exits[0].from), arena);
    const Block *header = block_at(function, loop->header);
    for (ValueId value = {header->first}; value.index < header->end && !place.line; value.index++)
        place = place_of_value(function, value, arena);
    return place;
}

void put_place(Buffer *out, Place place)
{
    put_printable(out, place.file);
    put_char(out, ':');
    put_unsigned(out, place.line);
}

void put_short_place(Buffer *out, Place place)
{
    const char *slash =
        place.file.length ? memrchr(place.file.bytes, '/', place.file.length) : NULL;
    if (slash)
        place.file = str_skip(place.file, (size_t)(slash - place.file.bytes) + 1);
    put_place(out, place);
}

/* Cuts `:41` off the end, and gives the number; 0, with nothing cut, if there is none. */
static uint32_t cut_number(Str *text)
{
    enum { MOST_DIGITS = 9 };
    const char *colon = text->length ? memrchr(text->bytes, ':', text->length) : NULL;
    if (!colon || colon == text->bytes)
        return 0;
    Str digits = str_skip(*text, (size_t)(colon - text->bytes) + 1);
    uint32_t number = 0;
    for (size_t i = 0; i < digits.length; i++) {
        if (digits.bytes[i] < '0' || digits.bytes[i] > '9' || i == MOST_DIGITS)
            return 0;
        number = number * 10 + (uint32_t)(digits.bytes[i] - '0');
    }
    text->length -= number ? digits.length + 1 : 0;
    return number;
}

bool source_line_parse(Str text, SourceLine *line)
{
    uint32_t last = cut_number(&text), before = cut_number(&text);
    *line = before ? (SourceLine){text, before, last} : (SourceLine){text, last, 0};
    return last > 0;
}

static Str without_leading_dots(Str path)
{
    while (str_has_prefix(path, STR("./")) || str_has_prefix(path, STR("../")))
        path = str_skip(path, path.bytes[1] == '/' ? 2 : 3);
    return path;
}

static bool path_ends_with(Str path, Str end)
{
    if (end.length > path.length || !str_equal(str_skip(path, path.length - end.length), end))
        return false;
    char before = end.length < path.length ? path.bytes[path.length - end.length - 1] : '/';
    return before == '/' || before == '\\';
}

bool place_is_on(Place place, SourceLine line)
{
    Str known = without_leading_dots(place.file), given = without_leading_dots(line.file);
    if (place.line != line.line || (line.column && place.column != line.column))
        return false;
    if (path_ends_with(known, given))
        return true;
    /* The user may also give more of the path than the compiler got. */
    return given.length > known.length && path_ends_with(given, known) &&
           path_ends_with(place.directory, (Str){given.bytes, given.length - known.length - 1});
}
