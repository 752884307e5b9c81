"""What the real runs share: the three stages of IR, and running a tool."""

import subprocess
from pathlib import Path

STAGES = ("O0", "ssa", "O2")
TO_SSA = "function(sroa,early-cse,simplifycfg,loop-simplify,lcssa,loop(loop-rotate),instsimplify)"


class Failure(Exception):
    """A tool or a program did not do what it should."""


def run(*command: object, feed: bytes = b"") -> bytes:
    """The standard output of a command that must succeed."""
    words = [str(word) for word in command]
    done = subprocess.run(words, input=feed, capture_output=True, check=False)
    if done.returncode != 0:
        errors = done.stderr.decode(errors="replace")[:2000]
        raise Failure(f"{' '.join(words)} ended with {done.returncode}\n{errors}")
    return done.stdout


def compile_stage(source: Path, stage: str, *flags: str) -> bytes:
    """Text IR. Floating-point operations stay apart, so that every stage computes the same."""
    clang = ("clang-22", source, "-w", "-DNDEBUG", "-ffp-contract=off", "-gline-tables-only",
             "-S", "-emit-llvm", "-o", "-", *flags)
    if stage == "O0":
        return run(*clang, "-O0", "-Xclang", "-disable-O0-optnone")
    if stage == "O2":
        return run(*clang, "-O2")
    plain = run(*clang, "-O2", "-Xclang", "-disable-llvm-passes")
    return run("opt-22", "-S", f"-passes={TO_SSA}", feed=plain)


def count_checks(instrumented: bytes) -> int:
    return instrumented.count(b"call void @irfacts.check(")
