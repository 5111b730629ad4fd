"""What kind of input to draw. Whatever a style leaves open is chosen at random."""

from __future__ import annotations

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from setterkit.generate.families.graphs import GRAPHS
from setterkit.generate.families.grids import COLUMNS

SCALES = ("least", "tiny", "small", "medium", "large", "full")

_SIZES = {"least": 1, "tiny": 4, "small": 12, "medium": 300, "large": 10**5}

# For the two ends of a range: each one's family and window.
RANGES: dict[str, tuple[tuple[str, str], tuple[str, str]]] = {
    "short-ranges": (("uniform", "whole"), ("uniform", "bottom")),
    "long-ranges": (("uniform", "bottom"), ("uniform", "top")),
    "prefixes": (("low", "whole"), ("uniform", "whole")),
    "suffixes": (("uniform", "whole"), ("high", "whole")),
    "points": (("uniform", "whole"), ("low", "whole")),
    "whole-ranges": (("low", "whole"), ("high", "whole")),
    "boundary-ranges": (("ends", "whole"), ("ends", "whole")),
    "varied-ranges": (("uniform", "whole"), ("log", "bottom-up")),
}
FAMILIES = tuple(dict.fromkeys((*COLUMNS, "near-copy", *GRAPHS, *RANGES)))

# How often each family is taken where the style names none.
ARRAYS: dict[str, float] = {
    "uniform": 12,
    "mixed": 5,
    "log": 3,
    "special": 3,
    "ends": 3,
    "related": 3,
    "few": 4,
    "distinct": 3,
    "equal": 1.5,
    "high": 1,
    "low": 0.5,
    "sorted": 1.5,
    "reversed": 1.5,
    "skewed": 2,
    "runs": 2,
    **dict.fromkeys(
        ("nearly-sorted", "consecutive", "walk", "mountain", "periodic", "alternating", "odd-one"), 0.8
    ),
    **dict.fromkeys(("nearly-reversed", "countdown", "zigzag", "odd-first", "odd-last", "halves"), 0.5),
    **dict.fromkeys(("powers", "palindrome", "nearly-periodic"), 0.4),
}
STRINGS: dict[str, float] = {
    "uniform": 12,
    "skewed": 5,
    "runs": 4,
    "few": 2,
    "equal": 1.5,
    "periodic": 1.5,
    "palindrome": 1.5,
    **dict.fromkeys(
        ("nearly-periodic", "nearly-palindrome", "odd-one", "alternating", "sorted", "halves", "ends"), 1
    ),
    **dict.fromkeys(
        ("reversed", "distinct", "consecutive", "odd-first", "odd-last", "fibonacci", "nearly-sorted"), 0.6
    ),
    **dict.fromkeys(("thue-morse", "brackets", "nearly-brackets", "low", "high"), 0.4),
}
PICTURES: dict[str, float] = {
    "uniform": 8,
    "skewed": 10,
    "runs": 1.5,
    "equal": 1,
    "odd-one": 1,
    "alternating": 1,
    "block": 1.5,
    **dict.fromkeys(
        ("striped", "bordered", "spiral", "snake", "diagonal", "corners", "copies", "symmetric"), 0.7
    ),
}
KINDS: dict[str, float] = {  # of queries: even, skewed and phased mixes
    "uniform": 10,
    "skewed": 3,
    "runs": 2,
    "sorted": 2,
    "reversed": 1,
    "periodic": 1,
    "consecutive": 1,
    "nearly-sorted": 0.5,
    "odd-last": 0.5,
}
CASES: dict[str, float] = {"mixed": 12, "uniform": 3, "special": 2, "related": 2, "log": 2, "ends": 1}
WINDOWS: dict[str, float] = {"whole": 9, "zero": 8, "top": 2, "bottom": 0.6, "spot": 1}
WIDTHS = (1, 2, 2, 3, 3, 4, 5, 6, 8, 10, 10, 15, 20, 30, 50, 100, 1000)


class Look(NamedTuple):
    """How one field is drawn, in words that mean the same at any size.

    A `width` may be `rows` or `root` (their square root), or a part of the range: `middle` (its square root),
    `hundredth`, `tenth` or `half`. For a graph's first end, the family is a shape and the window its labels.
    """

    family: str
    window: str = "whole"
    width: int | str = 0
    echo: str = ""  # one of `echoes.ECHOES`


@dataclass(frozen=True)
class Style:
    """`scale` is one of SCALES, `uniform`, or a number that no size goes much beyond.

    `sizes` gives single sizes a scale of their own, where `snug` is the least value that lets later
    sizes reach their limits, `root` the square root of the limit, and `part` a fifth to a half of it.
    `families` does the same for values, and `looks` says more.
    """

    scale: str | int = "small"
    family: str | None = None
    window: str | None = None
    sizes: Mapping[int, str | int] = field(default_factory=dict)
    families: Mapping[int, str] = field(default_factory=dict)
    looks: Mapping[int, Look] = field(default_factory=dict)
    balanced: bool | None = None  # sizes that share a limit get equal shares of it
    strict: bool = False  # no retry may loosen it
    ceiling: str | int | None = None  # a rule is known to starve larger scales, so they get just one attempt


def size_of(scale: str | int) -> float:
    """About how large the sizes of a scale are."""
    return scale if isinstance(scale, int) else _SIZES.get(scale, math.inf)
