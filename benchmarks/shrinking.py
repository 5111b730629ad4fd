"""Runs needed and final size when shrinking ten faults over different shapes.

    python benchmarks/shrinking.py [--seeds N]

Each fault is a Python function that tells whether a faulty solution would fail, so a run costs no
process, and the time shown is the shrinker's own. `least` is the size of the smallest failing input.
"""

from __future__ import annotations

import argparse
import time
from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from itertools import pairwise
from random import Random
from statistics import median
from typing import Any

from setterkit.loader.problem import parse_spec
from setterkit.shrink.reduce import shrink
from setterkit.validate.api import read_values

N = 100_000


@dataclass(frozen=True)
class Fault:
    shape: str
    fault: str
    description: str
    make: Callable[[Random], Iterable[Any]]  # the input's lines
    fails: Callable[[Any], bool]
    least: int  # values, where each character of a string counts as one


def numbers(rng: Random, count: int, low: int, high: int) -> list[int]:
    return [rng.randint(low, high) for _ in range(count)]


def tree(rng: Random, nodes: int) -> list[tuple[int, int]]:
    names = rng.sample(range(1, nodes + 1), nodes)
    return rng.sample([(names[i], names[rng.randrange(i)]) for i in range(1, nodes)], nodes - 1)


def graph(rng: Random) -> Iterable[Any]:
    edges = {(min(edge), max(edge)) for edge in tree(rng, N // 5)}
    while len(edges) < N:
        u, v = sorted(rng.sample(range(1, N // 5 + 1), 2))
        edges.add((u, v))
    return [(N // 5, N), *rng.sample(sorted(edges), N)]


def has_triangle(v: Any) -> bool:
    near: list[set[int]] = [set() for _ in range(v.n + 1)]
    for a, b in zip(v.u, v.v, strict=True):
        if near[a] & near[b]:
            return True
        near[a].add(b)
        near[b].add(a)
    return False


def one_pair(rng: Random) -> Iterable[Any]:
    values = rng.sample(range(1, 10**9), N)
    first, second = rng.sample(range(N), 2)
    values[first] = values[second]
    return [N, values]


def queries(rng: Random) -> Iterable[Any]:
    yield from ((N, N), numbers(rng, N, 1, 10**9))
    for _ in range(N):
        update = (1, rng.randint(1, N), rng.randint(1, 10**9))
        yield update if rng.random() < 0.5 else (2, *sorted(numbers(rng, 2, 1, N)))


def misses_last(v: Any) -> bool:
    changed = set()
    for place, new, left, right in zip(v.p, v.x, v.l, v.r, strict=True):
        if place is not None and new != v.a[place - 1]:
            changed.add(place)
        elif right in changed and left < right:
            return True
    return False


def stack(rng: Random) -> Iterable[Any]:
    yield N
    size = 0
    for _ in range(N):
        push = size == 0 or rng.random() < 0.5
        size += 1 if push else -1
        yield ("push", rng.randint(1, 10**9)) if push else "pop"


def many_cases(rng: Random) -> Iterable[Any]:
    yield N // 10
    for length in numbers(rng, N // 10, 1, 19):
        yield from (length, numbers(rng, length, 1, 10**9))


ARRAY = "input: [n, 'a[n]']\nvalues: {n: 1..1e5, a: 1..1e9}"
FAULTS = (
    Fault(
        "100×100 grid",
        "a wall with walls right of it and below",
        "input: [h w, {repeat: h, line: row}]\nvalues: {h w: 1..100, row: {chars: '.#', length: w}}",
        lambda rng: [(100, 100), *("".join(rng.choices(".#", (12, 1), k=100)) for _ in range(100))],
        lambda v: any(a[j : j + 2] == "##" and b[j] == "#" for a, b in pairwise(v.row) for j in range(v.w)),
        6,
    ),
    Fault("1e5 values", "the only two equal values", ARRAY, one_pair, lambda v: len(set(v.a)) < v.n, 3),
    Fault(
        "1e5 values",
        "the sum overflows 32 bits",
        ARRAY,
        lambda rng: [N, numbers(rng, N, 1, 10**9)],
        lambda v: sum(v.a) >= 2**31,
        4,
    ),
    Fault(
        "1e5 characters",
        "a buffer of 1,000",
        "input: [s]\nvalues: {s: {chars: a-z, length: 1..1e5}}",
        lambda rng: ["".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=N))],
        lambda v: len(v.s) > 1000,
        1001,
    ),
    Fault(
        "permutation of 1e5",
        "four falling neighbours",
        "input: [n, 'p[n]']\nvalues: {n: 1..1e5, p: 1..n}\nrequire: [permutation(p)]",
        lambda rng: [N, rng.sample(range(1, N + 1), N)],
        lambda v: any(v.p[i] > v.p[i + 1] > v.p[i + 2] > v.p[i + 3] for i in range(v.n - 3)),
        5,
    ),
    Fault(
        "1e4 cases",
        "the last case's values are not cleared",
        "input: [t, {repeat: t, lines: [n, 'a[n]']}]\nvalues: {t: 1..1e4, n: 1..2e5, a: 1..1e9}\n"
        "require: [sum(n) <= 2e5]",
        many_cases,
        lambda v: any(len(a) > len(b) and a[len(b)] > max(b) for a, b in pairwise(v.a)),
        6,
    ),
    Fault(
        "1e5 values, 1e5 queries",
        "a range misses an update at its right end",
        "input: [n q, 'a[n]', {repeat: q, one_of: {1: p x, 2: l r}}]\n"
        "values: {n q: 1..1e5, a x: 1..1e9, p l: 1..n, r: l..n}",
        queries,
        misses_last,
        10,
    ),
    Fault(
        "tree of 1e5 nodes",
        "a node with six neighbours",
        "input: [n, {repeat: n-1, line: u v, graph: tree}]\nvalues: {n: 1..1e5, u v: 1..n}",
        lambda rng: [N, *tree(rng, N)],
        lambda v: max(Counter(v.u + v.v).values(), default=0) >= 6,
        13,
    ),
    Fault(
        "connected graph, 1e5 edges",
        "a triangle",
        "input: [n m, {repeat: m, line: u v, graph: simple connected}]\n"
        "values: {n: 1..1e5, m: n-1..1e5, u v: 1..n}",
        graph,
        has_triangle,
        8,
    ),
    Fault(
        "1e5 stack operations",
        "five pops in a row",
        "input:\n- q\n- repeat: q\n  state: {size: 0}\n  one_of:\n    push: {line: x, then: size += 1}\n"
        "    pop: {line: '', when: size > 0, then: size -= 1}\nvalues: {q: 1..1e5, x: 1..1e9}",
        stack,
        lambda v: "pop" * 5 in "".join(v.kind),
        16,
    ),
)


def size_of(fault: Fault, data: bytes) -> int:
    strings = "chars:" in fault.description
    return sum(len(token) if strings and not token.isdigit() else 1 for token in data.split())


def measure(fault: Fault, seed: int) -> tuple[int, int, int, float]:
    """The size before and after, the runs, and CPU seconds outside the runs."""
    fmt = parse_spec(fault.description.encode()).input
    rows = (row if isinstance(row, list | tuple) else [row] for row in fault.make(Random(seed)))
    data = "".join(" ".join(map(str, row)) + "\n" for row in rows).encode()
    in_runs = 0.0

    def fails(candidate: bytes) -> bool:
        nonlocal in_runs
        start = time.process_time()
        failed = fault.fails(read_values(fmt, candidate))
        in_runs += time.process_time() - start
        return failed

    if not fails(data):
        raise SystemExit(f"seed {seed} does not show the fault: {fault.fault}")
    start, in_runs = time.process_time(), 0.0
    shrunk = shrink(fmt, data, fails)
    return (
        size_of(fault, data),
        size_of(fault, shrunk.data),
        shrunk.runs,
        time.process_time() - start - in_runs,
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seeds", type=int, default=5, help="random inputs for each fault")
    seeds = range(1, parser.parse_args().seeds + 1)
    print("| Input | Fault | Values before | After (worst) | Least | Runs (worst) | Own CPU s |")
    print("|---|---|--:|--:|--:|--:|--:|")
    for fault in FAULTS:
        before, after, runs, seconds = zip(*(measure(fault, seed) for seed in seeds), strict=True)
        cells = [fault.shape, fault.fault, f"{median(before):,.0f}", f"{median(after):,.0f} ({max(after):,})"]
        cells += [f"{fault.least:,}", f"{median(runs):.0f} ({max(runs)})", f"{median(seconds):.2f}"]
        print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main()
