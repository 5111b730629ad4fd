"""One Python file that holds a frozen problem and tk's own plain modules, and runs on Python 3.9 or PyPy.

A judge so gives the verdicts of the very code that gave ours.
"""

from __future__ import annotations

import ast
import dataclasses
import sys
from collections.abc import Iterator
from fractions import Fraction
from functools import cache
from pathlib import Path

from setterkit.exchange.runtime.kit import Kit

_ROOT = Path(__file__).parent.parent
# Reached only by imports inside functions that a stand-alone program never calls.
_LEFT_OUT = (
    *("setterkit.execute.run", "setterkit.execute.records", "setterkit.execute.languages"),
    *("setterkit.generate", "setterkit.api", "setterkit.store.solutions"),
    *("setterkit.loader.problem", "setterkit.loader.yamlfile", "setterkit.jury.reference"),
)

_LOADER = '''

def _either(first, second):
    """`first | second`, which Python 3.9 lacks for types."""
    try:
        return first | second
    except TypeError:
        union = abc.ABCMeta("Union", (), {})
        for member in first, second:
            if type(member) in (type, abc.ABCMeta):
                union.register(member)
        return union


class _Importer:
    """Imports the modules above. An installed setterkit, of whatever version, is never used."""

    def find_spec(self, name, path=None, target=None):
        if name in SOURCES:
            return ModuleSpec(name, self, is_package=True)
        if name.startswith("setterkit."):
            raise ModuleNotFoundError(name + " is not part of this program", name=name)

    def create_module(self, spec):
        return None

    def exec_module(self, module):
        module.__file__, module._either = module.__name__, _either
        if sys.version_info < (3, 10):
            module.zip = lambda *columns, strict=False: zip(*columns)
        exec(compile(SOURCES[module.__name__], module.__name__, "exec"), module.__dict__)


for _name in [name for name in sys.modules if name.partition(".")[0] == "setterkit"]:
    del sys.modules[_name]
sys.meta_path.insert(0, _Importer())
'''


def bundle(purpose: str, entry: str, kit: Kit, tail: str) -> bytes:
    """`tail` is the file's last lines; it may import the module `entry`, and `KIT` from
    `setterkit.frozen`.
    """
    classes: set[type] = set()
    value = _literal(kit, classes)
    imports = sorted(f"from {kind.__module__} import {kind.__name__}\n" for kind in classes)
    names = _closure([entry, *(kind.__module__ for kind in classes if kind is not Fraction)])
    sources = {name: _portable(name) for name in sorted(names)}
    sources["setterkit.frozen"] = f"{''.join(imports)}\nKIT = {value}\n"
    listed = "".join(f'"{name}": {_quoted(source)},\n' for name, source in sources.items())
    head = (
        f'#!/usr/bin/env python3\n"""{purpose}\n\nWritten by `tk export`. '
        'It needs only Python 3.9 or later.\n"""\n\n'
    )
    imported = "import abc\nimport sys\nfrom importlib.machinery import ModuleSpec\n\n"
    return f"{head}{imported}SOURCES = {{\n{listed}}}\n{_LOADER}\n\n{tail}".encode("ascii")


def _quoted(source: str) -> str:
    """In ASCII, and with no `{{`, which Kattis's tools would take for one of the package's constants."""
    text = source.replace("\\", "\\\\").replace("'''", "\\'\\'\\'").replace("{{", "{\\x7b")
    return f"'''\\\n{text.encode('ascii', 'backslashreplace').decode()}\n'''"


def _literal(value: object, classes: set[type]) -> str:
    """As `repr`, but with sets in order, so that the same problem gives the same text."""
    if dataclasses.is_dataclass(value):
        classes.add(type(value))
        arguments = (_literal(getattr(value, field.name), classes) for field in dataclasses.fields(value))
        return f"{type(value).__name__}({', '.join(arguments)})"
    if isinstance(value, tuple):
        return f"({''.join(_literal(item, classes) + ', ' for item in value)})"
    if isinstance(value, frozenset):
        return f"frozenset([{', '.join(sorted(_literal(item, classes) for item in value))}])"
    if isinstance(value, Fraction):
        classes.add(Fraction)
        return f"Fraction({value.numerator:#x}, {value.denominator:#x})"
    # Python limits the length of a decimal literal.
    return hex(value) if isinstance(value, int) and abs(value) >> 200 else ascii(value)


def _path(module: str) -> Path | None:
    base = _ROOT.joinpath(*module.split(".")[1:])
    return next((path for path in (base / "__init__.py", base.with_suffix(".py")) if path.is_file()), None)


@cache
def _parsed(module: str) -> tuple[bytes, ast.Module]:
    path = _path(module)
    assert path is not None
    source = path.read_bytes().replace(b"\r\n", b"\n")
    return source, ast.parse(source)


def _imports(node: ast.AST, late: bool) -> Iterator[str]:
    """With `late`, also those inside functions."""
    for child in ast.iter_child_nodes(node):
        if isinstance(child, ast.Import):
            yield from (alias.name for alias in child.names)
        elif isinstance(child, ast.ImportFrom) and child.module:
            yield child.module
            inner = (f"{child.module}.{alias.name}" for alias in child.names)
            yield from (
                name for name in inner if name.startswith("setterkit.") and _path(name) and name.islower()
            )
        elif isinstance(child, ast.If) and ast.unparse(child.test) == "TYPE_CHECKING":
            continue
        elif isinstance(child, ast.stmt | ast.ExceptHandler) and (
            late or not isinstance(child, ast.FunctionDef)
        ):
            yield from _imports(child, late)


@cache
def _is_plain(module: str) -> bool:
    if module.partition(".")[0] != "setterkit":
        return module.partition(".")[0] in sys.stdlib_module_names
    return not module.startswith(_LEFT_OUT) and all(map(_is_plain, _imports(_parsed(module)[1], late=False)))


def _closure(modules: list[str]) -> set[str]:
    found: set[str] = set()
    while modules:
        module = modules.pop()
        if module.partition(".")[0] == "setterkit" and module not in found and _is_plain(module):
            found.add(module)
            modules += [module.rpartition(".")[0], *_imports(_parsed(module)[1], late=True)]
    return found


@cache
def _portable(module: str) -> str:
    """Its source, with `_either(A, B)` for each `A | B` that may join types at run time."""
    source, tree = _parsed(module)
    starts = [0]
    for line in source.split(b"\n"):
        starts.append(starts[-1] + len(line) + 1)

    def extent(node: ast.expr) -> tuple[int, int]:
        return starts[node.lineno - 1] + node.col_offset, starts[(node.end_lineno or 0) - 1] + (
            node.end_col_offset or 0
        )

    def unions(node: ast.AST) -> Iterator[ast.BinOp]:
        if isinstance(node, ast.BinOp) and isinstance(node.op, ast.BitOr):
            yield node
        else:
            yield from (union for child in ast.iter_child_nodes(node) for union in unions(child))

    def rewritten(start: int, end: int, found: list[ast.BinOp]) -> bytes:
        text = b""
        for union in sorted(set(found), key=extent):
            if extent(union)[0] >= start:
                sides = (rewritten(*extent(side), list(unions(side))) for side in (union.left, union.right))
                text += source[start : extent(union)[0]] + b"_either(%s)" % b", ".join(sides)
                start = extent(union)[1]
        return text + source[start:end]

    places = [statement.value for statement in tree.body if isinstance(statement, ast.Assign)]
    for node in ast.walk(tree):
        if (
            isinstance(node, ast.Call)
            and isinstance(node.func, ast.Name)
            and node.func.id in ("isinstance", "cast")
        ):
            places.append(node.args[node.func.id == "isinstance"])
    return rewritten(0, len(source), [union for place in places for union in unions(place)]).decode()
