// Looks things up in a view: the ray through a cell, and the colour in a direction.
#pragma once

#include <optional>

#include "../Raster.hpp"
#include "CLight.h"

inline Float3 operator+(Float3 a, Float3 b) { return {a.x + b.x, a.y + b.y, a.z + b.z}; }
inline Float3 operator-(Float3 a, Float3 b) { return {a.x - b.x, a.y - b.y, a.z - b.z}; }
inline Float3 operator*(Float3 a, Float3 b) { return {a.x * b.x, a.y * b.y, a.z * b.z}; }
inline Float3 operator/(Float3 a, Float3 b) { return {a.x / b.x, a.y / b.y, a.z / b.z}; }
inline Float3 operator*(Float3 a, float factor) { return {a.x * factor, a.y * factor, a.z * factor}; }

namespace light {

inline Float3 grey(float value) { return {value, value, value}; }
inline float dot(Float3 a, Float3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
inline float length(Float3 a) { return std::sqrt(dot(a, a)); }
inline Float3 normalized(Float3 a) { return a * (1 / std::max(length(a), 1e-9F)); }
inline float luminance(Float3 color) { return dot(color, {0.2126F, 0.7152F, 0.0722F}); }
inline float largest(Float3 a) { return std::max({a.x, a.y, a.z}); }
inline float smallest(Float3 a) { return std::min({a.x, a.y, a.z}); }
inline float square(float value) { return value * value; }
template <class Value>
Value mixed(Value a, Value b, float share) {
    return a + (b - a) * share;
}
template <class Function>
Float3 each(Float3 a, Function function) {
    return {function(a.x), function(a.y), function(a.z)};
}
inline Float3 raised(Float3 a, float power) {
    return each(a, [&](float value) { return std::pow(std::max(value, 0.0F), power); });
}
inline Float3 logarithm(Float3 a) {
    return each(a, [](float value) { return std::log(value); });
}
/// Returns a colour scaled to a luminance of 1.
inline Float3 tintOf(Float3 color) { return (color + grey(1e-5F)) * (1 / (luminance(color) + 1e-5F)); }

constexpr float degree = float(M_PI) / 180;
/// Levels are raised to at least this before they are divided or their logarithm is taken. Below it lies only noise.
constexpr float leastLevel = 0.02F;
/// A level above this may have been cut off at white.
constexpr float clippedLevel = 0.95F;
/// A sky goes from overcast to clear as its blue share rises through this range.
constexpr float paleSky = 0.25F, blueSky = 0.6F;
/// The sky is well seen when it fills this share of the picture.
constexpr float ampleSky = 0.08F;
/// Walls are taken to stand this many metres to either side of a car or a camera.
constexpr float wallDistance = 8;
constexpr int cellCount = snapshot_cells * snapshot_cells;

/// A weighted mean.
template <class Value>
struct Mean {
    Value sum{};
    float weight = 0;

    void add(Value value, float more) { sum = sum + value * more, weight += more; }
    /// Returns the mean, with `prior` counted at the weight `strength`.
    Value value(Value prior, float strength = 1e-9F) const {
        return (sum + prior * strength) * (1 / (weight + strength));
    }
};

/// Returns the value that the given share of `values` lies below, or `otherwise` if there are none. It reorders them.
inline float quantile(std::vector<float> &values, float share, float otherwise) {
    if (values.empty()) return otherwise;
    const auto place = values.begin() + ptrdiff_t(float(values.size() - 1) * share);
    std::nth_element(values.begin(), place, values.end());
    return *place;
}

/// Interpolates a grid at a fractional column and row, which are clamped to it. `at` gives the value of a node.
template <class Lookup>
Float3 bilinear(float x, float y, int columns, int rows, Lookup at) {
    // The comparisons are written so that a coordinate that is not a number becomes zero.
    x = x > 0 ? std::min(x, float(columns) - 1.001F) : 0, y = y > 0 ? std::min(y, float(rows) - 1.001F) : 0;
    const int column = int(x), row = int(y), first = row * columns + column;
    const float right = x - float(column);
    return mixed(mixed(at(first), at(first + 1), right), mixed(at(first + columns), at(first + columns + 1), right),
                 y - float(row));
}

/// A place in a picture. Both coordinates run from 0 to 1.
struct Place {
    float x, y;

    static Place ofCell(int cell) {
        const int column = cell % snapshot_cells, row = cell / snapshot_cells;
        return {(float(column) + 0.5F) / snapshot_cells, (float(row) + 0.5F) / snapshot_cells};
    }
    int cell() const { return int(y * snapshot_cells) * snapshot_cells + int(x * snapshot_cells); }
    /// Falls from 1 to 0 at the picture's edge, so that a view leaves no seam where it ends.
    float inside() const { return smoothStep(std::min({x, y, 1 - x, 1 - y}), 0, 0.04F); }
};

inline Float3 rayThrough(const CameraView &view, Place place) {
    const Float3 ray = bilinear(place.x * (lens_nodes - 1), place.y * (lens_nodes - 1), lens_nodes, lens_nodes,
                                [&](int node) { return view.lens.rays[node]; });
    return normalized(view.right * ray.x + view.down * ray.y + view.forward * ray.z);
}

/// Returns where a direction in the camera's axes appears, in the form of `LensTable.places`.
inline Float3 projected(const LensTable &lens, Float3 ray) {
    if (lens.is_sphere) {
        return {0.5F + std::atan2(ray.x, ray.z) / (360 * degree),
                0.5F + std::atan2(ray.y, std::hypot(ray.x, ray.z)) / (180 * degree), 1};
    }
    const float scale = 1 / ((length(ray) + ray.z) * lens.reach), x = ray.x * scale, y = ray.y * scale;
    if (!(std::abs(x) < 1 && std::abs(y) < 1 && scale > 0)) return {};
    constexpr float half = (lens_nodes - 1) / 2.0F;
    return bilinear((x + 1) * half, (y + 1) * half, lens_nodes, lens_nodes,
                    [&](int node) { return lens.places[node]; });
}

/// Returns where a view shows the point at `offset` from its camera, unless that is out of the picture or masked.
inline std::optional<Place> placeOf(const CameraView &view, Float3 offset) {
    const Float3 found =
        projected(view.lens, {dot(offset, view.right), dot(offset, view.down), dot(offset, view.forward)});
    const Place place{found.x, found.y};
    if (!(found.z > 0.99F && place.x >= 0 && place.y >= 0 && place.x < 1 && place.y < 1)) return {};
    return view.is_masked[place.cell()] ? std::nullopt : std::optional(place);
}

inline Float3 sharpColor(const CameraView &view, Place place) {
    const auto at = [&](int pixel) {
        const uint8_t *bytes = view.pixels + 4 * pixel;
        return Float3{float(bytes[0]), float(bytes[1]), float(bytes[2])};
    };
    return bilinear(place.x * snapshot_width - 0.5F, place.y * snapshot_height - 0.5F, snapshot_width, snapshot_height,
                    at) *
           (1 / 255.0F);
}

inline Float3 smoothColor(const CameraView &view, Place place) {
    return bilinear(place.x * snapshot_cells - 0.5F, place.y * snapshot_cells - 0.5F, snapshot_cells, snapshot_cells,
                    [&](int cell) { return view.cells[cell].mean; });
}

inline Float3 withoutBlack(Float3 color, Float3 black) {
    return each((color - black) / (grey(1) - black), [](float level) { return std::max(level, leastLevel); });
}

/// Returns the distance along a ray at which it meets the road, or infinity.
inline float rangeToRoad(const CameraView &view, Float3 ray) {
    const float descent = -dot(ray, view.normal);
    return descent > 1e-4F ? view.height / descent : INFINITY;
}

/// Returns how much a colour looks like asphalt or concrete, from 0 to 1. Those are grey, or blue in shade.
inline float greyness(Float3 color) {
    const float scale = 1 / (largest(color) + 0.05F);
    const float warm = (color.x - color.z) * scale, green = std::abs(color.y - (color.x + color.z) / 2) * scale;
    return (1 - smoothStep(warm, 0.15F, 0.3F)) * (1 - smoothStep(-warm, 0.35F, 0.55F)) *
           (1 - smoothStep(green, 0.07F, 0.15F));
}

/// Returns how much a colour looks like sky, from 0 to 1: bright beside `overhead`, and blue, grey or white.
inline float skyness(Float3 color, float overhead) {
    const float top = largest(color), warm = (std::max(color.x, color.y) - color.z) / (top + 0.05F);
    return smoothStep(top, 0.55F * overhead, 0.75F * overhead) * (1 - smoothStep(warm, 0.04F, 0.15F));
}

/// Returns the factor on the level that the sun adds to asphalt, when it is seen along `ray`. At a shallow angle and
/// towards the sun, its stones mirror the sun, which about doubles that level.
inline float glareAlong(Float3 ray, Float3 sun) {
    constexpr float strongest = 1.2F;
    const float towards = std::max(ray.x * sun.x + ray.y * sun.y, 0.0F), across = sun.x * sun.x + sun.y * sun.y;
    if (across < 1e-4F) return 1;
    return 1 + strongest * std::sqrt(across) * square(square(towards * towards / across));
}

}  // namespace light
