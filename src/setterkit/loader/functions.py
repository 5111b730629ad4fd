"""Functions of a string or of a column: which rows they take, and what they make of each."""

from __future__ import annotations

from dataclasses import replace

from setterkit.constraints.letters import Letters
from setterkit.constraints.table import COLUMN_RULES, NAMESAKES
from setterkit.loader.operands import Operands
from setterkit.loader.parse import Call, ExprError, Name, Syntax, fold, names_in
from setterkit.loader.typed import OutOfReach, Typed, attempts, digits_of_constant
from setterkit.model.constraint import ColumnRule, GraphTraits
from setterkit.model.expr import Aggregate, Const, Expr, Op, Part, Position, Ref, fields_in
from setterkit.model.format import Until


def of_string(resolver: Operands, name: str, args: tuple[Syntax, ...]) -> Typed | None:
    """A function of one string's characters."""
    value = resolver.single(args[0]) if not _is_concat(args[0]) else None
    if value is None or len(args) != 1 + (name == "count"):
        return None
    text = value.expr
    if value.kind == "long integer" and name in ("len", "total_length"):
        return Typed(fold("digit_count", text), "integer")
    if value.kind != "text" or name in ("sum", "min", "max"):
        return None
    if rule := COLUMN_RULES.get(name):
        if rule.of_letters and fields_in(text):
            home = resolver.draft.snapshot().home(text)
            own = resolver.rule_of(text)
            try:
                rule = rule.for_letters(own.chars) if own and own.chars else rule
            except ValueError as error:
                raise ExprError(f"{name} says nothing of this string: {error}") from None
            return _of_rule(Aggregate.of(Letters(rule), home, (Part(home, (text,)),)))
        said = rule.of_string(text)
        return None if said is None else Typed(said, "condition")
    if name == "count":
        return (
            None
            if (char := _character(resolver, value, args[1])) is None
            else Typed(fold(name, text, char), "integer")
        )
    if name in ("first", "last"):
        return Typed(
            fold("char", text, Const(0) if name == "first" else fold("-", fold("len", text), Const(1))),
            "text",
        )
    return Typed(fold("len" if name == "total_length" else name, text), "integer")


def of_matrix(resolver: Operands, name: str, args: tuple[Syntax, ...]) -> Typed | None:
    """A rule on a square of numbers or characters: a repeat whose rows are all of one length."""
    if (rule := COLUMN_RULES.get(name)) is None or not rule.of_matrix:
        return None
    draft, fmt = resolver.draft, resolver.draft.snapshot()
    if len(args) > 1 or not isinstance(args[0], Name):
        raise ExprError(f"{name} takes the name of one matrix or grid")
    if not (fields := draft.named(args[0].name)):
        raise resolver.unknown(args[0].name)
    field, own = fields[-1], draft.scopes[fields[-1].scope]
    is_grid = field.rule.textual and own.kind == "repeat" and field.rule.low == field.rule.high != Const(1)
    rows, width = (own, field.rule.high) if is_grid else (draft.scopes[own.parent], draft.counts[own.id])
    even = width is not None and not isinstance(width, Until) and fmt.home(width) < rows.id
    if own.parent < 0 or rows.kind != "repeat" or not even or len(fields) > 1:
        raise ExprError(f"{name} needs a matrix or a grid", "that is one repeat of rows, all of one length")
    if rows.parent not in draft.path(resolver.scope):
        raise OutOfReach(f"'{field.name}' belongs to another block, so it has no single value here")
    test: Expr = Aggregate.of(
        Letters(rule) if is_grid else rule, rows.parent, (Part(own.id, (Ref(field.id),)),)
    )
    if (height := draft.counts[rows.id]) != width:
        if height is None or isinstance(height, Until):
            height = Aggregate("len", rows.parent, (Part(rows.id, (Position(rows.id),)),))
        assert width is not None and not isinstance(width, Until)
        test = fold("and", fold("==", height, width), test)
    if isinstance(test, Op) and isinstance(test.args[0], Const):
        raise ExprError(f"'{field.name}' is never square")
    return Typed(test, "condition")


def _character(resolver: Operands, text: Typed, needle: Syntax) -> Expr | None:
    """The needle of `count`, if it is one character to look for inside the text."""
    rule, found = resolver.rule_of(text.expr), resolver.resolve(needle)
    char = digits_of_constant(found) or found.expr
    if text.kind != "text" or (rule and rule.words):
        return None
    if isinstance(char, Const) and isinstance(char.value, str) and len(char.value) == 1:
        return char
    of = resolver.rule_of(char)
    return char if of and of.textual and of.high == Const(1) == of.low else None


def _of_rule(expr: Aggregate) -> Typed:
    return Typed(expr, "integer" if expr.rule and expr.rule.measure else "condition")


def _rule_for(resolver: Operands, name: str, first: Syntax) -> ColumnRule | None:
    """Of the rules with this name, the one for what its first column holds."""
    textual = isinstance(first, Name) and any(f.rule.textual for f in resolver.draft.named(first.name))
    rule = min(NAMESAKES.get(name, ()), key=lambda rule: rule.textual != textual, default=None)
    if (
        rule
        and rule.of_letters
        and (rule.textual or not rule.measure)
        and textual
        and not resolver.single(first)
    ):
        resolver.resolve(first)  # it is said of each string, so this raises `OutOfReach`
    return rule


def _given(resolver: Operands, rule: ColumnRule, within: int, args: tuple[Syntax, ...]) -> tuple[Expr, ...]:
    try:
        values = [replace(resolver, scope=within, written=within).resolve(arg) for arg in args]
    except OutOfReach as error:
        raise ExprError(f"{rule.name} needs one value for all the rows that it takes: {error}") from None
    for number, (value, sort) in enumerate(zip(values, rule.takes, strict=True), (rule.width or 1) + 1):
        if value.kind != sort or (sort == "text" and not isinstance(value.expr, Const)):
            wanted = "characters in quotes" if sort == "text" else "an integer"
            raise ExprError(f"argument {number} of {rule.name} must be {wanted}")
    return tuple(value.expr for value in values)


def of_column(resolver: Operands, name: str, args: tuple[Syntax, ...]) -> Typed:
    rule, others = _rule_for(resolver, name, args[0]), args[:0]
    if rule and rule.takes:
        if len(args) != (wanted := (rule.width or 1) + len(rule.takes)):
            raise ExprError(f"{name} takes {wanted} arguments here, not {len(args)}")
        args, others = args[: rule.width], args[rule.width :]
    several = rule.width is None if rule else name == "count_distinct"
    if rule and (rule.width or 1) > 1:
        if len(args) != rule.width or any(map(_is_concat, args)):
            raise ExprError(f"{name} takes {rule.width} columns of one block")
    elif len(args) > 1 + (name == "count") and not several:
        raise ExprError(f"{name} takes one column", f"join several with concat: {name}(concat(a, b))")
    if several and len(args) > 1 and all(not _is_concat(arg) and resolver.single(arg) for arg in args):
        if resolver.draft.scopes[resolver.written].kind == "repeat":
            raise ExprError(
                f"on a repeat, {name}(...) sees only one round",
                "to compare rounds, move it to the `require` around the repeat; "
                f"within a round, write {name}(concat(...))",
            )
        args = (Call("concat", args),)
    first, rest = args[0], args[1:]
    if isinstance(first, Call) and first.name == "concat":
        if rest and several:
            raise ExprError(f"{name} takes either concat(...) or several columns")
        parts = [
            part for arg in first.args for part in _parts(resolver, name, rule, (arg, *rest), singles=True)
        ]
    else:
        parts = _parts(resolver, name, rule, args, singles=False)
    kinds = {
        "decimal" if item.kind in ("integer", "condition") else item.kind
        for _, items in parts
        for item in items[:1]
    }
    if len(kinds) > 1:
        raise ExprError(f"{name} is given both strings and numbers")
    path = resolver.draft.path(resolver.scope)
    within = min(
        max(
            s
            for s in resolver.draft.path(scope)[: -1 if scope in path and not _is_concat(first) else None]
            if s in path
        )
        for scope, _ in parts
    )
    function = "sum" if name in ("count", "total_length") else name
    expr = Aggregate(
        function, within, tuple(Part(scope, tuple(item.expr for item in items)) for scope, items in parts)
    )
    if rule:
        least = resolver.draft.intervals.of(expr.parts[0].args[0])[0]
        rule = rule.for_graph(resolver.draft.traits.get(expr.parts[0].scope, GraphTraits()))
        given = _given(resolver, rule, within, others)
        return _of_rule(replace(expr, rule=rule.for_values(least), given=given))
    if name in ("sum", "min", "max", "first", "last"):
        found = {items[0].kind for _, items in parts}
        return Typed(
            expr, "decimal" if "decimal" in found else "integer" if "condition" in found else found.pop()
        )
    return Typed(expr, "integer")


def _parts(
    resolver: Operands, name: str, rule: ColumnRule | None, args: tuple[Syntax, ...], singles: bool
) -> list[tuple[int, list[Typed]]]:
    """The scopes whose rows give the items, with the items' expressions in each."""
    draft, around = resolver.draft, resolver.draft.path(resolver.written)
    columns = args[:1] if name == "count" else args

    def items_in(scope: int) -> list[Typed]:
        inner = replace(resolver, scope=scope, written=scope)
        return _items(inner, name, rule, [inner.resolve(arg) for arg in columns], args[len(columns) :])

    mentioned = [known for arg in columns for known in names_in(arg)]
    for known in mentioned:
        if not draft.named(known) and not draft.indexed(known) and draft.inputs is None:
            raise resolver.unknown(known)
    if singles and all(resolver.single(arg) for arg in columns):
        return [(resolver.scope, items_in(resolver.scope))]
    near = [scope for arg in columns for scope in resolver.scopes_near(arg) if scope not in around]
    found = attempts(near, items_in) if near else {}
    own = {
        scope: items for scope, items in found.items() if any(resolver.reads(i.expr, scope) for i in items)
    }
    found = own or {s: items for s, items in found.items() if any(s in draft.indexed(n) for n in mentioned)}
    if not found:
        where = "in each round; to take the rounds together, move this to the `require` around the repeat"
        shown = f"'{mentioned[0]}'" if mentioned else "its argument"
        raise ExprError(
            f"{name} needs a column, but {shown} is one value " + (where if len(around) > 1 else "here")
        )
    return [
        (s, items) for s, items in sorted(found.items()) if not any(s in draft.path(o)[:-1] for o in found)
    ]


def _items(
    resolver: Operands, name: str, rule: ColumnRule | None, values: list[Typed], needle: tuple[Syntax, ...]
) -> list[Typed]:
    value = values[0]
    if name == "count" and needle:
        if (char := _character(resolver, value, needle[0])) is not None:
            return [Typed(fold("count", value.expr, char), "integer")]
        return [resolver.compare("==", value, resolver.resolve(needle[0]))]
    if name == "count" and value.kind != "condition":
        raise ExprError("count takes a column and a value, or a condition", "count(S, 'x'), count(a > 0)")
    if name == "total_length":
        if value.kind not in ("text", "long integer"):
            raise ExprError("total_length needs strings", "len(a) is the number of values")
        return [Typed(fold("len" if value.kind == "text" else "digit_count", value.expr), "integer")]
    if rule and rule.textual:
        if value.kind != "text" or rule.of_letters:
            raise ExprError(f"{name} needs {'a string' if rule.of_letters else 'strings'}")
        return values
    # A long integer is held as text, which can be told apart but is not in the order of its value.
    takes_text = rule and rule.ordinal and (rule.only_apart or value.kind == "text")
    if name in ("sum", "min", "max") or (rule and not takes_text):
        return list(map(resolver.as_number, values))
    return values


def _is_concat(tree: Syntax) -> bool:
    return isinstance(tree, Call) and tree.name == "concat"
