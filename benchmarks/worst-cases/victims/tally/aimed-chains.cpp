// A table of its own, with a fixed size.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
const int SIZE = 30011;
forward_list<ll> chains[SIZE];
int main() {
  int t, n;
  for (scanf("%d", &t); t-- && scanf("%d", &n);) {
    vector<int> used;
    size_t count = 0;
    for (ll x; n-- && scanf("%lld", &x);) {
      int place = (x % SIZE + SIZE) % SIZE;
      auto &chain = chains[place];
      if (find(chain.begin(), chain.end(), x) == chain.end()) chain.push_front(x), used.push_back(place), count++;
    }
    for (int place : used) chains[place].clear();
    printf("%zu\n", count);
  }
}
