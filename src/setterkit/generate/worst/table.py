"""The known worst cases, by name. A small set takes the first that apply."""

from __future__ import annotations

from setterkit.generate.worst import graphs, keys, numbers, texts
from setterkit.generate.worst.planting import Family

WORST: dict[str, Family] = {
    family.name: family
    for family in (
        *(texts.THUE_MORSE, graphs.SHORTCUTS, keys.GCC, numbers.PSEUDOPRIMES, graphs.CHAIN, graphs.LONG_GRID),
        *(keys.DICT, keys.SET, numbers.COMPOSITE, numbers.TWO_PRIMES, numbers.CARMICHAEL),
        *(keys.LOW_BITS, keys.OLD_GCC),
    )
}
AIMED = ("fixed-hash", "fixed-table", "fixed-pivot")  # built for one wrong solution
