"""A C or C++ program's own text with its macros expanded, as tree-sitter parses it.

Contest code hides its loops in macros, which no parser sees through. One grammar serves both languages.
"""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from fractions import Fraction
from operator import add, lshift, mul, sub

import tree_sitter_cpp
from tree_sitter import Language, Node, Parser

_MARKER = re.compile(r'# (\d+) "(.*)"[ \d]*')
_FOLDS = {"+": add, "-": sub, "*": mul, "<<": lshift}
# They are worked out by the compiler, or are no code at all.
_FIXED = {
    *("template_argument_list", "template_parameter_list", "parameter_list", "sizeof_expression", "decltype"),
    *("enum_specifier", "static_assert_declaration", "array_declarator", "type_descriptor", "noexcept"),
    *("attribute_specifier", "gnu_asm_expression", "throw_statement", "requires_clause", "ERROR"),
}
_UNTOUCHED = re.compile(
    r"\b(__assert\w*|cerr|clog|stderr|freopen|sync_with_stdio|setvbuf)\b|[.>](tie|reserve)\("
)


class ParsedSource:
    def __init__(self, preprocessed: str, names: Collection[str], main: str) -> None:
        """From the output of `-E -dI`. `names` are the program's own files."""
        rows = _own_rows(preprocessed, names, main)
        self.lines = [line for line, _ in rows]  # of the main file, for each row; 0 in a header
        self.rows = [text.encode() for _, text in rows]
        self.data = b"\n".join(self.rows) + b"\n"
        self.root = Parser(Language(tree_sitter_cpp.language())).parse(self.data).root_node
        self.constants: dict[str, int] = {}
        self.siblings: dict[str, str] = {}  # for `int h, w`: the name that each is likeliest mistaken for
        for node in _declarations(self.root):
            self._declare(node)

    def line(self, node: Node) -> int:
        return self.lines[node.start_point[0]]

    def folded(self, node: Node | None) -> int | None:
        """The value of an integer constant such as `(int)1e9 + 7`, or of a `const` name for one."""
        if node is None:
            return None
        if node.type == "number_literal":
            return _literal(text(node))
        if node.type in ("parenthesized_expression", "cast_expression"):
            return self.folded(node.named_children[-1])
        if node.type == "binary_expression" and (fold := _FOLDS.get(operator(node))):
            right = self.folded(part(node, "right"))
            if right is not None and (fold is not lshift or 0 <= right < 128):
                left = self.folded(part(node, "left"))
                return None if left is None else fold(left, right)
        return self.constants.get(text(node)) if node.type == "identifier" else None

    def works(self, node: Node) -> bool:
        """Whether it can bear on an answer as the program runs."""
        if node.type in _FIXED or "typeof" in called(node)[0]:
            return False
        if node.type == "declaration" and self._is_constant(node):
            return False
        return not (node.type == "expression_statement" and _UNTOUCHED.search(text(node).partition("{")[0]))

    def _is_constant(self, node: Node) -> bool:
        words = {
            text(child) for child in node.children if child.type.endswith(("qualifier", "class_specifier"))
        }
        value = part(node, "declarator").child_by_field_name("value")
        fixed = value is not None and (value.type == "initializer_list" or self.folded(value) is not None)
        return "constexpr" in words or (fixed and bool(words & {"const", "static"}))

    def _declare(self, node: Node) -> None:
        declared = node.children_by_field_name("declarator") or node.named_children
        if node.type == "declaration" and self._is_constant(node):
            for each in declared:
                if (value := self.folded(each.child_by_field_name("value"))) is not None:
                    self.constants[text(part(each, "declarator"))] = value
        names = [text(each) for each in declared if each.type == "identifier"]
        for at, name in enumerate(names if len(names) > 1 else ()):
            self.siblings.setdefault(name, names[at - 1 if at else 1])


def text(node: Node) -> str:
    return (node.text or b"").decode()


def part(node: Node, name: str) -> Node:
    """A field that the grammar promises; where the parser lost it, the node's last child."""
    return node.child_by_field_name(name) or node.children[-1]


def operator(node: Node) -> str:
    found = node.child_by_field_name("operator")
    return found.type if found else ""


def called(node: Node) -> tuple[str, list[Node]]:
    """The name of the function or method that a call calls, and its arguments."""
    found = node.type == "call_expression" and re.search(r"(\w+)(<.*>)?$", text(part(node, "function")))
    return (found[1], part(node, "arguments").named_children) if found else ("", [])


def _declarations(root: Node) -> Iterator[Node]:
    waiting = [root]
    while waiting:
        if (node := waiting.pop()).type in ("declaration", "structured_binding_declarator"):
            yield node
        waiting += reversed(node.named_children)


def _literal(word: str) -> int | None:
    digits = word.replace("'", "").lower().rstrip("ulz")
    with suppress(ValueError):
        if re.fullmatch(r"-?0\d+", digits):
            return int(digits, 8)
        if re.fullmatch(r"-?(\d+|0[xb]\w+)", digits):
            return int(digits, 0)
        if re.fullmatch(r"-?[\d.]+e\+?\d\d?", digits) and (value := Fraction(digits)).denominator == 1:
            return int(value)
    return None


def _own_rows(preprocessed: str, names: Collection[str], main: str) -> list[tuple[int, str]]:
    """The library's headers stay includes. A line that GCC broke at one of their macros is joined."""
    rows: list[tuple[int, str]] = []
    file, line, last = "", 0, ("", 0)
    for row in preprocessed.split("\n"):
        if marker := _MARKER.fullmatch(row):
            line, file = int(marker[1]), marker[2].removeprefix("./")
            continue
        own = re.match(r'#include ["<](.*?)[">]', row)
        if file in names and row.strip() and not (own and own[1] in names) and "GCC optimize" not in row:
            if last == (file, line) and not row.startswith("#") and not rows[-1][1].startswith("#"):
                rows[-1] = rows[-1][0], f"{rows[-1][1].rstrip()} {row.lstrip()}"
            else:
                rows.append((line if file == main else 0, row))
            last = file, line
        line += 1
    return rows
