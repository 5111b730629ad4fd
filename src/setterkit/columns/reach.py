"""Breadth-first search of a directed graph whose nodes are numbered from 0.

A wide layer is taken by whole columns and a narrow one node by node, so neither a long path nor a bushy
graph is slow.
"""

from __future__ import annotations

from typing import Any

import numpy as np

from setterkit.model.table import Indices, offsets_of

_WIDE = 48


class Arcs:
    def __init__(self, nodes: int, a: Any, b: Any) -> None:
        self.nodes, self.degrees = nodes, np.bincount(a, minlength=nodes)
        self.heads = np.sort(a.astype(np.int64) << 32 | b) & 0xFFFFFFFF
        self.firsts = offsets_of(self.degrees)

    @staticmethod
    def both_ways(nodes: int, a: Any, b: Any) -> Arcs:
        return Arcs(nodes, np.concatenate((a, b)), np.concatenate((b, a)))

    def visit(self, sources: Any) -> Indices:
        """The nodes that these different ones lead to, themselves first, and the furthest about last."""
        marks = bytearray(self.nodes)
        seen, layers, layer = np.frombuffer(marks, dtype=bool), [np.arange(0)], np.asarray(sources, np.int64)
        heads, firsts = self.heads.data, self.firsts.data
        seen[layer] = True
        while len(layer):
            if len(layer) < _WIDE:
                queue, done = layer.tolist(), 0
                for node in queue:
                    done += 1
                    for head in heads[firsts[node] : firsts[node + 1]]:
                        if not marks[head]:
                            marks[head] = True
                            queue.append(head)
                    if len(queue) - done > 2 * _WIDE:
                        break
                layers.append((layer := np.array(queue))[:done])
                layer = layer[done:]
                continue
            layers.append(layer)
            ends = np.cumsum(counts := self.degrees.take(layer))
            found = self.heads.take(
                np.repeat(self.firsts.take(layer + 1) - ends, counts) + np.arange(ends[-1])
            )
            found = np.sort(found[~seen.take(found)])
            layer = found[np.diff(found, prepend=-1) > 0]
            seen[layer] = True
        return np.concatenate(layers)

    def reached(self, sources: Any) -> Any:
        seen = np.zeros(self.nodes, dtype=bool)
        seen[self.visit(sources)] = True
        return seen
