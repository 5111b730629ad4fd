# expect: isosceles AC, full WA
sides = input().split()
print(max(sides, key=sides.count))
