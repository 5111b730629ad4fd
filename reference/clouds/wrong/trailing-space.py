# expect: PE
"""Has the right numbers, but prints a space after each, the last one too."""

height, width = map(int, input().split())
for _ in range(height):
    row = input()
    waits = []
    wait = -1
    for cell in row:
        if cell == "c":
            wait = 0
        elif wait >= 0:
            wait += 1
        waits.append(wait)
    print("".join(f"{wait} " for wait in waits))
