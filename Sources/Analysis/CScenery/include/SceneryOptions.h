// The tuning numbers of Scenery and CScenery. Those of the light stand at the top of each file in Light/.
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

    /// The distance, in cells, between the points (nodes) at which the lens model is evaluated. Lens distortion changes
    /// little over so short a distance.
    OPTION(int, nodeSpacing, 8);
    /// This many cells are added on each side of a mask's rectangle, so that the filters have data beyond its edge.
    OPTION(ptrdiff_t, marginCells, 8);
    /// The largest side of a cell, in pixels. A larger cell would be wider than most things that can hide a car.
    OPTION(ptrdiff_t, largestCell, 64);

    // MARK: The depth of what is drawn

    /// Depths are clamped to this range, in metres, so that their inverses are finite and above zero.
    OPTION(double, nearestDrawnDepth, 0.1);
    OPTION(double, farthestDrawnDepth, 1e6);
    /// The road is approximated by its tangent plane at a known point. That plane is trusted only between
    /// these multiples of the distance to the known point.
    OPTION(double, nearestGroundFactor, 0.5);
    OPTION(double, farthestGroundFactor, 1.3);

    // MARK: The plane sweep's hypotheses

    /// The nearest depth that is tried, in metres. Nearer objects move too far between frames to be matched.
    OPTION(double, nearestOccluder, 4);
    /// The mean distance, in cells, by which a warped neighbouring frame shifts from one trial depth to the next. A
    /// larger step could skip over the correct depth.
    OPTION(double, cellsPerDepth, 1.5);
    /// Hypotheses come in batches of this many, which fill the processor's vector registers.
    OPTION(ptrdiff_t, hypothesisBatch, 8);
    /// The smallest and the largest number of depths that are tried. The running time is proportional to the number.
    OPTION(ptrdiff_t, fewestDepths, 16);
    OPTION(ptrdiff_t, mostDepths, 40);
    /// If the caller allows fewer than `draftCells` cells for a mask, it needs a quick result. At most
    /// `mostDraftDepths` depths are then tried.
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
    /// The variation, in grey levels, that noise and compression cause on a plain wall. Variation this small must not
    /// be mistaken for texture.
    OPTION(float, textureNoise, 2);
    /// Above this grey level, the picture is taken to be burnt out, and to have no texture.
    OPTION(float, burntOutLevel, 215);
    /// Costs are differences of normalised texture. They are capped here, so that one bad pixel cannot decide a match.
    OPTION(float, largestCost, 1.2F);
    /// The cost of a cell that is outside every neighbouring frame. It is about the cost of comparing two unrelated
    /// textures.
    OPTION(float, unseenCost, 0.8F);
    /// The weight of `unseenCost` in a cell's mean cost, where each neighbouring frame has a weight of 1. Its only
    /// purpose is to prevent a division by zero.
    OPTION(float, fallbackWeight, 1e-3F);
    /// The radius in cells over which costs are averaged, because one cell is too small to match reliably. The
    /// averaging stops at edges of more than `costEdgeContrast` grey levels, which are likely to be outlines.
    OPTION(int, costRadius, 5);
    OPTION(float, costEdgeContrast, 20);
    /// Limits on a hypothesis's inverse depth divided by the inverse depth of what is drawn. Above `inFrontRatio`, the
    /// hypothesis is in front of what is drawn. Below `notInFrontRatio`, it is not in front. Hypotheses between the
    /// limits are ignored, because that range contains the road under a shadow and the real car that the drawn car
    /// represents.
    OPTION(float, inFrontRatio, 1.25F);
    OPTION(float, notInFrontRatio, 1.15F);
    /// A cell's advantage measures how much better it matches in front of what is drawn: it is the lowest cost of the
    /// hypotheses that are not in front, minus the lowest cost of the hypotheses in front. The cell changes from
    /// visible to hidden as its advantage rises through this range. The range is mostly above zero, because wrongly
    /// hiding a car is worse than wrongly showing it.
    OPTION(float, visibleAdvantage, -0.01F);
    OPTION(float, hiddenAdvantage, 0.035F);

    // MARK: A depth map from another tool

    /// When a line is fitted to calibrate the depth map, pairs of points that differ by at most this many grey levels
    /// are skipped. The slope between such points is mostly rounding error.
    OPTION(double, leastDepthMapStep, 2);
    /// Depths from the depth map are limited to at least this many metres, because the line that converts map values to
    /// depths can fall below zero.
    OPTION(double, nearestMappedDepth, 0.5);
    /// Limits on the depth map's inverse depth divided by the inverse depth of what is drawn. A cell changes from
    /// visible to hidden as that ratio rises through this range. Both limits are above 1, so that an error in the map's
    /// scale does not let the road hide a car.
    OPTION(float, visibleMapRatio, 1.12F);
    OPTION(float, hiddenMapRatio, 1.24F);

    // MARK: A detector's boxes

    /// Limits on an object's inverse depth divided by the inverse depth of what is drawn. The object starts to hide
    /// what is drawn as that ratio rises through this range.
    OPTION(float, visibleObjectRatio, 0.98F);
    OPTION(float, hiddenObjectRatio, 1.04F);
    /// How far the picture may move an object's typical outline inwards, as a share of its box's shorter half-side.
    /// People vary more in shape than vehicles do.
    OPTION(float, vehicleBand, 0.2F);
    OPTION(float, personBand, 0.45F);
    /// The picture may move the outline outwards by only this share of that band, because the box contains the object.
    OPTION(float, largestOutwardVote, 0.35F);
    /// The outline is enlarged by this share of the box's shorter half-side, and its edge is twice as wide. An outline
    /// that is a little too large looks better than one that flickers.
    OPTION(float, outlineMargin, 0.04F);
    /// An object's grey levels are sampled on a square grid with this many points along each side, and are counted in
    /// `greyBins` bins. Few bins keep the counts steady from frame to frame.
    OPTION(int, silhouetteSamples, 48);
    OPTION(size_t, greyBins, 10);
    /// A grey level that makes up less than about this share of the samples has a weak vote.
    OPTION(float, voteDamping, 0.03F);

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
    /// An edge is measured over this many pixels on each side of its steepest point. That covers the widest blur that
    /// is applied to a drawn car.
    OPTION(int, edgeRadius, 6);
    /// To stand out from noise, an edge must rise by `leastEdgeGradient` grey levels between two adjacent pixels, and
    /// by `leastEdgeHeight` in total.
    OPTION(int, leastEdgeGradient, 6);
    OPTION(int, leastEdgeHeight, 40);
    /// An edge ends where its gradient falls to this percentage of the steepest.
    OPTION(int, edgeFootPercent, 8);
    /// Just beyond each end, the level may change by at most this percentage of the edge's height. This test rejects
    /// thin lines, where the level rises and then falls back.
    OPTION(int, mostPlateauPercent, 25);
    /// With fewer edges than this, the blur cannot be measured, and is taken as zero.
    OPTION(size_t, fewestEdges, 20);
    /// The camera's blur is measured from the edge whose width is at this percentile. Wider edges are assumed to be
    /// soft in the scene itself.
    OPTION(size_t, edgeWidthPercentile, 20);
    /// The width in pixels that a drawn car's edge already has. Only blur beyond this width is added.
    OPTION(double, drawnEdgeWidth, 1.45);
    /// The upper limits on the measured blur, in pixels, and the measured grain, in grey levels. Larger measurements
    /// come from a blank or damaged frame.
    OPTION(double, largestBlur, 3);
    OPTION(double, largestGrain, 12);

    /// The look is sampled this many times a second. Light changes slowly, and a sample costs a pass over the frame.
    OPTION(ptrdiff_t, lookSampleRate, 4);
} SceneryOptions;

#undef OPTION

#ifdef __cplusplus
/// The values for C++. They are known at compile time, so that the pixel loops are optimised for them.
constexpr SceneryOptions options{};
extern "C" {
#endif

/// The values of the options, for Swift code to read.
extern const SceneryOptions sceneryOptions;

#ifdef __cplusplus
}
#endif
