"""What a skeleton costs, once each of its slots has the cheapest layout."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator

from setterkit.infer import shapes
from setterkit.infer.examples import NUMBER
from setterkit.infer.layouts import Sighting, SlotPlace, best_layout
from setterkit.infer.shapes import (
    ROUND,
    CountFormula,
    Layout,
    LineLoop,
    Outline,
    Place,
    RowShape,
    Skeleton,
    Slot,
    Span,
)

CASES = CountFormula("{0}", (Place(0, 0),))

Spans = dict[int, list[Span]]  # by slot


class Pricer:
    """Remembers its work, since the skeletons of one search share most of their slots."""

    def __init__(self) -> None:
        self.fitted: dict[object, tuple[float, Layout] | None] = {}
        self.samples: dict[int, tuple[list[Span], list[Sighting]]] = {}

    def price(self, skeleton: Skeleton, spans: Spans, finished: bool) -> tuple[float, Outline] | None:
        """The cost of the lines, loops aside. None if some slot has no layout."""
        cost, layouts = 0.0, dict[int, Layout]()
        counted = shapes.counting_places(skeleton)
        has_cases = any(
            isinstance(node, LineLoop) and node.rounds == CASES and len(node.body) > 2 for node in skeleton
        )
        cases = Place(0, 0) if has_cases else None

        def visit(nodes: Skeleton, visible: tuple[Place, ...], repeated: bool, is_counted: bool) -> bool:
            nonlocal cost, counted
            # Later lines first: their arrays decide which values of earlier lines must stand alone.
            for index in reversed(range(len(nodes))):
                node = nodes[index]
                before = visible + tuple(
                    place
                    for earlier in nodes[:index]
                    if isinstance(earlier, Slot)
                    for place in offered_places(earlier, spans)
                )
                if isinstance(node, LineLoop):
                    inner = (
                        before if isinstance(node.rounds, shapes.Ending) else (*before, Place(node.id, ROUND))
                    )
                    if not visit(node.body, inner, True, is_counted and node.rounds != shapes.Ending(None)):
                        return False
                    cost -= _likeness(node, nodes[index + 1 : index + 2], layouts, spans)
                    continue
                fixed = max((place.position + 1 for place in counted if place.node == node.id), default=0)
                setting = SlotPlace(
                    node.id, before[-8:], counted & set(before), fixed, repeated, is_counted, cases
                )
                found = self._layout(spans.get(node.id, []), setting, finished)
                if found is None:
                    return False
                cost += found[0]
                layouts[node.id] = found[1]
                counted |= shapes.counting_places((), [found[1]])
            return True

        if not visit(skeleton, (), False, True):
            return None
        idle = (
            finished
            and len(skeleton) > 3
            and layouts.get(0) == RowShape((shapes.RowPart(),))
            and Place(0, 0) not in counted
        )
        return cost + 1.5 * idle, Outline(skeleton, layouts)  # a lone first number usually counts something

    def _layout(self, spans: list[Span], setting: SlotPlace, whole: bool) -> tuple[float, Layout] | None:
        if id(spans) not in self.samples:
            self.samples[id(spans)] = spans, list(_sample(spans))
        lines = self.samples[id(spans)][1]
        if not lines:
            return None if whole else (1.2, RowShape(()))
        key = id(spans), setting
        if key not in self.fitted:
            self.fitted[key] = best_layout(lines, setting)
        return self.fitted[key]


def _likeness(loop: LineLoop, following: Skeleton, layouts: dict[int, Layout], spans: Spans) -> float:
    """A second block like the first needs little explaining.

    But 2n strings are more often n pairs of them.
    """
    other = following[0] if following else None
    if not (isinstance(other, LineLoop) and len(loop.body) == len(other.body) == 1):
        return 0.0
    layout = layouts.get(loop.body[0].id)
    if not (isinstance(layout, RowShape) and layout.parts and layout == layouts.get(other.body[0].id)):
        return 0.0
    first = spans[loop.body[0].id][0]
    wordy = not any(map(NUMBER.fullmatch, first.text.lines[first.start : first.stop][:3]))
    if len(layout.parts) == 1 and layout.plain and wordy:
        return 0.0
    return 0.25 * len(layout.parts) + (0.7 if loop.rounds == other.rounds else 0.2)


def offered_places(slot: Slot, spans: Spans) -> Iterator[Place]:
    """The values of a line that may count something: its first ones, where it is no long array."""
    widths = [span.text.lines[span.start].count(" ") + 1 for span in spans.get(slot.id, [])[:12]]
    if widths:
        offered = 1 if min(widths) < max(widths) else widths[0] * (widths[0] <= shapes.MOST_COUNTERS)
        yield from (Place(slot.id, position) for position in range(offered))


def _sample(spans: list[Span]) -> Iterator[Sighting]:
    """A slot's first lines, and then a few lines of each look: a million edges say no more than ten."""
    looks: Counter[tuple[str, int]] = Counter()
    taken = 0
    for span in spans:
        pinned = (at for at in span.text.pinned if span.start <= at < span.stop)
        yield from ((span.text.lines[at].split(), span.known_at(at)) for at in pinned)
        at = span.start
        for _ in range(3000):
            if at >= span.stop or taken > 400:
                break
            line = span.text.lines[at]
            look = line[: line.find(" ")][:3] if line.count(" ") < 8 and taken < 200 else "", line.count(" ")
            looks[look] += 1
            if taken < 40 or looks[look] <= 2:
                taken += 1
                yield line.split(), span.known_at(at)
            at = at + 1 if at - span.start < 30 else span.text.run_end[at]
