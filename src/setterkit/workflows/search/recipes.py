"""The search over recipes, as errands that an executor runs: each breeds within one subtask's limits."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass, replace
from itertools import islice

from setterkit.columns.chance import Source
from setterkit.execute.probe.native.build import is_native
from setterkit.execute.probe.records import STEPS_A_SECOND, ProbeFailed
from setterkit.execute.probe.table import open_probe
from setterkit.execute.run import limits_for
from setterkit.generate.draw.attempts import draw
from setterkit.generate.records import Case
from setterkit.jury.jury import Jury
from setterkit.jury.reference import known_output
from setterkit.jury.trial import judge_test
from setterkit.model.format import Format
from setterkit.search.recipes.breeder import Breeder, Chick, Subject, Trial
from setterkit.search.recipes.ranking import ranked
from setterkit.search.rivals import Rivals
from setterkit.search.session import Session
from setterkit.store.solutions import Solution
from setterkit.workflows.gen.orders import judge_for
from setterkit.workflows.search.programs import open_rivals, runnable

_ROUNDS = 6  # of breeding and then scaling up, while a solution that must fail has not
_PATTERN_WORK = 500_000  # of running the small inputs, which each brood does again
_SPARE = 2  # recipes that may prove a loss at full size


@dataclass(frozen=True)
class Errand:
    name: str  # seeds it
    subtask: str | None
    format: Format
    places: int  # for tests beside those that a solution fails
    work: int
    right: tuple[Solution, ...] = ()  # to be made to work hard, beside the reference
    doomed: tuple[Solution, ...] = ()  # to be made to fail
    more_work: int = 0  # that may be spent while one of those has not
    patterns: tuple[bytes, ...] = ()  # small inputs with each kind of answer
    broods: int = 0  # tasks that do most of its breeding beforehand
    chicks: tuple[Chick, ...] = ()  # what they bred


@contextmanager
def open_breeder(jury: Jury, errand: Errand, inside: bool = True) -> Iterator[Breeder]:
    """Its subjects are the right solutions and then the doomed ones."""
    least = draw(errand.format, errand.name, "least", hooks=jury.guarantees)
    exact = not is_native(jury.reference.program)  # a miniature knows nothing of large inputs
    with open_rivals(jury, [least.data] if least else [], exact, inside) as rivals, ExitStack() as stack:
        subjects = []
        for solution in (*errand.right, *errand.doomed):
            program = runnable(jury, solution.program, jury.spec.limits)
            subjects.append(subject := Subject(program, None, solution in errand.doomed))
            with suppress(ProbeFailed):
                subject.probe = stack.enter_context(open_probe(solution.program, jury.spec))
        breeder = Breeder(errand.format, jury.guarantees, rivals, subjects, Source(errand.name, "recipes"))
        for data in errand.patterns:
            if rivals.reference.work < _PATTERN_WORK:
                breeder.learn(data)
        yield breeder


def _breeding(errand: Errand) -> int:
    """The work of each brood, and of the errand after them. A third is left for the ranking."""
    return errand.work * 2 // 3 // (errand.broods + 1)


def run_brood(jury: Jury, order: tuple[Errand, int]) -> list[Chick]:
    errand, number = order
    with open_breeder(jury, replace(errand, doomed=())) as breeder:
        return breeder.brood(number, errand.broods, _breeding(errand))


def run_errand(jury: Jury, errand: Errand) -> list[Case]:
    """The tests that doomed solutions fail, marked `keep`; then the best others, each with its `worth`."""
    with open_breeder(jury, errand) as breeder:
        if errand.broods:
            breeder.adopt(errand.chicks)
        breeder.breed(_breeding(errand))
        aimed = _Aiming(jury, errand, breeder)
        cases = list(aimed.cases())
        order = ranked(breeder, list(aimed.taken), errand.places, errand.work // 3)
        found = (
            replace(case, worth=gain)
            for trial, gain, why in islice(order, errand.places + _SPARE)
            if (case := scaled(jury, errand, breeder, trial, "search/recipe", why))
        )
        return [*cases, *islice(found, errand.places)]


def scaled(jury: Jury, errand: Errand, breeder: Breeder, trial: Trial, family: str, why: str) -> Case | None:
    """Where a rule starves the recipe at full size, the trial itself is the test."""
    judge = judge_for(jury, errand.format)
    large = breeder.faithful if family == "search/recipe" else breeder.scaled
    if not (drawn := large(trial, judge) or breeder.scaled(replace(trial, whole=True), judge)):
        return None
    whose = f"for the subtask {errand.subtask}: " if errand.subtask else ""
    return Case(drawn.data, family, f"{whose}{why}: {drawn.why}", drawn.subtasks)


class _Aiming:
    def __init__(self, jury: Jury, errand: Errand, breeder: Breeder) -> None:
        self.jury, self.errand, self.breeder = jury, errand, breeder
        self.open = dict(zip(breeder.subjects[len(errand.right) :], errand.doomed, strict=True))
        self.taken: dict[Trial, Case] = {}
        self._hardest: dict[Subject, tuple[int, Trial, Case]] = {}  # at full size, for those still open

    def cases(self) -> Iterator[Case]:
        errand, reference = self.errand, self.breeder.reference
        end = reference.work + errand.more_work
        for turn in range(_ROUNDS):
            for subject in list(self.open):
                if subject in self.open and (trial := self.breeder.hope(subject)):
                    self._try(trial, subject)
            if turn == 1 and errand.subtask:
                yield from self._small_failures()
            if not self.open or reference.work > end or turn == _ROUNDS - 1:
                break
            self.breeder.subjects = list(self.open)
            self.breeder.breed(errand.more_work // (4 * _ROUNDS))
        for subject, (_, trial, case) in self._hardest.items():
            if subject in self.open and subject.probe:  # its steps may be slow ones
                why = case.why.replace("it rejects", "it is the hardest that was found for")
                self.taken.setdefault(trial, replace(case, why=why))
        yield from (replace(case, keep=True) for case in self.taken.values())

    def _try(self, trial: Trial, subject: Subject) -> None:
        shown = replace(trial, whole=True) if trial is subject.failure else trial
        why = f"it rejects {subject.program.name}"
        if not (case := scaled(self.jury, self.errand, self.breeder, shown, "search/wrong-solution", why)):
            return
        if trial is subject.failure:
            failed = [each for each in self.open if each.failure is trial]
        else:
            answer = known_output(self.jury, case.data, "a valid input that the search found")
            failed = [each for each in self.open if self._fails(each, trial, case, answer)]
        if failed:
            why = case.why.replace(subject.program.name, failed[0].program.name, 1)
            self.taken[replace(trial) if trial in self.taken else trial] = replace(case, why=why)
        for each in failed:
            del self.open[each]

    def _fails(self, subject: Subject, trial: Trial, case: Case, answer: bytes) -> bool:
        jury, program = self.jury, self.open[subject].program
        if subject.failure:  # it has a test of its own
            return False
        if subject.probe:
            limit = int(STEPS_A_SECOND * limits_for(program, jury.spec.limits).seconds)
            steps = self.breeder.count(subject.program, subject.probe, case.data, limit).steps
            if steps >= limit:
                return True
            if 10 * steps > limit and steps > self._hardest.get(subject, (0,))[0]:
                self._hardest[subject] = steps, trial, case
        self.breeder.reference.work += subject.program.work + len(case.data) // 8
        verdict = judge_test(jury, program, case.data, answer, quick=True).verdict
        return verdict not in ("AC", "FAIL") and not (verdict == "TLE" and subject.probe)

    def _small_failures(self) -> Iterator[Case]:
        """The search by edits, within the subtask, for those that may be wrong and not only slow."""
        breeder, errand = self.breeder, self.errand
        rivals, sought = Rivals(breeder.reference, breeder.rivals.accepts, breeder.rivals.check_work), []
        for subject, solution in self.open.items():
            if not solution.expected or solution.expected.named - {"AC", "TLE", "MLE"}:
                rivals.add_wrong(subject.program, lambda probe=subject.probe: probe)  # type: ignore[misc]
                sought.append(subject)
        if not sought:
            return
        spent, breeder.reference.work = breeder.reference.work, 0
        session = Session(errand.format, self.jury.guarantees, rivals, errand.name, 1, errand.more_work // 4)
        session.search([], lambda _: None, lambda: all(rival.kills for rival in rivals.all))
        breeder.reference.work += spent
        for subject, rival in zip(sought, rivals.all, strict=True):
            for data in session.witnesses(rival)[:1]:
                del self.open[subject]
                subtasks = self.jury.validate(data).subtasks
                yield Case(data, "search/wrong-solution", rival.why, subtasks, keep=True)


def formats_in(jury: Jury, fmt: Format) -> list[tuple[Format, Sequence[str]]]:
    """The different limits within these, each with the subtasks that have just them."""
    spec = jury.spec
    inner = (each.input for each in spec.subtasks if fmt is spec.input)
    formats = list(dict.fromkeys((fmt, *inner)))
    return [(own, [each.name for each in spec.subtasks if each.input == own]) for own in formats]
