"""Chooses and makes a set's inputs: the seeds, the plan's named cases, then edges and random tests."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import chain, islice

from setterkit.base.errors import SpecError
from setterkit.base.spool import Held
from setterkit.execute.executor import Executor
from setterkit.generate.analyse.blueprint import blueprint_of
from setterkit.generate.analyse.placing import impossible
from setterkit.generate.exhaust import Enumeration
from setterkit.generate.plan import Plan
from setterkit.generate.recipes import HEAD, missing_for, recipes
from setterkit.generate.records import Case, Origin
from setterkit.generate.style import SCALES
from setterkit.generate.suite import listed
from setterkit.jury.jury import Jury
from setterkit.jury.plan import needs_arguments
from setterkit.model.format import Format
from setterkit.model.words import number_text
from setterkit.store.files import read_bytes
from setterkit.store.tests import StoredTest
from setterkit.workflows.gen.narrowing import narrowed
from setterkit.workflows.gen.orders import (
    Made,
    TestOrder,
    fulfil,
    fulfil_case,
    judge_for,
    program_of,
)
from setterkit.workflows.gen.streams import MISSES, Stream, probe
from setterkit.workflows.gen.worst import worst_cases
from setterkit.workflows.progress import Progress

_MAX_BYTES = 300 << 20  # past about this much in all, further tests are not of full size
_LISTING = 20_000  # columns that listing every input may try, and three more for each test asked for


@dataclass
class Inputs:
    jury: Jury
    plan: Plan
    count: int
    seed: int
    subtask: str | None
    executor: Executor
    progress: Progress
    solving: bool = False  # the reference may be run
    aiming: bool = False  # and so may the wrong solutions
    cases: dict[Held, Case] = field(default_factory=dict)
    seeds: dict[Held, StoredTest] = field(default_factory=dict)
    notes: list[str] = field(default_factory=list)
    complete: bool = False  # the cases are all the inputs that exist
    fixed: int = 0  # the first cases, which are seeds and named ones, keep their places
    cut: int | None = None  # the generator's own limit on a test's size, if a test has met it

    @property
    def format(self) -> Format:
        spec = self.jury.spec
        return next((subtask.input for subtask in spec.subtasks if subtask.name == self.subtask), spec.input)

    @property
    def lacking(self) -> int:
        return self.count - len(self.cases)

    def _wanted(self, case: Case) -> bool:
        return self.subtask is None or self.subtask in case.subtasks

    def _take(self, case: Case) -> bool:
        if not self.lacking or case.text in self.cases or not self._wanted(case):
            return False
        self.cases[case.text] = case
        self.progress("generating", len(self.cases), self.count)
        return True

    def gather(self) -> None:
        for fmt, name in self._formats():
            try:
                blueprint_of(fmt)
            except SpecError as error:
                raise SpecError(
                    f"in the subtask '{name}', " * bool(name) + error.message,
                    error.path,
                    error.line,
                    error.hint,
                ) from None
        self._seeds()
        self._named()
        self.fixed = len(self.cases)
        formats, names = zip(*self._formats(), strict=True)
        if self.lacking and any(hook.protocol for fmt in formats for hook in fmt.hooks):
            formats = tuple(self.executor.map(partial(narrowed, self.jury), formats))
        streams = self._streams(targets := list(zip(formats, names, strict=True)))
        if self.lacking:
            self._worst(targets)
        if self.lacking:
            probe(self._run, streams)
            self._fill(streams)
        if self.lacking:
            self._list(streams[0])
        self._remark_on_size(streams)
        self._remark(streams)

    def _formats(self) -> Iterator[tuple[Format, str]]:
        yield self.format, self.subtask or ""
        spec = self.jury.spec
        for subtask in spec.subtasks if self.subtask is None else ():
            if subtask.input != spec.input:
                yield subtask.input, subtask.name

    def _seeds(self) -> None:
        left_out = 0
        for test in self.jury.seeds:
            data = read_bytes(test.input)
            if not (validation := self.jury.validate(data)).ok:
                fault = validation.problems[0]
                hint = f"mend it or the description; 'tk validate {self.jury.name} {test.shown}' says more"
                raise SpecError(f"this seed is not valid: {fault.message}", test.shown, fault.line, hint)
            case = Case(data, test.family or "seed", test.shown, validation.subtasks, keep=True)
            left_out += not self.lacking and self._wanted(case) and case.text not in self.cases
            if self._take(case):
                self.seeds[case.text] = test
        if left_out:
            self.notes.append(f"a count of {self.count} leaves out {left_out} of the samples and seeds")

    def _named(self) -> None:
        orders = [(case, program_of(self.jury, self.plan, case)) for case in self.plan.cases]
        work, left_out = partial(fulfil_case, self.jury, self.plan.source, self.seed), []
        for (case, _), found in zip(orders, self.executor.map(work, orders), strict=True):
            wanted = [made.case for made in found if made.case is not None and self._wanted(made.case)]
            taken = sum(map(self._take, wanted))
            if taken < len(wanted) and not self.lacking:
                left_out.append(case.name)
            elif taken < len(wanted) or len(found) < case.count:
                self.notes.append(
                    f"the case '{case.name}' gives {taken} of its {case.count} tests: the rest would "
                    "repeat others"
                )
            if case.family and (part := missing_for(blueprint_of(case.format), case.family)):
                self.notes.append(
                    f"the case '{case.name}' asks for the family '{case.family}', but the input has no {part}"
                )
            if starved := next((made.starved for made in found if made.starved), None):
                self.notes.append(
                    f"the case '{case.name}' is smaller than it asks: '{starved.text}' rejects larger inputs"
                )
        if left_out:
            self.notes.append(f"a count of {self.count} leaves out tests of the cases: {', '.join(left_out)}")

    def _worst(self, targets: list[tuple[Format, str]]) -> None:
        jury, note = self.jury, self.notes.append
        for case in worst_cases(jury, targets, self.count, self.seed, self.executor, self.solving, note):
            self._take(case)
        if self.aiming and not jury.interactive:
            from setterkit.workflows.gen.aimed import aimed_cases

            wrong = [solution.program for solution in jury.solutions if solution.role == "wrong"]
            found = self.executor.map(partial(aimed_cases, jury, targets, self.seed), wrong)
            for case in islice(chain.from_iterable(found), self.count // 4):
                self._take(case)

    def _streams(self, formats: list[tuple[Format, str]]) -> list[Stream]:
        functions, mix = self.jury.generators, self.plan.mix
        built_in = {name: weight for name, weight in mix.items() if name not in functions}
        share = 0.6 / max(len(formats) - 1, 2)
        streams = [
            Stream(name, fmt, share if at else 1, recipes(blueprint_of(fmt), f"{self.seed} {name}", built_in))
            for at, (fmt, name) in enumerate(formats)
        ]
        named = {case.generator for case in self.plan.cases}
        sized = sum(weight for name, weight in built_in.items() if name in SCALES) or sum(built_in.values())
        streams[0].only_edges = bool(mix) and not sized
        for name, function in functions.items():
            if mix.get(name) != 0 and not needs_arguments(function, {}):
                # One that only named cases use is kept in reserve, for when the limits alone give too
                # few tests.
                weight = (
                    mix[name] / (sized or sum(mix.values())) if name in mix else 0 if name in named else 0.2
                )
                streams.append(Stream(f"{name}()", self.jury.spec.input, weight, generator=name))
            elif name not in named and name not in mix:
                self.notes.append(
                    f"the generator {name} needs arguments and no case gives them, so it does not run"
                )
        return streams

    def _run(self, orders: Iterable[TestOrder]) -> list[Made]:
        found = []
        for made in self.executor.map(partial(fulfil, self.jury, self.seed), orders):
            found.append(made)
            self.progress("generating", min(len(self.cases) + len(found), self.count), self.count)
        return found

    def _fill(self, streams: list[Stream]) -> None:
        """Works in rounds whose sizes depend only on the results, so any number of jobs gives the same
        tests.
        """
        size = 0
        while True:
            live = [
                stream
                for stream in streams
                if stream.misses < MISSES + self.count // 4 * (stream.starved is None)
            ]
            if not live or not self.lacking:
                return
            heads = [
                stream for rank in range(HEAD) for stream in live if stream.recipes and stream.taken <= rank
            ]
            heads += [stream for stream in live if stream.generator and stream.weight and not stream.taken]
            sources, orders, spent = [], [], sum(len(case.text) for case in self.cases.values())
            for at in range(min(len(heads) or self.lacking, self.lacking)):
                stream = (
                    heads[at]
                    if heads
                    else min(live, key=lambda s: (s.taken + 1 - HEAD * bool(s.recipes)) / (s.weight or 1e-9))
                )
                sources.append(stream)
                orders.append(order := stream.order(small=spent + size > _MAX_BYTES))
                spent += size * bool(order.recipe and order.recipe.is_large)
            for stream, order, made in zip(sources, orders, self._run(orders), strict=True):
                case = made.case
                if case is not None and stream is not streams[0] and stream.recipes:
                    case = replace(
                        case, why=f"for the subtask {stream.name}: {case.why}", keep=order.rank < HEAD
                    )
                elif case is not None and stream.generator:
                    case = replace(
                        case,
                        keep=order.rank < 3 or stream.generator in self.plan.mix,
                        worth=1 / (1 + order.rank),
                    )
                fresh = case is not None and self._take(case)
                stream.misses = max(stream.misses - 2, 0) if fresh else stream.misses + (1 if case else 6)
                self.cut = self.cut or made.cut
                if case is not None and fresh:
                    stream.record(case, made)
                size = max(size, len(case.text) if case else 0)
                if order.rank == HEAD - 1 and made.starved and case is not None and stream.ceiling is None:
                    stream.starved, stream.ceiling = made.starved, made.scale
                elif case is None:
                    stream.starved = made.starved

    def _list(self, main: Stream) -> None:
        """Random draws have run dry: there are few inputs, or few that can be found."""
        enumeration = Enumeration(blueprint_of(main.format), _LISTING + 3 * self.count)
        for case in listed(enumeration, judge_for(self.jury, main.format)):
            if self._take(case) and not self.lacking:
                return
        found, rule, source = len(self.cases), main.starved, main.format.source
        if enumeration.complete and not found:
            raise impossible(source, rule or Origin("the input", None))
        if enumeration.complete:
            self.complete = True
            self.notes.append(
                f"the limits allow only {found} different input{'s' * (found > 1)}, and the set has them all"
            )
            return
        own = f"build such inputs in gen/{self.jury.name}.py"
        if rule is None:
            raise SpecError(
                f"only {found} different inputs were found", source, 1, f"ask for --count {found}, or {own}"
            )
        raise SpecError(
            f"'{rule.text}' starves the generator: it rejected nearly every input drawn, and {found} of "
            f"{self.count} tests were found",
            source,
            rule.line,
            f"if inputs can meet it, {own}",
        )

    def _remark_on_size(self, streams: list[Stream]) -> None:
        if self.cut:
            self.notes.append(
                f"the limits allow larger tests than tk writes, which is {number_text(self.cut)} values or "
                "characters of one name; if the statement limits a sum or a product, add that to `require`"
            )
        if shrunk := sum(stream.shrunk for stream in streams):
            self.notes.append(
                f"the set would pass {_MAX_BYTES >> 20} MiB, so {shrunk} of its large random tests "
                "are smaller; a plan's named cases are always of the size that they ask"
            )

    def _remark(self, streams: list[Stream]) -> None:
        helped = self.jury.generators or any(case.program for case in self.plan.cases)
        for stream in streams:
            whose = f"the subtask '{stream.name}'" if stream.name else "the problem"
            if stream.starved and not self.complete and not helped:
                if stream.full and stream.ceiling is not None:
                    kinds = ", ".join(dict.fromkeys(stream.full))
                    harm = f"rejects most large inputs for {whose}, so its full-size tests are only: {kinds}"
                elif stream.full or not stream.largest:
                    harm = (
                        f"starves the generator {'at times' if stream.full else 'at every size'} for {whose}"
                    )
                else:
                    own = (c for c in self.cases.values() if not stream.name or stream.name in c.subtasks)
                    largest = max([stream.largest, *own], key=lambda case: len(case.text))
                    when = " before the search" if self.aiming else ""
                    harm = f"starves the generator at full size for {whose} (largest{when}: {largest.why})"
                self.notes.append(
                    f"'{stream.starved.text}' {harm}; gen/{self.jury.name}.py can build such inputs"
                )
            elif len(stream.copied) > 1 and not helped:
                self.notes.append(
                    f"'{stream.copied[0].text}' rejects most rounds drawn for {whose}, so "
                    f"{len(stream.copied)} of its tests repeat a few rounds; gen/{self.jury.name}.py can "
                    "build better ones"
                )
        for subtask in self.jury.spec.subtasks if self.subtask is None else ():
            if not any(subtask.name in case.subtasks for case in self.cases.values()):
                starved = next((stream.starved for stream in streams if stream.name == subtask.name), None)
                if starved:
                    message = (
                        f"the subtask '{subtask.name}' has no test: '{starved.text}' starves the generator"
                    )
                    hint = f"if inputs can meet it, build one in gen/{self.jury.name}.py"
                    raise SpecError(message, self.format.source, starved.line or subtask.line, hint)
                self.notes.append(f"the subtask '{subtask.name}' has no test in a set of {len(self.cases)}")
