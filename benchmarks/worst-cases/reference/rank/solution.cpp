#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  int n, k;
  cin >> n;
  vector<int> a(n);
  for (int &x : a) cin >> x;
  cin >> k;
  sort(a.begin(), a.end());
  cout << a[k] << '\n';
}
