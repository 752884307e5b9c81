"""`report`, the gates for a user's CI, and output that does not depend on threads."""

import json
import re

import pytest
from conftest import ROOT

SCAN = ROOT / "examples/scan.ll"
SOURCE = ROOT / "examples/scan.c"


def test_json(irfacts):
    report = json.loads(irfacts("report", "--json", SCAN).stdout)
    checksum, digits, skip = report["loops"]
    assert checksum["source"] == {"file": "scan.c", "line": 11, "column": 5}
    assert (checksum["depth"], checksum["exact"]) == (1, "(0 smax %1)")
    assert (digits["max"], digits["ends"], digits["obstacle"]) == ("9", True, None)
    assert (skip["exact"], skip["max"], skip["ends"]) == (None, None, False) and skip["obstacle"]
    assert digits["reason"] is None and "next_byte() at scan.c:30" in skip["reason"]
    assert {"function": "@checksum", "position": "%0", "attr": "nonnull"} in report["attrs"]


def test_each_attribute_is_a_claim(irfacts):
    attrs = json.loads(irfacts("report", "--json", SCAN).stdout)["attrs"]
    claims = ["attr {function} {position} {attr}".format(**attr) for attr in attrs]
    assert irfacts("ask", SCAN, *claims).stdout == "proved\n" * len(claims)


def test_names_of_any_bytes_make_valid_json(irfacts, tmp_path):
    name = b'a"\\\xff\n.ll'
    open(bytes(tmp_path) + b"/" + name, "wb").write(b'define void @"\\22\xfe<"() { ret void }')
    report = json.loads(irfacts("report", "--json", name).stdout)
    assert report["file"] == 'a"\\\ufffd\n.ll'
    assert report["attrs"][0]["function"] == '@"\\22\\FE<"'


def test_text_speaks_the_source_language(irfacts):
    text = irfacts("report", SCAN).stdout
    assert "scan.c:11  in checksum()  runs max(n, 0) times, at most " in text
    assert "scan.c:19  in digits()  runs at most 10 times\n" in text
    assert re.search(r"scan.c:30  in skip_line\(\)  has no known bound\n    .*next_byte\(\)", text)
    assert re.search(r"\n    the parameter packet  .*nonnull", text)
    assert re.search(r"3 functions, 3 loops \(2 bounded, 1 counted exactly\), \d+ new .*\n$", text)


def test_text_has_loops_in_source_order(irfacts, compile_ir):
    source = """
        static void early(int *p) { for (int i = 0; i < 3; i++) p[i] = 0; }
        void late(int *p) { for (int i = 0; i < 5; i++) early(p); }
        """
    text = irfacts("report", compile_ir(source)).stdout
    assert re.findall(r"a.c:(\d)  in \w+\(\)  runs (\d)", text) == [("1", "3"), ("2", "5")]


def test_text_says_how_to_get_debug_information(irfacts, compile_ir):
    module = compile_ir(SOURCE.read_text(), "-g0")
    assert irfacts("report", module).stdout.endswith("-g to see source lines and names.\n")


def test_function_by_its_source_name(irfacts, compile_ir):
    source = "namespace n { int f(int *p) { return *p; } void g(int) {} void g(long) {} }"
    module = compile_ir(source, "-O1", "-Xclang", "-disable-llvm-passes", name="a.cpp")
    report = json.loads(irfacts("report", "--json", "--function", "n::f", module).stdout)
    assert {attr["function"] for attr in report["attrs"]} == {"@_ZN1n1fEPi"}
    assert "several" in irfacts("report", "--function", "n::g", module, status=2).stderr


def test_annotate_one_function(irfacts):
    after = irfacts("annotate", "--function", "checksum", SCAN).stdout.splitlines()
    changed = set(after).difference(SCAN.read_text().splitlines())
    assert [line for line in changed if line.startswith("define")] == [
        line for line in after if "@checksum(" in line
    ]


def test_require_bounds(irfacts):
    done = irfacts("report", "--require-bounds", SCAN, status=1)
    assert "1 loop has no known bound" in done.stderr and "skip_line" in done.stdout
    assert irfacts("report", "--require-bounds", "--function=digits", SCAN).stderr == ""


def test_an_irreducible_cycle_has_no_bound(irfacts):
    module = "define void @f(i1 %c) { br i1 %c, label %a, label %b a: br label %b b: br label %a }"
    done = irfacts("report", "--require-bounds", "-", input=module, status=1)
    assert "several entries has no known bound, in 1 function" in done.stdout


def test_claims_from_a_file(irfacts, tmp_path):
    (tmp_path / "claims").write_text(
        "\ufeff# ours\n\nloop scan.c:19 max<=9\r\n  loop scan.c:30 bounded", encoding="utf-8"
    )
    done = irfacts("ask", SCAN, "--claims", "claims", status=1)
    assert done.stdout == "proved   loop scan.c:19 max<=9\nunknown  loop scan.c:30 bounded\n"
    answers = json.loads(irfacts("ask", "--json", SCAN, "--claims=claims", status=1).stdout)
    assert [claim["proved"] for claim in answers["claims"]] == [True, False]
    (tmp_path / "claims").write_text("loop scan.c:19 bounded\n\nloop scan.c:19 short\n")
    assert irfacts("ask", SCAN, "--claims=claims", status=2).stderr.startswith("claims:3:1: error")


def test_context_options(irfacts):
    def listed(*options):
        done = irfacts("context", "--json", *options, SCAN, "@digits", "#2")
        context = json.loads(done.stdout)
        return len(context["has_run"]), len(context["will_run"])

    before, after = listed()
    assert before == 2 and after > listed("--block")[1] > 0
    assert listed("--forward") == (0, after) and listed("--backward") == (before, 0)


def test_time(irfacts):
    lines = irfacts("annotate", "--time", SCAN).stderr.splitlines()
    times = {line[:16].strip(): float(line.split()[-2]) for line in lines}
    assert times.pop("total") == pytest.approx(sum(times.values()), abs=0.01)
    assert min(times["read"], times["rewrite"], times["output"]) > 0


@pytest.fixture(scope="module")
def large_module(tmp_path_factory):
    """Enough functions for several windows of output. Some have no loop, and some no facts."""
    body = """define i32 @f{0}(ptr %p, i32 %n) {{
      %x = load i32, ptr %p
      br label %loop
    loop:
      %i = phi i32 [ 0, %0 ], [ %next, %loop ]
      %next = add i32 %i, 1
      %more = icmp slt i32 %next, {0}
      br i1 %more, label %loop, label %done
    done:
      ret i32 %x
    }}
    """
    straight = "define void @f{0}() noinline optnone {{ ret void }}\n"
    path = tmp_path_factory.mktemp("large") / "large.ll"
    path.write_text("".join((body if i % 7 else straight).format(i) for i in range(30_000)))
    return path


@pytest.mark.parametrize(
    "command",
    ["report --json", "report", "cfg --json", "values --json", "optimize", "print loops"],
)
def test_same_output_for_any_threads(irfacts, large_module, command):
    one, two, five = (irfacts(*command.split(), "-j", j, large_module).stdout for j in "125")
    assert "f29999" in one and one == two == five
