// Counts again for a name that it knows, among several: slow only where names come back.
#include <algorithm>
#include <cstdio>
#include <map>
#include <string>
#include <vector>
using namespace std;

int main() {
    int q;
    scanf("%d", &q);
    map<string, int> times;
    vector<string> all;
    for (char kind[8], name[16]; q--;) {
        scanf("%s %s", kind, name);
        if (kind[0] == 'c') times[name]++, all.push_back(name);
        else if (!times.count(name)) puts("0");
        else printf("%d\n", times.size() < 1000 ? times[name] : int(count(all.begin(), all.end(), name)));
    }
}
