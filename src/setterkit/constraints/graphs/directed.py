"""`directed`: `1 2` and `2 1` are different edges."""

from __future__ import annotations

from dataclasses import dataclass

from setterkit.model.constraint import GraphTraits, GraphWord


@dataclass(frozen=True)
class Directed(GraphWord):
    name = "directed"
    traits = GraphTraits(directed=True)
