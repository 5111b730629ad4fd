#include "peak.h"

int peak(const std::vector<int>& heights) {
    int best = heights[0];
    for (int height : heights)
        if (height > best) best = height;
    return best;
}
