#include <cstdio>

#include "peak.h"

int main() {
    int n;
    if (std::scanf("%d", &n) != 1) return 1;
    std::vector<int> heights(n);
    for (int& height : heights)
        if (std::scanf("%d", &height) != 1) return 1;
    std::printf("%d\n", peak(heights));
}
