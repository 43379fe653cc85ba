// An image of floats, and the filters that are used to find which pixels of a drawn car are hidden.
#pragma once

#include <algorithm>
#include <cmath>
#include <memory>
#include <vector>

#include "CScenery.h"

/// Returns 0 for a value below `low` and 1 for a value above `high`, with a smooth S-curve between them.
inline float smoothStep(float value, float low, float high) {
    const float share = std::clamp((value - low) / (high - low), 0.0F, 1.0F);
    return share * share * (3 - 2 * share);
}

/// An image of floats. Each pixel's channels are adjacent in memory, so that loops over them are vectorised. The values
/// start uninitialised.
struct Raster {
    int width, height, channels;
    std::unique_ptr<float[]> values;

    Raster(int width, int height, int channels = 1)
        : width(width), height(height), channels(channels), values(new float[size()]) {}

    /// Downscales a picture to the mean of each cell. Pixels beyond the picture's edge repeat that edge.
    Raster(Grey picture, Lattice cells) : Raster(cells.columns, cells.rows) {
        std::fill_n(values.get(), size(), 0.0F);
        const float share = 1.0F / float(cells.step * cells.step);
        for (int y = 0; y < height * cells.step; y++) {
            const uint8_t *row =
                picture.bytes + ptrdiff_t(std::clamp(cells.top + y, 0, picture.height - 1)) * picture.width;
            float *sums = at(0, y / cells.step);
            for (int part = 0; part < cells.step; part++) {
                for (int x = 0; x < width; x++)
                    sums[x] += share * row[std::clamp(cells.left + x * cells.step + part, 0, picture.width - 1)];
            }
        }
    }

    size_t size() const { return size_t(width) * size_t(height) * size_t(channels); }
    float *at(int x, int y) const { return values.get() + (ptrdiff_t(y) * width + x) * channels; }

    /// Returns the first channel at (x, y), interpolated bilinearly. `x` must be less than `width - 1`, and `y` less
    /// than `height - 1`.
    float interpolated(float x, float y) const {
        const int column = int(x), row = int(y);
        const float *above = at(column, row), *below = at(column, row + 1), right = x - float(column);
        const float top = above[0] + right * (above[channels] - above[0]),
                    bottom = below[0] + right * (below[channels] - below[0]);
        return top + (y - float(row)) * (bottom - top);
    }

    /// Replaces each value by the mean over a square that reaches `radius` pixels from it.
    void average(int radius);

    /// Returns a copy in which every channel of each pixel is multiplied by the same pixel of `guide`, which has one
    /// channel.
    Raster times(const Raster &guide) const;
};

/// He, Sun and Tang's guided filter. Around each pixel, it fits `values` as a linear function of the image `guide`.
/// This smooths the values without blurring them across the guide's edges. Edges fainter than about `contrast` grey
/// levels are ignored.
struct GuidedFilter {
    Raster slopes, offsets;

    GuidedFilter(Raster values, const Raster &guide, int radius, float contrast);
};

/// Returns a score from 0 to 1 for each cell: how clearly parallax places the footage in that cell in front of what is
/// drawn there. `drawn` contains the inverse depths of what is drawn.
Raster sweepPlanes(const DepthEvidence &evidence, const Raster &picture, const Raster &drawn);

/// Lowers the plane sweep's scores to zero in and around an object that moves, because parallax misjudges its depth.
void clearMovingObject(const DetectedObject &object, Lattice cells, const Raster &picture, Raster &scores);

/// Raises the score in `hidden` for each cell that a detected object covers, if the object is in front of what is drawn
/// there. `drawn` contains the inverse depths of what is drawn.
void addSilhouette(const DetectedObject &object, const DepthEvidence &evidence, const Raster &drawn, Raster &hidden);

/// A cell's fractional position between the nodes on either side of it, from 0 to 1. `cell` is a column or a row.
inline float shareToNextNode(int cell) { return float(cell % options.nodeSpacing) / options.nodeSpacing; }

/// Returns the number of nodes in one row of a lattice.
inline int nodeColumns(Lattice lattice) { return (lattice.columns - 1) / options.nodeSpacing + 2; }
