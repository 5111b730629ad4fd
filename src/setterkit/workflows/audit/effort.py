"""Whether some valid input makes a right solution work far harder than any test does.

If so, the time limit rests on too little, and a solution that is slower in the same way passes.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import chain

from setterkit.execute.executor import Executor
from setterkit.execute.probe.records import STEPS_A_SECOND
from setterkit.execute.records import bytes_of
from setterkit.jury.jury import Jury
from setterkit.jury.records import Judgement, JudgeTest
from setterkit.search.recipes.breeder import Breeder, Subject
from setterkit.store.seeds import add_seed
from setterkit.workflows.audit.records import AuditFinding
from setterkit.workflows.gen.orders import judge_for
from setterkit.workflows.progress import Progress, tracked
from setterkit.workflows.search.expectations import is_quick
from setterkit.workflows.search.recipes import Errand, formats_in, open_breeder

_TIMES = 3
_WORK = 3_000_000  # for each unit of effort
_NOTABLE = 20  # work below this part of the time limit is no risk, whatever its ratio


def harder_inputs(
    jury: Jury, judgement: Judgement, executor: Executor, effort: int, keep: bool, progress: Progress
) -> list[AuditFinding]:
    right = [each for each in judgement.solutions if is_quick(each.solution) and each.verdict == "AC"]
    if not effort or jury.interactive or not right or right[0].solution.role != "reference":
        return []
    seconds = {test.name: test.seconds for test in right[0].tests}
    tests = sorted(judgement.tests, key=lambda test: -seconds.get(test.name, 0))  # only to stop sooner
    formats, others = formats_in(jury, jury.spec.input), tuple(each.solution for each in right[1:])
    errands = [
        Errand(f"audit {at}", names[0] if at else None, fmt, 0, _WORK * effort // len(formats), others)
        for at, (fmt, names) in enumerate(formats)
    ]
    done = executor.map(partial(_examined, jury, tests), errands)
    done = tracked(done, progress, "seeking harder inputs", len(errands))
    findings = []
    for message, data in chain.from_iterable(done):
        advice = f"`tk audit {jury.name} --keep` saves it in seeds/{jury.name}/"
        if keep:
            advice = f"Saved it as {jury.files.shown(add_seed(jury.files, data, stem='hard'))}"
        findings.append(
            AuditFinding("harder-input", True, message, f"{advice}; `tk gen` then puts it in the set")
        )
    return findings


def _examined(jury: Jury, tests: Sequence[JudgeTest], errand: Errand) -> list[tuple[str, bytes]]:
    own = [test for test in tests if errand.subtask is None or errand.subtask in test.subtasks]
    with open_breeder(jury, errand) as breeder:
        return list(_harder(jury, errand, breeder, own)) if own else []


def _harder(
    jury: Jury, errand: Errand, breeder: Breeder, tests: Sequence[JudgeTest]
) -> Iterator[tuple[str, bytes]]:
    breeder.breed(errand.work // 8)
    if breeder.is_uneven():
        breeder.breed(errand.work)
    reference = Subject(breeder.reference.program, breeder.reference.probe, False)
    reference.heaviest = max(breeder.trials, key=lambda trial: trial.count.steps, default=None)
    limit = int(STEPS_A_SECOND * jury.spec.limits.seconds)
    for subject in (reference, *breeder.subjects):
        if not (subject.probe and subject.heaviest):
            continue
        drawn = breeder.scaled(subject.heaviest, judge_for(jury, errand.format))
        if not drawn or _NOTABLE * (steps := subject.probe.run(drawn.data, limit)[0].steps) < limit:
            continue
        most = 1
        for test in tests:
            most = max(most, subject.probe.run(bytes_of(test.input), steps // _TIMES + 1)[0].steps)
            if _TIMES * most > steps:
                break
        else:
            where = f" of subtask {errand.subtask}" * bool(errand.subtask)
            times = f"{'at least ' * (steps >= limit)}{steps // most} times as many steps"
            text = f"{subject.program.name} takes {times} on a valid input as on any test{where}"
            yield f"{text}: {drawn.why}", drawn.data
