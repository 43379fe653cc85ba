#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

/// The value that `share` of the others lie below, or zero when there is none. Reorders the values.
inline double quantile(std::vector<double> &values, double share) {
    if (values.empty()) return 0;
    const auto place = values.begin() + std::ptrdiff_t(share * double(values.size() - 1));
    std::nth_element(values.begin(), place, values.end());
    return *place;
}
