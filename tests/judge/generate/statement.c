/* Statements other than loops. Each starts and ends in an open block, and values pass from one to
 * the next only through variables. */
#include "generate/author.h"

/* In a way that makes poison, or some values, undefined; or that just shows the value. */
void use_value(Author *author, Text value)
{
    unsigned kind = draw(author->tape, 8);
    if (kind >= 6 && has_theme(author, THEME_MEMORY))
        load_element(author, kind == 6 ? array_element(author, value)
                                       : element_address(author, pointer(author, 0), value));
    else if (kind == 5)
        binary(author, "udiv", "", "1",
               chance(author->tape, 50) ? value : binary(author, "or", "", value, "1"));
    else if (kind >= 2 && has_theme(author, THEME_OUTSIDE))
        perform(author->draft, "call void %s(%s %s)", outsider(author, SINK), author->type, value);
    else
        write_variable(author->draft, free_variable(author), value);
}

void keep_pointer(Author *author, Text value)
{
    unsigned variable = pointer_variable(author);
    if (!(author->locked >> variable & 1))
        write_variable(author->draft, variable, value);
}

/* Any later call that need not return may come back here. */
void setjmp_statement(Author *author)
{
    static const Text behaviours[] = {
        " returns_twice", " nounwind returns_twice",
        " nounwind returns_twice willreturn nofree nosync memory(inaccessiblemem: readwrite)"};
    Text callee = declared(author, "@checkpoint", author->type, "", PICK(author->tape, behaviours));
    Text result = compute(author->draft, "call %s %s()", author->type, callee);
    write_variable(author->draft, free_variable(author), result);
}

void return_statement(Author *author)
{
    Text result = author->functions[author->function].result;
    if (result[0] == 'v')
        perform(author->draft, "ret void");
    else
        perform(author->draft, "ret %s %s", result,
                result[0] == 'p'   ? pointer(author, 1)
                : result[0] == 'i' ? integer(author, chance(author->tape, 50))
                                   : pair(author, 1));
}

static void unwind(Author *author)
{
    author->has_personality = true;
    perform(author->draft, "resume { ptr, i32 } zeroinitializer");
}

static unsigned any_label(Author *author)
{
    unsigned label = draw(author->tape, MAX_LABELS);
    if (label >= author->label_count) {
        label = author->label_count++;
        author->labels[label] = new_block(author->draft);
    }
    return author->labels[label];
}

void label_statement(Author *author)
{
    if (author->placed_labels == MAX_LABELS)
        return;
    if (author->placed_labels == author->label_count)
        author->labels[author->label_count++] = new_block(author->draft);
    unsigned block = author->labels[author->placed_labels++];
    go_to(author->draft, block, "");
    open_block(author->draft, block);
}

/* Where a `break`, `continue` or `goto` leads; NO_TARGET for a way out of the function. */
static unsigned jump_target(Author *author)
{
    unsigned kind = draw(author->tape, 10);
    Enclosing *loop = author->loop;
    if (kind >= 7 && has_theme(author, THEME_JUMPS))
        return any_label(author);
    if (!loop || kind == 0)
        return NO_TARGET;
    if (kind == 6)
        return loop->header;
    if (kind >= 4 && loop->step == NO_TARGET)
        loop->step = new_block(author->draft);
    return kind >= 4 ? loop->step : loop->exit;
}

static void leave_function(Author *author)
{
    unsigned kind = draw(author->tape, 12);
    if (kind == 9 && has_theme(author, THEME_OUTSIDE)) {
        unwind(author);
        return;
    }
    if (kind < 8) {
        return_statement(author);
        return;
    }
    if (kind == 10 && has_theme(author, THEME_OUTSIDE))
        perform(author->draft, "call void %s()",
                outsider(author, chance(author->tape, 30) ? NOTIFY : STOP));
    if (kind == 11)
        perform(author->draft, "call void %s()", intrinsic(author, "trap", "void", ""));
    perform(author->draft, "unreachable");
}

static void jump_statement(Author *author)
{
    Draft *draft = author->draft;
    Text test = condition(author, 1);
    unsigned target = jump_target(author), next = new_block(draft);
    unsigned taken = target == NO_TARGET ? new_block(draft) : target;
    Text metadata = author->loop && target == author->loop->header ? author->loop->metadata : "";
    bool swaps = chance(author->tape, 50);
    branch(draft, test, swaps ? next : taken, swaps ? taken : next, metadata);
    if (target == NO_TARGET) {
        open_block(draft, taken);
        leave_function(author);
    }
    open_block(draft, next);
}

static void arm(Author *author, unsigned block, unsigned next)
{
    open_block(author->draft, block);
    statement(author);
    statements(author, 25);
    go_to(author->draft, next, "");
}

static void if_statement(Author *author)
{
    Draft *draft = author->draft;
    Text test = condition(author, 1);
    unsigned first = new_block(draft), join = new_block(draft);
    unsigned second = chance(author->tape, 40) ? new_block(draft) : join;
    bool swaps = chance(author->tape, 30);
    branch(draft, test, swaps ? second : first, swaps ? first : second, "");
    arm(author, first, join);
    if (second != join)
        arm(author, second, join);
    open_block(draft, join);
}

static void switch_statement(Author *author)
{
    Draft *draft = author->draft;
    Text value = integer(author, 1), cases = "";
    unsigned targets[] = {new_block(draft), new_block(draft), new_block(draft), 0};
    targets[3] = author->loop ? author->loop->exit : targets[0];
    Text fallback = edge_to(draft, PICK(author->tape, targets));
    int64_t number = (int64_t)draw(author->tape, 4) - 2;
    for (unsigned i = 1 + draw(author->tape, 3); i > 0; i--) {
        number += 1 + draw(author->tape, 2);
        cases = spell(author->arena, "%s %s %s, %s", cases, author->type, constant(author, number),
                      edge_to(draft, PICK(author->tape, targets)));
    }
    perform(draft, "switch %s %s, %s [%s ]", author->type, value, fallback, cases);
    arm(author, targets[1], targets[chance(author->tape, 25) ? 2 : 0]);
    arm(author, targets[2], targets[0]);
    open_block(draft, targets[0]);
}

/* Returns the result, which is good in the block that is then open. */
static Text call_or_invoke(Author *author, Text result, Text call)
{
    Draft *draft = author->draft;
    unsigned next = NO_TARGET, pad = NO_TARGET;
    Text line = spell(author->arena, "call %s %s", result, call), value = NULL;
    if (has_theme(author, THEME_OUTSIDE) && chance(author->tape, 20)) {
        Text normal = edge_to(draft, next = new_block(draft));
        line = spell(author->arena, "invoke %s %s to %s unwind %s", result, call, normal,
                     edge_to(draft, pad = new_block(draft)));
    }
    if (result[0] == 'v')
        perform(draft, "%s", line);
    else
        value = compute(draft, "%s", line);
    if (pad == NO_TARGET)
        return value;
    author->has_personality = true;
    open_block(draft, pad);
    compute(draft, "landingpad { ptr, i32 } catch ptr null");
    unsigned target = jump_target(author);
    if (target != NO_TARGET)
        go_to(draft, target, "");
    else if (chance(author->tape, 50))
        unwind(author);
    else
        return_statement(author);
    open_block(draft, next);
    return value;
}

static Text call_arguments(Author *author, const Signature *callee)
{
    Text text = "";
    for (unsigned i = 0; i < callee->integers + callee->pointers; i++) {
        bool is_pointer = i >= callee->integers;
        Text value = is_pointer                 ? pointer(author, 1)
                     : chance(author->tape, 30) ? any_constant(author)
                                                : integer(author, 1);
        Text attributes =
            is_pointer ? pointer_attributes(author, 8) : integer_attributes(author, 8);
        if (*callee->copy && i + 1 == callee->integers + callee->pointers)
            attributes = callee->copy;
        text = spell(author->arena, "%s%s%s%s %s", text, i ? ", " : "",
                     is_pointer ? "ptr" : author->type, attributes, value);
    }
    return author->pair_type
               ? spell(author->arena, "%s, %s %s", text, author->pair_type, pair(author, 1))
               : text;
}

/* Mostly of a later function. Recursion is mostly behind a test. */
static void call_statement(Author *author)
{
    Draft *draft = author->draft;
    unsigned later = author->function_count - author->function - 1, join = NO_TARGET;
    bool may_recurse = chance(author->tape, later ? 10 : 25);
    if (!later && !may_recurse)
        return;
    unsigned index = may_recurse ? draw(author->tape, author->function + 1)
                                 : author->function + 1 + draw(author->tape, later);
    if (may_recurse && !chance(author->tape, 10)) {
        unsigned block = new_block(draft);
        branch(draft, condition(author, 0), block, join = new_block(draft), "");
        open_block(draft, block);
    }
    const Signature *callee = &author->functions[index];
    Text target = callee->name;
    if (chance(author->tape, 5))
        target = compute(draft, "select i1 %s, ptr %s, ptr null", condition(author, 0), target);
    Text arguments = call_arguments(author, callee);
    Text call = spell(author->arena, "%s(%s)%s", target, arguments, behaviour_promise(author, 6));
    Text promises = result_attributes(author, callee->result, 15);
    Text value =
        call_or_invoke(author, spell(author->arena, "%s%s", promises, callee->result), call);
    if (value)
        write_variable(draft,
                       callee->result[0] == 'p'   ? pointer_variable(author)
                       : callee->result[0] == 'i' ? free_variable(author)
                                                  : PAIR_VARIABLE,
                       value);
    if (join != NO_TARGET) {
        go_to(draft, join, "");
        open_block(draft, join);
    }
}

static void simple_statement(Author *author, unsigned kind)
{
    if (kind < 4) {
        Text value = integer(author, 2);
        unsigned variable =
            chance(author->tape, 10) ? integer_variable(author) : free_variable(author);
        write_variable(author->draft, variable, value);
    } else if (kind == 4 && chance(author->tape, 50)) {
        Text callee = intrinsic(author, "assume", "void", "i1");
        perform(author->draft, "call void %s(i1 %s)", callee, condition(author, 1));
    } else {
        use_value(author, integer(author, 2));
    }
}

static void jump_or_mark(Author *author)
{
    if (chance(author->tape, 30))
        setjmp_statement(author);
    else
        perform(author->draft, "call void %s()", outsider(author, NOTIFY));
}

void statement(Author *author)
{
    unsigned kind = draw(author->tape, 32);
    bool may_nest = has_room(author) && author->nesting < 3;
    author->budget--;
    author->nesting++;
    if (has_theme(author, THEME_SETJMP) && chance(author->tape, 35))
        jump_or_mark(author);
    if (kind == 6 && (author->slot_count || has_theme(author, THEME_MEMORY)))
        slot_statement(author);
    else if (kind >= 1 && kind < 5 && author->pair_type)
        pair_statement(author);
    else if (kind >= 4 && kind < 9 && has_theme(author, THEME_STRINGS))
        string_statement(author);
    else if (kind >= 7 && kind < 12 && has_theme(author, THEME_MEMORY))
        memory_statement(author);
    else if (kind < 12 || !may_nest)
        simple_statement(author, kind % 7);
    else if (kind < 15)
        if_statement(author);
    else if (kind < 18)
        jump_statement(author);
    else if (kind == 18)
        switch_statement(author);
    else if (kind < 24 && has_theme(author, THEME_CALLS))
        call_statement(author);
    else if (kind == 24 && has_theme(author, THEME_OUTSIDE))
        call_or_invoke(author, "void", spell(author->arena, "%s()", outsider(author, NOTIFY)));
    else if (kind >= 25 && kind < 27 && has_theme(author, THEME_JUMPS))
        label_statement(author);
    else if (kind >= 26 && kind < 30 && has_theme(author, THEME_HEAP))
        heap_statement(author);
    else if (author->loop_depth == 0 || (author->loop_depth == 1 && author->width <= 5 && kind % 2))
        loop_statement(author);
    else
        simple_statement(author, kind % 7);
    author->nesting--;
}

void statements(Author *author, unsigned percent)
{
    while (has_room(author) && chance(author->tape, percent))
        statement(author);
}
