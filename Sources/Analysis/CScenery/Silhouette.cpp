// Finds the outline of a vehicle or a person inside a detector's box.
#include <array>

#include "Raster.hpp"

namespace {

/// The half-width of a typical vehicle and a typical person, as a share of their box's half-width, at evenly spaced
/// heights from the bottom of the box to its top.
constexpr std::array<float, 9> vehicleProfile{0.9F, 0.99F, 1, 1, 1, 0.99F, 0.94F, 0.87F, 0.76F};
constexpr std::array<float, 9> personProfile{0.62F, 0.7F, 0.76F, 0.84F, 0.92F, 0.96F, 0.9F, 0.5F, 0.36F};

/// Returns how far a point is inside the typical outline, as a share of the box's shorter half-side. It is negative
/// outside. The point is in pixels of the reduced picture.
float depthInside(const DetectedObject &object, float x, float y) {
    const float across = x - object.centre_x, down = y - object.centre_y;
    const float up = across * object.up_x + down * object.up_y, aside = across * object.up_y - down * object.up_x;
    const auto &profile = object.is_vehicle ? vehicleProfile : personProfile;
    const float place = std::clamp((up / object.half_height + 1) / 2, 0.0F, 0.999F) * float(profile.size() - 1);
    const auto index = size_t(place);
    const float width = profile[index] + (place - float(index)) * (profile[index + 1] - profile[index]);
    return std::min(width * object.half_width - std::abs(aside), object.half_height - std::abs(up)) /
           std::min(object.half_width, object.half_height);
}

/// Returns the pixel at the middle of a column or a row of cells. `start` is the first pixel of the first cell.
float middleOf(int cell, int start, Lattice cells) { return float(start) + (float(cell) + 0.5F) * float(cells.step); }

}  // namespace

void clearMovingObject(const DetectedObject &object, Lattice cells, const Raster &picture, Raster &scores) {
    const bool isUpright = object.up_y != 0;
    const float margin = float(options.costRadius * cells.step);
    const float across = (isUpright ? object.half_width : object.half_height) + margin;
    const float down = (isUpright ? object.half_height : object.half_width) + margin;
    // Burnt-out road matches at any depth, except where the object passes over it in the neighbouring frames. So it
    // seems to be near for some way around the object.
    const float blankReach = 2 * std::max(object.half_width, object.half_height);
    for (int row = 0; row < cells.rows; row++) {
        const float below = std::abs(middleOf(row, cells.top, cells) - object.centre_y) - down;
        if (below > blankReach) continue;
        for (int column = 0; column < cells.columns; column++) {
            const float beside = std::abs(middleOf(column, cells.left, cells) - object.centre_x) - across;
            const float reach = *picture.at(column, row) > options.burntOutLevel ? blankReach : 0;
            if (std::max(below, beside) <= reach) *scores.at(column, row) = 0;
        }
    }
}

void addSilhouette(const DetectedObject &object, const DepthEvidence &evidence, const Raster &drawn, Raster &hidden) {
    const Lattice &cells = evidence.lattice;
    const float band = object.is_vehicle ? options.vehicleBand : options.personBand;
    const float reach = (1 + 2 * band) * std::max(object.half_width, object.half_height);
    const float right = middleOf(cells.columns, cells.left, cells), bottom = middleOf(cells.rows, cells.top, cells);
    if (object.centre_x + reach < float(cells.left) || object.centre_x - reach > right ||
        object.centre_y + reach < float(cells.top) || object.centre_y - reach > bottom) {
        return;
    }

    // Count the grey levels well inside the outline, and in a band around it. The whole object is sampled, however
    // little of it the lattice covers, so that its outline does not depend on what is drawn behind it.
    std::array<float, options.greyBins> inside{}, outside{};
    const Grey &picture = evidence.picture;
    const auto levelAt = [&](float x, float y) {
        const ptrdiff_t row = std::clamp(int(y), 0, picture.height - 1);
        const float level = picture.bytes[row * picture.width + std::clamp(int(x), 0, picture.width - 1)];
        // The square root spreads the dark levels over more bins, as most of a street's detail is dark.
        return std::sqrt(level / 255) * (options.greyBins - 1.001F);
    };
    for (int row = 0; picture.bytes && row < options.silhouetteSamples; row++) {
        for (int column = 0; column < options.silhouetteSamples; column++) {
            const float x = object.centre_x + reach * (2 * (float(column) + 0.5F) / options.silhouetteSamples - 1);
            const float y = object.centre_y + reach * (2 * (float(row) + 0.5F) / options.silhouetteSamples - 1);
            const float depth = depthInside(object, x, y);
            if (depth < -2 * band || (depth > -band / 4 && depth < band)) continue;
            auto &counts = depth > 0 ? inside : outside;
            const float level = levelAt(x, y);
            counts[size_t(level)] += 1 - (level - std::floor(level));
            counts[size_t(level) + 1] += level - std::floor(level);
        }
    }
    // Each grey level votes from -1, if it is seen only outside, to 1, if it is seen only inside.
    float insideTotal = 1, outsideTotal = 1;
    for (size_t bin = 0; bin < inside.size(); bin++) insideTotal += inside[bin], outsideTotal += outside[bin];
    std::array<float, options.greyBins> votes{};
    for (size_t bin = 0; bin < votes.size(); bin++) {
        const float own = inside[bin] / insideTotal, other = outside[bin] / outsideTotal;
        votes[bin] = (own - other) / (own + other + options.voteDamping);
    }

    for (int row = 0; row < cells.rows; row++) {
        const float y = middleOf(row, cells.top, cells);
        if (std::abs(y - object.centre_y) > reach) continue;
        for (int column = 0; column < cells.columns; column++) {
            const float x = middleOf(column, cells.left, cells);
            if (std::abs(x - object.centre_x) > reach) continue;
            const float depth = depthInside(object, x, y);
            const float nearer = smoothStep(object.inverse_depth / *drawn.at(column, row), options.visibleObjectRatio,
                                            options.hiddenObjectRatio);
            if (depth < -2 * band || nearer == 0) continue;
            const float level = picture.bytes ? levelAt(x, y) : 0;
            const auto bin = size_t(level);
            const float vote = votes[bin] + (level - float(bin)) * (votes[bin + 1] - votes[bin]);
            // The votes move the outline by up to `band`, but never by more than a little beyond the typical one.
            const float outline = depth + options.outlineMargin + band * std::min(vote, options.largestOutwardVote);
            float &score = *hidden.at(column, row);
            score = std::max(score, nearer * smoothStep(outline, -options.outlineMargin, options.outlineMargin));
        }
    }
}
