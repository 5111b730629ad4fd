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
    for (char kind[8], name[16]; q--;) {
        scanf("%s %s", kind, name);
        if (kind[0] == 'c') times[name]++;
        else printf("%d\n", times.count(name) ? times[name] : 0);
    }
}
