"""Works from the mines instead: each adds one to the cells beside it."""

from collections import Counter

n = int(input())
mines = {place for place, cell in enumerate(input()) if cell == "*"}
beside = Counter(place + step for place in mines for step in (-1, 1))
print("".join("*" if place in mines else str(beside[place]) for place in range(n)))
