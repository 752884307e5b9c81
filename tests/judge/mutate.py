"""Shows that the judge bites: breaks each rule of mutations.txt in turn, and wants it caught.

Only the broken file is compiled, and the source tree is never touched."""

import argparse
import re
import subprocess
import sys
from pathlib import Path
from typing import NamedTuple

HERE = Path(__file__).resolve().parent
SOURCES = HERE.parent.parent / "src"


class Mutation(NamedTuple):
    title: str
    file: str
    old: str
    new: str


def read_mutations() -> list[Mutation]:
    lines = (HERE / "mutations.txt").read_text().splitlines()
    text = "\n".join(line for line in lines if not line.startswith("#"))
    entries = [entry.splitlines() for entry in text.strip().split("\n\n")]
    return [Mutation(title, file, old[2:], new[2:]) for title, file, old, new in entries]


def mutate(mutation: Mutation) -> str | None:
    """Layout does not matter. None unless the text stands in the file exactly once."""
    pattern = r"\s*".join(map(re.escape, re.findall(r"\w+|\S", mutation.old)))
    text, count = re.subn(pattern, lambda _: mutation.new, (SOURCES / mutation.file).read_text())
    return text if count == 1 else None


def judge(text: str, build: Path, functions: int) -> str | None:
    """The first false fact, with `text` in place of the file that it comes from."""
    folder = build / "tests" / "judge"
    (folder / "mutant.c").write_text(text)
    subprocess.run(["cmake", "--build", build, "--target", "judge_mutant"], check=True,
                   stdout=subprocess.DEVNULL)
    done = subprocess.run([folder / "judge_mutant", "--no-reduce", f"--functions={functions}"],
                          capture_output=True, text=True, check=False)
    found = re.search(r"FALSE (seed \d+, [^:]+):", done.stdout)
    return found[1] if found else None


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("build", type=Path, help="a build folder with the tests on")
    parser.add_argument("words", nargs="*", help="only mutations whose titles hold one of these")
    parser.add_argument("--functions", type=int, default=30000, help="to try for each mutation")
    options = parser.parse_intermixed_args()
    if found := judge("", options.build, options.functions):
        sys.exit(f"the judge fails without any mutation: {found}")
    mutations = [mutation for mutation in read_mutations()
                 if any(word in mutation.title for word in options.words or [""])]
    caught = 0
    for mutation in mutations:
        text = mutate(mutation)
        found = judge(text, options.build, options.functions) if text else None
        caught += found is not None
        stale = f"STALE: {mutation.file} has changed; update mutations.txt"
        print(f"{mutation.title}: {found or ('SURVIVED' if text else stale)}", flush=True)
    print(f"{caught} of {len(mutations)} mutations caught")
    return int(caught < len(mutations))


if __name__ == "__main__":
    sys.exit(main())
