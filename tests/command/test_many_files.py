"""Many modules in one call, and across calls with GNU parallel."""

import json
import os
import resource
import subprocess

import pytest
from conftest import PROGRAM, ROOT

SCAN = (ROOT / "examples/scan.ll").read_text()


@pytest.fixture
def files(tmp_path):
    """The first is slow, so that later ones are done before their turn."""
    names = [f"m {i}.ll" for i in range(60)]
    for name in names:
        (tmp_path / name).write_text(SCAN)
    many = "".join(f"define void @g{i}() {{ ret void }}\n" for i in range(20_000))
    (tmp_path / names[0]).write_text(SCAN + many)
    return names


def files_of(output):
    return [json.loads(line)["file"] for line in output.splitlines()]


def test_order_is_that_of_the_input(irfacts, files):
    output = irfacts("report", "--json", "-j1", *files).stdout
    assert files_of(output) == files
    assert irfacts("report", "--json", "-j4", *files).stdout == output
    assert irfacts("report", "--json", files[7]).stdout == output.splitlines(True)[7]


@pytest.mark.parametrize("separator, options", [("\n", []), ("\r\n", []), ("\0", ["-0"])])
def test_list_on_standard_input(irfacts, files, separator, options):
    names = separator.join(files[2:])
    done = irfacts("cfg", "--json", files[1], "--files-from=-", *options, input=names)
    assert files_of(done.stdout) == files[1:]


def test_zero_bytes_need_their_option(irfacts, files):
    assert "add -0" in irfacts("cfg", "--files-from=-", input="\0".join(files), status=2).stderr


def test_empty_list(irfacts):
    assert irfacts("report", "--json", "--files-from", "-", input="\n").stdout == ""


def test_goes_on_after_a_bad_file(irfacts, files, tmp_path):
    (tmp_path / "bad.ll").write_text("\n\n  what")
    names = [files[1], "bad.ll", "none.ll", files[2]]
    done = irfacts("report", "--json", "--require-bounds", "-o", "out", *names, status=2)
    first, bad, missing, last = map(json.loads, (tmp_path / "out").read_text().splitlines())
    assert first["loops"] == last["loops"] != []
    assert (bad["file"], bad["error"]["line"], bad["error"]["column"]) == ("bad.ll", 3, 3)
    assert "No such file" in missing["error"]["message"]
    assert [line.partition(":")[0] for line in done.stderr.splitlines()] == names


def test_one_sarif_log_for_all(irfacts, files, compile_ir):
    source = "int f(int *p) { int x = *p; return p ? x : 0; }"
    a, b = (compile_ir(source, name=f"{name}.c", output=f"{name}.ll") for name in "ab")
    log = json.loads(irfacts("lint", "--sarif", files[1], a, files[2], b, status=1).stdout)
    (run,) = log["runs"]
    places = [result["locations"][0]["physicalLocation"] for result in run["results"]]
    assert [place["artifactLocation"]["uri"] for place in places] == ["a.c", "b.c"]


def test_results_come_while_the_list_is_still_open(files, tmp_path):
    call = [PROGRAM, "report", "--json", "-j2", "--files-from", "-"]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    with subprocess.Popen(call, cwd=tmp_path, **pipes) as process:
        for name in files[1:4]:
            print(name, file=process.stdin, flush=True)
            assert files_of(process.stdout.readline()) == [name]


def test_memory_is_flat(files, tmp_path):
    def peak_kib(count):
        (tmp_path / "list").write_text(f"{files[1]}\n" * count)
        call = ["time", "-f%M", PROGRAM, "report", "--json", "-j2", "--files-from=list"]
        no_quarantine = {**os.environ, "ASAN_OPTIONS": "quarantine_size_mb=0"}
        done = subprocess.run(call, cwd=tmp_path, capture_output=True, env=no_quarantine)
        assert done.returncode == 0 and done.stdout.count(b"\n") == count
        return int(done.stderr)

    assert peak_kib(10_000) < peak_kib(200) + 2048


@pytest.mark.skipif(bool(os.environ.get("SANITIZE")), reason="a sanitizer reserves terabytes")
def test_many_threads_in_little_address_space(irfacts, files):
    def limit():
        resource.setrlimit(resource.RLIMIT_AS, (256 << 20, 256 << 20))

    assert files_of(irfacts("cfg", "--json", "-j16", *files, preexec_fn=limit).stdout) == files


def test_gnu_parallel(irfacts, files, tmp_path):
    call = ["parallel", "--keep-order", "-X", "-n", "7", PROGRAM, "report", "--json", "-j1"]
    output = subprocess.check_output(call, cwd=tmp_path, input="\n".join(files), text=True)
    assert output == irfacts("report", "--json", *files).stdout
