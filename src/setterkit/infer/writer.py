"""A survey becomes the `input:`, `values:` and `require:` of a description."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count

from setterkit.infer.rules import (
    Names,
    integer_rule,
    is_integer,
    number_text,
    other_rule,
    plain_or_quoted,
    span_text,
    upper_bound,
)
from setterkit.infer.shapes import (
    ROUND,
    Count,
    FreeText,
    Loop,
    Place,
    Row,
    Skeleton,
    Slot,
    Typed,
    Until,
    nodes_of,
)
from setterkit.infer.survey import Survey

# The names to try first for each role.
_NAMES = {
    "cases": "T",
    "count": "n m k q",
    "own count": "k c",
    "single": "x y z c d e f g h",
    "array": "a b c d",
    "string": "s t",
    "row": "row",
    "text": "text",
    "index": "i j",
    "from": "u",
    "to": "v",
    "weight": "w",
    "left": "l",
    "right": "r",
    "parent": "p",
}
_TRAITS = ("increasing", "nondecreasing", "distinct")


class Writer:
    def __init__(self, survey: Survey) -> None:
        self.survey, self.layouts = survey, survey.structure.layouts
        self.names: dict[Place, str] = {}
        self.rules: dict[str, str] = {}
        self.required: list[str] = []
        self.noticed: list[str] = []  # true of every example, but too easily by chance
        self.uncounted: list[int] = []  # slots with an array that no number counts
        self.counting = {place for found in self._counts() for place in found.places}
        self._name_counts()
        self.input = list(self._items(survey.structure.skeleton, {}, 0))

    def _counts(self) -> Iterator[Count]:
        for node in nodes_of(self.survey.structure.skeleton):
            if isinstance(node, Loop):
                yield from [node.rounds] if isinstance(node.rounds, Count) else []
                continue
            layout = self.layouts[node.id]
            rows = [row for _, row in layout.rows] if isinstance(layout, Typed) else [layout]
            yield from (
                part.length for row in rows if isinstance(row, Row) for part in row.parts if part.length
            )

    def _name_counts(self) -> None:
        """Sizes get their usual letters before anything else can take them."""
        skeleton = self.survey.structure.skeleton
        if (
            len(skeleton) == 2
            and isinstance(cases := skeleton[1], Loop)
            and cases.body != (Slot(cases.id + 1),)
        ):
            for place in cases.rounds.places if isinstance(cases.rounds, Count) else ():
                self._name(place, "cases")
        sizes, everything = set(self.counting), dict.fromkeys(self.survey.columns, "n")
        for column in self.survey.columns.values():
            if not is_integer(column, everything):
                sizes.update(
                    p
                    for p, gap in column.length_gaps.items()
                    if gap.least == gap.most == 0 and gap.largest > 1
                )
            elif column.count > self.survey.files and (bound := upper_bound(column, everything)):
                sizes.add(bound[0])
        for place in sorted(sizes & (self.counting | self.survey.columns.keys())):
            self._name(place, "index" if place.position == ROUND else "count")

    def _name(self, place: Place, role: str) -> str:
        if place not in self.names:
            letters = _NAMES[role].split()
            options = chain(letters, (f"{letters[0]}{number}" for number in count(2)))
            self.names[place] = next(name for name in options if name not in self.names.values())
        return self.names[place]

    def _text(self, found: Count) -> str:
        return found.formula.format(*(self.names[place] for place in found.places))

    def _items(self, nodes: Skeleton, known: Names, depth: int) -> Iterator[str]:
        known = dict(known)
        for node in nodes:
            lines = (
                self._loop(node, known, depth) if isinstance(node, Loop) else self._slot(node, known, depth)
            )
            if len(lines) == 1:
                lines = [lines[0].removeprefix("line: ")]
            yield from (f"{'  ' if at else '- '}{line}" for at, line in enumerate(lines))

    def _loop(self, loop: Loop, known: Names, depth: int) -> list[str]:
        if isinstance(loop.rounds, Until):
            seen = self.survey.rounds[loop.id]
            head = [
                f"until: {plain_or_quoted(loop.rounds.sentinel or 'eof')}",
                f"repeat: {span_text(min(seen), max(seen))}  # guess",
            ]
        else:
            head = [f"repeat: {self._text(loop.rounds)}"]
            if index := self.names.get(Place(loop.id, ROUND)):
                head = [f"repeat: {index}=1..{self._text(loop.rounds)}"]
        if len(loop.body) == 1 and isinstance(loop.body[0], Slot):
            if self._are_parents(Place(loop.body[0].id, 0), loop.rounds):
                head = [f"repeat: {self._parents(Place(loop.body[0].id, 0), loop.id, loop.rounds)}"]
            return head + self._slot(loop.body[0], dict(known), depth + 1, loop)
        lines = [*head, "lines:", *(f"  {line}" for line in self._items(loop.body, known, depth + 1))]
        for place in sorted(self.counting):
            if not depth and Slot(place.node) in loop.body and place.position != ROUND and not place.key:
                self.required.append(
                    f"sum({self.names[place]}) <= {number_text(self.survey.greatest_sums[place])}"
                )
        return lines

    def _slot(self, slot: Slot, known: dict[Place, str], depth: int, loop: Loop | None = None) -> list[str]:
        layout = self.layouts[slot.id]
        if isinstance(layout, FreeText):
            place = Place(slot.id, 0)
            lengths = self.survey.columns[place].lengths
            self.rules[self._name(place, "text")] = f"{{text: {span_text(min(lengths), max(lengths))}}}"
            return [f"line: {self.names[place]}"]
        if isinstance(layout, Typed):
            entries = []
            for key, row in layout.rows:
                if any(part.length and Place(slot.id, 0, key) in part.length.places for part in row.parts):
                    self.names[Place(slot.id, 0, key)] = key
                line = " ".join(self._row(slot.id, key, row, dict(known), depth, loop)[0])
                entries.append(f"  {plain_or_quoted(key)}: {_line_text(line)}")
            return ["one_of:", *entries]
        parts, graph = self._row(slot.id, "", layout, known, depth, loop)
        return [f"line: {_line_text(' '.join(parts))}", *([f"graph: {graph}  # guess"] if graph else [])]

    def _row(
        self, node: int, key: str, row: Row, known: dict[Place, str], depth: int, loop: Loop | None
    ) -> tuple[list[str], str | None]:
        graph = self._edges(node, row, known, loop) if loop and not key and row.plain else None
        parts, position = [], bool(key) + 0
        for part in row.parts[position:]:
            places = [Place(node, position + turn, key) for turn in range(part.width)]
            position += part.width
            if part.length and len(row.parts) == 1 and not loop and self._are_parents(places[0], part.length):
                extent, graph = self._parents(places[0], node, part.length), "tree"
            else:
                extent = self._text(part.length) if part.length else ""
                if part.length and not part.length.places and not loop:
                    self.uncounted.append(node)
            for place in places:
                self._value(place, known, bool(part.length), depth, loop)
            names = " ".join(self.names[place] for place in places)
            parts.append(
                names if not extent else f"({names})[{extent}]" if part.width > 1 else f"{names}[{extent}]"
            )
        if loop and self.rules.get(self.names.get(Place(node, 0), ""), "").endswith(("i-1", "j-1")):
            graph = "tree" if len(row.parts) == 1 else None
        return parts, graph

    def _value(
        self, place: Place, known: dict[Place, str], in_array: bool, depth: int, loop: Loop | None
    ) -> None:
        column = self.survey.columns[place]
        if place not in self.counting and not is_integer(column, known):
            rule = other_rule(column, known)
            is_row = loop and any(rule.endswith(f"length: {name}}}") for name in known.values())
            role = "array" if in_array else "single" if "decimals" in rule else "row" if is_row else "string"
            self.rules[self._name(place, role)] = rule
            return
        before = place._replace(position=place.position - 1)
        after = self.survey.pairs.get(place)
        if place not in self.names and depth and after and after.ordered and after.count >= 8:
            bound = upper_bound(column, known)
            following = place._replace(position=place.position + 1)
            if (
                bound
                and bound == upper_bound(self.survey.columns[following], known)
                and following not in self.names
            ):
                self._name(place, "left")
                self._name(following, "right")
        name = self._name(place, "array" if in_array else "single")
        low = self.names.get(before) if name[0] == "r" else None
        relative = bool(depth or in_array) and (place not in self.counting or loop is not None)
        self.rules.setdefault(name, integer_rule(column, known, relative, low))
        if not in_array and not loop:
            known[place] = name
        if "permutation" in column.traits and column.longest_run >= 5 and not depth - bool(loop):
            self.required.append(f"permutation({name})")
        elif (
            column.longest_run >= 8
            and not depth - bool(loop)
            and name[0] not in "uv"
            and column.low != column.high
        ):
            crowded = column.longest_run**2 > 4 * ((column.high or 0) - (column.low or 0))
            self.noticed += [
                f"{trait}({name})" for trait in _TRAITS[: 2 + crowded] if trait in column.traits
            ][:1]

    def _edges(self, node: int, row: Row, known: Names, loop: Loop) -> str | None:
        """Names and bounds the ends of a list of edges, if the row is one; returns its `graph:` word."""
        ends = Place(node, 0), Place(node, 1)
        pairs, columns = self.survey.pairs.get(ends[0]), [self.survey.columns.get(end) for end in ends]
        if (
            not pairs
            or not pairs.unequal
            or len(row.parts) > 4
            or ends[0] in self.names
            or ends[1] in self.names
        ):
            return None
        if not all(column and is_integer(column, known) for column in columns):
            return None
        low = min(int(column.low or 0) for column in columns if column)
        gaps = [dict(column.value_gaps.items()) for column in columns if column]
        sized = (
            loop.rounds.places[:1]
            if isinstance(loop.rounds, Count) and loop.rounds.formula == "{0}-1"
            else ()
        )
        bounds = [bound[0] for column in columns if column and (bound := upper_bound(column, known))]
        for nodes in (*sized, *bounds) if low in (0, 1) else ():
            if all(nodes in gap and gap[nodes].most <= low - 1 for gap in gaps):
                word = (
                    "tree"
                    if pairs.forest and nodes in sized
                    else "simple"
                    if pairs.simple and pairs.chance >= 3
                    else None
                )
                if word or not pairs.ordered:
                    for end, role in zip(ends, ("from", "to"), strict=True):
                        self.rules[self._name(end, role)] = f"{low}..{self.names[nodes]}{'-1' * (1 - low)}"
                    if len(row.parts) == 3:
                        self._name(Place(node, 2), "weight")
                return word
        return None

    def _are_parents(self, place: Place, extent: Count | Until) -> bool:
        column = self.survey.columns.get(place)
        if not column or not column.integers or not isinstance(extent, Count) or extent.formula != "{0}-1":
            return False
        layout = self.layouts[place.node]
        alone = isinstance(layout, Row) and len(layout.parts) == 1 == layout.parts[0].width
        reaches = (
            column.low in (0, 1)
            and column.over_index <= column.low - 1
            and (column.high or 0) > column.low + 1
        )
        return alone and reaches and column.longest_run >= 3 and place not in self.names

    def _parents(self, place: Place, owner: int, extent: Count | Until) -> str:
        assert isinstance(extent, Count)
        low, size = self.survey.columns[place].low, self.names[extent.places[0]]
        index = self._name(Place(owner, ROUND), "index")
        self.rules[self._name(place, "parent")] = f"{low}..{index}-1"
        return f"{index}=2..{size}" if low else f"{index}=1..{size}-1"


def _line_text(line: str) -> str:
    return line or '""'
