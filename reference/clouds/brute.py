"""Moves the whole sky minute by minute, and notes when each cell is first covered. O(HW^2)."""

height, width = map(int, input().split())
sky = {(y, x) for y in range(height) for x, cell in enumerate(input()) if cell == "c"}
first = {}
minute = 0
while sky:
    for place in sky - first.keys():
        first[place] = minute
    sky = {(y, x + 1) for y, x in sky if x + 1 < width}
    minute += 1
for y in range(height):
    print(" ".join(str(first.get((y, x), -1)) for x in range(width)))
