"""The library: methods that take bytes or paths, print nothing and return frozen records."""

from __future__ import annotations

import io
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

from setterkit.base.errors import UsageError
from setterkit.base.text import check_encoding
from setterkit.jury.jury import Jury, open_jury
from setterkit.store.files import require_file

if TYPE_CHECKING:
    from hypothesis.strategies import SearchStrategy

    from setterkit.check.records import CheckResult
    from setterkit.model.values import Values
    from setterkit.validate.records import Repair, Validation
    from setterkit.workflows.gen.build import Suite
    from setterkit.workflows.validate.records import Upload

PathName = str | os.PathLike[str]
Data = bytes | bytearray | memoryview | PathName


def load(name: str, workspace: PathName = ".", *, sandbox: bool = True) -> Problem:
    """The workspace's problem of this name, or else the shipped one.

    `sandbox=False` runs an imported problem's programs with your own rights.
    """
    if not os.path.isdir(workspace):
        raise UsageError("the workspace must be a folder, and there is no such folder", os.fspath(workspace))
    return Problem(open_jury(Path(workspace), name, sandbox))


class Problem:
    """Get one from `load`. Threads may share it. A `str` is always a path; content is `bytes`."""

    def __init__(self, jury: Jury) -> None:
        self._jury = jury
        self._by_choices: dict[tuple[str | None, frozenset[str]], Jury] = {}

    def __repr__(self) -> str:
        return f"<setterkit.Problem {self.name!r}>"

    @property
    def name(self) -> str:
        return self._jury.name

    @property
    def title(self) -> str:
        return self._jury.spec.title

    @property
    def subtasks(self) -> tuple[str, ...]:
        return tuple(subtask.name for subtask in self._jury.spec.subtasks)

    def generate(
        self,
        count: int | None = None,
        *,
        seed: int | None = None,
        subtask: str | None = None,
        effort: int | None = None,
        answers: bool = True,
        jobs: int | None = None,
    ) -> Suite:
        """The tests that `tk gen` would write, in memory."""
        from setterkit.execute.executor import LocalExecutor
        from setterkit.workflows.gen.build import make_tests

        _at_least(1, count=count, jobs=jobs)
        _at_least(0, effort=effort)
        executor = LocalExecutor(jobs)
        return make_tests(
            self._jury, executor, count=count, seed=seed, subtask=subtask, effort=effort, answers=answers
        )

    def validate(self, input: Data) -> Validation:
        """Whether one input is valid, its subtasks if so, and its faults if not."""
        return self._jury.validate(_file(input))

    def repair(self, input: Data, *, encoding: str | None = None) -> Repair:
        """The clean copy that `tk validate --fix` would write for one input."""
        check_encoding(encoding)
        return self._jury.repair(_file(input), encoding)

    def validate_upload(
        self,
        upload: Data,
        *,
        answers: bool = True,
        out: PathName | None = None,
        encoding: str | None = None,
        name_encoding: str | None = None,
        jobs: int | None = None,
    ) -> Upload:
        """A folder, an archive or one file, with its answers. With `out`, writes clean copies there."""
        from setterkit.execute.executor import LocalExecutor
        from setterkit.store.tests import open_tests
        from setterkit.workflows.validate.upload import examine_upload

        _at_least(1, jobs=jobs)
        source, folder = _source(upload), None if out is None else Path(out)
        path, stream = (Path("-"), io.BytesIO(source)) if isinstance(source, bytes) else (source, None)
        with open_tests(path, stdin=stream, name_encoding=name_encoding) as found:
            return examine_upload(
                self._jury, found, LocalExecutor(jobs), answers=answers, out=folder, encoding=encoding
            )

    def parse(self, input: Data) -> Values:
        """A valid input's values, by name."""
        from setterkit.validate.api import read_values

        return read_values(self._jury.spec.input, self._valid(input))

    def solve(self, input: Data) -> bytes:
        """The reference's answer to a valid input."""
        from setterkit.jury.reference import answer

        self._require_answers()
        return answer(self._jury, self._valid(input))

    def check(
        self,
        input: Data,
        output: Data,
        answer: Data | None = None,
        *,
        mode: str | None = None,
        allow: Iterable[str] = (),
    ) -> CheckResult:
        """Judges an output. Without `answer`, the reference gives it. A bad input or answer is `FAIL`."""
        from setterkit.jury.outputs import check_output

        key = mode, frozenset([allow] if isinstance(allow, str) else allow)
        jury = self._by_choices.setdefault(key, self._jury.checking_by(*key))
        if answer is None:
            self._require_answers()
        return check_output(jury, _file(input), _file(output), None if answer is None else _file(answer))

    def strategy(self, *, size: int = 8, subtask: str | None = None) -> SearchStrategy[bytes]:
        """A Hypothesis strategy of small valid inputs."""
        from setterkit.workflows.stress.inputs import strategy

        return strategy(self._jury, size=size, subtask=subtask)

    def _require_answers(self) -> None:
        if self._jury.rules.interactor:
            raise UsageError(f"'{self.name}' {self._jury.manner}, so its tests have no answers")

    def _valid(self, input: Data) -> bytes | Path:
        source = _file(input)
        validation = self.validate(source)
        if not validation.ok:
            fault, where = validation.problems[0], "input" if isinstance(source, bytes) else str(source)
            raise UsageError(f"the input is invalid: {fault.message}", where, fault.line)
        return source


def _source(data: Data) -> bytes | Path:
    if isinstance(data, bytes | bytearray | memoryview):
        return bytes(data)
    if isinstance(data, str) and ("\n" in data or "\0" in data or not data):
        raise UsageError("a str is taken for a path; give content as bytes", hint="write text.encode()")
    return Path(data)


def _file(data: Data) -> bytes | Path:
    source = _source(data)
    return source if isinstance(source, bytes) else require_file(source)


def _at_least(least: int, **numbers: int | None) -> None:
    for name, number in numbers.items():
        if number is not None and number < least:
            raise UsageError(f"{name} must be at least {least}, but is {number}")
