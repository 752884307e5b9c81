#!/usr/bin/env python3
"""Times each command by phase, and the C and Python interfaces, on one thread.

Each figure is the best of several runs, in milliseconds, summed over the files. The last column is
the geometric mean of the time of each file over that of `report --json`. "outside" is the start
and end of the process. The build folder must be a release build with IRFACTS_TESTS.
"""

import json
import subprocess
import sys
import time
from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from statistics import geometric_mean

Phases = dict[str, float]

MAIN_JOB = "report --json"
COMMANDS = [MAIN_JOB, "report", "annotate", "optimize", "cfg --json", "values --json", "lint"]
COLUMNS = ["input", "read", "analyse", "rewrite", "output", "outside", "whole"]


def time_process(*call: str | Path) -> Phases:
    start = time.perf_counter()
    done = subprocess.run(call, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)
    phases = defaultdict(float, whole=1000 * (time.perf_counter() - start))
    if done.returncode not in (0, 1):
        sys.exit(f"{' '.join(map(str, call))} failed: {done.stderr}")
    for line in done.stderr.splitlines():
        name, figure, _ = line.rsplit(maxsplit=2)
        if name == "total":
            phases["outside"] = phases["whole"] - float(figure)
        else:
            phases[name if name in COLUMNS else "analyse"] += float(figure)
    return phases


def time_python(file: Path) -> Phases:
    import irfacts

    start = time.perf_counter()
    for function in irfacts.load(file, threads=1).functions:
        function.name
        for fact in function.facts:
            fact.position, fact.attr
        for loop in function.loops:
            loop.header.name, loop.max, str(loop.exact)
    return {"whole": 1000 * (time.perf_counter() - start)}


def time_scan(file: Path) -> Phases:
    """What it costs merely to start a program that looks at each byte."""
    return time_process("wc", "-l", file)


def jobs_for(build: Path, file: Path) -> dict[str, Callable[[], Phases]]:
    program = build / "irfacts"
    timed = partial(time_process, program)
    jobs: dict[str, Callable[[], Phases]] = {
        command: partial(timed, *command.split(), "-j1", "--time", file) for command in COMMANDS
    }
    report = json.loads(subprocess.check_output([program, "report", "--json", file]))
    for loop in report["loops"][:1]:
        claim = "loop {function} {header} bounded".format(**loop)
        jobs["why"] = partial(timed, "why", "-j1", "--time", file, claim)
    jobs["C interface"] = partial(time_process, build / "bench/bench_interface", file)
    jobs["Python"] = partial(time_python, file)
    jobs["wc -l"] = partial(time_scan, file)
    return jobs


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="FILE")
    parser.add_argument("--build", type=Path, default=Path("build"), help="the build folder")
    parser.add_argument("--runs", type=int, default=5, help="runs of each job on each file")
    options = parser.parse_args()
    sys.path.insert(0, str(options.build / "python"))

    results: dict[str, list[Phases]] = defaultdict(list)
    ratios: dict[str, list[float]] = defaultdict(list)
    for file in options.files:
        jobs = jobs_for(options.build, file)
        turns = [{name: job() for name, job in jobs.items()} for _ in range(options.runs)]
        for name in jobs:
            results[name].append(min((turn[name] for turn in turns), key=lambda run: run["whole"]))
            ratios[name].append(results[name][-1]["whole"] / results[MAIN_JOB][-1]["whole"])

    print("| job |", " | ".join(COLUMNS), "| ratio |")
    print("|---" + "|--:" * (len(COLUMNS) + 1) + "|")
    for name, runs in results.items():
        sums = (sum(run.get(column, 0) for run in runs) for column in COLUMNS)
        cells = " | ".join(f"{total:.1f}" if total else "" for total in sums)
        print(f"| {name} | {cells} | {geometric_mean(ratios[name]):.2f} |")


if __name__ == "__main__":
    main()
