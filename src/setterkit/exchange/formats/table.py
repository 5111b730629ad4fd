"""The table of export formats."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from setterkit.exchange.formats.dmoj import write_dmoj
from setterkit.exchange.formats.flat import write_flat
from setterkit.exchange.formats.kattis.legacy import write_legacy
from setterkit.exchange.formats.kattis.v2025 import write_2025
from setterkit.exchange.package import Package, Written


@dataclass(frozen=True)
class Target:
    write: Callable[[Package], Written]
    options: tuple[str, ...]  # the fields of `Options` that it reads
    kattis: bool = (
        False  # it files each wrong solution under its verdict, and has a rule for its folder's name
    )


FORMATS = {
    "zip": Target(write_flat, ("pass_fail", "naming", "tests_only", "protocol", "full_score")),
    "kattis-legacy": Target(write_legacy, ("pass_fail", "language"), kattis=True),
    "kattis-2025": Target(write_2025, ("pass_fail", "language"), kattis=True),
    "dmoj": Target(write_dmoj, ("pass_fail",)),
}
