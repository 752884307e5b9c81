"""Runs small Csmith programs instrumented, and optimised by `optimize` and then `opt -O2`. Each
must print the checksum that the plain program prints. The seed picks the stage of IR."""

import argparse
import itertools
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from stages import STAGES, Failure, compile_stage, count_checks, run

SMALL = ("--max-funcs", "4", "--max-block-depth", "3", "--max-block-size", "3",
         "--max-expr-complexity", "4", "--max-array-dim", "2", "--max-array-len-per-dim", "5",
         "--no-packed-struct", "--no-argc", "--concise")
HEADERS = "-I/usr/include/csmith"
PLAIN_SECONDS, CHANGED_SECONDS = 0.4, 20.0


def interpret(module: bytes, seconds: float) -> "subprocess.CompletedProcess[bytes]":
    """The limit is on processor time, so a busy machine changes no result."""
    return subprocess.run(["lli-22", "-O0"], input=module, capture_output=True, check=False,
                          preexec_fn=lambda: signal.setitimer(signal.ITIMER_VIRTUAL, seconds))


def check(seed: int, irfacts: Path, work: Path) -> int | None:
    """The number of checks that were added. None for a program that runs too long."""
    source = work / "program.c"
    subprocess.run(["csmith", "--seed", str(seed), *SMALL, "-o", source], cwd=work, check=True)
    stage = STAGES[seed % len(STAGES)]
    module = compile_stage(source, stage, HEADERS)
    plain = interpret(module, PLAIN_SECONDS)
    if plain.returncode != 0:
        return None
    instrumented = run(irfacts, "instrument", "-j1", "-", feed=module)
    optimised = run("opt-22", "-O2", feed=run(irfacts, "optimize", "-j1", "-", feed=module))
    for name, changed in ("instrumented", instrumented), ("optimised", optimised):
        done = interpret(changed, CHANGED_SECONDS)
        if done.returncode != 0 or done.stdout != plain.stdout:
            said = (done.stdout + done.stderr).decode(errors="replace")[:400]
            raise Failure(f"{stage}, {name}: expected {plain.stdout.decode()}{said}")
    return count_checks(instrumented)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irfacts", type=Path)
    parser.add_argument("--seed", type=int, default=1, help="the first seed")
    parser.add_argument("--programs", type=int, default=1000, help="that must run to their end")
    options = parser.parse_args()
    passed = failed = skipped = checks = 0
    with tempfile.TemporaryDirectory() as work:
        for seed in itertools.count(options.seed):
            if passed + failed == options.programs:
                break
            try:
                added = check(seed, options.irfacts, Path(work))
            except Failure as failure:
                failed += 1
                print(f"FAILED seed {seed}: {failure}", flush=True)
                continue
            skipped += added is None
            passed += added is not None
            checks += added or 0
            if skipped > passed + 20:
                sys.exit("most plain programs do not run; does lli-22 work?")
    print(f"{passed} programs agree, with {checks} checks; {failed} fail; "
          f"{skipped} more ran too long")
    return int(failed > 0)


if __name__ == "__main__":
    sys.exit(main())
