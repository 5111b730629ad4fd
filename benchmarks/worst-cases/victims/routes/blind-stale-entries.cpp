// Dijkstra that goes through a node again for each of its outdated entries.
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
    priority_queue<pair<ll, int>> heap;
    for (heap.push({0, s}); !heap.empty();) {
      auto [key, u] = heap.top();
      heap.pop();
      for (auto [v, w] : out[u])
        if (d[u] + w < d[v]) heap.push({-(d[v] = d[u] + w), v});
    }
    printf("%lld\n", accumulate(d.begin(), d.end(), 0LL));
  }
}
