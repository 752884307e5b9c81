import os
import subprocess
import textwrap
from pathlib import Path

import pytest

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = Path(os.environ.get("IRFACTS", ROOT / "build/irfacts")).resolve()


@pytest.fixture
def irfacts(tmp_path):
    """Runs the command in the test's folder, and checks its exit status."""

    def run(*arguments, status=0, **options):
        options.setdefault("text", True)
        done = subprocess.run(
            [PROGRAM, *arguments], cwd=tmp_path, capture_output=True, timeout=120, **options
        )
        assert done.returncode == status, (done.stdout, done.stderr)
        return done

    return run


@pytest.fixture
def compile_ir(tmp_path):
    """Saves source in the test's folder and gives the name of its IR, with debug information."""

    def run(source, *flags, name="a.c", output="a.ll"):
        (tmp_path / name).write_text(textwrap.dedent(source).lstrip("\n"))
        form = "-c" if output.endswith(".bc") else "-S"
        command = ["clang-22", "-g", "-w", form, "-emit-llvm", *flags, name, "-o", output]
        subprocess.run(command, cwd=tmp_path, check=True)
        return output

    return run
