"""Which pairs of fields are drawn as a graph, and what its words demand of the numbers of nodes and edges."""

from __future__ import annotations

from dataclasses import dataclass, replace

from setterkit.constraints.distinct.rule import Distinct
from setterkit.constraints.graphs.simple import Simple
from setterkit.generate.analyse.lookahead.bounds import pair_gap
from setterkit.generate.analyse.solve import Solver
from setterkit.generate.records import Origin
from setterkit.model.constraint import GraphTraits, edge_limits
from setterkit.model.expr import Aggregate, Const, Expr, Op, Part, Ref, fields_in
from setterkit.model.format import Format, Graph
from setterkit.model.rewrite import ONE, ZERO, op
from setterkit.model.scalar import COMPARISONS


@dataclass(frozen=True)
class Network:
    """A graph that is built whole.

    `first` and `second` are its ends in drawing order; a parent array has one.
    """

    graph: Graph
    first: int
    second: int | None
    traits: GraphTraits  # the graph's, and what the ends' own rules add
    order: int = 0  # 1: the first end is the smaller; -1: the larger
    limits: tuple[Expr, ...] = ()  # on the number of edges
    spanning: bool = True  # each end's own range is all the nodes
    ruled: bool = False  # the ends have rules that not every graph meets
    optional: bool = False  # the description names no graph, but the pairs may well be one


def graph_origin(graph: Graph) -> Origin:
    return Origin(f"graph: {' '.join(word.name for word in graph.stated)}", graph.line)


def find_networks(fmt: Format, solver: Solver) -> dict[int, Network]:
    """By their first ends. Their demands go to the solver."""
    finder = _Finder(fmt, solver)
    for graph in fmt.graphs:
        finder.add_graph(graph)
    finder.add_pairs()
    return finder.networks


class _Finder:
    def __init__(self, source: Format, solver: Solver) -> None:
        self.source, self.solver = source, solver
        self.restated, self.format, self.algebra = solver.restated, solver.format, solver.algebra
        self.networks: dict[int, Network] = {}

    def add_graph(self, graph: Graph) -> None:
        traits, parent = graph.traits, self.format.scopes[graph.scope].parent
        origin = graph_origin(graph)
        low, high = self.restated.restate(graph.low), self.restated.restate(graph.high)
        nodes, edges = self.algebra.tidy(op("+", op("-", high, low), 1)), self.restated.counts[graph.scope]
        ends = sorted(end.field for end in graph.ends if isinstance(end, Ref))
        graph = replace(graph, low=low, high=high)
        self._degrees(graph, ends, nodes)
        if graph.parents:
            self.networks[ends[0]] = Network(graph, ends[0], None, traits)
            return
        if traits.loopless:
            self.solver.add(graph.scope, op("!=", Ref(ends[0]), Ref(ends[1])), origin)
        order, gap = pair_gap(self.solver, *ends)
        traits = replace(traits, loopless=traits.loopless or bool(gap), one_way=traits.one_way or bool(order))
        fewest, most = edge_limits(graph.constraints, nodes, traits)
        if isinstance(most, Op) and most.name == "max" and self.algebra.sign(op("-", *most.args)) == 1:
            most = most.args[0]
        tests = tuple(op(sign, edges, limit) for sign, limit in ((">=", fewest), ("<=", most)) if limit)
        for test in tests:
            self.solver.add(parent, test, origin)
        spanning = all(self._spans_nodes(own, other, graph) for own, other in (ends, ends[::-1]))
        plain = [
            op(name, Ref(a), Ref(b)) for name in COMPARISONS if name != "==" for a, b in (ends, ends[::-1])
        ]
        ruled = any(fields_in(rule.test) & {*ends} and rule.test not in plain for rule in self.restated.rules)
        ruled |= (
            not all(self._spans_nodes(own, other, graph, slack=False) for own, other in (ends, ends[::-1]))
            and not order
        )
        if spanning or traits.connected or traits.forest or graph.traits.one_way:
            self.networks[ends[0]] = Network(
                graph, ends[0], ends[1], traits, order, tests, spanning, ruled or not spanning
            )
        if not spanning and traits.simple:
            part = Part(graph.scope, tuple(map(Ref, ends)))
            self.solver.add(parent, Aggregate.of(Distinct(), parent, (part,)), origin)

    def _degrees(self, graph: Graph, ends: list[int], nodes: Expr) -> None:
        """A measure of the edges sets closer limits once it knows the number of nodes."""
        for shape in self.solver.demands[ends[-1]].shapes[:]:
            if shape.rule.of_edges and [sorted(part) for part in shape.parts] == [ends]:
                edges, parent = self.restated.counts[graph.scope], self.format.scopes[graph.scope].parent
                for test in shape.rule.extent(edges, [nodes], shape.least, shape.most):
                    if shape.within == parent:
                        self.solver.add(parent, test, shape.origin)

    def _spans_nodes(self, field: int, other: int, graph: Graph, slack: bool = True) -> bool:
        """Whether an end may be any node, but for its order with the other end."""
        rule = self.format.fields[field].rule
        near = (Const(-1), ZERO, ONE) if slack else (ZERO,)
        sides = ((rule.low, graph.low), (rule.high, graph.high))
        fits = (
            any(self.algebra.tidy(op("-", bound, to)) in near for to in (edge, Ref(other)))
            for bound, edge in sides
        )
        return all(fits) and rule.low != rule.high and not rule.choices and not rule.multiple_of

    def add_pairs(self) -> None:
        """Two neighbours in a row that both lie in `1..N` are often an edge, though nothing says so."""
        named = {graph.scope for graph in self.source.graphs}
        for first, second in zip(self.source.fields, self.source.fields[1:], strict=False):
            scope = self.format.scopes[first.scope]
            if first.scope != second.scope or first.scope in named or scope.kind == "root":
                continue
            if self.restated.kinds.get(first.id) == self.restated.kinds.get(second.id) == "value":
                low, high = self.format.fields[first.id].rule.low, self.format.fields[first.id].rule.high
                outside = fields_in(high) and max(map(self.algebra.home, (low, high))) <= scope.parent
                graph = Graph(first.scope, (Ref(first.id), Ref(second.id)), low, high, line=first.line)
                if outside and scope.kind != "entry" and self._spans_nodes(second.id, first.id, graph):
                    order, gap = pair_gap(self.solver, first.id, second.id)
                    unordered = Part(first.scope, tuple(op(name, *graph.ends) for name in ("min", "max")))
                    if gap and any(
                        rule.test == Aggregate.of(Distinct(), scope.parent, (unordered,))
                        for rule in self.restated.rules
                    ):
                        self.add_graph(replace(graph, constraints=(Simple(),)))
                        continue
                    self._degrees(graph, [first.id, second.id], op("+", op("-", high, low), 1))
                    self.networks[first.id] = Network(
                        graph, first.id, second.id, GraphTraits(loopless=bool(gap)), order, optional=True
                    )
                    named.add(first.scope)
