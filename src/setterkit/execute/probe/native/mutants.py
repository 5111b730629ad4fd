"""One-line changes to a C or C++ program: the slips of `python/mutants.py`, and a type that is too narrow.

Types are unknown here, so some changes make no sense. The compiler weeds those out.
"""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

from tree_sitter import Node

from setterkit.execute.probe.native.syntax import ParsedSource, called, operator, part, text


class Change(NamedTuple):
    kind: str
    text: str  # in place of the node
    converted: bool = True  # to the node's own type; otherwise it has that type, and may be assigned to
    wide: str = ""  # an expression: the change means something only if that is an integer of over 32 bits


_SWAPS = {
    "<": ("<=", "!="),
    "<=": ("<", "=="),
    ">": (">=", "!="),
    ">=": (">", "=="),
    "==": ("<=", ">="),
    "!=": ("<", ">"),
    "&&": ("||",),
    "||": ("&&",),
    "+": ("-",),
    "-": ("+",),
    "*": ("+",),
    "/": ("%",),
    "%": ("/",),
    "&": ("|",),
    "|": ("^",),
    "^": ("|",),
    "+=": ("-=", "="),
    "-=": ("+=", "="),
    "*=": ("+=", "="),
    "|=": ("^=", "="),
    "^=": ("|=", "="),
}
_PAIRS = (
    *(("min", "max"), ("min_element", "max_element"), ("lower_bound", "upper_bound"), ("ceil", "floor")),
    *(("front", "back"), ("push_front", "push_back"), ("pop_front", "pop_back"), ("all_of", "any_of")),
)
_TWINS = {
    **dict(_PAIRS),
    **{b: a for a, b in _PAIRS},
    "find": "rfind",
    "round": "floor",
    "stable_sort": "sort",
}
_TIGHT = ("identifier", "number_literal", "call_expression", "subscript_expression", "field_expression")
_OPERATIONS = ("binary_expression", "unary_expression", "cast_expression")
_READS = re.compile(r"\b(cin|f?scanf|getline)\b")


def changes_of(node: Node, source: ParsedSource) -> Iterator[Change]:
    if (value := source.folded(node)) is not None:
        yield from _number(node, value)
    elif node.type in _RULES:
        yield from _RULES[node.type](node, source)
    parent = node.parent
    assert parent
    if parent.type == "condition_clause" and parent.parent and parent.parent.type == "if_statement":
        tested = parent.child_by_field_name("value")
    else:
        tested = parent.child_by_field_name("condition") if parent.type == "conditional_expression" else None
    if node == tested:
        yield from (Change("condition", truth) for truth in "01")
    if parent.type == "subscript_argument_list" and node.type == "identifier" and value is None:
        yield Change("off by one", f"{text(node)} - 1")


def _operand(node: Node) -> str:
    return text(node) if node.type in (*_TIGHT, "parenthesized_expression") else f"({text(node)})"


def _fitted(node: Node, loose: str) -> str:
    """In brackets, where an operator beside the node might take a part of it."""
    assert node.parent
    logic = operator(node.parent) in ("&&", "||") and operator(node) not in ("&&", "||")
    return f"({loose})" if node.parent.type in _OPERATIONS and not logic else loose


def _replaced(node: Node, inner: Node, new: str) -> str:
    whole, start = node.text or b"", node.start_byte
    return whole[: inner.start_byte - start].decode() + new + whole[inner.end_byte - start :].decode()


def _number(node: Node, value: int) -> Iterator[Change]:
    """Left out: an index of -1, `x + 0`, which is `x`, and a change by one to a named infinity or modulus."""
    assert node.parent
    steps = ((1, "+"), (-1, "-"))[
        : 1 if value == 0 or (value == 1 and operator(node.parent) in ("+", "-")) else 2
    ]
    for step, sign in () if node.type == "identifier" and abs(value) > 10**6 else steps:
        plain = text(node).isdigit()
        yield Change("constant", str(value + step) if plain else _fitted(node, f"{_operand(node)} {sign} 1"))
    if value > 10**10:
        yield Change("constant", str(10**9))
    if value >= 100:
        yield Change("constant", str(value // 10))


def _tolerance(node: Node, source: ParsedSource) -> Iterator[Change]:
    if "e-" in text(node).lower():
        yield Change("constant", "0")


def _truth(node: Node, source: ParsedSource) -> Iterator[Change]:
    yield Change("constant", "false" if node.type == "true" else "true")


def _name(node: Node, source: ParsedSource) -> Iterator[Change]:
    assert node.parent
    read = node.parent.type == "subscript_argument_list" or operator(node.parent) in _SWAPS
    assigned = node.parent.type == "assignment_expression" and node == part(node.parent, "left")
    if read and not assigned and node.parent.type != "pointer_expression" and text(node) in source.siblings:
        yield Change("name", source.siblings[text(node)])


def _binary(node: Node, source: ParsedSource) -> Iterator[Change]:
    sign, left, right = operator(node), part(node, "left"), part(node, "right")
    a, b = _operand(left), _operand(right)
    counted = node.parent and node.parent.type == "for_statement"  # there `!=` is the same as `<`
    for other in _SWAPS.get(sign, ())[: 1 if counted else 2]:
        yield Change("operator", _fitted(node, _replaced(node, part(node, "operator"), other)))
    if sign in ("<", "<=", ">", ">=") and source.folded(right) is None:
        moved = f"{b} {'-' if sign in ('<', '>=') else '+'} 1"
        yield Change("off by one", _replaced(node, right, moved))
    if sign in ("+", "-", "*", "/", "%", "&&", "||"):
        yield Change("dropped term", _fitted(node, text(left)) if left.type not in _TIGHT else a)
    if sign in ("&&", "||"):
        yield Change("dropped term", b)
    if sign == "/":
        yield Change("rounding", _fitted(node, f"({a} + {b} - 1) / {b}"))
        yield Change("rounding", f"(long long)((double){a} / {b})", wide=text(node))
    grows = sign in ("*", "<<") or (sign in ("+", "-") and source.folded(right) is None)
    if grows and node.parent and node.parent.type != "subscript_argument_list":
        yield Change("overflow", f"(int)({text(node)})", wide=text(node))


def _unary(node: Node, source: ParsedSource) -> Iterator[Change]:
    if operator(node) in ("!", "-", "not"):
        yield Change("dropped term", _operand(part(node, "argument")))


def _assignment(node: Node, source: ParsedSource) -> Iterator[Change]:
    for other in _SWAPS.get(operator(node), ()):
        yield Change("operator", _replaced(node, part(node, "operator"), other), converted=False)
    if operator(node) in ("+=", "*="):
        target, value = text(part(node, "left")), _operand(part(node, "right"))
        yield Change("overflow", f"{target} = (int)({target} {operator(node)[0]} {value})", False, target)


def _call(node: Node, source: ParsedSource) -> Iterator[Change]:
    name, arguments = called(node)
    if name in _TWINS:
        head, _, tail = text(function := part(node, "function")).rpartition(name)
        yield Change("function", _replaced(node, function, head + _TWINS[name] + tail), converted=False)
    if name in ("min", "max", "abs", "llabs", "fabs"):
        listed = arguments[0].named_children if arguments and arguments[0].type == "initializer_list" else []
        for argument in listed or arguments[:2]:
            yield Change("dropped term", _operand(argument))
    if name == "sqrtl":
        yield Change("rounding", f"sqrt((double){text(part(node, 'arguments'))})")


def _statement(node: Node, source: ParsedSource) -> Iterator[Change]:
    if node.named_children and not _READS.search(text(node)):  # else it only works on what it never read
        yield Change("dropped statement", ";")
    if node.type != "expression_statement":
        yield Change("dropped statement", ";")
        yield Change("jump", "continue;" if node.type == "break_statement" else "break;")


_RULES: dict[str, Callable[[Node, ParsedSource], Iterator[Change]]] = {
    "number_literal": _tolerance,
    "true": _truth,
    "false": _truth,
    "identifier": _name,
    "binary_expression": _binary,
    "unary_expression": _unary,
    "assignment_expression": _assignment,
    "call_expression": _call,
    **dict.fromkeys(("expression_statement", "break_statement", "continue_statement"), _statement),
}
