// The pixel loops that judge the footage: what stands before a drawn thing, and how sharp and grainy the picture is.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// One byte a pixel, top row first, no padding. `bytes` is null for no picture.
typedef struct {
    int width, height;
    const uint8_t *bytes;
} Grey;

enum {
    /// Whatever needs the lens is given only at every so many cells, and is interpolated between those nodes.
    NodeSpacing = 8,
};

/// The cells that one region of the reduced picture is judged in. Each is `step` pixels square, and the first has its top
/// left pixel at `left` and `top`. Nodes run by rows, and lie on the middles of cells, from the first to past the last.
typedef struct {
    int left, top, step, columns, rows;
} Lattice;

typedef struct {
    /// The unit direction through it, east, north and up.
    float east, north, up;
    /// One over the metres to what is drawn there.
    float nearness;
} Node;

/// Another frame, in which still things have moved by their nearness.
typedef struct {
    Grey picture;
    /// For each node, the pixel's x for each trial, and then its y for each. They are far outside where the lens
    /// has none.
    const float *warps;
    bool is_later;
} Neighbour;

/// An upright wall, in metres east, north and up of the camera. It hides only what lies `clearance` metres behind it.
typedef struct {
    float from_east, from_north, to_east, to_north, top, clearance;
} UprightWall;

typedef struct {
    Lattice lattice;
    const Node *nodes;
    /// The size of the reduced picture, and its pixels if there are any.
    Grey picture;
    const Neighbour *neighbours;
    ptrdiff_t neighbour_count;
    /// The nearness of each trial. It is zero for one that hides nothing if it fits best.
    const float *trials;
    ptrdiff_t trial_count;
    /// A depth map of any size, and the nearness that each of its 256 values stands for.
    Grey depth;
    const float *nearness_of_value;
    const UprightWall *walls;
    ptrdiff_t wall_count;
} HidingEvidence;

/// Writes how far each pixel of a rectangle of the full picture is hidden, from 0 to 255. The edges follow those of `full`,
/// which gives that picture's size even when it has no pixels. Returns false, and writes nothing, when nothing is hidden.
bool find_hidden(HidingEvidence evidence, Grey full, int left, int top, int width, int height, uint8_t *mask);

typedef struct {
    /// The standard deviations of the blur of the sharpest edges, in pixels, and of the noise, in grey levels.
    double blur, grain;
} Definition;

Definition measure_definition(Grey picture);

#ifdef __cplusplus
}
#endif
