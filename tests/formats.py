"""Descriptions that between them use the whole language, and inputs for them that are often valid."""

import math
import random
from decimal import Decimal
from fractions import Fraction
from functools import cache

from setterkit.loader.problem import parse_spec
from setterkit.model.format import Choice, Line, Until
from setterkit.model.scalar import Frame, compile_expr

DESCRIPTIONS = {
    "array": """
input: [n, "a[n]"]
values: {n: 0..9, a: -1e9..1e9}
subtasks: {small: {values: {a: -5..}}, sorted: {require: nondecreasing(a)}, few: {values: {n: ..2}}}
""",
    "huge": """
input: [n, "a[n]", "b[n]"]
values: {n: 1..4, a: -2^63-1..2^63, b: 10^17..10^20}
require: [sum(a) <= 2^64, "sum(a * b) > -10^39"]
subtasks: {word: {require: "max(abs(a)) < 2^63"}, pairs: {require: "a + b < 2^63"}}
""",
    "grid": """
input: [h w, {repeat: h, line: row}]
values: {h w: 1..4, row: {chars: "c.әі", length: w}}
require: ["count(row, 'c') >= 1"]
subtasks: {plain: {values: {row: {chars: "c."}}}, unique: {require: distinct(row)}}
""",
    "cases": """
input:
  - T
  - repeat: T
    lines:
      - N Q
      - a[N]
      - {repeat: N-1, line: u v, graph: tree}
      - repeat: Q
        one_of: {1: p x, 2 | 3: l r, "?": ""}
values: {T: 1..3, N: 1..3, Q: 0..3, a x: -99..99, u v p l: 1..N, r: l..N}
require: [sum(N) <= 7]
subtasks: {asks: {require: "count(kind, 1) == 0"}, points: {require: l == r}}
""",
    "ragged": """
input: [n, {repeat: i=1..n, line: "k (x y)[k] z", require: "distinct(x, y)"}]
values: {n: 0..5, k: 0..3, x y: 1..i+1, z: {range: -20..20, multiple_of: 5, not: [0, k]}}
subtasks: {rising: {require: increasing(z)}}
""",
    "stack": """
input:
  - q
  - repeat: q
    state: {size: 0, top: 1}
    one_of:
      push: {line: x, then: [size += 1, top = x]}
      pop: {when: size > 0, then: size -= 1}
values: {q: 1..4, x: 1..3}
subtasks: {climbing: {require: x >= top}}
""",
    "running": """
input: [n, {repeat: n, line: d, state: {level: n}, then: level += d, require: level + d >= 0}]
values: {n: 1..6, d: -3..3}
""",
    "decimals": """
input: [n, {repeat: n, line: x y z}]
values:
  n: 1..4
  x: {range: -100..100, decimals: 0..3}
  y: {range: x..100.5, decimals: 3}
  z: {range: -1e12..1e12, decimals: 1..9}
require: ["sum(x * y) / 3 < 5000"]
subtasks: {whole: {values: {x: {decimals: 0}}}}
""",
    "words": r"""
input: [n, {repeat: n, line: answer date big coin}, note]
values:
  n: 1..3
  answer: {one_of: [yes, no]}
  date: {pattern: '[0-3][0-9]/(0[1-9]|1[0-2])'}
  big: {digits: 1..25, signed: true}
  coin: {one_of: [1, 5, 10]}
  note: {text: 0..6, chars: "ab"}
subtasks: {agreed: {values: {answer: {one_of: [yes]}}}, positive: {require: big > 0}}
""",
    "sentinel": """
input:
  - {until: 0 0, repeat: 1..3, lines: [n m, {repeat: m, line: u v, graph: dag}]}
  - {until: eof, repeat: 0..3, line: s}
values: {n: 2..5, m: 0..2, u v: 1..n, s: {chars: ab, length: 1..3}}
""",
    "graphs": """
input:
  - n m
  - {repeat: m, line: u v, graph: simple connected}
  - {repeat: m-1, line: u v, graph: bipartite}
  - {line: "p[i=1..n]", graph: forest, nodes: 1..n}
values: {n: 1..3, m: n-1..n, u v: 1..n, p: 0..n}
""",
    "indices": """
input: [n, "p[i=1..n]", "b[n]", s, {repeat: sum(b), line: at}]
values: {n: 1..3, p: 1..n, b: 0..p, s: {chars: xy, length: n}, at: 1..len(s)}
subtasks:
  shuffled: {require: [permutation(p), "p[i] != i"]}
  marked: {require: "s[at] == 'x' or p[at] >= p[at-1]"}
  apart: {require: "distinct(concat(p, b))", includes: shuffled}
""",
}


@cache
def spec_of(name):
    return parse_spec(DESCRIPTIONS[name].encode())


def attempt(fmt, rng):
    """Follows the layout and the simple bounds; conditions and graphs hold only by luck."""
    frame, lines = Frame(fmt), []

    def value(expr):
        return compile_expr(fmt, expr)(frame) or 0

    def between(low, high):
        low, high = math.ceil(low), math.floor(high)
        near = [x + d for x in (low, high, 0, 2**63, -(2**63), 10**18, 10**19) for d in (-1, 0, 1)]
        near = [x for x in near if low <= x <= high]
        return rng.choice(near) if near and rng.random() < 0.4 else rng.randint(low, max(low, high))

    def draw(rule):
        if rule.whole:
            step = value(rule.multiple_of) if rule.multiple_of else 1
            return rng.choice(
                rule.choices
                or [step * between(Fraction(value(rule.low), step), Fraction(value(rule.high), step))]
            )
        if rule.fractional:
            places = rng.randint(rule.min_places, rule.max_places)
            return Decimal(
                f"{between(value(rule.low) * 10**places, value(rule.high) * 10**places)}e-{places}"
            )
        length = between(value(rule.low), value(rule.high))
        if rule.numeral:
            return str(rng.randrange(10 ** (length - 1), 10**length) * rng.choice([1, -1]))
        if rule.automaton:
            text, state = "", 0
            while state not in rule.automaton.accepting:
                chars, state = rng.choice(rule.automaton.moves[state])
                text += rng.choice(chars)
            return text
        text = "".join(rng.choices(rule.chars[: rng.randint(2, 4)], k=length))
        return rng.choice(rule.words or [text.strip() if rule.trimmed else text])

    def token(field):
        frame.values[field] = draw(fmt.fields[field].rule)
        frame.columns[field].append(frame.values[field])
        return fmt.fields[field].rule.write(frame.values[field])

    def rows(scope, count):
        first = frame.offsets[scope][-1]
        for position in range(count):
            frame.rows[scope], frame.positions[scope] = first + position, position
            yield
        frame.offsets[scope].append(first + max(count, 0))

    def write(nodes):
        for node in nodes:
            if isinstance(node, Line):
                tokens = []
                for part in node.parts:
                    if isinstance(part, int):
                        tokens.append(token(part))
                    else:
                        tokens += [
                            token(field) for _ in rows(part.scope, value(part.count)) for field in part.fields
                        ]
                lines.append(" ".join(tokens))
            elif isinstance(node, Choice):
                chosen = rng.choice(node.entries)
                for entry in node.entries:
                    for _ in rows(entry.scope, int(entry is chosen)):
                        write(entry.body)
            else:
                until = node.count if isinstance(node.count, Until) else None
                for _ in rows(
                    node.scope,
                    between(value(until.fewest), value(until.most)) if until else value(node.count),
                ):
                    write(node.body)
                lines.extend([until.sentinel] if until and until.sentinel else [])

    write(fmt.body)
    return "".join(line + "\n" for line in lines).encode()


JUNK = [
    *(char.encode() for char in " \n\t\r-0159.,+ec\0\x1f:/\xa0с−\u200b"),
    b"\xff",
    b"9" * 19,
    b"\n\n",
    b"",
]


def damaged(data, rng):
    for _ in range(rng.randint(1, 3)):
        at = rng.randint(0, len(data))
        data = data[:at] + rng.choice(JUNK) + data[at + rng.choice([0, 0, 1, 1, 2, 7]) :]
    return data


def attempts(name, count, seed=0):
    rng = random.Random(f"{name} {seed}")
    return [attempt(spec_of(name).input, rng) for _ in range(count)]
