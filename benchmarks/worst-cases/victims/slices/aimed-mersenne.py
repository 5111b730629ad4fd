# Hashes of prefixes, modulo a prime of 61 bits.
BASE, MOD = 1_000_003, (1 << 61) - 1
q = int(input().split()[1])
h, power = [0], [1]
for c in input():
    h.append((h[-1] * BASE + ord(c)) % MOD)
    power.append(power[-1] * BASE % MOD)
for _ in range(q):
    k, a, b = map(int, input().split())
    print("No" if (h[a + k] - h[b + k] - (h[a] - h[b]) * power[k]) % MOD else "Yes")
