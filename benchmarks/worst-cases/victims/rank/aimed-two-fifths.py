# Quickselect that takes its pivot two fifths of the way along.
import sys

*a, k = list(map(int, sys.stdin))[1:]
while True:
    pivot = a[len(a) * 2 // 5]
    below, above = [x for x in a if x < pivot], [x for x in a if x > pivot]
    if k < len(below):
        a = below
    elif k >= len(a) - len(above):
        a, k = above, k - len(a) + len(above)
    else:
        break
print(pivot)
