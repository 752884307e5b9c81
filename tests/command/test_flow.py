"""`cfg`, `context` and the printers of control flow."""

import subprocess
from xml.etree import ElementTree

RETRY = """
define void @f(ptr %p) willreturn {
entry:
  br label %outer
outer:
  br label %inner
inner:
  %c = load i1, ptr %p
  br i1 %c, label %again, label %body
body:
  br i1 %c, label %inner, label %done
again:
  store i1 0, ptr %p
  br label %outer
done:
  ret void
}
"""


def test_what_runs_after_a_loop_is_entered_again_need_not_run_in_it(irfacts):
    assert irfacts("ask", "-", "context @f %c #4", input=RETRY).stdout == "proved\n"
    lines = irfacts("print", "mustexecute", "-", input=RETRY).stdout.splitlines()
    assert "  %c = load i1, ptr %p ; (mustexec in 2 loops: inner, outer)" in lines
    assert "  br i1 %c, label %inner, label %done" in lines


def test_names_stay_text_in_dot(irfacts):
    function, block = r'@"a&lt;\\N\22"', r'%"<b>&amp;\\l"'
    module = f"define void {function}() {{\n{block[1:]}:\n  ret void\n}}"
    graph = irfacts("cfg", "--dot", "-", input=module).stdout
    picture = subprocess.check_output(["dot", "-Tsvg"], input=graph, text=True)
    shown = [node.text for node in ElementTree.fromstring(picture).findall(".//{*}text")]
    assert shown[:2] == [function, block]


def test_an_instruction_cannot_steer_the_terminal(irfacts):
    module = 'define void @f() {\n  %"\033[2J" = udiv i8 1, 0\n  ret void\n}'
    assert '%"?[2J" = udiv' in irfacts("context", "-", "@f", input=module).stdout
