// Looks through a list of the values seen: slow only where no fault comes early.
#include <algorithm>
#include <cstdio>
#include <set>
#include <vector>
using namespace std;

bool nests(int n) {
    vector<int> open;
    vector<int> seen;
    for (int i = 0, a; i < 2 * n; i++) {
        scanf("%d", &a);
        if (!open.empty() && open.back() == a) {
            open.pop_back();
            continue;
        }
        if (count(seen.begin(), seen.end(), a)) return false;
        seen.push_back(a);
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
