// Two polynomial hashes at once.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
const ll BASE[] = {257, 9973}, MOD[] = {(ll)1e9 + 7, 998244353};
int main() {
  int m, n;
  string p, t;
  cin >> m >> n >> p >> t;
  vector<int> same(n);
  for (int k : {0, 1}) {
    ll wanted = 0, h = 0, top = 1;
    for (char c : p) wanted = (wanted * BASE[k] + c) % MOD[k], top = top * BASE[k] % MOD[k];
    for (int i = 0; i < n; i++) {
      h = (h * BASE[k] + t[i] + (i >= m ? (MOD[k] - top) * t[i - m] : 0)) % MOD[k];
      same[i] += i >= m - 1 && h == wanted;
    }
  }
  cout << count(same.begin(), same.end(), 2) << '\n';
}
