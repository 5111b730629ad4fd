from setterkit import Values


def _most_level_neighbours(rows: list[str]) -> int:
    """Cells that share a side or a corner are neighbours."""
    return max(
        sum(near[max(x - 1, 0) : x + 2].count(height) for near in rows[max(y - 1, 0) : y + 2]) - 1
        for y, row in enumerate(rows)
        for x, height in enumerate(row)
    )


def no_level_neighbour(values: Values) -> bool:
    return _most_level_neighbours(values.row) == 0


def at_most_two_level_neighbours(values: Values) -> bool:
    return _most_level_neighbours(values.row) <= 2
