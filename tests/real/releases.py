"""Compiles a C and a C++ library with each clang release, as text and as bitcode. What `annotate`
and `optimize` make of each must differ from it, and pass that release's own verifier."""

import argparse
import shutil
import sys
from pathlib import Path

from stages import Failure, run

HERE = Path(__file__).parent / "programs"
RELEASES = range(11, 24)
STAGES = {
    "plain": ("-O1", "-Xclang", "-disable-llvm-passes"),
    "O2g": ("-O2", "-g"),
}


def compiled(source: str, release: int, stage: str, work: Path) -> list[Path]:
    """The source in each format, compiled once and kept."""
    text, bitcode = (work / f"{source}.{release}.{stage}.{suffix}" for suffix in ("ll", "bc"))
    if not text.exists() or text.stat().st_mtime < (HERE / source).stat().st_mtime:
        run(f"clang-{release}", HERE / source, "-w", "-DNDEBUG", *STAGES[stage], "-emit-llvm",
            "-c", "-o", bitcode)
        run(f"llvm-dis-{release}", bitcode, "-o", text)
    return [text, bitcode]


def check(irfacts: Path, module: Path, release: int) -> None:
    for command in ("annotate", "optimize"):
        written = run(irfacts, command, module)
        if written == module.read_bytes():
            raise Failure(f"{command} changed nothing")
        run(f"opt-{release}", "-passes=verify", "-disable-output", feed=written)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irfacts", type=Path)
    parser.add_argument("work", type=Path, help="a folder for the IR, which is kept")
    parser.add_argument("--sources", nargs="+", default=["images.c", "json.cpp"])
    parser.add_argument("--releases", nargs="+", type=int, help="by default, those installed",
                        default=[n for n in RELEASES if shutil.which(f"clang-{n}")])
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    passed = failed = 0
    for release in options.releases:
        for source in options.sources:
            for stage in STAGES:
                for module in compiled(source, release, stage, options.work):
                    try:
                        check(options.irfacts, module, release)
                        passed += 1
                    except Failure as failure:
                        failed += 1
                        print(f"{module.name}: {failure}", flush=True)
    print(f"{passed} of {passed + failed} modules accepted by releases {options.releases}")
    return int(failed > 0 or passed == 0)


if __name__ == "__main__":
    sys.exit(main())
