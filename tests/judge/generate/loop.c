/* Loops. A motion says how a loop starts, tests and steps; the shape says where the test stands.
 * Most loops are sensible, and each part is sometimes a near miss of what a rule needs. */
#include "generate/author.h"

typedef struct Motion Motion;

typedef struct {
    const Motion *motion;
    unsigned counter, limit, amount; /* variables */
    Text fixed_limit, stride, flags, predicate;
    bool is_signed, goes_down;
    unsigned variant; /* below 12, for the motion to interpret */
} Plan;

struct Motion {
    void (*start)(Author *author, Plan *plan);
    Text (*goes_on)(Author *author, const Plan *plan);
    void (*step)(Author *author, const Plan *plan);
    unsigned needs; /* a theme */
};

static Text read_counter(Author *author, const Plan *plan)
{
    return read_variable(author->draft, plan->counter);
}

static Text read_limit(Author *author, const Plan *plan)
{
    return plan->fixed_limit ? plan->fixed_limit : read_variable(author->draft, plan->limit);
}

static void update(Author *author, unsigned variable, Text op, Text flags, Text operand)
{
    Text old = read_variable(author->draft, variable);
    write_variable(author->draft, variable, binary(author, op, flags, old, operand));
}

static Text sensible_predicate(Author *author, const Plan *plan)
{
    static const Text predicates[2][2][2] = {{{"ult", "ule"}, {"ugt", "uge"}},
                                             {{"slt", "sle"}, {"sgt", "sge"}}};
    unsigned kind = draw(author->tape, 10);
    if (kind >= 7)
        return kind == 9 ? any_predicate(author) : "ne";
    return predicates[plan->is_signed][plan->goes_down][kind >= 5];
}

static void start_counter(Author *author, Plan *plan)
{
    unsigned kind = draw(author->tape, 10);
    Text start = kind < 4 && !plan->goes_down ? "0"
                 : kind < 6                   ? any_constant(author)
                                              : integer(author, kind == 9);
    kind = draw(author->tape, 10);
    Text scaling = kind == 6 && chance(author->tape, 50) ? "mul" : "shl";
    if (kind < 3)
        plan->fixed_limit = plan->goes_down && kind ? "0" : any_constant(author);
    else if (kind < 6)
        write_variable(author->draft, plan->limit, integer(author, kind - 3));
    else if (kind == 6)
        update(author, plan->limit, scaling, wrap_flags(author), plan->stride);
    write_variable(author->draft, plan->counter, start);
    plan->predicate = sensible_predicate(author, plan);
}

static Text mirrored(Author *author, Text predicate)
{
    if (strlen(predicate) == 2)
        return predicate;
    char text[] = {predicate[0], predicate[1] == 'l' ? 'g' : 'l', predicate[2], 0};
    return spell(author->arena, "%s", text);
}

static Text test_counter(Author *author, const Plan *plan)
{
    Text counter = read_counter(author, plan), limit = read_limit(author, plan);
    unsigned kind = draw(author->tape, 20);
    if (kind >= 17 && author->width < 32) {
        Text op = plan->is_signed != chance(author->tape, 20) ? "sext" : "zext";
        counter = compute(author->draft, "%s %s %s to i32", op, author->type, counter);
        limit = compute(author->draft, "%s %s %s to i32", op, author->type, limit);
        if (chance(author->tape, 30))
            limit = compute(author->draft, "add i32 %s, %s", limit, any_constant(author));
        return compute(author->draft, "icmp %s i32 %s, %s", plan->predicate, counter, limit);
    }
    if (kind == 16) {
        Text other = chance(author->tape, 50) ? integer(author, 0) : any_constant(author);
        counter = binary(author, "add", wrap_flags(author), counter, other);
    } else if (kind == 13 || kind == 12) {
        counter = narrowed(author, counter);
        if (kind == 13)
            counter = binary(author, "add", "", counter, read_counter(author, plan));
    } else if (kind == 15) {
        limit = binary(author, "sub", wrap_flags(author), limit, plan->stride);
    } else if (kind == 14 && chance(author->tape, 50)) {
        counter = binary(author, "mul", wrap_flags(author), counter, counter);
    }
    if (chance(author->tape, 20))
        return compare(author, mirrored(author, plan->predicate), limit, counter);
    return compare(author, plan->predicate, counter, limit);
}

static void move(Author *author, const Plan *plan, Text amount)
{
    update(author, plan->counter, plan->goes_down ? "sub" : "add", plan->flags, amount);
}

static void step_by_constant(Author *author, const Plan *plan)
{
    if (plan->goes_down && plan->variant % 3)
        update(author, plan->counter, "add", plan->flags,
               spell(author->arena, "-%s", plan->stride));
    else
        move(author, plan, plan->stride);
}

static void start_with_stride(Author *author, Plan *plan)
{
    start_counter(author, plan);
    if (plan->variant < 3)
        update(author, plan->amount, "and", "", "3");
    if (plan->variant % 3 == 0)
        update(author, plan->amount, plan->variant ? "or" : "add", "", "1");
    if (plan->variant < 6)
        return;
    unsigned next = new_block(author->draft);
    Text stride = read_variable(author->draft, plan->amount);
    Text predicate = chance(author->tape, 20) ? "sge" : plan->variant % 2 ? "sgt" : "ne";
    branch(author->draft, compare(author, predicate, stride, "0"), next, author->loop->exit, "");
    open_block(author->draft, next);
}

/* By a variable, which may itself be a counter. */
static void step_by_stride(Author *author, const Plan *plan)
{
    move(author, plan, read_variable(author->draft, plan->amount));
    if (plan->variant == 1)
        update(author, plan->amount, "add", wrap_flags(author), "1");
}

static void step_unevenly(Author *author, const Plan *plan)
{
    Draft *draft = author->draft;
    Text least = plan->variant % 6 == 5 ? "0" : "1";
    if (plan->variant < 4) {
        Text amount = binary(author, "and", "", integer(author, 1), plan->variant % 2 ? "1" : "3");
        move(author, plan, binary(author, "add", wrap_flags(author), amount, least));
    } else if (plan->variant < 6) {
        move(author, plan,
             compute(draft, "select i1 %s, %s 2, %s %s", condition(author, 0), author->type,
                     author->type, least));
    } else {
        unsigned first = new_block(draft), second = new_block(draft), join = new_block(draft);
        branch(draft, condition(author, 0), first, second, "");
        open_block(draft, first);
        move(author, plan, chance(author->tape, 15) ? any_constant(author) : "2");
        go_to(draft, plan->variant < 9 ? join : author->loop->header,
              plan->variant < 9 ? "" : author->loop->metadata);
        open_block(draft, second);
        move(author, plan, least);
        go_to(draft, join, "");
        open_block(draft, join);
    }
}

/* The remainder of a vectorised or unrolled loop, which starts where that one stopped. */
static void start_epilogue(Author *author, Plan *plan)
{
    Draft *draft = author->draft;
    Text length = read_variable(draft, plan->limit), step = plan->variant % 2 ? "2" : "4";
    Text whole = binary(author, "and", "", length, plan->variant % 2 ? "-2" : "-4");
    plan->goes_down = false;
    plan->predicate = chance(author->tape, 30) ? sensible_predicate(author, plan) : "ne";
    write_variable(draft, plan->counter, "0");
    if (plan->variant < 3) {
        plan->stride = chance(author->tape, 80) ? step : plan->stride;
        write_variable(draft, plan->limit, whole);
    } else if (plan->variant < 6) {
        write_variable(draft, plan->limit,
                       binary(author, "sub", wrap_flags(author), length, whole));
    } else {
        unsigned vector = new_block(draft), rest = new_block(draft);
        branch(draft, compare(author, "ult", length, step), rest, vector, "");
        open_block(draft, vector);
        write_variable(draft, plan->counter, whole);
        Text other = chance(author->tape, 20) ? integer(author, 0) : length;
        branch(draft, compare(author, "eq", whole, other), author->loop->exit, rest, "");
        open_block(draft, rest);
    }
}

static void start_shrinking(Author *author, Plan *plan)
{
    plan->goes_down = true;
    start_counter(author, plan);
    if (chance(author->tape, 40))
        return;
    plan->fixed_limit = "0";
    if (chance(author->tape, 50)) {
        plan->predicate = "ne";
        write_variable(author->draft, plan->counter, integer(author, 0));
    }
}

static void step_shrinking(Author *author, const Plan *plan)
{
    Text amount = chance(author->tape, 15) ? read_variable(author->draft, plan->amount) : NULL;
    Text flags = plan->variant == 0 && plan->flags[0] ? " exact" : "";
    if (plan->variant < 5) {
        update(author, plan->counter, plan->variant < 3 ? "lshr" : "ashr", flags,
               amount ? amount : plan->stride);
    } else if (plan->variant < 9) {
        update(author, plan->counter, plan->variant < 7 ? "udiv" : "sdiv", "",
               amount                     ? amount
               : chance(author->tape, 15) ? any_constant(author)
                                          : constant(author, 2 + plan->variant % 2));
    } else {
        Text value = read_counter(author, plan);
        Text less =
            binary(author, "add", plan->flags, value, chance(author->tape, 10) ? "1" : "-1");
        write_variable(author->draft, plan->counter, binary(author, "and", "", value, less));
    }
}

static void start_growing(Author *author, Plan *plan)
{
    plan->goes_down = false;
    start_counter(author, plan);
    if (plan->variant % 3)
        write_variable(author->draft, plan->counter, "1");
}

static void step_growing(Author *author, const Plan *plan)
{
    if (plan->variant < 6)
        update(author, plan->counter, "shl", plan->flags, plan->stride);
    else if (plan->variant < 10)
        update(author, plan->counter, "mul", plan->flags, plan->variant < 8 ? "2" : "3");
    else
        update(author, plan->counter, "add", plan->flags, read_counter(author, plan));
    if (chance(author->tape, 20))
        update(author, plan->counter, plan->variant % 2 ? "or" : "add", "", "1");
}

static void start_two_ends(Author *author, Plan *plan)
{
    plan->goes_down = false;
    start_counter(author, plan);
    plan->fixed_limit = NULL;
    if (plan->variant % 3 == 2)
        update(author, plan->amount, "and", "", plan->variant < 6 ? "3" : "1");
}

/* Moves the lower end one way or the upper end the other, as some test says. */
static void move_either_end(Author *author, const Plan *plan, Text low, Text high)
{
    Draft *draft = author->draft;
    Text test = condition(author, 0), type = author->type;
    if (chance(author->tape, 50)) {
        low = compute(draft, "select i1 %s, %s %s, %s %s", test, type, low, type,
                      read_counter(author, plan));
        high = compute(draft, "select i1 %s, %s %s, %s %s", test, type, read_limit(author, plan),
                       type, high);
        write_variable(draft, plan->counter, low);
        write_variable(draft, plan->limit, high);
        return;
    }
    unsigned arms[] = {new_block(draft), new_block(draft)}, join = new_block(draft);
    branch(draft, test, arms[0], arms[1], "");
    for (unsigned i = 0; i < 2; i++) {
        open_block(draft, arms[i]);
        write_variable(draft, i ? plan->limit : plan->counter, i ? high : low);
        go_to(draft, join, "");
    }
    open_block(draft, join);
}

static void step_closing(Author *author, const Plan *plan)
{
    Text stride =
        plan->variant % 3 == 2 ? read_variable(author->draft, plan->amount) : plan->stride;
    Text low = binary(author, "add", plan->flags, read_counter(author, plan), stride);
    Text flags = chance(author->tape, 50) ? wrap_flags(author) : plan->flags;
    Text high = binary(author, plan->variant % 2 ? "add" : "sub", flags, read_limit(author, plan),
                       plan->variant % 2 ? "-1" : "1");
    if (plan->variant >= 7) {
        move_either_end(author, plan, low, high);
        return;
    }
    write_variable(author->draft, plan->counter, low);
    write_variable(author->draft, plan->limit, high);
}

static void step_bisecting(Author *author, const Plan *plan)
{
    static const Text halvers[][2] = {{"lshr", "udiv"}, {"ashr", "sdiv"}};
    Text low = read_counter(author, plan), high = read_limit(author, plan);
    bool from_low = plan->variant % 2, divides = chance(author->tape, 40);
    Text middle = binary(author, from_low ? "sub" : "add", plan->flags, high, low);
    middle = binary(author, halvers[plan->is_signed != chance(author->tape, 15)][divides], "",
                    middle, divides ? "2" : "1");
    if (from_low)
        middle = binary(author, "add", plan->flags, low, middle);
    low = plan->variant < 9 ? binary(author, "add", plan->flags, middle, "1") : middle;
    high =
        plan->variant % 3 == 2 ? binary(author, "add", wrap_flags(author), middle, "-1") : middle;
    move_either_end(author, plan, low, high);
}

static void start_walk(Author *author, Plan *plan)
{
    plan->counter = pointer_variable(author);
    plan->limit = 2 * INTEGER_VARIABLES + 1 - plan->counter;
    plan->is_signed = false;
    plan->predicate = chance(author->tape, 50) ? "ne" : sensible_predicate(author, plan);
    Text base = pointer(author, 0);
    Text end = element_address(
        author, base, chance(author->tape, 30) ? any_constant(author) : integer(author, 0));
    write_variable(author->draft, plan->counter, plan->goes_down ? end : base);
    write_variable(author->draft, plan->limit, plan->goes_down ? base : end);
}

static Text test_walk(Author *author, const Plan *plan)
{
    Text at = read_counter(author, plan);
    if (plan->variant >= 9)
        return compare(author, "ne", load_element(author, at), "0");
    return compute(author->draft, "icmp %s ptr %s, %s", plan->predicate, at,
                   read_limit(author, plan));
}

static void step_walk(Author *author, const Plan *plan)
{
    Text at = read_counter(author, plan);
    if (plan->variant % 2)
        load_element(author, at);
    Text amount = plan->goes_down ? spell(author->arena, "-%s", plan->stride) : plan->stride;
    if (plan->variant == 6) {
        write_variable(author->draft, plan->counter,
                       compute(author->draft, "load ptr, ptr %s, align 1", at));
        return;
    }
    if (plan->variant == 4)
        amount = binary(author, "and", "", integer(author, 0), "3");
    write_variable(author->draft, plan->counter, element_address(author, at, amount));
}

/* Against an element that the counter picks: a sentinel, or a limit from a table. */
static Text test_element(Author *author, const Plan *plan)
{
    Text counter = read_counter(author, plan);
    if (plan->variant < 4) {
        Text index = plan->variant ? read_variable(author->draft, plan->limit) : "1";
        return compare(author, plan->predicate, counter,
                       load_element(author, array_element(author, index)));
    }
    Text element = load_element(author, plan->variant < 10
                                            ? array_element(author, counter)
                                            : element_address(author, pointer(author, 0), counter));
    return compare(author, "ne", element, plan->variant % 2 ? read_limit(author, plan) : "0");
}

/* Against a limit that is read from memory on each round. */
static Text test_memory(Author *author, const Plan *plan)
{
    Text address = plan->variant < 3 ? global_scalar(author) : pointer(author, plan->variant > 8);
    Text tag = author->uses_tbaa ? ", !tbaa !4" : "";
    Text limit = has_theme(author, THEME_THREADS) && chance(author->tape, 40)
                     ? shared_load(author, address)
                     : compute(author->draft, "load %s, ptr %s%s", author->type, address, tag);
    return compare(author, plan->predicate, read_counter(author, plan), limit);
}

/* Does something that may, or may not, change a limit in memory. */
static void step_and_write(Author *author, const Plan *plan)
{
    step_by_constant(author, plan);
    unsigned kind = draw(author->tape, 6);
    Text address = kind % 2 ? pointer(author, 1)
                   : kind   ? global_scalar(author)
                            : pointer(author, 0);
    if (has_theme(author, THEME_THREADS) && chance(author->tape, 50)) {
        shared_statement(author, address);
        return;
    }
    if (kind >= 3 && has_theme(author, THEME_OUTSIDE)) {
        if (kind == 3)
            give_away(author, address);
        else
            perform(author->draft, "call void %s()", outsider(author, NOTIFY));
        return;
    }
    Text value = binary(author, "add", "", read_counter(author, plan), any_constant(author));
    Text tag = author->uses_tbaa && chance(author->tape, 60) ? ", !tbaa !3" : "";
    perform(author->draft, "store %s %s, ptr %s%s", author->type, value, address, tag);
}

/* Nothing about the counter, which then only its flags can bound. */
static Text test_anything(Author *author, const Plan *plan)
{
    if (plan->variant == 0)
        return "true";
    if (plan->variant < 5 && has_theme(author, THEME_OUTSIDE))
        return compare(
            author, "ne",
            compute(author->draft, "call %s %s()", author->type, outsider(author, SOURCE)), "0");
    return condition(author, 1);
}

static void step_anyhow(Author *author, const Plan *plan)
{
    if (plan->variant >= 4) {
        write_variable(author->draft, plan->counter, integer(author, 2));
        return;
    }
    step_by_constant(author, plan);
    update(author, plan->counter, plan->variant % 2 ? "and" : "urem", "", "3");
}

static const Motion motions[] = {
    {start_counter, test_counter, step_by_constant, 0},
    {start_counter, test_counter, step_by_constant, 0},
    {start_counter, test_counter, step_by_constant, 0},
    {start_with_stride, test_counter, step_by_stride, 0},
    {start_with_stride, test_counter, step_by_stride, 0},
    {start_counter, test_counter, step_unevenly, 0},
    {start_epilogue, test_counter, step_by_constant, 0},
    {start_shrinking, test_counter, step_shrinking, 0},
    {start_shrinking, test_counter, step_shrinking, 0},
    {start_growing, test_counter, step_growing, 0},
    {start_two_ends, test_counter, step_closing, 0},
    {start_two_ends, test_counter, step_bisecting, 0},
    {start_counter, test_anything, step_by_constant, 0},
    {start_counter, test_counter, step_anyhow, 0},
    {start_walk, test_walk, step_walk, THEME_MEMORY},
    {start_walk, test_walk, step_walk, THEME_MEMORY},
    {start_walk, test_walk, step_walk, THEME_MEMORY},
    {start_counter, test_element, step_by_constant, THEME_MEMORY},
    {start_counter, test_element, step_by_constant, THEME_MEMORY},
    {start_counter, test_element, step_unevenly, THEME_MEMORY},
    {start_counter, test_memory, step_and_write, THEME_MEMORY},
    {start_counter, test_memory, step_and_write, THEME_MEMORY},
    {start_counter, test_memory, step_by_constant, THEME_MEMORY},
};

static Plan plan_loop(Author *author)
{
    static const Text strides[] = {"1", "1", "1", "1", "2", "2", "3"};
    Plan plan = {.motion = &PICK(author->tape, motions)};
    if (plan.motion->needs & ~author->themes)
        plan.motion = motions;
    unsigned *roles[] = {&plan.counter, &plan.limit, &plan.amount};
    for (unsigned i = 0; i < COUNT_OF(roles); i++) {
        /* An inner loop may count up to the counter of an outer one. */
        *roles[i] =
            i == 1 && chance(author->tape, 70) ? integer_variable(author) : free_variable(author);
        if (i == 1 && plan.limit == plan.counter)
            plan.limit = (plan.limit + 1) % INTEGER_VARIABLES;
        author->locked |= 1U << *roles[i];
    }
    plan.is_signed = chance(author->tape, 50);
    plan.goes_down = chance(author->tape, 30);
    plan.stride = PICK(author->tape, strides);
    plan.variant = draw(author->tape, 12);
    plan.flags = wrap_flags(author);
    if (plan.flags[0] && !chance(author->tape, 35))
        plan.flags = plan.is_signed ? " nsw" : " nuw";
    return plan;
}

static Text loop_test(Author *author, const Plan *plan)
{
    Text test = plan->motion->goes_on(author, plan);
    if (!chance(author->tape, 15))
        return test;
    Text other = condition(author, 0);
    bool swaps = chance(author->tape, 40);
    return combine_conditions(author, swaps ? other : test, swaps ? test : other,
                              !chance(author->tape, 25));
}

static void go_on_if(Author *author, Text test, unsigned next, Text metadata)
{
    unsigned exit = author->loop->exit;
    if (chance(author->tape, 10))
        branch(author->draft, compute(author->draft, "xor i1 %s, true", test), exit, next,
               metadata);
    else
        branch(author->draft, test, next, exit, metadata);
}

static void test_here(Author *author, const Plan *plan)
{
    unsigned next = new_block(author->draft);
    go_on_if(author, loop_test(author, plan), next, "");
    open_block(author->draft, next);
}

static void loop_body(Author *author, const Plan *plan)
{
    Draft *draft = author->draft;
    if (plan->counter < INTEGER_VARIABLES && chance(author->tape, 35)) {
        Text value = read_counter(author, plan);
        if (chance(author->tape, 50)) {
            Text other = chance(author->tape, 50) ? read_limit(author, plan) : integer(author, 0);
            value = binary(author, chance(author->tape, 50) ? "sub" : "add", "", other, value);
        }
        use_value(author, value);
    }
    if (chance(author->tape, 25)) {
        Text amount = chance(author->tape, 50) ? integer(author, 0) : any_constant(author);
        Text flags = wrap_flags(author);
        update(author, free_variable(author), "add", flags, amount);
    }
    if (has_theme(author, THEME_SETJMP) && chance(author->tape, 40)) {
        perform(draft, "call void %s()", outsider(author, NOTIFY));
        setjmp_statement(author);
    }
    statements(author, 50);
    if (author->loop->step != NO_TARGET) {
        go_to(draft, author->loop->step, "");
        open_block(draft, author->loop->step);
    }
}

/* The latch's test passes in every round but the last, and so this amount is the same in those. */
static void step_by_test(Author *author, const Plan *plan, Text test)
{
    Text amount = resized(author, test, 1, author->width);
    if (chance(author->tape, 60)) {
        Text op = chance(author->tape, 50) ? "shl" : "mul";
        amount = binary(author, op, "", amount, integer(author, 0));
    }
    write_variable(author->draft, plan->amount, amount);
    update(author, free_variable(author), "add", "", amount);
}

/* An edge that passes the loop by makes the way back from its exit an entry, and no backedge. */
static void enter_from_behind(Author *author, const Plan *plan, unsigned header)
{
    unsigned next = new_block(author->draft);
    Text again = condition(author, 0);
    if (plan->counter < INTEGER_VARIABLES)
        write_variable(author->draft, plan->counter, any_constant(author));
    branch(author->draft, again, header, next, "");
    open_block(author->draft, next);
}

typedef enum { TEST_FIRST, GUARD_AND_TEST_LAST, TEST_LAST, TEST_OLD_VALUE, TEST_MIDWAY } Shape;

void loop_statement(Author *author)
{
    static const Shape shapes[] = {TEST_FIRST,          TEST_FIRST,          TEST_FIRST,
                                   GUARD_AND_TEST_LAST, GUARD_AND_TEST_LAST, TEST_LAST,
                                   TEST_OLD_VALUE,      TEST_MIDWAY};
    Draft *draft = author->draft;
    Enclosing *outer = author->loop;
    Enclosing loop = {.header = new_block(draft), .step = NO_TARGET, .metadata = ""};
    loop.exit = new_block(draft);
    draft->blocks[loop.exit].kept_phis = chance(author->tape, 30) ? 0xff : 0;
    if (chance(author->tape, 25))
        loop.metadata = spell(author->arena, ", !llvm.loop !%u", 10 + author->loop_nodes++);
    unsigned locked = author->locked;
    Shape shape = PICK(author->tape, shapes);
    Plan plan = plan_loop(author);
    author->loop = &loop;
    author->loop_depth++;
    plan.motion->start(author, &plan);
    author->locked = locked | 1U << plan.counter | 1U << plan.limit | 1U << plan.amount;

    bool is_reentered = chance(author->tape, 6);
    if (is_reentered || (shape == GUARD_AND_TEST_LAST && chance(author->tape, 50)))
        test_here(author, &plan);
    if (shape == GUARD_AND_TEST_LAST && !draft->blocks[loop.exit].predecessors.count)
        go_on_if(author, loop_test(author, &plan), loop.header, "");
    else
        go_to(draft, loop.header, "");
    open_block(draft, loop.header);
    if (shape == TEST_MIDWAY)
        statement(author);
    if (shape == TEST_FIRST || shape == TEST_MIDWAY)
        test_here(author, &plan);
    loop_body(author, &plan);
    Text test = shape == TEST_OLD_VALUE ? loop_test(author, &plan) : NULL;
    if (test && chance(author->tape, 35))
        step_by_test(author, &plan, test);
    plan.motion->step(author, &plan);
    if (shape == TEST_FIRST || shape == TEST_MIDWAY)
        go_to(draft, loop.header, loop.metadata);
    else
        go_on_if(author, test ? test : loop_test(author, &plan), loop.header, loop.metadata);

    author->loop = outer;
    author->loop_depth--;
    author->locked = locked;
    open_block(draft, loop.exit);
    if (is_reentered)
        enter_from_behind(author, &plan, loop.header);
    if (plan.counter < INTEGER_VARIABLES && chance(author->tape, 25))
        use_value(author, binary(author, "sub", "", read_counter(author, &plan), "1"));
}
