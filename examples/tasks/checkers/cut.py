def check(values, output, answer):
    def size(reader):
        side = [None, *reader.ints(values.n, 0, 1, "side")]
        return sum(side[values.u[i]] != side[values.v[i]] for i in range(values.m))

    return min(1, size(output) / size(answer))
