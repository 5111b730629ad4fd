// Quicksort that takes the median of the first, middle and last values.
#include <bits/stdc++.h>
using namespace std;
using ll = long long;
void order(int *first, int *last) {
  if (first >= last) return;
  int *i = first, *j = last, middle = first[(last - first) / 2];
  int pivot = max(min(*first, *last), min(max(*first, *last), middle));
  while (i <= j) {
    while (*i < pivot) i++;
    while (*j > pivot) j--;
    if (i <= j) swap(*i++, *j--);
  }
  order(first, j), order(i, last);
}
int main() {
  int n, k;
  cin >> n;
  vector<int> a(n);
  for (int &x : a) cin >> x;
  cin >> k;
  order(&a[0], &a[n - 1]);
  cout << a[k] << '\n';
}
