// Reads all edges for each layer, until it reaches t: slow only where the target is far.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

int main() {
    int n, m, s, t;
    scanf("%d %d %d %d", &n, &m, &s, &t);
    vector<int> u(m), v(m), far(n + 1, n);
    for (int i = 0; i < m; i++) scanf("%d %d", &u[i], &v[i]);
    far[s] = 0;
    for (int layer = 0; far[t] == n; layer++)
        for (int i = 0; i < m; i++) {
            if (far[u[i]] == layer && far[v[i]] == n) far[v[i]] = layer + 1;
            if (far[v[i]] == layer && far[u[i]] == n) far[u[i]] = layer + 1;
        }
    printf("%d\n", far[t]);
}
