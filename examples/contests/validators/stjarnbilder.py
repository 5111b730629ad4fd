from setterkit import Values


def at_most_one_ship(values: Values) -> bool:
    """One shift takes all points of the first picture but one to points of the second."""
    first = list(zip(values.x, values.y, strict=True))
    second = set(zip(values.X, values.Y, strict=True))

    def fits(dx: int, dy: int) -> bool:
        misses = (point for point in first if (point[0] + dx, point[1] + dy) not in second)
        return next(misses, None) is None or next(misses, None) is None

    # Of any two points at least one is a star, so only their shifts need a try.
    return any(fits(X - x, Y - y) for x, y in first[:2] for X, Y in second)
