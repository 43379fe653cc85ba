// Measures how sharp and how noisy a frame is, so that a drawn car can be given the same look.
#include "Raster.hpp"

namespace {

/// For normally distributed noise, the mean of the absolute values that are below their median, in standard deviations.
constexpr double meanOfSmallerHalf = 0.325;
/// The picture must stay about level for this many pixels on each side of an edge.
constexpr int plateau = 2;

/// Measures the edge whose steepest step is from `at[0]` to `at[stride]`, if there is one, and adds its width to
/// `widths`. An edge's width is its height divided by that step.
void measureEdge(const uint8_t *at, ptrdiff_t stride, std::vector<float> &widths) {
    // This quick test leaves out most pixels, since even the softest edge climbs half its height in these seven steps.
    if (2 * std::abs(at[4 * stride] - at[-3 * stride]) < options.leastEdgeHeight) return;
    const int sign = at[stride] > at[0] ? 1 : -1;
    const auto level = [&](int place) { return sign * at[place * stride]; };
    const auto step = [&](int place) { return level(place + 1) - level(place); };
    const int steepest = step(0);
    if (steepest < options.leastEdgeGradient || steepest <= step(-1) || steepest < step(1)) return;
    const auto isOnEdge = [&](int place) { return 100 * step(place) > options.edgeFootPercent * steepest; };
    int first = 0, last = 1;
    while (first > -options.edgeRadius && isOnEdge(first - 1)) first--;
    while (last < options.edgeRadius && isOnEdge(last)) last++;
    const int height = level(last) - level(first);
    const int change =
        std::max(std::abs(level(last + plateau) - level(last)), std::abs(level(first) - level(first - plateau)));
    if (height >= options.leastEdgeHeight && 100 * change <= options.mostPlateauPercent * height)
        widths.push_back(float(height) / float(steepest));
}

}  // namespace

BlurAndGrain measure_blur_and_grain(Grey picture) {
    constexpr int radius = options.edgeRadius + plateau;
    std::vector<float> widths;
    // A histogram of the diagonal Haar coefficient of 2×2 blocks. That coefficient responds to noise, but not to
    // horizontal or vertical edges.
    std::vector<int> histogram(2 * 255 + 1);
    int count = 0;
    for (int y = 0; y + 1 < picture.height; y += std::max(picture.height / options.measuredRows, 2)) {
        const uint8_t *row = picture.bytes + ptrdiff_t(y) * picture.width, *below = row + picture.width;
        for (int x = radius; x + radius + 1 < picture.width; x++, count++) {
            histogram[size_t(std::abs(row[x] - row[x + 1] - below[x] + below[x + 1]))]++;
            // Motion blurs the edges of one direction more than those of the other, so both are measured.
            measureEdge(row + x, 1, widths);
            if (y >= radius && y + radius < picture.height) measureEdge(row + x, picture.width, widths);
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
