task, text = input(), input()
if task == "write":
    print("".join(chr(97 + int(text) // 26**place % 26) for place in range(7)))
else:
    print(sum((ord(letter) - 97) * 26**place for place, letter in enumerate(text)))
