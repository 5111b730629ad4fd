"""What validating returns."""

from __future__ import annotations

from dataclasses import dataclass

from setterkit.model.roster import Listed


@dataclass(frozen=True)
class Fault:
    """One thing wrong with a file. `message` and `excerpt` are safe to print: no control characters."""

    code: str  # stable; docs/faults.md lists them
    line: int
    column: int  # in characters, from 1
    message: str
    name: str | None = None  # the value that was being read
    excerpt: str = ""  # the line, or the part of it around the fault
    caret: int = 0  # where in the excerpt the fault is, from 0
    fix: str | None = None  # the change that `--fix` makes, where the file has only one reading
    count: int = 1  # this fault and the later ones of its kind that are not listed


@dataclass(frozen=True)
class Validation:
    ok: bool
    subtasks: tuple[str, ...]  # empty for an invalid file
    problems: tuple[Fault, ...]
    truncated: bool = False  # there may be more faults than these
    listed: tuple[Listed, ...] = ()  # its entries among the tests that the problem lists
    readable: bool = True  # False for a listed test that is valid as it is, but breaks the description


@dataclass(frozen=True)
class Repair:
    """`data` is the clean file, valid and with the same values; None if some fault has no certain mend."""

    data: bytes | None
    validation: Validation  # of the original: its faults are the changes
