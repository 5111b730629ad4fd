// SPFA that lets a near node jump the queue, and takes the edges backwards.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
int main() {
  int t, m, n, s;
  for (scanf("%d", &t); t-- && scanf("%d%d%d", &m, &n, &s);) {
    vector<vector<pair<int, int>>> out(n);
    for (int w, u, v; m-- && scanf("%d%d%d", &w, &u, &v);) out[u].push_back({v, w}), out[v].push_back({u, w});
    vector<ll> d(n, LLONG_MAX);
    d[s] = 0;
    vector<char> waiting(n);
    for (deque<int> line{s}; !line.empty();) {
      int u = line.front();
      line.pop_front();
      waiting[u] = 0;
      for (auto edge = out[u].rbegin(); edge != out[u].rend(); edge++) {
        auto [v, w] = *edge;
        if (d[u] + w >= d[v]) continue;
        d[v] = d[u] + w;
        if (exchange(waiting[v], 1)) continue;
        !line.empty() && d[v] < d[line.front()] ? line.push_front(v) : line.push_back(v);
      }
    }
    printf("%lld\n", accumulate(d.begin(), d.end(), 0LL));
  }
}
