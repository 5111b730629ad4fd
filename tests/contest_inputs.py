"""For each problem of examples/contests, inputs that each break one rule.

A function makes a valid input from its defaults. `N=(1, 100)` restates a value's limits from the statement,
and asks for an input just past each. `rules` gives the arguments that break any other rule. A rule in `tied`
cannot be broken without another one: a node outside its range also spoils the tree.
"""

from dataclasses import dataclass

MAKERS = {}
CASES = []
E5, E6, E8, E9 = 10**5, 10**6, 10**8, 10**9


@dataclass(frozen=True)
class Case:
    problem: str
    subtask: str | None
    rule: str
    arguments: dict
    tied: bool


def text_of(problem, arguments):
    lines = MAKERS[problem](**arguments)
    words = ([line] if isinstance(line, int | str) else line for line in lines)
    return "".join(" ".join(map(str, line)) + "\n" for line in words).encode()


def breaks(subtask=None, rules=(), tied="", **limits):
    def register(maker):
        MAKERS[maker.__name__] = maker
        cases = list(dict(rules).items())
        for name, (low, high) in limits.items():
            cases += [(f"{name} low", {name: low - 1})] if low is not None else []
            cases += [(f"{name} high", {name: high + 1})] if high is not None else []
        for rule, variants in cases:
            for arguments in variants if isinstance(variants, list) else [variants]:
                CASES.append(Case(maker.__name__, subtask, rule, arguments, rule in tied.split(", ")))
        return maker

    return register


def upto(high):
    return None, high


def text_rules(name, fits, longest, shortest=1):
    lengths = {f"{name} short": {name: fits * (shortest - 1)}, f"{name} long": {name: fits * (longest + 1)}}
    return {f"{name} chars": {name: "#" * shortest}, **lengths}


def path(first, last):
    return [(node, node + 1) for node in range(first, last)]


@breaks(N=(1, 10_000), T=(1, 47), c=(1, E5), t=(0, 4), tied="T low")
def bank(N=1, T=5, c=1, t=0):
    return [(N, T), *[(c, t)] * N]


@breaks(
    rules={
        "graph": [{"i": 1}, {"M": 2, "rest": (1, 0)}],
        "N low": {"N": 2},
        "M high": {"N": 3, "M": 4},
    },
    N=upto(50),
    M=(0, None),
    i=(0, 3),
    j=(0, 3),
    tied="M low, M high, i low, i high, j low, j high",
)
def hogwarts(N=4, M=1, i=0, j=1, rest=(0, 2)):
    return [(N, M), *[(0, 1), (0, 2), (1, 2), (2, 1)][: max(M, 0)], (i, j), *[rest] * (M - 1)]


@breaks(rules=text_rules("word", "a", 1000))
def peragrams(word="az"):
    return [word]


@breaks(L1=(1, 10_000), L2=(1, 10_000), N=(4, 2000), tube=(1, 10_000))
def vacuum(L1=1, L2=1, N=4, tube=1):
    return [(L1, L2, N), *[tube] * N]


@breaks(
    rules={"m != M": {"M": 1}, "l != L": {"L": 2}},
    **dict.fromkeys("mlML", (-E8, E8)),
    tm=(1, E8),
    tl=(1, E8),
)
def cowcrane(m=1, l=2, M=3, L=4, tm=1, tl=1):  # noqa: E741
    return [(m, l), (M, L), (tm, tl)]


@breaks(
    rules={"prime(m)": [{"m": 9}, {"m": 1}], "distinct(m)": {"m": 2}, "m high": {"m": 1_000_003}},
    m=(1, None),
    x=(0, 4),
    y=(0, 300),
    tied="m low",
)
def radar(m=5, x=0, y=0):
    return [(2, m, 11), (0, x, 10), (0, 0, y)]


@breaks(
    rules={
        **{f"{name} low": {name: "-1000.00000001"} for name in "xy"},
        **{f"{name} high": {name: "1000.00000001"} for name in "xyr"},
        **{f"{name} decimals": {name: "0.123456789"} for name in "xyr"},
        "r low": {"r": 0},
        "apart": [{"x": "-996.5", "y": 900, "r": "2.5"}, {"x": -999, "y": 900}],
    },
    N=(2, 100),
)
def tomosynthesis(N=2, x=0, y=0, r="0.5"):
    return [N, *[(3 * i - 1000, 900, 1) for i in range(N - 1)], (x, y, r)]


@breaks(n=(1, 1000), a=(1, 2))
def additiongame(n=2, a=1):
    return [n, [a] * n]


@breaks(n=(1, 100), a=(1, 6))
def blackfriday(n=2, a=1):
    return [n, [a] * n]


@breaks(n=(1, 10**11))
def oddbinom(n=1):
    return [n]


@breaks(rules=text_rules("dna", "A", 1000), n=(1, E6))
def proteins(n=1, dna="ACGT"):
    return [n, dna]


@breaks(rules=text_rules("row", "X", 2, 2), m=(1, 100), n=(1, 100))
def xortris(m=1, n=2, row=None):
    return [(m, n), *["." * n if row is None else row] * m]


@breaks("few-bears", N=upto(15))
@breaks("short-sleep", d=upto(182))
@breaks(
    rules={"date pattern": [{"date": date} for date in ("29/02", "31/04", "00/01", "01/13", "32/01")]},
    N=(2, E5),
    d=(1, 364),
)
def bjornesmagasin(N=2, d=1, date="31/12"):
    return [(N, d), *[date] * N]


@breaks("line", rules={"abs(u - v) == 1": {"N": 3, "v": 3}})
@breaks("small", N=upto(10))
@breaks("medium", N=upto(200))
@breaks("every-node", rules={"M low": {"N": 3}})
@breaks(
    rules={"graph": [{"v": 1}, {"N": 3, "u": 3}]},
    N=(2, E5),
    M=(2, 2),
    K=(1, 2),
    u=(1, 2),
    v=(1, 2),
    tied="N low, u low, u high, v low, v high",
)
def faglaritrad(N=2, M=2, K=1, u=1, v=2):
    return [(N, M, K), (u, v), *path(2, N)]


@breaks("tiny", n=upto(25), x=upto(5), y=upto(5), tied="n high")
@breaks("small", n=upto(80), x=upto(80), y=upto(80))
@breaks("few", n=upto(80))
@breaks(rules={"distinct(x, y)": {"n": 2, "x": 2}}, n=(1, 1000), x=(1, E9), y=(1, E9))
def snurrigastolpar(n=1, x=1, y=1):
    return [n, *[(x, y), *((i % 50 + 1, i // 50 + 1) for i in range(1, n))][:n]]


@breaks("one-ship", rules={"at_most_one_ship": {"N": 4, "stretch": 5}})
@breaks("small", N=upto(200))
@breaks(
    rules={"distinct(x, y)": {"N": 2, "x": 1}, "distinct(X, Y)": {"N": 2, "X": 1}},
    N=(1, 1000),
    **dict.fromkeys("xyXY", (-E6, E6)),
)
def stjarnbilder(N=1, x=0, y=0, X=0, Y=0, stretch=1):
    first, second = [(i, 0) for i in range(1, N)], [(i * stretch, 0) for i in range(1, N)]
    return [N, *[(x, y), *first][:N], *[(X, Y), *second][:N]]


@breaks("small", N=upto(100), Q=upto(100), H=upto(500), W=upto(500))
@breaks("medium", N=upto(2000), Q=upto(2000), H=upto(2 * E6), W=upto(2 * E6))
@breaks("few-stalactites", rules={"count(side == 2) <= 15": {"N": 16, "side": 2}})
@breaks(
    rules={"distinct(concat(x, x1, x2))": [{"x": 2}, {"x": 3}, {"x1": 3}]},
    N=(1, 2 * E5),
    Q=(1, 2 * E5),
    H=(1, E9),
    W=(1, E9),
    side=(1, 2),
    **dict.fromkeys(("x", "x1", "x2"), (1, 12)),
    **dict.fromkeys(("y", "y1", "y2"), (1, 4)),
    tied="H low, W low",
)
def fladdermusen(N=1, Q=1, H=5, W=None, side=1, x=1, y=1, x1=2, y1=1, x2=3, y2=1):
    rocks = [(side, x + 3 * i, y) for i in range(N)]
    letters = [(x1 + 3 * i, y1, x2 + 3 * i, y2) for i in range(Q)]
    return [(N, Q, H, 3 * max(N, Q) + 10 if W is None else W), *rocks, *letters]


@breaks("few-questions", rules={"len(x) <= 20": {"events": ["1 1"] * 21}})
@breaks(
    "nobody-leaves",
    rules={"kind != 3": {"events": ["2 0 1", "3 0 1"]}, "distinct(b)": {"events": ["2 0 2", "2 1 2"]}},
    tied="kind != 3",
)
@breaks(
    rules={
        "kind words": {"events": ["4 0 1"]},
        "only_residents_leave": [{"events": ["3 0 1", "2 0 1"]}, {"events": ["2 0 1", "3 0 1", "3 0 1"]}],
        "a low": {"events": ["2 -1 1"]},
        "a high": {"events": ["2 5 5"]},
        "b low": {"events": ["2 1 1"]},
        "b high": {"events": ["2 1 6"]},
    },
    N=(1, 2 * E5),
    Q=(1, 2 * E5),
    x=(1, 5),
    tied="kind words, N low, a high",
)
def lassmeden(N=5, Q=1, x=1, events=None):
    events = events or [(1, x)] * Q
    return [(N, len(events)), *events]


@breaks("one-letter", rules={"s chars": {"s": "b"}}, K=upto(0))
@breaks("any-length", K=upto(0))
@breaks("two-letters", rules={"s chars": {"s": "c"}}, l=upto(5))
@breaks("small", l=upto(50))
@breaks("medium", l=upto(200))
@breaks(rules=text_rules("s", "a", 1000), K=(0, 1), l=(2, 1000), tied="s short, s long")
def losenordsnoja(K=0, s="aa", l=3):  # noqa: E741
    return [K, ("a", 1), (s, l)]


def _fan(*rows):
    return {"rows": [[len(row), *row] for row in rows]}


LOPSIDED = {"best_from_zero": {"N": 5}}


@breaks("path", rules={**LOPSIDED, "m high": _fan([1, 2, 3], [0], [0], [0])})
@breaks("binary", rules={**LOPSIDED, "m high": _fan([1, 2, 3, 4], *[[0]] * 4)})
@breaks("quick", rules={**LOPSIDED, "within_15_years": _fan(range(1, 17), *[[0]] * 16)})
@breaks("rooted", rules=LOPSIDED)
@breaks("small", N=upto(250))
@breaks(
    rules={
        "m low": _fan([], [0]),
        "m high": _fan([1, 1], [0]),
        "neighbour low": _fan([-1], [0]),
        "neighbour high": _fan([2], [0]),
        "sum(m) == 2*(N-1)": _fan([1, 2], [0, 2], [0, 1]),
        "is_tree": [_fan([1], [0, 2], [0]), _fan([1, 2], [0, 2], [0, 1], [4], [3]), _fan([0], [1])],
    },
    N=(2, E5),
    tied="N low, m low, m high, neighbour low, neighbour high",
)
def bonsai(N=2, rows=None):
    rows = rows or _fan(*([j for j in (i - 1, i + 1) if 0 <= j < N] for i in range(N)))["rows"]
    return [len(rows), *rows]


@breaks("small", n=upto(50), k=upto(50))
@breaks("medium", n=upto(3000), k=upto(3000))
@breaks(
    rules={
        "c low": {"parties": ["1 1 1", "2 0"]},
        "c high": {"parties": ["1 2 1 1"]},
        "series low": {"parties": ["1 1 0"]},
        "series high": {"parties": ["1 1 2"]},
        "distinct(series)": {"k": 2, "parties": ["1 2 1 1", "2 1 2"]},
        "increasing(d)": {"parties": ["1 1 1", "1 1 1"]},
        "sum(c) <= 2e5": {"n": 3, "k": 66_667},
        "count_distinct(series) == k": {"k": 2, "parties": ["1 1 1"]},
    },
    n=(1, 2 * E5),
    k=(1, 2 * E5),
    hours=(1, E6),
    d=(1, 2 * E5),
    tied="n low, n high, k low, k high, c high",
)
def tvtittande2(n=1, k=1, hours=1, d=1, parties=None):
    parties = parties or [(d + i, k, *range(1, k + 1)) for i in range(n)]
    return [(len(parties), k), [hours] * k, *parties]


@breaks("pair", N=upto(2))
@breaks("alike", rules={"count_distinct(s) == 1": {"s": 2}, "count_distinct(c) == 1": {"c": 2}})
@breaks(N=(2, 10), L=(1, E5), s=(1, 100), c=(1, 100))
def cykeltavlingen(N=2, L=1, s=1, c=1):
    return [(N, L), (s, c), *[(1, 1)] * (N - 1)]


@breaks("small", N=upto(3), M=upto(3))
@breaks("no-plateau", rules={"no_level_neighbour": {"N": 2, "row": "30"}})
@breaks("thin-plateaus", rules={"at_most_two_level_neighbours": {"N": 2, "M": 3, "row": "445", "fill": "4"}})
@breaks(
    rules={
        **text_rules("row", "1", 2, 2),
        **{f"sum(count(row, '{d}')) <= 7": {"N": 4, "fill": str(d)} for d in range(10)},
    },
    N=(1, 7),
    M=(1, 7),
)
def planetbacke(N=1, M=2, row=None, fill=None):
    rows = ["".join(fill or str((M * y + x) % 10) for x in range(M)) for y in range(N)]
    return [(N, M), *(rows if row is None else [row, *rows[1:]])]


@breaks(
    rules={"sum(N) <= 5e5": {"T": 3, "N": 166_667}},
    T=(1, E5),
    N=(0, 5 * E5),
    x=(-E9, E9),
    y=(-E9, E9),
    tied="N low, N high",
)
def static_convex_hull(T=1, N=1, x=0, y=0):
    return [T, *[N, *[f"{x} {y}"] * N] * T]


@breaks(
    rules={
        "sum(N) <= 2e5": {"T": 3, "N": 66_667},
        "sum(M) <= 2e5": {"T": 3, "M": 66_667},
        "N low": {"N": 0, "M": 0},
    },
    T=(1, E5),
    N=upto(2 * E5),
    M=(0, 2 * E5),
    u=(0, 0),
    v=(0, 0),
    tied="N high, M low, M high",
)
def eulerian_trail_undirected(T=1, N=1, M=1, u=0, v=0):
    return [T, *[(N, M), *[f"{u} {v}"] * M] * T]


@breaks(
    rules={
        "graph": [{"b": 0}, {"M": 3, "a": 1, "b": 0}],
        "s != t": {"t": 0},
        "M high": {"N": 5 * E5, "M": 5 * E5 + 1},
    },
    N=(2, 5 * E5),
    M=(1, None),
    **dict.fromkeys("stab", (0, 2)),
    c=(0, E9),
    tied="N low, a low, a high, b low, b high",
)
def shortest_path(N=3, M=1, s=0, t=1, a=0, b=1, c=0):
    return [
        (N, M, s, t),
        *[(a, b, c), *(f"{i // 2 + 1} 0 0" if i % 2 else f"0 {i // 2 + 2} 0" for i in range(M))][:M],
    ]


@breaks(
    rules={"graph": {"N": 3, "M": 2, "a": 2}, "N high": {"N": 5 * E5 + 1, "M": 5 * E5}},
    N=(1, None),
    M=(1, 5 * E5),
    a=(0, 1),
    b=(0, 1),
    c=(0, E9),
    tied="N low, M low, a low, a high, b low, b high",
)
def minimum_spanning_tree(N=2, M=1, a=0, b=1, c=0):
    return [(N, M), *[(a, b, c), *(f"{i % N} {(i + 1) % N} 0" for i in range(1, M))][:M]]


@breaks(
    rules={"graph": {"p": 1}},
    N=(2, 5 * E5),
    Q=(1, 5 * E5),
    p=(0, 0),
    u=(0, 0),
    v=(1, 1),
    tied="graph, N low, p low, p high, u high",
)
def lca(N=2, Q=1, p=0, u=0, v=1):
    return [(N, Q), [p] * (N - 1), *[f"{u} {v}"] * Q]


@breaks(
    rules={"graph": [{"v": 0}, {"N": 3, "u": 2}], "kind words": {"kind": 2}, "Q low": {"Q": 0}},
    N=(1, 5 * E5),
    Q=upto(5 * E5),
    a=(0, E9),
    x=(0, E9),
    **dict.fromkeys("uvpst", (0, 1)),
    tied="kind words, N low, u low, u high, v low, v high",
)
def vertex_add_path_sum(N=2, Q=2, a=0, u=0, v=1, kind=0, p=0, x=0, s=0, t=0):
    return [(N, Q), [a] * N, (u, v), *path(1, N - 1), *[(kind, p, x), *[f"1 {s} {t}"] * Q][:Q]]


@breaks(
    rules={"size > 0": {"queries": ["0 5", "1", "2", "2"]}, "kind words": {"queries": ["3"]}},
    N=(0, 5 * E5),
    Q=(1, 5 * E5),
    S=(-E9, E9),
    x=(-E9, E9),
    tied="kind words, N low",
)
def double_ended_priority_queue(N=1, Q=1, S=0, x=0, queries=None):
    queries = queries or [f"0 {x}"] * Q
    return [(N, len(queries)), [S] * N, *queries]
