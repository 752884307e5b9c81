"""What `report` and `why` say of C code, in the user's terms."""

import json
import re

import pytest

LOOPS = """
    struct header { short kind; int size; };
    typedef struct { char tag; struct header header; struct header *next; } Message;
    union either { int whole; unsigned bits; };
    void work(void);
    void count_up(int n) { for (int i = 0; i < n; i++) work(); }
    void fixed(void) { for (unsigned char i = 0; i < 200; i++) work(); }
    void at_least_once(void) { int i = 0; do work(); while (++i < 8); }
    int breaks(const int *a, int n) { for (int i = 0; i < n; i++) if (a[i]) return i; return -1; }
    int half(int h) { int s = 0; for (int i = 0; i < h >> 1; i++) s++; return s; }
    int member(Message *m) { int s = 0; for (int i = 0; i < m->header.size; i++) s++; return s; }
    int chain(Message *m) { int s = 0; for (int i = 0; i < m->next->size; i++) s++; return s; }
    int unclear(union either *e) { int s = 0; for (int i = 0; i < e->whole; i++) s++; return s; }
    int search(const int *a) { int i = 0; for (; i < 10; i++) if (a[i]) break; return i; }
    int get(int);
    int table[8];
    void call_first(void) { for (int i = 0;;) { work(); if (++i == 10) break; work(); } }
    void late_test(void) { for (int i = 0;; i++) {
        if (get(i), i == 9) break; } }
    void reassigned(int n) { int m = n; n = n / 2; for (int i = n; i < m; i++) work(); }
    void arrow(Message **m) { for (int i = 0; i < (*m)->header.size; i++) {} }
    void row(int **rows, int k) { for (int i = 0; i < (*rows)[k]; i++) {} }
    void element(int *a) { for (int i = 0; i < a[3]; i++) {} }
    void first(void) { for (int i = 0; i < table[0]; i++) {} }
"""
RUNS = {
    "count_up": "runs max(n, 0) times, at most 2147483647",
    "fixed": "runs 200 times",
    "at_least_once": "runs 8 times",
    "breaks": "runs up to max(n, 0) times, at most 2147483647",
    "half": "runs max(h >> 1, 0) times, at most 1073741823",
    "member": "runs max(m->header.size, 0) times, at most 2147483647",
    "chain": "runs max(m->next->size, 0) times, at most 2147483647",
    "unclear": "runs max(*e, 0) times, at most 2147483647",
    "search": "runs at most 10 times",
    "call_first": "runs 10 times",
    "late_test": "runs 10 times",
    "reassigned": "runs max(n, n / 2) - (n / 2) times, at most 1073741824",
    "arrow": "runs max((*m)->header.size, 0) times, at most 2147483647",
    "row": "runs max((*rows)[k], 0) times, at most 2147483647",
    "element": "runs max(a[3], 0) times, at most 2147483647",
    "first": "runs max(table[0], 0) times, at most 2147483647",
}
CALLS = """
    void note(void);
    int leaf(int *p) {
        return *p;
    }
    int through(int *p) {
        return leaf(p);
    }
    int hindered(int *p) {
        note();
        return *p;
    }
    void stride(int n, int step) {
        for (int i = 0; i < n; i += step)
            note();
    }
"""


def nodes(tree):
    yield tree
    for premise in tree["because"]:
        yield from nodes(premise)


@pytest.mark.parametrize("output", ["a.ll", "a.bc"])
def test_counts_are_of_the_body_and_in_source_terms(irfacts, compile_ir, output):
    printed = irfacts("report", compile_ir(LOOPS, output=output)).stdout
    assert dict(re.findall(r"^a\.c:\d+  in (\w+)\(\)  (.*)", printed, re.M)) == RUNS


def test_names_are_demangled(irfacts, compile_ir):
    source = """
        namespace deep { template <class T> struct Box { int sum(T n); }; }
        template <class T> int deep::Box<T>::sum(T n) { int s = 0; while (s < n) s++; return s; }
        template struct deep::Box<int>;
    """
    assert "in deep::Box::sum()  runs" in irfacts("report", compile_ir(source, name="a.cpp")).stdout


def test_a_proof_crosses_calls_and_ends_in_the_ir(irfacts, compile_ir):
    answer = irfacts("why", "--json", compile_ir(CALLS), "attr @through %0 nonnull").stdout
    (proof,) = json.loads(answer)["proofs"]
    assert proof["proved"]
    leaves = [node for node in nodes(proof["proof"]) if not node["because"]]
    assert {leaf["kind"] for leaf in leaves} <= {"rule", "repeated"}
    assert any(
        leaf["function"] == "@leaf" and leaf["source"]["line"] == 3
        and " = load i32, ptr " in leaf.get("instruction", "")
        for leaf in leaves
    )


def test_an_obstacle_comes_with_its_remedy(irfacts, compile_ir):
    printed = irfacts("why", compile_ir(CALLS), "attr @hindered %0 nonnull", status=1).stdout
    assert printed.startswith("unknown: the parameter p of hindered() is not null\n")
    assert "the call to note() at a.c:9 may not return" in printed
    assert re.search(r"fix: .*`willreturn`", printed)


def test_a_line_is_explained(irfacts, compile_ir):
    printed = irfacts("why", compile_ir(CALLS, "-fno-finite-loops"), "a.c:13", status=1).stdout
    assert printed.startswith("unknown: the loop at a.c:13 has a bound\n")
    assert "step > 0" in printed


def test_a_column_tells_loops_apart(irfacts, compile_ir):
    module = compile_ir("void f(int i) {\nfor (i = 0; i < 3; i++) {} for (; i < 9; i++) {} }")
    claims = ["loop a.c:2:1 max<=3", "loop a.c:2:28 max<=3", "loop a.c:2 max<=3"]
    assert irfacts("ask", module, *claims, status=1).stdout == "proved\nunknown\nunknown\n"
    assert irfacts("why", module, "a.c:2:1").stdout.count("proved: ") == 1


def test_a_claim_that_says_nothing_keeps_its_attribute(irfacts, compile_ir):
    module = compile_ir(CALLS)
    for claim in "attr @leaf function memory(readwrite)", "attr @leaf %0 dereferenceable(0)":
        (proof,) = json.loads(irfacts("why", "--json", module, claim).stdout)["proofs"]
        assert (proof["claim"], proof["proved"]) == (claim, True)


@pytest.mark.parametrize("claim, complaint", [
    ("loop a.c:3 bounded", "has no loop"),
    ("loop @stride %2 bounded", "is not the header of a loop"),
    ("attr @nowhere %0 nonnull", "is no function of this module"),
    ("attr @leaf %0 shiny", "is no attribute"),
    ("attr @leaf %0 nonnull noundef", "more than one attribute"),
    ("attr @leaf %0 nonnull inreg", "more than one attribute"),
    ("attr @leaf %0 align 4 inreg", "more than one attribute"),
    ("attr @leaf %0 align(4) inreg", "more than one attribute"),
    ("attr @leaf function cold", "not among the attributes that irfacts proves"),
    ("attr @leaf function allocsize(0)", "not among the attributes"),
    ("attr @leaf %0 initializes((0, 8))", "not among the attributes"),
    ("attr @leaf return nofpclass(nan)", "not among the attributes"),
    ("loop a.c:13", "where TEST is"),
    ("flag @leaf %0", "write 'flag @fn"),
    ("range @stride %0 0..4294967296", "does not fit"),
    ("fast", "start with attr"),
    ("a.c:1", "no loop starts at a.c:1"),
])
def test_a_faulty_claim_is_named(irfacts, compile_ir, claim, complaint):
    assert complaint in irfacts("why", compile_ir(CALLS), claim, status=2).stderr
