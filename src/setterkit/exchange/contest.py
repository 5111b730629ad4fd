"""What a format adds around its problems' packages, to make a contest of them."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from setterkit.exchange.package import Written
from setterkit.model.format import Spec
from setterkit.store.contest import Contest


@dataclass
class ContestFiles(Written):
    """`files` are the contest's own. All paths start from the contest's folder."""

    places: dict[str, str] = field(default_factory=dict)  # by problem, where it is not the usual name
    booklet: str = ""  # the name under which the judge takes a PDF of all statements


# Takes the contest, each problem's description by its name, and the main language.
ContestWriter = Callable[[Contest, Mapping[str, Spec], str], ContestFiles]
