// Plane-sweep stereo. The neighbouring frames are warped onto the current frame at many trial depths, called
// hypotheses. For each cell, the sweep finds the depth at which the texture matches best.
#include "Raster.hpp"

namespace {

/// Returns the picture minus its local mean, divided by its local standard deviation. This makes the match independent
/// of exposure, and lets faint texture contribute to the match.
Raster textureOf(const Raster &picture) {
    Raster mean(picture.width, picture.height), squares = picture.times(picture);
    std::copy_n(picture.at(0, 0), picture.size(), mean.at(0, 0));
    mean.average(options.textureRadius);
    squares.average(options.textureRadius);
    constexpr float noise = options.textureNoise;
    for (size_t i = 0; i < picture.size(); i++) {
        const float variance = std::max(squares.values[i] - mean.values[i] * mean.values[i], 0.0F);
        mean.values[i] = (picture.values[i] - mean.values[i]) / std::sqrt(variance + noise * noise);
    }
    return mean;
}

/// The part of a neighbouring frame that the warps can reach, downscaled to the lattice's cells.
struct Source {
    Lattice part;
    Raster texture;
    const Neighbour &neighbour;
    /// Where the current row of cells appears in the neighbouring frame, for each column of nodes and each hypothesis.
    /// The coordinates are in cells of `part`.
    std::vector<float> row;

    static Lattice partOf(const Neighbour &neighbour, const DepthEvidence &evidence) {
        const Lattice &lattice = evidence.lattice;
        const ptrdiff_t lines = 2 * ptrdiff_t(nodeColumns(lattice)) * ((lattice.rows - 1) / options.nodeSpacing + 2);
        const float sides[] = {float(neighbour.picture.width), float(neighbour.picture.height)};
        float low[] = {sides[0], sides[1]}, high[] = {0, 0};
        for (ptrdiff_t line = 0; line < lines; line++) {
            const float *values = neighbour.warps + line * evidence.hypothesis_count;
            const auto [least, most] = std::minmax_element(values, values + evidence.hypothesis_count);
            low[line % 2] = std::clamp(*least, 0.0F, low[line % 2]);
            high[line % 2] = std::clamp(*most, high[line % 2], sides[line % 2]);
        }
        const auto cells = [&](int axis) { return std::max(int(high[axis] - low[axis]) / lattice.step, 2); };
        return {int(low[0]), int(low[1]), lattice.step, cells(0), cells(1)};
    }

    Source(const Neighbour &neighbour, const DepthEvidence &evidence)
        : part(partOf(neighbour, evidence)),
          texture(textureOf(Raster(neighbour.picture, part))),
          neighbour(neighbour),
          row(size_t(2 * nodeColumns(evidence.lattice) * evidence.hypothesis_count)) {}

    void moveToRow(int y, int hypotheses) {
        const float *above = neighbour.warps + size_t(y / options.nodeSpacing) * row.size();
        const float *below = above + row.size();
        const float down = shareToNextNode(y), scale = 1 / float(part.step);
        for (size_t line = 0; line < row.size() / size_t(hypotheses); line++) {
            const float origin = float(line % 2 ? part.top : part.left) + float(part.step - 1) / 2;
            for (size_t i = line * size_t(hypotheses), end = i + size_t(hypotheses); i < end; i++) {
                row[i] = (above[i] + down * (below[i] - above[i]) - origin) * scale;
            }
        }
    }

    /// Adds one cell's matching cost under each hypothesis that puts the cell within this neighbour's picture.
    void compare(int x, float wanted, int hypotheses, float *__restrict sums, float *__restrict counts) const {
        const float *left = &row[size_t(x / options.nodeSpacing * 2 * hypotheses)];
        const float *right = left + 2 * hypotheses;
        const float across = shareToNextNode(x), lastX = float(texture.width - 1), lastY = float(texture.height - 1);
        for (int i = 0; i < hypotheses; i++) {
            const float u = left[i] + across * (right[i] - left[i]);
            const float v = left[hypotheses + i] + across * (right[hypotheses + i] - left[hypotheses + i]);
            if (!(u >= 0 && u < lastX && v >= 0 && v < lastY)) continue;
            sums[i] += std::min(std::abs(texture.interpolated(u, v) - wanted), options.largestCost);
            counts[i]++;
        }
    }
};

}  // namespace

Raster sweepPlanes(const DepthEvidence &evidence, const Raster &picture, const Raster &drawn) {
    const int hypotheses = int(evidence.hypothesis_count);
    std::vector<Source> sources;
    for (ptrdiff_t i = 0; i < evidence.neighbour_count; i++) sources.emplace_back(evidence.neighbours[i], evidence);
    const Raster texture = textureOf(picture);
    Raster costs(picture.width, picture.height, hypotheses);
    // `tallies` contains four arrays, one after another: the cost sums and the counts for the earlier neighbours, and
    // then the cost sums and the counts for the later neighbours.
    std::vector<float> tallies(size_t(4 * hypotheses));
    for (int y = 0; y < picture.height; y++) {
        for (Source &source : sources) source.moveToRow(y, hypotheses);
        for (int x = 0; x < picture.width; x++) {
            std::fill(tallies.begin(), tallies.end(), 0.0F);
            for (const Source &source : sources) {
                float *sums = &tallies[size_t(source.neighbour.is_later ? 2 * hypotheses : 0)];
                source.compare(x, *texture.at(x, y), hypotheses, sums, sums + hypotheses);
            }
            // Background next to a nearer object is hidden in either the earlier or the later frames, but not in both.
            // So the cost is the average of two values. The first is the mean cost over all neighbours. The second is
            // the mean cost over only the earlier or only the later neighbours, whichever is lower.
            const float *earlierSums = tallies.data(), *earlierCounts = earlierSums + hypotheses;
            const float *laterSums = earlierCounts + hypotheses, *laterCounts = laterSums + hypotheses;
            constexpr float weight = options.fallbackWeight;
            float *cost = costs.at(x, y);
            for (int i = 0; i < hypotheses; i++) {
                const float both = (earlierSums[i] + laterSums[i] + weight * options.unseenCost) /
                                   (earlierCounts[i] + laterCounts[i] + weight);
                const float earlier = (earlierSums[i] + weight * both) / (earlierCounts[i] + weight);
                const float later = (laterSums[i] + weight * both) / (laterCounts[i] + weight);
                cost[i] = (both + std::min(earlier, later)) / 2;
            }
        }
    }

    const GuidedFilter smooth(std::move(costs), picture, options.costRadius, options.costEdgeContrast);
    Raster result(picture.width, picture.height);
    for (size_t cell = 0; cell < result.size(); cell++) {
        const float *slope = &smooth.slopes.values[cell * size_t(hypotheses)],
                    *offset = &smooth.offsets.values[cell * size_t(hypotheses)];
        float nearer = options.largestCost, farther = nearer;
        for (int i = 0; i < hypotheses; i++) {
            const float cost = slope[i] * picture.values[cell] + offset[i],
                        ratio = evidence.hypotheses[i] / drawn.values[cell];
            if (ratio > options.inFrontRatio) nearer = std::min(nearer, cost);
            if (ratio < options.notInFrontRatio) farther = std::min(farther, cost);
        }
        result.values[cell] = smoothStep(farther - nearer, options.visibleAdvantage, options.hiddenAdvantage);
    }
    return result;
}
