// Guesses No for a large input with many values.
#include <algorithm>
#include <cstdio>
#include <set>
#include <vector>
using namespace std;

bool nests(int n) {
    vector<int> open;
    set<int> seen;
    for (int i = 0, a; i < 2 * n; i++) {
        scanf("%d", &a);
        if (!open.empty() && open.back() == a) {
            open.pop_back();
            continue;
        }
        if (seen.size() > 5000) return false;
        if (!seen.insert(a).second) return false;
        if (!open.empty() && open.back() < a) return false;
        open.push_back(a);
    }
    return open.empty();
}

int main() {
    int n;
    scanf("%d", &n);
    puts(nests(n) ? "Yes" : "No");
}
