// Finds the triangles that cannot colour a sample: those that face away, fall between the samples, or lie behind what
// is already drawn. A software renderer shades their corners before it finds that out, at several times the cost.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "CGraphics.h"

typedef float Floats __attribute__((vector_size(16)));
typedef int32_t Integers __attribute__((vector_size(16)));
/// A rectangle as minus its left, minus its top, its right and its bottom, so that the greatest of each bounds several.
typedef int16_t Reach __attribute__((vector_size(8)));

typedef struct {
    /// In samples. A triangle with a corner whose `x` is not a number is never taken to face away.
    float x, y;
    /// The samples whose centres lie on it, which mostly are none.
    Reach reach;
} Corner;

/// In samples. It covers the driver's rounding of a corner, which is to a 256th.
static const float slack = 1.0f / 64;
/// In metres. A corner that is nearer, or behind the camera, has no sure place in the picture.
static const float nearest = 0.5f;

static void placeCorners(const float *samplesFromModel, SampleRect rect, SieveMesh mesh, const char *vertices,
                         Corner *corners) {
    Floats columns[4];
    memcpy(columns, samplesFromModel, sizeof columns);
    const float width = rect.right - rect.left, height = rect.bottom - rect.top;
    const Floats origin = {rect.left, rect.top, rect.left, rect.top};
    const Floats least = {-width, -height, 0, 0}, most = {0, 0, width, height};
    for (size_t index = 0; index < mesh.vertexCount; index++) {
        float position[3];
        memcpy(position, vertices + (mesh.firstVertex + index) * mesh.vertexStride, sizeof position);
        const Floats seen = columns[0] * position[0] + columns[1] * position[1] + columns[2] * position[2] + columns[3];
        if (!(seen[2] > nearest)) {
            corners[index] = (Corner){NAN, 0, __builtin_convertvector(most, Reach)};
            continue;
        }
        const Floats place = __builtin_shufflevector(seen, seen, 0, 1, 0, 1) / seen[2] - origin;
        // A sample's centre is at a half. Counted from `least`, nothing is negative, so converting rounds down.
        const Floats reach = place * (Floats){-1, -1, 1, 1} + (0.5f + slack) - least;
        const Floats held = __builtin_elementwise_min(__builtin_elementwise_max(reach, (Floats){0}), most - least);
        const Integers whole = __builtin_convertvector(held, Integers) + __builtin_convertvector(least, Integers);
        corners[index] = (Corner){place[0], place[1], __builtin_convertvector(whole, Reach)};
    }
}

/// A back runs clockwise in the picture. Rounding its corners can turn a sliver over, so that must be beyond doubt.
static inline bool facesAway(const Corner *a, const Corner *b, const Corner *c) {
    const float x1 = b->x - a->x, y1 = b->y - a->y, x2 = c->x - a->x, y2 = c->y - a->y;
    return x1 * y2 - x2 * y1 > slack * (fabsf(x1) + fabsf(y1) + fabsf(x2) + fabsf(y2) + slack);
}

size_t siftTriangles(const float *samplesFromModel, SampleRect rect, const uint32_t *tally, SieveMesh mesh,
                     const void *vertices, const uint32_t *indices, uint32_t *kept) {
    indices += mesh.firstIndex;
    Corner *corners = malloc(mesh.vertexCount * sizeof *corners);
    if (!corners) {
        memcpy(kept, indices, mesh.indexCount * sizeof *kept);
        return mesh.indexCount;
    }
    placeCorners(samplesFromModel, rect, mesh, vertices, corners);

    const ptrdiff_t tallyStride = rect.right - rect.left + 1;
    size_t count = 0;
    for (const uint32_t *end = indices + mesh.indexCount; indices < end; indices += 3) {
        const Corner *a = &corners[indices[0] - mesh.firstVertex], *b = &corners[indices[1] - mesh.firstVertex];
        const Corner *c = &corners[indices[2] - mesh.firstVertex];
        const Reach reach = __builtin_elementwise_max(__builtin_elementwise_max(a->reach, b->reach), c->reach);
        const ptrdiff_t left = -reach[0], top = -reach[1], right = reach[2], bottom = reach[3];
        if (left >= right || top >= bottom) continue;
        if (tally) {
            const uint32_t *upper = tally + top * tallyStride, *lower = tally + bottom * tallyStride;
            if (lower[right] - lower[left] == upper[right] - upper[left]) continue;
        }
        memcpy(kept + count, indices, 3 * sizeof *kept);
        count += mesh.showsBacks || !facesAway(a, b, c) ? 3 : 0;
    }
    free(corners);
    return count;
}
