#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  int t, n;
  for (scanf("%d", &t); t-- && scanf("%d", &n);) {
    set<ll> seen;
    for (ll x; n-- && scanf("%lld", &x);) seen.insert(x);
    printf("%zu\n", seen.size());
  }
}
