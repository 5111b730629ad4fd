"""For each construct: the description, a random input, a fault, the smallest input."""

from itertools import accumulate, combinations, pairwise


def lines(*rows):
    return "".join((" ".join(map(str, r)) if isinstance(r, list | tuple) else str(r)) + "\n" for r in rows)


def numbers(rng, count, low, high):
    return [rng.randint(low, high) for _ in range(count)]


def word(rng, count, chars):
    return "".join(rng.choices(chars, k=count))


def tree(rng, n):
    names = rng.sample(range(1, n + 1), n)
    return rng.sample([(names[i], names[rng.randrange(i)]) for i in range(1, n)], n - 1)


def connected(rng, n, m):
    edges = {tuple(sorted(edge)) for edge in tree(rng, n)}
    while len(edges) < m:
        edges.add(tuple(sorted(rng.sample(range(1, n + 1), 2))))
    return rng.sample(sorted(edges), m)


def adjacency(edges):
    for node in range(1, len(edges) + 2):
        near = [a + b - node for a, b in edges if node in (a, b)]
        yield [len(near), *near]


def top_degree(v):
    return max(map((v.u + v.v).count, v.u + v.v), default=0)


def has_triangle(v):
    edges = {frozenset(edge) for edge in zip(v.u, v.v, strict=True)}
    return any(a ^ b in edges for a, b in combinations(edges, 2))


def depth(parents, first):
    def of(node):
        return 0 if node < first or parents[node - first] == 0 else 1 + of(parents[node - first])

    return max(map(of, range(first, first + len(parents))), default=0)


def stack_lines(rng, count):
    size = 0
    for _ in range(count):
        push = size == 0 or rng.random() < 0.55
        size += 1 if push else -1
        yield ("push", rng.randint(1, 99)) if push else "pop"


ARRAY = "input: [n, 'a[n]']\nvalues: {n: 1..1e5, a: %s}\n"
GRID = "input: [h w, {repeat: h, line: row}]\nvalues: {h w: 1..100, row: {chars: '#.', length: w}}"
TREE = "input: [n, {repeat: n-1, line: u v, graph: tree}]\nvalues: {n: 1..1e5, u v: 1..n}"
STRING = "input: [s]\nvalues: {s: %s}\n"

CASES = {
    "one value": (
        ARRAY % "-1e9..1e9",
        lambda r: lines(300, numbers(r, 300, -(10**9), 10**9)),
        lambda v: min(v.a) < -123456,
        "1\n-123457\n",
    ),
    "equal values": (
        ARRAY % "1..1e18",
        lambda r: lines(300, [*(a := numbers(r, 299, 1, 10**18)), a[77]]),
        lambda v: len(set(v.a)) < v.n,
        "2\n1 1\n",
    ),
    "values one apart": (
        ARRAY % "1..1e30",
        lambda r: lines(50, [*(a := numbers(r, 49, 1, 10**30)), a[7] + 1]),
        lambda v: any(x + 1 in v.a for x in v.a),
        "2\n1 2\n",
    ),
    "an overflow": (
        ARRAY % "0..1e9",
        lambda r: lines(300, numbers(r, 300, 0, 10**8)),
        lambda v: sum(v.a) >= 2**31,
        lambda v: v.n == 3 and sum(v.a) == 2**31,
    ),
    "a length": (
        ARRAY % "1..9",
        lambda r: lines(3000, numbers(r, 3000, 1, 9)),
        lambda v: v.n > 700,
        lines(701, [1] * 701),
    ),
    "multiples and exceptions": (
        ARRAY % "{range: 500..2500, multiple_of: 100, not: [500, 600]}",
        lambda r: lines(40, [100 * x for x in numbers(r, 40, 7, 25)]),
        lambda v: len(set(v.a)) > 1,
        lambda v: sorted(v.a) == [700, 800],
    ),
    "choices": (
        ARRAY % "{one_of: [1, 5, 10, 50]}",
        lambda r: lines(9, [50] * 9),
        lambda v: max(v.a) > 5,
        "1\n10\n",
    ),
    "increasing": (
        ARRAY % "1..1e9" + "require: [increasing(a)]",
        lambda r: lines(200, sorted(r.sample(range(1, 10**9), 200))),
        lambda v: v.n > 2,
        "3\n1 2 3\n",
    ),
    "distinct": (
        ARRAY % "1..1e9" + "require: [distinct(a)]",
        lambda r: lines(200, r.sample(range(1, 10**9), 200)),
        lambda v: any(a > b > c for a, b, c in zip(v.a, v.a[1:], v.a[2:], strict=False)),
        "3\n3 2 1\n",
    ),
    "a sum that is read": (
        "input: [n s, 'a[n]']\nvalues: {n: 1..999, s: 1..1e9, a: 1..1e3}\nrequire: [sum(a) == s]",
        lambda r: lines((200, sum(a := numbers(r, 200, 1, 1000))), a),
        lambda v: v.n > 1 and max(v.a) > 40,
        lambda v: v.s == 42,
    ),
    "a fixed sum": (
        ARRAY % "-99..99" + "require: [sum(a) == 0]",
        lambda r: lines(200, [*(a := numbers(r, 100, -99, 99)), *(-x for x in a)]),
        lambda v: max(v.a) > 6,
        lambda v: sorted(v.a) == [-7, 7],
    ),
    "an even length": (
        ARRAY % "0..9" + "require: [n % 2 == 0]",
        lambda r: lines(202, numbers(r, 202, 0, 9)),
        lambda v: v.a.count(7) > 2,
        lambda v: sorted(v.a) == [0, 7, 7, 7],
    ),
    "a permutation's pattern": (
        ARRAY % "1..n" + "require: [permutation(a)]",
        lambda r: lines(300, r.sample(range(1, 301), 300)),
        lambda v: any(b > c > a for a, b, c in zip(v.a, v.a[1:], v.a[2:], strict=False)),
        "3\n1 3 2\n",
    ),
    "a permutation's cycle": (
        ARRAY % "0..n-1" + "require: [permutation(a)]",
        lambda r: lines(300, [(i + 7) % 300 for i in range(300)]),
        lambda v: all(v.a[v.a[i]] != i for i in range(v.n)),
        lambda v: v.n == 3,
    ),
    "a window": (
        "input: [n k, 'a[n]']\nvalues: {n: 1..999, k: 1..n, a: 0..9}",
        lambda r: lines((300, 150), numbers(r, 300, 0, 9)),
        lambda v: v.n > v.k > 2,
        "4 3\n0 0 0 0\n",
    ),
    "parallel arrays": (
        "input: [n, 'a[n]', 'b[n]']\nvalues: {n: 1..999, a b: 0..999}",
        lambda r: lines(300, range_ := list(range(300)), [x if x == 170 else 999 for x in range_]),
        lambda v: any(a == b > 0 for a, b in zip(v.a, v.b, strict=True)),
        "1\n1\n1\n",
    ),
    "a power of two": (
        "input: [k, 'a[2^k]']\nvalues: {k: 0..20, a: 0..999}",
        lambda r: lines(9, list(range(512))),
        lambda v: 300 in v.a,
        "0\n300\n",
    ),
    "a flat matrix": (
        "input: [n m, 'a[n*m]']\nvalues: {n m: 1..99, a: 0..999}",
        lambda r: lines((20, 30), list(range(600))),
        lambda v: any(v.a[i] == 317 and v.a[i + v.m] == 347 for i in range(len(v.a) - v.m)),
        "2 1\n317 347\n",
    ),
    "a triangle": (
        "input: [n, {repeat: i=1..n, line: 'a[i]'}]\nvalues: {n: 1..99, a: 0..9999}",
        lambda r: lines(30, *([100 * i + j for j in range(i + 1)] for i in range(30))),
        lambda v: any(2011 in row for row in v.a),
        "1\n2011\n",
    ),
    "ragged rows": (
        "input: [n, {repeat: n, line: 'k a[k]'}]\nvalues: {n: 1..99, k: 0..99, a: 1..9}",
        lambda r: lines(40, *([k, *numbers(r, k, 1, 9)] for k in [*numbers(r, 39, 0, 30), 0])),
        lambda v: 0 in v.k and any(9 in row for row in v.a),
        lambda v: sorted(v.a) == [[], [9]],
    ),
    "a grid": (
        GRID,
        lambda r: lines((40, 40), *(word(r, 40, "#....") for _ in range(40))),
        lambda v: any("##" in a and b[a.index("##")] == "#" for a, b in pairwise(v.row)),
        "2 2\n##\n#.\n",
    ),
    "a square grid": (
        "input: [n, {repeat: n, line: 'a[n]'}]\nvalues: {n: 1..99, a: 0..999}",
        lambda r: lines(20, *([20 * i + j for j in range(20)] for i in range(20))),
        lambda v: any(77 in row for row in v.a),
        "1\n77\n",
    ),
    "a grid with one start": (
        GRID.replace("'#.'", "'#.S'") + "\nrequire: [\"count(row, 'S') == 1\"]",
        lambda r: lines((21, 20), *(word(r, 20, "#.") for _ in range(20)), "." * 9 + "S" + "." * 10),
        lambda v: any("#" in row for row in v.row),
        lambda v: v.h <= 2 and v.w <= 2,
    ),
    "cases": (
        "input: [t, {repeat: t, lines: [n, 'a[n]']}]\nvalues: {t n: 1..999, a: 1..99}\n"
        "require: [sum(n) <= 9999]",
        lambda r: lines(50, *(row for n in numbers(r, 50, 1, 20) for row in (n, numbers(r, n, 1, 99)))),
        lambda v: any(a > b for a, b in pairwise(v.n)),
        "2\n2\n1 1\n1\n1\n",
    ),
    "queries": (
        """
input: [n q, 'a[n]', {repeat: q, one_of: {1: p x, 2: l r}}]
values: {n q: 1..999, a x: 0..99, p l: 1..n, r: l..n}""",
        lambda r: lines(
            (200, 100),
            numbers(r, 200, 0, 99),
            *(
                row
                for _ in range(50)
                for row in ((1, r.randint(1, 200), 5), (2, *sorted(numbers(r, 2, 1, 200))))
            ),
        ),
        lambda v: any(
            v.p[i] and v.l[j] and v.l[j] < v.p[i] < v.r[j] and v.a[v.p[i] - 1] > 50
            for i, j in combinations(range(v.q), 2)
        ),
        "3 2\n0 51 0\n1 2 0\n2 1 3\n",
    ),
    "half-open ranges in a string": (
        """
input: [s, q, {repeat: q, line: l r}]
values: {s: {chars: a-z, length: 1..999}, q: 1..99, l r: 0..len(s)}
require: [l < r]""",
        lambda r: lines(word(r, 200, "abcd") + "xy" + word(r, 99, "abcd"), 2, (3, 90), (150, 260)),
        lambda v: any("xy" in v.s[a:b] for a, b in zip(v.l, v.r, strict=True)),
        "xy\n1\n0 2\n",
    ),
    "a tree": (
        TREE,
        lambda r: lines(200, *tree(r, 200)),
        lambda v: top_degree(v) >= 4,
        lambda v: v.n == 5,
    ),
    "a tree with values and queries, in cases": (
        """
input:
  - t
  - {repeat: t, lines: [n q, 'a[n]', {repeat: n-1, line: u v w, graph: tree}, {repeat: q, line: x}]}
values: {t n q: 1..999, a w: 0..999, u v x: 1..n}""",
        lambda r: lines(
            3,
            *(
                row
                for _ in range(3)
                for row in ((60, 60), list(range(60)), *((*e, 9) for e in tree(r, 60)), *range(1, 61))
            ),
        ),
        lambda v: any(a[x - 1] == 41 for a, xs in zip(v.a, v.x, strict=True) for x in xs),
        "1\n1 1\n41\n1\n",
    ),
    "a parent array": (
        "input: [n, {line: 'p[i=2..n]', graph: tree}]\nvalues: {n: 1..999, p: 1..i-1}",
        lambda r: lines(300, [r.randint(1, i) for i in range(1, 300)]),
        lambda v: depth(v.p, 2) >= 4,
        "5\n1 2 3 4\n",
    ),
    "parents with a mark for the root": (
        "input: [n, {line: 'p[n]', graph: tree, nodes: 1..n}]\nvalues: {n: 1..999, p: 0..n}",
        lambda r: lines(200, [*(r.randint(i + 1, 200) for i in range(1, 200)), 0]),
        lambda v: depth(v.p, 1) >= 3,
        lambda v: v.n == 4,
    ),
    "a connected graph": (
        """
input: [n m, {repeat: m, line: u v, graph: simple connected}]
values: {n: 1..999, m: n-1..n*(n-1)/2, u v: 1..n}""",
        lambda r: lines((40, 120), *connected(r, 40, 120)),
        has_triangle,
        lambda v: (v.n, v.m) == (3, 3),
    ),
    "a dag on many nodes": (
        "input: [n m, {repeat: m, line: u v, graph: dag}]\nvalues: {n: 1..1e9, m: 0..999, u v: 0..n-1}",
        lambda r: lines((10**9, 120), *((u * 10**7, v * 10**7) for u, v in connected(r, 40, 120))),
        lambda v: set(v.u) & set(v.v),
        lambda v: (v.n, v.m) == (3, 2),
    ),
    "adjacency lists": (
        """
input: [n, {repeat: n, line: 'k to[k]'}]
values: {n: 2..999, k: 1..n-1, to: 1..n}
require: [sum(k) == 2*(n-1)]""",
        lambda r: lines(200, *adjacency(tree(r, 200))),
        lambda v: max(v.k) > 3 and all(a in v.to[b - 1] for a, row in enumerate(v.to, 1) for b in row),
        lambda v: v.n == 5,
    ),
    "a counter": (
        """
input:
  - q
  - repeat: q
    state: {size: 0}
    one_of:
      push: {line: x, then: size += 1}
      pop: {line: "", when: size > 0, then: size -= 1}
values: {q: 1..9999, x: 1..99}""",
        lambda r: lines(500, *stack_lines(r, 500)),
        lambda v: "pop pop pop" in " ".join(v.kind),
        "6\npush 1\npush 1\npush 1\npop\npop\npop\n",
    ),
    "until a line": (
        "input: [{until: 0 0, repeat: 1..999, line: a b}]\nvalues: {a b: 0..999}",
        lambda r: lines(*(numbers(r, 2, 1, 999) for _ in range(200)), (0, 0)),
        lambda v: len(v.a) > 1,
        lambda v: len(v.a) == 2 and sum(v.a + v.b) == 2,
    ),
    "until the end, with free text": (
        "input: [{until: eof, repeat: 1..999, line: s}]\nvalues: {s: {text: 1..80}}",
        lambda r: lines(*(f"{word(r, 9, 'xyz')} {word(r, 9, 'XY,')}" for _ in range(50))),
        lambda v: any(" " in s for s in v.s),
        "a a\n",
    ),
    "equal characters": (
        STRING % "{chars: a-z, length: 1..1e5}",
        lambda r: lines(word(r, 500, "klmnopq")),
        lambda v: any(a == c != b for a, b, c in zip(v.s, v.s[1:], v.s[2:], strict=False)),
        lambda v: v.s in ("aba", "bab"),
    ),
    "other alphabets": (
        STRING % "{chars: aбвг, length: 2..999}",
        lambda r: lines(word(r, 99, "aбвг")),
        lambda v: "г" in v.s,
        lambda v: sorted(v.s) == ["a", "г"],
    ),
    "a pattern": (
        STRING % "{pattern: '([a-z]{3}-)+[0-9]+@x', length: 1..999}",
        lambda r: lines("".join(word(r, 3, "bcdq") + "-" for _ in range(60)) + "12345@x"),
        lambda v: "q-" in v.s,
        "aaq-0@x\n",
    ),
    "words": (
        ARRAY % "{one_of: [north, east, south, west]}",
        lambda r: lines(99, r.choices(["south", "west"], k=99)),
        lambda v: v.n > 1 and v.a[0] != "north",
        "2\neast north\n",
    ),
    "a long integer": (
        STRING % "{digits: 1..1e5, signed: true}",
        lambda r: lines("-9" + word(r, 999, "0123456789")),
        lambda v: len(str(v.s).lstrip("-")) > 19,
        "1" + "0" * 19 + "\n",
    ),
    "decimals": (
        ARRAY % "{range: -100..100, decimals: 0..6}",
        lambda r: lines(50, [f"{r.uniform(-100, 100):.6f}" for _ in range(50)]),
        lambda v: any(x > 7 and x % 1 for x in v.a),
        "1\n7.1\n",
    ),
    "decimals with fixed places": (
        ARRAY % "{range: 0.5..100, decimals: 2}",
        lambda r: lines(50, [f"{r.uniform(1, 100):.2f}" for _ in range(50)]),
        lambda v: v.n > 1 and max(v.a) > 7,
        lambda v: sorted(map(str, v.a)) == ["0.50", "7.01"],
    ),
    "distinct points": (
        """
input: [h w n, '(x y)[n]']
values: {h w: 1..1e9, n: 1..999, x: 1..h, y: 1..w}
require: ['distinct(x, y)']""",
        lambda r: lines((10**9, 10**9, 99), [5, 77, *numbers(r, 194, 1, 10**9), 5, 10**8]),
        lambda v: len(set(v.x)) < v.n,
        lambda v: (v.h, v.w, v.n) == (1, 2, 2),
    ),
    "brackets": (
        "input: [n, s]\nvalues: {n: 1..999, s: {chars: '()', length: 2*n}}",
        lambda r: lines(300, "".join("(" if x != "pop" else ")" for x in [*stack_lines(r, 600)])),
        lambda v: min(accumulate(1 if c == "(" else -1 for c in v.s)) >= 0 and ")))" in v.s,
        "3\n((()))\n",
    ),
}
