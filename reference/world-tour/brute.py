"""Finds every sum that k unsolved problems can give, for k = 0, 1, ...; assumes no greedy order.

A set of sums is the bits of an integer, in hundreds of points. O(NM^2) shifts.
"""

n, m = map(int, input().split())
worth = [int(word) for word in input().split()]
score = {}
unsolved = {}
for player in range(1, n + 1):
    marks = input()
    unsolved[player] = [worth[j] for j, mark in enumerate(marks) if mark == "x"]
    score[player] = player + sum(worth) - sum(unsolved[player])

for player in score:
    sums = [1]
    for points in unsolved[player]:
        sums.append(0)
        for k in range(len(sums) - 1, 0, -1):
            sums[k] |= sums[k - 1] << points // 100
    for k, reachable in enumerate(sums):
        total = score[player] + 100 * (reachable.bit_length() - 1)
        if all(total > score[other] for other in score if other != player):
            print(k)
            break
