// Every tuning number of Scenery and CScenery.
//
// A cell is a square of pixels of the reduced picture, as `Lattice` describes. Grey levels run from 0 to 255.
#pragma once

#include <stddef.h>

// Swift reads this header as C, which has no default values for members.
#ifdef __cplusplus
#define OPTION(type, name, value) type name = value
#else
#define OPTION(type, name, value) type name
#endif

typedef struct SceneryOptions {
    // MARK: The lattice

    /// Cells between the nodes at which the lens is evaluated. A lens bends little over so short a distance.
    OPTION(int, nodeSpacing, 8);
    /// Cells that are added on each side of a rectangle, so that the filters see past its edge.
    OPTION(ptrdiff_t, marginCells, 8);
    /// The largest side of a cell, in pixels. A larger cell would be wider than most things that can hide a car.
    OPTION(ptrdiff_t, largestCell, 64);

    // MARK: The depth of what is drawn

    /// Depths are clamped to this range, in metres, so that their inverses are finite and above zero.
    OPTION(double, nearestDrawnDepth, 0.1);
    OPTION(double, farthestDrawnDepth, 1e6);
    /// The road's tangent plane at a known point is used only between these multiples of the distance to that point.
    OPTION(double, nearestGroundFactor, 0.5);
    OPTION(double, farthestGroundFactor, 1.3);

    // MARK: The plane sweep's hypotheses

    /// The nearest depth that is tried, in metres. Nearer objects move too far between frames to be matched.
    OPTION(double, nearestOccluder, 4);
    /// The mean shift of a neighbouring frame from one trial depth to the next, in cells. A larger step could miss the
    /// match.
    OPTION(double, cellsPerDepth, 1.5);
    /// Hypotheses come in batches of this many, which fill the processor's vector registers.
    OPTION(ptrdiff_t, hypothesisBatch, 8);
    /// The fewest depths that are tried, and the most. Time grows in proportion to their number.
    OPTION(ptrdiff_t, fewestDepths, 16);
    OPTION(ptrdiff_t, mostDepths, 40);
    /// A budget of fewer cells than `draftCells` means that time is short, so at most `mostDraftDepths` depths are
    /// tried.
    OPTION(ptrdiff_t, draftCells, 10000);
    OPTION(ptrdiff_t, mostDraftDepths, 24);
    /// A real car whose own motion shifts it by fewer cells than this is treated as stationary.
    OPTION(double, leastCarMotion, 2);
    /// A real car's speed across the view is uncertain by this share of its speed, because a log has errors and the
    /// ends of a turning car move differently. The uncertainty is at most `largestSpeedError` metres a second.
    OPTION(double, speedErrorShare, 0.25);
    OPTION(double, largestSpeedError, 1);

    // MARK: The plane sweep's matching cost

    /// Brightness and contrast are normalised within this radius, in cells. It is small enough to keep fine texture.
    OPTION(int, textureRadius, 2);
    /// The grey levels of variation that noise and compression leave on a plain wall. This much must not count as
    /// texture.
    OPTION(float, textureNoise, 2);
    /// Costs are differences of normalised texture. They are capped here, so that one bad pixel cannot decide a match.
    OPTION(float, largestCost, 1.2F);
    /// The cost where no neighbour sees a cell. It is about that of two unrelated textures.
    OPTION(float, unseenCost, 0.8F);
    /// The weight of `unseenCost`, where each neighbour has a weight of 1. It only prevents a division by zero.
    OPTION(float, fallbackWeight, 1e-3F);
    /// The radius in cells over which costs are averaged, because one cell is too small to match reliably. The
    /// averaging stops at edges of more than `costEdgeContrast` grey levels, which are likely to be outlines.
    OPTION(int, costRadius, 5);
    OPTION(float, costEdgeContrast, 20);
    /// Ratios of a hypothesis's inverse depth to that of what is drawn. A hypothesis is in front above `inFrontRatio`,
    /// and not in front below `notInFrontRatio`. The range between is ignored, because it holds the road under a shadow
    /// and the real car that the drawn car represents.
    OPTION(float, inFrontRatio, 1.25F);
    OPTION(float, notInFrontRatio, 1.15F);
    /// A cell's advantage is its lowest cost among hypotheses that are not in front, minus its lowest among those in
    /// front. The cell goes from visible to hidden over this range. The range is mostly above zero, because wrongly
    /// hiding a car is the worse error.
    OPTION(float, visibleAdvantage, -0.01F);
    OPTION(float, hiddenAdvantage, 0.035F);

    // MARK: A depth map from another tool

    /// Pairs of map points that differ by at most this many grey levels are skipped. Their slope is mostly rounding
    /// error.
    OPTION(double, leastDepthMapStep, 2);
    /// The nearest depth that a map value can stand for, in metres. It is needed because the fitted line can cross
    /// zero.
    OPTION(double, nearestMappedDepth, 0.5);
    /// A cell goes from visible to hidden between these ratios of the map's inverse depth to that of what is drawn.
    /// They are above 1, so that an error in the map's scale does not let the road hide a car.
    OPTION(float, visibleMapRatio, 1.12F);
    OPTION(float, hiddenMapRatio, 1.24F);

    // MARK: The mask's edges

    /// The radius in cells, and the contrast in grey levels, of the filter that aligns the mask's edges with the
    /// picture's edges. Both are small, because the edges are already within a cell or two.
    OPTION(int, maskRadius, 2);
    OPTION(float, maskEdgeContrast, 10);
    /// A pixel goes from visible to hidden between these filtered scores, which run from 0 to 1. This removes specks
    /// and leaves a narrow soft edge.
    OPTION(float, visibleScore, 0.3F);
    OPTION(float, hiddenScore, 0.7F);

    // MARK: Blur and grain

    /// About this many rows of a frame are measured. More would cost time and change little.
    OPTION(int, measuredRows, 100);
    /// Pixels on each side of an edge that belong to it. This covers the widest blur that is reproduced.
    OPTION(int, edgeRadius, 6);
    /// To stand out from noise, an edge must rise by `leastEdgeGradient` grey levels between two adjacent pixels, and
    /// by `leastEdgeHeight` in total.
    OPTION(int, leastEdgeGradient, 6);
    OPTION(int, leastEdgeHeight, 40);
    /// An edge's height must be this percentage of all its rises and falls together. That leaves out thin lines.
    OPTION(int, leastMonotonicPercent, 70);
    /// With fewer edges than this, the blur cannot be measured, and is taken as zero.
    OPTION(size_t, fewestEdges, 20);
    /// The percentile of the edges' widths that gives the camera's blur. Wider edges are soft in the scene itself.
    OPTION(size_t, edgeWidthPercentile, 10);
    /// The width in pixels that a drawn car's edge already has. Only blur beyond this width is added.
    OPTION(double, drawnEdgeWidth, 1.6);
    /// The largest blur in pixels, and grain in grey levels. More than this comes from a blank or broken frame.
    OPTION(double, largestBlur, 3);
    OPTION(double, largestGrain, 12);

    // MARK: Light

    /// The look is sampled this many times a second. Light changes slowly, and a sample costs a pass over the frame.
    OPTION(ptrdiff_t, lookSampleRate, 4);
    /// The spacing of the thumbnail pixels that are read. The statistics do not need every pixel.
    OPTION(ptrdiff_t, thumbnailStride, 2);
    /// The black level is the mean of the darkest pixels, taking one in this many. A single pixel would be mostly
    /// noise.
    OPTION(ptrdiff_t, pixelsPerBlackSample, 200);
    /// The upper limit on the black level, in sRGB from 0 to 1. A picture whose darkest part is brighter contains no
    /// black.
    OPTION(double, brightestBlack, 0.1);
    /// A pixel is blue sky when its blue level is above `leastSkyBlue`, and exceeds its red level by
    /// `leastSkyBlueOverRed`. The second test excludes grey cloud.
    OPTION(ptrdiff_t, leastSkyBlue, 130);
    OPTION(ptrdiff_t, leastSkyBlueOverRed, 35);
    /// The weather goes from cloudy to sunny between these shares of blue sky in the picture's top third. They are low,
    /// because trees and buildings cover much of the sky.
    OPTION(double, cloudySkyShare, 0.02);
    OPTION(double, sunnySkyShare, 0.15);
    /// The percentiles of the road's brightness that stand for its shaded and its lit parts. They leave out markings.
    OPTION(ptrdiff_t, shadedRoadPercentile, 15);
    OPTION(ptrdiff_t, litRoadPercentile, 85);
    /// This many levels are added to the shaded and lit brightness, so that noise on a dark road does not look like
    /// contrast.
    OPTION(ptrdiff_t, roadLevelOffset, 8);
    /// The weather also goes from cloudy to sunny between these ratios of lit to shaded road, because only direct sun
    /// casts hard shadows.
    OPTION(double, cloudyRoadContrast, 1.3);
    OPTION(double, sunnyRoadContrast, 1.9);
} SceneryOptions;

#undef OPTION

#ifdef __cplusplus
/// The values for C++. They are known at compile time, so that the pixel loops are optimised for them.
constexpr SceneryOptions options{};
extern "C" {
#endif

/// The same values for Swift.
extern const SceneryOptions sceneryOptions;

#ifdef __cplusplus
}
#endif
