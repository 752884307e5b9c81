"""Plain answers and errors. The extension makes them by name, with their fields in this order."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

if TYPE_CHECKING:
    from ._core import Block, Function


class Error(Exception):
    """`line` and `column` are in text input, from 1. `offset` is the byte at fault."""

    def __init__(
        self, message: str, file: str, line: int | None, column: int | None, offset: int | None
    ) -> None:
        super().__init__(message, file, line, column, offset)
        self.message, self.file = message, file
        self.line, self.column, self.offset = line, column, offset

    def __str__(self) -> str:
        place = f":{self.line}:{self.column}" if self.line else ""
        return f"{self.file}{place}: {self.message}"


class InputError(Error):
    """The module is not valid IR."""


class LimitError(Error):
    """The module is larger or deeper than irfacts takes."""


class ArgumentError(Error, ValueError):
    """A claim, a name or an option makes no sense."""


def error(status: int, message: str, file: str, line: int, column: int, offset: int) -> Exception:
    """The exception for an IrfStatus."""
    kind = {2: InputError, 3: LimitError, 4: ArgumentError}.get(status)
    if kind is None:
        return (OSError if status == 1 else MemoryError)(f"{file}: {message}")
    return kind(message, file, line or None, column or None, None if offset < 0 else offset)


@dataclass(frozen=True)
class Place:
    """A place in the source. `column` is 0 if only the line is known."""

    file: str
    line: int
    column: int

    def __str__(self) -> str:
        return f"{self.file}:{self.line}"


@dataclass(frozen=True)
class Range:
    """What a value may be, unless it is poison. Bounds are inclusive."""

    width: int
    is_empty: bool
    unsigned_min: int
    unsigned_max: int
    signed_min: int
    signed_max: int
    known_zeros: int
    known_ones: int


@dataclass(frozen=True)
class Step:
    """One line of a proof. Strings are empty where they do not apply."""

    kind: Literal["fact", "missing", "repeated", "rule", "obstacle"]
    depth: int
    rule: str
    text: str
    remedy: str
    instruction: str
    place: Place | None


@dataclass(frozen=True)
class Proof:
    """The proof of a claim, or what stands in its way. `steps` is a tree, in preorder."""

    claim: str
    proved: bool
    text: str
    steps: list[Step]

    def __bool__(self) -> bool:
        return self.proved

    def __str__(self) -> str:
        return self.text


@dataclass(frozen=True)
class Remark:
    message: str
    instruction: str
    place: Place | None


@dataclass(frozen=True)
class Finding:
    """Code whose meaning rests on undefined behaviour."""

    kind: str
    function: Function
    fault: Remark
    cause: Remark


@dataclass(frozen=True)
class Cycle:
    """`entries` starts with the header, and has more if the cycle is irreducible."""

    entries: list[Block]
