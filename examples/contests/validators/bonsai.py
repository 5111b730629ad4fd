import heapq

from setterkit import Values


def is_tree(values: Values) -> None:
    """The description has counted 2(N-1) ends, so a connected graph that lists each edge twice is a tree."""
    ends = {(knot, other) for knot, row in enumerate(values.neighbour) for other in row}
    for knot, row in enumerate(values.neighbour):
        for other in row:
            if (other, knot) not in ends:
                values.reject(f"knot {knot} lists {other}, but {other} does not list {knot}", "m", knot)
    reached, waiting = {0}, [0]
    while waiting:
        fresh = set(values.neighbour[waiting.pop()]) - reached
        reached |= fresh
        waiting += fresh
    for knot in range(values.N):
        if knot not in reached:
            values.reject(f"no branches lead from knot 0 to knot {knot}", "m", knot)


def _years(neighbours: list[list[int]], root: int | None) -> int:
    """Prunes the quickest leaf until only the root is left; with no root given, the best one is left."""
    years = [0] * len(neighbours)
    degree = [len(row) for row in neighbours]
    leaves = [(0, knot) for knot, count in enumerate(degree) if count == 1 and knot != root]
    for _ in range(len(neighbours) - 1):
        _, leaf = heapq.heappop(leaves)
        degree[leaf] = 0
        parent = next(knot for knot in neighbours[leaf] if degree[knot])
        years[parent] = max(years[parent], years[leaf]) + 1
        degree[parent] -= 1
        if degree[parent] == 1 and parent != root:
            heapq.heappush(leaves, (years[parent], parent))
    return max(years)


def best_from_zero(values: Values) -> bool:
    return _years(values.neighbour, 0) == _years(values.neighbour, None)


def within_15_years(values: Values) -> bool:
    return _years(values.neighbour, None) <= 15
