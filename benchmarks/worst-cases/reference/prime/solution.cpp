#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  int t;
  cin >> t;
  for (ll x; t-- && cin >> x;) {
    ll d = 2;
    while (d * d <= x && x % d) d++;
    puts(d * d > x ? "Yes" : "No");
  }
}
