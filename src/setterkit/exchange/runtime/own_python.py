"""A problem's own Python on a judge: a checker, an interactor or guarantees."""

from __future__ import annotations

import select
import sys
from dataclasses import dataclass
from pathlib import Path
from types import ModuleType
from typing import IO, Any

from setterkit.base.own_code import Modules, run_source
from setterkit.check.dialogue import Contestant, play
from setterkit.check.modes.custom import run_function
from setterkit.check.records import FIRST, CheckResult, Turn
from setterkit.check.rules import CheckingProgram, Rules
from setterkit.check.source import Source
from setterkit.model.format import Format
from setterkit.validate.api import read_values


@dataclass(frozen=True)
class OwnFile:
    name: str  # its path in a workspace
    source: bytes
    beside: Modules = ()
    library: tuple[type, ...] = ()  # the classes that it is given, and may import from setterkit

    def function(self, name: str) -> Any:
        library = sys.modules["setterkit"] = ModuleType("setterkit")
        vars(library).update((each.__name__, each) for each in self.library)
        return getattr(run_source(self.source, Path(self.name), self.name, self.beside), name)


def by_function(
    file: OwnFile,
    rules: Rules,
    fmt: Format,
    input: Source,
    output: Source,
    answer: Source,
    turn: Turn = FIRST,
) -> CheckResult:
    values = read_values(fmt, input, False)
    return run_function(file.function("check"), Path(file.name), values, output, answer, rules, turn)


class OnKattis(Contestant):
    """There a solution sees the end of its input only when we exit, so we cannot wait long for it."""

    def __init__(self, source: IO[bytes], sink: IO[bytes], turn: Turn) -> None:
        super().__init__(source, sink, turn)
        self._source = source

    def _finish(self) -> None:
        more = self._more
        self._more = lambda size: more(size) if select.select([self._source], [], [], 1)[0] else b""
        super()._finish()


def talk_by_function(
    contestant: type[Contestant],
    file: OwnFile,
    called: CheckingProgram,
    fmt: Format,
    input: bytes,
    answer: bytes,
    source: IO[bytes],
    sink: IO[bytes],
    turn: Turn = FIRST,
) -> CheckResult:
    values, solution = read_values(fmt, input, False), contestant(source, sink, turn)
    return play(file.function("interact"), Path(file.name), called, values, answer, solution)
