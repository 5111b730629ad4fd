"""A statement's parts: its title, its sections, its samples, and its time and memory.

A heading is a line that holds nothing but a heading's words, whatever marks it up. `Input` heads the
format the first time, and a sample after that.
"""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from decimal import Decimal

from setterkit.infer.prose.words import words

SECTIONS = ("story", "input", "output", "limits", "scoring", "notes")
BULLET = r"\s*(?:[-*•–] |\\item\b|\d+[.)] )"
_UNITS = {
    "seconds": ("time", "s"),
    "milliseconds": ("time", "ms"),
    "megabytes": ("memory", "MiB"),
    "kilobytes": ("memory", "KiB"),
    "gigabytes": ("memory", "GiB"),
}
_FENCE = re.compile(r"\s*(?:```(?!.*```)|~~~|\\(?:begin|end)\{(?:verbatim|lstlisting)\})")
_GROUP = r"\s*\{((?:[^{}]|\{[^{}]*\})*)\}"
_WRAPPING = r"\\(?:begin|end)\{(?:problem|document|example\w*)\}|\\(?:documentclass|usepackage|maketitle)\b.*"


@dataclass(frozen=True)
class PageLine:
    number: int
    section: str
    text: str


@dataclass
class Sample:
    line: int
    input: str
    output: str | None = None
    in_cell: bool = False  # one line of a table, which copying may have made of several


@dataclass(frozen=True)
class Resource:
    """The time or the memory, as `limits:` takes it."""

    value: str
    line: int


@dataclass
class Page:
    title: str = ""
    is_latex: bool = False
    lines: list[PageLine] = field(default_factory=list)  # all but headings, samples, the time and the memory
    samples: list[Sample] = field(default_factory=list)
    resources: dict[str, Resource] = field(default_factory=dict)


def paragraphs(lines: list[PageLine]) -> list[tuple[int, str]]:
    """A long line that stops amid a sentence goes on in the next."""
    found: list[tuple[int, str]] = []
    before = ""
    for line in lines:
        is_open = before.count("$") % 2 or (len(before) > 50 and before[-1] not in ".:;!?")
        if is_open and line.text.strip() and not re.match(BULLET, line.text):
            found[-1] = found[-1][0], f"{found[-1][1]}\n{line.text}"
        elif line.text.strip():
            found.append((line.number, line.text))
        before = line.text.strip()
    return found


def read_page(text: str) -> Page:
    page, section, seen = Page(), "story", set[str]()
    lines = _from_latex(text, page).split("\n")
    listing = ""
    for number, kind, body in _blocks(lines):
        # An empty `Input example` may head `Sample 1`, `Sample 2`, with their outputs all after them.
        kind = listing if listing and kind == "example" else kind
        listing = kind if kind.startswith("example ") and (kind == listing or not _tidy(body)) else ""
        is_sample = (kind in seen and "output" in seen) or "example" in seen
        if kind == "table":
            page.samples += _table(number, body, lines[number - 1].startswith(("№", "#\t")))
        elif kind == "example input" or (kind == "input" and is_sample):
            sample, body = _sample(body, is_input=True)
            page.samples.append(Sample(number, sample))
        elif kind == "example output" or (kind == "output" and is_sample and page.samples):
            sample, body = _sample(body, is_input=False)
            waiting = [each for each in page.samples if each.input] if listing else page.samples[-1:]
            if (first := next((each for each in waiting if each.output is None), None)) and (
                sample or not listing
            ):
                first.output = sample
        elif kind == "example" and len(fenced := _fenced(body)) == 2:
            page.samples.append(Sample(number, fenced[0], fenced[1]))
            body = []
        elif kind in SECTIONS:
            section = kind
            page.lines += _without_resources([PageLine(at, kind, line) for at, line in body], page)
        if kind not in SECTIONS or (is_sample and kind in ("input", "output")):
            # What follows a sample explains it.
            rest = body if kind != "table" else body[len(_table_rows(body)) :]
            page.lines += [PageLine(at, "notes" if "input" in seen else section, line) for at, line in rest]
        seen |= {kind} if kind != "example" or "input" in seen else set()
    page.samples = [sample for sample in page.samples if sample.input.strip()]
    _take_title(page)
    return page


Body = list[tuple[int, str]]


def _blocks(lines: list[str]) -> Iterator[tuple[int, str, Body]]:
    """Each heading's line and kind, with the lines under it."""
    start, kind, body, fenced = 0, "story", Body(), False
    has_output = False
    for number, line in enumerate(lines, 1):
        fenced ^= bool(_FENCE.match(line))
        cells = [_heading(cell) for cell in re.split(r"\t|\|| {3,}", line[:200])] if not fenced else []
        found = [cell.removeprefix("example ") for cell in cells if cell]
        # Amid a sample's input, the word `Note` is a part of it.
        if has_output and kind.endswith("input") and found != ["output"] and body and body[-1][1].strip():
            found = [] if line.isalpha() else found
        has_output |= found == ["output"]
        lead = re.match(r"(\W*[\w ]{4,30}[.:]\**) (.+)", line) if not fenced and not found else None
        if found == ["input", "output"] or (len(found) == 1 and len(line) < 200 and _heading(line)):
            yield start, kind, body
            start, kind, body = number, "table" if found[1:] else _heading(line), []
        elif lead and _heading(lead[1]) in ("input", "output") and len(lead[2].split()) > 3:
            yield start, kind, body
            start, kind, body = number, _heading(lead[1]), [(number, lead[2])]
        elif body or not re.fullmatch(r"\s*(?:[-=]{3,}|\|[-:| ]+)\s*", line):
            body += [] if words("button").fullmatch(line.strip()) and not fenced else [(number, line)]
    yield start, kind, body


def _heading(line: str) -> str:
    text = re.sub(r"\\(?:sub)*section|\\textbf|\\paragraph|\d+-?|[#*_:№(){}\\=]|\.(?!txt|TXT)", " ", line)
    text = re.sub(r"(?<=[a-zа-яії])(?=[A-ZА-Я])", " ", text)  # a page's `inputCopy`
    text = " ".join((words("button").sub(" ", text).strip() or text).split())
    rest = words("example").sub("", text).strip()
    kind = next((kind for kind in SECTIONS if words(kind).fullmatch(rest)), "")
    if rest == text:
        return kind
    return "example" if not rest else f"example {kind}" if kind in ("input", "output") else kind


def _fenced(body: Body) -> list[str]:
    marks = [index for index, (_, line) in enumerate(body) if _FENCE.match(line)]
    return [_tidy(body[start + 1 : end]) for start, end in zip(marks[::2], marks[1::2], strict=False)]


def _tidy(body: Body) -> str:
    lines = (re.sub(r"^```(.+)```$", r"\1", " ".join(line.split())) for _, line in body)
    text = "\n".join(lines).strip("\n")
    return text + "\n" * bool(text)


def _sample(body: Body, is_input: bool) -> tuple[str, Body]:
    """The sample that starts the body, and the rest. An output ends before a paragraph of words."""
    marks = [index for index, (_, line) in enumerate(body) if _FENCE.match(line)]
    if len(marks) > 1:
        return _fenced(body)[0], body[marks[1] + 1 :]
    for index, (_, line) in enumerate(() if is_input else body):
        wordy = len(re.findall(r"[^\W\d]{2,}", line)) > 3 or re.match(r"#+ \w|<|!\[", line)
        if wordy and index and not body[index - 1][1].strip() and _tidy(body[:index]):
            return _tidy(body[:index]), body[index:]
    return _tidy(body), []


def _table_rows(body: Body) -> Body:
    start = next((index for index, (_, line) in enumerate(body) if line.strip()), 0)
    return body[: next((at for at in range(start, len(body)) if not body[at][1].strip()), len(body))]


def _table(number: int, body: Body, numbered: bool) -> Iterator[Sample]:
    """A row to a line; or, as a browser copies it, cells of several lines with tabs between them."""
    text = "\n".join(line for _, line in _table_rows(body)).strip("\n")
    if text.startswith("|"):
        rows = [line.strip().strip("|").split("|") for line in text.split("\n")]
    elif not numbered and all("\t" in line for line in text.split("\n")):
        rows = [line.strip().split("\t") for line in text.split("\n")]
    else:
        rows = [
            row.split("\t") for row in (re.split(r"(?m)^\d+\t(?=[^\t]*\t)", text) if numbered else [text])
        ]
        rows = [row for row in rows if len(row) == 2]
    for row in rows:
        cells = [html.unescape(re.sub(r"<br */?>", "\n", cell)).strip().strip("`") for cell in row[-2:]]
        if len(cells) == 2 and _heading(cells[0]) != "example":
            given, wanted = (_tidy(list(enumerate(cell.split("\n")))) for cell in cells)
            yield Sample(number, given, wanted, given.count("\n") == 1)


def _from_latex(text: str, page: Page) -> str:
    """Takes the title, the samples and the limits out of olymp.sty's and Kattis's commands. Lines keep
    their numbers.
    """

    def take(found: re.Match[str]) -> str:
        line = text.count("\n", 0, found.start()) + 1
        if found[0].startswith("\\exmp"):
            cells = (
                _tidy(list(enumerate(re.sub(r"\\(\W)", r"\1", cell).split("\n")))) for cell in found.groups()
            )
            page.samples.append(Sample(line, next(cells), next(cells)))
        else:
            page.title = found[1]
            for group in found.groups()[3:]:
                page.resources |= _resources(group, line)
        return "\n" * found[0].count("\n")

    if not re.search(r"\\(?:begin\{problem|begin\{document|problemname|section|InputFile)", text):
        return text
    page.is_latex, text = True, re.sub(r"(?<!\\)%.*", "", text)
    for command in (
        r"\\exmp" + _GROUP * 2,
        r"\\begin\{problem\}" + _GROUP * 5,
        r"\\(?:problemname|title)" + _GROUP,
    ):
        text = re.sub(command, take, text)
    return re.sub(_WRAPPING, "", text)


def _resources(text: str, line: int) -> dict[str, Resource]:
    found = {}
    for amount in re.finditer(r"(?<![\d.,])(\d{1,7}(?:[.,]\d{1,3})?)\$?[ ~\u00a0]?", text):
        for unit, (key, sign) in _UNITS.items():
            if words(unit).match(text, amount.end()):
                found[key] = Resource(f"{Decimal(amount[1].replace(',', '.')).normalize():f}{sign}", line)
    return found


def _without_resources(lines: list[PageLine], page: Page) -> list[PageLine]:
    """The time and the memory stand on short lines, beside or under a word for them."""
    kept: list[PageLine] = []
    for line in lines:
        found = _resources(line.text, line.number) if len(line.text) < 100 else {}
        label = next((each for each in kept[::-1][:2] if each.text.strip()), None)
        is_under = (
            label and len(label.text) < 40 and len(line.text) < 20 and words("resource").search(label.text)
        )
        is_alone = len(line.text.split()) < 9 and not words("condition").search(line.text)
        is_labelled = words("resource").search(line.text)
        if found.keys() - page.resources.keys() and is_alone and (is_labelled or len(found) == 2 or is_under):
            page.resources = found | page.resources
            kept = [each for each in kept if each is not label or is_labelled or not is_under]
        elif not words("streams").fullmatch(line.text.strip()):
            kept.append(line)
    return kept


def _take_title(page: Page) -> None:
    first = next((line for line in page.lines if line.text.strip()), None)
    if page.title or first is None or first.section != "story":
        return
    text = re.sub(r"\[[^]]*\]\([^)]*\)|\\section\*?|[{}]", "", first.text).strip("#* \t")
    if first.text.startswith("#") or (
        len(text) < 70 and not text.endswith((".", ":", ",")) and "$" not in text
    ):
        page.title = text
        page.lines = [
            line
            for line in page.lines
            if line is not first
            and not (line.number == first.number + 1 and re.fullmatch("[-=]+", line.text))
        ]
