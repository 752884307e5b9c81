/* The JSON writer: commas, escapes and bytes that are not UTF-8. */
#include "report/json.h"
#include "harness/harness.h"
#include "support/utf8.h"

static void nests_with_commas(Crew *crew)
{
    Arena *arena = &crew->workers[0].keep;
    Buffer out = {.arena = arena};
    Json json = json_new(&out, arena);
    json_open_object(&json, NULL);
    json_open_array(&json, "empty");
    json_close_array(&json);
    json_open_array(&json, "items");
    json_null(&json, NULL);
    json_bool(&json, NULL, true);
    json_number(&json, NULL, -3);
    json_close_array(&json);
    json_count(&json, "count", (Int)1 << 64);
    put(json_open_string(&json, "name"), "%\"a b\"");
    json_close_string(&json);
    json_close_object(&json);
    json_end_line(&json);
    json_string(&json, NULL, "next");
    assert_str_equal(buffer_text(&out), "{\"empty\":[],\"items\":[null,true,-3],"
                                        "\"count\":\"18446744073709551616\","
                                        "\"name\":\"%\\\"a b\\\"\"}\n\"next\"");
}

static void assert_written_as(Arena arena, Str text, const char *expected)
{
    Buffer out = {.arena = &arena};
    put_json_string(&out, text);
    assert_str_equal(buffer_text(&out), expected);
}

static void escapes_at_every_place_in_a_word(Crew *crew)
{
    static const char *const rows[][2] = {
        {"\"", "\\\""},
        {"\\", "\\\\"},
        {"\n", "\\n"},
        {"\x1f", "\\u001f"},
        {"\x7f", "\x7f"},
        {"\xc3\xa9", "\xc3\xa9"},
        {"\xff", UTF8_REPLACEMENT},
    };
    for (size_t row = 0; row < sizeof rows / sizeof *rows; row++)
        for (int place = 0; place < 17; place++) {
            Arena arena = crew->workers[0].scratch;
            Buffer text = {.arena = &arena}, expected = {.arena = &arena};
            put_format(&text, "%*s%s!#[]^ 12", place, "", rows[row][0]);
            put_format(&expected, "\"%*s%s!#[]^ 12\"", place, "", rows[row][1]);
            assert_written_as(arena, buffer_text(&text), expected.bytes);
        }
}

static void replaces_what_is_not_utf8(Crew *crew)
{
    Arena arena = crew->workers[0].scratch;
#define BAD UTF8_REPLACEMENT
    assert_written_as(arena, STR("\xc0\x80"), "\"" BAD BAD "\"");                 /* overlong */
    assert_written_as(arena, STR("\xed\xa0\x80"), "\"" BAD BAD BAD "\"");         /* a surrogate */
    assert_written_as(arena, STR("\xf4\x90\x80\x80"), "\"" BAD BAD BAD BAD "\""); /* too large */
    assert_written_as(arena, STR("\xe2\x82"), "\"" BAD BAD "\"");                 /* cut short */
    assert_written_as(arena, STR("\xf0\x9f\x98\x80\0"), "\"\xf0\x9f\x98\x80\\u0000\"");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(nests_with_commas),
        TEST(escapes_at_every_place_in_a_word),
        TEST(replaces_what_is_not_utf8),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
