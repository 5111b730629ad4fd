"""problem.xml, read with no entity expanded. Each fault names its line."""

from __future__ import annotations

import os
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from setterkit.base.errors import UsageError
from setterkit.base.visible import visible
from setterkit.exchange.folder import Folder, number_of
from setterkit.store.files import read_bytes

LARGEST = 4 << 20
_LINE = " line"  # no attribute of XML has this name


@dataclass(frozen=True)
class Descriptor:
    package: Folder
    root: Element
    shown: str

    def error(self, element: Element, message: str, hint: str | None = None) -> UsageError:
        return UsageError(message, self.shown, line_of(element), hint)

    def child(self, element: Element, path: str) -> Element:
        if (found := element.find(path)) is None:
            raise self.error(element, f"<{visible(element.tag, 40)}> has no <{path}>")
        return found

    def number(self, element: Element, key: str = "", default: str = "") -> Fraction:
        """An attribute, or else the element's text."""
        text = (element.get(key, default) if key else element.text or "").strip()
        if (value := number_of(text)) is None or value > 1 << 50:
            what = f"'{key}'" if key else f"<{element.tag}>"
            raise self.error(
                element, f"{what} must be a number that is not negative; found '{visible(text, 40)}'"
            )
        return value

    def place(self, element: Element, text: str) -> Path:
        """A path inside the package, which may have no file."""
        path = Path(os.path.normpath(self.package.root / text.replace("\\", "/")))
        inside = path.is_relative_to(self.package.root) and path != self.package.root
        if not inside or len(text.encode()) > 250:
            raise self.error(element, f"'{visible(text, 80)}' is not a path inside the package")
        return path

    def file(self, element: Element) -> Path:
        """The one that its `path` names."""
        if not self.package.holds(path := self.place(element, element.get("path", ""))):
            raise self.error(element, f"the package has no file '{visible(element.get('path', ''), 80)}'")
        return path


def line_of(element: Element) -> int:
    return int(element.attrib[_LINE])


def read_descriptor(package: Folder) -> Descriptor:
    path, builder, parser = package.root / "problem.xml", TreeBuilder(), expat.ParserCreate()
    shown = package.shown(path)
    if not package.holds(path) or path.stat().st_size > LARGEST:
        raise UsageError(f"this must be a file of at most {LARGEST >> 20} MiB", shown)

    def refuse_doctype(*_: object) -> None:
        message = "a DOCTYPE can define entities, and Polygon writes none"
        raise UsageError(message, shown, parser.CurrentLineNumber, "delete it")

    def start(tag: str, attributes: dict[str, str]) -> None:
        builder.start(tag, attributes | {_LINE: str(parser.CurrentLineNumber)})

    parser.StartDoctypeDeclHandler, parser.StartElementHandler = refuse_doctype, start
    parser.EndElementHandler, parser.CharacterDataHandler = builder.end, builder.data
    try:
        parser.Parse(read_bytes(path), True)
    except (expat.ExpatError, LookupError, ValueError) as error:
        why = visible(str(error).partition(": line")[0], 100)
        raise UsageError(f"this is not XML: {why}", shown, parser.CurrentLineNumber) from None
    return Descriptor(package, builder.close(), shown)
