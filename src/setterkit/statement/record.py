"""One statement in one language, complete: all that a page, a PDF or an export is set from."""

from __future__ import annotations

import posixpath
import re
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

from markdown_it.tree import SyntaxTreeNode

from setterkit.base.errors import SpecError
from setterkit.model.format import Spec
from setterkit.statement.constraints import decimal
from setterkit.statement.markdown import plain
from setterkit.statement.words import Words, heading_of, words_in

T = TypeVar("T")
SAMPLES = "\ue001"  # a paragraph of this private character stands for the samples
Sample = tuple[tuple[str, str], ...]  # its rows: what the program reads, and what it then writes


@dataclass(frozen=True)
class Statement:
    spec: Spec
    language: str
    title: str
    shown: str  # its file
    text: str  # Markdown with no title and no comments; the quotes and the tables are filled in
    samples: tuple[Sample, ...]
    interactive: bool
    pictures: dict[str, Path]  # by the name that the text uses; they lie inside the problem
    kept: str | None = None  # an imported LaTeX statement, less its title; it says the same as `text`
    faults: tuple[SpecError, ...] = ()  # formulas that cannot be set, and pictures that are not there
    notes: tuple[str, ...] = ()

    @property
    def words(self) -> Words:
        return words_in(self.language)

    def require_sound(self) -> None:
        if self.faults:
            raise self.faults[0]

    @property
    def facts(self) -> list[tuple[str, str]]:
        """What stands under the title. Those of the limits come first."""
        spec, words = self.spec, self.words
        if spec.submit == "outputs":
            return [(words["output"], words["outputs"])]
        return [
            (words["time"], f"{decimal(spec.limits.seconds, words)} {words['seconds']}"),
            (words["memory"], f"{decimal(spec.limits.memory_bytes / 2**20, words)} {words['mebibytes']}"),
            (words["input"], spec.input_file or words["stdin"]),
            (words["output"], spec.output_file or words["stdout"]),
        ]

    @property
    def sample_heads(self) -> tuple[str, str]:
        keys = ("reads", "writes") if self.interactive else ("input", "output")
        return self.words[keys[0]], self.words[keys[1]]

    @property
    def body(self) -> str:
        """For a judge that shows the title and the samples itself."""
        return re.sub(rf"(?m)^#+ .*\s+{SAMPLES}\s*(?=^#|\Z)|{SAMPLES}\s*", "", self.text).strip("\n") + "\n"

    def markdown(self, samples: bool) -> str:
        blocks = []
        for number, sample in enumerate(self.samples, 1):
            for head, text in (cell for row in sample for cell in zip(self.sample_heads, row, strict=True)):
                fence = "`" * max([3, *(len(run) + 1 for run in re.findall("`+", text))])
                blocks += [f"**{head} {number}**\n\n{fence}\n{text}\n{fence}"] * bool(text)
        text = self.text.replace(SAMPLES, "\n\n".join(blocks)) if samples else self.body
        return f"# {plain(self.title)}\n\n{text}"


def in_sections(blocks: Iterable[tuple[str | None, T]]) -> dict[str, list[T]]:
    """Sorts a text's blocks, each with its words if it is a heading, into the parts that Polygon has.

    They are legend, input, output, interaction, scoring and notes, each without its own heading. Any other
    section stays, with its heading, in the one before it; examples and the source are notes.
    """
    found: dict[str, list[T]] = {}
    kind = "legend"
    for heading, block in blocks:
        if (known := heading_of(heading or "")) and known[0] != "constraints":
            kind = "notes" if known[0] in ("samples", "source") else known[0]
            if known[0] == kind and kind not in found:
                continue
        found.setdefault(kind, []).append(block)
    return found


def is_samples(node: SyntaxTreeNode) -> bool:
    return node.type == "paragraph" and node.children[0].content == SAMPLES


def is_wide(sample: Sample, columns: int = 40) -> bool:
    """Whether its two sides need the whole width of a page, one under the other."""
    return any(len(line) > columns for row in sample for side in row for line in side.split("\n"))


def figure_of(paragraph: SyntaxTreeNode) -> SyntaxTreeNode | None:
    """A picture that is alone in its paragraph is centred, with its text as a caption."""
    parts = paragraph.children[0].children
    return parts[0] if len(parts) == 1 and parts[0].type == "image" else None


def titled(statement: Statement, letter: str) -> str:
    return statement.words["lettered"].format(letter, statement.title) if letter else statement.title


def contents_of(statements: Mapping[str, Statement]) -> list[list[str]]:
    """The table on a booklet's cover, with its head."""
    words = next(iter(statements.values())).words
    rows = [["", words["problem"], words["time"], words["memory"]]]
    for letter, one in statements.items():
        limits = ["–", "–"] if one.spec.submit == "outputs" else [value for _, value in one.facts[:2]]
        rows.append([letter, one.title, *limits])
    return rows


def picture_name(written: str, path: Path) -> str:
    """Its path from the statement's folder, with the suffix that LaTeX may leave out."""
    return posixpath.normpath(written.removesuffix(path.suffix) + path.suffix)
