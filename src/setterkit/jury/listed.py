"""What an imported package asks of its jury: arguments that differ by test, and a grader of groups."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from functools import partial
from typing import TYPE_CHECKING

from setterkit.base.errors import JuryError
from setterkit.base.visible import visible
from setterkit.check.source import Source
from setterkit.jury.jury import Jury
from setterkit.jury.scoring import Mark, Outcome, Score, score_tests
from setterkit.model.format import Limits
from setterkit.model.roster import Listed
from setterkit.store.files import require_file

if TYPE_CHECKING:
    from setterkit.store.tests import StoredTest

_GRADER_LIMITS = Limits(seconds=60, memory_bytes=2 << 30)
_CODES = {"AC": "AC", "TLE": "TLE", "RE": "RTE", "MLE": "RTE"}  # Kattis's only other code is WA
_REPLY = rb"\s*(AC|WA|TLE|RTE|MLE|OLE)\s+(-?\d{1,30}(?:\.\d{0,60})?(?:[eE][-+]?\d\d?)?)\s*"


def for_test(jury: Jury, input: Source, listed: Listed | None = None) -> Jury:
    """The jury that gives this input's arguments to its checker: by default, those of its first listing."""
    if listed is None and jury.spec.roster and any(one.args is not None for one in jury.spec.roster.tests):
        from setterkit.validate.api import listed_as

        listed = next(iter(listed_as(jury.spec, input)), None)
    if listed is None or listed.args is None:
        return jury
    copy = replace(jury)
    vars(copy)["rules"] = jury.rules.with_args(listed.args)  # its checker and interactor follow from them
    return copy


def ways_of(jury: Jury, test: StoredTest, listed: Sequence[Listed]) -> list[tuple[StoredTest, Listed | None]]:
    """The test under each of its listings, with that one's name and answer."""
    ways: list[tuple[StoredTest, Listed | None]] = []
    for one in listed:
        own = replace(test, name=test.name + "".join(one.name.partition("@")[1:]))
        if one.answer:
            path = require_file(jury.files.root / "checkers" / one.answer)
            own = replace(own, answer=path, answer_shown=jury.files.shown(path))
        ways.append((own, one))
    return ways or [(test, None)]


def score(jury: Jury, outcomes: Sequence[Outcome]) -> Score:
    if not jury.rules.verbatim:
        outcomes = [replace(outcome, points=None) for outcome in outcomes]
    return score_tests(jury.spec, outcomes, partial(_grade, jury))


def _grade(jury: Jury, command: Sequence[str], marks: Sequence[Mark]) -> Mark:
    """The grader reads a verdict and a score for each item of its group, and prints the group's."""
    from setterkit.execute.records import Job
    from setterkit.execute.run import require_built, run
    from setterkit.store.solutions import jury_program

    require_built(program := jury_program(jury.files, jury.files.root / "checkers" / command[0]))
    lines = "".join(f"{_CODES.get(verdict, 'WA')} {float(points)}\n" for verdict, points in marks)
    done = run(Job(program, lines.encode(), _GRADER_LIMITS, tuple(command[1:])))
    if not (done.ok and (reply := re.fullmatch(_REPLY, done.stdout))):
        said = done.message or f"it printed '{visible(done.stdout, 60)}', not a verdict and a score"
        raise JuryError(f"the grader failed on '{visible(lines, 60)}': {said}", program.name)
    return Mark(reply[1].decode().replace("RTE", "RE"), Fraction(reply[2].decode()))
