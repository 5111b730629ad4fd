# Python's set.
for _ in range(int(input())):
    input()
    print(len(set(map(int, input().split()))))
