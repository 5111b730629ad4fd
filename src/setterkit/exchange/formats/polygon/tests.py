"""A package's tests, which its generators make where they are missing, and the groups that score them."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from dataclasses import replace
from fractions import Fraction
from graphlib import CycleError, TopologicalSorter
from pathlib import Path, PurePosixPath
from xml.etree.ElementTree import Element

from setterkit.base.visible import visible
from setterkit.exchange.folder import exact_points
from setterkit.exchange.formats.polygon.descriptor import Descriptor, line_of
from setterkit.exchange.formats.polygon.names import OURS, SUBTASK_OF
from setterkit.exchange.incoming import MOST_TESTS, IncomingTest, Site
from setterkit.execute.executor import LocalExecutor
from setterkit.execute.records import Program
from setterkit.loader.problem import MAX_SUBTASKS
from setterkit.model.roster import ScoreGroup
from setterkit.store.files import read_bytes


def listed_tests(xml: Descriptor, testset: Element) -> list[Element]:
    tests = testset.findall("tests/test")
    if not 1 <= len(tests) <= MOST_TESTS:
        raise xml.error(testset, f"the testset must list 1 to {MOST_TESTS:,} tests")
    if (count := testset.find("test-count")) is not None and xml.number(count) != len(tests):
        raise xml.error(count, f"<test-count> is {xml.number(count)}, but {len(tests)} tests are listed")
    return tests


def paths_of(xml: Descriptor, testset: Element, side: str) -> list[Path]:
    element = xml.child(testset, f"{side}-path-pattern")
    if not re.fullmatch(r"[^%]*%(0\d)?d[^%]*", pattern := (element.text or "").strip()):
        raise xml.error(element, f"<{element.tag}> must be a path with one number, such as tests/%02d")
    return [xml.place(element, pattern % at) for at in range(1, len(listed_tests(xml, testset)) + 1)]


def read_tests(
    xml: Descriptor, testset: Element, site: Site, load: Callable[[Element], Program]
) -> list[IncomingTest]:
    package, tests = xml.package, listed_tests(xml, testset)
    inputs, answers = paths_of(xml, testset, "input"), paths_of(xml, testset, "answer")
    sources = {
        PurePosixPath(source.get("path", "")).stem: source
        for source in xml.root.iterfind("files/executables/executable/source")
    }
    commands: dict[str, list[int]] = {}  # one run can write several tests, each to its `from-file`
    for at, test in enumerate(tests):
        if not package.holds(inputs[at]):
            generator, file = "".join(test.get("cmd", "").split()[:1]), test.get("from-file", "x")
            if test.get("method") != "generated" or generator not in sources:
                raise xml.error(test, f"{package.shown(inputs[at])} is missing, and no generator makes it")
            if not re.fullmatch(r"\w[\w.-]{0,99}", file):
                raise xml.error(test, f"'from-file' must be a plain name; found '{visible(file, 40)}'")
            commands.setdefault(test.attrib["cmd"].strip(), []).append(at)
    programs = {name: load(sources[name]) for name in dict.fromkeys(one.split()[0] for one in commands)}

    def generate(command: str) -> list[Path]:
        name, *arguments = command.split(None, 1)
        files = [tests[at].get("from-file", "") for at in commands[command]]
        line = line_of(tests[commands[command][0]])
        return site.generated(programs[name], "".join(arguments), xml.shown, line, files)

    made: dict[int, Path] = {}
    for own, paths in zip(commands.values(), LocalExecutor().map(generate, commands), strict=True):
        made |= zip(own, paths, strict=True)
        site.progress("generating", len(made), sum(map(len, commands.values())))

    ours = xml.root.find(f"properties/property[@name='{OURS}']") is not None

    def with_line_feeds(path: Path, name: str) -> Path:
        """Polygon runs on Windows, where a program reads CRLF as one line end."""
        if ours or b"\r\n" not in (data := read_bytes(path)):
            return path
        (site.scratch / name).write_bytes(data.replace(b"\r\n", b"\n"))
        package.notes.append("the tests' CRLF line ends are now LF")
        return site.scratch / name

    return [
        IncomingTest(
            package.shown(inputs[at]),
            with_line_feeds(made.get(at) or package.real(inputs[at]), f"{at}.in"),
            with_line_feeds(package.real(answers[at]), f"{at}.ans") if package.holds(answers[at]) else None,
            test.get("sample") == "true",
        )
        for at, test in enumerate(tests)
    ]


def subtask_names(xml: Descriptor, testset: Element) -> dict[str, str]:
    """By the label of each group that has a test. Tests of no group have the label ''."""
    labels = dict.fromkeys(test.get("group", "") for test in listed_tests(xml, testset))
    given = {one.get("name"): one.get("value") for one in xml.root.iterfind("properties/property")}
    names: dict[str, str] = {}
    for label in labels:
        if len(names) == MAX_SUBTASKS:
            raise xml.error(testset, f"a problem may have {MAX_SUBTASKS} subtasks at most")
        name = given.get(SUBTASK_OF + label) or label or ("other" if len(labels) > 1 else "all")
        name = re.sub(r"^\W|[^\w.+-]", "_", name[:60])
        while name in names.values():
            name += "_"
        names[label] = name
    return names


def read_scoring(xml: Descriptor, testset: Element, shown: Sequence[str], partial: bool) -> ScoreGroup | None:
    """With no `partial` scores, depending on a group is having its tests too."""
    names, own = subtask_names(xml, testset), dict[str, list[tuple[str, Fraction]]]()
    for test, name in zip(listed_tests(xml, testset), shown, strict=True):
        own.setdefault(test.get("group", ""), []).append(
            (name, exact_points(xml.number(test, "points", "0")))
        )
    described = {group.get("name", ""): group for group in testset.iterfind("groups/group")}
    needs: dict[str, list[str]] = {label: [] for label in own}
    for label, group in described.items():
        for dependency in group.iterfind("dependencies/dependency"):
            if (other := dependency.get("group", "")) not in described and other not in own:
                raise xml.error(dependency, f"there is no group '{visible(other, 40)}'")
            needs.setdefault(label, []).append(other)
    try:
        TopologicalSorter(needs).prepare()
    except CycleError as error:
        circle = visible(" -> ".join(error.args[1]), 100)
        raise xml.error(described[error.args[1][0]], f"these groups depend on each other: {circle}") from None

    def reached(label: str) -> set[str]:
        found, waiting = set[str](), [label]
        while waiting:
            waiting += (more := set(needs.get(waiting.pop(), ())) - found)
            found |= more
        return found & own.keys()

    groups, below = [], {label: reached(label) for label in own}
    ordered = list(own)
    if any(ordered.index(other) > at for at, label in enumerate(ordered) for other in below[label]):
        ordered.sort(key=lambda label: len(below[label]))
    for label in ordered:
        name, tests, group = names[label], own[label], described.get(label, testset)
        items, worths = tuple(test for test, _ in tests), [points for _, points in tests]
        required = [other for other in ordered if other in below[label]]
        if (policy := group.get("points-policy", "each-test")) == "complete-group":
            points = exact_points(xml.number(group, "points", "0")) or sum(worths, Fraction(0))
            if not partial:
                items, required = (*(test for other in required for test, _ in own[other]), *items), []
            subtask = ScoreGroup(name, items, "min", points)
        elif policy != "each-test":
            raise xml.error(
                group, f"'points-policy' is each-test or complete-group, not '{visible(policy, 40)}'"
            )
        elif len(set(worths)) == 1:
            subtask = ScoreGroup(name, items, "sum", worths[0])
        else:
            parts = (
                ScoreGroup(f"{name}/{at}", (test,), "min", each) for at, (test, each) in enumerate(tests)
            )
            subtask = ScoreGroup(name, tuple(parts), "sum")
        groups.append(replace(subtask, requires=tuple(names[other] for other in required)))
    root = ScoreGroup("/", tuple(groups), "sum")
    return root if worths_in(root) else None


def worths_in(root: ScoreGroup) -> set[Fraction]:
    """What a test can earn, other than nothing."""
    return {group.each for group in root.groups() if group.each and isinstance(group.items[0], str)}
