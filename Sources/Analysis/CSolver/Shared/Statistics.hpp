// Robust statistics.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

constexpr double square(double value) { return value * value; }

/// The Geman-McClure weight. It falls from 1 towards 0 as the error grows past `scale`, so outliers have little effect.
constexpr double robustWeight(double error, double scale) { return 1 / square(1 + square(error / scale)); }

/// The value below which the fraction `share` of the values lie. Returns zero if there are no values.
inline double quantile(std::vector<double> values, double share) {
    if (values.empty()) return 0;
    const auto place = values.begin() + std::ptrdiff_t(share * double(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

struct Weighted {
    double value, weight;
};

/// The value with half of the total weight on either side. Returns zero if there are no values.
inline double weightedMedian(std::vector<Weighted> values) {
    double remaining = 0;
    for (const Weighted &each : values) remaining += each.weight / 2;
    // The range that holds the median is halved until one value is left, which takes linear time in all.
    auto first = values.begin(), end = values.end();
    while (end - first > 1) {
        const auto middle = first + (end - first) / 2;
        std::nth_element(first, middle, end, [](Weighted a, Weighted b) { return a.value < b.value; });
        double below = 0;
        for (auto each = first; each != middle; ++each) below += each->weight;
        if (below < remaining) {
            remaining -= below;
            first = middle;
        } else {
            end = middle;
        }
    }
    return values.empty() ? 0 : first->value;
}
