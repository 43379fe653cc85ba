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

/// A grid of cells over one region of the reduced picture. Each cell is `step` pixels square, and the first has its top
/// left pixel at `left` and `top`.
typedef struct {
    int left, top, step, columns, rows;
} Lattice;

/// A point at which the lens is evaluated. There is a node at the centre of every `nodeSpacing`th cell, and values are
/// interpolated between nodes. Nodes are stored by rows, from the first cell to beyond the last.
typedef struct {
    /// The unit direction through the node, east, north and up.
    float east, north, up;
    /// The inverse of the distance in metres to what is drawn at this node.
    float inverse_depth;
} Node;

/// A frame shortly before or after the one that is drawn on.
typedef struct {
    Grey picture;
    /// Where each node appears in this frame. For each node, the x coordinates under all hypotheses come first, and
    /// then the y coordinates. A point that the lens cannot see is placed far outside the picture.
    const float *warps;
    bool is_later;
} Neighbour;

/// A vertical wall, in metres east, north and up from the camera. It hides only things that are at least `clearance`
/// metres behind it.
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
    /// The inverse depth of each hypothesis of the plane sweep. It is zero for a hypothesis that must never hide
    /// anything.
    const float *hypotheses;
    ptrdiff_t hypothesis_count;
    /// A depth map of any size, and the inverse depth that each of its 256 values stands for.
    Grey depth;
    const float *inverse_depth_of_value;
    const UprightWall *walls;
    ptrdiff_t wall_count;
} DepthEvidence;

/// Writes a mask for a rectangle of the full picture, from 0 for visible to 255 for hidden. The mask's edges follow
/// those in `full`, which gives the picture's size even when it has no pixels. When nothing is hidden, the function
/// writes nothing and returns false.
bool find_hidden(DepthEvidence evidence, Grey full, int left, int top, int width, int height, uint8_t *mask);

typedef struct {
    /// `blur` is the standard deviation of the sharpest edges' blur, in pixels. `grain` is that of the noise, in grey
    /// levels.
    double blur, grain;
} BlurAndGrain;

BlurAndGrain measure_blur_and_grain(Grey picture);

#ifdef __cplusplus
}
#endif
