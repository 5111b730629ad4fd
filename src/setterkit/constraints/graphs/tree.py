"""`tree`: a connected forest."""

from __future__ import annotations

from dataclasses import dataclass

from setterkit.constraints.graphs.connected import Connected
from setterkit.constraints.graphs.forest import Forest
from setterkit.model.constraint import GraphWord


@dataclass(frozen=True)
class Tree(GraphWord):
    name = noun = "tree"
    implies = (Forest(), Connected())
