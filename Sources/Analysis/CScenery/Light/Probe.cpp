// Finds the light at one car: what surrounds it, and where the sun reaches the road near it.
//
// The world is taken to be a road between two walls, under a dome. Each direction from the car meets that street at
// some point, and the views that saw the point give its colour.
#include <array>

#include "View.hpp"

using namespace light;

namespace {

/// The surroundings are seen from this height, in metres, which is about the middle of a car's side.
constexpr float eyeHeight = 0.9F;
/// The distance from a car to the dome, in metres.
constexpr float domeDistance = 40;
/// At most this many views make a car's surroundings. More would cost time and blur them.
constexpr size_t mostViews = 5;
/// A view counts half when its camera is this many metres from the car.
constexpr float halfWeightDistance = 15;
/// A direction for which the views have this much weight is half seen.
constexpr float halfSeen = 0.02F;
/// What is cut off at white is taken to have this level, as if the tone curve had no shoulder.
constexpr float brightestLevel = 1.3F;
/// What was seen beside the road is taken to go on up to this many metres. Where nothing was seen, it is half as high.
constexpr float wallHeight = 10;
/// A sky that is cut off at white has at least this many times the radiance of white.
constexpr float clippedSkyRadiance = 2.5F;
/// The colour of a clear sky overhead, relative to the sky's light as a whole.
constexpr Float3 zenithTint{0.72F, 1.04F, 1.42F};
/// Road is in shade below the first share of the way from the shaded level to the lit one, and lit above the second.
constexpr float shadedShare = 0.15F, litShare = 0.65F;

/// Undoes a tone curve, by a table.
class Linearizer {
    std::array<float, 257> table{};

public:
    explicit Linearizer(const LightEstimate &light) {
        for (size_t index = 0; index < table.size(); index++)
            table[index] = std::pow(float(index) / 255 * brightestLevel, light.gamma);
    }

    /// `level` has its black level and its shoulder taken out already.
    Float3 operator()(Float3 level) const {
        return each(level, [&](float one) {
            const float place = std::min(one / brightestLevel, 1.0F) * 255;
            return mixed(table[size_t(place)], table[size_t(place) + 1], place - std::floor(place));
        });
    }
};

/// Takes the shoulder out of a level. The parabola is close to the tone curve's inverse, and stays finite at white.
float withoutShoulder(float level, float shoulder) {
    return level + (brightestLevel - 1) * square(std::max(level - shoulder, 0.0F) / (1 - shoulder));
}

/// A view that was chosen for a car.
struct Witness {
    const ViewEvidence *evidence;
    float weight;
    /// The offset from the view's camera to the car's place on the road.
    Float3 toGround;
};

std::vector<Witness> witnessesOf(const ViewEvidence *evidence, ptrdiff_t count, const CarProbe &probe) {
    std::vector<Witness> all;
    for (const ViewEvidence *one = evidence; one < evidence + count; one++) {
        Float3 offset = probe.ground - one->view.position;
        // Heights from different times disagree by more than the road's plane in each view does, so that plane is used.
        if (one != evidence) offset.z -= (dot(offset, one->view.normal) + one->view.height) / one->view.normal.z;
        if (one->near > 0)
            all.push_back({one, one->near / (1 + dot(offset, offset) / square(halfWeightDistance)), offset});
    }
    if (all.size() <= mostViews) return all;
    // The first view is always kept. The weight of the best view that is left out is taken from the others, so that a
    // view comes and goes with no weight, and the light does not jump.
    std::sort(all.begin() + 1, all.end(), [](const Witness &a, const Witness &b) { return a.weight > b.weight; });
    const float least = all[mostViews].weight;
    all.resize(mostViews);
    for (size_t index = 1; index < mostViews; index++) all[index].weight -= least;
    return all;
}

/// What the road near a car shows.
struct Road {
    /// The mean visibility of the sun, and the road's level under the car over the level that the light would give it.
    float sunlit = 1, dimming = 1;
    /// The level that the sun adds to the road in the first view, over what it adds without glare.
    float glare = 1;
    /// The sun maps: by all the views, and by the first view alone.
    uint8_t *map = nullptr, *seenMap = nullptr;
};

/// Writes the median of each cell and its neighbours, as a byte. That removes painted lines, and the streaks of posts.
void writeMedians(const std::vector<float> &values, int count, uint8_t *bytes) {
    const auto middle = [](float a, float b, float c) { return std::max(std::min(a, b), std::min(std::max(a, b), c)); };
    for (int row = 0; row < count; row++) {
        for (int column = 0; column < count; column++) {
            const auto along = [&](int y) {
                const float *line = values.data() + std::clamp(y, 0, count - 1) * count;
                return middle(line[std::max(column - 1, 0)], line[column], line[std::min(column + 1, count - 1)]);
            };
            *bytes++ = uint8_t(255 * middle(along(row - 1), along(row), along(row + 1)) + 0.5F);
        }
    }
}

void mapSun(const std::vector<Witness> &witnesses, const LightEstimate &light, Float3 sun, const CarProbe &probe,
            Road &road) {
    // Within this many metres of a car's middle, the road's level is taken to be that of the light on the car.
    constexpr float underCar = 2.5F;
    // A faint step from shade to sun cannot be told from a patch in the road.
    const float contrast = smoothStep(light.level_ratio, 1.15F, 1.5F), step = light.level_ratio - 1;
    const int cellTotal = probe.count * probe.count;
    std::vector<Mean<float>> sunlit(static_cast<size_t>(cellTotal));
    std::vector<float> seen(size_t(cellTotal), -1), doubt(sunlit.size()), all(sunlit.size());
    Mean<float> overall, logDimming, glare;
    for (const Witness &witness : witnesses) {
        const ViewEvidence &one = *witness.evidence;
        const bool isFirst = &witness == witnesses.data();
        // The road that a pixel covers grows as the cube of its distance, so a nearer view counts for much more. That
        // is usually a later view, in which a real car at this place has moved on and taken its shadow with it.
        const float detail = std::pow(one.view.height / std::max(length(witness.toGround), 4 * one.view.height), 3.0F);
        const float trust = witness.weight * detail;
        for (int cell = 0; cell < cellTotal; cell++) {
            const int column = cell % probe.count, row = cell / probe.count;
            const float east =
                probe.centre_east - probe.ground.x + probe.side * ((float(column) + 0.5F) / float(probe.count) - 0.5F);
            const float north =
                probe.centre_north - probe.ground.y + probe.side * ((float(row) + 0.5F) / float(probe.count) - 0.5F);
            const Float3 normal = isFirst ? probe.normal : one.view.normal;
            const Float3 offset =
                witness.toGround + Float3{east, north, -(normal.x * east + normal.y * north) / normal.z};
            const auto place = placeOf(one.view, offset);
            if (!place) continue;
            const Float3 color = sharpColor(one.view, *place);
            const float level = luminance(withoutBlack(color, light.black)) / one.shade;
            const float usualGlare = glareAlong(normalized(offset), sun);
            // Glare varies with the asphalt, so road counts as lit with only part of it.
            const float rise = std::min(step * std::sqrt(usualGlare), std::max(1 / one.shade - 1, 0.1F));
            const float lit =
                mixed(1.0F, smoothStep((level - 1) / std::max(rise, 0.01F), shadedShare, litShare), contrast);
            if (isFirst) seen[size_t(cell)] = level;
            // What is coloured, or much darker than shade, is probably a car that covers the road.
            const float isRoad = (0.05F + greyness(color)) * (0.05F + smoothStep(level, 0.35F, 0.7F));
            const float weight = trust * isRoad * place->inside();
            sunlit[size_t(cell)].add(lit, weight);
            doubt[size_t(cell)] += 0.2F * trust * std::max(1 - isRoad, 0.0F);
            const float closeness = weight / square(1 + (east * east + north * north) / square(underCar));
            overall.add(lit, closeness);
            const float expected = 1 + step * lit * usualGlare;
            // Sunlit road that is darker than expected is darker asphalt, which says nothing of the sky.
            logDimming.add(std::log(level / expected) * (1 - lit * light.sunshine), closeness);
            if (isFirst) glare.add((level - 1) / std::max(step, 0.1F), closeness * lit * lit * contrast / trust);
        }
    }
    // Far away, a pixel covers metres of road, so the estimate gives way to the usual light. These weights are those of
    // one cell and of the cells near the car, in a view from about a hundred times the camera's height.
    const float faintCell = 1e-8F, faintRoad = faintCell * square(2 * underCar * float(probe.count) / probe.side);
    const Float3 toCar = normalized(probe.ground);
    road.sunlit = overall.value(1, faintRoad);
    // Darker patches in the asphalt must not dim a car by day, so small differences are ignored.
    const float logLevel = logDimming.value(0, faintRoad), tolerance = 0.25F * (1 - light.darkness);
    const float beyond = logLevel - std::clamp(logLevel, -tolerance, tolerance);
    road.dimming = std::clamp(std::exp(beyond * light.gamma), 0.25F, mixed(1.3F, 12.0F, light.darkness));
    road.glare = std::clamp(glare.value(glareAlong(toCar, sun), faintRoad / faintCell / 8), 0.6F, 4.0F);
    // The sun adds this much radiance, as a multiple of that of shade. A road's own unevenness is this share of it.
    const float fullSun = std::max(std::pow(1 + step * road.glare, light.gamma) - 1, 0.01F), unevenRoad = 0.08F;
    for (size_t cell = 0; cell < all.size(); cell++) {
        all[cell] = sunlit[cell].value(road.sunlit, faintCell + doubt[cell]);
        // A drawn shadow takes away as much sunlight as the cell's level shows, which leaves it at the level of shade.
        const float share = (std::pow(std::max(seen[cell], 0.0F), light.gamma) - 1) / fullSun;
        const float shown = std::clamp((share - unevenRoad) / (1 - 2 * unevenRoad), 0.0F, 1.0F);
        seen[cell] = seen[cell] < 0 ? all[cell] : mixed(1.0F, shown, contrast);
    }
    writeMedians(all, probe.count, road.map);
    writeMedians(seen, probe.count, road.seenMap);
}

/// One direction of the surroundings.
struct Patch {
    Float3 ray;
    /// Its share of the whole sphere.
    float area;
    Mean<Float3> seen;
    /// How much of what was seen is sky, and how much is sky that was cut off at white.
    Mean<float> sky, clippedSky;
    /// How well the views saw this very direction, from 0 to 1.
    float directness;
};

std::vector<Patch> patchesOf(const CarProbe &probe) {
    std::vector<Patch> patches;
    patches.reserve(size_t(probe.columns) * size_t(probe.rows));
    std::vector<Float3> bearings;
    for (int column = 0; column < probe.columns; column++) {
        const float bearing = 360 * degree * (float(column) + 0.5F) / float(probe.columns);
        bearings.push_back({std::sin(bearing), std::cos(bearing), 0});
    }
    for (int row = 0; row < probe.rows; row++) {
        const float down = 180 * degree * (float(row) + 0.5F) / float(probe.rows), level = std::sin(down);
        const float up = std::cos(down), area = level * 90 * degree / float(probe.columns * probe.rows);
        for (const Float3 bearing : bearings)
            patches.push_back({bearing * level + Float3{0, 0, up}, area, {}, {}, {}, 0});
    }
    return patches;
}

/// Returns where a ray from the car's eye meets the street, from the car's place on the road.
Float3 streetPoint(Float3 ray, const CarProbe &probe) {
    const float aside = std::abs(ray.x * probe.ahead.y - ray.y * probe.ahead.x);
    const float range = 1 / std::max({1 / domeDistance, aside / wallDistance, -ray.z / eyeHeight});
    return ray * range + Float3{0, 0, eyeHeight};
}

void look(std::vector<Patch> &patches, const std::vector<Witness> &witnesses, const LightEstimate &light,
          const CarProbe &probe) {
    const Linearizer radianceOf(light);
    for (Patch &patch : patches) {
        const Float3 point = streetPoint(patch.ray, probe);
        // The road right at the car is filled in from the sun map, because a real car may be covering it.
        if (point.z < 0.01F && length(point) < 2 * wallDistance) continue;
        for (const Witness &witness : witnesses) {
            const ViewEvidence &one = *witness.evidence;
            const auto place = placeOf(one.view, witness.toGround + point);
            if (!place) continue;
            const Float3 color = withoutBlack(smoothColor(one.view, *place), light.black);
            const float weight = witness.weight * place->inside();
            const Float3 level =
                each(color, [&](float value) { return withoutShoulder(value, light.shoulder) * one.gain; });
            patch.seen.add(radianceOf(level), weight);
            const float isSky = patch.ray.z > 0 ? skyness(color, one.reading->overhead) * light.daytime : 0;
            patch.sky.add(isSky, weight);
            patch.clippedSky.add(isSky * smoothStep(smallest(color), clippedLevel - 0.1F, clippedLevel), weight);
        }
        patch.directness = patch.seen.weight / (patch.seen.weight + halfSeen);
    }
}

/// A street looks much the same in both directions. So a patch that no view saw borrows from its mirror image in the
/// plane across the car. That gives the back of a car something to reflect, though the camera never looks that way.
void borrowMirrorImages(std::vector<Patch> &patches, const CarProbe &probe) {
    constexpr float borrowedWeight = 0.25F;
    const std::vector<Patch> own = patches;
    const float turns = std::atan2(probe.ahead.x, probe.ahead.y) / (360 * degree), columns = float(probe.columns);
    // The bearing b mirrors to twice the heading, plus half a turn, minus b. That lies between two columns.
    const float sum = (2 * turns + 2.5F) * columns - 1, between = sum - std::floor(sum);
    for (size_t index = 0; index < own.size() / 2; index++) {
        const int column = int(index) % probe.columns;
        const float wanted = borrowedWeight * (1 - own[index].directness);
        for (const int next : {0, 1}) {
            const Patch &other = own[index - size_t(column) + size_t((int(sum) + next - column) % probe.columns)];
            const float weight = other.seen.weight * wanted * (next == 1 ? between : 1 - between);
            patches[index].seen.add(other.seen.value({}), weight);
            patches[index].sky.add(other.sky.value(0), weight);
            patches[index].clippedSky.add(other.clippedSky.value(0), weight);
        }
    }
}

/// Returns the radiance of the road that a ray meets.
Float3 roadRadiance(Float3 ray, const LightEstimate &light, Float3 sun, const Road &road, const CarProbe &probe) {
    const float range = eyeHeight / std::max(-ray.z, 0.02F), east = ray.x * range, north = ray.y * range;
    const auto index = [&](float place) { return int((place / probe.side + 0.5F) * float(probe.count)); };
    // The ray starts at the car's side, about a metre from its middle.
    const float reach = 1 + 1 / std::max(std::hypot(east, north), 0.01F);
    const int column = std::clamp(index(probe.ground.x + east * reach - probe.centre_east), 0, probe.count - 1);
    const int row = std::clamp(index(probe.ground.y + north * reach - probe.centre_north), 0, probe.count - 1);
    const float lit = mixed(float(road.map[row * probe.count + column]) / 255, road.sunlit, 0.5F);
    return light.road_albedo * (light.sun * (lit * glareAlong(ray, sun)) + light.sky * road.dimming);
}

/// Returns the radiance of the open sky in a direction, relative to the sky as a whole. A clear sky is brighter towards
/// the horizon and much brighter near the sun. An overcast one is brightest overhead.
Float3 skyShape(Float3 ray, Float3 sun, float blue) {
    const float glow = square(square(square(std::max(dot(ray, sun), 0.0F))));
    const Float3 clear = mixed(grey(1), zenithTint, ray.z * (1 - glow)) * (1.6F - 1.1F * ray.z + 3 * glow);
    return mixed(grey(0.7F + 0.45F * ray.z), clear, blue);
}

/// Gives every patch a radiance. What no view saw continues what lies below it, or is road or sky.
std::vector<Float3> filled(const std::vector<Patch> &patches, const LightEstimate &light, Float3 sun, const Road &road,
                           const CarProbe &probe) {
    // The albedo of what stands beside a road, and the share of it that the sun reaches when it faces the sun.
    constexpr float vergeAlbedo = 0.25F, sunlitShare = 0.5F;
    const Float3 skylight = light.sky * road.dimming, sunlight = light.sun * (1 / std::max(sun.z, 0.25F));
    std::vector<Float3> known(patches.size()), openSky(patches.size());
    const auto surenessOf = [](const Patch &patch) { return patch.seen.weight / (patch.seen.weight + halfSeen); };
    for (size_t index = patches.size() / 2; index < patches.size(); index++) {
        const Patch &patch = patches[index];
        known[index] = mixed(roadRadiance(patch.ray, light, sun, road, probe), patch.seen.value({}), surenessOf(patch));
    }
    float fromKnown = 0, fromOpenSky = 0;
    for (int column = 0; column < probe.columns; column++) {
        // Going up from the horizon: the mean of the things so far, and how surely the highest that was seen is a wall.
        Mean<Float3> things;
        float isWall = 0.5F;
        for (int row = probe.rows / 2 - 1; row >= 0; row--) {
            const size_t index = size_t(row * probe.columns + column);
            const Patch &patch = patches[index];
            const float sureness = surenessOf(patch), isSky = patch.sky.value(0), clipped = patch.clippedSky.value(0);
            things.add(patch.seen.value({}), sureness * (1 - isSky));
            isWall = mixed(isWall, 1 - isSky, sureness);
            const float height = streetPoint(patch.ray, probe).z / (wallHeight * isWall + 1e-3F);
            const float wall = (1 - sureness) * (1 - smoothStep(height, 0.85F, 1.15F));
            // A camera that looks towards the sun sees only shaded sides, while what is behind it stands in the sun.
            const float facing = std::max(-(patch.ray.x * sun.x + patch.ray.y * sun.y), 0.0F);
            const float unseenWall = (1 - patch.directness) * (wall + sureness * (1 - isSky));
            known[index] = patch.seen.value({}) * (sureness * (1 - clipped)) +
                           things.value(skylight * (vergeAlbedo / 2), 0.1F) * wall +
                           sunlight * (vergeAlbedo * sunlitShare * facing * unseenWall);
            openSky[index] = skyShape(patch.ray, sun, light.blue) * (1 - sureness - wall + sureness * clipped);
            fromKnown += luminance(known[index]) * 4 * patch.ray.z * patch.area;
            fromOpenSky += luminance(openSky[index]) * 4 * patch.ray.z * patch.area;
        }
    }
    // The road in shade measures the light from the whole upper half, so the open sky is given what the rest leaves
    // over. But it must not be much darker than the sky that was seen, which it continues.
    const float leftOver = (luminance(skylight) - fromKnown) / (fromOpenSky + 0.02F);
    const float seenSky = luminance(light.horizon) * mixed(1.0F, clippedSkyRadiance, light.clipped);
    const float continued = seenSky * mixed(0.9F, 0.45F, light.blue) * std::min(road.dimming, 1.0F);
    const Float3 tint =
        tintOf(mixed(tintOf(skylight), tintOf(light.horizon), 0.5F * light.daytime * (1 - light.clipped)));
    const Float3 strength = tint * std::max({leftOver, continued, 0.0F});
    for (size_t index = 0; index < patches.size(); index++) known[index] = known[index] + openSky[index] * strength;
    return known;
}

/// Finds the harmonics of the irradiance. A camera compresses the brightness of the sky, so the road is the better
/// measure of its light, and the upper half is scaled until it gives a level road `skylight`.
void findHarmonics(const std::vector<Patch> &patches, const std::vector<Float3> &radiance, Float3 skylight,
                   Float3 *harmonics) {
    Float3 fromAbove = grey(1e-9F);
    for (size_t index = 0; index < patches.size() / 2; index++)
        fromAbove = fromAbove + radiance[index] * (4 * patches[index].ray.z * patches[index].area);
    const Float3 scale = skylight / fromAbove;
    // Each factor is the square of a harmonic's norm, times 4 pi, times the cosine lobe's share for its band.
    constexpr float factors[9] = {1, 2, 2, 2, 15.0F / 4, 15.0F / 4, 15.0F / 4, 15.0F / 16, 5.0F / 16};
    std::fill_n(harmonics, 9, Float3{});
    for (size_t index = 0; index < patches.size(); index++) {
        const auto [x, y, z] = patches[index].ray;
        const float terms[9] = {1, x, y, z, x * y, y * z, x * z, x * x - y * y, 3 * z * z - 1};
        const Float3 color = radiance[index] * (z > 0 ? scale : grey(1)) * patches[index].area;
        for (int term = 0; term < 9; term++) harmonics[term] = harmonics[term] + color * (terms[term] * factors[term]);
    }
}

}  // namespace

float probe_light(const ViewEvidence *evidence, ptrdiff_t count, const LightEstimate *light, Float3 sun, CarProbe probe,
                  float *radiance, Float3 *harmonics, uint8_t *sunlit, uint8_t *seen_sunlit) {
    const int columns = probe.columns, rows = probe.rows;
    probe.columns /= probe.block, probe.rows /= probe.block;
    const std::vector<Witness> witnesses = witnessesOf(evidence, count, probe);
    Road road;
    road.map = sunlit, road.seenMap = seen_sunlit;
    mapSun(witnesses, *light, sun, probe, road);
    std::vector<Patch> patches = patchesOf(probe);
    look(patches, witnesses, *light, probe);
    borrowMirrorImages(patches, probe);
    const std::vector<Float3> colors = filled(patches, *light, sun, road, probe);
    findHarmonics(patches, colors, light->sky * road.dimming, harmonics);
    for (int row = 0; row < rows; row++) {
        for (int column = 0; column < columns; column++) {
            const Float3 color = colors[size_t(row / probe.block * probe.columns + column / probe.block)];
            *radiance++ = color.x, *radiance++ = color.y, *radiance++ = color.z;
        }
    }
    const float step = light->level_ratio - 1, plain = std::pow(light->level_ratio, light->gamma) - 1;
    return plain > 0.01F ? (std::pow(1 + step * road.glare, light->gamma) - 1) / plain : 1;
}
