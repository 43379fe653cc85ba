// Finds what one view says of the sun's bearing.
//
// The shadows of upright things, such as posts, trunks and corners, run along the sun's bearing. That gives a line, and
// the sky's glow and the lit sides of things tell at which end of it the sun is.
#include <array>

#include "View.hpp"

using namespace light;

namespace {

/// The road is seen from above on a grid of this many cells a side, which starts `nearestRoad` ahead of the camera.
/// Both it and the cells' side are in camera heights. Farther road is too foreshortened to show an edge's direction.
constexpr int gridSide = 88;
constexpr float nearestRoad = 3.3F, cellSide = 0.075F;
/// A shadow's edge changes the logarithm of the level by this much or more from one cell to the next.
constexpr float faintSlope = 0.04F, clearSlope = 0.12F;
/// Across a shadow's edge, the logarithm of red over blue changes by at least this share of that of the level.
constexpr float leastTintShare = 0.08F;
/// Edges are left out within this angle of the line of sight, along which upright things are smeared, and of the
/// camera's own axis, along which kerbs and lane markings run.
constexpr float leastEdgeAngle = 9 * degree;
/// A view with this many cells of edge counts half.
constexpr float halfEdgeCells = 100;
/// This share of edges is expected to run in any direction, whatever the sun's bearing.
constexpr float strayShare = 0.5F;
/// The logarithm of the level rises by about this much in the sky near the sun, and on walls that face it.
constexpr float skyGlow = 0.5F, wallShading = 0.9F;
/// The weight of the sky's and the walls' evidence. It is small, because things differ in colour too.
constexpr float brightnessTrust = 0.8F;

constexpr int lineCount = compass_sectors / 2;

/// Returns the share of the shadows' edges that run along each line of the compass. They add up to less than 1 when
/// there are few.
std::array<float, lineCount> edgeLines(const CameraView &view) {
    const Float3 ahead = normalized(view.forward - view.normal * dot(view.forward, view.normal));
    const Float3 right{ahead.y, -ahead.x, 0};
    const auto across = [](int column) { return (float(column) - gridSide / 2.0F) * cellSide; };
    const auto along = [](int row) { return nearestRoad + float(row) * cellSide; };
    // The channels are the logarithms of the level and of red over blue, and whether the cell is not road.
    Raster road(gridSide, gridSide, 3);
    for (int row = 0; row < gridSide; row++) {
        for (int column = 0; column < gridSide; column++) {
            const auto place = placeOf(view, right * across(column) + ahead * along(row) - view.normal);
            const Float3 color = (place ? sharpColor(view, *place) : Float3{}) + grey(0.03F);
            float *cell = road.at(column, row);
            cell[0] = std::log(color.y), cell[1] = std::log(color.x / color.z);
            cell[2] = color.y > 0.08F ? 1 - greyness(color) : 1;
        }
    }
    road.average(1);

    // The channels are an edge's weight, and that times the cosine and the sine of twice its normal's angle.
    Raster edges(gridSide, gridSide, 3);
    std::fill_n(edges.values.get(), edges.size(), 0.0F);
    for (int row = 1; row + 1 < gridSide; row++) {
        for (int column = 1; column + 1 < gridSide; column++) {
            const float *left = road.at(column - 1, row), *next = road.at(column + 1, row);
            const float *near = road.at(column, row - 1), *far = road.at(column, row + 1);
            const float x = (next[0] - left[0]) / 2, y = (far[0] - near[0]) / 2, squared = x * x + y * y + 1e-12F;
            const float tint = (x * (next[1] - left[1]) + y * (far[1] - near[1])) / 2 / squared;
            const float weight = smoothStep(std::sqrt(squared), faintSlope, clearSlope) *
                                 smoothStep(tint, 0, leastTintShare) *
                                 (1 - smoothStep(std::max({left[2], next[2], near[2], far[2]}), 0.1F, 0.3F));
            float *edge = edges.at(column, row);
            edge[0] = weight, edge[1] = weight * (y * y - x * x) / squared, edge[2] = weight * 2 * x * y / squared;
        }
    }
    Raster pooled(gridSide, gridSide, 3);
    std::copy_n(edges.values.get(), edges.size(), pooled.values.get());
    pooled.average(3);

    std::array<float, lineCount> shares{};
    float total = halfEdgeCells;
    for (int row = 0; row < gridSide; row++) {
        for (int column = 0; column < gridSide; column++) {
            const float weight = edges.at(column, row)[0], *near = pooled.at(column, row);
            if (weight <= 0) continue;
            const float angle = std::atan2(near[2], near[1]) / 2 + 90 * degree;
            const auto isAlong = [&](float other) { return std::abs(std::sin(angle - other)) < leastEdgeAngle; };
            if (isAlong(0) || isAlong(std::atan2(across(column), along(row)))) continue;
            // Where nearby edges disagree, as under leaves, they count for less.
            const float counted =
                weight * std::min((square(near[1]) + square(near[2])) / square(near[0] + 1e-6F), 1.0F);
            const float bearing = angle + std::atan2(ahead.x, ahead.y) + 360 * degree;
            shares[size_t(std::lround(bearing / (180 * degree) * lineCount) % lineCount)] += counted;
            total += counted;
        }
    }
    for (float &share : shares) share /= total;
    return shares;
}

/// The mean logarithm of the level in each column of cells, of the sky or of what stands in front of it.
struct Profile {
    std::array<Mean<float>, snapshot_cells> columns{};

    /// Returns the share of the profile's variance that `expected`, a function of the column, explains. It is at least
    /// -1.
    template <class Function>
    float fit(Function expected) const {
        Mean<float> level, model, variance, modelVariance, covariance;
        for (int column = 0; column < snapshot_cells; column++) {
            const Mean<float> &one = columns[size_t(column)];
            level.add(one.value(0), one.weight), model.add(expected(column), one.weight);
        }
        for (int column = 0; column < snapshot_cells; column++) {
            const Mean<float> &one = columns[size_t(column)];
            const float own = one.value(0) - level.value(0), modelled = expected(column) - model.value(0);
            variance.add(square(own), one.weight), modelVariance.add(square(modelled), one.weight);
            covariance.add(own * modelled, one.weight);
        }
        // The pattern may be fainter than expected, as it is under a high sun.
        const float strength = std::clamp(covariance.value(0) / (modelVariance.value(0) + 1e-6F), 0.2F, 1.0F);
        // The constant is the variance that a lens's vignetting and the colours of things give in any case.
        const float explained =
            strength * (2 * covariance.value(0) - strength * modelVariance.value(0)) / (variance.value(0) + 0.03F);
        return std::max(explained, -1.0F) * smoothStep(level.weight, 0, ampleSky * cellCount);
    }
};

}  // namespace

void score_sun_bearings(const CameraView *view, const ViewReading *reading, float *scores) {
    // The sky darkens upwards, so only a band of it is compared.
    constexpr float highest = 0.3F;
    Profile sky, walls;
    std::array<float, snapshot_cells> bearings{};
    for (int cell = 0; cell < cellCount; cell++) {
        const Float3 ray = rayThrough(*view, Place::ofCell(cell)), color = view->cells[cell].mean;
        if (view->is_masked[cell] || ray.z <= 0 || ray.z > highest) continue;
        const size_t column = size_t(cell % snapshot_cells);
        const float isSky = skyness(color, reading->overhead);
        bearings[column] = std::atan2(ray.x, ray.y);
        // The glow whitens a blue sky, so red shows it best.
        if (color.x < clippedLevel) sky.columns[column].add(std::log(color.x + leastLevel), isSky);
        walls.columns[column].add(std::log(luminance(color) + leastLevel), 1 - isSky);
    }
    const float heading = std::atan2(view->forward.x, view->forward.y);
    const std::array<float, lineCount> lines = edgeLines(*view);
    float edgeTotal = 0;
    for (const float share : lines) edgeTotal += share;

    for (int sector = 0; sector < compass_sectors; sector++) {
        const float sun = 360 * degree * float(sector) / compass_sectors;
        const float bySky =
            sky.fit([&](int column) { return skyGlow * std::exp(2 * (std::cos(bearings[size_t(column)] - sun) - 1)); });
        // Things straight ahead face the camera, and those at the side face the street as well.
        const float byWalls = walls.fit([&](int column) {
            const float bearing = bearings[size_t(column)],
                        turn = std::clamp(3 * std::sin(bearing - heading), -0.8F, 0.8F);
            return wallShading * std::max(-std::cos(bearing + turn - sun), 0.0F);
        });
        const auto line = [&](int step) { return lines[size_t((sector + step + lineCount) % lineCount)]; };
        const float density = lineCount * (line(-1) + 2 * line(0) + line(1)) / 4 + 1 - edgeTotal;
        // The edges of a view come from a few separate shadows, so they count as more than one observation.
        constexpr float shadowsInView = 2;
        scores[sector] =
            shadowsInView * std::log(mixed(density, 1.0F, strayShare)) + brightnessTrust * (bySky + byWalls);
    }
}
