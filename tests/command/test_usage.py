"""Help, wrong calls and the terminal."""

import fcntl
import os
import pty
import re
import struct
import subprocess
import termios
import time

import pytest
from conftest import PROGRAM, ROOT

SCAN = str(ROOT / "examples/scan.ll")


def test_every_option_is_in_the_manuals(irfacts):
    commands = re.findall(r"^  (\w+)  ", irfacts("--help").stdout, re.M)
    assert len(commands) == 11
    manual = (ROOT / "docs/commands.md").read_text()
    page = (ROOT / "cli/irfacts.1").read_text().replace("\\-", "-")
    for command in commands:
        text = irfacts(command, "--help").stdout
        assert max(map(len, text.splitlines())) <= 80
        for word in [command, *re.findall(r"^  .... *(--[a-z-]+)", text, re.M)]:
            assert word in manual and word in page


def test_version(irfacts):
    version = irfacts("--version").stdout.split()[1]
    assert f'IRF_VERSION "{version}"' in (ROOT / "include/irfacts.h").read_text()


@pytest.mark.parametrize(
    "arguments, message",
    [
        ([], "name a command"),
        (["paint"], "no command `paint`"),
        ([SCAN], f"irfacts report {SCAN}"),
        (["--json", "report", SCAN], "before any option"),
        (["report", "--function=digits", "--function=checksum", SCAN], "given twice"),
        (["ask", SCAN, "--claims=a", "--claims=b"], "given twice"),
        (["ask", SCAN, "--claims=/dev/null"], "holds no claim"),
        (["ask", "-", "--claims=-"], "only once"),
        (["report"], "FILE..."),
        (["report", "--fast", SCAN], "no option --fast"),
        (["report", "-x", SCAN], "no option -x"),
        (["report", "--dot", SCAN], "no option --dot"),
        (["report", SCAN, "-j"], "-j needs a value"),
        (["report", "-j", "two", SCAN], "needs a number"),
        (["report", "--json", "--html", SCAN], "exclude each other"),
        (["report", "--html", SCAN, SCAN], "one module"),
        (["report", "--color=pink", SCAN], "always, never or auto"),
        (["report", "--function", "none", SCAN], "no function none"),
        (["report", "--function", "next_byte", SCAN], "only declared"),
        (["report", "-", "-"], "only once"),
        (["annotate", SCAN, SCAN], "FILE"),
        (["annotate", "--only", "selects", SCAN], "choose from attrs, flags"),
        (["annotate", "--llvm", "99", SCAN], "LLVM 99"),
        (["context", SCAN, "@digits", "%none"], "no value %none"),
        (["context", SCAN, "@digits", "%0"], "only an instruction"),
        (["ask", SCAN], "CLAIM"),
        (["ask", SCAN, "attr @digits function willreturn", "nonsense"], "nonsense"),
        (["instrument", SCAN, "attr @digits return range(i8 0, 11)"], "the value's type"),
        (["instrument", SCAN, "attr @digits %0 nonnull"], "of a pointer"),
        (["instrument", "--function=digits", SCAN, "loop scan.c:11 max<9"], "would go unchecked"),
        (["print", "tree", SCAN], "choose from domtree"),
    ],
)
def test_wrong_call(irfacts, arguments, message):
    done = irfacts(*arguments, status=2)
    assert done.stdout == "" and ": error: " in done.stderr and message in done.stderr


def test_every_printer_in_the_help_prints(irfacts):
    listed = re.search(r"PRINTER is (.*?)\.", irfacts("print", "-h").stdout, re.S)[1]
    for printer in re.split(r",\s| or ", listed):
        assert irfacts("print", printer, SCAN).stdout


@pytest.mark.parametrize(
    "words, expected",
    [
        (["c"], ["cfg", "context"]),
        (["report", "--re"], ["--require-bounds"]),
        (["lint", "--o"], ["--output"]),
        (["optimize", "--only", "h"], ["heap-to-stack"]),
        (["print", "dom"], ["domtree", "domfrontier"]),
    ],
)
def test_completion(words, expected):
    script = """source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1))
                _irfacts "$1" "${COMP_WORDS[-1]}" "${COMP_WORDS[-2]}"; echo "${COMPREPLY[@]}" """
    call = ["bash", "-c", script, ROOT / "cli/completion.bash", PROGRAM, *words]
    assert subprocess.check_output(call, text=True).split() == expected


def start_on_terminal(arguments, columns=80, **variables):
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, columns, 0, 0))
    process = subprocess.Popen(
        [PROGRAM, *arguments],
        stdin=subprocess.PIPE,
        stdout=theirs,
        stderr=theirs,
        env={"TERM": "xterm", **variables},
    )
    os.close(theirs)
    return process, ours


def rest_of_screen(process, terminal, status=0):
    process.stdin.close()
    shown = b""
    with pytest.raises(OSError):  # which is how a terminal ends
        while True:
            shown += os.read(terminal, 4096)
    assert process.wait() == status
    return shown.decode()


def test_colour_is_only_for_a_terminal(irfacts):
    assert "\033[1m" in rest_of_screen(*start_on_terminal(["report", SCAN]))
    assert "\033[1m" not in rest_of_screen(*start_on_terminal(["report", SCAN], NO_COLOR="1"))
    assert "\033" not in irfacts("report", SCAN).stdout
    assert "\033[1m" in irfacts("report", "--color=always", SCAN).stdout


def test_bitcode_is_kept_off_the_terminal(compile_ir, tmp_path):
    module = tmp_path / compile_ir("int x;", output="a.bc")
    assert "with -o" in rest_of_screen(*start_on_terminal(["annotate", module]), status=2)


def test_report_fits_the_terminal(irfacts):
    process, terminal = start_on_terminal(["report", "--color=never", "-"], columns=44)
    process.stdin.write(open(SCAN, "rb").read())
    shown = rest_of_screen(process, terminal).rpartition("\033[K")[2]
    assert max(map(len, shown.splitlines())) <= 44
    assert shown.split() == irfacts("report", "-", stdin=open(SCAN)).stdout.split()


def test_long_work_shows_progress_and_erases_it():
    process, terminal = start_on_terminal(["report", "--color=never", "-"])
    started = time.monotonic()
    assert b"irfacts: reading" in os.read(terminal, 4096)
    assert time.monotonic() - started > 0.3
    assert rest_of_screen(process, terminal).rpartition("\033[K")[2].startswith("<stdin>: 0 f")
