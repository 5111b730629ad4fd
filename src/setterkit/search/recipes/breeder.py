"""Breeds recipes that hold a record: the most rounds of one edge of one program, or the greatest answer.

A recipe that is best at a single edge is kept though its total is small, since that edge may be the one that
grows fastest. Work is counted as in `search.reference`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from statistics import median_low
from typing import Any

from setterkit.base.errors import SpecError
from setterkit.columns.chance import Source
from setterkit.execute.probe.client import Probe
from setterkit.execute.probe.records import Count
from setterkit.generate.analyse.blueprint import Blueprint, blueprint_of
from setterkit.generate.draw.attempts import Drawn, Judge, draw_style, judge_of
from setterkit.generate.options import Choice, options_of, style_of
from setterkit.generate.records import Starved
from setterkit.model.format import Format
from setterkit.search.answers import number_in
from setterkit.search.reference import Runnable
from setterkit.search.rivals import Rivals
from setterkit.validate.guarantees import Hooks

_ROOM = 1000  # values of one name in the scale model
_DRAW_WORK, _BYTES_PER_WORK, _EDGE_WORK = 2500, 8, 1
_STARVED_WORK = 40_000  # a draw gives up only after many repairs
_MOST_STEPS = 1_500_000  # of a run on the model
_SCALES: dict[str | int, float] = {"full": 16, 40: 2, "small": 2}
_FRESH = 0.4  # the share of recipes that have no parent
_REPEATS = 40  # in a row, after which the format is taken to have no other recipe


@dataclass(eq=False)
class Subject:
    """A solution whose work is sought, and whose failure too if it is `suspect`."""

    program: Runnable
    probe: Probe | None
    suspect: bool
    work: int = 0
    heaviest: Trial | None = None
    failure: Trial | None = None  # on which it is wrong, or crashes


@dataclass(eq=False)
class Trial:
    choice: Choice
    scale: str | int
    name: int  # seeds its draws
    drawn: Drawn
    count: Count  # the reference's
    figures: Mapping[str, int]  # of the answer
    whole: bool  # it is not to be scaled up
    steps: dict[Subject, int] = field(default_factory=dict)


def figures_of(output: bytes) -> dict[str, int]:
    tokens = Counter(output.split(None, 2000)[:2000])
    numbers = [number_in(token) or 0 for token in list(tokens)[:50]] or [0]
    return {
        "the greatest answer": max(0, *numbers),
        "the least answer": max(0, -min(numbers)),
        "the longest answer": len(output),
        "the most varied answer": len(tokens) - 1,
        "the most evenly mixed answer": tokens.total() - max(tokens.values(), default=0),
    }


def _model_of(fmt: Format) -> Blueprint:
    whole, room = blueprint_of(fmt), _ROOM
    while 2 * room < whole.bulk:
        with suppress(SpecError):  # the least input is larger
            return Blueprint(fmt, room)
        room *= 10
    return whole


class Breeder:
    def __init__(
        self, fmt: Format, hooks: Hooks | None, rivals: Rivals, subjects: Sequence[Subject], rng: Source
    ) -> None:
        self.format, self.hooks, self.rivals, self.subjects, self.rng = fmt, hooks, rivals, subjects, rng
        self.reference, self.model = rivals.reference, _model_of(fmt)
        self.options = options_of(blueprint_of(fmt))
        self.trials: list[Trial] = []
        self._records: dict[Hashable, dict[Hashable, tuple[int, Trial]]] = {}  # by whose they are
        self._seen: set[int] = set()
        self._given: set[Trial | None] = set()
        self._repeats = 0

    def breed(self, work: int) -> None:
        """The subjects share half of the work, and any that the reference leaves."""
        end = self.reference.work + work
        for subject in self.subjects:
            subject.work = min(subject.work, work) - work // (len(self.subjects) + 1)
        while self.reference.work < end and self._repeats < _REPEATS:
            if trial := self._tried(*self._next()):
                self.trials.append(trial)
                self._file(trial)

    def is_uneven(self) -> bool:
        """Whether some program works much harder on one of the longer trials than on most of them."""
        longer = sorted(self.trials, key=lambda trial: len(trial.drawn.data))[len(self.trials) // 2 :]
        steps = [[t.steps[each] for t in longer if each in t.steps] for each in self.subjects]
        steps.append([trial.count.steps for trial in longer])
        return any(own and max(own) > 2 * median_low(own) for own in steps)

    def hope(self, subject: Subject) -> Trial | None:
        """Where it failed; else the recipe that it works hardest on, of those not given before."""
        fresh = (trial for trial in self.trials if not trial.whole and trial not in self._given)
        trial = subject.failure or max(
            fresh, key=lambda t: (t.steps.get(subject, 0), t.count.steps), default=None
        )
        self._given.add(trial)
        return trial

    def scaled(self, trial: Trial, judge: Judge) -> Drawn | None:
        """At the format's limits. None if a rule starves it there."""
        with suppress(Starved):
            blueprint = self.model if trial.whole else blueprint_of(self.format)
            return self._draw(blueprint, trial.choice, trial.scale, trial.name, judge)
        return None

    def _draw(self, blueprint: Blueprint, choice: Choice, scale: str | int, name: int, judge: Judge) -> Drawn:
        self.reference.work += _DRAW_WORK
        drawn = draw_style(blueprint, style_of(choice, scale), self.rng.child(name), judge, self.hooks)
        self.reference.work += len(drawn.data) // _BYTES_PER_WORK
        return drawn

    def _next(self) -> tuple[Choice, str | int, int]:
        rng, name = self.rng, self.rng.integer(0, 1 << 32)
        if len(self.trials) < 12 or rng.chance(_FRESH) or not self.options:
            return (
                {gene: rng.weighted(own) for gene, own in self.options.items()},
                rng.weighted(_SCALES),
                name,
            )
        parent, other = self._parent(), self._parent()
        choice = dict(parent.choice)
        for gene in rng.sample(list(choice), min(len(choice), rng.choice((1, 1, 2, 3)))):
            own = self.options[gene]
            choice[gene] = rng.choice((other.choice[gene], rng.weighted(own), rng.choice(list(own))))
        return choice, parent.scale, name if choice == parent.choice or rng.chance(0.2) else parent.name

    def _parent(self) -> Trial:
        sought = [each for each in self.subjects if each.heaviest and each.suspect and not each.failure]
        if sought and self.rng.chance(0.6):
            subject = self.rng.choice(sought)
            if subject.heaviest and self.rng.chance(0.5):
                return subject.heaviest
            records = self._records[subject]
        else:
            records = self.rng.choice(list(self._records.values()))
        return self.rng.choice(list(dict.fromkeys(trial for _, trial in records.values())))

    def _tried(self, choice: Choice, scale: str | int, name: int) -> Trial | None:
        try:
            drawn = self._draw(self.model, choice, scale, name, judge_of(self.format, self.hooks))
        except Starved:
            self.reference.work += _STARVED_WORK
            return None
        self._repeats = self._repeats + 1 if hash(drawn.data) in self._seen else 0
        self._seen.add(hash(drawn.data))
        if self._repeats:
            return None
        count = self.count(self.reference.program, self.reference.probe, drawn.data, _MOST_STEPS)
        if count.output is None and count.steps < _MOST_STEPS:
            self.reference.failing = min(drawn.data, self.reference.failing or drawn.data, key=len)
            return None
        return Trial(choice, scale, name, drawn, count, figures_of(count.output or b""), scale != "full")

    def count(self, program: Runnable, probe: Probe | None, data: bytes, limit: int) -> Count:
        if probe is None:
            return Count(self.reference.run(program, data), 0, {})
        count = probe.count(data, limit)
        self.reference.spend(self.reference.work_of(count.steps, probe) + _EDGE_WORK * len(count.edges))
        return count

    def is_wrong(self, subject: Subject, data: bytes, output: bytes | None, answer: bytes) -> bool:
        """The output is the probe's, which a real run must bear out."""

        def rejected(output: bytes | None) -> bool:
            self.reference.work += self.rivals.check_work * (output != answer)
            return output is None or (output != answer and not self.rivals.accepts(data, output, answer))

        return rejected(output) and (not subject.probe or rejected(self.reference.run(subject.program, data)))

    def _file(self, trial: Trial) -> None:
        answer, data = trial.count.output, trial.drawn.data
        self._record("edges", trial, {"steps": trial.count.steps + 1, **trial.count.edges})
        # The answer's first word is in the key, so that a rare Yes has the most laborious input of its own.
        head = (answer or b"").split(None, 1)[:1]
        word = head[0] if head and (number_in(head[0]) or 0) in (0, -1) and len(head[0]) < 20 else b""
        self._record("answers", trial, {**trial.figures, word: trial.count.steps + 1})
        for subject in self.subjects:
            if subject.failure or subject.work > 0:
                continue
            before = self.reference.work
            count = self.count(subject.program, subject.probe, data, _MOST_STEPS)
            trial.steps[subject] = count.steps
            self._record(subject, trial, {"steps": count.steps + 1, **count.edges})
            subject.heaviest = self._records[subject]["steps"][1]
            if subject.suspect and answer is not None and count.steps < _MOST_STEPS:
                subject.failure = trial if self.is_wrong(subject, data, count.output, answer) else None
            subject.work += self.reference.work - before

    def _record(self, whose: Hashable, trial: Trial, values: Mapping[Any, int]) -> None:
        records = self._records.setdefault(whose, {})
        for key, value in values.items():
            if value > records.get(key, (0,))[0]:
                records[key] = value, trial
