"""The library of shapes that a problem's own generator gets, in plain Python values."""

from __future__ import annotations

from collections.abc import Callable, Collection
from typing import Any

import numpy as np

from setterkit.base.errors import did_you_mean
from setterkit.columns import arrange
from setterkit.columns.chance import Source
from setterkit.columns.groups import Groups, compact, plus
from setterkit.constraints.sum_limit import with_sum
from setterkit.constraints.table import GRAPH_WORDS, graph_words
from setterkit.generate.families.graphs import GRAPHS, edges
from setterkit.generate.families.grids import COLUMNS
from setterkit.generate.families.sequences import Slots, fill
from setterkit.generate.families.special import special_number
from setterkit.generate.families.trees import TREES, parents
from setterkit.loader.alphabet import alphabet
from setterkit.loader.parse import ExprError
from setterkit.model.constraint import GraphTraits, edge_limits
from setterkit.model.expr import Const
from setterkit.model.table import Strings, ints
from setterkit.model.values import Values

Drawer = Callable[[Source, str | int, str | None], Values]


def _known(name: str, names: Collection[str]) -> str:
    if name not in names:
        raise ValueError(
            f"no shape is named {name!r}; {did_you_mean(str(name), names) or 'they are: ' + ' '.join(names)}"
        )
    return name


def _check(test: bool, message: str) -> None:
    if not test:
        raise ValueError(message)


class Random:
    """A seeded random source, and shapes. The same seed and names give the same values on every machine.

    Every range includes both of its ends. What cannot exist raises `ValueError` at once.
    """

    def __init__(self, seed: int | str, *names: int | str) -> None:
        self._source = Source(seed, *names)
        self._drawer: Drawer | None = None

    def integer(self, low: int, high: int) -> int:
        return self._source.integer(low, high)

    def special(self, low: int, high: int) -> int:
        """A bound, zero, a power, a square, a prime or a machine word's edge, or a neighbour of one."""
        _check(low <= high, f"the range {low}..{high} is empty")
        return special_number(self._source, int(low), int(high))

    def chance(self, probability: float) -> bool:
        return self._source.chance(probability)

    def choice(self, items: Any) -> Any:
        return self._source.choice(items)

    def shuffled(self, items: Any) -> list[Any]:
        return self._source.shuffled(items)

    def sample(self, items: Any, count: int) -> list[Any]:
        """Items from `count` different places of a list, a string or a range."""
        return self._source.sample(items, count)

    def permutation(self, n: int, first: int = 1) -> list[int]:
        _check(n >= 0, f"a permutation cannot have {n} values")
        return list((self._source.permutation(int(n)) + first).tolist())

    def array(
        self, n: int, low: int, high: int, shape: str = "uniform", *, distinct: bool = False
    ) -> list[int]:
        n, low, high = int(n), int(low), int(high)
        _check(n >= 0 and low <= high, f"there is no array of {n} values in {low}..{high}")
        _check(not distinct or n <= high - low + 1, f"{low}..{high} has fewer than {n} different values")
        groups = Groups.one(n)
        values = fill(Slots(self._source, groups, low, high), _known(shape, COLUMNS), COLUMNS)
        if distinct and n and shape == "uniform":
            values = plus(arrange.sample(self._source, groups, high - low), low)
        elif distinct and n:
            values = arrange.distinct(
                groups, values, low, high, groups.mirror if "reversed" in shape else None
            )
        return list(values.tolist())

    def partition(self, total: int, parts: int, low: int = 1, high: int | None = None) -> list[int]:
        """`parts` integers in `low..high` that add up to `total`."""
        total, parts, low = int(total), int(parts), int(low)
        high = total - (parts - 1) * low if high is None else int(high)
        possible = parts >= 0 and parts * low <= total <= parts * high and (low <= high or not parts)
        _check(
            possible,
            f"{total} is not a sum of {parts} integers of at least {low}"
            + f" and at most {high}" * (high >= low),
        )
        if not parts:
            return []
        spare, groups = total - parts * low, Groups.one(parts)
        cuts = (
            np.sort(arrange.sample(self._source, Groups.one(parts - 1), spare + parts - 2))
            if parts > 1
            else ints([])
        )
        gaps = compact(np.diff(ints([-1, *cuts.tolist(), spare + parts - 1])) - 1)
        values = compact(np.minimum(gaps.astype(object), high - low) + low)
        return list(with_sum(self._source, groups, values, low, high, total).tolist())

    def grid(self, height: int, width: int, chars: str, shape: str = "uniform") -> list[str]:
        """Lines of text. `chars` is written as in a description: "a-z", ".#"."""
        _check(height >= 0 and width >= 0, f"a grid cannot be {height} by {width}")
        try:
            letters = Strings.of([alphabet(chars)]).codes
        except ExprError as error:
            raise ValueError(f"{error}; {error.hint}" if error.hint else str(error)) from None
        lines = Groups(np.full(int(height), int(width)))
        codes = fill(
            Slots(self._source, lines, 0, len(letters) - 1, Groups.one(int(height))),
            _known(shape, COLUMNS),
            COLUMNS,
        )
        return Strings(letters[codes], lines.offsets).tolist()

    def string(self, length: int, chars: str = "a-z", shape: str = "uniform") -> str:
        return self.grid(1, length, chars, shape)[0]

    def parents(self, n: int, shape: str = "random", first: int = 1) -> list[int]:
        """The parent of each node but the root, which is `first`. A parent is smaller than its child."""
        _check(n >= 1, f"a tree cannot have {n} nodes")
        return list((parents(self._source, Groups.one(int(n)), _known(shape, TREES))[1:] + first).tolist())

    def tree(
        self, n: int, shape: str = "random", *, first: int = 1, relabel: bool = True
    ) -> list[tuple[int, int]]:
        """The edges of a tree on the nodes `first..first + n - 1`."""
        _check(n >= 1, f"a tree cannot have {n} nodes")
        return self.graph(n, n - 1, "tree", _known(shape, TREES), first=first, relabel=relabel)

    def graph(
        self,
        n: int,
        m: int,
        words: str = "simple",
        shape: str = "random",
        *,
        first: int = 1,
        relabel: bool = True,
    ) -> list[tuple[int, int]]:
        """`m` edges.

        `words` are those of a description's `graph:`; with none, loops and repeats may occur.
        """
        n, m = int(n), int(m)
        said = graph_words(_known(word, GRAPH_WORDS) for word in words.split())
        traits = GraphTraits.of(said)
        fewest, most = (limit and limit.value for limit in edge_limits(said, Const(n), traits))
        fewest, most = max(fewest or 0, 0), 0 if n < 1 + traits.loopless else most
        _check(n >= 0 and m >= fewest, f"a {words} graph of {n} nodes has at least {fewest} edges, not {m}")
        _check(most is None or m <= most, f"a {words} graph of {n} nodes has at most {most} edges, not {m}")
        if not m:
            return []
        ends = edges(
            self._source,
            said,
            traits,
            ints([n]),
            ints([m]),
            _known(shape, GRAPHS),
            "shuffled" if relabel else "plain",
        )
        return list(zip(*(plus(end, first).tolist() for end in ends), strict=True))

    def input(self, size: str | int = "small", family: str | None = None) -> Values:
        """A whole valid input of the problem, as values to change and return."""
        if self._drawer is None:
            raise ValueError("only the source that tk gives a generator knows a problem")
        return self._drawer(self._source.child(self._source.integer(0, 1 << 60)), size, family)


def random_for(drawer: Drawer, seed: int | str, *names: int | str) -> Random:
    made = Random(seed, *names)
    made._drawer = drawer
    return made
