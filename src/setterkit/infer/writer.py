"""A survey becomes the `input:`, `values:` and `require:` of a description."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, count

from setterkit.infer import rules, shapes
from setterkit.infer.rules import Names, is_integer, plain_or_quoted, span_text, upper_bound
from setterkit.infer.shapes import ROUND, CountFormula, Ending, LineLoop, Place, RowShape, Slot
from setterkit.infer.survey import ValueSurvey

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
    def __init__(self, survey: ValueSurvey) -> None:
        self.survey, self.layouts = survey, survey.structure.layouts
        self.names: dict[Place, str] = {}
        self.rules: dict[str, str] = {}
        self.required: list[str] = []
        self.noticed: list[str] = []  # true of every example, but too easily by chance
        self.uncounted: list[int] = []  # slots with an array that no number counts
        self.counting = shapes.counting_places(survey.structure.skeleton, self.layouts.values())
        self._name_counts()
        self.input = list(self._items(survey.structure.skeleton, {}, 0))

    def _name_counts(self) -> None:
        """Sizes get their usual letters before anything else can take them."""
        skeleton = self.survey.structure.skeleton
        cases = skeleton[-1]
        if len(skeleton) == 2 and isinstance(cases, LineLoop) and cases.body != (Slot(cases.id + 1),):
            for place in cases.rounds.places if isinstance(cases.rounds, CountFormula) else ():
                self._name(place, "cases")
        sizes, everything = set(self.counting), dict.fromkeys(self.survey.columns, "n")
        for column in self.survey.columns.values():
            if not is_integer(column, everything):
                gaps = column.length_gaps.items()
                sizes.update(place for place, gap in gaps if gap.least == gap.most == 0 and gap.largest > 1)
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

    def _text(self, found: CountFormula) -> str:
        return found.formula.format(*(self.names[place] for place in found.places))

    def _items(self, nodes: shapes.Skeleton, known: Names, depth: int) -> Iterator[str]:
        known = dict(known)
        for node in nodes:
            lines = (
                self._loop(node, known, depth)
                if isinstance(node, LineLoop)
                else self._slot(node, known, depth)
            )
            if len(lines) == 1:
                lines = [lines[0].removeprefix("line: ")]
            yield from (f"{'  ' if at else '- '}{line}" for at, line in enumerate(lines))

    def _loop(self, loop: LineLoop, known: Names, depth: int) -> list[str]:
        if isinstance(loop.rounds, Ending):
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
                    f"sum({self.names[place]}) <= {rules.number_text(self.survey.greatest_sums[place])}"
                )
        return lines

    def _slot(
        self, slot: Slot, known: dict[Place, str], depth: int, loop: LineLoop | None = None
    ) -> list[str]:
        layout = self.layouts[slot.id]
        if isinstance(layout, shapes.FreeText):
            place = Place(slot.id, 0)
            lengths = self.survey.columns[place].lengths
            self.rules[self._name(place, "text")] = f"{{text: {span_text(min(lengths), max(lengths))}}}"
            return [f"line: {self.names[place]}"]
        if isinstance(layout, shapes.KeyedRows):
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
        self, node: int, key: str, row: RowShape, known: dict[Place, str], depth: int, loop: LineLoop | None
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
        self, place: Place, known: dict[Place, str], in_array: bool, depth: int, loop: LineLoop | None
    ) -> None:
        column = self.survey.columns[place]
        if place not in self.counting and not is_integer(column, known):
            rule = rules.other_rule(column, known)
            is_row = loop and any(rule.endswith(f"length: {name}}}") for name in known.values())
            role = "array" if in_array else "single" if "decimals" in rule else "row" if is_row else "string"
            self.rules[self._name(place, role)] = rule
            return
        before = place._replace(position=place.position - 1)
        after = self.survey.pairs.get(place)
        if place not in self.names and depth and after and after.ordered and after.count >= 8:
            bound = upper_bound(column, known)
            following = place._replace(position=place.position + 1)
            alike = bound and bound == upper_bound(self.survey.columns[following], known)
            if alike and following not in self.names:
                self._name(place, "left")
                self._name(following, "right")
        name = self._name(place, "array" if in_array else "single")
        low = self.names.get(before) if name[0] == "r" else None
        relative = bool(depth or in_array) and (place not in self.counting or loop is not None)
        self.rules.setdefault(name, rules.integer_rule(column, known, relative, low))
        if not in_array and not loop:
            known[place] = name
        if depth != bool(loop):  # the traits below are of a column that stands right in the file
            return
        if "permutation" in column.traits and column.longest_run >= 5:
            self.required.append(f"permutation({name})")
        elif column.longest_run >= 8 and name[0] not in "uv" and column.low != column.high:
            crowded = column.longest_run**2 > 4 * ((column.high or 0) - (column.low or 0))
            traits = [trait for trait in _TRAITS[: 2 + crowded] if trait in column.traits]
            self.noticed += (f"{trait}({name})" for trait in traits[:1])

    def _edges(self, node: int, row: RowShape, known: Names, loop: LineLoop) -> str | None:
        """Names and bounds the ends of a list of edges, if the row is one; returns its `graph:` word."""
        ends = Place(node, 0), Place(node, 1)
        pairs = self.survey.pairs.get(ends[0])
        if not pairs or not pairs.unequal or len(row.parts) > 4 or self.names.keys() & ends:
            return None
        columns = [self.survey.columns[end] for end in ends]
        if not all(is_integer(column, known) for column in columns):
            return None
        low = min(int(column.low or 0) for column in columns)
        gaps = [dict(column.value_gaps.items()) for column in columns]
        rounds = loop.rounds
        sized = rounds.places[:1] if isinstance(rounds, CountFormula) and rounds.formula == "{0}-1" else ()
        bounds = [bound[0] for column in columns if (bound := upper_bound(column, known))]
        for nodes in (*sized, *bounds) if low in (0, 1) else ():
            if all(nodes in gap and gap[nodes].most <= low - 1 for gap in gaps):
                simple = pairs.simple and pairs.chance >= 3
                word = "tree" if pairs.forest and nodes in sized else "simple" if simple else None
                if word or not pairs.ordered:
                    for end, role in zip(ends, ("from", "to"), strict=True):
                        self.rules[self._name(end, role)] = f"{low}..{self.names[nodes]}{'-1' * (1 - low)}"
                    if len(row.parts) == 3:
                        self._name(Place(node, 2), "weight")
                return word
        return None

    def _are_parents(self, place: Place, extent: CountFormula | Ending) -> bool:
        column = self.survey.columns.get(place)
        if (
            not column
            or not column.integers
            or not isinstance(extent, CountFormula)
            or extent.formula != "{0}-1"
        ):
            return False
        layout = self.layouts[place.node]
        alone = isinstance(layout, RowShape) and len(layout.parts) == 1 == layout.parts[0].width
        low, high = column.low, column.high or 0
        reaches = low is not None and low in (0, 1) and column.over_index <= low - 1 and high > low + 1
        return alone and reaches and column.longest_run >= 3 and place not in self.names

    def _parents(self, place: Place, owner: int, extent: CountFormula | Ending) -> str:
        assert isinstance(extent, CountFormula)
        low, size = self.survey.columns[place].low, self.names[extent.places[0]]
        index = self._name(Place(owner, ROUND), "index")
        self.rules[self._name(place, "parent")] = f"{low}..{index}-1"
        return f"{index}=2..{size}" if low else f"{index}=1..{size}-1"


def _line_text(line: str) -> str:
    return line or '""'
