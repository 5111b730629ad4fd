"""A class's folder or archive: whose each file is, and which problem it is for.

Names are compared as words, so `World_Tour2.cpp`, `worldtour.py` and `Task B (1).pas` all say what they
mean. A file that names no problem, or two, is never guessed at.
"""

from __future__ import annotations

import os
import posixpath
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.execute.languages import Language, language_of
from setterkit.store.entry_names import escaped, is_litter, wholly_undecoded
from setterkit.store.pairing import ARCHIVE_SUFFIX, natural_key
from setterkit.store.unpack import Listing, is_collection, open_files

_LATIN = dict(zip("авсенкм", "abcehkm", strict=True))  # the capitals that look the same
# Unicode puts the letters that only Kazakh and Ukrainian have after я.
_ALPHABET = "аәбвгґғдеёєжзиіїйкқлмнңоөпрстуұүфхһцчшщъыьэюя"
_IN_ORDER = str.maketrans({letter: 0xE000 + at for at, letter in enumerate(_ALPHABET)})


@dataclass(frozen=True)
class Known:
    """What a file's name may call a problem."""

    names: tuple[str, ...]
    letter: str = ""
    outputs: bool = False  # any file may be for it, since outputs are handed in


@dataclass(frozen=True)
class HandedIn:
    person: str | None  # None for a file that is in nobody's folder
    name: str  # from that folder
    shown: str
    path: Path | None = None
    problem: str | None = None
    why: str = (
        ""  # it has no problem: not-a-program, no-problem, several-problems, no-person, link or unopened
    )
    detail: str = ""


@dataclass
class Submissions:
    people: list[str] = field(default_factory=list)
    files: list[HandedIn] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


Parts = tuple[str, ...]


@contextmanager
def open_submissions(
    path: Path,
    problems: Mapping[str, Known],
    only: str | None,
    languages: Sequence[Language],
    name_encoding: str | None = None,
) -> Iterator[Submissions]:
    """A program that names no problem is for `only`, if there is such a one."""
    if path.exists() and not is_collection(path):
        hint = "give the folder or archive that has a folder for each person"
        raise UsageError("this is neither a folder nor an archive", str(path), hint=hint)
    found = Submissions()
    with ExitStack() as stack:

        def listed(path: Path, shown: str) -> Listing:
            listing = stack.enter_context(open_files(path, False, name_encoding, shown))
            found.notes += (notice.text for notice in listing.notices())
            return listing

        files: list[tuple[Parts, HandedIn]] = []
        for file in listed(path, "").files:
            if file.path.is_symlink():  # it may lead to another person's program
                files.append((_parts(file.name), HandedIn(None, "", file.shown, why="link")))
                continue
            entries = [(file.name, file)]
            if ARCHIVE_SUFFIX.search(file.name) or file.name.lower().endswith((".rar", ".7z")):
                folder = re.sub(r"(?i)(\.tar)?\.\w+$", "", file.name)
                try:
                    inner = listed(file.path, file.shown).files
                    entries = [(f"{folder}/{each.name}", each) for each in inner]
                except UsageError as error:  # one bad archive stops nobody else
                    bad = HandedIn(None, "", file.shown, why="unopened", detail=error.message)
                    files.append((_parts(f"{folder}/{posixpath.basename(file.name)}"), bad))
                    continue
            for name, each in entries:
                wanted = language_of(name, languages) or _is_output(_parts(name), problems, only)
                why = "" if wanted else "not-a-program"
                files.append((_parts(name), HandedIn(None, "", each.shown, each.path, why=why)))
        files = [(parts, file) for parts, file in files if not any(part[:1] == "." for part in parts)]
        owned = [parts for parts, file in files if file.why != "not-a-program" or parts[1:]]
        if all(file.why for _, file in files):
            suffixes = " ".join(language.suffixes[0] for language in languages)
            raise UsageError(
                "there is no program here", str(path), hint=f"a program ends in one of: {suffixes}"
            )
        top = _wrapper(owned, problems, path)
        files = [
            (parts[len(top) :] if parts[: len(top)] == top else parts[-1:], file) for parts, file in files
        ]
        by_problem = _by_problem([parts for parts, file in files if not file.why], problems)
        found.files += (_placed(parts, file, problems, only, by_problem) for parts, file in files)
        people = {file.person for file in found.files if file.person}
        if (
            not by_problem and (folder_of_all := path.joinpath(*top)).is_dir()
        ):  # an empty folder is a person too
            folders = (each.name for each in folder_of_all.iterdir() if each.is_dir() and each.name[0] != ".")
            people.update(
                _parts(escaped(wholly_undecoded(name)))[0] for name in folders if not is_litter(name)
            )
        found.people += sorted(
            people, key=lambda name: (natural_key(name.lower().translate(_IN_ORDER)), name)
        )
        yield found


def _parts(name: str) -> Parts:
    return tuple(unicodedata.normalize("NFC", name).split("/"))  # macOS keeps й as two characters


def _is_output(parts: Parts, problems: Mapping[str, Known], only: str | None) -> bool:
    if not (parts[1:] and any(known.outputs for known in problems.values())):
        return False
    named = {problem for problem, _ in _mentions(_stems(parts), problems)}
    return any(problems[name].outputs for name in named or filter(None, [only]))


def _wrapper(paths: Sequence[Parts], problems: Mapping[str, Known], source: Path) -> Parts:
    """The folders around everybody's, as when a folder is packed whole. A lone person's is not one."""
    top = tuple(os.path.commonprefix([parts[:-1] for parts in paths]))  # noqa: RUF071 (of tuples)
    inside = [_stems(parts)[len(top) :] for parts in paths]
    names = {parts[0] for parts in inside}
    repeats = top[:1] == _parts(ARCHIVE_SUFFIX.sub("", source.absolute().name))
    deep = any(parts[1:] for parts in inside)
    if len(names) > 1 and (deep or repeats or source.is_file()):
        lone = any(_is_problem(name, problems) for name in (*top, *names))
        if not lone:
            return top
    return top[:1] if repeats and (top[1:] or deep) else ()


def _by_problem(paths: Sequence[Parts], problems: Mapping[str, Known]) -> bool:
    """Whether it has a folder for each problem, with a file or a folder for each person."""
    return all(
        parts[1:] and _is_problem(parts[0], problems) and not _is_problem(_stems(parts)[1], problems)
        for parts in paths
    )


def _placed(
    parts: Parts, file: HandedIn, problems: Mapping[str, Known], only: str | None, by_problem: bool
) -> HandedIn:
    stems, name = _stems(parts), "/".join(parts)
    if by_problem and parts[1:]:
        person, telling = stems[1] if parts[2:] or not file.why else None, stems[:1]
    elif parts[1:]:
        person, telling, name = parts[0], stems[1:], "/".join(parts[1:])
    else:
        person, telling = None, stems
    named = {problem for problem, _ in _mentions(telling, problems)} or ({only} if only else set())
    why = file.why or ("" if len(named) == 1 else "several-problems" if named else "no-problem")
    if not (why or person):  # as in Ann_B.py
        person = stems[0]
        for _, (start, end) in _mentions(stems, problems)[:1]:
            person = f"{person[:start]}{person[end:]}".strip(" _-.,")
        why = "" if person else "no-person"
    detail = ", ".join(sorted(named)) if why == "several-problems" else file.detail
    return HandedIn(
        person or None, visible(name), file.shown, file.path, None if why else min(named), why, detail
    )


def _stems(parts: Parts) -> Parts:
    return (*parts[:-1], posixpath.splitext(parts[-1])[0])


def _words(text: str) -> list[tuple[str, int, int]]:
    """Each in small letters, with its place. A capital or a digit starts a new one; `c++` is not a `c`."""
    shape = "".join("0" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in text)
    found = re.finditer(r"0+|[Aa](?:\+\+|#)|A+(?!a)|A?a+", shape)
    return [(text[slice(*word.span())].casefold(), *word.span()) for word in found]


def _mentions(stems: Sequence[str], problems: Mapping[str, Known]) -> list[tuple[str, tuple[int, int]]]:
    """The problems that these names speak of, and where. A problem's name counts before any letter."""
    names, letters = [], []
    spelt = {
        "".join(word for word, _, _ in _words(name)): problem
        for at in (slice(1, None), slice(1))  # a problem's own name before another's title
        for problem, known in problems.items()
        for name in known.names[at]
    }
    by_letter = {known.letter.lower(): problem for problem, known in problems.items() if known.letter}
    for stem in stems:
        words, spans = _words(stem[:255]), {}
        for first, (_, start, _) in enumerate(words):
            joined = ""
            for word, _, end in words[first:]:
                if (joined := joined + word) in spelt:
                    spans[start, end] = spelt[joined]
        names += [
            (problem, span)
            for span, problem in spans.items()
            if not any(other != span and other[0] <= span[0] and span[1] <= other[1] for other in spans)
        ]
        words = [word for word in words if not word[0].isdigit()]
        for at, (word, start, end) in enumerate(words):
            # In the middle of a name, a Cyrillic letter is a word: 'решение с циклом'.
            letter = _LATIN.get(word, word) if at in (0, len(words) - 1) else word
            letters += [(by_letter[letter], (start, end))] if letter in by_letter else []
    return names or letters


def _is_problem(stem: str, problems: Mapping[str, Known]) -> bool:
    """Whether it is a problem's name or letter, and no more."""
    return any(span == (0, len(stem)) for _, span in _mentions([stem], problems))
