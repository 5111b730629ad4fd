// Counts one by one unless there is one colour or the tree is a path: slow on a near-path with few colours.
#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

vector<int> near[200001], above[200001];
int colour[200001];
long long pairs;
bool easy;

void visit(int u, int parent) {
    if (easy) pairs += above[colour[u]].size();
    else for (int v : above[colour[u]]) pairs += colour[v] == colour[u];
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
    easy = count(colour + 1, colour + n + 1, colour[1]) == n;
    easy |= all_of(near, near + n + 1, [](auto& own) { return own.size() < 3; });
    visit(1, 0);
    printf("%lld\n", pairs);
}
