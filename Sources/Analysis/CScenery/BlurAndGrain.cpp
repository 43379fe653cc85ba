// Measures how sharp and how noisy a frame is, so that a drawn car can be given the same look.
#include "Raster.hpp"

namespace {

/// For normally distributed noise, the mean of the absolute values that are below their median, in standard deviations.
constexpr double meanOfSmallerHalf = 0.325;

}  // namespace

BlurAndGrain measure_blur_and_grain(Grey picture) {
    constexpr int radius = options.edgeRadius;
    std::vector<float> widths;
    // A histogram of the diagonal Haar coefficient of 2×2 blocks. That coefficient responds to noise, but not to
    // horizontal or vertical edges.
    std::vector<int> histogram(2 * 255 + 1);
    int count = 0;
    for (int y = 0; y + 1 < picture.height; y += std::max(picture.height / options.measuredRows, 2)) {
        const uint8_t *row = picture.bytes + ptrdiff_t(y) * picture.width, *below = row + picture.width;
        for (int x = radius; x + radius + 1 < picture.width; x++, count++) {
            histogram[size_t(std::abs(row[x] - row[x + 1] - below[x] + below[x + 1]))]++;
            const auto gradient = [&](int at) { return std::abs(row[at + 1] - row[at]); };
            const int steepest = gradient(x);
            if (steepest < options.leastEdgeGradient || steepest <= gradient(x - 1) || steepest < gradient(x + 1))
                continue;
            int variation = 0;
            for (int at = x - radius; at <= x + radius; at++) variation += gradient(at);
            // An edge's width is its height divided by its steepest gradient.
            const int height = std::abs(row[x + radius + 1] - row[x - radius]);
            if (height >= options.leastEdgeHeight && 100 * height >= options.leastMonotonicPercent * variation)
                widths.push_back(float(height) / float(steepest));
        }
    }
    BlurAndGrain found{0, 0};
    if (widths.size() >= options.fewestEdges) {
        const auto sharp = widths.begin() + ptrdiff_t(widths.size() * options.edgeWidthPercentile / 100);
        std::nth_element(widths.begin(), sharp, widths.end());
        // A Gaussian blur makes an edge √(2π) standard deviations wide. Blurs combine by adding their squares, so the
        // squared width that a drawn edge already has is subtracted.
        const double excess = double(*sharp) * *sharp - options.drawnEdgeWidth * options.drawnEdgeWidth;
        found.blur = std::sqrt(std::max(excess, 0.0) / (2 * M_PI));
    }
    // Only the smaller half of the coefficients is used, because the larger half comes mainly from the scene's texture.
    double sum = 0;
    for (int size = 0, left = count / 2; left > 0; size++) {
        sum += double(size) * std::min(left, histogram[size_t(size)]);
        left -= histogram[size_t(size)];
    }
    // A coefficient is a signed sum of four pixels, so its standard deviation is twice that of one pixel.
    if (count > 1) found.grain = sum / (count / 2) / meanOfSmallerHalf / 2;
    return found;
}
