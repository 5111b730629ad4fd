"""What operators and functions share: which field a name means in a scope, and how values compare."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from typing import get_args

from setterkit.base.errors import did_you_mean
from setterkit.loader.draft import Draft
from setterkit.loader.parse import ExprError, Name, Syntax, fold, names_in
from setterkit.loader.typed import OutOfReach, Typed, digits_of_constant, typed
from setterkit.model.expr import Aggregate, Const, Element, Expr, Op, Position, Ref
from setterkit.model.kind import Kind


@dataclass(frozen=True)
class Operands:
    draft: Draft
    scope: int  # where the expression is evaluated
    written: int  # where the description has it: this scope or one around it
    reading: bool
    steps: list[int]

    def resolve(self, tree: Syntax) -> Typed:
        raise NotImplementedError

    def as_number(self, value: Typed) -> Typed:
        if value.kind == "text":
            raise ExprError("a string stands where a number is needed", "len(S) is a string's length")
        if value.kind == "long integer":
            whole = fold("int", value.expr)
            if self.draft.intervals.of(whole)[1] is None:
                raise ExprError(
                    "this integer is too long for arithmetic", "it can be compared, and len gives its digits"
                )
            return Typed(whole, "integer")
        return value

    def compare(self, sign: str, a: Typed, b: Typed) -> Typed:
        if "text" in (a.kind, b.kind):
            a, b = self.as_word(a, b), self.as_word(b, a)
            if a.kind != b.kind:
                raise ExprError("a string is compared with a number", "put text in quotes, or use len(S)")
        elif "long integer" in (a.kind, b.kind) and all(
            x.kind == "long integer" or digits_of_constant(x) for x in (a, b)
        ):
            order = fold("compare_digits", *(digits_of_constant(x) or x.expr for x in (a, b)))
            return Typed(fold(sign, order, Const(0)), "condition")
        else:
            a, b = self.as_number(a), self.as_number(b)
        return Typed(fold(sign, a.expr, b.expr), "condition")

    def as_word(self, value: Typed, other: Typed) -> Typed:
        """`kind == 1` compares with the word '1'."""
        rule = self.rule_of(other.expr)
        word = digits_of_constant(value)
        return Typed(word, "text") if word and rule and rule.words else value

    def rule_of(self, expr: Expr) -> Kind | None:
        if isinstance(expr, Aggregate) and expr.name in ("first", "last"):
            expr = expr.parts[0].args[0]
        return self.draft.fields[expr.field].rule if isinstance(expr, Ref | Element) else None

    def name(self, name: str) -> Typed:
        draft, path = self.draft, self.draft.path(self.scope)
        for scope in draft.indexed(name):
            if scope in path:
                return Typed(fold("+", Position(scope), draft.starts[scope]), "integer")
        places = draft.named(name)
        if any(field.id in draft.sets for field in places):
            raise ExprError(f"'{name}' is a set, not a value", f"write len({name}), or x in {name}")
        for field in reversed(places):
            if field.scope in path:
                return typed(Ref(field.id), field)
        for (
            field
        ) in places:  # beside an earlier array or repeat of the same length, the value at the same position
            for scope in path:
                alongside = (
                    draft.scopes[scope].parent == draft.scopes[field.scope].parent and field.scope < scope
                )
                if (
                    alongside
                    and draft.counts[scope] == draft.counts[field.scope]
                    and isinstance(draft.counts[scope], get_args(Expr))
                ):
                    return typed(Element(field.id, Position(scope)), field)
        if places or draft.indexed(name):
            hint = f"use a function such as max({name}), or an index: {name}[1]" if places else None
            raise OutOfReach(
                f"'{name}' belongs to another block or array, so it has no single value here", hint
            )
        raise self.unknown(name)

    def set_named(self, tree: Syntax) -> Ref | None:
        places = self.draft.named(tree.name) if isinstance(tree, Name) else []
        for field in (field for field in places if field.id in self.draft.sets):
            if field.scope in self.draft.path(self.scope):
                return Ref(field.id)
        if any(field.id in self.draft.sets for field in places):
            raise OutOfReach(f"the set '{places[0].name}' is known only in the rounds of its repeat")
        return None

    def item(self, tree: Syntax, bag: int) -> Expr:
        """What may be in the set: all are integers, or all strings."""
        value, sorts = self.resolve(tree), self.draft.sets[bag]
        sorts.add(value.kind)
        if len(sorts) > 1 or value.kind in ("decimal", "condition"):
            raise ExprError(f"the set '{self.draft.fields[bag].name}' holds either integers or strings")
        return value.expr

    def unknown(self, name: str) -> ExprError:
        if name in self.draft.declared:
            return ExprError(
                f"'{name}' is used before it is read", "read it earlier, or state this in `require`"
            )
        hint = did_you_mean(name, {*self.draft.declared, *(field.name for field in self.draft.fields)})
        if name in ("i", "j"):
            hint = f"an index is named where it runs: a[{name}=1..N], or repeat: {name}=1..N"
        elif not name.isascii():
            hint = "this name has letters that are not Latin"
        return ExprError(f"unknown name '{name}'", hint)

    def single(self, tree: Syntax) -> Typed | None:
        """The tree's value, if it has just one in this row."""
        try:
            return self.resolve(tree)
        except OutOfReach:
            return None

    def scopes_near(self, tree: Syntax) -> Iterator[int]:
        """Every scope that holds a name of the tree."""
        for name in names_in(tree):
            for scope in (*(field.scope for field in self.draft.named(name)), *self.draft.indexed(name)):
                yield from self.draft.path(scope)

    def reads(self, expr: Expr, scope: int) -> bool:
        """Whether the expression uses a value of this very scope's rows."""
        if isinstance(expr, Aggregate):
            return expr.within == scope
        if isinstance(expr, Element):
            outer = self.draft.snapshot().indexed(expr)[0].parent
            return outer == scope or any(self.reads(index, scope) for index in expr.indices)
        if isinstance(expr, Op):
            return any(self.reads(arg, scope) for arg in expr.args)
        return isinstance(expr, Ref) and self.draft.fields[expr.field].scope == scope
