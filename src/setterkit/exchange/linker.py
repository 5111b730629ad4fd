"""Links a module and the definitions of tk that it reaches into one flat Python file.

Definitions are copied as they are written. Only imports of tk go, and a name that would clash gets its
module's name before it. What cannot run is left behind:

- a function, class or constant that nothing names outside annotations;
- a method whose name nothing uses;
- a block under `if isinstance(x, C)`, where nothing makes a C;
- a block under `if x.f` or `for ... in x.f`, where the field f is empty in the problem and no code fills it;
- the rest of a block from an import that needs more than the standard library, such as a NumPy path.

A block that is left behind raises an error, so a mistake here cannot turn into a wrong verdict.
"""

from __future__ import annotations

import ast
import builtins
import re
import sys
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from itertools import accumulate
from pathlib import Path

Key = tuple[str, str]  # a module, and a name in it; '' is the module itself
Scope = Mapping[str, Key | None]  # what names mean at a place; None is a local variable

_ROOT = Path(__file__).parents[2]
_SCOPES = (ast.FunctionDef, ast.Lambda, ast.ListComp, ast.SetComp, ast.DictComp, ast.GeneratorExp)
_LEFT_BEHIND = b"raise NotImplementedError  # this program never gets here\n"


class _Module:
    def __init__(self, name: str, source: bytes) -> None:
        self.name, self.source, self.tree = name, source, ast.parse(source)
        self.lines = source.splitlines(keepends=True)
        self.starts = list(accumulate(map(len, self.lines), initial=0))
        self.imported = {name: key for node in self.tree.body for name, key in _imports(node)}
        self.definitions: dict[str, list[ast.stmt]] = defaultdict(list)
        for node in self.tree.body:
            for defined in _bound([node]):
                self.definitions[defined].append(node)
        self.scope = {**self.imported, **{defined: (name, defined) for defined in self.definitions}}

    def span(self, first: ast.stmt, last: ast.stmt | None = None) -> tuple[int, int]:
        """Whole lines, with the decorators, comments and blank lines above."""
        line = min(node.lineno for node in (first, *getattr(first, "decorator_list", ()))) - 1
        while line and self.lines[line - 1].strip()[:1] in (b"", b"#"):
            line -= 1
        return self.starts[line], self.starts[(last or first).end_lineno or 0]


def _path(module: str) -> Path | None:
    base = _ROOT.joinpath(*module.split("."))
    paths = (base / "__init__.py", base.with_suffix(".py")) if _is_ours(module) and module.islower() else ()
    return next(filter(Path.is_file, paths), None)


def _is_ours(module: str) -> bool:
    return module.partition(".")[0] == "setterkit"


@cache
def _module(name: str) -> _Module:
    path = _path(name)
    assert path is not None, name
    return _Module(name, path.read_bytes().replace(b"\r\n", b"\n"))


@cache
def is_plain(module: str) -> bool:
    """Whether importing it needs only the standard library."""
    if not _is_ours(module):
        return module.partition(".")[0] in sys.stdlib_module_names
    return all(is_plain(key[0]) for key in _module(module).imported.values())


def _imports(node: ast.AST) -> Iterator[tuple[str, Key]]:
    if isinstance(node, ast.Import):
        yield from ((alias.asname or alias.name, (alias.name, "")) for alias in node.names)
    elif isinstance(node, ast.ImportFrom) and node.module:
        for alias in node.names:
            inner = f"{node.module}.{alias.name}"
            yield alias.asname or alias.name, (inner, "") if _path(inner) else (node.module, alias.name)


def _in_scope(nodes: Iterable[ast.AST]) -> Iterator[ast.AST]:
    for node in nodes:
        yield node
        if not isinstance(node, (*_SCOPES, ast.ClassDef)):
            yield from _in_scope(ast.iter_child_nodes(node))


def _bound(nodes: Iterable[ast.AST]) -> Iterator[str]:
    for node in _in_scope(nodes):
        if isinstance(node, ast.Name) and isinstance(node.ctx, ast.Store):
            yield node.id
        elif isinstance(node, ast.FunctionDef | ast.ClassDef | ast.ExceptHandler) and node.name:
            yield node.name
        elif isinstance(node, ast.arg):
            yield node.arg


def _inside(node: ast.AST, scope: Scope) -> Scope:
    """The scope of a function's or a comprehension's body."""
    inner: dict[str, Key | None] = {**scope, **dict.fromkeys(_bound(ast.iter_child_nodes(node)))}
    for child in _in_scope(ast.iter_child_nodes(node)):
        inner.update((name, key if _is_ours(key[0]) else None) for name, key in _imports(child))
        if isinstance(child, ast.Global):
            inner.update((name, scope[name]) for name in child.names)
    return inner


def _meaning(node: ast.AST, scope: Scope) -> Key | None:
    """What `name` or `module.name` stands for, in the module that defines it."""
    key = scope.get(node.id) if isinstance(node, ast.Name) else None
    if isinstance(node, ast.Attribute) and (base := _meaning(node.value, scope)) and not base[1]:
        key = (base[0], node.attr) if _is_ours(base[0]) else None
    while key and _path(key[0]) and key[1] in _module(key[0]).imported:
        key = _module(key[0]).imported[key[1]]
    return key


@dataclass
class _Linker:
    main: _Module
    whole: frozenset[Key]
    empty: frozenset[str]
    reached: dict[Key, set[str]] = field(default_factory=dict)  # and the local names that would hide each
    kept: set[ast.stmt] = field(default_factory=set)
    # Facts: `name` is used as an attribute; `name=` may be filled; a class's key, that it is made.
    facts: set[str | Key] = field(default_factory=set)
    waiting: dict[str | Key, list[Callable[[], None]]] = field(default_factory=lambda: defaultdict(list))
    work: list[Callable[[], None]] = field(default_factory=list)
    edits: dict[str, dict[tuple[int, int], bytes | Key]] = field(default_factory=lambda: defaultdict(dict))

    def learn(self, fact: str | Key) -> None:
        self.facts.add(fact)
        self.work += self.waiting.pop(fact, [])

    def once(self, fact: str | Key, module: _Module, block: list[ast.stmt], scope: Scope, gap: bytes) -> None:
        """The block is replaced by `gap`, unless the fact turns up."""
        span = module.span(block[0], block[-1])
        self.edits[module.name][span] = gap

        def keep() -> None:
            del self.edits[module.name][span]
            self.block(module, block, scope)

        (self.work if fact in self.facts else self.waiting[fact]).append(keep)

    def use(self, module: _Module, node: ast.stmt | ast.expr, text: str, key: Key, scope: Scope) -> None:
        """`text` stands for `key` at the start of the node, or is the first such word after it."""
        start = module.starts[node.lineno - 1] + node.col_offset
        found = re.compile(rb"\b%b\b" % re.escape(text).encode()).search(module.source, start)
        assert found, key
        self.edits[module.name][found.span()] = key
        if key not in self.reached and _is_ours(key[0]):
            home = self.main if key[0] == self.main.name else _module(key[0])
            self.work += [partial(self.define, home, each) for each in home.definitions[key[1]]]
        hiding = (name for name, meaning in scope.items() if meaning is None)
        self.reached.setdefault(key, set()).update(hiding)

    def define(self, module: _Module, node: ast.stmt) -> None:
        if node not in self.kept:
            self.kept.add(node)
            if isinstance(node, ast.FunctionDef | ast.ClassDef):
                self.use(module, node, node.name, (module.name, node.name), {})
            self.visit(module, node, module.scope)

    def block(self, module: _Module, block: Sequence[ast.stmt], scope: Scope) -> None:
        for node in block:
            needs = [key[0] for _, key in _imports(node)]
            if not all(map(is_plain, needs)):
                self.edits[module.name][module.span(node, block[-1])] = b" " * node.col_offset + _LEFT_BEHIND
                return
            if any(map(_is_ours, needs)):
                self.edits[module.name][module.span(node)] = b""
            self.visit(module, node, scope)

    def visit(self, module: _Module, node: ast.AST, scope: Scope, makes: bool | str = True) -> None:
        if isinstance(node, ast.Name | ast.Attribute) and (key := _meaning(node, scope)):
            self.use(module, node, ast.unparse(node), key, scope)
            if makes:
                self.learn(key)
                for name in _fields(key) if module is not self.main and makes != "base" else ():
                    self.learn(f"{name}=")
            return None
        if isinstance(node, ast.ClassDef):
            return self.visit_class(module, node, scope)
        if isinstance(node, ast.Attribute):
            self.learn(node.attr + "=" * isinstance(node.ctx, ast.Store))
            self.learn(node.attr)
        elif isinstance(node, ast.keyword) and module is not self.main:
            self.learn(f"{node.arg}=")
        elif isinstance(node, ast.Global):
            for name in node.names:
                self.use(module, node, name, (module.name, name), {})
        elif isinstance(node, ast.Call) and _calls(node, "getattr", "hasattr"):
            self.learn(ast.unparse(node.args[1]).strip("'"))
        inner = _inside(node, scope) if isinstance(node, _SCOPES) else scope
        for part, value in ast.iter_fields(node):
            children = [
                one for one in (value if isinstance(value, list) else [value]) if isinstance(one, ast.AST)
            ]
            if part in ("annotation", "returns"):  # never evaluated, but a dataclass looks for ClassVar
                for hint in (each for child in children for each in ast.walk(child)):
                    if (key := _meaning(hint, scope)) and not _is_ours(key[0]) and is_plain(key[0]):
                        self.visit(module, hint, scope)
            elif part == "body" and (needed := self.needed(node, scope)):
                self.once(needed, module, value, scope, b" " * value[0].col_offset + _LEFT_BEHIND)
            elif children and isinstance(children[0], ast.stmt):
                self.block(module, value, inner)
            else:
                outside = part == "decorator_list" or isinstance(value, ast.arguments)
                for child in children:
                    tests = _calls(node, "isinstance") and child is children[-1]
                    asks = tests or (not makes and isinstance(node, ast.Tuple))
                    self.visit(module, child, scope if outside else inner, not asks)
        return None

    def visit_class(self, module: _Module, node: ast.ClassDef, scope: Scope) -> None:
        for part in *node.decorator_list, *node.bases, *node.keywords:
            self.visit(module, part, scope, "base")
        members = [each for each in node.body if not isinstance(each, ast.FunctionDef)]
        self.block(module, members, {**scope, **dict.fromkeys(_bound(members))})
        named = {each.id for one in members for each in ast.walk(one) if isinstance(each, ast.Name)}
        for method in (each for each in node.body if isinstance(each, ast.FunctionDef)):
            self.learn(f"{method.name}=")
            if method.name.startswith("__") or method.name in named or (module.name, node.name) in self.whole:
                self.learn(method.name)
            gap = b" " * method.col_offset + b"pass\n" if method is node.body[0] else b""
            self.once(method.name, module, [method], scope, gap)

    def needed(self, node: ast.AST, scope: Scope) -> str | Key | None:
        """The fact without which the body of this statement cannot run."""
        test = node.test if isinstance(node, ast.If) else node.iter if isinstance(node, ast.For) else None
        if isinstance(test, ast.BoolOp) and isinstance(test.op, ast.And):
            test = test.values[0]
        if isinstance(test, ast.Attribute) and test.attr in self.empty:
            return f"{test.attr}="
        key = (
            _meaning(test.args[1], scope)
            if isinstance(test, ast.Call) and _calls(test, "isinstance")
            else None
        )
        return key if _class(key) else None

    def names(self, order: list[_Module]) -> dict[Key, str]:
        rank = {module.name: at for at, module in enumerate(order)}
        names: dict[Key, str] = {}
        taken = set(dir(builtins))
        for key in sorted(self.reached, key=lambda key: (rank.get(key[0], -1), key)):
            words = [*key[0].split("."), key[1].lstrip("_")]
            longer = ("_".join(words[-count:]) for count in range(2, len(words) + 1))
            choices = (key[1] or key[0], *longer)
            names[key] = next(name for name in choices if name not in taken and name not in self.reached[key])
            taken.add(names[key])
        return names

    def text(self, module: _Module, node: ast.stmt, names: Mapping[Key, str]) -> bytes:
        (at, end), text = module.span(node), b""
        for (start, stop), edit in sorted(self.edits[module.name].items()):
            if at <= start < end:
                text += module.source[at:start] + (edit if isinstance(edit, bytes) else names[edit].encode())
                at = stop
        return re.sub(rb"(?<=:\n)\n+(?= )", b"", (text + module.source[at:end]).lstrip(b"\n"))


def _calls(node: ast.AST, *functions: str) -> bool:
    return isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in functions


def _class(key: Key | None) -> ast.ClassDef | None:
    nodes = _module(key[0]).definitions[key[1]] if key and _path(key[0]) else []
    return next((node for node in nodes if isinstance(node, ast.ClassDef)), None)


def _fields(key: Key | None) -> Iterator[str]:
    if key and (node := _class(key)):
        yield from _bound(node.body)
        for base in node.bases:
            yield from _fields(_meaning(base, _module(key[0]).scope))


def _in_import_order(names: Iterable[str], order: dict[str, _Module]) -> dict[str, _Module]:
    for name in names:
        if _is_ours(name) and name not in order:
            _in_import_order((key[0] for key in _module(name).imported.values()), order)
            order[name] = _module(name)
    return order


def _import_lines(names: Mapping[Key, str]) -> Iterator[str]:
    taken: dict[str, list[str]] = defaultdict(list)
    for (module, name), bound in sorted(names.items()):
        spelled = bound if bound == (name or module) else f"{name or module} as {bound}"
        if name and not _is_ours(module):
            taken[module].append(spelled)
        elif not _is_ours(module):
            yield f"import {spelled}\n"
    yield from (f"from {module} import {', '.join(each)}\n" for module, each in taken.items())


def link(source: str, whole: Iterable[Key] = (), empty: Iterable[str] = (), prelude: str = "") -> bytes:
    """`source` ends the file, and `prelude` follows its imports.

    The `whole` classes keep every method. The fields named in `empty` are so in all that `source` makes.
    """
    main = _Module("setterkit.__linked__", source.encode())
    linker = _Linker(main, frozenset(whole), frozenset(empty))
    linker.work += [partial(linker.define, main, node) for node in main.tree.body if not any(_imports(node))]
    while linker.work:
        linker.work.pop()()
    assert all(is_plain(key[0]) for key in linker.reached if not _is_ours(key[0]))
    order = [*_in_import_order(sorted({key[0] for key in linker.reached} - {main.name}), {}).values(), main]
    names = linker.names(order)
    text = f"from __future__ import annotations\n\n{''.join(_import_lines(names))}{prelude}".encode()
    for module in order:
        last: ast.stmt | None = None
        for node in filter(linker.kept.__contains__, module.tree.body):
            if last is None and module is not main:
                about = (ast.get_docstring(module.tree) or "").partition("\n")[0]
                text += f"\n\n# ---- {module.name.partition('.')[2]}: {about}\n".encode()
            elif not all(isinstance(each, ast.Assign | ast.AnnAssign) for each in (last, node)):
                text += b"\n\n"
            text, last = text + linker.text(module, node, names), node
    return text
