// The pixel loops that measure the footage: what stands in front of a drawn thing, and the picture's blur and grain.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "SceneryOptions.h"

#ifdef __cplusplus
extern "C" {
#endif

/// One byte a pixel, top row first, no padding. `bytes` is null for no picture.
typedef struct {
    int width, height;
    const uint8_t *bytes;
} Grey;

/// The cells that one region of the reduced picture is divided into. Each is `step` pixels square, and the first has its
/// top left pixel at `left` and `top`.
typedef struct {
    int left, top, step, columns, rows;
} Lattice;

/// Whatever needs the lens is given only at every `nodeSpacing`th cell, and is interpolated between these nodes. They
/// run by rows and lie on the middles of cells, from the first cell to past the last.
typedef struct {
    /// The unit direction through the node, east, north and up.
    float east, north, up;
    /// One over the metres to what is drawn there.
    float inverse_depth;
} Node;

/// A frame shortly before or after the one that is drawn on.
typedef struct {
    Grey picture;
    /// Where this frame shows each node: the pixel's x under each hypothesis, and then its y under each. A point that the
    /// lens cannot see is placed far outside the picture.
    const float *warps;
    bool is_later;
} Neighbour;

/// An upright wall, in metres east, north and up of the camera. It hides only what lies `clearance` metres behind it.
typedef struct {
    float from_east, from_north, to_east, to_north, top, clearance;
} UprightWall;

/// All that is known of the depth in one region of a frame.
typedef struct {
    Lattice lattice;
    const Node *nodes;
    /// The size of the reduced picture, and its pixels if there are any.
    Grey picture;
    const Neighbour *neighbours;
    ptrdiff_t neighbour_count;
    /// The inverse depth of each of the plane sweep's hypotheses. It is zero for one that must never hide anything.
    const float *hypotheses;
    ptrdiff_t hypothesis_count;
    /// A depth map of any size, and the inverse depth that each of its 256 values stands for.
    Grey depth;
    const float *inverse_depth_of_value;
    const UprightWall *walls;
    ptrdiff_t wall_count;
} DepthEvidence;

/// Writes how far each pixel of a rectangle of the full picture is hidden, from 0 to 255. The mask's edges follow those
/// of `full`, which gives the picture's size even when it has no pixels. When nothing is hidden, it writes nothing and
/// returns false.
bool find_hidden(DepthEvidence evidence, Grey full, int left, int top, int width, int height, uint8_t *mask);

typedef struct {
    /// The standard deviations of the blur of the sharpest edges, in pixels, and of the noise, in grey levels.
    double blur, grain;
} BlurAndGrain;

BlurAndGrain measure_blur_and_grain(Grey picture);

#ifdef __cplusplus
}
#endif
