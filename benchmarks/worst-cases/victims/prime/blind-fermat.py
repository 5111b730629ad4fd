# Fermat's test, with many bases.
import sys

for x in list(map(int, sys.stdin))[1:]:
    print("Yes" if all(a % x == 0 or pow(a, x - 1, x) == 1 for a in range(2, 300)) else "No")
