"""Where input comes from, and where output goes."""

import json
import os
import re
import resource
import signal
import subprocess
import time

import pytest
from conftest import PROGRAM, ROOT

SCAN = (ROOT / "examples/scan.ll").read_text()


@pytest.fixture(autouse=True)
def module(tmp_path):
    (tmp_path / "a.ll").write_text(SCAN)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir())


def test_standard_input_and_pipes(irfacts, tmp_path):
    expected = irfacts("annotate", "a.ll").stdout
    assert irfacts("annotate", "-", input=SCAN).stdout == expected
    assert irfacts("annotate", "-", stdin=open(tmp_path / "a.ll")).stdout == expected
    assert irfacts("annotate", "/dev/stdin", "-o", "/dev/stdout", input=SCAN).stdout == expected
    padding = "; a comment\n" * 500_000
    assert irfacts("annotate", "-", "-o", "-", input=padding + SCAN).stdout == padding + expected


@pytest.mark.parametrize("size", [0, 4095, 4096, 8192])
def test_file_that_ends_with_its_page(irfacts, tmp_path, size):
    (tmp_path / "b.ll").write_text(";" * size)
    report = json.loads(irfacts("report", "--json", "b.ll").stdout)
    assert report == {"file": "b.ll", "loops": [], "attrs": []}


@pytest.mark.parametrize(
    "file, pattern",
    [
        ("none.ll", r"none\.ll: error: cannot open the file: No such file"),
        (".", r"\.: error: this is a directory"),
        (ROOT / "examples/scan.c", r".*scan\.c:3:1: error: .*clang -S -emit-llvm"),
        ("cut.ll", r"cut\.ll:\d+:\d+: error: "),
        ("huge.ll", r"huge\.ll: error: the module is larger than"),
    ],
)
def test_unreadable_input(irfacts, tmp_path, file, pattern):
    (tmp_path / "cut.ll").write_text(SCAN[:1500])
    with open(tmp_path / "huge.ll", "w") as sparse:
        sparse.truncate(3 << 30)
    done = irfacts("report", "--json", file, status=2)
    assert done.stdout == "" and re.match(pattern, done.stderr)


def test_error_names_line_and_column(irfacts):
    done = irfacts("cfg", "-", input="\ndefine void @f() {\n  hop\n}\n", status=2)
    assert done.stderr.startswith("<stdin>:3:3: error: ")


def test_byte_order_mark_takes_no_column(irfacts):
    done = irfacts("cfg", "-", input="\ufeffdefine hop", status=2)
    assert done.stderr.startswith("<stdin>:1:11: error: ")


def test_output_may_be_the_input_behind_a_link(irfacts, tmp_path):
    expected = irfacts("annotate", "a.ll").stdout
    (tmp_path / "a.ll").chmod(0o640)
    (tmp_path / "link.ll").symlink_to("a.ll")
    irfacts("annotate", "a.ll", "-o", "link.ll")
    assert (tmp_path / "a.ll").read_text() == expected != SCAN
    assert (tmp_path / "a.ll").stat().st_mode & 0o777 == 0o640
    assert (tmp_path / "link.ll").is_symlink() and names_in(tmp_path) == ["a.ll", "link.ll"]


def test_a_report_does_not_replace_its_input(irfacts, tmp_path):
    (tmp_path / "link.ll").symlink_to("a.ll")
    assert "would replace" in irfacts("report", "a.ll", "-o", "link.ll", status=2).stderr
    assert (tmp_path / "a.ll").read_text() == SCAN


def test_a_link_to_no_file_stays_a_link(irfacts, tmp_path):
    (tmp_path / "out").mkdir()
    (tmp_path / "out/link.ll").symlink_to("new.ll")
    irfacts("annotate", "a.ll", "-o", "out/link.ll")
    assert (tmp_path / "out/link.ll").is_symlink() and (tmp_path / "out/new.ll").stat().st_size


def test_a_named_descriptor_is_written_to(irfacts, tmp_path):
    (tmp_path / "log").write_text("earlier\n")
    with open(tmp_path / "log", "a") as log:
        irfacts("cfg", "a.ll", "-o", f"/dev/fd/{log.fileno()}", pass_fds=[log.fileno()])
    assert (tmp_path / "log").read_text() == "earlier\n" + irfacts("cfg", "a.ll").stdout


def test_new_file_follows_the_umask(irfacts, tmp_path):
    irfacts("annotate", "a.ll", "-o", "b.ll", umask=0o027)
    assert (tmp_path / "b.ll").stat().st_mode & 0o777 == 0o640


def test_bad_input_leaves_the_output_alone(irfacts, tmp_path):
    irfacts("annotate", "-", "-o", "a.ll", input="define", status=2)
    assert (tmp_path / "a.ll").read_text() == SCAN and names_in(tmp_path) == ["a.ll"]


def test_failed_write_leaves_the_output_alone(irfacts, tmp_path):
    def limit():
        resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000))

    done = irfacts("annotate", "a.ll", "-o", "a.ll", preexec_fn=limit, status=2)
    assert done.stderr.startswith("a.ll: error: cannot write the output")
    assert (tmp_path / "a.ll").read_text() == SCAN and names_in(tmp_path) == ["a.ll"]


def test_full_disk_and_missing_folder(irfacts):
    assert "free some space" in irfacts("report", "a.ll", "-o", "/dev/full", status=2).stderr
    assert "No such file" in irfacts("report", "a.ll", "-o", "none/out", status=2).stderr
    assert "directory" in irfacts("report", "a.ll", "-o", ".", status=2).stderr


def test_interrupt_leaves_nothing_behind(tmp_path):
    call = [PROGRAM, "annotate", "-", "-o", "b.ll"]
    with subprocess.Popen(call, cwd=tmp_path, stdin=subprocess.PIPE) as process:
        while len(os.listdir(tmp_path)) == 1:
            time.sleep(0.01)
        process.terminate()
        assert process.wait() == -signal.SIGTERM
    assert names_in(tmp_path) == ["a.ll"]
