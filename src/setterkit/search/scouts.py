"""Shares the search by edits between cores.

Each move depends on the last, so a search that proves long goes on in rounds. In a round, several *scouts*
start from the best inputs so far, each with its own chance, and bring back their best. Their number does not
depend on the cores, and their findings are taken in order, so any executor gives the same result.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import islice
from math import isqrt

from setterkit.search.choose import mark_busy, ranked
from setterkit.search.pool import Merit, PoolEntry
from setterkit.search.rivals import Rivals
from setterkit.search.session import Session

_ALONE = 4  # the search is one for this part of a unit of effort
_LEAST_WORK = 600_000  # that is worth a scout's start
_CARRIED = 80  # inputs

Score = tuple[int, int, int]  # a rival's tries, kills and slow runs


def width_for(effort: int) -> int:
    """How many tasks share a stage. More effort makes them both more and longer."""
    return isqrt(16 * effort)


@dataclass(frozen=True)
class Find:
    data: bytes
    tried: frozenset[int]  # rivals, by number
    exposed: tuple[int, ...]
    boundaries: tuple[str, ...]  # which cannot be seen from the input alone


@dataclass(frozen=True)
class Haul:
    inputs: tuple[Find, ...]
    scores: tuple[Score, ...]
    work: int = 0
    failing: bytes | None = None


@dataclass(frozen=True)
class Mission:
    name: str  # seeds it
    work: int
    known: Haul


def send_scouts(session: Session, send: Callable[[list[Mission]], Iterable[Haul]], ahead: int) -> None:
    """Has the work `ahead` done by scouts, unless their start would be much of it."""
    bench, reference, width = session.bench, session.bench.reference, width_for(session.effort)
    alone = session.explorer.budget // session.effort // _ALONE
    start = 2 * _CARRIED * reference.work // len(bench.entries)
    if reference.work < alone or (work := min(ahead // width, alone)) < max(_LEAST_WORK, start):
        return
    known = Haul(_best(session), _scores(bench.rivals))
    for found in send([Mission(f"{session.seed} {reference.work} {at}", work, known) for at in range(width)]):
        with _without_rivals(bench.rivals):
            looked = (session.looked_at(each.data) for each in found.inputs)
            entries = [entry and bench.file(entry) for entry in looked]
        _adopt(session, found, entries)
        reference.work += found.work
        reference.failing = min(filter(None, (reference.failing, found.failing)), key=len, default=None)


def scout(session: Session, mission: Mission) -> Haul:
    """What a new session adds to what is known. Its rivals are the first one's, in the same order."""
    bench, known = session.bench, mission.known
    session.explorer.budget = mission.work
    with _without_rivals(bench.rivals):
        if not session.start([each.data for each in known.inputs]):
            return Haul((), (), mission.work, bench.reference.failing)
    _adopt(session, known, given := [bench.entries.get(each.data) for each in known.inputs])
    session.explorer.run(lambda _: None)
    mark_busy(bench)
    scores = zip(_scores(bench.rivals), known.scores, strict=True)
    gained = tuple((a - x, b - y, c - z) for (a, b, c), (x, y, z) in scores)
    best = _best(session, list(filter(None, given)))
    return Haul(best, gained, max(mission.work, bench.reference.work), bench.reference.failing)


def _scores(rivals: Rivals) -> tuple[Score, ...]:
    return tuple((rival.tries, rival.kills, rival.slow) for rival in rivals.all)


def _best(session: Session, given: Sequence[PoolEntry] = ()) -> tuple[Find, ...]:
    """Those that cover the most, and those that a search would go on from."""
    bench, features, old = session.bench, session.bench.pool.features, set(given)
    entries = [entry for entry in bench.entries.values() if entry and entry not in old]
    best = [entry for entry, _ in islice(ranked(features, entries, given), _CARRIED)]
    nearest = (entry for site, (_, entry) in bench.closest.items() if site not in bench.tied)
    numbers = {own.id: rival.number for rival in bench.rivals.all if (own := bench.pool.find(rival))}
    return tuple(
        Find(
            entry.data,
            frozenset(entry.tried),
            tuple(numbers[own] for own in entry.features if own in numbers),
            tuple(features[own].text for own in entry.features if features[own].merit is Merit.EDGE),
        )
        for entry in dict.fromkeys((*best, *nearest, *(entry for _, entry in bench.extremes.values())))
        if entry not in old
    )


@contextmanager
def _without_rivals(rivals: Rivals) -> Iterator[None]:
    every, rivals.all = rivals.all, []
    yield
    rivals.all = every


def _adopt(session: Session, found: Haul, entries: Sequence[PoolEntry | None]) -> None:
    """Takes another session's word for what its inputs do to the rivals."""
    bench, pool, rivals = session.bench, session.bench.pool, session.bench.rivals.all
    for rival, (tries, kills, slow) in zip(rivals, found.scores, strict=False):
        rival.tries, rival.kills, rival.slow = rival.tries + tries, rival.kills + kills, rival.slow + slow
    for each, entry in zip(found.inputs, entries, strict=True):
        if entry:
            entry.tried |= each.tried
            features = [pool.feature(rivals[at].merit, rivals[at].why, rivals[at]) for at in each.exposed]
            for feature in (*features, *(pool.feature(Merit.EDGE, text) for text in each.boundaries)):
                if feature.id not in entry.features:
                    bench.finds += pool.give(entry, feature)
