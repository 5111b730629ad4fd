"""Rewrites a C or C++ program so that one build reports its decisions, and holds all of its mutants.

A *patch* puts text around parts of the program, and changes none of it. A mutant's patch picks the change
or the original as the program runs. Each patch names itself in a `#line`, so one that the compiler refuses
can be left out. The names that start with `tk_` or `TK_` come from `prelude.h`.
"""

from __future__ import annotations

import re
from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from tree_sitter import Node

from setterkit.execute.probe.native.mutants import Change, changes_of
from setterkit.execute.probe.native.syntax import ParsedSource, called, operator, part, text
from setterkit.execute.probe.records import Layout, Mutant, Placing

_LEFT, _RIGHT, _DIVISOR, _ROOT = range(4)
_MEETINGS = {**dict.fromkeys(("<", "<=", ">", ">=", "==", "!=", "-"), _RIGHT), "/": _DIVISOR, "%": _DIVISOR}
_LOOPS = ("for_statement", "for_range_loop", "while_statement", "do_statement")
_MOST_MUTANTS = 800  # the last ones: a contest program starts with its author's library
_MOST_BYTES = 400  # of a node that is changed, since each change holds a copy
_DEEPEST = 200


class _Wrap(NamedTuple):
    patch: int
    start: int
    end: int
    before: str
    after: str


@dataclass
class Rewriter:
    source: ParsedSource
    cpp: bool
    _wraps: list[_Wrap] = field(default_factory=list)  # an outer one before those inside it
    _patches: int = 0
    _blocks: list[int] = field(default_factory=lambda: [1])  # their lines; block 0 is the program itself
    _sites: list[int] = field(default_factory=list)
    _mutants: dict[Mutant, tuple[int, int]] = field(default_factory=dict)  # the patch and the block

    def __post_init__(self) -> None:
        self._visit(self.source.root, None, False, 0)

    def kept(self, refused: Collection[int]) -> tuple[str, Layout, dict[Mutant, int]]:
        """The program's text without these patches, its layout, and the number of each mutant."""
        live = [(mutant, *place) for mutant, place in self._mutants.items() if place[0] not in refused]
        dropped = {*refused, *(patch for _, patch, _ in live[:-_MOST_MUTANTS])}
        live = sorted(live[-_MOST_MUTANTS:], key=lambda each: each[0].line)
        pieces: list[tuple[int, int, int, str]] = []
        for order, wrap in enumerate(self._wraps):
            if wrap.patch not in dropped:
                mark = f'\n#line 1 "tk{wrap.patch}"\n'
                pieces.append((wrap.start, 1, order, mark + wrap.before))
                pieces.append((wrap.end, int(wrap.start == wrap.end), -order, mark + wrap.after))
        parts, done = [], 0
        for at, _, _, piece in sorted(pieces):
            parts += [self.source.data[done:at].decode(), piece]
            done = at
        layout = Layout(self._blocks, self._sites, {mutant: Placing(block) for mutant, _, block in live})
        numbers = {mutant: patch for mutant, patch, _ in live}
        return "".join(parts) + self.source.data[done:].decode(), layout, numbers

    def _patch(self, *wraps: tuple[Node, str, str]) -> None:
        self._wraps += [_Wrap(self._patches, n.start_byte, n.end_byte, *around) for n, *around in wraps]
        self._patches += 1

    def _insert(self, at: int, code: str) -> None:
        self._wraps.append(_Wrap(self._patches, at, at, code, ""))
        self._patches += 1

    def _hit(self, node: Node) -> str:
        self._blocks.append(self.source.line(node))
        return f"TK_HIT({len(self._blocks) - 1})"

    def _visit(self, node: Node, block: int | None, guarded: bool, depth: int) -> None:
        """`block` is None outside the functions. `guarded`: it is inside an expression that has a guard."""
        source, parent = self.source, node.parent
        if depth > _DEEPEST or not source.works(node) or (block is not None and not source.line(node)):
            return
        if parent and source.line(node):
            block = self._enter(node, parent, block)
        guard, first = None, len(self._wraps)
        if block is not None and not node.has_error:
            if not guarded and node.type.endswith("_expression") and "{" not in text(node):
                guarded, guard = True, self._patches
                self._patch((node, "", ""))
            self._mutate(node, block)
        if source.folded(node) is None:
            sides = {} if block is None or node.has_error else self._sides(node)
            for child in node.named_children:
                if node.type == "case_statement" and child == node.child_by_field_name("value"):
                    block = self._case(node)
                    continue
                if child in sides:
                    self._wraps.append(sides[child])
                self._visit(child, block, guarded, depth + 1)
        if guard is not None:
            self._guard(node, guard, first)

    def _guard(self, node: Node, patch: int, first: int) -> None:
        """A run that neither traces nor changes this expression takes a plain copy, for one test."""
        if self._patches == patch + 1:
            del self._wraps[first]
        else:
            before = f"(!TK_BUSY({patch}, {self._patches - patch}) ? ({text(node)}) : ("
            self._wraps[first] = self._wraps[first]._replace(before=before, after="))")

    def _enter(self, node: Node, parent: Node, block: int | None) -> int | None:
        """Starts a new block, if the node is one."""
        is_body = node == parent.child_by_field_name("body")
        is_branch = node == parent.child_by_field_name("consequence")
        if is_body and parent.type in ("function_definition", "lambda_expression"):
            if node.type != "compound_statement":
                return None
            self._insert(node.start_byte + 1, self._hit(node) + ";")
        elif block is None:
            return None
        elif parent.type == "conditional_expression" and node != part(parent, "condition"):
            self._patch((node, f"({self._hit(node)}, ", ")"))
        elif (is_body and parent.type in _LOOPS) or parent.type == "else_clause":
            self._patch((node, f"{{{self._hit(node)};", "}"))
        elif is_branch:
            otherwise = "" if parent.child_by_field_name("alternative") else f" else {self._hit(parent)};"
            self._patch((node, f"{{{self._hit(node)};", "}" + otherwise))
        else:
            return block
        return len(self._blocks) - 1

    def _case(self, node: Node) -> int:
        colon = next((child for child in node.children if child.type == ":"), node)
        self._insert(colon.end_byte, self._hit(node) + ";")
        return len(self._blocks) - 1

    def _mutate(self, node: Node, block: int) -> None:
        (row, start), (last, end) = node.start_point, node.end_point
        if row != last or end - start > _MOST_BYTES:
            return
        line = self.source.rows[row]
        for change in changes_of(node, self.source):
            after = (line[:start].decode() + change.text + line[end:].decode()).strip()
            mutant = Mutant(self.source.line(node), line.decode().strip(), after, change.kind)
            if after != mutant.before and mutant not in self._mutants:
                self._mutants[mutant] = self._patches, block
                self._patch((node, *_choice(node, change, f"TK_MUTANT == {self._patches}")))

    def _sides(self, node: Node) -> dict[Node, _Wrap]:
        """The operands are handed back unchanged, so the operation itself stays the program's own."""
        name, arguments = called(node)
        operands: list[tuple[Node, int]] = []
        if node.type == "binary_expression" and (side := _MEETINGS.get(operator(node))):
            if operator(node) != "-" or self.source.folded(part(node, "right")) is None:
                operands = [(part(node, "left"), _LEFT), (part(node, "right"), side)]
        elif operator(node) in ("%=", "/=") and not re.search(r"\+\+|--|[(=]", text(part(node, "left"))):
            operands = [(part(node, "right"), _DIVISOR)]
        elif node.type == "argument_list" and node.parent:
            name, arguments = called(node.parent)
            if name in ("min", "max") and len(arguments) == 2:
                operands = [(arguments[0], _LEFT), (arguments[1], _RIGHT)]
            elif name in ("sqrt", "sqrtl") and len(arguments) == 1:
                operands = [(arguments[0], _ROOT)]
        if not operands:
            return {}
        site, patch, wraps = len(self._sites), self._patches, {}
        self._sites.append(self.source.line(node))
        self._patches += 1
        for operand, side in operands:
            before, after = self._seen(site, side)
            if node.type == "assignment_expression":  # its target is read once more, to be seen
                before, after = (
                    f"({text(part(node, 'left')).join(self._seen(site, _LEFT))}, {before}",
                    after + ")",
                )
            wraps[operand] = _Wrap(patch, operand.start_byte, operand.end_byte, before, after)
        return wraps

    def _seen(self, site: int, side: int) -> tuple[str, str]:
        if self.cpp:
            return f"tk_see({site}, {side}, ", ")"
        return "({__auto_type tk_value = (", f"); TK_SEE({site}, {side}, tk_value); tk_value;}})"


def _choice(node: Node, change: Change, chosen: str) -> tuple[str, str]:
    if node.type.endswith("_statement"):
        return f"{{if ({chosen}) {{{change.text}}} else ", "}"
    if change.wide:
        chosen += f" && sizeof(char[sizeof(({change.wide}) % 1) > 4 ? 1 : -1])"
    converted = f"(__typeof__({text(node)}))" if change.converted else ""
    return f"({chosen} ? {converted}({change.text}) : (", "))"
