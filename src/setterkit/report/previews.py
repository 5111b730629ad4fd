"""Each test as a card shows it: the start of its files, and pictures."""

from __future__ import annotations

import io
from dataclasses import dataclass

from setterkit.base.text_stream import size_of
from setterkit.base.visible import visible
from setterkit.execute.records import Data, bytes_of
from setterkit.model.format import Format
from setterkit.report.pictures import Picture, pictures_of
from setterkit.validate.api import read_table

COLUMNS = 48
INPUT_LINES, ANSWER_LINES = 6, 3
MOST_DRAWN_BYTES = 4 << 20  # a picture means reading the whole input again


@dataclass(frozen=True)
class Preview:
    size: int
    input: str
    answer: str | None
    pictures: tuple[Picture, ...]


def preview(fmt: Format, input: Data, answer: Data | None, valid: bool) -> Preview:
    size = size_of(input)
    drawn = valid and size <= MOST_DRAWN_BYTES
    return Preview(
        size,
        head(input, INPUT_LINES),
        None if answer is None else head(answer, ANSWER_LINES),
        pictures_of(read_table(fmt, bytes_of(input))) if drawn else (),
    )


def head(data: Data, lines: int, columns: int = COLUMNS) -> str:
    """The top left corner of a file, of any size and content. An ellipsis marks each cut."""
    shown: list[str] = []
    with io.BytesIO(data) if isinstance(data, bytes) else data.open("rb") as file:
        while len(shown) <= lines and (line := file.readline(1 << 16)):
            shown.append(visible(line.removesuffix(b"\n"), columns))
            while line and not line.endswith(b"\n"):
                line = file.readline(1 << 20)
        if file.read(1):
            shown[lines:] = ["⋮"]
    return "\n".join(shown)
