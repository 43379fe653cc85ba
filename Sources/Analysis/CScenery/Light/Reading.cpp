// Reads one view: its blacks, its sky, its road, and the edges of the shadows on that road.
#include "View.hpp"

using namespace light;

namespace {

/// Other cars, whose blacks a drawn car must share, stand within this angle of the horizon.
constexpr float horizonBand = 6 * degree;
/// The black level is the mean of this share of the darkest cells there. A single cell would be mostly noise.
constexpr float darkestShare = 0.03F;
/// A picture whose darkest things are brighter than this level, or more coloured than this share, shows nothing black.
constexpr float brightestBlack = 0.2F, mostBlackTint = 0.25F;
/// Under a blue sky the air is clear and shadows are deep, so the limit is lower.
constexpr float brightestClearBlack = 0.07F;
/// Sky is looked for above this elevation, where there is less of anything else.
constexpr float lowestSky = 2 * degree;
/// Road is trusted from these ranges on, in metres, because a bonnet may cover what is nearer.
constexpr float bonnetRange = 4.5F, clearRange = 6.5F;
/// Road counts for less as its range grows through these multiples of the camera's height. It is likelier to be
/// covered.
constexpr float nearRoad = 10, farRoad = 25;
/// Road counts half at this many camera heights to the side of the line of sight, where kerbs and parked cars begin.
constexpr float roadHalfWidth = 1.8F;
/// A shadow's edge changes the level by a ratio in this range or more. Patches of tar and wheel tracks change it less.
constexpr float faintEdge = 1.25F, clearEdge = 1.5F;
/// Each side of a shadow's edge is even, to within this share of the step. Road paint and cars are not.
constexpr float evenSide = 0.15F, unevenSide = 0.35F;
/// A bright stripe that is fewer than this many cells wide is taken for road paint.
constexpr int paintWidth = 7;
/// Shade is lit by the blue sky, so the logarithm of blue over red rises across its edge, by about this much or more.
/// The darkness under a car on a dull day has no such tint.
constexpr float neutralShade = 0.01F, bluerShade = 0.07F;
/// Asphalt that only a blue sky lights stays below about these shares of that sky's level. If the darker side of an
/// edge is brighter, the edge is more likely a kerb, between sunlit asphalt and a sunlit pavement.
constexpr float brightShade = 0.36F, tooBrightForShade = 0.46F;
/// The distance is sampled within this angle of the line of sight, beyond `farRange` metres. The near road, with which
/// it is compared, ends at `nearRange` metres.
constexpr float distanceHalfAngle = 10 * degree, farRange = 60, nearRange = 25;

/// A view's cells, each with its ray and with its colour after the black level is taken out.
struct Cells {
    std::vector<Float3> rays = std::vector<Float3>(cellCount), colors = std::vector<Float3>(cellCount);
    /// How surely each cell shows road, from 0 to 1.
    std::vector<float> road = std::vector<float>(cellCount);
};

Float3 blackOf(const CameraView &view, const Cells &cells) {
    std::vector<Float3> dark;
    for (const float band : {std::sin(horizonBand), 1.0F}) {
        // A camera that looks steeply down sees no horizon, and then the whole picture is used.
        if (dark.size() >= snapshot_cells) break;
        for (int cell = 0; cell < cellCount; cell++) {
            if (!view.is_masked[cell] && std::abs(dot(cells.rays[cell], view.normal)) <= band)
                dark.push_back(view.cells[cell].darkest);
        }
    }
    if (dark.empty()) return {};
    const auto end = dark.begin() + ptrdiff_t(float(dark.size()) * darkestShare);
    std::nth_element(dark.begin(), end, dark.end(), [](Float3 a, Float3 b) { return luminance(a) < luminance(b); });
    Mean<Float3> mean;
    std::for_each(dark.begin(), end + 1, [&](Float3 color) { mean.add(color, 1); });
    const Float3 found = mean.value({});
    const float level = std::min({luminance(found), smallest(found) * (1 + mostBlackTint), brightestBlack});
    return each(tintOf(found),
                [&](float tint) { return level * std::clamp(tint, 1 - mostBlackTint, 1 + mostBlackTint); });
}

void readSky(const CameraView &view, const Cells &cells, ViewReading &reading) {
    std::vector<float> above, things;
    for (int cell = 0; cell < cellCount; cell++) {
        if (!view.is_masked[cell] && cells.rays[cell].z > lowestSky) above.push_back(largest(cells.colors[cell]));
    }
    // Where nothing above the horizon is in view, the brightest of the ground must tell day from night.
    for (int cell = 0; above.size() < snapshot_cells && cell < cellCount; cell++)
        things.push_back(largest(cells.colors[cell]));
    reading.overhead = quantile(things.empty() ? above : things, 0.93F, 1);
    things.clear();

    Mean<Float3> sky;
    Mean<float> blue, clipped;
    for (int column = 0; column < snapshot_cells; column++) {
        // Sky reaches down from the top of the picture, and is smooth. That tells it from a pale wall with windows.
        float open = 1;
        for (int cell = column, last = -1; cell < cellCount; cell += snapshot_cells) {
            if (view.is_masked[cell]) continue;
            const Float3 color = cells.colors[cell];
            const float step = last < 0 ? 0 : std::abs(luminance(color - cells.colors[last])) / reading.overhead;
            const float like = cells.rays[cell].z > lowestSky ? skyness(color, reading.overhead) : 0;
            open = std::min(open, like * (1 - smoothStep(step, 0.15F, 0.3F)));
            last = cell;
            sky.add(color, open);
            blue.add(smoothStep((color.z - color.x) / color.z, 0.2F, 0.35F), open);
            clipped.add(smoothStep(color.y, clippedLevel - 0.05F, clippedLevel), open);
            if (open < 0.5F && like < 0.5F && cells.road[cell] < 0.1F) things.push_back(luminance(color));
        }
    }
    reading.sky = sky.value(grey(reading.overhead));
    reading.sky_share = sky.weight / cellCount;
    reading.blue = blue.value(0), reading.clipped = clipped.value(0);
    reading.bright = quantile(things, 0.95F, 0);
}

float roadLikelihood(const CameraView &view, Float3 ray, Float3 color) {
    const float range = rangeToRoad(view, ray);
    if (range > farRoad * view.height) return 0;
    const float aside = dot(ray, view.right) * range / (roadHalfWidth * view.height);
    // Ground that is not grey still counts a little, so that a field or a gravel track can stand in for a road.
    return smoothStep(range, bonnetRange, clearRange) * (1 - smoothStep(range / view.height, nearRoad, farRoad)) /
           (1 + square(square(aside))) * (0.02F + 0.98F * greyness(color));
}

void readRoad(const Cells &cells, Float3 sun, ViewReading &reading) {
    float total = 0;
    for (const float weight : cells.road) total += weight;
    // A row of cells is enough road to go by.
    reading.road_seen = std::min(total / snapshot_cells, 1.0F);
    reading.road = grey(reading.overhead / 2);
    if (total <= 0) return;

    // Cells are picked at equal steps of their summed weight, so that every sample counts the same.
    std::vector<Float3> picked;
    float sum = 0;
    for (int cell = 0; cell < cellCount; cell++) {
        sum += cells.road[cell] * road_samples / total;
        while (picked.size() < road_samples && float(picked.size()) + 0.5F < sum) {
            reading.samples[picked.size()] = {std::log(luminance(cells.colors[cell])),
                                              glareAlong(cells.rays[cell], sun)};
            picked.push_back(cells.colors[cell]);
        }
    }
    std::sort(picked.begin(), picked.end(), [](Float3 a, Float3 b) { return luminance(a) < luminance(b); });
    Mean<Float3> middle;
    for (size_t index = picked.size() / 3; index < picked.size() * 2 / 3; index++) middle.add(picked[index], 1);
    reading.road = middle.value(reading.road);
}

/// Returns whether a cell lies in a run of `paintWidth` cells of its row that are all at least as bright as `least`.
bool isWide(const std::vector<float> &logs, int cell, float least) {
    const int column = cell % snapshot_cells;
    int left = 0, right = 0;
    while (left < column && left < paintWidth && logs[cell - left - 1] >= least) left++;
    while (column + right + 1 < snapshot_cells && right < paintWidth && logs[cell + right + 1] >= least) right++;
    return left + 1 + right >= paintWidth;
}

/// Looks along rows and columns for two even cells of lit road, a cell that may be mixed, and two even cells of shade.
void readShadowEdges(const Cells &cells, Float3 sun, ViewReading &reading) {
    std::vector<float> logs(cellCount);
    for (int cell = 0; cell < cellCount; cell++)
        logs[cell] = std::log(cells.road[cell] > 0 ? luminance(cells.colors[cell]) : leastLevel);
    Mean<Float3> ratio, shade;
    const float blueSeen = smoothStep(reading.blue, paleSky, blueSky) * smoothStep(reading.sky_share, 0, ampleSky);
    float road = 0, edges = 0;
    for (int cell = 0; cell < cellCount; cell++) {
        if (cells.road[cell] <= 0) continue;
        road += cells.road[cell];
        for (const int step : {1, int(snapshot_cells)}) {
            const int along = step == 1 ? cell % snapshot_cells : cell / snapshot_cells;
            if (along < 2 || along + 2 >= snapshot_cells) continue;
            const int toLit = logs[cell + step] > logs[cell - step] ? step : -step;
            const int lit = cell + 2 * toLit, dark = cell - 2 * toLit;
            const float rise = logs[cell + toLit] - logs[cell - toLit];
            float weight = smoothStep(rise, std::log(faintEdge), std::log(clearEdge));
            for (const int side : {lit, lit - toLit, dark, dark + toLit}) weight = std::min(weight, cells.road[side]);
            if (weight <= 0 || !isWide(logs, lit, logs[lit] - rise / 2)) continue;
            const float uneven =
                std::max(std::abs(logs[lit] - logs[lit - toLit]), std::abs(logs[dark] - logs[dark + toLit]));
            const Float3 change = logarithm(cells.colors[lit] / cells.colors[dark]);
            weight *= (1 - smoothStep(uneven / rise, evenSide, unevenSide)) *
                      smoothStep(change.x - change.z, neutralShade, bluerShade) *
                      smoothStep(luminance(cells.colors[dark]), 1.5F * leastLevel, 3 * leastLevel);
            const float overSky = luminance(cells.colors[dark]) / luminance(reading.sky);
            weight *= 1 - blueSeen * smoothStep(overSky, brightShade, tooBrightForShade);
            edges += weight;
            // Leaves let some sun through, so the larger steps are the likelier to be from full sun to full shade.
            weight *= square(square(std::min(rise, 1.5F)));
            shade.add(logarithm(cells.colors[dark]), weight);
            const float whole = luminance(change), glare = glareAlong(cells.rays[lit], sun);
            const float withoutGlare = std::log(1 + std::max(std::exp(whole) - 1, 0.0F) / glare);
            // Clipped road is brighter than it looks, by an unknown amount, so it says little of the ratio.
            const float clipped = smoothStep(luminance(cells.colors[lit]), clippedLevel - 0.1F, clippedLevel);
            ratio.add(change + grey(withoutGlare - whole), weight * (1 - 0.8F * clipped));
        }
    }
    reading.edge_share = edges / std::max(road, float(snapshot_cells));
    reading.edge_log_shade = shade.value({}), reading.edge_log_ratio = ratio.value({});
}

/// By Koschmieder's law, fog draws everything towards the sky's radiance as its distance grows. The darkest thing in
/// each direction shows that best, because it has least light of its own.
float farContrast(const CameraView &view, const Cells &cells, const ViewReading &reading) {
    std::vector<float> far, near;
    for (int column = 0; column < snapshot_cells; column++) {
        float darkestFar = INFINITY, darkestNear = INFINITY;
        for (int cell = column; cell < cellCount; cell += snapshot_cells) {
            const Float3 ray = cells.rays[cell];
            if (view.is_masked[cell] || std::abs(dot(ray, view.right)) > distanceHalfAngle) continue;
            const float range = rangeToRoad(view, ray), level = luminance(view.cells[cell].darkest);
            if (range > farRange && dot(ray, view.normal) < lowestSky) darkestFar = std::min(darkestFar, level);
            if (range > clearRange && range < nearRange) darkestNear = std::min(darkestNear, level);
        }
        if (std::isfinite(darkestFar + darkestNear)) far.push_back(darkestFar), near.push_back(darkestNear);
    }
    const auto radiance = [](float level) { return std::pow(level, 2.2F); };
    const float black = luminance(reading.black), sky = radiance(black + (1 - black) * luminance(reading.sky));
    const float nearContrast = sky - radiance(quantile(near, 0.5F, 0));
    if (nearContrast < 0.2F * sky) return 1;
    return std::clamp((sky - radiance(quantile(far, 0.5F, 0))) / nearContrast, 0.02F, 1.0F);
}

}  // namespace

void make_cells(const uint8_t *pixels, SnapshotCell *cells) {
    constexpr int width = snapshot_width / snapshot_cells, height = snapshot_height / snapshot_cells;
    for (int cell = 0; cell < cellCount; cell++) {
        const int first = cell / snapshot_cells * height * snapshot_width + cell % snapshot_cells * width;
        int red = 0, green = 0, blue = 0;
        const uint8_t *darkest = pixels + 4 * first;
        for (int y = 0; y < height; y++) {
            const uint8_t *pixel = pixels + 4 * (first + y * snapshot_width);
            for (int x = 0; x < width; x++, pixel += 4) {
                red += pixel[0], green += pixel[1], blue += pixel[2];
                darkest = pixel[1] < darkest[1] ? pixel : darkest;
            }
        }
        const Float3 sum{float(red), float(green), float(blue)};
        const Float3 least{float(darkest[0]), float(darkest[1]), float(darkest[2])};
        cells[cell].mean = sum * (1 / (255.0F * width * height));
        cells[cell].darkest = least * (1 / 255.0F);
    }
}

void mask_cells(const uint8_t *mask, int width, int height, bool *is_masked) {
    const auto isWhite = [&](int column, int row) {
        const uint8_t *pixel = mask + 4 * (ptrdiff_t(row) * (height - 1) / snapshot_cells * width +
                                           ptrdiff_t(column) * (width - 1) / snapshot_cells);
        return std::min(pixel[0], pixel[3]) > 127;
    };
    for (int cell = 0; cell < cellCount; cell++) {
        const int x = cell % snapshot_cells, y = cell / snapshot_cells;
        is_masked[cell] = isWhite(x, y) || isWhite(x + 1, y) || isWhite(x, y + 1) || isWhite(x + 1, y + 1);
    }
}

ViewReading read_view(const CameraView *view, Float3 sun) {
    ViewReading reading{};
    Cells cells;
    for (int cell = 0; cell < cellCount; cell++) cells.rays[cell] = rayThrough(*view, Place::ofCell(cell));
    for (int cell = 0; cell < cellCount; cell++)
        cells.road[cell] = view->is_masked[cell] ? 0 : roadLikelihood(*view, cells.rays[cell], view->cells[cell].mean);
    const auto readSkyWithout = [&](Float3 black) {
        reading.black = black;
        for (int cell = 0; cell < cellCount; cell++) cells.colors[cell] = withoutBlack(view->cells[cell].mean, black);
        readSky(*view, cells, reading);
    };
    readSkyWithout(blackOf(*view, cells));
    const float limit = mixed(brightestBlack, brightestClearBlack, smoothStep(reading.blue, paleSky, blueSky));
    if (luminance(reading.black) > limit * 1.001F) readSkyWithout(tintOf(reading.black) * limit);
    readRoad(cells, sun, reading);
    readShadowEdges(cells, sun, reading);
    reading.far_contrast = farContrast(*view, cells, reading);
    return reading;
}
