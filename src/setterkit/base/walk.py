"""Breadth-first search in plain Python. `columns.reach` is the fast twin."""

from __future__ import annotations

from collections.abc import Iterable


def ways_from(sources: Iterable[int], arcs: Iterable[tuple[int, int]], both: bool = False) -> dict[int, int]:
    """For each node that is reached, the one before it, in the order of the search. A source has itself, and
    is searched from only if no earlier one reaches it. With `both`, arcs lead either way.
    """
    onward: dict[int, list[int]] = {}
    for u, v in arcs:
        onward.setdefault(u, []).append(v)
        if both:
            onward.setdefault(v, []).append(u)
    before: dict[int, int] = {}
    for source in (source for source in sources if source not in before):
        before[source], queue = source, [source]
        for node in queue:
            for head in onward.get(node, ()):
                if head not in before:
                    before[head] = node
                    queue.append(head)
    return before
