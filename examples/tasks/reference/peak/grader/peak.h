#include <vector>

int peak(const std::vector<int>& heights);
