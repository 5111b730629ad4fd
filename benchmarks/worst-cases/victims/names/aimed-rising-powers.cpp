// A hash that gives the first letter the least power.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  int n;
  set<ll> seen;
  cin >> n;
  for (string s; n-- && cin >> s;) {
    ll h = 0, power = 1;
    for (char c : s) h = (h + (c - 'a' + 1) * power) % 999999999989, power = power * 53 % 999999999989;
    seen.insert(h);
  }
  cout << seen.size() << '\n';
}
