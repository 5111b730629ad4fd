n, m = map(int, input().split())
near = [[] for _ in range(n)]
for _ in range(m):
    u, v = map(int, input().split())
    near[u - 1].append(v - 1)
    near[v - 1].append(u - 1)
side, moved = [0] * n, True
while moved:
    moved = False
    for node in range(n):
        if 2 * sum(side[other] == side[node] for other in near[node]) > len(near[node]):
            side[node], moved = 1 - side[node], True
print(*side)
