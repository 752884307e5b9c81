"""Proves facts about LLVM IR, explains them and writes them back.

    module = irfacts.load("a.ll")
    for function in module.functions:
        for loop in function.loops:
            print(function.name, loop.place, loop.max)

Every object keeps its module alive. Any thread may use any object.
"""

from __future__ import annotations

import os
from collections.abc import Iterable
from typing import Literal

from . import _core
from ._core import Block, Expression, Fact, Function, Loop, Value, __version__
from ._records import (
    ArgumentError,
    Cycle,
    Error,
    Finding,
    InputError,
    LimitError,
    Place,
    Proof,
    Range,
    Remark,
    Step,
)

__all__ = [
    "ArgumentError", "Block", "Cycle", "Error", "Expression", "Fact", "Finding", "Function",
    "InputError", "LimitError", "Loop", "Module", "Place", "Proof", "Range", "Remark", "Step",
    "Value", "__version__", "load", "parse",
]  # fmt: skip


def _joined(kinds: Iterable[str] | None) -> str | None:
    return kinds if kinds is None or isinstance(kinds, str) else ",".join(kinds)


class Module(_core.Module):
    """A module that has been read and verified. It is analysed at the first question of fact."""

    @property
    def loops(self) -> list[Loop]:
        return [loop for function in self.functions for loop in function.loops]

    @property
    def facts(self) -> list[Fact]:
        """The attributes that hold but that the input does not state."""
        return [fact for function in self.functions for fact in function.facts]

    def report(
        self, format: Literal["text", "json", "html"] = "text", function: str | None = None
    ) -> str:
        return self.run("report", format, function).decode()

    def annotate(self, only: Iterable[str] | None = None) -> bytes:
        """The module, in the format that it came in, with attributes and flags added."""
        return self.run("annotate", only=_joined(only))

    def optimize(self, only: Iterable[str] | None = None) -> bytes:
        """The same, with the rewrites that the facts allow."""
        return self.run("optimize", only=_joined(only))

    def instrument(self) -> bytes:
        """The module with a run-time check of each fact."""
        return self.run("instrument")

    def __repr__(self) -> str:
        return f"<irfacts.Module {self.name}>"


def load(path: str | os.PathLike[str], *, threads: int = 0, llvm: int = 0) -> Module:
    """Reads a file of text or bitcode, on all cores unless `threads` says otherwise.

    `llvm` is the release whose dialect to write, where the file does not tell.
    """
    if isinstance(path, str) and "\n" in path and not os.path.exists(path):
        raise ValueError("load() takes the name of a file; pass IR itself to parse()")
    with open(path, "rb", buffering=0) as file:
        return Module(file.fileno(), os.fspath(path), threads, llvm)


def parse(ir: str | bytes, name: str = "<string>", *, threads: int = 0, llvm: int = 0) -> Module:
    """The same for IR in memory, such as `str(module)` of llvmlite."""
    data = ir.encode(errors="surrogateescape") if isinstance(ir, str) else ir
    return Module(data, name, threads, llvm)
