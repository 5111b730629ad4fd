#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

vector<int> near[200001], above[200001];
int colour[200001];
long long pairs;

void visit(int u, int parent) {
    pairs += above[colour[u]].size();
    above[colour[u]].push_back(u);
    for (int v : near[u])
        if (v != parent) visit(v, u);
    above[colour[u]].pop_back();
}

int main() {
    int n;
    scanf("%d", &n);
    for (int i = 1; i <= n; i++) scanf("%d", colour + i);
    for (int i = 1, u, v; i < n; i++) scanf("%d %d", &u, &v), near[u].push_back(v), near[v].push_back(u);
    visit(1, 0);
    printf("%lld\n", pairs);
}
