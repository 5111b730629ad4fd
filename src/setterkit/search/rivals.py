"""Programs that a good test tells from the reference: its mutants, and the known wrong solutions."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from setterkit.execute.probe.client import Probe
from setterkit.execute.probe.python.client import PythonProbe
from setterkit.execute.probe.records import ITSELF, Mutant, Trace
from setterkit.search.pool import Merit
from setterkit.search.reference import Reference, Runnable

Accepts = Callable[[bytes, bytes, bytes], bool]  # an input, an output and the answer
_LINE_WORK = 150
_SPARE_STEPS = 3000
_FIRST_STEPS = 3_000_000  # for a program that may fill its tables whatever the input
_ENDLESS_STEPS = 300_000  # or five times the reference's, if that is more


@dataclass(eq=False)
class Rival:
    number: int
    merit: Merit
    why: str  # for a test that exposes it
    variant: int | None  # in the reference's probe
    block: int = 0  # which a run must reach to meet the change
    program: Runnable | None = None
    probe: Probe | None = None  # its own, if it is no variant
    least: int | None = None  # the fewest steps that it has taken there
    setup: int = 0  # the work of compiling it
    tries: int = 0
    kills: int = 0
    slow: int = 0  # how often it took far longer than the reference

    @property
    def retired(self) -> bool:
        """Nearly any test exposes it, or it costs too much to follow."""
        return (self.kills >= 4 and 3 * self.kills >= 2 * self.tries) or self.slow > (1 if self.kills else 3)


class Rivals:
    def __init__(self, reference: Reference, accepts: Accepts, check_work: int = 0) -> None:
        self.reference, self.accepts, self.check_work = reference, accepts, check_work
        self.all: list[Rival] = []
        self._setup_work = 0

    def add_mutant(self, mutant: Mutant) -> Rival:
        probe = self.reference.probe
        assert probe
        why = f"it exposes a change of line {mutant.line} of the reference to: {mutant.after}"
        block, lines = probe.layout.mutants[mutant]
        self.all.append(
            Rival(len(self.all), Merit.MUTANT, why, probe.add(mutant), block, setup=_LINE_WORK * lines)
        )
        return self.all[-1]

    def add_wrong(self, program: Runnable, own_probe: Callable[[], Probe | None]) -> None:
        rival = Rival(len(self.all), Merit.WRONG, f"it rejects {program.name}", None, 0, program)
        if isinstance(self.reference.probe, PythonProbe) and program.source:
            rival.variant = self.reference.probe.add(program.source)
        else:
            rival.probe = own_probe()
        self.all.append(rival)

    def affordable(self, rivals: Sequence[Rival]) -> list[Rival]:
        """A long program has more mutants than can be compiled: they are taken up in a scattered order."""
        allowed = self.reference.work // 6 + 300_000 - self._setup_work
        taken = [rival for rival in rivals if rival.tries or not rival.setup]
        for rival in sorted(rivals, key=lambda rival: rival.number * 619 % 1009):
            if rival.setup and not rival.tries and (allowed := allowed - rival.setup) > 0:
                taken.append(rival)
        return taken

    def work_of(self, rivals: Sequence[Rival], trace: Trace) -> int:
        def each(rival: Rival) -> int:
            if rival.program and rival.variant is None and not rival.probe:
                return rival.program.work
            return self.reference.work_of(trace.steps + (rival.least or 0), rival.probe)

        return sum(map(each, rivals))

    def exposed(self, data: bytes, trace: Trace, rivals: Sequence[Rival]) -> list[Rival]:
        """Those that fail on the input, or give an output that the checker rejects."""
        assert trace.output is not None
        limit = 5 * trace.steps + _SPARE_STEPS
        variants = [rival.variant for rival in rivals if rival.variant is not None]
        results = iter(self.reference.variants(data, limit, variants) if variants else ())
        verdicts = {trace.output: True}
        found = []
        for rival in rivals:
            if rival.variant is None:
                output = self._apart(rival, data, trace)
            else:
                output, steps = next(results)
                if steps >= limit:
                    rival.slow += 1
                    if limit < _ENDLESS_STEPS:
                        output = self.reference.variants(data, _ENDLESS_STEPS, [rival.variant])[0].output
                if output is None and rival.program and not rival.kills:  # the probe may be what it fails on
                    output = self.reference.run(rival.program, data)
                    rival.variant = rival.variant if output is None else None
            if output is not None and output not in verdicts:
                verdicts[output] = self.accepts(data, output, trace.output)
                self.reference.work += self.check_work
            if not rival.tries:
                self.reference.work += rival.setup
                self._setup_work += rival.setup
            rival.tries += 1
            if output is None or not verdicts[output]:
                rival.kills += 1
                found.append(rival)
        return found

    def _apart(self, rival: Rival, data: bytes, trace: Trace) -> bytes | None:
        """The output of a wrong solution that is no variant. Only a real run is the first to expose it."""
        assert rival.program and trace.output is not None
        if not rival.probe:
            output = self.reference.run(rival.program, data)
            rival.slow += output is None
            return output
        limit = _FIRST_STEPS if rival.least is None else 5 * (trace.steps + rival.least) + _ENDLESS_STEPS
        [(output, steps)] = self.reference.variants(data, limit, [ITSELF], rival.probe)
        rival.least, rival.slow = min(steps, rival.least or steps), rival.slow + (steps >= limit)
        if rival.kills or output == trace.output or (output and self.accepts(data, output, trace.output)):
            return output
        real = self.reference.run(rival.program, data)
        if real != output and steps < limit:  # such as by memory that it never wrote
            rival.probe = None
        return real


def reaches(trace: Trace, rival: Rival) -> bool:
    return rival.program is not None or bool(trace.hits and trace.hits[rival.block])
