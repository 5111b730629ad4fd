"""A description's rules as a statement says them: Markdown, with formulas where they serve."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from fractions import Fraction

from setterkit.model.expr import (
    Aggregate,
    Const,
    Element,
    Expr,
    Op,
    Position,
    Ref,
    conjuncts,
    fields_in,
    walk,
)
from setterkit.model.format import ROOT, Entry, Field, Format, Spec
from setterkit.model.kind import OPEN
from setterkit.model.scalar import digits_of
from setterkit.model.words import chars_text, condition_text, expr_text, graph_text, number_text
from setterkit.statement.markdown import code
from setterkit.statement.words import Words

_SIGNS = {  # each with how tightly it binds
    **{sign: (tex, 3) for sign, tex in {"<": "<", ">": ">", "==": "=", "!=": r"\ne"}.items()},
    "<=": (r"\le", 3),
    ">=": (r"\ge", 3),
    "+": ("+", 4),
    "-": ("-", 4),
    "*": (r"\cdot", 5),
    "%": (r"\bmod", 5),
}
_AROUND = {
    **dict.fromkeys(("abs", "len", "digit_count"), r"\lvert {} \rvert"),
    "min": r"\min({})",
    "max": r"\max({})",
    "gcd": r"\gcd({})",
    "int": "{}",
}


class UnsaidError(Exception):
    """The expression has no usual notation."""


def number_tex(value: int | Fraction) -> str:
    if value < 0:
        rest = number_tex(-value)
        return f"-({rest})" if re.search(" [+-] ", rest) else f"-{rest}"
    if value.denominator != 1:
        return number_text(value)
    for near in (0, -1, 7, 9):
        digits = digits_of(whole := int(value) - near)
        head, zeros = digits.rstrip("0"), len(digits) - len(digits.rstrip("0"))
        rest = f" {'+' if near > 0 else '-'} {abs(near)}" * bool(near)
        if len(head) == 1 and zeros >= (9 if near else 5):
            return rf"{head} \cdot " * (head != "1") + f"10^{{{zeros}}}{rest}"
        if near <= 0 and whole >= 1 << 20 and whole.bit_count() == 1:
            return f"2^{{{whole.bit_length() - 1}}}{rest}"
    digits = digits_of(int(value))
    return re.sub(r"(?<=\d)(?=(\d{3})+$)", r"\\,", digits) if 4 < len(digits) < 60 else digits


def name_tex(fmt: Format, of: Field, index: str = "") -> str:
    """With an index, unless it counts a whole test case, which has lists of its own."""
    name = of.name.replace("_", r"\_")
    name = rf"\textit{{{name}}}" if not name.isascii() else name if len(name) == 1 else rf"\mathit{{{name}}}"
    inner = any(fmt.scopes[scope].kind != "entry" for scope in fmt.within(of.scope) - {of.scope})
    listed = fmt.scopes[of.scope].kind in ("array", "repeat") and not inner
    if row := _row(fmt, of.scope):
        index = index or fmt.scopes[of.scope].index or ("i" if row == "j" else "j")
        index = index if "," in index else f"{row},{index}"
    return f"{name}_{{{index or 'i'}}}" if index or listed else name


def _row(fmt: Format, scope: int) -> str | None:
    """The index of the row, where the scope is an array in a repeat that names its rounds."""
    own = fmt.scopes[scope]
    return fmt.scopes[own.parent].index if own.kind == "array" else None


def expr_tex(fmt: Format, expr: Expr, binding: int = 0) -> str:
    tex, own = _bound_tex(fmt, expr)
    return f"({tex})" if own < binding else tex


def _bound_tex(fmt: Format, expr: Expr) -> tuple[str, int]:
    if isinstance(expr, Const):
        if isinstance(expr.value, str):
            if re.search(r"[\\^~]", expr.value):
                raise UnsaidError
            return r"\texttt{" + re.sub("[#$%&_{}]", r"\\\g<0>", expr.value) + "}", 9
        tex = number_tex(expr.value)
        return tex, 4 if re.search("[+-]", tex) else 5 if re.search("[ ^/]", tex) else 9
    if isinstance(expr, Ref):
        if fmt.fields[expr.field].role == "counter":  # no name of the statement's
            raise UnsaidError
        return name_tex(fmt, fmt.fields[expr.field]), 9
    if isinstance(expr, Element):
        if not (index := re.fullmatch(r"\w+\[([A-Za-z0-9,+-]+)\]", expr_text(fmt, expr).replace("][", ","))):
            raise UnsaidError
        return name_tex(fmt, fmt.fields[expr.field], index[1]), 9
    if isinstance(expr, Position) or (isinstance(expr, Op) and isinstance(expr.args[0], Position)):
        if not re.fullmatch(r"i([+-]\d+)?", text := expr_text(fmt, expr)):
            raise UnsaidError
        return text, 9 if text == "i" else 4
    if isinstance(expr, Aggregate):
        items = {arg for part in expr.parts for arg in part.args}
        if expr.name not in ("sum", "min", "max") or len(items) > 1:
            raise UnsaidError
        tex, own = _bound_tex(fmt, items.pop())
        return f"\\{expr.name} " + (f"[{tex}]" if own == 3 else f"({tex})" if own < 5 else tex), 4
    if expr.name in _SIGNS:
        sign, own = _SIGNS[expr.name]
        left = expr_tex(fmt, expr.args[0], own + (own == 3))
        return f"{left} {sign} {expr_tex(fmt, expr.args[1], own + 1)}", own
    if expr.name == "^":
        return f"{expr_tex(fmt, expr.args[0], 9)}^{{{expr_tex(fmt, expr.args[1])}}}", 7
    if expr.name == "//":
        return rf"\lfloor {expr_tex(fmt, expr.args[0], 5)} / {expr_tex(fmt, expr.args[1], 6)} \rfloor", 9
    if expr.name == "neg":
        return f"-{expr_tex(fmt, expr.args[0], 5)}", 4
    if expr.name not in _AROUND:
        raise UnsaidError
    return _AROUND[expr.name].format(", ".join(expr_tex(fmt, arg) for arg in expr.args)), 9


def range_tex(fmt: Format, fields: Sequence[Field]) -> str:
    """Of fields with the same bounds."""
    rule = fields[0].rule
    names = ", ".join(expr_tex(fmt, each.rule.measure(Ref(each.id))) for each in fields)
    if rule.low == rule.high:
        return f"{names} = {expr_tex(fmt, rule.low)}"
    low, high = ([] if side in OPEN else [expr_tex(fmt, side)] for side in (rule.low, rule.high))
    return r" \le ".join([*low, names, *high])


def _case(fmt: Format, scope: int, test: Expr | None = None) -> str:
    """Which kinds of line a rule is for, where it is not for all. One on the kind alone is for all."""
    if test and {fmt.fields[own].role for own in fields_in(test)} == {"key"}:
        return ""
    entries = (block for block in map(fmt.blocks().get, fmt.path(scope)) if isinstance(block, Entry))
    return "".join(f" ({', '.join(map(code, entry.keys))})" for entry in entries)


@dataclass
class Wording:
    words: Words
    unsaid: list[str] = field(default_factory=list)  # rules that came out in the description's own terms

    def phrases(self, fmt: Format, known: Format | None = None) -> list[str]:
        """The format's rules, less those that it shares with `known`. Guarantees in code are left out."""
        shared = Wording(self.words).phrases(known) if known else []
        groups: dict[tuple[Expr, Expr, int], dict[str, Field]] = {}
        values = [each for each in fmt.fields if each.role == "value"]
        for each in values:
            rule, wider = each.rule, known.fields[each.id].rule if known else None
            if not (
                rule.words or rule.choices or (wider and (wider.low, wider.high) == (rule.low, rule.high))
            ):
                groups.setdefault((rule.low, rule.high, each.scope), {})[each.name] = each
        found = [self._range(fmt, list(group.values())) + _case(fmt, key[2]) for key, group in groups.items()]
        found += [phrase + _case(fmt, each.scope) for each in values for phrase in self._terms(fmt, each)]
        for condition in fmt.conditions:
            if condition.kind in ("require", "when", "points"):
                try:
                    found += [
                        self._test(fmt, part) + self._reach(fmt, part) + _case(fmt, condition.scope, part)
                        for part in conjuncts(condition.test)
                    ]
                except UnsaidError:
                    where = _case(fmt, condition.scope, condition.test)
                    found.append(self._as_written(condition_text(fmt, condition)) + where)
        for graph in fmt.graphs:
            said = [self.words["rules"].get(word.name) for word in graph.stated]
            found += said if all(said) else [self._as_written(graph_text(fmt, graph))]
        return [phrase for phrase in dict.fromkeys(found) if phrase not in shared]

    def _reach(self, fmt: Format, test: Expr) -> str:
        """A sum over all the test cases looks like one over each."""
        over = (p.scope for e in walk(test) if isinstance(e, Aggregate) and e.within == ROOT for p in e.parts)
        nested = any(len(fmt.path(scope)) > 2 or len(fmt.within(scope)) > 1 for scope in over)
        return f" {self.words['whole']}" * nested

    def _as_written(self, text: str) -> str:
        self.unsaid.append(code(text))
        return code(text)

    def _range(self, fmt: Format, fields: Sequence[Field]) -> str:
        try:
            return f"${range_tex(fmt, fields)}$"
        except UnsaidError:
            low, high = (expr_text(fmt, side) for side in (fields[0].rule.low, fields[0].rule.high))
            names = ", ".join(expr_text(fmt, each.rule.measure(Ref(each.id))) for each in fields)
            return self._as_written(f"{low} <= {names} <= {high}")

    def _value(self, fmt: Format, expr: Expr) -> str:
        try:
            return f"${expr_tex(fmt, expr)}$"
        except UnsaidError:
            return self._as_written(expr_text(fmt, expr))

    def _terms(self, fmt: Format, of: Field) -> Iterator[str]:
        rule, name, words = of.rule, f"${name_tex(fmt, of)}$", self.words
        if listed := [*map(code, rule.words), *(f"${number_tex(value)}$" for value in rule.choices)]:
            yield words["one_of"].format(name, ", ".join(listed))
        elif rule.automaton:
            yield words["pattern"].format(name, code(rule.automaton.pattern))
        elif rule.textual and not rule.trimmed:
            items = [code("␣" if item == "space" else item) for item in chars_text(rule.chars).split()]
            yield words["chars" if len(rule.chars) > 1 else "char"].format(name, ", ".join(items))
        if rule.multiple_of is not None:
            yield words["multiple"].format(name, self._value(fmt, rule.multiple_of))
        yield from (self._value(fmt, Op("!=", (Ref(of.id), value))) for value in rule.excluded)

    def _test(self, fmt: Format, test: Expr) -> str:
        if isinstance(test, Op) and test.name in ("and", "or"):
            sides = [(self._test(fmt, arg), getattr(arg, "name", "")) for arg in test.args]
            other = "and" if test.name == "or" else "or"
            return f" {self.words[test.name]} ".join(f"({s})" if name == other else s for s, name in sides)
        if isinstance(test, (Op, Aggregate)) and "{0}" in self.words["rules"].get(test.name, ""):
            rows = [test.args] if isinstance(test, Op) else [part.args for part in test.parts]
            items = [(", ".join(expr_tex(fmt, arg) for arg in row), len(row)) for row in rows]
            names = dict.fromkeys(f"$({tex})$" if size > 1 else f"${tex}$" for tex, size in items)
            return str(self.words["rules"][test.name].format(", ".join(names)))
        return f"${expr_tex(fmt, test)}$"

    def subtask_table(self, spec: Spec, own: Mapping[str, str], samples: int) -> str:
        """`own` has the setter's words for some of the subtasks."""
        words, numbers = self.words, {each.name: str(at) for at, each in enumerate(spec.subtasks, 1)}
        rows = [
            [words[key] for key in ("subtask", "points", "further", "includes")],
            [":-:", ":-:", "-", ":-:"],
        ]
        if spec.sample_points and samples:
            rows.append(["–", f"{samples} × {decimal(spec.sample_points, words)}", words["each_sample"], ""])
        for each in spec.subtasks:
            said = [own[each.name]] if each.name in own else self.phrases(each.input, spec.input)
            if each.name not in own and set(each.input.hooks) - set(spec.input.hooks):
                said.append(self._as_written(each.name))
            said = (said or [words["none"]]) + [words["by_test"]] * (each.scoring == "sum")
            included = ", ".join(numbers[name] for name in each.includes)
            rows.append([numbers[each.name], decimal(each.points, words), "; ".join(said), included])
        width = 4 if any(each.includes for each in spec.subtasks) else 3
        cells = ([cell.replace("|", r"\|") for cell in row[:width]] for row in rows)
        return "\n".join(f"| {' | '.join(row)} |" for row in cells)


def decimal(value: float | Fraction, words: Words) -> str:
    return f"{float(value):.10g}".replace(".", words["point"])
