#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, k;
    scanf("%d %d", &n, &k);
    vector<int> a(n), b(n), sum(n), best;
    for (int& x : a) scanf("%d", &x);
    for (int& x : b) scanf("%d", &x);
    for (int i = 0; i < n; i++) sum[i] = a[i] + b[i];
    long long total = 0;
    for (int i = 0, first = 0; i < n; i++) {
        while (int(best.size()) > first && sum[best.back()] <= sum[i]) best.pop_back();
        best.push_back(i);
        if (best[first] <= i - k) first++;
        if (i >= k - 1) total += sum[best[first]];
    }
    printf("%lld\n", total);
}
