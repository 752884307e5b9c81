/* The text reader on valid input: what each spelling comes to. */
#include <inttypes.h>

#include "harness/program.h"
#include "ir/name.h"
#include "text/text.h"

static const Function *read_f(Crew *crew, const char *text)
{
    return function_of(crew, program_of(crew, text), "@f");
}

static const Value *named(Crew *crew, const Function *function, const char *name)
{
    return value_at(function, value_of(crew, function, name));
}

static const Global *global_named(const Program *program, const char *name)
{
    const Module *module = &program->module;
    return global_at(module, (GlobalId){strmap_get(&module->global_by_name, str_of(name))});
}

static uint64_t int_operand(const Function *function, const Value *value, uint32_t index)
{
    Int bits = 0;
    assert_true(value_as_int(function, operand(function, value, index), &bits));
    return (uint64_t)bits;
}

static void an_empty_module_is_one(Crew *crew)
{
    assert_int_equal(program_of(crew, "")->module.function_count, 0);
    assert_int_equal(program_of(crew, "\xef\xbb\xbf; just this")->module.global_count, 0);
}

static void layout_is_only_a_convention(Crew *crew)
{
    const Program *program = program_of(
        crew, "@s = constant [20 x i8] c\"\n}\ndefine void @g(){\" !0 = !{!\"})\n\"}"
              "define i8 @f(\r\ni8 %x){ ; }\"\r/* } */ %\"}\"=add\ti8 %x,1 ret i8\n%\"}\"}"
              "declare void@h()");
    assert_int_equal(program->module.function_count, 2);
    assert_int_equal(function_of(crew, program, "@f")->instruction_end, 3);
}

/* Each of these looks, at a glance, as if a body or a node ended somewhere else. */
static void wrong_guesses_do_no_harm(Crew *crew)
{
    static const struct {
        const char *text;
        uint32_t functions;
    } rows[] = {
        {"define void @a() { ret void }\ndefine void @b() {\n ret void\n}", 2},
        {"define void @a() {\n call void asm \"\n}\ndeclare void @b()\", \"\"()\n ret void\n}", 1},
        {"define {} @a() {\n ret {\n} undef\n}\ndeclare void @b()", 2},
        {"!0 = !{}\n!1 = !{} declare void @a()\n!2 = !{}", 1},
        {"!0 = !{}\n!1 = !{!\"}\n!2 = !{}\ndeclare void @a()\n!3 = !{\"}\n!4 = !{}", 0},
        {"!0 = !{}\n!1 = !{!{}\n!{}}\ndeclare void @a()", 1},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        assert_int_equal(program_of(crew, rows[i].text)->module.function_count, rows[i].functions);
}

static void numbers_of_every_length_are_read(Crew *crew)
{
    for (uint64_t number = 7; number < 2000000000; number = 10 * number + number % 7 + 2) {
        Buffer text = {.arena = keep_of(crew)};
        put_format(&text,
                   "define i64 @f() { %%%" PRIu64 " = add i64 %" PRIu64 ", 0 ret i64 %%%" PRIu64
                   " }",
                   number, number, number);
        const Function *f = read_f(crew, text.bytes);
        assert_int_equal(f->origins[0].name.bits, name_numbered((uint32_t)number).bits);
        assert_int_equal(int_operand(f, &f->values[0], 0), number);
        assert_int_equal(operand(f, &f->values[1], 0).index, 0);
    }
}

static void names_and_numbers_meet(Crew *crew)
{
    const Function *f = read_f(crew, "define i8 @\"\\66\"(i8, i8 %\"a\") {\n"
                                     "  add i8 %0, %a\n"
                                     "  br label %\"9\"\n"
                                     "\"9\":\n"
                                     "  %9 = add i8 %2, %\"\\61\"\n"
                                     "  %2000000000 = add i8 %9, 1\n"
                                     "  br label %2000000001\n"
                                     "  ret i8 %2000000000\n}");
    assert_int_equal(f->block_count, 3);
    assert_int_equal(block_of(crew, f, "%1").index, 0);
    assert_int_equal(operand(f, named(crew, f, "%9"), 0).index, value_of(crew, f, "%2").index);
    assert_int_equal(operand(f, named(crew, f, "%9"), 1).index, 1);
    assert_int_equal(block_successor(f, block_of(crew, f, "%\"9\""), 0).index, 2);
}

static void integers_wrap_to_their_type(Crew *crew)
{
    const Function *f = read_f(crew, "define void @f() { %a = add i8 -1, 300 "
                                     "%b = add i16 u0x8F, s0x8F ret void }");
    assert_int_equal(int_operand(f, named(crew, f, "%a"), 0), 255);
    assert_int_equal(int_operand(f, named(crew, f, "%a"), 1), 44);
    assert_int_equal(int_operand(f, named(crew, f, "%b"), 0), 0x8f);
    assert_int_equal(int_operand(f, named(crew, f, "%b"), 1), 0xff8f);
}

static void opaque_constants_keep_two_facts(Crew *crew)
{
    static const struct {
        const char *constant;
        uint16_t flags;
    } rows[] = {
        {"double 0.000000e+00", FLAG_DEFINED | FLAG_ZERO},
        {"double -0.0", FLAG_DEFINED},
        {"double 0x0e00000000000000", FLAG_DEFINED},
        {"float -inf", FLAG_DEFINED},
        {"float +qnan", FLAG_DEFINED},
        {"float -snan(0x200000)", FLAG_DEFINED},
        {"double f0x400921FB54442D18", FLAG_DEFINED},
        {"double -0x1p+3", FLAG_DEFINED},
        {"<2 x float> <float +nan(0x1), float poison>", 0},
        {"<2 x i8> zeroinitializer", FLAG_DEFINED | FLAG_ZERO},
        {"<2 x i8> splat (i8 1)", FLAG_DEFINED},
        {"<2 x i8> <i8 1, i8 poison>", 0},
        {"{ [1 x i8] } { [1 x i8] undef }", 0},
        {"[1 x ptr] [ptr getelementptr inbounds (i8, ptr null, i8 1)]", 0},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Buffer text = {.arena = keep_of(crew)};
        put_format(&text, "define void @f() { %%a = freeze %s ret void }", rows[i].constant);
        const Function *f = read_f(crew, text.bytes);
        assert_int_equal(operand_value(f, named(crew, f, "%a"), 0)->flags, rows[i].flags);
    }
}

static void accesses_know_alignment_and_order(Crew *crew)
{
    const Function *f = read_f(
        crew, "define void @f(ptr %p) {\n"
              "  %a = load volatile i32, ptr %p\n"
              "  %b = load atomic i64, ptr %p syncscope(\"singlethread\") acquire, align 16\n"
              "  %c = cmpxchg weak ptr %p, i64 0, i64 1 release acquire\n"
              "  %d = alloca i8, i32 1, align 2\n"
              "  %e = alloca i8, i32 2, addrspace(5)\n"
              "  ret void\n}");
    assert_int_equal(named(crew, f, "%a")->flags, FLAG_VOLATILE);
    assert_int_equal(named(crew, f, "%a")->access.align_log2, 2);
    assert_int_equal(named(crew, f, "%b")->access.align_log2, 4);
    assert_true(named(crew, f, "%b")->access.single_thread);
    assert_int_equal(named(crew, f, "%c")->access.ordering, ORDER_ACQ_REL);
    assert_int_equal(named(crew, f, "%c")->access.align_log2, 3);
    assert_int_equal(named(crew, f, "%d")->operand_count, 0);
    assert_int_equal(named(crew, f, "%e")->operand_count, 1);
    assert_int_equal(function_type_at(f, named(crew, f, "%e")->type)->address_space, 5);
}

static void future_attributes_say_nothing(Crew *crew)
{
    const Function *f =
        read_f(crew, "declare shiny(1, \")\") nonnull ptr @f(ptr fresh noundef(8) align 4, "
                     "ptr captures(address, later: none)) novel #0\n"
                     "attributes #0 = { bright=3 memory(argmem: read, moon: write) nounwind }");
    assert_int_equal(f->attrs->result->flags, ATTR_BIT(NONNULL));
    assert_int_equal(attrs_stated(attrs_at(f->attrs, 0)), ATTR_BIT(ALIGN));
    assert_int_equal(attrs_at(f->attrs, 1)->captures_denied, 0);
    assert_true(attrs_have(f->attrs->function, NOUNWIND));
    assert_int_equal(f->attrs->function->memory_denied,
                     MEMORY_ALL_READS & ~MEMORY_AT(MEMORY_ARGUMENT, MEMORY_READ));
}

static void the_spellings_of_llvm_23_are_read(Crew *crew)
{
    const Function *f =
        read_f(crew, "module asm(target_cpu: \"x86-64\")\n  \"nop\"\n  \"nop\"\n"
                     "@g = global [2 x double] [double +inf, double f0x400921FB54442D18]\n"
                     "define void @f(ptr %p) memory(write, target_mem: none) prefalign(16) {\n"
                     "  call void %p(double f0x400921FB54442D18, float noundef +nan(0x1))\n"
                     "  %a = atomicrmw volatile elementwise add ptr %p, <2 x i8> undef acquire\n"
                     "  ret void\n}");
    assert_int_equal(f->attrs->function->memory_denied,
                     MEMORY_ALL_READS | MEMORY_AT(MEMORY_TARGET0, MEMORY_WRITE) |
                         MEMORY_AT(MEMORY_TARGET1, MEMORY_WRITE));
    assert_int_equal(named(crew, f, "#0")->operand_count, 3);
    assert_int_equal(named(crew, f, "%a")->access.ordering, ORDER_ACQUIRE);
}

static void the_layout_may_name_an_address_space(Crew *crew)
{
    const Function *f = read_f(crew, "target datalayout = \"p1(near):16:16-pz2(far):32:32-A3\"\n"
                                     "define void @f(ptr addrspace(\"far\") %a, "
                                     "ptr addrspace(\"A\") %b) { ret void }");
    assert_int_equal(function_type_at(f, named(crew, f, "%a")->type)->address_space, 2);
    assert_int_equal(function_type_at(f, named(crew, f, "%a")->type)->width, 32);
    assert_int_equal(function_type_at(f, named(crew, f, "%b")->type)->address_space, 3);
}

static void vectors_may_align_as_their_elements(Crew *crew)
{
    static const struct {
        const char *layout;
        uint8_t align_log2;
    } rows[] = {{"e", 4}, {"e-ve", 2}, {"v128:64-ve", 3}};
    for (size_t i = 0; i < COUNT_OF(rows); i++) {
        Buffer text = {.arena = keep_of(crew)};
        put_format(&text,
                   "target datalayout = \"%s\" "
                   "define void @f(ptr %%p) { %%a = load <4 x i32>, ptr %%p ret void }",
                   rows[i].layout);
        assert_int_equal(named(crew, read_f(crew, text.bytes), "%a")->access.align_log2,
                         rows[i].align_log2);
    }
}

static void old_attributes_mean_the_new(Crew *crew)
{
    const Function *f = read_f(crew, "declare void @f(i8* nocapture readonly) argmemonly #0\n"
                                     "attributes #0 = { \"null-pointer-is-valid\"=\"true\" }");
    assert_int_equal(attrs_at(f->attrs, 0)->captures_denied, CAPTURE_ALL);
    assert_int_equal(f->attrs->function->memory_denied, MEMORY_ALL & ~3);
    assert_true(attrs_have(f->attrs->function, NULL_POINTER_IS_VALID));
}

static void a_group_overrides_memory_beside_it(Crew *crew)
{
    const Function *f = read_f(crew, "declare void @f() memory(none) #0\n"
                                     "attributes #0 = { memory(readwrite) }");
    assert_int_equal(f->attrs->function->memory_denied, 0);
}

static void lone_attributes_are_read(Crew *crew)
{
    AttrSet set;
    assert_true(text_read_attrs(STR("align(8) range(i8 -1, 5)"), false, &set, keep_of(crew)));
    assert_int_equal(set.align_log2, 3);
    assert_true(set.range->first == 255 && set.range->last == 4);
    assert_false(text_read_attrs(STR("nonull"), false, &set, keep_of(crew)));
    assert_false(text_read_attrs(STR("align 3"), false, &set, keep_of(crew)));
}

static void llvm_3_6_implies_its_types(Crew *crew)
{
    const Function *f =
        read_f(crew, "%S = type { i32, i8* }\n"
                     "@s = global %S zeroinitializer\n"
                     "@t = alias %S* @s\n"
                     "declare i32 @printf(i8*, ...)\n"
                     "define void @f(%S* %p) {\n"
                     "  %n = call i32 (i8*, ...)* @printf(i8* bitcast (%S* @s to i8*), i32 1)\n"
                     "  %a = getelementptr inbounds %S* %p, i64 1, i32 1\n"
                     "  %b = load i8** %a\n"
                     "  %c = load i32* getelementptr (%S* @s, i64 2, i32 0)\n"
                     "  ret void\n}");
    assert_true(id_exists(call_site(f, named(crew, f, "%n"))->callee));
    assert_int_equal(operand_value(f, named(crew, f, "%n"), 0)->op, OP_GLOBAL);
    assert_int_equal(named(crew, f, "%a")->gep.offset, 24);
    assert_int_equal(named(crew, f, "%b")->type.index, TYPE_INDEX_PTR);
    assert_int_equal(operand_value(f, named(crew, f, "%c"), 0)->gep.offset, 32);
}

static void intrinsics_need_no_declaration(Crew *crew)
{
    const Function *f = read_f(crew, "define void @f(i8 %x) {\n"
                                     "  %a = call i8 @llvm.umax.i8(i8 %x, i8 1)\n"
                                     "  %b = call i8 @llvm.umin.i8(i8 %x, i16 1)\n"
                                     "  ret void\n}");
    assert_int_equal(value_intrinsic(f, named(crew, f, "%a")), INTRINSIC_UMAX);
    assert_int_equal(value_intrinsic(f, named(crew, f, "%b")), INTRINSIC_OTHER);
}

static void hidden_uses_are_found(Crew *crew)
{
    const Program *program = program_of(
        crew, "@table = global [1 x ptr] [ptr @a]\n@text = global [2 x i8] c\"@d\"\n"
              "declare void @a()\ndeclare void @b()\ndeclare void @c()\ndeclare void @d()\n"
              "define { ptr } @f() personality ptr @b { call void @d() ret { ptr } { ptr @c } }");
    assert_true(global_named(program, "a")->has_hidden_use);
    assert_true(global_named(program, "b")->has_hidden_use);
    assert_true(global_named(program, "c")->has_hidden_use);
    assert_false(global_named(program, "d")->has_hidden_use);
}

static void tables_lie_as_in_memory(Crew *crew)
{
    const Program *program =
        program_of(crew, "target datalayout = \"E\"\n"
                         "@a = constant %T { i8 1, i16 -2, [3 x i8] c\"\\41\\\\z\" }\n"
                         "@b = constant [2 x i8] [i8 1, i8 undef]\n"
                         "@c = constant [2 x ptr] zeroinitializer\n"
                         "@d = externally_initialized constant i8 1\n"
                         "%T = type { i8, i16, [3 x i8] }");
    assert_memory_equal(global_named(program, "a")->bytes, "\1\0\xff\xfe\x41\\z", 8);
    assert_null(global_named(program, "b")->bytes);
    assert_null(global_named(program, "c")->bytes);
    assert_null(global_named(program, "d")->bytes);
}

static void debug_information_is_read_on_demand(Crew *crew)
{
    const Function *f = read_f(
        crew, "define void @f(i8 %x) !dbg !1 {\n"
              "  %s = alloca i8, !dbg !4000000000 ; a comment\n"
              "    #dbg_declare(ptr %s, !2, !DIExpression(), !4000000000)\n"
              "    #dbg_value(i8 %x, !2, !DIExpression(DW_OP_deref), !4000000000)\n"
              "  call void @llvm.dbg.value(metadata i8 %x, i64 0, metadata !2, metadata !3)\n"
              "  ret void\n}\n"
              "!1 = distinct !DISubprogram(name: \"f\\22\", flags: A | B, line: 3)\n"
              "!2 = !DILocalVariable(name: \"x\", scope: !1)\n!3 = !DIExpression()\n"
              "!4000000000 = !DILocation(line: 7, column: 9, scope: !1)");
    const LazyReader *lazy = f->module->lazy;
    assert_int_equal(f->instruction_end, 3);
    assert_str_equal(lazy->instruction_text(f, f->origins[1]), "%s = alloca i8");

    MetaNode node;
    assert_true(lazy->location(f, f->origins[1].location, &node, keep_of(crew)));
    assert_true(node.line == 7 && node.column == 9 && id_equal(node.scope, f->subprogram));
    assert_true(lazy->node(f->module, f->subprogram, &node, keep_of(crew)));
    assert_str_equal(node.name, "f\"");

    DebugBindings bindings = lazy->bindings(f, keep_of(crew));
    assert_int_equal(bindings.count, 2);
    assert_true(bindings.items[0].value.index == 1 && bindings.items[0].is_address);
    assert_true(bindings.items[1].value.index == 0 && !bindings.items[1].is_address);
}

#define PRINTED "source_filename = \"a.c\"\n"
#define BY(producer) "!llvm.ident = !{!0}\n!0 = !{!\"" producer "\"}\n"

static void the_release_is_the_oldest_that_fits(Crew *crew)
{
    static const struct {
        const char *text;
        unsigned release;
    } rows[] = {
        {"declare void @f(ptr)", 22},
        {"declare void @f(i8*)", 3},
        {"declare void @f(i8* noundef)", 11},
        {PRINTED "declare void @f(ptr) readnone", 15},
        {PRINTED "declare void @f(ptr nocapture) memory(none)", 16},
        {BY("Debian clang version 14.0.6") "declare void @f(i8*)", 14},
        {BY("clang version 19.1.7") "declare void @f(ptr)", 19},
        {BY("clang version 14.0.6") "declare void @f(ptr captures(none))", 21},
        {BY("Apple clang version 17.0.0") PRINTED "declare void @f(ptr nocapture)", 15},
        {BY("rustc version 1.85.0 (4d91de4e4 2025-02-17)") "declare void @f(ptr)", 19},
        {BY("clang version 25.0.0") "declare void @f(ptr)", 23},
        {BY("rustc version 1.99.0") "declare void @f(ptr)", 23},
        {"declare void @f() memory(read, target_mem0: none)", 22},
        {"declare void @f() memory(read, target_mem: none)", 23},
        {"declare void @f() denormal_fpenv(ieee)", 23},
        {"define float @f() { ret float -1.0 }", 22},
        {"define float @f() { ret float -inf }", 23},
    };
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        if (program_of(crew, rows[i].text)->module.release != rows[i].release)
            fail_msg("not release %u: %s", rows[i].release, rows[i].text);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(an_empty_module_is_one),
        TEST(layout_is_only_a_convention),
        TEST(wrong_guesses_do_no_harm),
        TEST(numbers_of_every_length_are_read),
        TEST(names_and_numbers_meet),
        TEST(integers_wrap_to_their_type),
        TEST(opaque_constants_keep_two_facts),
        TEST(accesses_know_alignment_and_order),
        TEST(future_attributes_say_nothing),
        TEST(the_spellings_of_llvm_23_are_read),
        TEST(the_layout_may_name_an_address_space),
        TEST(vectors_may_align_as_their_elements),
        TEST(old_attributes_mean_the_new),
        TEST(a_group_overrides_memory_beside_it),
        TEST(lone_attributes_are_read),
        TEST(llvm_3_6_implies_its_types),
        TEST(intrinsics_need_no_declaration),
        TEST(hidden_uses_are_found),
        TEST(tables_lie_as_in_memory),
        TEST(debug_information_is_read_on_demand),
        TEST(the_release_is_the_oldest_that_fits),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
