"""`values` and `print scalar-evolution`."""

import json
import re
import subprocess

import pytest

MODULE = """
define i32 @fill(ptr %p, i32 noundef %n) {
entry:
  br label %outer
outer:
  %k = phi i32 [ 0, %entry ], [ %k.next, %latch ]
  br label %inner
inner:
  %i = phi i8 [ 0, %outer ], [ %next, %inner ]
  %next = add i8 %i, 1
  %wide = zext i8 %next to i32
  %more = icmp ult i32 %wide, %n
  br i1 %more, label %inner, label %latch
latch:
  %offset = zext i32 %k to i64
  %at = getelementptr inbounds i8, ptr %p, i64 %offset
  store i8 0, ptr %at, align 1
  %k.next = add i32 %k, 4
  %go = icmp ult i32 %k.next, 40
  br i1 %go, label %outer, label %done
done:
  ret i32 %k.next
}
"""


@pytest.fixture
def module(tmp_path):
    (tmp_path / "a.ll").write_text(MODULE)
    return "a.ll"


def test_json_has_expression_range_bits_and_poison(irfacts, module):
    (function,) = json.loads(irfacts("values", "--json", module).stdout)["functions"]
    values = {value["name"]: value for value in function["values"]}
    assert values["%k"] == {
        "name": "%k",
        "width": 32,
        "expression": "{0,+,4}<%outer>",
        "nuw": True,
        "nsw": True,
        "after_loop": "36",
        "unsigned": ["0", "36"],
        "signed": ["0", "36"],
        "zeros": str(2**32 - 1 - 0b111100),
        "ones": "0",
        "multiple": "4",
        "never_poison": True,
        "never_undef": True,
        "ub_if_poison": False,
    }
    assert values["%at"]["expression"] == "{%p,+,4}<%outer>"
    assert (values["%next"]["nuw"], values["%next"]["after_loop"]) == (False, None)


def test_text_has_one_line_for_each_value(irfacts, module):
    lines = irfacts("values", module).stdout.splitlines()
    assert lines[0] == "@fill"
    assert (
        "  i32 %k = {0,+,4}<nuw><nsw><%outer>; after the loop 36; in [0, 36]; multiple of 4; "
        "never poison or undef"
    ) in lines


def test_the_printer_agrees_with_opt(irfacts, module, tmp_path):
    command = ["opt-22", "-disable-output", "-passes=print<scalar-evolution>", module]
    theirs = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=True)
    ours = irfacts("print", "scalar-evolution", module)

    def comparable(text):
        """Without what either side may know better: flags, ranges and the predicated bound."""
        text = re.sub(r"<n[us]?w>| [US]: \S+", "", text)
        return re.sub(r"(Predicated constant max .*\n) Predicates:\n.*\n", "", text).splitlines()

    assert comparable(ours.stdout) == comparable(theirs.stderr)


@pytest.mark.parametrize("width, is_checked", [(128, True), (256, False)])
def test_instrument_checks_only_pointers_that_fit_a_number(irfacts, width, is_checked):
    module = (
        f'target datalayout = "p:{width}:64:64:64"\n'
        "define i8 @get(ptr %p) {\n  %v = load i8, ptr %p, align 8\n  ret i8 %v\n}\n"
    )
    checked = irfacts("instrument", "-", input=module).stdout
    assert ("ptrtoint ptr %p" in checked) == is_checked
