"""A new problem from its statement: the description, the samples, the statement and the checker's file."""

from __future__ import annotations

import re
from pathlib import Path

from setterkit.base.characters import foreign_format
from setterkit.base.errors import UsageError
from setterkit.base.text import check_encoding, read_text
from setterkit.base.visible import visible
from setterkit.infer.marks import guesses_in, unread_in
from setterkit.infer.prose.describe import describe
from setterkit.infer.prose.formulas import LONGEST_LINE
from setterkit.infer.prose.page import SECTIONS, Page, PageLine, paragraphs, read_page
from setterkit.infer.prose.words import language_of
from setterkit.statement.from_latex import markdown_of
from setterkit.statement.words import words_in
from setterkit.store.files import read_bytes, require_file
from setterkit.store.marks import MEND_GUESS, MEND_UNREAD
from setterkit.store.tree import add_files, refuse_existing
from setterkit.workflows.new.create import OTHER_NAME, Created, claim_name
from setterkit.workflows.new.skeleton import CLASS_CHECKER, heading, schema_line, title_of

MOST_BYTES = 64 << 10

_HEADINGS = {"limits": "constraints"}
_FORMULA = re.compile(r"(\$\$.+?\$\$|\$[^$]+\$|\\\(.+?\\\)|\\\[.+?\\\]|`[^`]+`)", re.S)
_PICTURE = re.compile(r"!\[[^]\n]*\]\(([^)\n]*)\)")


def statement_problem(workspace: Path, name: str, path: Path, encoding: str | None = None) -> Created:
    shown, source = visible(str(path)), f"validators/{name}.yaml"
    # A teacher may well have written the solution first.
    notes = claim_name(workspace, name, whole=False)
    page = read_page(text := _text_of(path, shown, encoding))
    found = describe(page, shown)
    title, language = page.title or title_of(name), language_of(text)
    notice = f"# Drafted from {visible(path.name)}; a comment gives the line of it that a rule came from.\n"
    description = heading(workspace, visible(title)) + notice + found.text
    markdown = _markdown(page, title, language, path.suffix.lower())
    notes += found.notes
    notes += (f"the picture {visible(each, 80)} is left out" for each in _PICTURE.findall(markdown))
    files = {
        source: description,
        f"seeds/{name}/statement{f'.{language}' * (language != 'en')}.md": _PICTURE.sub("", markdown),
    }
    if not any(each.stem == name for each in (workspace / "checkers").glob(f"{name}.*")):
        rules = f"mode: floats\ntolerance: {found.tolerance}\n" if found.tolerance else CLASS_CHECKER
        files[f"checkers/{name}.yaml"] = schema_line(workspace, "checker") + rules
    for number, sample in enumerate(found.samples, 1):
        files[f"seeds/{name}/sample-{number}.in"] = sample.input
        files |= {f"seeds/{name}/sample-{number}.out": sample.output} if sample.output else {}
    for marks, what, mend in (
        (guesses_in(description), "guess", MEND_GUESS),
        (unread_in(description), "unread", MEND_UNREAD),
    ):
        notes += [*(f"{source}:{mark.line}: {what}: {mark.text}" for mark in marks), *[mend] * bool(marks)]
    refuse_existing(workspace, files, OTHER_NAME)
    add_files(workspace, {file: content.encode() for file, content in files.items()})
    (workspace / "reference" / name).mkdir(parents=True, exist_ok=True)
    return Created(tuple(files), tuple(notes), description, len(found.samples))


def _text_of(path: Path, shown: str, encoding: str | None) -> str:
    check_encoding(encoding)
    hint = "copy the statement's text into a plain text file"
    with require_file(path).open("rb") as file:
        if not encoding and (kind := foreign_format(file.read(4096))):
            raise UsageError(f"this is {kind}, not plain text", shown, hint=hint)
    if path.stat().st_size > MOST_BYTES:
        raise UsageError(
            f"a statement may have {MOST_BYTES >> 10} KiB at most", shown, hint="give one problem"
        )
    text = read_text(read_bytes(path), shown, encoding=encoding or "")
    for number, line in enumerate(text.split("\n"), 1):
        if len(line) > LONGEST_LINE or "\0" in line:
            raise UsageError(
                f"this is not a line of text, of {LONGEST_LINE} characters at most", shown, number, hint
            )
    return text


def _markdown(page: Page, title: str, language: str, suffix: str) -> str:
    """Without the time, the memory and the samples, which `tk statement` adds."""
    parts = [f"# {_escaped(title)}"]
    for section in SECTIONS:
        lines = [line for line in page.lines if line.section == section]
        text = "\n".join(line.text for line in lines)
        if suffix == ".tex" or page.is_latex:
            text = markdown_of(text)
        elif suffix not in (".md", ".markdown"):
            text = _from_plain(lines)
        if text := re.sub(r"\n\s*\n", "\n\n", text.replace("$$$", "$")).strip():
            names = words_in(language)["headings"].get(_HEADINGS.get(section, section))
            parts += [f"## {names[0]}", text] if names else [text]
    return "\n\n".join(parts) + "\n"


def _from_plain(lines: list[PageLine]) -> str:
    texts = (text.strip().replace("$$$", "$") for _, text in paragraphs(lines))
    bullets = (re.match(r"(?s)([-*•] +)?(.*)", text) for text in texts)
    text = "\n\n".join("- " * bool(found[1]) + _escaped(found[2]) for found in bullets if found)
    return re.sub(r"(?m)^(- .*)\n(?=\n- )", r"\1", text)


def _escaped(text: str) -> str:
    """Outside its formulas, plain text means nothing to Markdown: `1*2*1` has two stars."""
    pieces = _FORMULA.split(text)
    marks = re.compile(r"[*\\$`]|<(?![= ])|(?<![^\W_])_|\{(?=\{)|\](?=[(:])|^[#>|~]")
    return "".join(piece if at % 2 else marks.sub(r"\\\g<0>", piece) for at, piece in enumerate(pieces))
