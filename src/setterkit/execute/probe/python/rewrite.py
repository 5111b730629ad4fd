"""Rewrites a Python program so that it counts its steps and, if asked, reports its decisions.

A step is one round of a loop or one call; large allocations and long numbers are charged by size.
Steps are counted in the syntax tree, so they are the same on every machine and Python version.
The names that start with `_tk_` come from `meter`.
"""

from __future__ import annotations

import ast
from typing import Any

from setterkit.execute.probe.python.mutants import called, folded

_COSTLY = {ast.Mult: "_tk_times", ast.Pow: "_tk_power", ast.LShift: "_tk_shift"}
_CONSUMERS = frozenset({"list", "sum", "set", "sorted", "tuple", "min", "max", "deque"})
_ALLOCATORS = frozenset({"zeros", "ones", "empty", "full", "arange"})


def _call(name: str, like: Any, *args: Any) -> ast.Call:
    at = _place(like)
    given = [ast.Constant(arg, **at) if isinstance(arg, int) else arg for arg in args]
    return ast.Call(ast.Name(name, ast.Load(), **at), given, [], **at)


def _place(node: Any) -> dict[str, Any]:
    return {"lineno": node.lineno, "col_offset": 0, "end_lineno": node.lineno, "end_col_offset": 0}


def _prepend(body: list[ast.stmt], call: ast.Call) -> None:
    body.insert(0, ast.Expr(call, **_place(call)))


def _is_sequence(node: ast.expr) -> bool:
    """As far as the syntax tells."""
    text = isinstance(node, ast.JoinedStr) or isinstance(getattr(node, "value", None), str)
    sliced = isinstance(node, ast.Subscript) and isinstance(node.slice, ast.Slice)
    return text or sliced or isinstance(node, ast.List | ast.Tuple) or called(node) in ("str", "_tk_joined")


class Counting(ast.NodeTransformer):
    def visit_JoinedStr(self, node: ast.JoinedStr) -> ast.AST:
        return node

    def visit_MatchValue(self, node: ast.MatchValue) -> ast.AST:
        return node

    def visit_Constant(self, node: ast.Constant) -> ast.AST:
        return node

    def visit_Name(self, node: ast.Name) -> ast.AST:
        return node

    def _step(self, node: Any) -> Any:
        self.generic_visit(node)
        _prepend(node.body, _call("_tk_step", node))
        return node

    visit_For = visit_While = visit_FunctionDef = _step

    def visit_Lambda(self, node: ast.Lambda) -> ast.AST:
        self.generic_visit(node)
        node.body = ast.BoolOp(ast.And(), [_call("_tk_step", node), node.body], **_place(node))
        return node

    def visit_comprehension(self, node: ast.comprehension) -> ast.AST:
        self.generic_visit(node)
        node.ifs.insert(0, _call("_tk_step", node.iter))
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        if folded(node) is not None:
            return node
        self.generic_visit(node)
        if isinstance(node.op, ast.Add) and (_is_sequence(node.left) or _is_sequence(node.right)):
            return _call("_tk_joined", node, node)
        name = _COSTLY.get(type(node.op))
        return _call(name, node, node.left, node.right) if name else node

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        self.generic_visit(node)
        if isinstance(node.op, ast.Mult | ast.LShift | ast.Pow):
            node.value = _call(
                "_tk_factor" if isinstance(node.op, ast.Mult) else "_tk_sized", node, node.value
            )
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        name = called(node)
        self.generic_visit(node)
        if not node.args or isinstance(node.args[0], ast.Starred):
            return node
        if name in _ALLOCATORS or name == "factorial" or (name in _CONSUMERS and len(node.args) == 1):
            node.args[0] = _call("_tk_items" if name in _CONSUMERS else "_tk_sized", node, node.args[0])
        elif isinstance(node.func, ast.Name) and name == "pow" and len(node.args) == 2 and not node.keywords:
            return _call("_tk_power_by", node, node.func, *node.args)
        return node


class Branching(Counting):
    """Also numbers the blocks, and reports each that is entered."""

    def __init__(self) -> None:
        self.block_lines = [1]  # block 0 is the program itself
        self.block_of_line: dict[int, int] = {}  # the outermost block with code on the line
        self._block = 0

    def _new_block(self, line: int) -> int:
        self.block_lines.append(line)
        return len(self.block_lines) - 1

    def visit(self, node: ast.AST) -> Any:
        if hasattr(node, "lineno"):
            self.block_of_line.setdefault(node.lineno, self._block)
        return super().visit(node)

    def _body(self, body: list[ast.stmt], like: Any) -> list[ast.stmt]:
        outer, self._block = self._block, self._new_block((body[0] if body else like).lineno)
        rewritten = [self.visit(statement) for statement in body]
        _prepend(rewritten, _call("_tk_block", like, self._block))
        self._block = outer
        return rewritten

    def _step(self, node: Any) -> Any:
        body, node.body = node.body, []
        self.generic_visit(node)
        node.body = self._body(body, node)
        _prepend(node.body, _call("_tk_step", node))
        return node

    visit_For = visit_While = visit_FunctionDef = _step

    def visit_If(self, node: ast.If) -> ast.AST:
        node.test = self.visit(node.test)
        node.body, node.orelse = self._body(node.body, node), self._body(node.orelse, node)
        return node

    def _marked(self, value: ast.expr) -> ast.expr:
        mark = _call("_tk_block", value, self._new_block(value.lineno))
        return ast.BoolOp(ast.Or(), [mark, value], **_place(value))

    def visit_IfExp(self, node: ast.IfExp) -> ast.AST:
        self.generic_visit(node)
        node.body, node.orelse = self._marked(node.body), self._marked(node.orelse)
        return node


class Tracing(Branching):
    """Also numbers the sites, and reports the values that meet at each."""

    def __init__(self) -> None:
        super().__init__()
        self.site_lines: list[int] = []

    def _site(self, node: Any) -> int:
        self.site_lines.append(node.lineno)
        return len(self.site_lines) - 1

    def _meet(self, left: ast.expr, right: ast.expr, how: str) -> tuple[ast.expr, ast.expr]:
        """The operands are handed back unchanged, so the operation itself stays the program's own."""
        site = self._site(left)
        return _call("_tk_left", left, site, left), _call(how, right, site, right)

    def visit_Compare(self, node: ast.Compare) -> ast.AST:
        self.generic_visit(node)
        operands = [node.left, *node.comparators]
        for at, op in enumerate(node.ops):
            if not isinstance(op, ast.Is | ast.IsNot):
                how = "_tk_among" if isinstance(op, ast.In | ast.NotIn) else "_tk_right"
                operands[at], operands[at + 1] = self._meet(operands[at], operands[at + 1], how)
        node.left, *node.comparators = operands
        return node

    def visit_BinOp(self, node: ast.BinOp) -> ast.AST:
        rewritten = super().visit_BinOp(node)
        if isinstance(node.op, ast.Mod | ast.FloorDiv | ast.Div):
            node.left, node.right = self._meet(node.left, node.right, "_tk_divisor")
        elif isinstance(node.op, ast.Sub) and folded(node.right) is None:
            node.left, node.right = self._meet(node.left, node.right, "_tk_right")
        return rewritten

    def visit_AugAssign(self, node: ast.AugAssign) -> ast.AST:
        super().visit_AugAssign(node)
        if isinstance(node.op, ast.Mod | ast.FloorDiv) and isinstance(node.target, ast.Name):
            target = ast.Name(node.target.id, ast.Load(), **_place(node))
            pair = ast.Tuple(list(self._meet(target, node.value, "_tk_divisor")), ast.Load(), **_place(node))
            node.value = ast.Subscript(pair, ast.Constant(1, **_place(node)), ast.Load(), **_place(node))
        return node

    def visit_Call(self, node: ast.Call) -> ast.AST:
        rewritten = super().visit_Call(node)
        name, args = called(node), node.args
        if any(isinstance(arg, ast.Starred) for arg in args):
            return rewritten
        if name in ("min", "max", "divmod") and len(args) >= 2:
            args[0], args[1] = self._meet(
                args[0], args[1], "_tk_divisor" if name == "divmod" else "_tk_right"
            )
        elif name in ("sqrt", "isqrt") and len(args) == 1:
            args[0] = _call("_tk_root", node, self._site(node), args[0])
        return rewritten
