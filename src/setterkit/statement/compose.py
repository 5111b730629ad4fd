"""A statement's file, completed from the description: the quotes, the constraints, the subtasks, the samples.

Each of the last three stands where the text says `{{constraints}}`, `{{subtasks}}` or `{{samples}}`. Where
it says nothing, the part is added in its usual place, unless the text has written that part out itself.
"""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path
from urllib.parse import unquote

from setterkit.base.errors import SpecError, did_you_mean
from setterkit.base.visible import visible
from setterkit.statement.constraints import Wording
from setterkit.statement.formulas import FormulaError, mathml
from setterkit.statement.from_latex import bare, markdown_of, pictures_of
from setterkit.statement.latex import latex_of
from setterkit.statement.markdown import (
    formulas_in,
    headings_in,
    pictures_in,
    prose_in,
    replaced,
    tree_of,
    without_comments,
)
from setterkit.statement.quotes import BLOCKS, QUOTE, bracketed, quoted
from setterkit.statement.record import SAMPLES, Sample, Statement
from setterkit.statement.words import Words, all_words, heading_of, words_in
from setterkit.store.marks import guesses_left
from setterkit.store.statements import StatementSource, picture_at, sources_of
from setterkit.store.workspace import ProblemFiles

_ORDER = ("constraints", "scoring", "samples", "notes", "source")
_SPELLED = re.compile(r"[≤⩽]|<=|\\leq?(slant)?(?![a-z])")
_PLACE = {name: chr(0xE002 + at) for at, name in enumerate(BLOCKS)} | {"samples": SAMPLES}
_OWN_WORDS = re.compile(rf"{_PLACE['subtasks']}\s*((?:^[-*] +[\w.+-]+: .*\n(?:[ \t]+\S.*\n)*)*)", re.M)


def language_of(source: StatementSource) -> str | None:
    """By the file's name; that of a plain statement.md by its first known heading, if it has one."""
    known = (heading_of(heading[0]) for heading in headings_in(source.text))
    return source.language or next((found[1] for found in known if found), None)


def sources_by_language(problem: ProblemFiles) -> dict[str, StatementSource]:
    """The main one first: statement.md, or else English, or else the first by name."""
    found: dict[str, StatementSource] = {}
    for source in sorted(sources_of(problem), key=lambda s: (bool(s.language), s.language != "en")):
        if not (source.text + (source.latex or "")).strip():
            continue
        if source.text == "" and source.latex:
            source = StatementSource(source.language, source.shown, markdown_of(source.latex), source.latex)
        if (language := language_of(source) or "en") in found:
            hint = "keep one, or give it the name of its language, such as statement.uk.md"
            raise SpecError(
                f"this is in '{language}', as is {source.shown}", found[language].shown, hint=hint
            )
        found[language] = source
    return found


def compose(
    problem: ProblemFiles,
    source: StatementSource,
    language: str,
    samples: Sequence[Sample],
    interactive: bool,
) -> Statement:
    spec, words, notes = problem.spec, words_in(language), list[str]()
    public = re.sub(r"[\0-\x08\x0b-\x1f\x7f\ue000-\ue004]", "", without_comments(source.text, source.shown))
    quotes: list[str] = []

    def fill(found: re.Match[str], in_formula: bool) -> str:
        if found[1] in BLOCKS and not in_formula:
            return f"\n\n{_PLACE[found[1]]}\n\n"
        try:
            text = quoted(spec, found[1], words, in_formula)
        except SpecError as error:
            raise SpecError(error.message, source.shown, _line(source, found[0]), error.hint) from None
        quotes.extend([found[1]] * bool(text and found[1].endswith((".min", ".max", ".range"))))
        return found[0] if text is None else bracketed(text, found) if in_formula else text

    title, text = _titled(replaced(public, QUOTE, fill) + "\n")
    guesses = guesses_left(problem)
    if not (guesses or problem.imported):  # their rules are drafted from tests, and may not be the problem's
        stated = bool(quotes or _SPELLED.search(text))
        text = text if stated else _placed(text, "constraints", "constraints", words, r"\S")
        text = (
            _placed(text, "subtasks", "scoring", words, r"(?m)^ *([-*|]|\d+\.) ") if spec.subtasks else text
        )
    elif guesses and (quotes or _PLACE["constraints"] in text or _PLACE["subtasks"] in text):
        notes.append(f"{source.shown} quotes the description, but {guesses}")
    text = _placed(text, "samples", "samples", words, r"(?m)^ *(```|~~~|\|)") if samples else text
    text = _with_tables(text, problem, source, words, len(samples), notes)
    if words is all_words()["en"] and not language.startswith("en"):
        notes.append(f"{source.shown}: tk has no headings in '{language}', so those that it adds are English")
    kept = _kept(source)
    if source.latex and kept is None:
        notes.append(f"{source.shown} no longer says what the .tex beside it says, so the .tex is not used")
    if source.latex and (left := sorted(set(re.findall(r"\\[a-zA-Z]+", " ".join(prose_in(text)))))):
        notes.append(f"{source.shown}: a page or a PDF shows this LaTeX as typed: {' '.join(left[:8])}")
    shown = {name: picture_at(problem, unquote(name)) for name in sorted(pictures_in(text))}
    faults = (*_formula_faults(public, source), *_picture_faults(shown, source))
    shown |= {name: picture_at(problem, name) for name in pictures_of(kept or "")}
    pictures = {name: path for name, path in shown.items() if path}
    parts = text.strip("\n") + "\n", tuple(samples), interactive, pictures, kept, faults, tuple(notes)
    return Statement(spec, language, title or spec.title, source.shown, *parts)


def _kept(source: StatementSource) -> str | None:
    """The LaTeX serves while the Markdown is what was made of it, with at most plain text after it."""
    if not source.latex:
        return None
    before, same, after = source.text.partition(markdown_of(source.latex).strip() or "\0")
    if not same or _titled(before)[1].strip() or re.search(r"\{\{|!\[", after) or not after.startswith("\n"):
        return None
    more = latex_of(without_comments(after, source.shown), {})[0]
    return f"{bare(source.latex).strip()}\n\n{more}".rstrip() + "\n"


def _titled(text: str) -> tuple[str, str]:
    first = next(iter(tree_of(text).children), None)
    if first is None or first.type != "heading" or first.tag != "h1" or heading_of(first.children[0].content):
        return "", text
    title = "".join(node.content for node in first.children[0].walk() if not node.children)
    return title, "\n".join(text.split("\n")[(first.map or (0, 0))[1] :])


def _placed(text: str, block: str, kind: str, words: Words, written_out: str) -> str:
    """With a place for the block: in its section, or in a new one before those that usually follow it."""
    if _PLACE[block] in text:
        return text
    lines, headings = text.split("\n"), headings_in(text)
    kinds = [(heading_of(heading[0]) or [""])[0] for heading in headings]
    if kind in kinds:
        _, level, _, start = headings[at := kinds.index(kind)]
        end = next((first for _, own, first, _ in headings[at + 1 :] if own <= level), len(lines))
        if re.search(written_out, "\n".join(lines[start:end])):
            return text
        place, added = start if block == "samples" else end, ""
    else:
        later = _ORDER[_ORDER.index(kind) + 1 :]
        place = next((h[2] for h, own in zip(headings, kinds, strict=True) if own in later), len(lines))
        added = f"## {words['headings'][kind][0]}"
    before, after = "\n".join(lines[:place]).rstrip("\n"), "\n".join(lines[place:]).lstrip("\n")
    return "\n\n".join(filter(None, (before, added, _PLACE[block], after))) + "\n"


def _with_tables(
    text: str, problem: ProblemFiles, source: StatementSource, words: Words, samples: int, notes: list[str]
) -> str:
    spec, wording = problem.spec, Wording(words)

    def table(found: re.Match[str]) -> str:
        items = re.findall(r"(?m)^[-*] +([\w.+-]+): (.*(?:\n[ \t]+\S.*)*)", found[1])
        names = [each.name for each in spec.subtasks]
        for name in (name for name, _ in items if name not in names):
            line, hint = _line(source, f"{name}:"), did_you_mean(name, names)
            raise SpecError(f"there is no subtask named '{name}'", source.shown, line, hint)
        own = {name: " ".join(said.split()) for name, said in items}
        return wording.subtask_table(spec, own, samples) + "\n\n" if names else ""

    text = _OWN_WORDS.sub(table, text + "\n")
    if _PLACE["constraints"] in text:
        text = text.replace(_PLACE["constraints"], "\n".join(f"- {p}" for p in wording.phrases(spec.input)))
    if unsaid := [rule for rule in dict.fromkeys(wording.unsaid) if rule in text]:
        notes.append(
            f"{source.shown} shows {visible(', '.join(unsaid), 200)} in the description's own terms: "
            "write the constraints in words, or a subtask's as '- NAME: words' under {{subtasks}}"
        )
    return text


def _formula_faults(text: str, source: StatementSource) -> Iterator[SpecError]:
    for tex, display in dict.fromkeys(formulas_in(text)):
        try:
            mathml(QUOTE.sub("{1}", tex), display)
        except FormulaError as error:
            message = f"the formula {visible(' '.join(tex.split()), 60)} cannot be set: {error}"
            yield SpecError(message, source.shown, _line(source, tex, r"[$(\[][\s>]*", r"[\s>]*[$\\]"))


def _picture_faults(pictures: dict[str, Path | None], source: StatementSource) -> Iterator[SpecError]:
    for name in (unquote(name) for name, path in pictures.items() if path is None):
        hint = "a picture is a PNG, JPEG, SVG or PDF file in the statement's folder, or in one inside it"
        yield SpecError(f"there is no picture {visible(name, 80)}", source.shown, _line(source, name), hint)


def _line(source: StatementSource, fragment: str, before: str = "", after: str = "") -> int | None:
    """The parser keeps no place inside a paragraph, so the fragment is looked for again, outside comments."""
    text = source.latex if source.latex and source.shown.endswith(".tex") else source.text
    text = re.sub(r"(?s)<!--.*?-->", lambda found: "\n" * found[0].count("\n"), text)
    words = [re.escape(word).replace(r"\|", r"\\?\|") for word in fragment.split()[:200]]
    found = re.search(before + r"[\s>]+".join(words) + after, text) or re.search("".join(words[:1]), text)
    return text.count("\n", 0, found.start()) + 1 if found else None
