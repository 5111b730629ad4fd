"""What the jury's solutions are expected to fail, and which of that a set of tests does not bring about."""

from __future__ import annotations

from collections.abc import Sequence

from setterkit.generate.records import Case
from setterkit.jury.jury import Jury
from setterkit.jury.reference import known_output
from setterkit.jury.trial import judge_test
from setterkit.store.solutions import Solution


def failing_in(solution: Solution) -> list[str]:
    """The subtasks in which its `expect:` allows no `AC`."""
    own = solution.expected.subtasks if solution.expected else ()
    return [name for name, verdicts in own if "AC" not in verdicts]


def is_quick(solution: Solution) -> bool:
    """Whether it must pass every test in time."""
    return solution.role != "wrong" and not (solution.expected and solution.expected.named - {"AC"})


def wrong_in(jury: Jury, cases: Sequence[Case], solution: Solution) -> set[str]:
    """The subtasks, and '' for the problem, where these tests show it wrong. A time-out ends the trying."""
    wanted, found = set(failing_in(solution) or [""]), set[str]()
    for case in sorted(cases, key=lambda case: len(case.text)):
        if wanted & {"", *case.subtasks} - found:
            if (verdict := _verdict(jury, case, solution)) == "TLE":
                break
            found |= set() if verdict in ("AC", "FAIL") else {"", *case.subtasks}
    return found


def _verdict(jury: Jury, case: Case, solution: Solution) -> str:
    answer = known_output(jury, data := case.data, "a valid input")
    return judge_test(jury, solution.program, data, answer, quick=True).verdict


def unmet(jury: Jury, cases: Sequence[Case], solution: Solution) -> str | None:
    """By real runs, the likeliest tests first. Seconds decide only this note, never a test."""
    passed = failing_in(solution) or [""]
    for case in sorted(cases, key=lambda case: (solution.name not in case.why, -len(case.text))):
        homes = {"", *case.subtasks}.intersection(passed)
        if homes and _verdict(jury, case, solution) != "AC":
            passed = [name for name in passed if name not in homes]
    if not passed:
        return None
    where = f" of the subtask{'s' * (len(passed) > 1)} {', '.join(passed)}" * bool(passed[0])
    return (
        f"{solution.name} should fail, but passes every test{where}; "
        f"a greater --effort, or a case in gen/{jury.name}.yaml, may reject it"
    )
