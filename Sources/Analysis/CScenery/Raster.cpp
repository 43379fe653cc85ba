#include "Raster.hpp"

namespace {

/// Computes a running mean across `count` lines, each of which has `length` values. Beyond the ends, the first and the
/// last line are repeated.
void averageLines(const float *__restrict source, float *__restrict result, int count, ptrdiff_t length, int radius) {
    const float share = 1 / float(2 * radius + 1);
    const auto line = [&](int index) { return source + std::clamp(index, 0, count - 1) * length; };
    std::fill_n(result, length, 0.0F);
    for (int index = -radius; index <= radius; index++) {
        for (ptrdiff_t i = 0; i < length; i++) result[i] += share * line(index)[i];
    }
    for (int index = 1; index < count; index++, result += length) {
        const float *added = line(index + radius), *dropped = line(index - radius - 1);
        float *__restrict next = result + length;
        for (ptrdiff_t i = 0; i < length; i++) next[i] = result[i] + share * (added[i] - dropped[i]);
    }
}

}  // namespace

void Raster::average(int radius) {
    const Raster down(width, height, channels);
    averageLines(at(0, 0), down.at(0, 0), height, ptrdiff_t(width) * channels, radius);
    for (int y = 0; y < height; y++) averageLines(down.at(0, y), at(0, y), width, channels, radius);
}

Raster Raster::times(const Raster &guide) const {
    Raster result(width, height, channels);
    for (size_t pixel = 0; pixel < guide.size(); pixel++) {
        const float factor = guide.values[pixel];
        for (size_t i = pixel * size_t(channels), end = i + size_t(channels); i < end; i++)
            result.values[i] = values[i] * factor;
    }
    return result;
}

GuidedFilter::GuidedFilter(Raster values, const Raster &guide, int radius, float contrast)
    : slopes(values.times(guide)), offsets(std::move(values)) {
    Raster mean(guide.width, guide.height), squares = guide.times(guide);
    std::copy_n(guide.at(0, 0), guide.size(), mean.at(0, 0));
    for (Raster *each : {&mean, &squares, &slopes, &offsets}) each->average(radius);
    const int channels = slopes.channels;
    for (size_t pixel = 0; pixel < guide.size(); pixel++) {
        const float level = mean.values[pixel];
        const float inverseVariance = 1 / (std::max(squares.values[pixel] - level * level, 0.0F) + contrast * contrast);
        float *__restrict slope = &slopes.values[pixel * size_t(channels)];
        float *__restrict offset = &offsets.values[pixel * size_t(channels)];
        for (int i = 0; i < channels; i++) {
            slope[i] = (slope[i] - level * offset[i]) * inverseVariance;
            offset[i] -= slope[i] * level;
        }
    }
    slopes.average(radius);
    offsets.average(radius);
}
