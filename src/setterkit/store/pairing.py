"""Which files of an upload are tests, and which answer belongs to which input. Looks at names only."""

from __future__ import annotations

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import dataclass
from typing import Literal

Role = Literal["input", "answer", "bare", "other"]

# Of two answers to one input, the one whose word comes first is used.
_ANSWER_WORDS = "ans answer a expected out output ou sol ok res result exp o".split()  # noqa: SIM905
_INPUT_WORDS = ("in", "input", "inp", "dat", "tst", "i")
_ROLES: dict[str, Role] = {**dict.fromkeys(_INPUT_WORDS, "input"), **dict.fromkeys(_ANSWER_WORDS, "answer")}

_SUFFIX = re.compile(rf"(.*)\.({'|'.join(_ROLES)})(\d*)", re.I | re.S | re.A)
# Inside a name or as a folder, a short word such as "a" or "sol" too often means something else.
_WORD = re.compile(r"(?<![^\W\d_])(?ai:(input|output|answer|expected)s?|(in|out|ans))(?![^\W\d_])")
_UNMARKED = r"(?is)[^.]*|.*\.(test)?[\d_-]+"
_NUMBERED = r"(?i)(test|case|sample|example|тест|t)?[\d\W_]*\d[a-z]?"
_DOCUMENT = (
    r"(?i)(read_?me|licen[cs]e|copying|makefile|cmakelists|notes?|statement|problem|task|description|info|config"
    r"|tags|score|points|solution|checker|условие|умова|шарт)"
)
_SAMPLE = re.compile(r"(?<![^\W\d_])(?<!counter.)(samples?|examples?|пример|приклад|мысал)(?![^\W\d_])", re.I)
_NEUTRAL_FOLDERS = ("test", "tests", "data")
_SEPARATORS = " ._-"
ARCHIVE_SUFFIX = re.compile(r"(\.(zip|tar|tgz|tbz2?|txz)|(\.tar)?\.(gz|bz2|xz))$", re.I)


@dataclass(frozen=True)
class NameParts:
    """What a name says. A test's two files have the same `folders` and `stem`."""

    role: Role
    folders: tuple[str, ...]
    stem: str
    word: str = ""  # that gave the role

    @property
    def title(self) -> str:
        return "/".join(filter(None, (*self.folders, self.stem))) or "input"


@dataclass(frozen=True)
class Pair:
    name: str
    input: int
    answer: int | None


@dataclass(frozen=True)
class Pairing:
    """Files are given by their place in the list of names. Each is in exactly one of these."""

    pairs: tuple[Pair, ...]
    orphans: tuple[int, ...]  # answers with no input
    spare: tuple[int, ...]  # further answers of an input that has one
    others: tuple[int, ...]


def natural_key(name: str) -> tuple[list[list[str | tuple[int, str]]], str]:
    """Orders 2 before 10, whatever the letters' case."""
    return [_runs(part) for part in name.casefold().split("/")], name


def _runs(text: str) -> list[str | tuple[int, str]]:
    runs = re.split(r"0*([0-9]+)", text)
    return [(len(run), run) if place % 2 else run for place, run in enumerate(runs)]


def is_sample(name: str) -> bool:
    return _SAMPLE.search(name) is not None


def read_name(name: str) -> NameParts:
    *path, file = name.split("/")
    folders, word = [], ""
    for folder in path:
        rest, found = _without_word(ARCHIVE_SUFFIX.sub("", folder))
        # "tasks in 2020" is no folder of inputs.
        if found and (not rest or rest.lower() in _NEUTRAL_FOLDERS):
            word = found
        else:
            folders.append(ARCHIVE_SUFFIX.sub("", folder) or folder)
    stem = file[:-4] if file.lower().endswith(".txt") else file  # Notepad saves 1.in as 1.in.txt
    if match := _SUFFIX.fullmatch(stem):
        stem, own = _joined(match[1], match[3]), match[2].lower()
        if own == "dat":  # it says only "data": output1.dat, out/1.dat
            stem, inner = _without_word(stem)
            own = inner or word or own
    elif stem != file or re.fullmatch(_UNMARKED, stem):
        stem, own = _without_word(stem)
    else:
        return NameParts("other", tuple(folders), file)
    word = own or word
    return NameParts(_ROLES.get(word, "bare"), tuple(folders), stem, word)


def _without_word(text: str) -> tuple[str, str]:
    matches = list(_WORD.finditer(text))
    if not matches:
        return text, ""
    last = matches[-1]
    return _joined(text[: last.start()], text[last.end() :]), (last[1] or last[2]).lower()


def _joined(left: str, right: str) -> str:
    return ".".join(part for part in (left.rstrip(_SEPARATORS), right.lstrip(_SEPARATORS)) if part)


def _exact(reading: NameParts) -> Hashable:
    return reading.folders, reading.stem


def _caseless(reading: NameParts) -> Hashable:
    return tuple(part.casefold() for part in (*reading.folders, reading.stem))


def loose_key(reading: NameParts) -> tuple[str, ...]:
    """The same for tests/01.in and answers/1.out; 1.txt and 1.txt.a; input1.in and output1.out."""
    folders = [folder for folder in reading.folders if folder.lower() not in _NEUTRAL_FOLDERS]
    stem = _without_word(re.sub(r"(?i)\.txt$", "", reading.stem))[0]
    parts = (*folders, re.sub(r"(?i)^test[ ._-]*(?=\d)", "", stem))
    return tuple(re.sub(r"(?<![0-9])0+(?=[0-9])", "", part.casefold()) for part in parts)


def pair_names(names: Sequence[str], all_are_tests: bool = False) -> Pairing:
    """With `all_are_tests`, a file that is nobody's answer is an input, whatever its name."""
    readings = [read_name(name) for name in names]
    by_role: dict[Role, list[int]] = defaultdict(list)
    for place, reading in enumerate(readings):
        by_role[reading.role].append(place)
    answers = sorted(by_role["answer"], key=lambda place: _ANSWER_WORDS.index(readings[place].word))
    answer_of: dict[int, int] = {}
    for key in (_exact, _caseless, loose_key):
        for inputs in (by_role["input"], by_role["bare"]):
            if answers:
                answers = _match(readings, key, inputs, answers, answer_of)
    answered = {_caseless(readings[place]) for place in answer_of.values()}
    spare = {place for place in answers if _caseless(readings[place]) in answered}
    if all_are_tests:
        tests = set(range(len(names))) - spare - set(answer_of.values())
    else:
        tests = {*by_role["input"], *answer_of}
        tests.update(_bare_tests(readings, by_role["bare"], tests))
    orphans = set(answers) - spare - tests
    others = set(range(len(names))) - tests - orphans - spare - set(answer_of.values())
    titles = {place: readings[place].title for place in tests}
    ordered = sorted(tests, key=lambda place: (natural_key(titles[place]), names[place], place))
    pairs = tuple(Pair(titles[place], place, answer_of.get(place)) for place in ordered)
    return Pairing(pairs, tuple(sorted(orphans)), tuple(sorted(spare)), tuple(sorted(others)))


def _match(
    readings: list[NameParts],
    key: Callable[[NameParts], Hashable],
    inputs: list[int],
    answers: list[int],
    answer_of: dict[int, int],
) -> list[int]:
    """Gives each answer to a free input with its key. Returns the answers that are left."""
    free = defaultdict(list)
    for place in reversed(inputs):
        if place not in answer_of:
            free[key(readings[place])].append(place)
    taken = {_exact(readings[place]) for place in answer_of}
    left = []
    for answer in answers:
        waiting = free.get(key(readings[answer])) if free else None
        # Only an exact name settles a choice, and 1.out stays with 1.in even if that has 1.ans too.
        if waiting and (key is _exact or (len(waiting) == 1 and _exact(readings[answer]) not in taken)):
            answer_of[waiting.pop()] = answer
        else:
            left.append(answer)
    return left


def _bare_tests(readings: list[NameParts], bare: list[int], tests: set[int]) -> list[int]:
    """Which files with no telling word and no answer are inputs: `07` is, `notes.txt` is not."""
    unsure = [
        place for place in bare if place not in tests and not re.fullmatch(_DOCUMENT, readings[place].stem)
    ]
    if not tests:
        return unsure
    homes = {readings[place].folders for place in tests if readings[place].role == "bare"}
    return [p for p in unsure if readings[p].folders in homes or re.fullmatch(_NUMBERED, readings[p].stem)]


def unwrapped(names: Sequence[str]) -> list[str]:
    """The names without the folders that wrap them all."""
    paths = [name.split("/") for name in names]
    depth = 0
    while paths and all(len(path) > depth + 1 and path[depth] == paths[0][depth] for path in paths):
        depth += 1
    return ["/".join(path[depth:]) for path in paths]


def distinct_names(names: Iterable[str]) -> list[str]:
    """Repeats get `~2`, `~3`... Names that differ only in case are repeats, as they are on Windows."""
    counts: dict[str, int] = {}
    result = []
    for name in names:
        unique = name
        while unique.casefold() in counts:
            counts[name.casefold()] += 1
            unique = f"{name}~{counts[name.casefold()]}"
        counts[unique.casefold()] = 1
        result.append(unique)
    return result
