#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  int m, n, count = 0;
  string p, t;
  cin >> m >> n >> p >> t;
  for (int i = 0; i + m <= n; i++) count += !memcmp(&t[i], &p[0], m);
  cout << count << '\n';
}
