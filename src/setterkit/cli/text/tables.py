"""Rows of cells, as aligned text and as CSV."""

from __future__ import annotations

import csv
import io
import re
from collections.abc import Container, Iterable, Sequence

from rich.cells import cell_len

from setterkit.base.visible import visible


def aligned(rows: Sequence[Sequence[str]], right: Container[int]) -> str:
    widths = [max(map(cell_len, column)) for column in zip(*rows, strict=True)]

    def padded(index: int, cell: str) -> str:
        space = " " * (widths[index] - cell_len(cell))
        return space + cell if index in right else cell + space

    return "\n".join("  ".join(padded(*cell) for cell in enumerate(row)).rstrip() for row in rows)


def csv_file(rows: Iterable[Sequence[str]], separator: str = ",") -> bytes:
    """With a byte order mark, without which Excel garbles names that are not ASCII."""
    file = io.StringIO()
    csv.writer(file, delimiter=separator).writerows(rows)
    return file.getvalue().encode("utf-8-sig")


def inert(cell: str, separator: str = ",") -> str:
    """A spreadsheet takes a cell that starts with = + - or @ for a formula, and may split cells at the
    other separator.
    """
    return re.sub(
        rf"""(^|{";" if separator == "," else "[,;]"})(?=[ "]*[-=+@＝＋－＠])""", r"\1'", visible(cell)
    )
