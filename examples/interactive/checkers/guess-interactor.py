GUESSES = 30


def interact(values, solution):
    solution.send(values.n)
    for _ in range(GUESSES):
        guess = solution.int(1, values.n, "guess")
        if guess == values.secret:
            solution.send("=")
            return
        solution.send("<" if values.secret < guess else ">")
    solution.reject(f"not found in {GUESSES} guesses")
