"""A package's tests, each kept once, and its groups over them."""

from __future__ import annotations

from collections.abc import Container
from dataclasses import replace
from pathlib import Path

from setterkit.exchange.incoming import Incoming, IncomingTest
from setterkit.model.roster import Listed, Roster, ScoreGroup
from setterkit.store.testsets import file_hash, numbered

Copies = dict[str, list[IncomingTest]]  # by the hash of the input


def copies_of(package: Incoming) -> Copies:
    """Groups share tests by copies and links."""
    copies: Copies = {}
    for test in package.tests:
        copies.setdefault(file_hash(test.input), []).append(test)
    return copies


def seed_name(test: IncomingTest, index: int, count: int) -> str:
    return f"sample-{index}" if test.sample else f"imported-{numbered(index, count)}"


def roster_of(
    problem: str, copies: Copies, scoring: ScoreGroup | None, odd: Container[Path]
) -> tuple[Roster, dict[str, Path]]:
    """Also the files of the answers that differ from their input's first. `odd` break the description."""
    listed, names, answers = [], dict[str, str](), dict[str, Path]()
    for index, (digest, tests) in enumerate(copies.items(), 1):
        ways: dict[object, str] = {}
        first = tests[0].answer and file_hash(tests[0].answer)
        for test in tests:
            answer = test.answer and file_hash(test.answer)
            if (way := (test.args, answer)) not in ways:
                name = ways[way] = seed_name(tests[0], index, len(copies)) + f"@{len(ways) + 1}" * bool(ways)
                own = f"{problem}/answers/{name}.ans" if test.answer and answer != first else None
                answers |= {f"checkers/{own}": test.answer} if own and test.answer else {}
                listed.append(Listed(name, digest, test.args, own, tests[0].input in odd))
            names[test.shown] = ways[way]
    secret = {names[test.shown] for tests in copies.values() for test in tests if not test.sample}

    def renamed(group: ScoreGroup) -> ScoreGroup:
        items = tuple(names[item] if isinstance(item, str) else renamed(item) for item in group.items)
        # A group that needs every test has no limits of its own, so any new test is fair in it.
        whole = group.needs_all and secret.issubset(items)
        return replace(group, items=items, closed="/" not in group.name and not whole)

    return Roster(tuple(listed), scoring and renamed(scoring)), answers
