// Measures the light in small copies of the footage's frames.
//
// A level is a pixel's value from 0 to 1, as the video stores it. Places and directions are in metres east, north and
// up, from the camera of the frame that is being drawn on.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

enum {
    /// The size of a frame's small copy. It is stretched to be tall, because the road is squeezed into few rows.
    snapshot_width = 320,
    snapshot_height = 256,
    /// A snapshot is also divided into this many cells along each side.
    snapshot_cells = 64,
    /// The number of nodes along each side of a `LensTable`'s grids.
    lens_nodes = 25,
    /// The number of samples of the road that a `ViewReading` keeps.
    road_samples = 256,
    /// The number of bearings at which the sun is looked for, evenly spaced clockwise from north.
    compass_sectors = 36,
};

/// A direction, a place, or red, green and blue.
typedef struct {
    float x, y, z;
} Float3;

/// A lens of any model, as two grids that are interpolated. Each is stored row by row.
typedef struct {
    /// The unit ray in the camera's axes, for nodes from the picture's top left corner to its bottom right corner.
    const Float3 *rays;
    /// Where a direction appears: x and y run from 0 to 1 across the picture, and z is 0 if the lens cannot see it. The
    /// grid covers the direction's stereographic coordinates, `(x, y) / (1 + z)`, from `-reach` to `reach`.
    const Float3 *places;
    float reach;
    /// Whether the picture is equirectangular. No such grid can cover a whole sphere, so `places` is then not used.
    bool is_sphere;
} LensTable;

/// The mean colour of a few pixels of a snapshot, and the darkest of those pixels.
typedef struct {
    Float3 mean, darkest;
} SnapshotCell;

/// One frame's small copy, and the camera that took it.
typedef struct {
    /// The snapshot as RGBA, and its cells.
    const uint8_t *pixels;
    const SnapshotCell *cells;
    /// For each cell, whether the bonnet or a black bar covers it.
    const bool *is_masked;
    LensTable lens;
    /// The camera's axes and place.
    Float3 right, down, forward, position;
    /// The plane of the road near the camera: its unit normal, and the camera's height above it.
    Float3 normal;
    float height;
} CameraView;

typedef struct {
    float log_level, glare;
} RoadSample;

/// What one view shows of the light. Colours are levels, with the black level taken out.
typedef struct {
    /// The level of the darkest things near the horizon.
    Float3 black;
    /// The sky's mean colour and its share of the picture. `blue` and `clipped` are shares of the sky.
    Float3 sky;
    float sky_share, blue, clipped;
    /// The level that the brightest parts above the horizon reach, whether or not they are sky.
    float overhead;
    /// The level of the brighter things that are neither sky nor road.
    float bright;
    /// The road's typical colour, and how much road was seen, from 0 to 1.
    Float3 road;
    float road_seen;
    RoadSample samples[road_samples];
    /// The share of the road that lies at a shadow's edge. Across those edges, the mean logarithm of the shaded colour,
    /// and of the lit colour over the shaded colour, with the glare taken out.
    float edge_share;
    Float3 edge_log_shade, edge_log_ratio;
    /// The share of their contrast with the sky that dark things keep in the distance.
    float far_contrast;
} ViewReading;

/// A view and its reading, with how much they count towards the light of the frame that is being drawn on.
typedef struct {
    CameraView view;
    const ViewReading *reading;
    /// `recent` weighs the views of the last second, which give the levels. `lasting` weighs the views that give what
    /// changes slowly: the weather, the road's albedo and the tone curve. `near` weighs the views for the surroundings.
    float recent, lasting, near;
    /// Set by `estimate_light`: the level of the road in shade in this view, and the factor that takes this view's
    /// levels to those of the frame that is being drawn on.
    float shade, gain;
} ViewEvidence;

/// The light of one frame. Irradiances are those of a level road, divided by pi.
typedef struct {
    Float3 black;
    float gamma, shoulder;
    Float3 sun, sky, road_albedo;
    /// The radiance of the sky near the horizon, how clear the sky is, and how much of it is cut off at white.
    Float3 horizon;
    float blue, clipped;
    /// The extinction coefficient of the air, per metre.
    float haze;
    /// The level of lit road over that of shaded road, without glare.
    float level_ratio;
    /// From 0 to 1: how clearly the sun shines, how dark it is above the horizon, and how plainly a daytime sky shows.
    float sunshine, darkness, daytime;
} LightEstimate;

/// The place and the heading of a car, and the shapes of the maps of the light there.
typedef struct {
    /// The point of the road under the car, the road's normal, and the unit direction in which the car faces.
    Float3 ground, normal, ahead;
    /// The size of the equirectangular map of the surroundings.
    /// It is worked out in square blocks of `block` cells a side, because a small car needs less detail.
    int columns, rows, block;
    /// The middle of the sun maps, the length of their side in metres, and the number of cells along it.
    float centre_east, centre_north, side;
    int count;
} CarProbe;

/// Fills in the cells of a snapshot.
void make_cells(const uint8_t *pixels, SnapshotCell *cells);

/// Finds the cells that an RGBA mask of any size covers, wholly or in part.
void mask_cells(const uint8_t *mask, int width, int height, bool *is_masked);

/// `sun` is the unit direction to the sun, or zero if it is unknown.
ViewReading read_view(const CameraView *view, Float3 sun);

/// The first of the `evidence` is the frame that is being drawn on.
LightEstimate estimate_light(ViewEvidence *evidence, ptrdiff_t count, Float3 sun);

/// Measures the light at a car, from evidence that `estimate_light` has completed. It writes the red, green and blue
/// `radiance` of the surroundings, row by row, and nine spherical `harmonics` of their irradiance. It also writes where
/// the sun reaches the road, from 0 to 255: `sunlit` by all the views, and `seen_sunlit` by the first view alone. It
/// returns the factor by which glare raises the sun's share of the road's radiance, as the first view sees it.
float probe_light(const ViewEvidence *evidence, ptrdiff_t count, const LightEstimate *light, Float3 sun, CarProbe probe,
                  float *radiance, Float3 *harmonics, uint8_t *sunlit, uint8_t *seen_sunlit);

/// Returns the level of black at the place in the picture where `point` is. Looking towards the sun, flare in the lens
/// lifts it in some parts of the picture more than in others.
Float3 black_near(const ViewEvidence *evidence, ptrdiff_t count, const LightEstimate *light, Float3 sun, Float3 point);

/// For each of the `compass_sectors`, writes the logarithm of how well a sun at that bearing explains a view.
void score_sun_bearings(const CameraView *view, const ViewReading *reading, float *scores);

#ifdef __cplusplus
}
#endif
