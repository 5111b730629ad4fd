#include <algorithm>
#include <cstdio>
#include <vector>
using namespace std;

char cell[1002 * 1002];
int far[1002 * 1002];

int main() {
    int h, w, start = 0, goal = 0;
    scanf("%d %d", &h, &w);
    for (int i = 1; i <= h; i++) {
        scanf("%s", cell + i * 1002 + 1);
        for (int at = i * 1002 + 1; cell[at]; at++) {
            if (cell[at] == 'S') start = at;
            if (cell[at] == 'G') goal = at;
        }
    }
    vector<int> queue{start};
    far[start] = 1;
    for (size_t k = 0; k < queue.size(); k++)
        for (int step : {1, -1, 1002, -1002}) {
            int to = queue[k] + step;
            if (cell[to] && cell[to] != '#' && !far[to]) far[to] = far[queue[k]] + 1, queue.push_back(to);
        }
    printf("%d\n", far[goal] - 1);
}
