/* The interpreter is the judge of all else, so its own answers are pinned here, from the LangRef.
 */
#include "harness/harness.h"
#include "harness/program.h"
#include "machine/machine.h"

static const char prelude[] =
    "declare void @free(ptr)\n"
    "declare ptr @malloc(i64)\n"
    "declare void @tell() nounwind willreturn\n"
    "declare void @llvm.assume(i1)\n"
    "declare void @llvm.lifetime.start.p0(ptr)\n"
    "declare i8 @llvm.fshl.i8(i8, i8, i8)\n"
    "declare i8 @llvm.ssub.sat.i8(i8, i8)\n"
    "declare i8 @set() returns_twice nounwind willreturn\n"
    "declare void @leave() noreturn nounwind memory(inaccessiblemem: readwrite)\n"
    "define void @own(ptr byval(i8) %p) {\n store i8 9, ptr %p\n ret void\n}\n"
    "define i8 @id(i8 noundef %x) {\n ret i8 %x\n}\n"
    "define void @spin() {\n br label %a\na: br label %a\n}\n"
    "define void @write(ptr readonly %p) {\n store i8 0, ptr %p\n ret void\n}\n";

enum { IS_POISON = -1, IS_UNDEF = -2 };

typedef struct {
    const char *attributes, *body; /* of `i8 @f()` */
    Ending ending;
    int result;
    const char *layout;
} Case;

static const Case cases[] = {
    {"", "%r = add nuw i8 127, 1\n ret i8 %r", RETURNED, 128},
    {"", "%r = add nsw i8 127, 1\n ret i8 %r", RETURNED, IS_POISON},
    {"", "%r = shl nsw i8 64, 1\n ret i8 %r", RETURNED, IS_POISON},
    {"", "%r = lshr i8 1, 8\n ret i8 %r", RETURNED, IS_POISON},
    {"", "%r = and i8 poison, 0\n ret i8 %r", RETURNED, IS_POISON},
    {"", "%r = select i1 true, i8 3, i8 poison\n ret i8 %r", RETURNED, 3},
    {"", "%r = srem i8 -7, 2\n ret i8 %r", RETURNED, 255},
    {"", "%r = sdiv i8 -128, -1\n ret i8 0", UNDEFINED, 0},
    {"", "%r = sdiv i8 poison, -1\n ret i8 0", UNDEFINED, 0},
    {"", "%r = udiv i8 poison, 2\n ret i8 0", RETURNED, 0},
    {"", "%r = call i8 @id(i8 undef)\n ret i8 0", UNDEFINED, 0},
    {"", "%r = call range(i8 0, 3) i8 @id(i8 3)\n ret i8 %r", RETURNED, IS_POISON},
    {"", "br i1 poison, label %a, label %a\na: ret i8 0", UNDEFINED, 0},
    {"", "call void @llvm.assume(i1 false)\n ret i8 0", UNDEFINED, 0},
    {"", "%p = alloca i8\n %r = load i8, ptr %p\n ret i8 %r", RETURNED, IS_UNDEF},
    {"", "%p = alloca i8\n %r = load i16, ptr %p, align 1\n ret i8 0", UNDEFINED, 0},
    {"", "%p = alloca i16, align 1\n store i16 0, ptr %p, align 2\n ret i8 0", UNDEFINED, 0},
    {"", "%p = alloca i8\n call void @write(ptr %p)\n ret i8 0", UNDEFINED, 0},
    {"",
     "%p = alloca i8\n %q = getelementptr inbounds i8, ptr %p, i64 2\n"
     "%r = ptrtoint ptr %q to i8\n ret i8 %r",
     RETURNED, IS_POISON},
    {"",
     "%p = alloca i8\n %q = getelementptr i8, ptr %p, i64 2\n"
     "%s = getelementptr i8, ptr %q, i64 -2\n store i8 5, ptr %s\n"
     "%r = load i8, ptr %p\n ret i8 %r",
     RETURNED, 5},
    {"",
     "%p = call ptr @malloc(i64 1)\n call void @free(ptr %p)\n"
     "%r = load i8, ptr %p\n ret i8 0",
     UNDEFINED, 0},
    {"", "br label %a\na: br label %a", ENDLESS, 0},
    {"mustprogress", "br label %a\na: br label %a", UNDEFINED, 0},
    {"mustprogress", "br label %a\na: call void @tell()\n br label %a", ENDLESS, 0},
    {"mustprogress", "call void @spin()\n ret i8 0", ENDLESS, 0},
    {"willreturn", "call void @spin()\n ret i8 0", UNDEFINED, 0},
    {"", "%r = call i8 @f()\n ret i8 %r", ENDLESS, 0},
    {"",
     "br label %a\na: %i = phi i8 [0, %0], [%n, %a]\n %n = add i8 %i, 1\n"
     "%c = icmp eq i8 %n, 200\n br i1 %c, label %b, label %a\nb: ret i8 %i",
     RETURNED, 199},
    {"", "%w = add nuw i128 -1, 1\n %r = trunc i128 %w to i8\n ret i8 %r", RETURNED, IS_POISON},
    {"", "%w = shl i128 3, 126\n %h = ashr i128 %w, 124\n %r = trunc i128 %h to i8\n ret i8 %r",
     RETURNED, 252},
    {"", "%r = call i8 @llvm.fshl.i8(i8 1, i8 -128, i8 9)\n ret i8 %r", RETURNED, 3},
    {"", "%r = call i8 @llvm.ssub.sat.i8(i8 0, i8 -128)\n ret i8 %r", RETURNED, 127},
    {"",
     "%v = insertelement <2 x i8> poison, i8 4, i8 1\n %w = add <2 x i8> %v, %v\n"
     "%r = extractelement <2 x i8> %w, i8 1\n ret i8 %r",
     RETURNED, 8},
    {"",
     "%v = insertelement <2 x i4> poison, i4 4, i8 1\n %r = bitcast <2 x i4> %v to i8\n ret i8 %r",
     RETURNED, IS_POISON},
    {"",
     "%v = insertvalue {i8, i8} undef, i8 poison, 0\n %r = extractvalue {i8, i8} %v, 1\n ret i8 %r",
     RETURNED, IS_UNDEF},
    {"", "%p = alloca i16\n store i16 258, ptr %p\n %r = load i8, ptr %p\n ret i8 %r", RETURNED, 1,
     "E"},
    {"",
     "%p = inttoptr i32 65536 to ptr\n %c = icmp eq ptr %p, null\n %r = zext i1 %c to i8\n ret i8 "
     "%r",
     RETURNED, 1, "p:32:32:32:16"},
    {"",
     "%p = getelementptr i8, ptr null, i16 -1\n %w = ptrtoint ptr %p to i32\n %h = lshr i32 %w, "
     "12\n"
     "%r = trunc i32 %h to i8\n ret i8 %r",
     RETURNED, 15, "p:32:32:32:16"},
    {"",
     "%p = alloca i8\n %i = ptrtoint ptr %p to i64\n %q = inttoptr i64 %i to ptr\n store i8 5, ptr "
     "%q\n"
     "%r = load i8, ptr %p\n ret i8 %r",
     RETURNED, 5},
    {"",
     "%p = alloca i8\n store i8 5, ptr %p\n call void @own(ptr byval(i8) %p)\n %r = load i8, ptr "
     "%p\n ret i8 %r",
     RETURNED, 5},
    {"",
     "%p = alloca i8\n store i8 5, ptr %p\n cmpxchg ptr %p, i8 5, i8 6 seq_cst seq_cst\n"
     "cmpxchg ptr %p, i8 5, i8 7 seq_cst seq_cst\n %r = load i8, ptr %p\n ret i8 %r",
     RETURNED, 6},
    {"",
     "%p = alloca i8\n store i8 5, ptr %p\n call void @llvm.lifetime.start.p0(ptr %p)\n ret i8 0",
     UNDEFINED, 0},
    {"",
     "%p = alloca i8\n store i8 1, ptr %p\n %j = call i8 @set()\n %r = load i8, ptr %p\n"
     "%c = icmp eq i8 %j, 0\n br i1 %c, label %a, label %b\n"
     "a: store i8 2, ptr %p\n call void @leave()\n unreachable\nb: ret i8 %r",
     RETURNED, 2},
    {"", "call i8 @set()\n call void @leave()\n unreachable", ENDLESS, 0},
};

static void runs_end_as_the_langref_says(Crew *crew)
{
    Arena *keep = &crew->workers->keep;
    Machine *machine = NEW(keep, Machine, 1);
    for (const Case *row = cases; row < cases + COUNT_OF(cases); row++) {
        Buffer text = {.arena = keep};
        put_format(&text, "target datalayout = \"%s\"\n", row->layout ? row->layout : "e");
        put_format(&text, "define i8 @f() %s {\n%s\n}\n%s%c", row->attributes, row->body, prelude,
                   0);
        machine_load(machine, &program_of(crew, text.bytes)->module, NULL, keep);
        machine->routines[1].is_library = machine->routines[2].is_library = true;
        for (uint64_t seed = 1; seed <= 8; seed++) {
            Ending ending = machine_run(machine, &(Input){.seed = seed});
            Datum datum = machine->result;
            int result = datum.state == POISON  ? IS_POISON
                         : datum.state == UNDEF ? IS_UNDEF
                                                : (int)datum.bits;
            if (ending != row->ending || (ending == RETURNED && result != row->result))
                fail_msg("ending %d and result %d for\n%s", ending, result, row->body);
        }
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {TEST(runs_end_as_the_langref_says)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
