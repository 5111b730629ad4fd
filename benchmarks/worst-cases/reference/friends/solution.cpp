#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int above[200000];
int root(int x) {
  while (above[x] != x) x = above[x] = above[above[x]];
  return x;
}
int main() {
  int q, n, a, b;
  scanf("%d%d", &q, &n);
  iota(above, above + n, 0);
  for (char kind[9]; q-- && scanf("%s%d%d", kind, &a, &b);) {
    a = root(a), b = root(b);
    if (*kind == 'j') above[a] = b;
    else puts(a == b ? "Yes" : "No");
  }
  puts("done");
}
