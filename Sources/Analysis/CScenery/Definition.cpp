#include "Raster.hpp"

Definition measure_definition(Grey picture) {
    constexpr int reach = 6, leastStep = 40;
    std::vector<float> widths;
    // How often each size of a 2×2 block's checkerboard part comes up. Edges along rows or columns have none of it.
    std::vector<int> checkers(2 * 255 + 1);
    int count = 0;
    for (int y = 0; y + 1 < picture.height; y += std::max(picture.height / 100, 2)) {
        const uint8_t *row = picture.bytes + ptrdiff_t(y) * picture.width, *below = row + picture.width;
        for (int x = reach; x + reach + 1 < picture.width; x++, count++) {
            checkers[size_t(std::abs(row[x] - row[x + 1] - below[x] + below[x + 1]))]++;
            const auto rise = [&](int at) { return std::abs(row[at + 1] - row[at]); };
            if (rise(x) < 6 || rise(x) <= rise(x - 1) || rise(x) < rise(x + 1)) continue;
            // An edge's height over its steepest rise is its width. Only a plain step counts, and no thin line.
            int travel = 0;
            for (int at = x - reach; at <= x + reach; at++) travel += rise(at);
            const int step = std::abs(row[x + reach + 1] - row[x - reach]);
            if (step >= leastStep && 10 * step >= 7 * travel) widths.push_back(float(step) / float(rise(x)));
        }
    }
    Definition found{0, 0};
    if (widths.size() >= 20) {
        const auto sharpest = widths.begin() + ptrdiff_t(widths.size() / 10);
        std::nth_element(widths.begin(), sharpest, widths.end());
        // A drawn edge is about 1.6 pixels wide by this measure already.
        found.blur = std::sqrt(std::max(double(*sharpest) * *sharpest - 1.6 * 1.6, 0.0) / (2 * M_PI));
    }
    // The larger half is texture. The smaller half of a normal error's sizes averages 0.325 of its deviation, which for
    // the sum of four pixels is twice theirs.
    double sum = 0;
    for (int size = 0, left = count / 2; left > 0; size++) {
        sum += double(size) * std::min(left, checkers[size_t(size)]);
        left -= checkers[size_t(size)];
    }
    if (count > 1) found.grain = sum / (count / 2) / 0.325 / 2;
    return found;
}
