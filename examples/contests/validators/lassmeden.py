from collections import Counter

from setterkit import Values


def only_residents_leave(values: Values) -> None:
    keys: Counter[tuple[int, int]] = Counter()
    for i, (kind, a, b) in enumerate(zip(values.kind, values.a, values.b, strict=True)):
        if kind == "2":
            keys[a, b] += 1
        elif kind == "3":
            if not keys[a, b]:
                values.reject(f"nobody in the country has the key {a} {b}", "a", i)
            keys[a, b] -= 1
