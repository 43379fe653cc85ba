// The pixel loops that measure the footage. They find obstacles in front of a drawn object, and measure the picture's
// blur and grain.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "CLight.h"
#include "SceneryOptions.h"

#ifdef __cplusplus
extern "C" {
#endif

/// A greyscale image with one byte for each pixel. The top row comes first, and rows have no padding. `bytes` is null
/// if there is no picture.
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
    /// The unit vector of the ray through the node, as its east, north and up components.
    float east, north, up;
    /// The inverse of the distance in metres to what is drawn at this node.
    float inverse_depth;
} Node;

/// A frame shortly before or after the frame that is being drawn on.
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

/// A vehicle or a person that a detector found. Its box is in pixels of the reduced picture.
typedef struct {
    float centre_x, centre_y, half_width, half_height;
    /// The unit direction in the picture from the object's foot to its top. It lies along one of the picture's axes.
    float up_x, up_y;
    /// The inverse of the distance in metres to the object's centre.
    float inverse_depth;
    bool is_vehicle, is_moving;
} DetectedObject;

/// All that is known of the depth in one region of a frame.
typedef struct {
    Lattice lattice;
    const Node *nodes;
    /// The size of the reduced picture, and its pixels if there are any.
    Grey picture;
    const Neighbour *neighbours;
    ptrdiff_t neighbour_count;
    /// The inverse depth of each hypothesis of the plane sweep. A hypothesis that must never hide a drawn car is given
    /// an inverse depth of zero.
    const float *hypotheses;
    ptrdiff_t hypothesis_count;
    /// A depth map of any size, and a table that converts each of the map's 256 grey levels to an inverse depth.
    Grey depth;
    const float *inverse_depth_of_value;
    const UprightWall *walls;
    ptrdiff_t wall_count;
    const DetectedObject *objects;
    ptrdiff_t object_count;
} DepthEvidence;

/// Writes a mask for a rectangle of the full-size picture, from 0 for visible to 255 for hidden. The mask's edges are
/// aligned with the edges in the picture `full`. If `full` has no pixels, only its size is used. When nothing is
/// hidden, the function writes nothing and returns false.
bool find_hidden(DepthEvidence evidence, Grey full, int left, int top, int width, int height, uint8_t *mask);

typedef struct {
    /// `blur` is the standard deviation of the sharpest edges' blur, in pixels. `grain` is the standard deviation of
    /// the noise, in grey levels.
    double blur, grain;
} BlurAndGrain;

BlurAndGrain measure_blur_and_grain(Grey picture);

#ifdef __cplusplus
}
#endif
