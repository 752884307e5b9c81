"""A comment `// KIND` marks each line that must get a warning. No other line may get one."""

import json
import re
import textwrap

import pytest

SOURCES = {
    "late-null-check": """
        #include <stdlib.h>
        #include <string.h>
        struct node { int key; struct node *next; };
        int late(struct node *n) {
            int key = n->key;
            if (!n) // late-null-check
                return -1;
            return key;
        }
        int in_time(struct node *n) {
            if (!n)
                return -1;
            return n->key;
        }
        int on_one_path(struct node *n, int sure) {
            int key = 0;
            if (sure)
                key = n->key;
            return n ? key : -1;
        }
        int twice(struct node *n) {
            if (n == NULL)
                return -1;
            int key = n->key;
            return n != NULL ? key : 0;
        }
        int key_of(struct node *n) { return n->key; }
        int key_or_zero(struct node *n) { return n ? n->key : 0; }
        int late_through_callee(struct node *n) {
            int key = key_of(n);
            return n == NULL ? -1 : key; // late-null-check
        }
        int callee_tests(struct node *n) {
            int key = key_or_zero(n);
            return n == NULL ? -1 : key;
        }
        size_t late_through_library(const char *s) {
            size_t length = strlen(s);
            return s != NULL ? length : 0; // late-null-check
        }
        #define RELEASE(p) do { if (p) free(p); } while (0)
        void through_macro(struct node *n) {
            n->key = 0;
            RELEASE(n);
        }
        static inline __attribute__((always_inline)) int careful(struct node *n) {
            if (!n)
                return 0;
            return n->key;
        }
        int through_inlining(struct node *n) {
            n->key = 1;
            return careful(n);
        }
        int late_for_field(struct node *n) {
            int key = n->next->key;
            return n->next ? key : -1; // late-null-check
        }
        void advance(struct node *n);
        int field_may_change(struct node *n) {
            int key = n->next->key;
            advance(n);
            return n->next ? key : -1;
        }
        int next_round(struct node *n) {
            int sum = 0;
            do {
                sum += n->key;
                n = n->next;
            } while (n);
            return sum;
        }
    """,
    "overflow-test": """
        #include <stddef.h>
        int at_top(int x) { return x + 1 < x; } // overflow-test
        int wraps(unsigned x) { return x + 1 < x; }
        int sum(int a, int b) {
            if (a + b < a) // overflow-test
                return -1;
            return a + b;
        }
        int sign(int a, int b) {
            if (a < 0 || b < 0)
                return 0;
            return a + b < 0; // overflow-test
        }
        int any_sign(int a, int b) { return a + b < 0; }
        #define MIN(a, b) ((a) < (b) ? (a) : (b))
        int smaller(int a, int b) { return MIN(a + b, a); }
        int product(int a, int b) { return b && a * b / b != a; } // overflow-test
        int unsigned_product(unsigned a, unsigned b) { return b && a * b / b != a; }
        int past(char *p, size_t n) { return p + n < p; } // overflow-test
        struct text { char *start; };
        int past_field(struct text *t, size_t n) {
            return t->start + n < t->start; // overflow-test
        }
        int narrow(short x) { return x + 1 < x; }
        int backward(char *p, int n) { return p + n < p; }
        int inside(char *p, size_t n, char *end) { return p + n < end; }
    """,
    "past-the-end": """
        #include <stdlib.h>
        int table[8];
        struct row { int cells[4]; int tail; };
        void one_too_far(void) {
            for (int i = 0; i <= 8; i++)
                table[i] = i; // past-the-end
        }
        void just_right(void) {
            for (int i = 0; i < 8; i++)
                table[i] = i;
        }
        void below(void) {
            for (int i = 7; i >= 0; i--)
                table[i - 1] = i; // past-the-end
        }
        void guarded(void) {
            for (int i = 0; i < 20; i++)
                if (i < 8)
                    table[i] = i;
        }
        int may_stop(void) {
            for (int i = 0; i < 20; i++)
                if (table[i] == 0)
                    return i;
            return -1;
        }
        void member(struct row *row) {
            for (int i = 0; i < 5; i++)
                row->cells[i] = 0; // past-the-end
        }
        int *on_heap(void) {
            int *block = malloc(4 * sizeof(int));
            for (int i = 0; i < 5; i++)
                block[i] = 0; // past-the-end
            return block;
        }
    """,
    "must-reach": """
        #include <stddef.h>
        int wrong_way(int *p) {
            if (p == NULL)
                return *p; // null-use
            return 0;
        }
        int maybe(int *p, int room) {
            if (p == NULL && room > 0)
                room--;
            if (p == NULL)
                return room ? *p : 0;
            return 0;
        }
        int right_way(int *p) {
            if (p != NULL)
                return *p;
            return 0;
        }
        int never_set(void) {
            int *p = NULL;
            return *p; // null-use
        }
        int set_on_one_path(int *q, int sure) {
            int *p = NULL;
            if (sure)
                p = q;
            return *p; // null-use
        }
        int never_reached(void) {
            int *p = NULL;
            return p ? *p : 0;
        }
        void crash_on_purpose(void) { *(volatile int *)NULL = 0; }
        int by_zero(int a, int b) {
            if (b == 0)
                return a / b; // poison-use
            return a / b;
        }
        int too_far(int x) {
            int bits = 32;
            if (x << bits) // poison-use
                return 1;
            return 0;
        }
        int far_enough(int x) {
            int bits = 31;
            if (x << bits)
                return 1;
            return 0;
        }
    """,
}
LATE = """
    int get(int *p) {
        int value = *p;
        return p ? value : 0;
    }
"""


@pytest.mark.parametrize("output", ["a.ll", "a.bc"])
@pytest.mark.parametrize("name", SOURCES)
def test_marked_lines_and_no_others(irfacts, compile_ir, name, output):
    lines = textwrap.dedent(SOURCES[name]).lstrip("\n").splitlines()
    marked = [(number, line.partition("// ")[2]) for number, line in enumerate(lines, 1)]
    printed = irfacts("lint", compile_ir(SOURCES[name], output=output), status=1).stdout
    pair = r"^a\.c:(\d+):\d+: warning: .* \[(.*)\]\na\.c:\d+:\d+: note: "
    found = re.findall(pair, printed, re.M)
    assert sorted((int(n), kind) for n, kind in found) == [mark for mark in marked if mark[1]]


def test_tests_that_the_compiler_adds_are_not_findings(irfacts, compile_ir):
    source = """
        struct A { int a; };
        struct B { int b; };
        struct C : A, B {};
        B *as_base(C *c) { c->a = 1; return c; }
        void drop(C *c) { c->a = 1; delete c; }
    """
    assert irfacts("lint", compile_ir(source, name="a.cpp")).stdout == ""


def test_both_places_are_named(irfacts, compile_ir):
    warning, note = irfacts("lint", compile_ir(LATE), status=1).stdout.splitlines()
    assert warning.startswith("a.c:3:12: warning: p is tested for null after it was used")
    assert note == "a.c:2:17: note: p is dereferenced here"


def test_without_debug_information_the_ir_says_where(irfacts, compile_ir):
    printed = irfacts("lint", compile_ir(LATE, "-g0"), status=1).stdout
    assert re.match(r"a\.ll: warning: in @get at %\d+: %0 is tested", printed)


def test_sarif_has_the_rule_and_both_places(irfacts, compile_ir):
    log = json.loads(irfacts("lint", "--sarif", compile_ir(LATE, name="a b.c"), status=1).stdout)
    assert log["version"] == "2.1.0"
    (run,) = log["runs"]
    (result,) = run["results"]
    assert run["tool"]["driver"]["rules"][result["ruleIndex"]]["id"] == result["ruleId"]
    assert result["locations"][0]["physicalLocation"] == {
        "artifactLocation": {"uri": "a%20b.c"},
        "region": {"startLine": 3, "startColumn": 12},
    }
    assert result["relatedLocations"][0]["physicalLocation"]["region"]["startLine"] == 2
