#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n;
    scanf("%d", &n);
    vector<int> a;
    for (int i = 0, x; i < n; i++)
        if (scanf("%d", &x) && x) a.push_back(x);
    long long total = 0, left = a.size(), before = 0;
    sort(a.begin(), a.end());
    for (int x : a) total += left * left * (x - before), before = x, left--;
    printf("%lld\n", total);
}
