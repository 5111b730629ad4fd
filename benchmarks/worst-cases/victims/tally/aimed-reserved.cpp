// The library's hash table, at a size that it would not grow to.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  int t, n;
  for (scanf("%d", &t); t-- && scanf("%d", &n);) {
    unordered_set<ll> seen;
    seen.reserve(n);
    for (ll x; n-- && scanf("%lld", &x);) seen.insert(x);
    printf("%zu\n", seen.size());
  }
}
