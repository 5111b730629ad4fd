"""Statements as PDF. Typst sees a folder that holds only copies of the pictures, and only its own fonts."""

from __future__ import annotations

import re
import shutil
import tempfile
from collections.abc import Mapping
from pathlib import Path

from setterkit.base.errors import SpecError, UsageError
from setterkit.base.visible import visible
from setterkit.statement.record import Statement, contents_of, titled
from setterkit.statement.typst import array, body_of, call, literal


def pdf_of(statement: Statement) -> bytes:
    return _pdf({"": statement}, "", "")


def booklet_pdf(statements: Mapping[str, Statement], title: str, subtitle: str = "") -> bytes:
    """A cover, then each problem from a new page. `statements` are by their letters."""
    return _pdf(statements, title, subtitle)


def _pdf(statements: Mapping[str, Statement], title: str, subtitle: str) -> bytes:
    try:
        import typst
    except ImportError:
        hint = "install tk with the extra 'pdf': pip install 'setterkit[pdf]'; or write .html"
        raise UsageError("a PDF needs Typst, which is not installed", hint=hint) from None
    first, pages, copies = next(iter(statements.values())), [], dict[str, Path]()
    if "" not in statements:
        rows = (array(map(literal, row)) for row in contents_of(statements))
        pages.append(
            call("cover", literal(title), literal(subtitle), "(center, left, center, center)", *rows)
        )
    for letter, one in statements.items():
        one.require_sound()
        # With no suffix, Typst goes by the content: many a .jpg is a PNG.
        files = {name: f"picture-{len(copies) + at}" for at, (name, path) in enumerate(one.pictures.items())}
        copies |= {files[name]: path for name, path in one.pictures.items()}
        facts = array(array(map(literal, fact)) for fact in one.facts)
        page = call("problem", literal(title), literal(titled(one, letter)), facts, body_of(one, files))
        pages.append(f"{{ set text(lang: {_language(one)}); {page} }}")
    source = Path(__file__).with_name("layout.typ").read_text("utf-8")
    source += "#" + call("pages", literal(title or first.title), _language(first), call("all", *pages))
    # An archival PDF may hold no other PDF. For the rest, it makes a missing glyph an error, not a box.
    archival = not any(path.suffix.lower() == ".pdf" for path in copies.values())
    with tempfile.TemporaryDirectory() as root:
        for name, path in copies.items():
            shutil.copyfile(path, Path(root, name))

        def compiled(code: str) -> bytes:
            (main := Path(root, "main.typ")).write_bytes(code.encode())
            standard: typst.PDFStandards = ["a-2b"] if archival else []
            return typst.compile(
                main, root=main.parent, ignore_system_fonts=True, timestamp=0, pdf_standards=standard
            )

        try:
            return compiled(source)
        except typst.TypstError as error:
            reason = str(error)
        for name, path in copies.items():  # Typst's errors do not name the file
            try:
                compiled(f"#image({literal(name)})")
            except typst.TypstError as error:
                owner = next(one for one in statements.values() if path in one.pictures.values())
                message = f"the picture {visible(path.name)} cannot be set: {visible(str(error), 200)}"
                raise SpecError(message, owner.shown) from None
    if lacking := re.search(r'the text `?"(.+?)"`? could not be displayed', reason):
        owner = next((one for one in statements.values() if lacking[1] in one.markdown(True)), first)
        raise SpecError(
            f"the PDF's fonts have no '{visible(lacking[1])}'", owner.shown, hint="HTML can show it"
        )
    raise SpecError(
        f"this cannot be set: {visible(reason, 200)}", first.shown if len(statements) == 1 else None
    )


def _language(statement: Statement) -> str:
    return literal(statement.language.partition("-")[0])
