def check(values, output, answer):
    count = output.int(1, values.n, "count")
    if sum(int(output.word("1", "3", "4", name="coin")) for _ in range(count)) != values.n:
        output.reject(f"the coins do not add up to {values.n}")
    return 1 if output.subtask == "small" else answer.int() / count
