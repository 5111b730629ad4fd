"""Refuses a rule that says nothing, whatever the input: it is a slip, and would let bad inputs pass."""

from __future__ import annotations

from setterkit.base.errors import did_you_mean
from setterkit.loader.draft import Draft
from setterkit.loader.parse import ExprError
from setterkit.model.expr import Aggregate, Const, Element, Expr, Op, Part, Position, Ref, fields_in, walk
from setterkit.model.format import Field, Until
from setterkit.model.linear import added, build, linear, scale
from setterkit.model.rewrite import ZERO, op
from setterkit.model.scalar import COMPARISONS, ORDERS
from setterkit.model.words import chars_text, expr_text


def refuse_empty(draft: Draft, expr: Expr) -> None:
    # A subtask that leaves a rule nothing to do is no slip, so the whole problem's limits decide.
    draft = draft.problem or draft
    for node in walk(expr):
        if isinstance(node, Element):
            _index(draft, node)
        elif isinstance(node, Op):
            _operation(draft, node)
        elif isinstance(node, Aggregate):
            for chars in (arg.value for arg in node.given if isinstance(arg, Const)):
                if isinstance(chars, str):
                    _literal(draft, node, chars, inside=True)


def is_never_negative(draft: Draft, expr: Expr) -> bool:
    """Puts each value at its worst bound in turn, from the last read to the first. False if that fails."""
    form = linear(expr)
    while (least := draft.intervals.of(build(form))[0]) is None or least < 0:
        bounded = {term: ends for term in form if (ends := _bounds(draft, term))}
        if not bounded:
            return False
        # A term's bounds use only values that are read before it.
        term = max(bounded, key=lambda term: max(fields_in(Op("-", bounded[term])), default=-1))
        factor = form.pop(term)
        form = added(form, scale(linear(bounded[term][factor < 0]), factor))
    return True


def _bounds(draft: Draft, term: Expr) -> tuple[Expr, Expr] | None:
    if isinstance(term, Op) and term.name == "index":
        return term.args[1], term.args[2]
    if isinstance(term, Position):
        return ZERO, op("-", _most_rows(draft, term.scope), 1)
    if isinstance(term, Aggregate) and term.name == "len" and len(term.parts) == 1:
        scope = draft.scopes[term.parts[0].scope]
        return (ZERO, op("max", _most_rows(draft, scope.id), 0)) if scope.parent == term.within else None
    for field in fields_in(term):
        if term == (rule := draft.fields[field].rule).measure(Ref(field)):
            return rule.low, rule.high
    return None


def _most_rows(draft: Draft, scope: int) -> Expr:
    count = draft.counts[scope]
    return count.most if isinstance(count, Until) else count or Const(1)


def _is_outside(draft: Draft, position: Expr, *counts: Expr) -> bool:
    gaps = (op("-", -1, position), *(op("-", position, count) for count in counts))
    return any(is_never_negative(draft, gap) for gap in gaps)


def _index(draft: Draft, element: Element) -> None:
    field, fmt = draft.fields[element.field], draft.snapshot()
    for scope, index in zip(fmt.indexed(element), element.indices, strict=True):
        start, count = draft.starts[scope.id], _most_rows(draft, scope.id)
        if not _is_outside(
            draft, index, count, Aggregate("len", scope.parent, (Part(field.scope, (Ref(field.id),)),))
        ):
            continue
        first, last = (expr_text(fmt, build(linear(op("+", start, at)))) for at in (0, op("-", count, 1)))
        raise ExprError(
            f"this index is always outside '{field.name}', so the rule never applies",
            f"its values are {field.name}[{first}] to {field.name}[{last}]; "
            "to count from 0, name the index where it is read: i=0..N-1",
        )


def _operation(draft: Draft, node: Op) -> None:
    first, last = node.args[0], node.args[-1]
    text = expr_text(draft.snapshot(), first)
    if node.name in (*COMPARISONS, "compare_digits", "count") and first == last:
        raise ExprError(
            f"this compares {text} with itself, so it says nothing",
            "put a letter in quotes; name another row by its index, as in a[i-1]",
        )
    if node.name == "index" and is_never_negative(draft, op("-", op("-", *node.args[1:3]), 1)):
        raise ExprError(f"the range of {text} is always empty", "the lower bound comes first")
    own = _source(draft, first)
    if node.name == "char" and _is_outside(draft, last, op("len", first), *([own.rule.high] if own else [])):
        raise ExprError(
            f"this index is always outside '{text}', so the rule never applies",
            f"characters count from 1: the first is {text}[1], and the last is last({text})",
        )
    if node.name in (*ORDERS, "count_distinct") and own and draft.intervals.field(own.id)[1] == 1:
        raise ExprError(
            f"here this looks at the characters of one '{text}', and it has just one",
            "to compare rounds, move the rule to the `require` around the repeat",
        )
    for value, word in ((first, last), (last, first)) if node.name in ("==", "!=", "count") else ():
        if isinstance(word, Const) and isinstance(word.value, str):
            _literal(draft, value, word.value, inside=node.name == "count")


def _source(draft: Draft, text: Expr) -> Field | None:
    """The field of the input that this is a value of."""
    if isinstance(text, Aggregate) and len(text.parts) == 1:
        text = text.parts[0].args[0]
    field = draft.fields[text.field] if isinstance(text, Ref | Element) else None
    return field if field and field.is_token else None


def _literal(draft: Draft, value: Expr, word: str, inside: bool) -> None:
    """`word` is compared with a string or with a character of it; or with `inside`, looked for in it."""
    if isinstance(value, Op) and value.name == "char":
        if len(word) != 1:
            raise ExprError(f"one character is never '{word}'", "compare the characters one by one")
        value, inside = value.args[0], True
    if (field := _source(draft, value)) is None:
        return
    rules = [other.rule for other in draft.named(field.name)]
    if not inside and all(rule.words for rule in rules):
        if word not in (words := [each for rule in rules for each in rule.words]):
            hint = did_you_mean(word, words) or f"it is one of: {' '.join(words)}"
            raise ExprError(f"'{field.name}' is never '{word}'", hint)
    elif stray := [char for char in word if not any(char in rule.chars for rule in rules)]:
        raise ExprError(
            f"'{field.name}' never holds '{stray[0]}'", f"it is made of {chars_text(field.rule.chars)}"
        )
