"""A program with its fixed tables made small, so that it answers a small input quickly.

Whether it still gives the same answers is for the caller to test.
"""

from __future__ import annotations

from dataclasses import dataclass

from setterkit.execute.probe.python.mutants import folded, parse, working_nodes

_TABLE_SIZES = range(5000, 30_000_000)
_LARGEST = 1000  # of the sizes afterwards


@dataclass(frozen=True)
class Miniature:
    source: str  # with the same lines, blocks and sites
    changed_lines: frozenset[int]
    safe_value: int | None  # the greatest number that an input may hold; None for any

    def suits(self, data: bytes) -> bool:
        most = self.safe_value
        numbers = (token for token in data.replace(b"-", b" ").split() if token.isdigit())
        return most is None or all(len(token) < 9 and int(token) <= most for token in numbers)


def miniature_of(source: str) -> Miniature | None:
    """Sizes keep their ratios and their spare cells: `2 * 10**5 + 5` becomes 205."""
    sizes = [
        (node, size)
        for node in working_nodes(parse(source))
        if (size := folded(node) or 0) in _TABLE_SIZES and node.lineno == node.end_lineno
    ]
    if not sizes:
        return None
    scale = 10
    while max(size for _, size in sizes) > _LARGEST * scale + 500:
        scale *= 10
    lines, least = [line.encode() for line in source.split("\n")], _LARGEST
    for node, size in sorted(sizes, key=lambda pair: -pair[0].col_offset):
        rounded = (size + 500) // 1000 * 1000
        small = max(100, rounded // scale) + max(-50, min(50, size - rounded))
        line, least = lines[node.lineno - 1], min(least, small)
        lines[node.lineno - 1] = b"%s(%d)%s" % (line[: node.col_offset], small, line[node.end_col_offset :])
    return Miniature(b"\n".join(lines).decode(), frozenset(node.lineno for node, _ in sizes), least // 3)
