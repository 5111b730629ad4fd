"""What the generator, or the repair of an edit, tells a rule whose columns it is to arrange."""

from __future__ import annotations

from dataclasses import dataclass, field

from setterkit.columns.arrange import Adjust
from setterkit.columns.chance import Bound, Source
from setterkit.columns.groups import Groups, Mask


@dataclass(frozen=True)
class Room:
    rng: Source
    groups: Groups
    lows: list[Bound]  # for each column
    highs: list[Bound]
    apart: bool = False  # some rule on these items allows no two equal ones
    adjust: Adjust | None = None  # meets a limit on the sum of a single column
    stable: bool = False  # change as little as will do, and nothing at random
    upward: bool = False  # a stable room's choice, where either of two values could give way to the other
    # Of two columns: whether the second is drawn first, and `pair_gap` of the earlier and the later one.
    backwards: bool = False
    side: int = 0
    gap: int = 0
    # In each group, where there are any: the limits on a measure, or on `last - first` of a range.
    least: Bound | None = None
    most: Bound | None = None
    # Of a textual rule. Its one column has each character's place in `chars`; `groups` are of whole strings.
    chars: str = ""
    strings: Groups | None = None  # the characters of each string
    locked: Mask | None = None  # characters that other rules have placed
    again: bool = False  # it has arranged these, and other rules have changed a few since
    shapes: set[str] = field(default_factory=set)  # the rule adds what it built, for the test's description
