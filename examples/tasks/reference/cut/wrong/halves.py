# expect: score 1..99
n = int(input().split()[0])
print(*(2 * node // n for node in range(n)))
