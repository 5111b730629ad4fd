"""Validating a large file of each other construct of the language, beside a testlib validator."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from itertools import islice

import numpy as np
from harness import Row, report
from validating import Random, Work, beside_testlib, text, tree_edges

from setterkit.columns.chance import Source
from setterkit.columns.mazes import dug
from setterkit.generate.draw.attempts import draw
from setterkit.loader.problem import parse_spec

MILLION = 10**6


def words(rng: Random, count: int, shortest: int, longest: int, chars: str = "abcdefghij") -> list[str]:
    ends = np.cumsum(rng.integers(shortest, longest + 1, count)).tolist()
    pool = "".join(np.array(list(chars)).take(rng.integers(0, len(chars), ends[-1])).tolist())
    return [pool[start:end] for start, end in zip([0, *ends], ends, strict=False)]


def counted(lines: list) -> bytes:
    return text([[len(lines)], *lines])


def array(values: np.ndarray) -> bytes:
    return text([[len(values)], values.tolist()])


def small_arrays(rng: Random, count: int) -> list[list[int]]:
    """Of 1 to 9 different values."""
    pool = np.cumsum(rng.integers(1, 10**8, (count, 9)), axis=1).tolist()
    return [row[:n] for row, n in zip(pool, rng.integers(1, 10, count).tolist(), strict=True)]


def medium_cases(rng: Random, count: int) -> bytes:
    sizes = rng.integers(50, 151, count).tolist()
    return b"%d\n" % count + b"".join(array(np.sort(rng.integers(1, 10**9, n))) for n in sizes)


def small_trees(rng: Random, count: int) -> bytes:
    shapes = [text([[n], *tree_edges(rng, n).tolist()]) for n in rng.integers(1, 21, 1000).tolist()]
    return b"%d\n" % count + b"".join(shapes[at] for at in rng.integers(0, 1000, count).tolist())


def small_grids(rng: Random, count: int) -> bytes:
    sizes = rng.integers(1, 16, (1000, 2)).tolist()
    shapes = [text([[h, w], *zip(words(rng, h, w, w, ".#"))]) for h, w in sizes]
    return b"%d\n" % count + b"".join(shapes[at] for at in rng.integers(0, 1000, count).tolist())


def three_levels(rng: Random, count: int) -> bytes:
    def group() -> bytes:
        return counted(rng.integers(1, 10**6, (int(rng.integers(1, 6)), 2)).tolist())

    sizes = rng.integers(1, 6, 1000).tolist()
    shapes = [b"%d\n" % n + b"".join(group() for _ in range(n)) for n in sizes]
    return b"%d\n" % count + b"".join(shapes[at] for at in rng.integers(0, 1000, count).tolist())


def closed_lists(rng: Random, count: int) -> bytes:
    return text([[count], *([x] for row in small_arrays(rng, count) for x in (*row, 0))])


def stack(rng: Random, count: int) -> bytes:
    lines, size = [], 0
    for pop, x in zip(
        (rng.random(count) < 0.5).tolist(), rng.integers(1, 10**9, count).tolist(), strict=True
    ):
        lines.append(["pop"] if pop and size else ["clear"] if x % 100 == 0 else ["push", x])
        size = {"pop": size - 1, "clear": 0, "push": size + 1}[lines[-1][0]]
    return counted(lines)


def long_entries(rng: Random, count: int) -> bytes:
    lines = [[[1, row[0]]] if len(row) % 2 else [[2, len(row)], row] for row in small_arrays(rng, count)]
    return text([[count], *(line for entry in lines for line in entry)])


def sized_rows(rng: Random, count: int) -> bytes:
    rows = small_arrays(rng, count)
    return text([[count], map(len, rows), *rows])


def dag(rng: Random, m: int) -> bytes:
    low = rng.integers(0, m // 4 - 1, m)
    edges = np.stack([low, rng.integers(low + 1, m // 4)], axis=1)
    return text([[m // 4, m], *(rng.permutation(m // 4)[edges] + 1).tolist()])


def chain(rng: Random, m: int) -> bytes:
    path = rng.permutation(m + 1) + 1
    return text([[m + 1, m], *rng.permutation(np.stack([path[:-1], path[1:]], axis=1)).tolist()])


def bipartite(rng: Random, m: int) -> bytes:
    edges = rng.integers(0, m // 8, (m, 2)) * 2 + [0, 1]
    return text([[m // 4, m], *(rng.permutation(m // 4)[edges] + 1).tolist()])


def primes(rng: Random, count: int) -> bytes:
    sieve = np.ones(10**7, dtype=bool)
    for p in range(2, 3163):
        sieve[p * p :: p] = False
    return array(rng.choice(np.flatnonzero(sieve)[2:], count))


def large_primes(rng: Random, count: int) -> bytes:
    found = (n for n in range(10**18 + 1, 2 * 10**18, 2) if pow(2, n - 1, n) == 1)
    return array(rng.permutation(list(islice(found, count))))


def brackets(rng: Random, size: int) -> bytes:
    opened, chars = [], []
    for luck in rng.integers(0, 6, size).tolist():
        if len(opened) < size - len(chars) and (luck < 3 or not opened):
            opened.append(")]}"[luck % 3])
            chars.append("([{"[luck % 3])
        else:
            chars.append(opened.pop())
    return text([["".join(chars)]])


def symmetric(rng: Random, cells: int) -> bytes:
    half = rng.integers(0, 500, (2000, cells // 2000))
    return counted(((half + half.T) * (1 - np.eye(2000, dtype=int))).tolist())


def bag(rng: Random, count: int) -> bytes:
    lines, members = [], set()
    for x in rng.integers(1, count // 2, count).tolist():
        lines.append(["-" if x in members else "+", x])
        members ^= {x}
    return counted(lines)


def listed_names(rng: Random, n: int) -> bytes:
    names = words(rng, n // 5, 1, 20)
    return counted([*zip(names)]) + counted([[names[at]] for at in rng.integers(0, len(names), n)])


def maze(rng: Random, n: int) -> bytes:
    cells = dug(Source(1), n // 2, n // 2, "winding").translate(bytes.maketrans(b"\0\1", b"#."))
    cells[0], cells[-n - 2] = b"ST"
    return b"%d %d\n" % (n, n) + b"".join(cells[at : at + n] + b"\n" for at in range(0, n * n, n))


def built(description: str, shape: str) -> Callable[[Random, int], bytes]:
    """The first full-size input of this shape that tk draws. The description's `%d` is the size."""

    def make(rng: Random, size: int) -> bytes:
        fmt = parse_spec((description % size).encode()).input
        drawn = (draw(fmt, seed, "full") for seed in range(200))
        return next(each.data for each in drawn if each and shape in each.why)

    return make


def drawn_work(title: str, size: int, description: str, shape: str, testlib: str) -> Work:
    return Work(title, size, 1, built(description, shape), description % size, testlib)


def each_line(body: str) -> str:
    return f'int n = inf.readInt(1, 100000000, "n"); inf.readEoln(); while (n--) {{ {body} inf.readEoln(); }}'


def each_case(body: str) -> str:
    return f'int t = inf.readInt(1, 100000000, "t"); inf.readEoln(); while (t--) {{ {body} }}'


ARRAY = """int n = inf.readInt(1, 100000000, "n"); inf.readEoln();
    auto a = inf.readInts(n, 1, 1000000000, "a"); inf.readEoln();"""
EDGE = 'int u = inf.readInt(1, n, "u"); inf.readSpace(); int v = inf.readInt(1, n, "v"); inf.readEoln();'
SIZES = """int n = inf.readInt(1, 10000000, "n"); inf.readSpace();
    int m = inf.readInt(1, 10000000, "m"); inf.readEoln();"""
DAG = f"""{SIZES} vector<vector<int>> out(n + 1); vector<int> waiting(n + 1), order;
    while (m--) {{ {EDGE} out[u].push_back(v); waiting[v]++; }}
    for (int u = 1; u <= n; u++) if (!waiting[u]) order.push_back(u);
    for (size_t i = 0; i < order.size(); i++)
        for (int v : out[order[i]]) if (!--waiting[v]) order.push_back(v);
    ensure((int) order.size() == n);"""
OF_ARRAY = "input: [n, 'a[n]']\nvalues: {n: 1..1e8, a: 1..1e9}\n"
OF_LINES = "input: [n, {repeat: n, line: s}]\nvalues: {n: 1..1e8, s: %s}\n"
OF_EDGES = "input: [n m, {repeat: m, line: u v, graph: %s}]\nvalues: {n m: 1..1e7, u v: 1..n}"
OF_QUERIES = """input: [n, {repeat: n, state: {size: 0}, one_of: {
  push: {line: x, then: size += 1}, pop: {when: size > 0, then: size -= 1}, clear: {then: %s}}}]
values: {n: 1..1e8, x: 1..1e9}"""
QUERIES = 'int size = 0; pattern kinds("push|pop|clear");' + each_line(
    """string kind = inf.readToken(kinds, "kind");
    if (kind == "push") { inf.readSpace(); inf.readInt(1, 1000000000, "x"); size++; }
    else if (kind == "pop") ensure(size-- > 0); else %s;"""
)
OF_POINTS = "input: [n, {repeat: n, line: x y, points: %s}]\nvalues: {n: 3..%%d, x y: -1e9..1e9}"
POINTS = """typedef pair<long long, long long> P; int n = inf.readInt(3, 10000000, "n"); inf.readEoln();
    vector<P> p(n); for (auto& [x, y] : p) {
        x = inf.readInt(-1000000000, 1000000000, "x"); inf.readSpace();
        y = inf.readInt(-1000000000, 1000000000, "y"); inf.readEoln(); }
    auto side = [](P a, P b, P c) {
        long long s = (b.first - a.first) * (c.second - a.second);
        long long t = (b.second - a.second) * (c.first - a.first);
        return (s > t) - (s < t); };"""
GENERAL = """for (int i = 0; i < n; i++) {
        vector<P> d; for (int j = 0; j < i; j++) {
            P v(p[j].first - p[i].first, p[j].second - p[i].second); ensure(v != P(0, 0));
            d.push_back(max(v, P(-v.first, -v.second))); }
        auto less = [](P a, P b) { return a.first * b.second > a.second * b.first; };
        sort(d.begin(), d.end(), less); for (int j = 1; j < i; j++) ensure(less(d[j - 1], d[j])); }"""
SWEEP = """vector<P> from(n), to(n); vector<int> order(n); iota(order.begin(), order.end(), 0);
    for (int i = 0; i < n; i++) tie(from[i], to[i]) = minmax(p[i], p[(i + 1) % n]);
    sort(order.begin(), order.end(), [&](int i, int j) { return p[i] < p[j]; });
    for (int k = 1; k < n; k++) ensure(p[order[k - 1]] != p[order[k]]);
    auto below = [&](int i, int j) {
        if (from[i] == from[j]) return side(from[i], to[i], to[j]) > 0;
        return from[i] < from[j] ? side(from[i], to[i], from[j]) > 0 : side(from[j], to[j], from[i]) < 0; };
    set<int, decltype(below)> cut(below); vector<decltype(cut.end())> at(n);
    auto across = [&](int i, int j) {
        return side(from[i], to[i], from[j]) * side(from[i], to[i], to[j]) <= 0; };
    auto test = [&](auto it) { if (it == cut.begin() || it == cut.end()) return;
        int i = *prev(it), j = *it, gap = abs(i - j);
        ensure(gap == 1 || gap == n - 1 || !across(i, j) || !across(j, i)); };
    for (int v : order) {
        for (int i : {v, (v + n - 1) % n}) if (to[i] == p[v]) test(cut.erase(at[i]));
        for (int i : {v, (v + n - 1) % n}) if (from[i] == p[v]) {
            auto [it, fresh] = cut.insert(i); ensure(fresh); test(at[i] = it); test(next(it)); } }"""
OF_GRAPH = "input: [n m, {repeat: m, line: u v, graph: %s}]\nvalues: {n: 1..%%d, m: 0..1e6, u v: 1..n}\n"
SEARCH = f"""{SIZES} vector<vector<int>> out(n + 1), in(n + 1);
    auto reached = [&](auto& next) {{ vector<bool> seen(n + 1); vector<int> queue{{1}}; seen[1] = true;
        for (size_t i = 0; i < queue.size(); i++)
            for (int v : next[queue[i]]) if (!seen[v]) seen[v] = true, queue.push_back(v);
        return seen; }};"""
STRONG = f"""{SEARCH} while (m--) {{ {EDGE} out[u].push_back(v); in[v].push_back(u); }}
    for (auto seen : {{reached(out), reached(in)}}) ensure(count(seen.begin(), seen.end(), true) == n);"""
OF_MAZE = "input: [h w, {repeat: h, line: row}]\nvalues: {h w: 1..9999, row: {chars: '%s', length: w}}\n"
FLOOD = """int h = inf.readInt(1, 9999, "h"); inf.readSpace();
    int w = inf.readInt(1, 9999, "w"); inf.readEoln(); pattern row("[%s]+"); string g(w + 1, '#');
    while (h--) { string s = inf.readToken(row, "row"); inf.readEoln();
        ensure((int) s.size() == w); g += s + '#'; }
    g += string(w + 1, '#'); %s vector<int> stack{(int) g.find('%s')}; g[stack[0]] = '#';
    while (!stack.empty()) { int at = stack.back(); stack.pop_back();
        for (int to : {at - 1, at + 1, at - w - 1, at + w + 1})
            if (g[to] != '#') g[to] = '#', stack.push_back(to); }
    ensure(g.find('%s') == string::npos);"""

CONSTRUCTS = {
    "words": Work(
        "1e6 short strings", MILLION, 1, lambda rng, n: counted([*zip(words(rng, n, 1, 19))]),
        OF_LINES % "{chars: a-z, length: 1..20}",
        'pattern word("[a-z]{1,20}");' + each_line('inf.readToken(word, "s");'),
    ),
    "string": Work(
        "a string of 2e7 letters, with a count of one", 2 * 10**7, 1,
        lambda rng, n: text([words(rng, 1, n, n)]),
        "input: [s]\nvalues: {s: {chars: a-z, length: 1..1e9}}\nrequire: count(s, 'a') >= 1",
        """string s = inf.readToken("[a-z]{1,1000000000}", "s"); inf.readEoln();
        ensure(count(s.begin(), s.end(), 'a') >= 1);""",
    ),
    "text": Work(
        "5e5 lines of text with spaces", 500_000, 1,
        lambda rng, n: counted([*zip(*(words(rng, n, 1, 9) for _ in range(4)), strict=True)]),
        OF_LINES % "{text: 1..100}",
        """pattern line("[!-~][\\\\ -~]{0,99}"); int n = inf.readInt(1, 100000000, "n"); inf.readEoln();
        while (n--) ensure(inf.readLine(line, "s").back() != ' ');""",
    ),
    "patterns": Work(
        "1e6 strings of a pattern", MILLION, 1,
        lambda rng, n: counted([[f"K{a}-{b}"] for a, b in zip(words(rng, n, 1, 9), range(n), strict=True)]),
        OF_LINES % "{pattern: '[A-Z][a-z]{1,9}-[0-9]{1,9}'}",
        'pattern code("[A-Z][a-z]{1,9}-[0-9]{1,9}");' + each_line('inf.readToken(code, "s");'),
    ),
    "long-pattern": Work(
        "one string of 2e7 characters of a pattern", 2 * 10**7, 1,
        lambda rng, n: text([["A" + words(rng, 1, n, n)[0] + "42"]]),
        "input: [s]\nvalues: {s: {pattern: '[A-Z][a-z]+[0-9]+', length: 1..1e9}}",
        'inf.readToken("[A-Z][a-z]+[0-9]+", "s"); inf.readEoln();',
    ),
    "digits": Work(
        "5e5 integers of up to 60 digits", 500_000, 1,
        lambda rng, n: counted([[f"7{rest}"] for rest in words(rng, n, 0, 59, "0123456789")]),
        OF_LINES % "{digits: 1..60}",
        'pattern number("0|[1-9][0-9]{0,59}");' + each_line('inf.readToken(number, "s");'),
    ),
    "wide": Work(
        "1e6 integers up to 1e18, with a limit on the sum", MILLION, 1,
        lambda rng, n: array(rng.integers(-(10**18), 10**18, n)),
        "input: [n, 'a[n]']\nvalues: {n: 1..1e8, a: -1e18..1e18}\nrequire: abs(sum(a)) <= 1e24",
        """int n = inf.readInt(1, 100000000, "n"); inf.readEoln(); __int128 sum = 0, most = 1e24;
        for (long long a : inf.readLongs(n, -1000000000000000000LL, 1000000000000000000LL, "a")) sum += a;
        inf.readEoln(); ensure(-most <= sum && sum <= most);""",
    ),
    "matrix": Work(
        "a 2000×2000 matrix", 4 * MILLION, 1,
        lambda rng, cells: counted(rng.integers(0, 1000, (cells // 2000, 2000)).tolist()),
        "input: [n, {repeat: n, line: 'a[2000]'}]\nvalues: {n: 1..1e5, a: 0..999}",
        each_line('inf.readInts(2000, 0, 999, "a");'),
    ),
    "sorted": Work(
        "3e6 increasing integers", 3 * MILLION, 1, lambda rng, n: array(np.cumsum(rng.integers(1, 30, n))),
        OF_ARRAY + "require: increasing(a)", ARRAY + "for (int i = 1; i < n; i++) ensure(a[i - 1] < a[i]);",
    ),
    "neighbours": Work(
        "3e6 integers with a rule on neighbours", 3 * MILLION, 1,
        lambda rng, n: array(np.cumsum(rng.integers(1, 30, n))),
        "input: [n, 'a[i=1..n]']\nvalues: {n: 1..1e8, a: 1..1e9}\nrequire: abs(a[i] - a[i-1]) < 30",
        ARRAY + "for (int i = 1; i < n; i++) ensure(abs(a[i - 1] - a[i]) < 30);",
    ),
    "distinct": Work(
        "3e6 distinct integers", 3 * MILLION, 1, lambda rng, n: array(rng.permutation(n) * 31 + 1),
        OF_ARRAY + "require: distinct(a)",
        ARRAY + "sort(a.begin(), a.end()); ensure(adjacent_find(a.begin(), a.end()) == a.end());",
    ),
    "permutation": Work(
        "a permutation of 3e6", 3 * MILLION, 1, lambda rng, n: array(rng.permutation(n) + 1),
        OF_ARRAY + "require: permutation(a)",
        ARRAY + "vector<bool> seen(n + 1); for (int x : a) { ensure(x <= n && !seen[x]); seen[x] = true; }",
    ),
    "names": Work(
        "1e6 distinct strings", MILLION, 1,
        lambda rng, n: counted([[f"{word}{at}"] for at, word in enumerate(words(rng, n, 1, 9))]),
        OF_LINES % "{chars: a-z0-9, length: 1..20}" + "require: distinct(s)",
        'pattern word("[a-z0-9]{1,20}"); unordered_set<string> seen;'
        + each_line('ensure(seen.insert(inf.readToken(word, "s")).second);'),
    ),
    "pairs": Work(
        "1e6 pairs of unequal strings", MILLION, 1,
        lambda rng, n: counted([*zip(words(rng, n, 1, 9), words(rng, n, 1, 9, "xyz"), strict=True)]),
        "input: [n, {repeat: n, line: s t}]\nvalues: {n: 1..1e8, s t: {chars: a-z, length: 1..9}}\n"
        "require: s != t",
        'pattern word("[a-z]{1,9}");'
        + each_line("""string s = inf.readToken(word, "s"); inf.readSpace();
                    ensure(inf.readToken(word, "t") != s);"""),
    ),
    "primes": Work(
        "1e6 primes below 1e7", MILLION, 1, primes,
        "input: [n, 'a[n]']\nvalues: {n: 1..1e8, a: 2..1e7}\nrequire: prime(a)",
        ARRAY + """vector<bool> composite(10000001);
        for (int p = 2; p < 3163; p++) if (!composite[p])
            for (int k = p * p; k <= 10000000; k += p) composite[k] = true;
        for (int x : a) ensure(x > 1 && x <= 10000000 && !composite[x]);""",
    ),
    "large-primes": Work(
        "1e5 primes near 1e18", 100_000, 1, large_primes,
        "input: [n, 'a[n]']\nvalues: {n: 1..1e8, a: 1e17..2e18}\nrequire: prime(a)",
        """int n = inf.readInt(1, 100000000, "n"); inf.readEoln();
        for (long long p : inf.readLongs(n, 100000000000000000LL, 2000000000000000000LL, "a")) {
            int twos = __builtin_ctzll(p - 1); ensure(twos);
            for (__int128 base : {2, 325, 9375, 28178, 450775, 9780504, 1795265022}) {
                __int128 x = 1;
                for (long long e = (p - 1) >> twos; e; e /= 2, base = base * base % p)
                    if (e & 1) x = x * base % p;
                bool fits = x == 1;
                for (int k = 0; k < twos; k++, x = x * x % p) fits |= x == p - 1;
                ensure(fits);
            }
        }
        inf.readEoln();""",
    ),
    "case-rules": Work(
        "4e5 cases, each of distinct integers", 400_000, 1,
        lambda rng, n: text([[n], *(line for row in small_arrays(rng, n) for line in ([len(row)], row))]),
        "input: [t, {repeat: t, lines: [n, 'a[n]'], require: distinct(a)}]\nvalues: {t n: 1..1e8, a: 1..1e9}",
        each_case(ARRAY + "sort(a.begin(), a.end()); ensure(adjacent_find(a.begin(), a.end()) == a.end());"),
    ),
    "medium-cases": Work(
        "1e4 cases, each of 50 to 150 sorted integers", 10_000, 1, medium_cases,
        "input: [t, {repeat: t, lines: [n, 'a[n]'], require: nondecreasing(a)}]\n"
        "values: {t n: 1..1e8, a: 1..1e9}",
        each_case(ARRAY + "ensure(is_sorted(a.begin(), a.end()));"),
    ),
    "case-trees": Work(
        "2e5 cases, each a tree", 200_000, 1, small_trees,
        "input: [t, {repeat: t, lines: [n, {repeat: n-1, line: u v, graph: tree}]}]\n"
        "values: {t n: 1..1e8, u v: 1..n}",
        each_case('int n = inf.readInt(1, 100000000, "n"); inf.readEoln(); nodes(n);'
                  f"for (int i = 1; i < n; i++) {{ {EDGE} ensure(join(u, v)); }}"),
    ),
    "case-grids": Work(
        "2e5 cases, each a grid", 200_000, 1, small_grids,
        "input: [t, {repeat: t, lines: [h w, {repeat: h, line: row}]}]\n"
        "values: {t: 1..1e8, h w: 1..99, row: {chars: '.#', length: w}}",
        'pattern row("[.#]+");' + each_case(
            """int h = inf.readInt(1, 99, "h"); inf.readSpace();
            size_t w = inf.readInt(1, 99, "w"); inf.readEoln();
            while (h--) { ensure(inf.readToken(row, "row").size() == w); inf.readEoln(); }"""),
    ),
    "levels": Work(
        "1e5 cases of groups of lines", 100_000, 1, three_levels,
        "input: [t, {repeat: t, lines: [g, {repeat: g, lines: [n, {repeat: n, line: x y}]}]}]\n"
        "values: {t: 1..1e8, g n: 1..9, x y: 1..1e6}",
        each_case('int g = inf.readInt(1, 9, "g"); inf.readEoln(); while (g--) {'
                  + each_line('inf.readInts(2, 1, 1000000, "x");') + "}"),
    ),
    "sentinel": Work(
        "1e6 lines until a closing line", MILLION, 1,
        lambda rng, n: text([*rng.integers(1, 10**9, (n, 2)).tolist(), [0, 0]]),
        "input: [{until: 0 0, repeat: 1..1e8, line: a b}]\nvalues: {a b: 1..1e9}",
        """for (;;) {
            int a = inf.readInt(0, 1000000000, "a"); inf.readSpace();
            int b = inf.readInt(a > 0, a ? 1000000000 : 0, "b"); inf.readEoln(); if (!a) break;
        }""",
    ),
    "closed-lists": Work(
        "4e5 cases, each until a closing line", 400_000, 1, closed_lists,
        "input: [t, {repeat: t, lines: [{until: 0, repeat: 1..9, line: a}]}]\nvalues: {t: 1..1e8, a: 1..1e9}",
        each_case('for (int a = 1; a; inf.readEoln()) a = inf.readInt(0, 1000000000, "a");'),
    ),
    "entries": Work(
        "5e5 queries of one line or two", 500_000, 1, long_entries,
        "input: [t, {repeat: t, one_of: {1: x, 2: {lines: [n, 'a[n]']}}}]\n"
        "values: {t n: 1..1e8, x a: 1..1e9}",
        each_case('int kind = inf.readInt(1, 2, "kind"); inf.readSpace();'
                  f'if (kind == 2) {{ {ARRAY} }}'
                  'else { inf.readInt(1, 1000000000, "x"); inf.readEoln(); }'),
    ),
    "sized-rows": Work(
        "4e5 rows whose lengths come first", 400_000, 1, sized_rows,
        "input: [n, 'a[n]', {repeat: i=1..n, line: 'b[a[i]]'}]\nvalues: {n: 1..1e8, a b: 1..1e9}",
        ARRAY + 'for (int k : a) { inf.readInts(k, 1, 1000000000, "b"); inf.readEoln(); }',
    ),
    "counter": Work(
        "2e6 queries with a counter that adds", 2 * MILLION, 1, stack, OF_QUERIES % "size += 0",
        QUERIES % "{}",
    ),
    "reset": Work(
        "2e6 queries with a counter that is reset", 2 * MILLION, 1, stack, OF_QUERIES % "size = 0",
        QUERIES % "size = 0",
    ),
    "feedback": Work(
        "2e6 queries with a counter that is halved", 2 * MILLION, 1, stack,
        OF_QUERIES % "size = size - size // 2", QUERIES % "size -= size / 2",
    ),
    "hash": Work(
        "2e6 lines with a counter that is hashed", 2 * MILLION, 1,
        lambda rng, n: counted(rng.integers(1, 10**9, (n, 2)).tolist()),
        "input: [n, {repeat: n, line: x y, state: {h: 0}, then: h = (h * 31 + x) % 998244353, "
        "require: y != h}]\nvalues: {n: 1..1e8, x y: 1..1e9}",
        "long long h = 0;" + each_line("""int x = inf.readInt(1, 1000000000, "x"); inf.readSpace();
            ensure(inf.readInt(1, 1000000000, "y") != h); h = (h * 31 + x) % 998244353;"""),
    ),
    "set": Work(
        "1e6 queries on a set", MILLION, 1, bag,
        "input: [n, {repeat: n, state: {bag: set}, one_of: {+: {line: x, when: x not in bag, then: bag += x},"
        " '-': {line: x, when: x in bag, then: bag -= x}}}]\nvalues: {n: 1..1e8, x: 1..1e9}",
        'unordered_set<int> bag; pattern kinds("[+-]");' + each_line(
            """bool adds = inf.readToken(kinds, "kind") == "+"; inf.readSpace();
            int x = inf.readInt(1, 1000000000, "x"); ensure(adds ? bag.insert(x).second : bag.erase(x));"""),
    ),
    "members": Work(
        "5e5 names, each among 1e5 listed ones", MILLION // 2, 1, listed_names,
        "input: [n, {repeat: n, line: a}, m, {repeat: m, line: x}]\nrequire: x in a\n"
        "values: {n m: 1..1e8, a x: {chars: a-z, length: 1..20}}",
        'unordered_set<string> a; pattern word("[a-z]{1,20}");'
        + "{" + each_line('a.insert(inf.readToken(word, "a"));') + "}"
        + each_line('ensure(a.count(inf.readToken(word, "x")));'),
    ),
    "max-letter": Work(
        "2e7 of the first k letters", 2 * 10**7, 1, lambda rng, n: text([[10], words(rng, 1, n, n)]),
        "input: [k, s]\nvalues: {k: 1..26, s: {chars: a-z, length: 1..1e9}}\nrequire: max_letter(s) <= k",
        """int k = inf.readInt(1, 26, "k"); inf.readEoln();
        for (char c : inf.readToken("[a-z]{1,1000000000}", "s")) ensure(c < 'a' + k); inf.readEoln();""",
    ),
    "max-count": Work(
        "3e6 integers, none more than 20 times", 3 * MILLION, 1, lambda rng, n: array(rng.integers(1, n, n)),
        OF_ARRAY + "require: max_count(a) <= 20",
        ARRAY + "sort(a.begin(), a.end()); for (int i = 20; i < n; i++) ensure(a[i] != a[i - 20]);",
    ),
    "circles": Work(
        "5,000 circles, of which no two meet", 5000, 1,
        lambda rng, n: counted([[k // 100 * 9000, k % 100 * 9000, 1 + k % 4000] for k in rng.permutation(n)]),
        "input: [n, {repeat: n, line: x y r}]\nvalues: {n: 1..2e4, x y: -1e6..1e6, r: 1..1e6}\n"
        "require: all((x[i]-x[j])^2 + (y[i]-y[j])^2 > (r[i]+r[j])^2 for i=1..n, j=i+1..n)",
        "struct Circle { long long x, y, r; }; vector<Circle> seen;" + each_line(
            """int x = inf.readInt(-1000000, 1000000, "x"); inf.readSpace();
            int y = inf.readInt(-1000000, 1000000, "y"); inf.readSpace();
            int r = inf.readInt(1, 1000000, "r");
            for (auto [a, b, c] : seen) if ((a-x)*(a-x) + (b-y)*(b-y) <= (c+r)*(c+r)) quitf(_fail, "met");
            seen.push_back({x, y, r});"""),
    ),
    "balanced": Work(
        "1e7 balanced brackets of three kinds", 10**7, 1, brackets,
        "input: [s]\nvalues: {s: {chars: '()[]{}', length: 1..1e9}}\nrequire: balanced(s)",
        """string s = inf.readToken(), open; inf.readEoln();
        for (char c : s) if (c == '(' || c == '[' || c == '{') open += c == '(' ? ')' : c + 2;
            else { ensure(!open.empty() && open.back() == c); open.pop_back(); }
        ensure(open.empty());""",
    ),
    "palindrome": Work(
        "a palindrome of 2e7 letters", 2 * 10**7, 1,
        lambda rng, n: text([[half + half[::-1]] for half in words(rng, 1, n // 2, n // 2)]),
        "input: [s]\nvalues: {s: {chars: a-z, length: 1..1e9}}\nrequire: palindrome(s)",
        """string s = inf.readToken("[a-z]{1,1000000000}", "s"); inf.readEoln();
        ensure(equal(s.begin(), s.end(), s.rbegin()));""",
    ),
    "disjoint": Work(
        "1e6 disjoint ranges", MILLION, 1,
        lambda rng, n: counted(rng.permutation(rng.integers(1, 500, 2 * n).cumsum().reshape(n, 2)).tolist()),
        "input: [n, {repeat: n, line: l r}]\nvalues: {n: 1..1e8, l: 1..1e9, r: l..1e9}\n"
        "require: disjoint(l, r)",
        "vector<pair<int, int>> all;" + each_line("""int l = inf.readInt(1, 1000000000, "l"); inf.readSpace();
            all.emplace_back(l, inf.readInt(l, 1000000000, "r"));""") + """sort(all.begin(), all.end());
        for (size_t i = 1; i < all.size(); i++) ensure(all[i - 1].second < all[i].first);""",
    ),
    "bits": Work(
        "3e6 integers with a rule on bits", 3 * MILLION, 1,
        lambda rng, n: array(rng.integers(1, 2**27, n) * 4),
        OF_ARRAY + "require: a & 3 == 0 and popcount(a) < 28",
        ARRAY + "for (int x : a) ensure(!(x & 3) && __builtin_popcount(x) < 28);",
    ),
    "symmetric": Work(
        "a symmetric 2000×2000 matrix with a zero diagonal", 4 * MILLION, 1, symmetric,
        "input: [n, {repeat: i=1..n, line: 'd[n]'}]\nvalues: {n: 1..1e5, d: 0..999}\n"
        "require: [symmetric(d), 'd[i][i] == 0']",
        "vector<vector<int>> d;" + each_line('d.push_back(inf.readInts(2000, 0, 999, "d"));')
        + """for (int i = 0; i < 2000; i++) {
            ensure(!d[i][i]); for (int j = 0; j < i; j++) ensure(d[i][j] == d[j][i]); }""",
    ),
    "open-line": Work(
        "3e6 integers with no count", 3 * MILLION, 1,
        lambda rng, n: text([rng.integers(1, 10**9, n).tolist()]),
        "input: ['a[*]']\nvalues: {a: 1..1e9}\nrequire: 1 <= len(a) <= 1e8",
        'while (inf.readInt(1, 1000000000, "a"), !inf.eoln()) inf.readSpace();',
    ),
    "open-rows": Work(
        "4e5 rows with no count", 400_000, 1, lambda rng, n: counted(small_arrays(rng, n)),
        "input: [n, {repeat: n, line: 'a[*]', require: 1 <= len(a) <= 9}]\nvalues: {n: 1..1e8, a: 1..1e9}",
        """int n = inf.readInt(1, 100000000, "n"); inf.readEoln();
        while (n--) for (int k = 1; inf.readInt(1, 1000000000, "a"), !inf.eoln(); inf.readSpace())
            ensure(++k < 10);""",
    ),
    "parents": Work(
        "a parent array of 3e6", 3 * MILLION, 1,
        lambda rng, n: text([[n], rng.integers(1, np.arange(2, n + 1)).tolist()]),
        "input: [n, 'p[i=2..n]']\nvalues: {n: 1..1e8, p: 1..i-1}",
        """int n = inf.readInt(1, 100000000, "n"); inf.readEoln();
        for (int i = 2; i <= n; i++) { inf.readInt(1, i - 1, "p"); if (i < n) inf.readSpace(); }
        inf.readEoln();""",
    ),
    "dag": Work(
        "a DAG of 1e6 edges", MILLION, 1, dag, OF_EDGES % "dag", DAG,
    ),
    "chain": Work("a DAG that is one path of 1e6 edges", MILLION, 1, chain, OF_EDGES % "dag", DAG),
    "bipartite": Work(
        "a bipartite graph of 1e6 edges", MILLION, 1, bipartite, OF_EDGES % "bipartite",
        SIZES + f"""nodes(2 * n);
        while (m--) {{ {EDGE} join(u, v + n); join(v, u + n); ensure(find(u) != find(v)); }}""",
    ),
    "general": Work(
        "5,000 points in general position", 5000, 1,
        lambda rng, n: counted(rng.integers(-(10**9), 10**9, (n, 2)).tolist()), OF_POINTS % "general" % 5000,
        POINTS + GENERAL,
    ),
    "polygon": drawn_work(
        "a winding polygon of 5e5 corners", 500_000, OF_POINTS % "polygon", "winding", POINTS + SWEEP
    ),
    "star": drawn_work(
        "a star-shaped polygon of 2e5 long sides", 200_000, OF_POINTS % "polygon", "star", POINTS + SWEEP
    ),
    "cactus": drawn_work(
        "a cactus of 1e6 edges", 700_000, OF_GRAPH % "cactus", "deep cactus, shuffled",
        f"""{SIZES} vector<vector<pair<int, int>>> next(n + 1);
        vector<int> up(n + 1), depth(n + 1), queue{{1}};
        vector<bool> used(m), covered(n + 1); depth[1] = 1;
        while (m--) {{ {EDGE} ensure(u != v); next[u].push_back({{v, m}}); next[v].push_back({{u, m}}); }}
        for (size_t i = 0; i < queue.size(); i++) for (auto [v, e] : next[queue[i]]) if (!used[e]) {{
            int u = queue[i]; used[e] = true;
            if (!depth[v]) depth[v] = depth[u] + 1, up[v] = u, queue.push_back(v);
            else for (; u != v; covered[u] = true, u = up[u]) {{
                if (depth[u] < depth[v]) swap(u, v); ensure(!covered[u]); }} }}
        ensure((int) queue.size() == n);""",
    ),
    "strong": drawn_work(
        "a strongly connected graph of 1e6 edges", 250_000, OF_GRAPH % "strongly-connected",
        "random strongly connected graph, shuffled", STRONG,
    ),
    "ring": drawn_work(
        "a strongly connected graph that is one cycle of 1e6 edges", MILLION, OF_GRAPH % "strongly-connected",
        "shuffled", STRONG,
    ),
    "tournament": drawn_work(
        "a tournament of 1e6 edges", 1414, OF_GRAPH % "tournament", "shuffled",
        f"""{SIZES} ensure(m == n * (n - 1LL) / 2); vector<vector<bool>> met(n + 1, vector<bool>(n + 1));
        while (m--) {{ {EDGE} ensure(u != v && !met[u][v]); met[u][v] = met[v][u] = true; }}""",
    ),
    "degree": drawn_work(
        "1e6 edges with a limit on the degree", 500_000,
        OF_GRAPH % "directed" + "require: max_degree(u, v) <= 9", "shuffled",
        f"{SIZES} vector<int> degree(n + 1);"
        f"while (m--) {{ {EDGE} ensure(++degree[u] <= 9 && ++degree[v] <= 9); }}",
    ),
    "reachable": drawn_work(
        "1e6 directed edges with a reachable node", 250_000,
        OF_GRAPH % "directed" + "require: reachable(u, v, 1, n)", "random graph, shuffled",
        f"{SEARCH} while (m--) {{ {EDGE} out[u].push_back(v); }} ensure(reached(out)[n]);",
    ),
    "maze": Work(
        "a 3000×3000 maze with a reachable goal", 3000, 1, maze,
        OF_MAZE % ".#ST" + """require: ["reachable(row, 'S', 'T', '.')", "count(row, 'S') == 1"]""",
        FLOOD % (".#ST", "ensure(count(g.begin(), g.end(), 'S') == 1);", "S", "T"),
    ),
    "floor": Work(
        "a 3000×3000 maze with a connected floor", 3000, 1,
        lambda rng, n: maze(rng, n).translate(bytes.maketrans(b"ST", b"..")),
        OF_MAZE % ".#" + "require: connected(row, '.')", FLOOD % (".#", "", ".", "."),
    ),
}  # fmt: skip


def rows() -> Iterator[Row]:
    return beside_testlib(CONSTRUCTS)


if __name__ == "__main__":
    report(rows())
