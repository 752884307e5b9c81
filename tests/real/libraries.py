"""Runs real libraries under workloads, from each stage of IR: instrumented, and compiled with
clang -O2 from the output of `optimize`. Each must print what the plain program prints."""

import argparse
import sys
from pathlib import Path

from stages import STAGES, Failure, compile_stage, count_checks, run

HERE = Path(__file__).parent / "programs"
SOUNDS = Path("/usr/share/sounds/freedesktop/stereo")
PROGRAMS: dict[str, tuple[str, list[Path]]] = {
    "hashes": ("hashes.c", []),
    "fonts": ("fonts.c", [Path("/usr/share/fonts/truetype/dejavu/DejaVuSerif.ttf")]),
    "sounds": ("sounds.c", [SOUNDS / "bell.oga", SOUNDS / "complete.oga",
                            SOUNDS / "audio-channel-side-left.oga"]),
    "images": ("images.c", []),
    "json": ("json.cpp", []),
    "duktape": ("duktape.c", [HERE / "workload.js"]),
}


def stage_file(name: str, stage: str, work: Path) -> Path:
    source, path = HERE / PROGRAMS[name][0], work / f"{name}.{stage}.ll"
    if not path.exists() or path.stat().st_mtime < source.stat().st_mtime:
        path.write_bytes(compile_stage(source, stage))
    return path


def output_of(name: str, module: Path, level: str) -> bytes:
    program = module.with_suffix(".out")
    run("clang++-22", "-w", level, module, "-o", program)
    return run(program, *PROGRAMS[name][1])


def check(name: str, stage: str, command: str, options: argparse.Namespace, wanted: bytes) -> str:
    changed = options.work / f"{name}.{stage}.{command}.ll"
    run(options.irfacts, command, stage_file(name, stage, options.work), "-o", changed)
    run("opt-22", "-passes=verify", "-disable-output", changed)
    if output_of(name, changed, "-O2" if command == "optimize" else "-O0") != wanted:
        raise Failure("it prints something else than the plain program")
    if command == "optimize":
        return "same results"
    checks = count_checks(changed.read_bytes())
    if checks == 0:
        raise Failure("no check was added")
    return f"same results, {checks} checks"


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("irfacts", type=Path)
    parser.add_argument("work", type=Path, help="a folder for the IR, which is kept")
    parser.add_argument("--programs", nargs="+", choices=PROGRAMS, default=list(PROGRAMS))
    parser.add_argument("--stages", nargs="+", choices=STAGES, default=STAGES)
    commands = ("instrument", "optimize")
    parser.add_argument("--commands", nargs="+", choices=commands, default=commands)
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    options.work = options.work.resolve()
    failures = 0
    for name in options.programs:
        wanted = output_of(name, stage_file(name, "O0", options.work), "-O0")
        for stage in options.stages:
            for command in options.commands:
                try:
                    result = check(name, stage, command, options, wanted)
                except Failure as failure:
                    failures += 1
                    result = f"FAILED: {failure}"
                print(f"{name} {stage} {command}: {result}", flush=True)
    return int(failures > 0)


if __name__ == "__main__":
    sys.exit(main())
