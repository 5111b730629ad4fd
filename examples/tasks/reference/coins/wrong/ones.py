# expect: small AC, full WA, score 47.5
n = int(input())
print(n)
print(*[1] * n)
