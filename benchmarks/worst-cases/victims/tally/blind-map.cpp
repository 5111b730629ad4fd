// The library's hash table.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  int t, n;
  for (scanf("%d", &t); t-- && scanf("%d", &n);) {
    unordered_map<ll, int> seen;
    for (ll x; n-- && scanf("%lld", &x);) seen[x]++;
    printf("%zu\n", seen.size());
  }
}
