/* The text writer: each kind of edit, in each dialect, byte for byte. */
#include "harness/program.h"
#include "ir/dialect.h"
#include "text/text.h"

typedef struct {
    Crew *crew;
    const Program *program;
    const Function *function; /* `@f` */
    Edits edits;
} Editor;

static Editor editor_for(Crew *crew, unsigned release, const char *text)
{
    const Program *program = program_of_bytes(crew, str_of(text), (LoadOptions){release});
    FunctionEdits *functions = NEW(keep_of(crew), FunctionEdits, program->module.function_count);
    return (Editor){crew, program, function_of(crew, program, "@f"), {.functions = functions}};
}

/* `at` is null for the function itself. */
static void edit(Editor *editor, const char *at, Edit change)
{
    change.at = at ? value_of(editor->crew, editor->function, at) : NO_VALUE;
    vec_push(keep_of(editor->crew), &editor->edits.functions[editor->function->id.index], change);
}

static void add_attrs(Editor *editor, const char *at, Position position, const char *spelled)
{
    AttrSet *set = NEW(keep_of(editor->crew), AttrSet, 1);
    assert_true(
        text_read_attrs(str_of(spelled), position == AT_FUNCTION, set, keep_of(editor->crew)));
    edit(editor, at, (Edit){.kind = EDIT_ATTRS, .position = position, .attrs = set});
}

static EditOperand operand_named(const Editor *editor, const char *name)
{
    ValueId value = value_of(editor->crew, editor->function, name);
    return (EditOperand){OPERAND_VALUE, value_at(editor->function, value)->type, .value = value};
}

static void remove_for(Editor *editor, const char *at, EditOperand replacement)
{
    const EditOperand *kept = NEW_COPY(keep_of(editor->crew), EditOperand, &replacement, 1);
    edit(editor, at, (Edit){.kind = EDIT_REMOVE, .replacement = kept});
}

static void assert_written(Editor *editor, const char *expected)
{
    Buffer out = {.arena = keep_of(editor->crew)};
    program_write(editor->program, &editor->edits, &out, editor->crew);
    assert_str_equal(buffer_text(&out), expected);
    program_of(editor->crew, expected);
}

static void without_edits_nothing_changes(Crew *crew)
{
    const char *text = "\xef\xbb\xbf; hello\r\ndefine\tvoid @f() { ret void } ; no line end";
    Editor editor = editor_for(crew, 0, text);
    assert_written(&editor, text);
}

static void attributes_replace_their_kind(Crew *crew)
{
    Editor editor = editor_for(
        crew, 0,
        "define internal ptr @f(ptr align 4 readonly future(1) %p, ptr, i8 %n) { ret ptr %p }");
    add_attrs(&editor, NULL, 2, "range(i8 -3, 7)");
    add_attrs(&editor, NULL, 0, "align 8");
    add_attrs(&editor, NULL, 0, "readnone");
    add_attrs(&editor, NULL, 1, "captures(none)");
    add_attrs(&editor, NULL, AT_RESULT, "nonnull");
    assert_written(&editor, "define internal nonnull ptr @f(ptr future(1) readnone align 8 %p, "
                            "ptr captures(none), i8 range(i8 -3, 7) %n) { ret ptr %p }");
}

static void a_new_word_stays_apart_from_the_next(Crew *crew)
{
    Editor editor = editor_for(crew, 0, "define dereferenceable(8)ptr @f(ptr %p) { ret ptr %p }");
    add_attrs(&editor, NULL, AT_RESULT, "nonnull");
    assert_written(&editor, "define dereferenceable(8) nonnull ptr @f(ptr %p) { ret ptr %p }");
}

static void a_deletion_joins_no_words(Crew *crew)
{
    Editor editor = editor_for(crew, 0, "define range(i8 0, 9)zeroext i8 @f() { ret i8 1 }");
    add_attrs(&editor, NULL, AT_RESULT, "range(i8 1, 2)");
    assert_written(&editor, "define zeroext range(i8 1, 2) i8 @f() { ret i8 1 }");
}

static void a_shared_group_is_left_alone(Crew *crew)
{
    Editor editor = editor_for(crew, 0,
                               "define void @f() #0 align 2 {\n"
                               "  call void @g() #0\n"
                               "  call void @g() #7 [ \"deopt\"() ]\n"
                               "  call void @g()\n"
                               "  ret void\n}\n"
                               "declare void @g() #0\n"
                               "attributes #0 = { cold memory(readwrite) \"a\"=\"b\" }\n"
                               "!0 = !{}\n");
    add_attrs(&editor, NULL, AT_FUNCTION, "nounwind memory(read)");
    add_attrs(&editor, "#0", AT_FUNCTION, "nounwind memory(read)");
    add_attrs(&editor, "#1", AT_FUNCTION, "willreturn");
    add_attrs(&editor, "#2", AT_FUNCTION, "willreturn");
    assert_written(&editor, "define void @f() #8 align 2 {\n"
                            "  call void @g() #8\n"
                            "  call void @g() #9 [ \"deopt\"() ]\n"
                            "  call void @g() #9\n"
                            "  ret void\n}\n"
                            "declare void @g() #0\n"
                            "attributes #0 = { cold memory(readwrite) \"a\"=\"b\" }\n"
                            "attributes #8 = { cold nounwind memory(read) \"a\"=\"b\" }\n"
                            "attributes #9 = { willreturn }\n"
                            "!0 = !{}\n");
}

static void a_group_comes_before_the_preferred_alignment(Crew *crew)
{
    Editor editor = editor_for(crew, 0, "define void @f() align 4 prefalign(16) { ret void }");
    add_attrs(&editor, NULL, AT_FUNCTION, "nounwind");
    assert_written(&editor, "define void @f() #0 align 4 prefalign(16) { ret void }\n"
                            "attributes #0 = { nounwind }\n");
}

static void new_functions_come_before_a_summary(Crew *crew)
{
    Editor editor =
        editor_for(crew, 0, "define void @f() { ret void }\n^0 = flags: 8\n^1 = blockcount: 0\n");
    editor.edits.appendix = STR("define void @g() { a: ret void }\n");
    assert_written(&editor, "define void @f() { ret void }\ndefine void @g() { a: ret void }\n"
                            "^0 = flags: 8\n^1 = blockcount: 0\n");
}

static void old_releases_get_old_spellings(Crew *crew)
{
    Editor editor = editor_for(crew, 14,
                               "define i8 @f(i8* %p, i8* %q) readonly {\r\n"
                               "  %x = trunc i16 1 to i8\r\n  ret i8 %x\r\n}");
    add_attrs(&editor, NULL, AT_FUNCTION, "memory(argmem: read)");
    add_attrs(&editor, NULL, AT_RESULT, "range(i8 0, 2) noundef");
    add_attrs(&editor, NULL, 0, "captures(none)");
    add_attrs(&editor, NULL, 1, "captures(address)");
    edit(&editor, "%x", (Edit){.kind = EDIT_FLAGS, .flags = FLAG_NUW});
    assert_written(&editor, "define noundef i8 @f(i8* nocapture %p, i8* %q) #0 {\r\n"
                            "  %x = trunc i16 1 to i8\r\n  ret i8 %x\r\n}\r\n"
                            "attributes #0 = { argmemonly readonly }\r\n");
}

static void arguments_are_found_among_brackets(Crew *crew)
{
    Editor editor = editor_for(crew, 0,
                               "define void @f(ptr %g) {\n"
                               "  %r = tail call fastcc ptr (...) %g({i8, i8} {i8 1, i8 2}, ptr "
                               "addrspace(1) null, ptr %g)\n"
                               "  ret void\n}");
    add_attrs(&editor, "%r", 1, "noundef");
    add_attrs(&editor, "%r", 2, "nonnull");
    add_attrs(&editor, "%r", AT_RESULT, "noalias");
    edit(&editor, "%r", (Edit){.kind = EDIT_DROP_TAIL});
    assert_written(&editor, "define void @f(ptr %g) {\n"
                            "  %r = call fastcc noalias ptr (...) %g({i8, i8} {i8 1, i8 2}, "
                            "ptr addrspace(1) noundef null, ptr nonnull %g)\n"
                            "  ret void\n}");
}

static void flags_come_in_their_usual_order(Crew *crew)
{
    Editor editor = editor_for(crew, 0,
                               "define void @f(i8 %x, ptr %p) { %a = add nsw i8 %x, 1 "
                               "%b = getelementptr nusw i8, ptr %p, i8 1 %c = icmp ult i8 %x, 1 "
                               "ret void }");
    edit(&editor, "%a", (Edit){.kind = EDIT_FLAGS, .flags = FLAG_NUW});
    edit(&editor, "%b", (Edit){.kind = EDIT_FLAGS, .flags = FLAG_NUW | FLAG_INBOUNDS});
    edit(&editor, "%c", (Edit){.kind = EDIT_FLAGS, .flags = FLAG_SAMESIGN});
    assert_written(&editor, "define void @f(i8 %x, ptr %p) { %a = add nuw nsw i8 %x, 1 "
                            "%b = getelementptr inbounds nuw i8, ptr %p, i8 1 "
                            "%c = icmp samesign ult i8 %x, 1 ret void }");
}

static void fast_math_flags_stay_in_front(Crew *crew)
{
    Editor editor = editor_for(
        crew, 0, "define void @f(i8 %x) { %a = uitofp ninf nsz i8 %x to half ret void }");
    edit(&editor, "%a", (Edit){.kind = EDIT_FLAGS, .flags = FLAG_NNEG});
    assert_written(&editor,
                   "define void @f(i8 %x) { %a = uitofp ninf nsz nneg i8 %x to half ret void }");
}

static void new_instructions_take_the_location(Crew *crew)
{
    Editor editor = editor_for(crew, 0,
                               "define i1 @f(i8 %irf.0, i1 %c) {\n"
                               "\t%1 = select i1 %c, i1 true, i1 %c, !dbg !0, !prof !0 ; why\n"
                               "\tret i1 %1\n"
                               "\tuselistorder i1 %c, { 1, 0 }\n}\n!0 = !{}");
    NewInstruction test = {
        OP_ICMP, ICMP_NE,
        .operands = {operand_named(&editor, "%irf.0"), {OPERAND_INT, TYPE_I(8), .bits = 255}}};
    NewInstruction both = {OP_AND, .operands = {{OPERAND_INSERTED, TYPE_I(1), .inserted = 0},
                                                operand_named(&editor, "%c")}};
    edit(&editor, "%1", (Edit){.kind = EDIT_INSERT, .instruction = &test});
    edit(&editor, "%1", (Edit){.kind = EDIT_REPLACE, .instruction = &both});
    edit(&editor, "#1", (Edit){.kind = EDIT_TEXT, .text = STR("  call void @g()")});
    editor.edits.appendix = STR("declare void @g()\n");
    assert_written(&editor, "define i1 @f(i8 %irf.0, i1 %c) {\n"
                            "\t%irf..0 = icmp ne i8 %irf.0, -1, !dbg !0\n"
                            "\t%1 = and i1 %irf..0, %c, !dbg !0 ; why\n"
                            "  call void @g()\n"
                            "\tret i1 %1\n"
                            "\t}\n!0 = !{}\ndeclare void @g()\n");
}

static const char numbered[] = "%3 = type { i8 }\n"
                               "define i8 @f(i8 %0) {\n"
                               "  %2 = or i8 %0, 0\n"
                               "  %3 = or i8 %2, 0\n"
                               "    #dbg_value(!DIArgList(i8 %3, i8 %5), !0, !DIExpression(), !0)\n"
                               "  br label %4\n"
                               "4:\n"
                               "  %5 = add i8 %3, %2\n"
                               "  %6 = alloca %3\n"
                               "  ret i8 %5\n}\n!0 = !{}\n";

static void remove_chain(Editor *editor)
{
    remove_for(editor, "%3", operand_named(editor, "%2"));
    remove_for(editor, "%2", operand_named(editor, "%0"));
}

static void removal_leaves_a_gap(Crew *crew)
{
    Editor editor = editor_for(crew, RELEASE_OF_NUMBER_GAPS, numbered);
    remove_chain(&editor);
    assert_written(&editor, "%3 = type { i8 }\n"
                            "define i8 @f(i8 %0) {\n"
                            "    #dbg_value(!DIArgList(i8 %0, i8 %5), !0, !DIExpression(), !0)\n"
                            "  br label %4\n"
                            "4:\n"
                            "  %5 = add i8 %0, %0\n"
                            "  %6 = alloca %3\n"
                            "  ret i8 %5\n}\n!0 = !{}\n");
}

static void removal_renumbers_for_old_releases(Crew *crew)
{
    Editor editor = editor_for(crew, RELEASE_OF_NUMBER_GAPS - 1, numbered);
    remove_chain(&editor);
    assert_written(&editor, "%3 = type { i8 }\n"
                            "define i8 @f(i8 %0) {\n"
                            "    #dbg_value(!DIArgList(i8 %0, i8 %3), !0, !DIExpression(), !0)\n"
                            "  br label %2\n"
                            "2:\n"
                            "  %3 = add i8 %0, %0\n"
                            "  %4 = alloca %3\n"
                            "  ret i8 %3\n}\n!0 = !{}\n");
}

static void removal_renumbers_unwritten_labels(Crew *crew)
{
    Editor editor = editor_for(crew, 0, "define i8 @f() { %1 = or i8 1, 0 br label %2 ret i8 %1 }");
    remove_for(&editor, "%1", (EditOperand){OPERAND_INT, TYPE_I(8), .bits = 1});
    assert_written(&editor, "define i8 @f() { br label %1 ret i8 1 }");
}

static void a_block_address_pins_the_numbers(Crew *crew)
{
    Editor editor = editor_for(crew, 11,
                               "@a = global i8* blockaddress(@f, %2)\n"
                               "define i8 @f() { %1 = or i8 1, 0 br label %2 2: ret i8 %1 }");
    remove_for(&editor, "%1", (EditOperand){.kind = OPERAND_POISON});
    assert_written(&editor,
                   "@a = global i8* blockaddress(@f, %2)\n"
                   "define i8 @f() { %1 = add i1 false, false br label %2 2: ret i8 undef }");
}

static void a_heap_block_becomes_a_slot(Crew *crew)
{
    Editor editor = editor_for(crew, 0,
                               "declare ptr @calloc(i64, i64)\n"
                               "define void @f() {\n"
                               "  %p = tail call ptr @calloc(i64 2, i64 4)\n"
                               "  store i8 1, ptr %p\n"
                               "  ret void\n}\n");
    NewInstruction slot = {OP_ALLOCA, .align_log2 = 4, .bytes = 8};
    NewInstruction zero = {OP_STORE, .align_log2 = 4, .bytes = 8,
                           .operands = {{OPERAND_INSERTED, TYPE(PTR), .inserted = 0}}};
    edit(&editor, "%p", (Edit){.kind = EDIT_INSERT, .instruction = &slot});
    edit(&editor, "%p", (Edit){.kind = EDIT_INSERT, .instruction = &zero});
    remove_for(&editor, "%p", zero.operands[0]);
    add_attrs(&editor, "%p", AT_RESULT, "noalias");
    edit(&editor, "%p", (Edit){.kind = EDIT_DROP_TAIL});
    assert_written(&editor, "declare ptr @calloc(i64, i64)\n"
                            "define void @f() {\n"
                            "  %irf.0 = alloca [8 x i8], align 16\n"
                            "  store [8 x i8] zeroinitializer, ptr %irf.0, align 16\n"
                            "  store i8 1, ptr %irf.0\n"
                            "  ret void\n}\n");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(without_edits_nothing_changes),
        TEST(attributes_replace_their_kind),
        TEST(a_new_word_stays_apart_from_the_next),
        TEST(a_deletion_joins_no_words),
        TEST(a_shared_group_is_left_alone),
        TEST(a_group_comes_before_the_preferred_alignment),
        TEST(new_functions_come_before_a_summary),
        TEST(old_releases_get_old_spellings),
        TEST(arguments_are_found_among_brackets),
        TEST(flags_come_in_their_usual_order),
        TEST(fast_math_flags_stay_in_front),
        TEST(new_instructions_take_the_location),
        TEST(removal_leaves_a_gap),
        TEST(removal_renumbers_for_old_releases),
        TEST(removal_renumbers_unwritten_labels),
        TEST(a_block_address_pins_the_numbers),
        TEST(a_heap_block_becomes_a_slot),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
