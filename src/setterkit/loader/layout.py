"""The list under `input:` or `output:` becomes a format: its lines, blocks, graphs and conditions."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from setterkit.base.errors import SpecError, did_you_mean
from setterkit.kinds.integer import Integer
from setterkit.kinds.word import Word
from setterkit.loader.defined import definedness
from setterkit.loader.document import Document, Place
from setterkit.loader.draft import Draft
from setterkit.loader.graphs import build_graph
from setterkit.loader.open_arrays import limited
from setterkit.loader.parse import KEYWORDS, NAME, Call, ExprError, Name, fold, parse, parse_range
from setterkit.loader.points import point_rules
from setterkit.loader.resolve import resolve_condition, resolve_item, resolve_number
from setterkit.loader.rules import ValueSite, build_rule, narrow_rule
from setterkit.loader.sections import Section, blame, each
from setterkit.model.expr import Const, Expr, Ref, fields_in
from setterkit.model.format import (
    ROOT,
    Array,
    Choice,
    Condition,
    Entry,
    Format,
    Graph,
    Hook,
    Line,
    Node,
    Repeat,
    Until,
    Update,
)
from setterkit.model.kind import UNBOUNDED

_PART = re.compile(rf"(?:({NAME})|\( *({NAME}(?: +{NAME})*) *\))(?:\[((?:[^\[\]]|\[[^\[\]]*\])+)\])?(?: +|$)")
_BODIES = ("line", "lines", "one_of")


class FormatBuilder:
    """Builds one format. `narrowings` are applied in turn; `problem` is the draft built without them."""

    def __init__(
        self,
        document: Document,
        narrowings: Sequence[Section] = (),
        problem: Draft | None = None,
        inputs: Draft | None = None,
    ) -> None:
        self.document = document
        self.sections = [(section, section.rules()) for section in (Section(document, ()), *narrowings)]
        self.draft = Draft(document.source, frozenset(self.sections[0][1]), inputs, problem)
        self.conditions: list[Condition] = []
        self.graphs: list[Graph] = []
        self.hooks: list[Hook] = []

    def body(self, key: str) -> tuple[Node, ...]:
        nodes = self.items(self.document.data[key], (key,), ROOT)
        self.check_ending(nodes, last=True)
        return nodes

    def finish(self, body: tuple[Node, ...]) -> Format:
        draft = self.draft
        parts = tuple(self.conditions), tuple(self.graphs), tuple(self.hooks), tuple(draft.given)
        fmt = Format(draft.source, body, tuple(draft.scopes), tuple(draft.fields), *parts)
        fmt = limited(draft, fmt)
        return replace(fmt, conditions=(*dict.fromkeys(definedness(draft, fmt)), *fmt.conditions))

    def check_ending(self, body: tuple[Node, ...], last: bool) -> None:
        for node in body:
            final = last and node is body[-1]
            if isinstance(node, Repeat):
                if isinstance(node.count, Until) and node.count.sentinel is None and not final:
                    message = "a block that runs until the end of the file must come last"
                    raise SpecError(message, self.document.source, node.line)
                self.check_ending(node.body, last=False)
            elif isinstance(node, Choice):
                for entry in node.entries:
                    self.check_ending(entry.body, final)

    def require(self, document: Document, path: Place, text: str, scope: int, when: bool = False) -> None:
        with blame(document, path):
            for home, test in resolve_condition(self.draft, parse(text), scope):
                self.conditions.append(
                    Condition(home, test, text, document.line(*path), "when" if when else "require")
                )

    def items(self, items: list[Any], path: Place, scope: int, first: int = 0) -> tuple[Node, ...]:
        return tuple(
            node for at in range(first, len(items)) for node in self.item(items[at], (*path, at), scope)
        )

    def item(self, item: Any, path: Place, scope: int) -> tuple[Node, ...]:
        if isinstance(item, str):
            return (self.line(item, path, scope),)
        if sum(key in item for key in _BODIES) != 1:
            hint = "check the indentation: they line up with `repeat`"
            raise self.document.error(path, "a block needs exactly one of `line`, `lines` and `one_of`", hint)
        if "key" in item and "one_of" not in item:
            raise self.document.error(
                (*path, "key"), "`key` names the first token of a `one_of`, and there is none here"
            )
        if "repeat" in item or "until" in item:
            return (self.repeat(item, path, scope),)
        for key in ("state", "then"):
            if key in item:
                raise self.document.error((*path, key), f"`{key}` belongs on a `repeat`")
        nodes = self.contents(item, path, scope, None)
        self.constraints(item, path, scope, nodes, None)
        return nodes

    def contents(
        self, item: dict[str, Any], path: Place, scope: int, updates: list[Update] | None
    ) -> tuple[Node, ...]:
        if "line" in item:
            return (self.line(item["line"], (*path, "line"), scope),)
        if "lines" in item:
            return self.items(item["lines"], (*path, "lines"), scope)
        return (self.choice(item, path, scope, updates),)

    def constraints(
        self, item: dict[str, Any], path: Place, scope: int, nodes: tuple[Node, ...], rounds: int | None
    ) -> None:
        for key in ("nodes", "edge"):
            if key in item and "graph" not in item:
                raise self.document.error(
                    (*path, key), f"`{key}` belongs to a `graph`, and there is none here"
                )
        if "graph" in item:
            with blame(self.document, (*path, "graph")):
                self.graphs.append(
                    build_graph(self.draft, item, nodes, rounds, self.document.line(*path, "graph"))
                )
        if "points" in item:
            with blame(self.document, (*path, "points")):
                line = self.document.line(*path, "points")
                self.conditions += point_rules(self.draft, item["points"], nodes[0], rounds, line)
        for place, text in each(item, path, "require"):
            self.require(self.document, place, text, scope)

    def repeat(self, item: dict[str, Any], path: Place, parent: int) -> Repeat:
        draft = self.draft
        with blame(self.document, (*path, "repeat")):
            count: Expr | Until
            start: Expr
            if "until" in item:
                count, start, index = self.until(item, parent), Const(1), None
            else:
                count, start, index = self.extent(item["repeat"], parent)
            scope = draft.add_scope(parent, "repeat", count, start, index)
            self.pair_with_input(scope)
        counters = []
        for name, text in item.get("state", {}).items():
            with blame(self.document, (*path, "state", name)):
                if not re.fullmatch(NAME, name) or name in draft.declared or name in KEYWORDS:
                    raise ExprError(f"'{name}' cannot name a counter", "give it a name that no value has")
                is_set = text == "set" and not draft.named("set")
                first = Const(0) if is_set else resolve_number(draft, parse(text), parent, whole=True)
                if is_set:
                    draft.sets[len(draft.fields)] = set()
                counters.append(
                    (
                        draft.add_field(
                            name, scope, Integer(), "counter", self.document.line(*path, "state", name)
                        ),
                        first,
                    )
                )
        updates: list[Update] = []
        body = self.contents(item, path, scope, updates)
        updates += self.updates(item, path, scope, scope)
        for bag in (own for own, _ in counters if own in draft.sets):
            name, scopes = draft.fields[bag].name, [u.scope for u in updates if u.counter == bag]
            with blame(self.document, (*path, "state", name)):
                if not any(update.adds for update in updates if update.counter == bag):
                    raise ExprError(f"nothing is ever put into the set '{name}'", f"add `then: {name} += x`")
                if scope in scopes and len(scopes) > 1:
                    raise ExprError(
                        f"both the repeat and an entry change '{name}'", "change it in each entry"
                    )
        self.constraints(item, path, scope, body, scope)
        return Repeat(scope, body, count, start, tuple(counters), tuple(updates), self.document.line(*path))

    def pair_with_input(self, scope: int) -> None:
        """An output's repeat that has the count of an input's repeat sees that repeat's values,
        round for round.
        """
        draft, inputs = self.draft, self.draft.inputs
        for given in draft.given if inputs else ():
            if (
                inputs
                and Ref(given.field) == draft.counts[scope]
                and draft.scopes[scope].parent in draft.twins
            ):
                for other in inputs.scopes:
                    beside = (
                        other.kind == "repeat" and other.parent == draft.twins[draft.scopes[scope].parent]
                    )
                    if beside and inputs.counts[other.id] == given.value:
                        draft.twins.setdefault(scope, other.id)

    def extent(self, text: str, scope: int) -> tuple[Expr, Expr, str | None]:
        """`N`, `1..N` or `i=1..N`: the count, the first index and the index's name."""
        match = re.fullmatch(rf" *({NAME}) *=(?!=)(.*)", text)
        span = match[2] if match else text
        low, high = parse_range(span)
        if low is None or high is None or (match and ".." not in span):
            raise ExprError(f"'{text}' needs a first and a last index", "write N, or i=1..N")
        last = self.countable(resolve_number(self.draft, high, scope, whole=True))
        start: Expr
        if ".." not in span:
            count, start = last, Const(1)
        elif match is None and isinstance(low, Const) and isinstance(high, Const):
            raise ExprError(
                f"'{text}' is not a count",
                "read the count first, or use `until`; to name an index write i=1..N",
            )
        else:
            start = self.countable(resolve_number(self.draft, low, scope, whole=True))
            count = fold("+", fold("-", last, start), Const(1))
        if (self.draft.intervals.of(count)[1] or 0) < 0:
            raise ExprError(f"the count of '{text}' is always negative")
        return count, start, match[1] if match else None

    def countable(self, expr: Expr) -> Expr:
        for field in fields_in(expr):
            if self.draft.fields[field].role == "counter":
                name = self.draft.fields[field].name
                raise ExprError(
                    f"a count cannot use the counter '{name}'",
                    f"read a count from the file, with `{name}` as its bound",
                )
        return expr

    def until(self, item: dict[str, Any], scope: int) -> Until:
        low, high = parse_range(item.get("repeat", ".."))
        if high is None and self.draft.inputs is None:
            raise ExprError("`until` needs a limit on the rounds", "add `repeat: 1..100` beside it")
        sentinel = " ".join(item["until"].split())
        if not sentinel or not sentinel.isprintable():
            raise ExprError("`until` takes the closing line, or eof")
        fewest, most = (
            self.countable(resolve_number(self.draft, side, scope, whole=True))
            for side in (low or Const(0), high or Const(UNBOUNDED))
        )
        if isinstance(most, Const) and (self.draft.intervals.of(fold("-", most, fewest))[1] or 0) < 0:
            raise ExprError("the range of rounds is empty", "the lower bound comes first")
        return Until(None if sentinel.lower() == "eof" else sentinel, fewest, most)

    def updates(self, item: dict[str, Any], path: Place, scope: int, repeat: int) -> list[Update]:
        updates: list[Update] = []
        for place, text in each(item, path, "then"):
            with blame(self.document, place):
                match = re.fullmatch(rf" *({NAME}) *([-+*]?)=(?!=)(.+)", text)
                if not match:
                    raise ExprError(f"'{text}' is not an update", "write size += 1, size -= k or size = 0")
                counters = {
                    f.name: f.id for f in self.draft.fields if f.role == "counter" and f.scope == repeat
                }
                if match[1] not in counters:
                    hint = did_you_mean(match[1], counters) or f"add `state: {{{match[1]}: 0}}` to the repeat"
                    raise ExprError(f"'{match[1]}' is not a counter of this repeat", hint)
                if any(update.counter == counters[match[1]] for update in updates):
                    raise ExprError(f"'{match[1]}' is updated twice", "join the two updates")
                own, tree = counters[match[1]], parse(match[3])
                if own not in self.draft.sets:
                    tree = Call(match[2], (Name(match[1]), tree)) if match[2] else tree
                    new = Update(own, resolve_number(self.draft, tree, scope, whole=True), scope)
                elif match[2] in ("+", "-"):
                    size = fold(match[2], Ref(own), Const(1))
                    new = Update(
                        own, size, scope, resolve_item(self.draft, tree, scope, own), match[2] == "+"
                    )
                else:
                    raise ExprError(f"'{match[1]}' is a set", f"write {match[1]} += x, or {match[1]} -= x")
                for used in (self.draft.fields[field] for field in sorted(fields_in(new.item or new.value))):
                    if used.role == "counter" and repeat in self.draft.path(used.scope)[:-1]:
                        raise ExprError(
                            f"an update cannot use '{used.name}', the counter of a repeat inside this one",
                            "use the values that it counts, as in `total += sum(x)`",
                        )
                updates.append(new)
        return updates

    def choice(self, item: dict[str, Any], path: Place, parent: int, updates: list[Update] | None) -> Choice:
        entries: list[Entry] = []
        for written, value in item["one_of"].items():
            place = (*path, "one_of", written)
            keys = (
                tuple(dict.fromkeys(key.strip() for key in written.split("|"))) if written != "|" else ("|",)
            )
            entry = value if isinstance(value, dict) else {"line": value}
            with blame(self.document, place):
                for key in keys:
                    if not key or " " in key:
                        raise ExprError(
                            f"'{written}' is not a key", "a key is one token; several are written 0 | 1"
                        )
                    if any(key in other.keys for other in entries):
                        raise ExprError(f"the key '{key}' has two entries", "keep one")
                if "line" in entry and "lines" in entry:
                    raise ExprError("an entry has `line` or `lines`, not both")
                first = entry["lines"][0] if "lines" in entry else entry.get("line", "")
                if not isinstance(first, str):
                    raise ExprError(
                        "an entry's `lines` start with the rest of the key's line",
                        'write "" if the key stands alone',
                    )
                scope = self.draft.add_scope(parent, "entry")
                self.draft.choices[scope] = entries[0].scope if entries else scope
                name = item.get("key", "kind")
                if not re.fullmatch(NAME, name) or name in KEYWORDS or name in self.draft.declared:
                    raise ExprError(
                        f"'{name}' cannot name the first token: its rule is the list of keys",
                        "choose another name with `key:`",
                    )
                key_field = self.draft.add_field(
                    name, scope, Word.among(keys), "key", self.document.line(*place)
                )
            head = self.line(first, (*place, "line"), scope, key_field)
            rest = self.items(entry["lines"], (*place, "lines"), scope, first=1) if "lines" in entry else ()
            for key in ("when", "require"):
                for at, text in each(entry, place, key):
                    self.require(self.document, at, text, scope, when=key == "when")
            if "then" in entry and updates is None:
                raise self.document.error(
                    (*place, "then"), "`then` needs the `one_of` to stand right on a repeat with `state`"
                )
            if updates is not None:
                updates += self.updates(entry, place, scope, parent)
            entries.append(Entry(scope, key_field, keys, (head, *rest)))
        return Choice(tuple(entries))

    def line(self, text: str, path: Place, scope: int, key: int | None = None) -> Line:
        text = text.strip()
        parts: list[int | Array] = [] if key is None else [key]
        at = 0
        if re.search(r" (\.\.\.?|…)( |$)", re.sub(r"\[.*\]", "", text)):
            raise self.document.error(
                path, f"cannot read the dots in the line '{text}'", "write n values on one line as `a[n]`"
            )
        while at < len(text):
            match = _PART.match(text, at)
            if not match or (match[2] and not match[3]):
                hint = (
                    "a line lists names, one space apart: `n m`, "
                    "`k a[k]`, `(x y)[n]`; a grid is a `repeat` of rows"
                )
                raise self.document.error(
                    path, f"cannot read the line '{text}' from '{text[at : at + 20]}' on", hint
                )
            names, alone, at = (match[1] or match[2]).split(), not parts, match.end()
            if match[3] is None:
                parts.append(
                    self.field(
                        ValueSite(self.draft, names[0], scope, at == len(text), alone and at == len(text)),
                        path,
                    )
                )
                continue
            with blame(self.document, path):
                count: Expr | Until
                if match[3].strip() != "*":
                    count, start, index = self.extent(match[3], scope)
                elif at < len(text):
                    raise ExprError(f"'{names[0]}[*]' takes the rest of its line, so it must come last")
                else:
                    count, start, index = Until(None, Const(0), Const(UNBOUNDED)), Const(1), None
                inner = self.draft.add_scope(scope, "array", count, start, index)
            fields = tuple(
                self.field(ValueSite(self.draft, name, inner, False, False), path) for name in names
            )
            parts.append(Array(inner, fields, count, start))
        return Line(tuple(parts), text if key is None else f"{self.draft.fields[key].name} {text}".strip())

    def field(self, site: ValueSite, path: Place) -> int:
        keys = self.sections[0][1]
        if site.name not in keys:
            unread = keys.keys() - {field.name for field in self.draft.fields}
            hint = did_you_mean(site.name, unread) or f"add `{site.name}: 1..100` under `values`"
            raise self.document.error(path, f"'{site.name}' has no rule", hint)
        if self.draft.inputs is not None and self.draft.inputs.named(site.name):
            raise self.document.error(
                path, f"'{site.name}' is a name of the input", "give the output's value another"
            )
        place: Place = ("values", keys[site.name])
        with blame(self.document, place):
            rows = [self.draft.intervals.rows(scope)[0] for scope in self.draft.path(site.scope)[1:]]
            optional = self.draft.problem is not None and 0 in rows
            rule = build_rule(replace(site, optional=optional), self.document.data["values"][keys[site.name]])
        for section, narrowed in self.sections[1:]:
            if site.name in narrowed:
                with blame(section.document, (*section.path, "values", narrowed[site.name])):
                    rule = narrow_rule(
                        site, rule, section.data["values"][narrowed[site.name]], self.draft.problem
                    )
        with blame(self.document, path):
            return self.draft.add_field(site.name, site.scope, rule, "value", self.document.line(*place))
