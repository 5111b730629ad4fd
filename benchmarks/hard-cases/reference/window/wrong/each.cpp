// Takes k (n - k) steps, with a short cut for equal sums: slow only where k is in the middle.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<int> a(n), b(n), sum(n);
    for (int& x : a) scanf("%d", &x);
    for (int& x : b) scanf("%d", &x);
    for (int i = 0; i < n; i++) sum[i] = a[i] + b[i];
    long long total = 0;
    if (count(sum.begin(), sum.end(), sum[0]) == n) total = 1LL * sum[0] * (n - k + 1);
    else for (int i = 0; i + k <= n; i++) total += *max_element(sum.begin() + i, sum.begin() + i + k);
    printf("%lld\n", total);
}
