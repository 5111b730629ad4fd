"""Validating large files, beside testlib validators of the same rules."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from harness import TK, WORK, Command, Row, compare, compile_cpp, made, report, wanted

Random = np.random.Generator

VALIDATOR = """#include "testlib.h"
#include <numeric>
#include <unordered_set>
using namespace std;
vector<int> leader;
int find(int x) { while (leader[x] != x) x = leader[x] = leader[leader[x]]; return x; }
bool join(int a, int b) { a = find(a), b = find(b); leader[a] = b; return a != b; }
void nodes(int n) { leader.resize(n + 1); iota(leader.begin(), leader.end(), 0); }
int main(int argc, char** argv) { registerValidation(argc, argv); %s inf.readEof(); }
"""


def text(rows: Iterable[Iterable[object]]) -> bytes:
    return "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()


def integers(rng: Random, n: int) -> bytes:
    return text([[n], rng.integers(-(10**9), 10**9, n).tolist()])


def tree_edges(rng: Random, n: int) -> np.ndarray:
    children = np.arange(1, n)
    return rng.permutation(rng.permutation(n)[np.stack([children, rng.integers(0, children)], axis=1)] + 1)


def graph(rng: Random, m: int) -> bytes:
    n = m // 4
    edges = np.concatenate([tree_edges(rng, n), rng.integers(1, n + 1, (m, 2))])
    edges = edges[edges[:, 0] != edges[:, 1]]
    first = np.unique(edges.min(axis=1) * (n + 1) + edges.max(axis=1), return_index=True)[1]
    return text([[n, m], *rng.permutation(edges[np.sort(first)[:m]]).tolist()])


def cases(rng: Random, count: int) -> bytes:
    arrays = [rng.integers(1, 10**9, n).tolist() for n in rng.integers(1, 10, count)]
    return text([[count], *(line for array in arrays for line in ([len(array)], array))])


def queries(rng: Random, count: int) -> bytes:
    rows = zip(*(rng.integers(1, top, count).tolist() for top in (3, 200_001, 200_001, 10**9)), strict=True)
    return text(
        [[200_000, count], *([1, a, x] if kind == 1 else [2, min(a, b), max(a, b)] for kind, a, b, x in rows)]
    )


def ragged(rng: Random, count: int) -> bytes:
    pool = rng.integers(1, 10**6, (count, 6)).tolist()
    return text(
        [[count], *([k, *row[:k]] for k, row in zip(rng.integers(0, 7, count).tolist(), pool, strict=True))]
    )


def grid(rng: Random, cells: int) -> bytes:
    rows = rng.choice(np.frombuffer(b".#", np.uint8), (cells // 3000, 3000))
    return f"{len(rows)} 3000\n".encode() + b"".join(row.tobytes() + b"\n" for row in rows)


@dataclass(frozen=True)
class Work:
    title: str
    size: int
    target: float
    make: Callable[[Random, int], bytes]
    description: str
    testlib: str


WORKS = {
    "integers": Work(
        "1e7 integers", 10**7, 5, integers,
        "input: [n, 'a[n]']\nvalues: {n: 1..1e8, a: -1e9..1e9}",
        """int n = inf.readInt(1, 100000000, "n"); inf.readEoln();
        inf.readInts(n, -1000000000, 1000000000, "a"); inf.readEoln();""",
    ),
    "tree": Work(
        "a tree of 1e6 edges", 10**6, 3, lambda rng, m: text([[m + 1], *tree_edges(rng, m + 1).tolist()]),
        "input: [n, {repeat: n-1, line: u v, graph: tree}]\nvalues: {n: 1..2e7, u v: 1..n}",
        """int n = inf.readInt(1, 20000000, "n"); inf.readEoln(); nodes(n);
        for (int i = 1; i < n; i++) {
            int u = inf.readInt(1, n, "u"); inf.readSpace(); int v = inf.readInt(1, n, "v"); inf.readEoln();
            ensuref(join(u, v), "a cycle");
        }""",
    ),
    "graph": Work(
        "a simple connected graph of 1e6 edges", 10**6, 3, graph,
        "input: [n m, {repeat: m, line: u v, graph: simple connected}]\nvalues: {n m: 1..1e7, u v: 1..n}",
        """int n = inf.readInt(1, 10000000, "n"); inf.readSpace();
        int m = inf.readInt(1, 10000000, "m"); inf.readEoln(); nodes(n);
        set<pair<int, int>> seen; int parts = n;
        for (int i = 0; i < m; i++) {
            int u = inf.readInt(1, n, "u"); inf.readSpace(); int v = inf.readInt(1, n, "v"); inf.readEoln();
            ensuref(u != v, "a loop"); ensuref(seen.insert(minmax(u, v)).second, "a repeated edge");
            parts -= join(u, v);
        }
        ensuref(parts == 1, "not connected");""",
    ),
    "cases": Work(
        "2e5 small cases in one file", 200_000, 2, cases,
        "input: [t, {repeat: t, lines: [n, 'a[n]']}]\nvalues: "
"{t n: 1..2e6, a: 1..1e9}\nrequire: sum(n) <= 2e7",
        """int t = inf.readInt(1, 2000000, "t"), total = 0; inf.readEoln();
        for (int k = 1; k <= t; k++) {
            setTestCase(k);
            int n = inf.readInt(1, 2000000, "n"); inf.readEoln();
            inf.readInts(n, 1, 1000000000, "a"); inf.readEoln();
            ensuref((total += n) <= 20000000, "the sum of n");
        }""",
    ),
    "queries": Work(
        "1e6 typed queries", 10**6, 2, queries,
        "input: [n q, {repeat: q, one_of: {1: p x, 2: "
"l r}}]\nvalues: {n q: 1..1e7, p l: 1..n, r: l..n, x: 1..1e9}",
        """int n = inf.readInt(1, 10000000, "n"); inf.readSpace();
        int q = inf.readInt(1, 10000000, "q"); inf.readEoln();
        while (q--) {
            int kind = inf.readInt(1, 2, "kind"); inf.readSpace();
            int first = inf.readInt(1, n, kind == 1 ? "p" : "l"); inf.readSpace();
            if (kind == 1) inf.readInt(1, 1000000000, "x"); else inf.readInt(first, n, "r");
            inf.readEoln();
        }""",
    ),
    "ragged": Work(
        "1e6 ragged rows", 10**6, 2, ragged,
        "input: [n, {repeat: n, line: 'k b[k]'}]\nvalues: {n: 1..1e7, k: 0..6, b: 1..1e6}",
        """int n = inf.readInt(1, 10000000, "n"); inf.readEoln();
        while (n--) {
            for (int k = inf.readInt(0, 6, "k"); k--;) { inf.readSpace(); inf.readInt(1, 1000000, "b"); }
            inf.readEoln();
        }""",
    ),
    "grid": Work(
        "a 3000×3000 grid", 9 * 10**6, 2, grid,
        "input: [h w, {repeat: h, line: row}]\nvalues: {h w: 1..3e4, row: {chars: '.#', length: w}}",
        """int h = inf.readInt(1, 30000, "h"); inf.readSpace();
        int w = inf.readInt(1, 30000, "w"); inf.readEoln();
        pattern row("[.#]{" + to_string(w) + "}");
        while (h--) { inf.readToken(row, "row"); inf.readEoln(); }""",
    ),
    "decimals": Work(
        "1e6 decimals", 10**6, 2, lambda rng, n: text([[n], [f"{x:.6f}" for x in rng.uniform(-1e4, 1e4, n)]]),
        "input: [n, 'x[n]']\nvalues: {n: 1..1e7, x: {range: -1e4..1e4, decimals: 0..6}}",
        """int n = inf.readInt(1, 10000000, "n"); inf.readEoln();
        inf.readStrictDoubles(n, -1e4, 1e4, 0, 6, "x"); inf.readEoln();""",
    ),
}  # fmt: skip


def tk_validate(
    name: str, description: str, path: object, exit_code: int = 0, says: str = "valid"
) -> Command:
    (WORK / "validators").mkdir(parents=True, exist_ok=True)
    (WORK / "validators" / f"{name}.yaml").write_text(description)
    return Command(
        [TK, "validate", name, str(path)], exit_code=exit_code, verify=lambda printed: says in printed
    )


def sample(name: str, work: Work, scale: int = 1) -> Path:
    return made(f"{name}-{scale}.in", lambda: work.make(np.random.default_rng(1), work.size * scale))


def beside_testlib(works: dict[str, Work]) -> Iterator[Row]:
    for name, work in works.items():
        if wanted(title := f"validate {work.title}"):
            path = sample(name, work)
            peer = Command([compile_cpp(VALIDATOR % work.testlib)], stdin=path)
            yield compare(title, "testlib", peer, tk_validate(name, work.description, path), work.target)


def rows() -> Iterator[Row]:
    yield from beside_testlib(WORKS)
    if wanted(title := "validate an upload of 500 small tests"):
        rng = np.random.default_rng(2)
        for number in range(500):
            made(f"upload/{number}.in", lambda: integers(rng, int(rng.integers(1, 101))))
        each = 'for f in upload/*.in; do "$0" < "$f" || exit 1; done'
        peer = Command(["sh", "-c", each, compile_cpp(VALIDATOR % WORKS["integers"].testlib)])
        yield compare(
            title,
            "a testlib process for each",
            peer,
            tk_validate("integers", WORKS["integers"].description, "upload", says="500 valid"),
            3,
        )


if __name__ == "__main__":
    report(rows())
