"""Which mutants of the reference a set of tests lets through, and inputs that would catch them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from setterkit.base.text_stream import size_of
from setterkit.execute.probe.records import ITSELF, Mutant, Trace
from setterkit.execute.records import bytes_of
from setterkit.jury.jury import Jury
from setterkit.search.rivals import Rival, Rivals, reaches
from setterkit.search.session import WORK, Session
from setterkit.workflows.search.programs import open_rivals

_QUICK_BYTES, _QUICK_STEPS = 20_000, 30_000  # of a test that every mutant can afford
_MOST_STEPS = 300_000_000


@dataclass(frozen=True)
class MutantResult:
    mutant: Mutant
    killed_by: str | None  # a test's name
    witness: bytes | None  # a valid input that exposes it, where no test does


@dataclass(frozen=True)
class MutantReport:
    results: tuple[MutantResult, ...]
    runs: int
    skipped: str | None = None  # why there are no results


def judge_mutants(
    jury: Jury, tests: Sequence[tuple[str, bytes | Path]], *, seed: int = 0, effort: int = 1
) -> MutantReport:
    """The tests are pairs of a name and a valid input.

    A mutant with a witness has run on every test. One without has run on the quick tests, and on
    the slow ones as far as the effort allows.
    """
    if jury.interactive:
        return MutantReport((), 0, f"the problem {jury.manner}")
    by_size = sorted(tests, key=lambda test: size_of(test[1]))
    small = [
        bytes_of(data) for at, (_, data) in enumerate(by_size) if not at or size_of(data) <= _QUICK_BYTES
    ]
    with open_rivals(jury, small, exact=True) as rivals:
        if rivals.reference.lacks or not (probe := rivals.reference.probe):
            return MutantReport((), 0, rivals.reference.lacks)
        mutants = {rivals.add_mutant(mutant): mutant for mutant in probe.layout.mutants}
        killers: dict[Rival, str] = {}
        slow = [test for test in by_size if not _run_quick(rivals, test, killers)]
        witnesses = (
            _witnesses(jury, rivals, small, seed, effort) if effort and len(killers) < len(mutants) else {}
        )
        allowed = rivals.reference.work + WORK * effort // 4
        for test in slow:
            _run_slow(rivals, test, killers, witnesses, allowed)
        results = (
            MutantResult(mutant, killers.get(rival), None if rival in killers else witnesses.get(rival))
            for rival, mutant in mutants.items()
        )
        return MutantReport(tuple(results), rivals.reference.runs)


def _run_quick(rivals: Rivals, test: tuple[str, bytes | Path], killers: dict[Rival, str]) -> bool:
    """False if the test is not quick."""
    assert rivals.reference.probe
    if size_of(test[1]) > _QUICK_BYTES:
        return False
    trace = rivals.reference.probe.trace(data := bytes_of(test[1]), _QUICK_STEPS)
    if trace.output is None:
        return False
    due = [rival for rival in rivals.all if rival not in killers and reaches(trace, rival)]
    killers.update(dict.fromkeys(rivals.exposed(data, trace, due), test[0]))
    return True


def _run_slow(
    rivals: Rivals,
    test: tuple[str, bytes | Path],
    killers: dict[Rival, str],
    witnesses: dict[Rival, bytes],
    allowed: int,
) -> None:
    reference, live = rivals.reference, [rival for rival in rivals.all if rival not in killers]
    owed = [rival for rival in live if rival in witnesses]
    if not owed and (not live or reference.work >= allowed):
        return
    trace = Trace(*reference.variants(data := bytes_of(test[1]), _MOST_STEPS, [ITSELF])[0])
    if trace.output is not None:
        due = live if reference.work + rivals.work_of(live, trace) < allowed else owed
        killers.update(dict.fromkeys(rivals.exposed(data, trace, due), test[0]))


def _witnesses(jury: Jury, rivals: Rivals, inputs: list[bytes], seed: int, effort: int) -> dict[Rival, bytes]:
    sought = Rivals(rivals.reference, rivals.accepts, rivals.check_work)
    sought.all = [rival for rival in rivals.all if not rival.kills]
    rivals.reference.work = 0
    session = Session(jury.spec.input, jury.guarantees, sought, seed, effort)
    session.search(inputs[:100], lambda _: None, lambda: all(rival.kills for rival in sought.all))
    features = {rival: session.bench.pool.find(rival) for rival in sought.all}
    return {rival: min((e.data for e in found.owners), key=len) for rival, found in features.items() if found}
