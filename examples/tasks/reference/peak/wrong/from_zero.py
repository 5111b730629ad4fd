# expect: land AC, full WA
def peak(heights):
    return max(0, *heights)
