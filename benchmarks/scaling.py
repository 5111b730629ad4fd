"""tk beside itself: late faults, ten times the size under a memory cap, and the price of a rule."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path

import checking
from constructs import CONSTRUCTS
from generating import LARGE, tk_gen
from harness import Command, Row, compare, made, report, wanted
from validating import WORKS, sample, tk_validate

ALL = {**WORKS, **CONSTRUCTS}
CAP_KIB = 400_000
STREAMED = ("integers", "cases", "queries", "ragged", "grid", "decimals", "case-rules", "case-trees", "reset")


def capped(command: Command) -> Command:
    return replace(command, args=["sh", "-c", f'ulimit -v {CAP_KIB}; exec "$@"', "sh", *command.args])


def last_token(new: Callable[[list[bytes]], bytes]) -> Callable[[bytes], bytes]:
    """`new` gets the file's last tokens."""

    def change(data: bytes) -> bytes:
        tail = data[-100:].split()
        return data[: -len(tail[-1]) - 1] + new(tail) + b"\n"

    return change


def last_edge(new: Callable[[list[bytes]], bytes]) -> Callable[[bytes], bytes]:
    """`new` gets the two lines before it."""

    def change(data: bytes) -> bytes:
        lines = data.split(b"\n")[:-2]
        return b"\n".join([*lines, new(lines[-2:]), b""])

    return change


def longer_last_case(data: bytes) -> bytes:
    return b"\n".join([*data.split(b"\n")[:-3], b"3", b"7 8 7", b""])


BROKEN_RULES = {
    "tree": (
        "a cycle",
        "graph-cycle",
        last_edge(lambda before: b" ".join(edge.split()[0] for edge in before)),
    ),
    "graph": ("a repeated edge", "graph-repeat", last_edge(lambda before: before[0])),
    "distinct": ("a repeated value", "is repeated", last_token(lambda tail: tail[-2])),
    "sorted": ("a value out of order", "follows", last_token(lambda tail: b"1")),
    "case-rules": ("a repeated value", "is repeated", longer_last_case),
}


def late_faults() -> Iterator[Row]:
    faults = [(name, "a wrong character", "?", lambda data: data[:-2] + b"?\n") for name in WORKS]
    for name, fault, says, change in (*faults, *((name, *rest) for name, rest in BROKEN_RULES.items())):
        work = ALL[name]
        if wanted(title := f"explain {fault} at the end of {work.title}"):
            good = sample(name, work)
            bad = made(f"{name}-{fault.split()[-1]}.in", lambda: change(good.read_bytes()))  # noqa: B023
            valid, invalid = (
                tk_validate(name, work.description, good),
                tk_validate(name, work.description, bad, 1, says),
            )
            yield compare(title, "the valid file", valid, invalid, 0.67)


def ten_times() -> Iterator[Row]:
    for name in dict.fromkeys((*WORKS, *STREAMED)):
        work = ALL[name]
        if wanted(title := f"ten times {work.title}" + ", capped" * (name in STREAMED)):
            small, large = (tk_validate(name, work.description, sample(name, work, k)) for k in (1, 10))
            yield compare(title, "the smaller file", small, capped(large) if name in STREAMED else large, 0.1)
    given = made("check/million.in", lambda: b"1000000\n")
    outputs = {
        "1e7 tokens": ("tokens", lambda: checking.integers().replace(b" ", b"\n"), checking.integers),
        "1e6 floats": ("floats", lambda: checking.decimals(7), lambda: checking.decimals(9)),
        "100 MB exactly": ("exact", checking.integers, checking.integers),
    }
    for work, (problem, *makers) in outputs.items():
        if wanted(title := f"ten times comparing {work}, capped"):
            small, large = (checking.check(problem, given, *_repeated(problem, makers, k)) for k in (1, 10))
            yield compare(title, "the smaller files", small, capped(large), 0.1)
    for work, (description, *_) in LARGE.items():
        if wanted(title := f"ten times generating {work}"):
            name, size = work.replace(" ", "-"), 100e6 if "integers" in work else 13e6
            larger = description.replace("1..1e7", "1..1e8").replace("1..1e6", "1..1e7")
            sides = tk_gen(name, description, size), tk_gen(f"{name}-10", larger, 10 * size)
            yield compare(title, "the smaller test", *sides, 0.1)


def _repeated(problem: str, makers: list[Callable[[], bytes]], times: int) -> list[Path]:
    names = (f"check/{problem}-{times}.{suffix}" for suffix in ("out", "ans"))
    return [made(name, lambda make=make: make() * times) for name, make in zip(names, makers, strict=True)]


def added_rules() -> Iterator[Row]:
    """The rule is on the 1000 lines after 1e7 integers."""
    plain = "input: [n, 'a[n]', {repeat: 1000, line: x%s}]\nvalues: {n: 1..1e8, a: -1e9..1e9, x: 1..9}\n"
    rules = {
        "a rule in code": plain % "" + "check: rules.py:mostly_small",
        "a counter": plain % ", state: {c: 1}, then: c = c * x % 1009, require: c > 0",
    }
    for rule, description in rules.items():
        if wanted(title := f"{rule} on 1000 lines after 1e7 integers"):
            made("validators/rules.py", lambda: b"def mostly_small(v):\n    return sorted(v.x)[500] < 9\n")
            path = made("tail.in", lambda: sample("integers", WORKS["integers"]).read_bytes() + b"7\n" * 1000)
            sides = (
                tk_validate("tail", plain % "", path),
                tk_validate(rule.split()[-1] + "-tail", description, path),
            )
            yield compare(title, "without it", *sides, 0.67)


def rows() -> Iterator[Row]:
    yield from late_faults()
    yield from ten_times()
    yield from added_rules()


if __name__ == "__main__":
    report(rows())
