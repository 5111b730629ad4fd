# Miller-Rabin with the bases that suffice for 32 bits.
import sys


def passes(a, x):
    twos = ((x - 1) & (1 - x)).bit_length() - 1
    powers = [pow(a, (x - 1) >> shift, x) for shift in range(twos, 0, -1)]
    return a % x == 0 or powers[0] == 1 or x - 1 in powers


for x in list(map(int, sys.stdin))[1:]:
    print("Yes" if x == 2 or (x % 2 and all(passes(a, x) for a in (2, 7, 61))) else "No")
