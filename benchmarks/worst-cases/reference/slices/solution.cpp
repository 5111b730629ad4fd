#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  int n, q;
  string s;
  cin >> n >> q >> s;
  for (int k, a, b; q-- && cin >> k >> a >> b;) puts(memcmp(&s[a], &s[b], k) ? "No" : "Yes");
}
