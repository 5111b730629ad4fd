"""Expressions and rules written out, for messages."""

from __future__ import annotations

from decimal import Decimal
from fractions import Fraction
from functools import partial
from typing import Any

from setterkit.base.visible import visible
from setterkit.model.expr import (
    QUANTIFIERS,
    Aggregate,
    Const,
    Element,
    Expr,
    Op,
    Position,
    Ref,
    column_asked,
    name_of,
    questions,
    span_of,
)
from setterkit.model.format import Condition, Format, Graph
from setterkit.model.kind import OPEN
from setterkit.model.scalar import COMPARISONS, Number, digits_of

_BINDING: dict[str, float] = {
    "or": 0,
    "and": 1,
    **dict.fromkeys(COMPARISONS, 3),
    "|": 3.2,
    "xor": 3.4,
    "&": 3.6,
    "+": 4,
    "-": 4,
    "*": 5,
    "//": 5,
    "%": 5,
    "^": 7,
}


def number_text(value: Number) -> str:
    """Exact, but for the middle of a very long number."""
    if isinstance(value, Fraction) and value.denominator != 1:
        places = next((k for k in range(1, 250) if 10**k % value.denominator == 0), None)
        if places is None:
            return f"{number_text(value.numerator)}/{number_text(value.denominator)}"
        digits = digits_of(int(abs(value) * 10**places)).zfill(places + 1)
        return f"{'-' if value < 0 else ''}{digits[:-places]}.{digits[-places:]}"
    text = digits_of(int(value))
    head = text.rstrip("0")
    if len(text) - len(head) > 6 and len(head.lstrip("-")) == 1:
        return f"{head}e{len(text) - len(head)}"
    return text if len(text) <= 60 else f"{text[:20]}…{text[-20:]} ({len(text.lstrip('-'))} digits)"


def shown(value: Any) -> str:
    if isinstance(value, tuple):
        return f"({', '.join(map(shown, value))})"
    if isinstance(value, str):
        return f"'{visible(value, 40)}'"
    if isinstance(value, Decimal):
        return visible(format(value, "f"), 60)
    if isinstance(value, Fraction) and value.denominator > 1:
        return number_text(value)
    return "missing" if value is None else str(int(value)) if abs(value) < 10**60 else number_text(value)


def expr_text(fmt: Format, expr: Expr, binding: float = 0) -> str:
    if isinstance(expr, Const):
        return f"'{expr.value}'" if isinstance(expr.value, str) else number_text(expr.value)
    if isinstance(expr, Ref):
        name = fmt.fields[expr.field].name
        return f"len({name})" if any(expr.field in repeat.sets for repeat in fmt.counting()) else name
    if (index := _index_text(fmt, expr)) is not None:
        return f"({index})" if binding > 4 and not index.isidentifier() else index
    if isinstance(expr, Element):
        starts = (getattr(fmt.blocks().get(scope.id), "start", Const(1)) for scope in fmt.indexed(expr))
        indices = (f"[{expr_text(fmt, index)}]" for index in map(_plus, expr.indices, starts))
        inner = fmt.scopes[fmt.fields[expr.field].scope]
        row = expr.row is None and inner.index and fmt.scopes[inner.parent].index
        return fmt.fields[expr.field].name + f"[{row}]" * bool(row) + "".join(indices)
    if isinstance(expr, Aggregate):
        parts = dict.fromkeys(", ".join(expr_text(fmt, arg) for arg in part.args) for part in expr.parts)
        inside = ", ".join(parts)
        args = (f"concat({inside})" if len(parts) > 1 else inside, *(expr_text(fmt, a) for a in expr.given))
        return f"{expr.name}({', '.join(args)})"
    assert isinstance(expr, Op)
    if expr.name in _BINDING:
        own = _BINDING[expr.name]
        sign = expr.name if own >= 4 else f" {expr.name} "
        text = expr_text(fmt, expr.args[0], own + (own == 7)) + sign + expr_text(fmt, expr.args[1], own + 1)
        return f"({text})" if own < binding else text
    if source := column_asked(expr):
        return f"({expr_text(fmt, expr.args[0])} in {expr_text(fmt, source)[len(source.name) + 1 : -1]})"
    if expr.name == "in":
        item, bag = next(questions(expr))
        return f"({expr_text(fmt, item)} in {fmt.fields[bag].name})"
    if expr.name == "index":
        return name_of(expr)
    if expr.name in QUANTIFIERS:
        index, body, low, high, _ = (expr_text(fmt, arg) for arg in (*expr.args, *span_of(expr.args[0])))
        return f"{expr.name.replace('total', 'sum')}({body} for {index}={low}..{high})"
    if expr.name in ("neg", "int"):
        return "-" * (expr.name == "neg") + expr_text(fmt, expr.args[0], 6)
    if expr.name == "char":
        return f"{expr_text(fmt, expr.args[0])}[{expr_text(fmt, _plus(expr.args[1], Const(1)))}]"
    name = "len" if expr.name == "digit_count" else expr.name
    return f"{name}({', '.join(expr_text(fmt, a) for a in expr.args)})"


def _split(expr: Expr) -> tuple[Expr, int]:
    """An expression as something plus a whole constant."""
    if isinstance(expr, Const) and isinstance(expr.value, int):
        return Const(0), expr.value
    if isinstance(expr, Op) and expr.name in ("+", "-") and _split(expr.args[1])[0] == Const(0):
        return expr.args[0], _split(expr.args[1])[1] * (1 if expr.name == "+" else -1)
    return expr, 0


def _plus(expr: Expr, start: Expr) -> Expr:
    (base, shift), (other, more) = _split(expr), _split(start)
    if other != Const(0):
        return Op("+", (expr, start))
    if base == Const(0) or shift + more == 0:
        return Const(shift + more) if base == Const(0) else base
    return Op("+" if shift + more > 0 else "-", (base, Const(abs(shift + more))))


def _is_in_matrix(fmt: Format, scope: int) -> bool:
    """Whether its index and another that runs with it both have names, and so cannot both be `i`."""
    others = {*fmt.path(scope), *fmt.within(scope)} - {scope}
    return bool(fmt.scopes[scope].index) and any(fmt.scopes[other].index for other in others)


def _index_text(fmt: Format, expr: Expr) -> str | None:
    base, shift = _split(expr)
    if not isinstance(base, Position):
        return None
    shift -= _split(getattr(fmt.blocks().get(base.scope), "start", Const(0)))[1]
    name = fmt.scopes[base.scope].index if _is_in_matrix(fmt, base.scope) else "i"
    return f"{name}{shift:+}" if shift else name


def range_text(fmt: Format, low: Expr, high: Expr) -> str:
    sides = ["" if side in OPEN else expr_text(fmt, side) for side in (low, high)]
    return sides[0] if low == high else "..".join(sides)


def chars_text(chars: str) -> str:
    """An alphabet, with runs as ranges: `a-z . *`."""
    runs: list[str] = []
    for char in chars:
        if runs and ord(char) == ord(runs[-1][-1]) + 1:
            runs[-1] += char
        else:
            runs.append(char)
    items = [item for run in runs for item in ([f"{run[0]}-{run[-1]}"] if len(run) > 3 else run)]
    return " ".join("space" if item == " " else item for item in items[:40]) + " …" * (len(items) > 40)


def rule_text(fmt: Format, field: int) -> str:
    return fmt.fields[field].rule.describe(partial(range_text, fmt))


def condition_text(fmt: Format, condition: Condition) -> str:
    test = condition.test
    if condition.kind != "points" or not isinstance(test, Aggregate) or test.rule is None:
        return condition.text
    return (
        f"the points {' '.join(expr_text(fmt, arg) for arg in test.parts[0].args)} are {test.rule.adjective}"
    )


def graph_text(fmt: Format, graph: Graph) -> str:
    noun = next((word.noun for word in graph.stated if word.noun), "graph")
    kind = " ".join([*(word.adjective for word in graph.stated if word.noun != noun), noun])
    ends = " ".join(expr_text(fmt, end) for end in graph.ends)
    return f"the edges {ends} form a {kind} on the nodes {range_text(fmt, graph.low, graph.high)}"
