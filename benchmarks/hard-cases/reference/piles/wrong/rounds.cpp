// Plays each round on the piles that were not empty: slow only with one large pile and many tiny ones.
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
    long long total = 0;
    for (long long round = 0, taken = 1; taken; round++, total += taken * taken)
        taken = count_if(a.begin(), a.end(), [&](int x) { return x > round; });
    printf("%lld\n", total);
}
