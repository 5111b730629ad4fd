// A table whose size is a power of two.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
#include <ext/pb_ds/assoc_container.hpp>
int main() {
  int t, n;
  for (scanf("%d", &t); t-- && scanf("%d", &n);) {
    __gnu_pbds::gp_hash_table<ll, int> seen;
    for (ll x; n-- && scanf("%lld", &x);) seen[x]++;
    printf("%zu\n", seen.size());
  }
}
