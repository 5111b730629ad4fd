"""Breeds recipes that hold a record: the most rounds of one edge of one program, or the greatest answer.

A recipe that is best at a single edge is kept though its total is small, since that edge may be the one that
grows fastest. Work is counted as in `search.reference`.
"""

from __future__ import annotations

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from statistics import median_low
from typing import Any

from setterkit.base.errors import SpecError
from setterkit.columns.chance import Source
from setterkit.columns.convert import table_of
from setterkit.execute.probe.client import Probe
from setterkit.execute.probe.records import Count
from setterkit.generate.analyse.blueprint import Blueprint, blueprint_of
from setterkit.generate.draw.attempts import Drawn, Judge, draw_style, judge_of
from setterkit.generate.openings import openings
from setterkit.generate.options import options_of, style_of
from setterkit.generate.records import Starved
from setterkit.model.format import Format
from setterkit.model.table import Table, items_in
from setterkit.search.answers import number_in
from setterkit.search.recipes.genome import Genome, flawed, grown, some_flaw
from setterkit.search.reference import Runnable
from setterkit.search.rivals import Rivals
from setterkit.validate.api import is_valid, read_values
from setterkit.validate.guarantees import Hooks

_ROOM, _MIDDLE_ROOM = 1000, 20_000  # values of one name in the scale model, and in a larger one
_DRAW_WORK, _BYTES_PER_WORK, _EDGE_WORK = 2500, 8, 1
_GUARANTEE_WORK = 2500  # a repair may ask one hundreds of times
_STARVED_WORK = 40_000  # a draw gives up only after many repairs
_MOST_STEPS = 1_500_000  # of a run on the model
_SCALES: dict[str | int, float] = {"full": 16, 40: 2, "small": 2}
_FRESH = 0.4  # the share of recipes that have no parent
_FIRST = 16  # trials that are all fresh
_SEEKING = 0.35  # the share that is spent on a rare outcome
_REPEATS = 40  # in a row, after which the format is taken to have no other recipe

Outcome = bytes  # an answer's fixed reply, such as Yes or -1; empty if it has only values that are worked out
_NOUGHT, _SEVERAL = b"0", b"several replies"


@dataclass(eq=False)
class Subject:
    """A solution whose work is sought, and whose failure too if it is `suspect`."""

    program: Runnable
    probe: Probe | None
    suspect: bool
    work: int = 0
    heaviest: Trial | None = None
    failure: Trial | None = None  # on which it is wrong, or crashes
    edges: dict[Trial, Mapping[Any, int]] = field(default_factory=dict)  # if it is suspect


@dataclass(eq=False)
class Trial:
    genome: Genome
    drawn: Drawn
    count: Count  # the reference's
    figures: Mapping[str, int]  # of the answer
    whole: bool  # it is not to be scaled up
    outcome: Outcome
    purpose: str = ""  # of an opening
    near: Outcome | None = None  # what it had before its flaw, if that was another outcome
    steps: dict[Subject, int] = field(default_factory=dict)


Chick = tuple[Trial, Sequence[int | None]]  # a trial that pickles, and its subjects' steps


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


def _model_of(fmt: Format, room: int = _ROOM) -> Blueprint:
    whole = blueprint_of(fmt)
    while 2 * room < whole.bulk:
        with suppress(SpecError):  # the least input is larger
            return Blueprint(fmt, room)
        room *= 10
    return whole


class Breeder:
    def __init__(
        self, fmt: Format, hooks: Hooks | None, rivals: Rivals, subjects: Sequence[Subject], rng: Source
    ) -> None:
        hooks = rivals.reference.charging(hooks, _GUARANTEE_WORK)
        self.format, self.hooks, self.rivals, self.subjects, self.rng = fmt, hooks, rivals, subjects, rng
        self.reference, self.model = rivals.reference, _model_of(fmt)
        self.options = options_of(blueprint_of(fmt))
        self.trials: list[Trial] = []
        self._records: dict[Hashable, dict[Hashable, tuple[int, Trial]]] = {}  # by whose they are
        self._seen: set[int] = set()
        self._given: set[Trial | None] = set()
        self._repeats = 0
        self._openings = list(openings(blueprint_of(fmt)))[::-1]
        self._words = {word.encode() for word in self.reference.vocabulary.words if len(word) > 1}
        self._patterns: dict[Outcome, list[Table]] = {}
        self._large: dict[Outcome, list[Trial]] = {}  # those with no flaw

    def outcome(self, output: bytes | None) -> Outcome:
        if output is None:  # it was too slow to tell
            return _SEVERAL
        tokens = output.split(None, 200)[:200]
        fixed = [token for token in tokens if token in self._words or token.lower() in (b"yes", b"no", b"-1")]
        return _SEVERAL if len(fixed) > 1 else fixed[0] if fixed else _NOUGHT if tokens == [_NOUGHT] else b""

    def learn(self, data: bytes) -> None:
        """Takes a small input as a pattern for its outcome, if it is within the limits."""
        if not is_valid(self.format, data, self.hooks):
            return
        if output := self.count(self.reference.program, self.reference.probe, data, _MOST_STEPS).output:
            table = table_of(self.format, read_values(self.format, data))
            self._patterns.setdefault(self.outcome(output), []).append(table)

    def is_large(self, trial: Trial) -> bool:
        """Whether it fills a fair part of the model, and so will of the limits."""
        most = max(map(items_in, trial.drawn.table.columns.values()), default=0)
        return not trial.whole and 8 * most > min(self.model.bulk, _ROOM)

    @property
    def rare(self) -> Outcome | None:
        """The outcome that large inputs have least often, if few of them do.

        A 0 is seldom worth seeking, and nor is one reply among those to many queries.
        """
        counts = {each: len(self._large.get(each, ())) for each in {**self._patterns, **self._large}}
        if 10 * counts.get(_SEVERAL, 0) > len(self.trials) and not self.model.structure.case_loops:
            return None
        known = [each for each in counts if each not in (_NOUGHT, _SEVERAL)]
        rarest = min(known, key=counts.__getitem__, default=None)
        return rarest if rarest is not None and 3 * counts[rarest] < len(self.trials) else None

    def breed(self, work: int) -> None:
        """The subjects share half of the work, and any that the reference leaves."""
        end = self.reference.work + work
        for subject in self.subjects:
            subject.work = min(subject.work, work) - work // (len(self.subjects) + 1)
        while self.reference.work < end and self._repeats < _REPEATS:
            if self._openings:
                purpose, choice = self._openings.pop()
                trial = self._tried(Genome(choice, "full", len(self._openings)))
                trial = trial and replace(trial, purpose=purpose)
            elif len(self.trials) > _FIRST and (rare := self.rare) is not None and self.rng.chance(_SEEKING):
                trial = self._sought(rare)
            else:
                trial = self._tried(self._next())
            if trial:
                self.trials.append(trial)
                self._file(trial)

    def brood(self, number: int, of: int, work: int) -> list[Chick]:
        """Breeds as one of several breeders with the same seed, for another to `adopt`."""
        self.rng, self._openings = self.rng.twin(number), self._openings[number::of]
        self.breed(work)
        return [(replace(t, steps={}), [t.steps.get(each) for each in self.subjects]) for t in self.trials]

    def adopt(self, chicks: Sequence[Chick]) -> None:
        """Their breeder's subjects were the first of this one's."""
        self._openings = []
        subjects, self.subjects = self.subjects, ()
        for trial, steps in chicks:
            if hash(trial.drawn.data) not in self._seen:
                self._seen.add(hash(trial.drawn.data))
                trial.steps = {each: n for each, n in zip(subjects, steps, strict=False) if n is not None}
                self.trials.append(trial)
                self._file(trial)
        self.subjects = subjects

    def is_uneven(self) -> bool:
        """Whether some program works much harder on one of the longer trials than on most of them."""
        longer = sorted(self.trials, key=lambda trial: len(trial.drawn.data))[len(self.trials) // 2 :]
        steps = [[t.steps[each] for t in longer if each in t.steps] for each in self.subjects]
        steps.append([trial.count.steps for trial in longer])
        return any(own and max(own) > 2 * median_low(own) for own in steps)

    def hope(self, subject: Subject) -> Trial | None:
        """Where it failed; else the recipe with the most work beyond those given before, edge by edge.

        The heaviest on the model may owe that to a part that grows slowly, and so may all its offspring.
        """
        given = [
            subject.edges[trial] for trial in self.trials if trial in self._given and trial in subject.edges
        ]
        known = {edge: max(own.get(edge, 0) for own in given) * 5 // 4 for own in given for edge in own}

        def promise(trial: Trial) -> tuple[int, int, int]:
            more = (count - known.get(edge, 0) for edge, count in subject.edges.get(trial, {}).items())
            return sum(max(0, each) for each in more), trial.steps.get(subject, 0), trial.count.steps

        fresh = (trial for trial in self.trials if not trial.whole and trial not in self._given)
        self._given.add(trial := subject.failure or max(fresh, key=promise, default=None))
        return trial

    def scaled(self, trial: Trial, judge: Judge) -> Drawn | None:
        """At the format's limits. None if a rule starves it there."""
        with suppress(Starved):
            return self._draw(self.model if trial.whole else blueprint_of(self.format), trial.genome, judge)
        return None

    def faithful(self, trial: Trial, judge: Judge) -> Drawn | None:
        """The largest draw that still has the trial's outcome: a way through a model may be cut in a larger
        grid. It is as good if the reference has more to do for each byte, and so does not end early.
        An outcome that nearly all trials have is taken to hold.
        """
        usual = 20 * len(self._large.get(trial.outcome, ())) > 19 * sum(map(len, self._large.values()))
        if trial.whole or trial.outcome in (_NOUGHT, _SEVERAL) or (usual and trial.near is None):
            return self.scaled(trial, judge)

        def outcome(drawn: Drawn) -> Outcome:
            return self.outcome(self.reference.run(self.reference.program, drawn.data))

        def is_busy(data: bytes) -> bool:
            probe, times = self.reference.probe, 2 if trial.outcome == self.rare else 1
            limit = times * (trial.count.steps - least + 1) * len(data) // len(trial.drawn.data) + least
            return bool(probe and trial.near is None and probe.run(data, limit)[0].steps >= limit)

        whole, flaw = blueprint_of(self.format), trial.genome.flaw
        least = min(each.count.steps for each in self.trials)
        for room in (whole.bulk, *[_MIDDLE_ROOM] * (whole.bulk > 2 * _MIDDLE_ROOM)):
            with suppress(Starved):
                drawn = self._draw(_model_of(self.format, room), replace(trial.genome, flaw=None), judge)
                if trial.near is not None and outcome(drawn) != trial.near:
                    continue
                drawn = flawed(drawn, flaw, self.rng.child(trial.genome.name), judge) if flaw else drawn
                good = trial.outcome, b"", _SEVERAL, self.rare if trial.near is None else b""
                if outcome(drawn) in good or is_busy(drawn.data):
                    return drawn
        return None

    def _draw(self, blueprint: Blueprint, genome: Genome, judge: Judge) -> Drawn:
        self.reference.work += _DRAW_WORK
        style, rng = style_of(genome.choice, genome.scale), self.rng.child(genome.name)
        drawn = draw_style(blueprint, style, rng, judge, self.hooks)
        self.reference.work += len(drawn.data) // _BYTES_PER_WORK
        if blueprint is not blueprint_of(self.format):
            drawn = replace(drawn, why=drawn.why.replace(" (greatest)", ""))
        if genome.pattern:
            drawn = grown(self.format, drawn, genome.pattern, self.rng.child(genome.name, "way"), judge)
        return flawed(drawn, genome.flaw, self.rng.child(genome.name), judge) if genome.flaw else drawn

    def _fresh(self) -> Genome:
        choice = {gene: self.rng.weighted(own) for gene, own in self.options.items()}
        return Genome(choice, self.rng.weighted(_SCALES), self.rng.integer(0, 1 << 32))

    def _sought(self, rare: Outcome) -> Trial | None:
        """Another large input with the outcome, or one that a single flaw takes it from."""
        rng, holders = self.rng, self._large.get(rare, [])
        if rare in self._patterns and (not holders or rng.chance(0.3)):
            return self._tried(replace(self._fresh(), scale="full", pattern=rng.choice(self._patterns[rare])))
        parent = max(rng.choice(holders), rng.choice(holders), key=lambda trial: trial.count.steps)
        if rng.chance(0.4):
            return self._tried(self._changed(parent.genome, rng.choice(holders).genome))
        trial = self._tried(replace(parent.genome, flaw=some_flaw(self.format, rng)))
        return replace(trial, near=rare) if trial and trial.outcome != rare else None

    def _next(self) -> Genome:
        if len(self.trials) < _FIRST or self.rng.chance(_FRESH) or not self.options:
            return self._fresh()
        return self._changed(self._parent().genome, self._parent().genome)

    def _changed(self, parent: Genome, other: Genome) -> Genome:
        rng, choice = self.rng, dict(parent.choice)
        for gene in rng.sample(list(choice), min(len(choice), rng.choice((1, 1, 2, 3)))):
            own = self.options[gene]
            choice[gene] = rng.choice((other.choice[gene], rng.weighted(own), rng.choice(list(own))))
        name = rng.integer(0, 1 << 32) if choice == parent.choice or rng.chance(0.2) else parent.name
        return replace(parent, choice=choice, name=name)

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

    def _tried(self, genome: Genome) -> Trial | None:
        try:
            drawn = self._draw(self.model, genome, judge_of(self.format, self.hooks))
        except Starved:
            self.reference.work += _DRAW_WORK if genome.pattern or genome.flaw else _STARVED_WORK
            return None
        self._repeats = self._repeats + 1 if hash(drawn.data) in self._seen else 0
        self._seen.add(hash(drawn.data))
        if self._repeats:
            return None
        count = self.count(self.reference.program, self.reference.probe, drawn.data, _MOST_STEPS)
        if count.output is None and count.steps < _MOST_STEPS:
            self.reference.failing = min(drawn.data, self.reference.failing or drawn.data, key=len)
            return None
        figures, outcome = figures_of(count.output or b""), self.outcome(count.output)
        return Trial(genome, drawn, count, figures, genome.scale != "full", outcome)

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
        # So that a rare Yes has the most laborious input of its own.
        self._record("answers", trial, {**trial.figures, trial.outcome: trial.count.steps + 1})
        if answer is not None and not trial.genome.flaw:
            if trial.whole:
                self._patterns.setdefault(trial.outcome, []).append(trial.drawn.table)
            elif self.is_large(trial):
                self._large.setdefault(trial.outcome, []).append(trial)
        for subject in self.subjects:
            if subject.failure or subject.work > 0:
                continue
            before = self.reference.work
            count = self.count(subject.program, subject.probe, data, _MOST_STEPS)
            trial.steps[subject] = count.steps
            if subject.suspect:
                subject.edges[trial] = count.edges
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
