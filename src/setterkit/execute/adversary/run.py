"""The input holds *items*: the numbers from `FIRST` on, which stand for values that are yet to be chosen.

The program itself shows where it takes its pivots, so no rule has to be known. See `child.py`.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from importlib.resources import files
from typing import NamedTuple

from tree_sitter import Node

from setterkit.execute.build import BINARY, compile_with
from setterkit.execute.probe.native.build import is_native
from setterkit.execute.probe.native.syntax import ParsedSource, called, operator, part, text
from setterkit.execute.probe.table import python_source
from setterkit.execute.records import Program
from setterkit.execute.run import run, solution_job
from setterkit.model.format import Spec

FIRST = 1_500_000_000  # fits in 32 bits, and is no count or place
_ORDERS = ("<", "<=", ">", ">=")
_LOOPS = ("for_statement", "for_range_loop", "while_statement")
_SECONDS = 600  # only ends a run that is stuck; the comparisons are what is counted


class ForcedOrder(NamedTuple):
    comparisons: int
    ranks: list[int]  # of each item; those that were never ranked share the greatest


def opposed(program: Program) -> Program | None:
    """None for a language whose comparisons cannot be taken over."""
    (main, source), here = program.files[0], files(__package__)
    if python_source(program) is not None:
        return replace(program, files=((main, here.joinpath("child.py").read_bytes()), *program.files[1:]))
    if not is_native(program):
        return None
    expanded = compile_with(program, (*program.language.build, "-E", "-dI"), keep=(BINARY,))
    if not expanded.ok:
        return None
    parsed = ParsedSource(expanded.files[BINARY].decode(errors="replace"), dict(program.own_files), main)
    source, done = here.joinpath("prelude.h").read_bytes(), 0
    for start, end, new in sorted(_edits(parsed), key=lambda edit: edit[:2]):
        source, done = source + parsed.data[done:start] + new.encode(), end
    return replace(program, files=((main, source + parsed.data[done:]), *program.files[1:]))


def _edits(source: ParsedSource) -> Iterator[tuple[int, int, str]]:
    """An outer one comes before those inside it."""
    waiting = [(source.root, False)]
    while waiting:
        node, running = waiting.pop()
        if not source.works(node) or _reads(node):
            continue
        name, sides = called(node)
        if operator(node) in _ORDERS and node.parent and node.parent.type != "expression_statement":
            sides = [part(node, "left"), part(node, "right")]
            head, middle = "TK_COMPARE((", f"), {operator(node)}, ("
        elif name in ("min", "max") and re.fullmatch(r"(std::)?m..", pick := text(part(node, "function"))):
            head, middle = f"TK_PICK({pick}, {'<' if name == 'min' else '>'}, (", "), ("
        else:
            sides = []
        # `a < b > c` is a template that the parser mistook.
        plain = all(source.folded(side) is None and operator(side) not in _ORDERS for side in sides)
        if running and plain and len(sides) == 2 and not node.has_error:
            yield node.start_byte, sides[0].start_byte, head
            yield sides[0].end_byte, sides[1].start_byte, middle
            yield sides[1].end_byte, node.end_byte, "))"
        waiting += [(child, running or node.type == "compound_statement") for child in node.named_children]


def _reads(node: Node) -> bool:
    """A loop that reads the items often keeps their maximum, and so would rank them all."""
    words = text(node) if node.type in _LOOPS else ""
    return bool(re.search(r"\b(cin|scanf)\b", words)) and not re.search(r"\b(for|while)\b", words[3:])


def worst_order(
    spec: Spec,
    program: Program,
    opponent: Program,
    data: bytes,
    items: int,
    most: int,
    ranks: Sequence[int] = (),
) -> ForcedOrder | None:
    """Stops after `most` comparisons. None if the opponent does not build, or the program is killed.

    With `ranks` it decides nothing, and only counts.
    """
    limits = replace(spec.limits, seconds=_SECONDS, memory_bytes=2 << 30)
    job = solution_job(spec, opponent, data, limits=limits)
    given = (
        ("tk-task", " ".join(map(str, (FIRST, items, most, *ranks))).encode()),
        ("tk-source", program.source),
    )
    words = (
        run(replace(job, files=(*job.files, *given), keep=("tk-order",))).files.get("tk-order", b"").split()
    )
    if len(words) != items + 1 or not all(word.isdigit() and len(word) < 19 for word in words):
        return None
    return ForcedOrder(most - int(words[0]), list(map(int, words[1:])))
