"""Random descriptions: any nesting of blocks, any kind of value, and rules on rows and on columns."""

import json
import random
from contextlib import suppress

from setterkit.base.errors import SpecError
from setterkit.loader.problem import parse_spec

RULES = {
    "count": ["0..3", "1..2", "0..12", "-1..2"],
    "number": ["-9..99", "0..4", "1..1e9", "-2^63..2^63", "10^17..10^20",
               {"range": "-2..2", "decimals": "0..2"}],
    "word": [
        *({"chars": chars, "length": length} for chars in ("ab", "0я") for length in ("1..2", "1..11")),
        {"one_of": ["0", "yes", "no"]},
        {"pattern": "(ab|b)[0-1]{1,2}c?", "length": "2..5"},
        {"digits": "1..21", "signed": "true"},
    ],
    "text": [{"text": "1..5", "chars": "0a"}, {"chars": "0 a", "length": "1..4"}, {"one_of": ["a b", "0"]}],
    "alone": [{"text": "0..3", "chars": "0a"}, {"chars": " 0", "length": "0..3"},
              {"chars": "0a", "length": "0..2"}],
}  # fmt: skip
ON_NUMBERS = [
    *("sum(X) <= 150", "sum(X * Y) != 0", "max(X) - min(Y) < 90", "first(X) <= last(Y)", "len(X) < 25"),
    *("nondecreasing(X)", "distinct(X)", "permutation(X)", "count_distinct(X) < 9", "count(X > 2) < 9"),
    *("X != Y", "X <= max(X) - 1 or X > 0", "max(sum(X)) < 99", "sum(concat(X, Y)) > 3", "X[1] != 2"),
    *("decreasing(concat(X, Y))", "min(X) > 0", "sum(X) < 2^63", "prime(X) or X < 50"),
]
ON_WORDS = [
    *("distinct(X)", "nondecreasing(X)", "X != Y", "X <= Y", "first(X) != last(X)", "total_length(X) < 30"),
    *("count(X, 'a') < 9", "X != 'a'", "distinct(X, Y)", "len(X) != 2"),
]
UPDATES = [
    "C += X",
    "C -= 1",
    "C = X",
    "C = 0",
    "C = 1 + C - X",
    "C *= 2",
    "C = max(C, X)",
    "C += D",
    "C += sum(X)",
]


class Writer:
    def __init__(self, rng):
        self.rng, self.values, self.kinds = rng, {}, {}

    def name(self, kind):
        name = f"v{len(self.kinds)}"
        self.values[name], self.kinds[name] = self.rng.choice(RULES[kind]), kind
        return name

    def since(self, mark, *kinds):
        return [name for name, kind in list(self.kinds.items())[mark:] if kind in kinds]

    def fill(self, form, names):
        return form.replace("X", self.rng.choice(names)).replace("Y", self.rng.choice(names))

    def condition(self, mark):
        words = self.since(mark, "word", "text", "alone")
        if words and self.rng.random() < 0.3:
            return self.fill(self.rng.choice(ON_WORDS), words)
        return self.fill(self.rng.choice(ON_NUMBERS), self.since(mark, "count", "number") or ["1"])

    def count(self, seen):
        rng, columns = self.rng, [name for name in self.since(0, "count") if name not in seen]
        if columns and rng.random() < 0.15:
            return self.fill(rng.choice(["max(X)", "X[1]", "len(X)"]), columns)
        return self.fill(rng.choice(["X", "X", "X", "X+1", "X-Y", "2"]), seen[-3:])

    def line(self, seen, whole=True):
        rng, parts = self.rng, []
        if whole and rng.random() < 0.1:
            return self.name("alone")
        for _ in range(rng.choice([1, 1, 2, 3])):
            kind = rng.choice(["count", "count", "number", "word"])
            if rng.random() < 0.25:
                count = self.count(seen)
                parts.append(f"{self.name(kind)}[{count}]")
            else:
                parts.append(self.name(kind))
                seen += parts[-1:] * (kind == "count")
        return " ".join(parts + [self.name("text") for _ in range(rng.random() < 0.15)])

    def choice(self, seen, depth):
        entries = {}
        for key in self.rng.sample(["0", "1 | 12", "pop"], 2):
            own = list(seen)
            rest = self.line(own, whole=False) if self.rng.random() < 0.8 else ""
            entries[key] = {"lines": [rest, *self.nodes(own, depth + 1, self.rng.choice([0, 0, 1]))]}
        return entries

    def block(self, seen, depth):
        rng, mark = self.rng, len(self.kinds)
        block = {"repeat": self.count(seen)}
        if rng.random() < 0.25:
            block = {
                "until": rng.choice(["0", "0 0", "END", "END", "eof"]),
                "repeat": rng.choice(["0..4", "1..9"]),
            }
        if rng.random() < 0.1:
            ends = self.name("count"), self.name("count")
            self.values.update(dict.fromkeys(ends, "1..6"))
            return {**block, "line": " ".join(ends), "graph": rng.choice(["forest", "simple", "dag"])}
        if rng.random() < 0.3:
            block["one_of"] = self.choice(seen, depth)
        else:
            block["lines"] = self.nodes(list(seen), depth + 1, rng.choice([1, 1, 2, 3]))
        if rng.random() < 0.3:
            own, other = f"c{mark}x{depth}", f"d{mark}x{depth}"
            block["state"] = {own: self.count(seen), other: "1"}
            for target in (block, *block.get("one_of", {}).values()):
                forms = (form.replace("C", c).replace("D", d) for form, c, d in zip(
                    rng.sample(UPDATES, 2), (own, other), (other, own), strict=True))  # fmt: skip
                target["then"] = [self.fill(form, self.since(mark, "count") or seen) for form in forms][
                    : rng.randint(1, 2)
                ]
            block["require"] = f"{own} != {rng.randint(3, 9)}"
        elif rng.random() < 0.3:
            block["require"] = self.condition(mark)
        return block

    def nodes(self, seen, depth, count):
        nested = [0.7, 0.4, 0.3, 0, 0][depth]
        return [
            self.block(seen, depth) if self.rng.random() < nested else self.line(seen) for _ in range(count)
        ]

    def description(self):
        self.values["n"] = "0..14"
        found = {"input": ["n", *self.nodes(["n"], 0, self.rng.choice([1, 1, 2]))], "values": self.values}
        if self.rng.random() < 0.5:
            found["require"] = self.condition(0)
        found["subtasks"] = {"all": {"points": 1}}
        if self.rng.random() < 0.7:
            found["subtasks"]["some"] = {"points": 1, "require": self.condition(0)}
        return json.dumps(found, ensure_ascii=False)


def random_spec(seed):
    """The first legal description that the seed gives."""
    rng = random.Random(seed)
    while True:
        with suppress(SpecError):
            return parse_spec(Writer(rng).description().encode())
