// Warps neighbouring frames onto this one at many trial distances, and sees at which of them each cell's texture
// agrees.
#include "Raster.hpp"

namespace {

/// A difference of texture counts up to this much. Where no neighbour sees a cell, it is taken as that of strangers.
constexpr float worstCost = 1.2F, unseenCost = 0.8F;

/// The picture less its local brightness, over its local contrast. So exposure does not matter, and faint texture
/// counts.
Raster textureOf(const Raster &picture) {
    Raster mean(picture.width, picture.height), squares = picture.times(picture);
    std::copy_n(picture.at(0, 0), picture.size(), mean.at(0, 0));
    mean.average(2);
    squares.average(2);
    // In grey levels, about what noise and compression leave on a plain wall.
    const float noise = 2;
    for (size_t i = 0; i < picture.size(); i++) {
        const float variance = std::max(squares.values[i] - mean.values[i] * mean.values[i], 0.0F);
        mean.values[i] = (picture.values[i] - mean.values[i]) / std::sqrt(variance + noise * noise);
    }
    return mean;
}

/// The part of a neighbour that the warps reach, at the lattice's scale.
struct Source {
    Lattice part;
    Raster texture;
    const Neighbour &neighbour;
    /// The warps of the row of cells in hand, at each column of nodes, in cells of `part`.
    std::vector<float> row;

    static Lattice partOf(const Neighbour &neighbour, const HidingEvidence &evidence) {
        const Lattice &lattice = evidence.lattice;
        const ptrdiff_t lines = 2 * ptrdiff_t(nodeColumns(lattice)) * ((lattice.rows - 1) / NodeSpacing + 2);
        const float sides[] = {float(neighbour.picture.width), float(neighbour.picture.height)};
        float low[] = {sides[0], sides[1]}, high[] = {0, 0};
        for (ptrdiff_t line = 0; line < lines; line++) {
            const float *values = neighbour.warps + line * evidence.trial_count;
            const auto [least, most] = std::minmax_element(values, values + evidence.trial_count);
            low[line % 2] = std::clamp(*least, 0.0F, low[line % 2]);
            high[line % 2] = std::clamp(*most, high[line % 2], sides[line % 2]);
        }
        const auto cells = [&](int axis) { return std::max(int(high[axis] - low[axis]) / lattice.step, 2); };
        return {int(low[0]), int(low[1]), lattice.step, cells(0), cells(1)};
    }

    Source(const Neighbour &neighbour, const HidingEvidence &evidence)
        : part(partOf(neighbour, evidence)),
          texture(textureOf(Raster(neighbour.picture, part))),
          neighbour(neighbour),
          row(size_t(2 * nodeColumns(evidence.lattice) * evidence.trial_count)) {}

    void moveToRow(int y, int trials) {
        const float *above = neighbour.warps + size_t(y / NodeSpacing) * row.size(), *below = above + row.size();
        const float down = float(y % NodeSpacing) / NodeSpacing, scale = 1 / float(part.step);
        for (size_t line = 0; line < row.size() / size_t(trials); line++) {
            const float origin = float(line % 2 ? part.top : part.left) + float(part.step - 1) / 2;
            for (size_t i = line * size_t(trials), end = i + size_t(trials); i < end; i++) {
                row[i] = (above[i] + down * (below[i] - above[i]) - origin) * scale;
            }
        }
    }

    /// Adds, for each trial that this neighbour sees, how unlike one cell it is there.
    void compare(int x, float wanted, int trials, float *__restrict sums, float *__restrict counts) const {
        const float *left = &row[size_t(x / NodeSpacing * 2 * trials)], *right = left + 2 * trials;
        const float across = float(x % NodeSpacing) / NodeSpacing, lastX = float(texture.width - 1),
                    lastY = float(texture.height - 1);
        for (int trial = 0; trial < trials; trial++) {
            const float u = left[trial] + across * (right[trial] - left[trial]);
            const float v = left[trials + trial] + across * (right[trials + trial] - left[trials + trial]);
            if (!(u >= 0 && u < lastX && v >= 0 && v < lastY)) continue;
            sums[trial] += std::min(std::abs(texture.between(u, v) - wanted), worstCost);
            counts[trial]++;
        }
    }
};

}  // namespace

Raster sweepPlanes(const HidingEvidence &evidence, const Raster &picture, const Raster &drawn) {
    const int trials = int(evidence.trial_count);
    std::vector<Source> sources;
    for (ptrdiff_t i = 0; i < evidence.neighbour_count; i++) sources.emplace_back(evidence.neighbours[i], evidence);
    const Raster texture = textureOf(picture);
    Raster costs(picture.width, picture.height, trials);
    // The sums and counts of the earlier neighbours, and then those of the later.
    std::vector<float> tallies(size_t(4 * trials));
    for (int y = 0; y < picture.height; y++) {
        for (Source &source : sources) source.moveToRow(y, trials);
        for (int x = 0; x < picture.width; x++) {
            std::fill(tallies.begin(), tallies.end(), 0.0F);
            for (const Source &source : sources) {
                float *sums = &tallies[size_t(source.neighbour.is_later ? 2 * trials : 0)];
                source.compare(x, *texture.at(x, y), trials, sums, sums + trials);
            }
            // Beside something nearer, the background is covered in the earlier frames or in the later, but not in
            // both.
            const float *tally = tallies.data();
            float *cost = costs.at(x, y);
            for (int i = 0; i < trials; i++) {
                const float both = (tally[i] + tally[2 * trials + i] + 1e-3F * unseenCost) /
                                   (tally[trials + i] + tally[3 * trials + i] + 1e-3F);
                const float earlier = (tally[i] + 1e-3F * both) / (tally[trials + i] + 1e-3F);
                const float later = (tally[2 * trials + i] + 1e-3F * both) / (tally[3 * trials + i] + 1e-3F);
                cost[i] = (both + std::min(earlier, later)) / 2;
            }
        }
    }

    const GuidedFilter smooth(std::move(costs), picture, 5, 20);
    Raster result(picture.width, picture.height);
    for (size_t cell = 0; cell < result.size(); cell++) {
        const float *slope = &smooth.slopes.values[cell * size_t(trials)],
                    *offset = &smooth.offsets.values[cell * size_t(trials)];
        float nearer = worstCost, farther = worstCost;
        for (int i = 0; i < trials; i++) {
            const float cost = slope[i] * picture.values[cell] + offset[i],
                        ratio = evidence.trials[i] / drawn.values[cell];
            // Between the two lies the road under a shadow, and a real car that the drawn one stands for.
            if (ratio > 1.25F) nearer = std::min(nearer, cost);
            if (ratio < 1.15F) farther = std::min(farther, cost);
        }
        // A wrongly hidden car is the worse fault, so the nearer distance must win by a margin.
        result.values[cell] = smoothStep(farther - nearer, -0.01F, 0.035F);
    }
    return result;
}
