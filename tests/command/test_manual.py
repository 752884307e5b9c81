"""Runs the examples of the manual, a page at a time, in a copy of the folder `examples`.

In a `console` block, each line that starts with `$ ` is run, and must print what follows it; `...`
stands for any text. A block whose opening line is like ```c a.c is saved under that name first.
Other blocks are not run.
"""

import doctest
import os
import re
import shutil
import subprocess

import pytest
from conftest import PROGRAM, ROOT

BLOCK = re.compile(r"^```(\w+) ?(\S*)\n(.*?)^```$", re.M | re.S)
PRELUDE = 'exec 2>&1; cc() { command cc "$@" ${SANITIZE:+-fsanitize=$SANITIZE}; }; '
MANUAL = [*ROOT.glob("*.md"), *ROOT.glob("docs/*.md")]
PAGES = [page for page in MANUAL if "```console" in page.read_text()]


def check_session(session, folder, environment):
    for exchange in re.split(r"^\$ ", session.replace("\\\n", ""), flags=re.M)[1:]:
        command, _, expected = exchange.partition("\n")
        printed = subprocess.run(
            ["bash", "-c", PRELUDE + command],
            cwd=folder,
            env=environment,
            stdout=subprocess.PIPE,
            text=True,
            timeout=120,
        ).stdout
        flags = doctest.ELLIPSIS | doctest.NORMALIZE_WHITESPACE
        if not doctest.OutputChecker().check_output(expected, printed, flags):
            pytest.fail(f"$ {command}\nprinted:\n{printed}\nbut the page says:\n{expected}")


@pytest.mark.parametrize("page", sorted(PAGES), ids=lambda page: page.name)
def test_page(page, tmp_path):
    folder = shutil.copytree(ROOT / "examples", tmp_path / "work")
    (folder / "examples").symlink_to(".")
    (folder / "build").symlink_to(PROGRAM.parent)
    (folder / "include").symlink_to(ROOT / "include")
    llvm = os.path.dirname(os.path.realpath(shutil.which("clang-22")))
    environment = {**os.environ, "PATH": f"{PROGRAM.parent}:{llvm}:{os.environ['PATH']}"}
    for language, name, text in BLOCK.findall(page.read_text()):
        if name:
            (folder / name).write_text(text)
        elif language == "console":
            check_session(text, folder, environment)
