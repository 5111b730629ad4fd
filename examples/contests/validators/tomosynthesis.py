from fractions import Fraction

from setterkit import Values

MARGIN = Fraction(1, 10**8)  # between the squares: solutions work in floating point


def apart(values: Values) -> None:
    """No two cylinders touch or overlap. Fractions keep the squares exact."""
    circles = [tuple(map(Fraction, circle)) for circle in zip(values.x, values.y, values.r, strict=True)]
    for i, (x, y, r) in enumerate(circles):
        for j, (other_x, other_y, other_r) in enumerate(circles[:i]):
            if (x - other_x) ** 2 + (y - other_y) ** 2 <= (r + other_r) ** 2 + MARGIN:
                values.reject(f"this cylinder touches or overlaps cylinder {j + 1}", "r", i)
