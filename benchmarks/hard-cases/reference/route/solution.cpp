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
    vector<vector<int>> near(n + 1);
    for (int i = 0; i < m; i++) near[u[i]].push_back(v[i]), near[v[i]].push_back(u[i]);
    vector<int> queue{s};
    for (size_t k = 0; k < queue.size(); k++)
        for (int to : near[queue[k]])
            if (far[to] == n) far[to] = far[queue[k]] + 1, queue.push_back(to);
    printf("%d\n", far[t]);
}
