#!/usr/bin/env python3
"""Runs each command on each shape of shapes.py at N and 10 N, with a stack of 256 KiB, and prints
how the processor time per input byte grows. It fails if that more than triples."""

import argparse
import os
import signal
import subprocess
import sys
import tempfile
from pathlib import Path

from shapes import SHAPES

COMMANDS = ["report --json", "report", "optimize", "instrument", "cfg --json", "values", "lint"]
MOST_GROWTH = 3
NOISE_SECONDS = 0.05


def seconds(irfacts: str, command: str, file: Path) -> float:
    limits = ["prlimit", f"--stack={256 * 1024}", "--cpu=20"]
    child = subprocess.Popen(
        [*limits, irfacts, *command.split(), "-j1", file], stdout=subprocess.DEVNULL
    )
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = os.waitstatus_to_exitcode(status)
    if child.returncode not in (0, 1, -signal.SIGKILL, -signal.SIGXCPU):
        sys.exit(f"{command} on {file.name}: status {child.returncode}")
    return float(usage.ru_utime + usage.ru_stime)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("shapes", nargs="*", default=list(SHAPES), help=", ".join(SHAPES))
    parser.add_argument("--irfacts", default="build/irfacts")
    parser.add_argument("--size", type=int, default=10_000, help="N")
    args = parser.parse_args()
    linear = True
    print(f"{'':18}" + "".join(f"{command:>15}" for command in COMMANDS))
    for name in args.shapes:
        with tempfile.TemporaryDirectory() as folder:
            small, large = (Path(folder, f"{name}-{n}.ll") for n in (1, 10))
            small.write_text("\n".join(SHAPES[name](args.size)))
            large.write_text("\n".join(SHAPES[name](10 * args.size)))
            ratio = large.stat().st_size / small.stat().st_size
            cells = []
            for command in COMMANDS:
                before, after = (
                    min(seconds(args.irfacts, command, file) for _ in range(2))
                    for file in (small, large)
                )
                linear &= after <= MOST_GROWTH * ratio * before + NOISE_SECONDS
                cells.append(f"{after:7.2f} s x{after / before / ratio:<4.1f}")
        print(f"{name:18}" + "".join(cells), flush=True)
    return 0 if linear else 1


if __name__ == "__main__":
    sys.exit(main())
