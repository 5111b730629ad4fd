// Hashes of prefixes, modulo 2^64.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  int n, q;
  string s;
  cin >> n >> q >> s;
  vector<unsigned long long> h{0}, power{1};
  for (char c : s) h.push_back(h.back() * 911382323 + c), power.push_back(power.back() * 911382323);
  for (int k, a, b; q-- && cin >> k >> a >> b;)
    puts(h[a + k] - h[a] * power[k] == h[b + k] - h[b] * power[k] ? "Yes" : "No");
}
