from setterkit.loader.problem import parse_spec
from setterkit.model.structure import structure_of

CASES = """
input:
  - t
  - repeat: t
    lines:
      - n m q w
      - a[n]
      - {repeat: m, line: u v, graph: simple}
      - {repeat: n, line: row}
      - {repeat: i=1..q, line: 'l r b[i]'}
values: {t n m q w a b: 1..9, u v l: 1..n, r: l..n, row: {chars: '.#', length: w}}
"""


def named(description):
    fmt = parse_spec(description.encode()).input
    return structure_of(fmt), lambda fields: " ".join(fmt.fields[field].name for field in sorted(fields))


def test_tells_sizes_edges_ranges_grids_and_cases():
    structure, names = named(CASES)
    assert names(structure.sizes) == names(structure.counts) == "t n m q w"
    assert names(structure.ends) == "u v"
    assert [names(pair) for pair in structure.ranges] == ["l r"]
    assert names(structure.grids) == "row"
    assert structure.case_loops == {1}


def test_an_axis_has_what_it_counts_and_what_points_at_it():
    structure, names = named(CASES)
    (axis,) = (axis for axis in structure.axes if axis.size is not None and names([axis.size]) == "n")
    assert names(dict(axis.pointers)) == "u v l r"
    assert (len(axis.members), len(axis.graphs)) == (2, 1)


def test_nodes_that_count_nothing_are_a_size():
    structure, names = named(
        "input: [n m, {repeat: m, line: u v, graph: dag}]\nvalues: {n m: 2..9, u v: 1..n}"
    )
    assert (names(structure.sizes), names(structure.counts)) == ("n m", "m")


def test_a_triangle_is_no_grid():
    rows = "input: [n, {repeat: i=1..n, line: 'a[%s]'}]\nvalues: {n a: 1..9}"
    assert [len(named(rows % width)[0].grids) for width in "ni"] == [1, 0]
