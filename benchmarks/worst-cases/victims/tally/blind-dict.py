# Python's dict.
for _ in range(int(input())):
    input()
    print(len(dict.fromkeys(map(int, input().split()))))
