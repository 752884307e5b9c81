#!/usr/bin/env python3
"""Compares the range of each value with what opt's `print<scalar-evolution>` gives it.

Ours is at least as tight if it lies within both of LLVM's intervals, the unsigned and the signed.
"""

import json
import re
import subprocess
import sys
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any, NamedTuple

ENTRY = re.compile(r'^  ((%"[^"]*"|%\S+) = .*)\n  -->  (.*?) U: (\S+) S: (\S+)', re.M)
Intervals = list[tuple[int, int]]


class Answer(NamedTuple):
    function: str
    name: str
    instruction: str
    ranges: tuple[str, str]


def output_of(*call: str | Path) -> subprocess.CompletedProcess[str]:
    return subprocess.run(call, capture_output=True, text=True, check=True)


def llvm_answers(opt: str, file: Path) -> Iterator[Answer]:
    text = output_of(opt, "-disable-output", "-passes=print<scalar-evolution>", file).stderr
    for part in text.split("Classifying expressions for: ")[1:]:
        function, _, lines = part.partition("\n")
        for instruction, name, _, unsigned, signed in ENTRY.findall(lines):
            yield Answer(function, name, instruction, (unsigned, signed))


def llvm_members(text: str, size: int) -> Intervals:
    """Inclusive unsigned intervals for `[first,end)`, which may wrap."""
    if text.endswith("-set"):
        return [(0, size - 1)] if text == "full-set" else []
    first, end = (int(bound) for bound in text[1:-1].split(","))
    first, last = first % size, (end - 1) % size
    return [(first, last)] if first <= last else [(0, last), (first, size - 1)]


def common(some: Intervals, others: Intervals) -> Intervals:
    pairs = ((max(a, c), min(b, d)) for a, b in some for c, d in others)
    return [(first, last) for first, last in pairs if first <= last]


def count(intervals: Intervals) -> int:
    return sum(last - first + 1 for first, last in intervals)


def our_members(value: dict[str, Any], size: int) -> Intervals:
    if value["unsigned"] is None:
        return []
    low, high = map(int, value["signed"])
    signed = llvm_members(f"[{low},{high + 1})", size)
    return common([(int(value["unsigned"][0]), int(value["unsigned"][1]))], signed)


def verdict(value: dict[str, Any], answer: Answer) -> str:
    size = 2 ** value["width"]
    ours = our_members(value, size)
    theirs = common(*(llvm_members(text, size) for text in answer.ranges))
    if count(common(ours, theirs)) < count(ours):
        return "looser"
    return "tighter" if count(ours) < count(theirs) else "equal"


def main() -> None:
    options = ArgumentParser(description=__doc__)
    options.add_argument("files", nargs="+", type=Path, metavar="FILE")
    options.add_argument("--irfacts", default="build/irfacts")
    options.add_argument("--opt", default="opt-22")
    options.add_argument("--at-least", type=float, default=98, help="%% at least as tight")
    options.add_argument("--list", action="store_true", help="show each value that is looser")
    args = options.parse_args()

    total: Counter[str] = Counter()
    for file in args.files:
        printed = output_of(args.irfacts, "values", "--json", file).stdout
        functions = json.loads(printed)["functions"]
        ours = {(f["name"], value["name"]): value for f in functions for value in f["values"]}
        tally: Counter[str] = Counter()
        for answer in llvm_answers(args.opt, file):
            value = ours.get((answer.function, answer.name))
            kind = verdict(value, answer) if value else "absent"
            tally[kind] += 1
            if value and kind == "looser" and args.list:
                print(answer.function, answer.instruction, *answer.ranges, sep="\t", end="\t")
                print(value["unsigned"], value["signed"], value["expression"][:120], sep="\t")
        print(f"{file.name}: " + ", ".join(f"{n} {kind}" for kind, n in sorted(tally.items())))
        total += tally

    share = 100 * (total["equal"] + total["tighter"]) / total.total()
    tighter = 100 * total["tighter"] / total.total()
    print(f"of {total.total()} values, {share:.2f}% are at least as tight, {tighter:.1f}% tighter")
    sys.exit(share < args.at_least)


if __name__ == "__main__":
    main()
