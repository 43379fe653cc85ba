// Morphological antialiasing, after Reshetov (2009). An aliased edge is a staircase: runs of contrast between two rows
// or two columns, each ended by a step. The true edge passes through the middle of each step, and the pixels along a
// run are mixed by the area that it cuts from them. On a software renderer this costs a twentieth of 4x multisampling.
#include <stdlib.h>
#include <string.h>

#include "CGraphics.h"

/// The least difference in a channel that counts as an edge.
enum { contrast = 20 };

typedef uint8_t Bytes __attribute__((vector_size(16)));
typedef int32_t Words __attribute__((vector_size(16)));
typedef int8_t Flags __attribute__((vector_size(4)));

/// Flags each pixel that contrasts with the pixel `offset` places later in the buffer.
static void findEdges(const uint8_t *pixels, size_t count, size_t offset, uint8_t *flags) {
    for (size_t at = 0; at + offset + 4 <= count; at += 4) {
        Bytes a, b;
        memcpy(&a, pixels + 4 * at, 16);
        memcpy(&b, pixels + 4 * (at + offset), 16);
        const Bytes difference = __builtin_elementwise_max(a, b) - __builtin_elementwise_min(a, b);
        const Flags found = __builtin_convertvector((Words)(difference > contrast) != 0, Flags);
        memcpy(flags + at, &found, 4);
    }
}

/// One pass over the picture, for either the horizontal runs or the vertical runs.
typedef struct {
    const uint8_t *source;
    uint8_t *result;
    /// `runs` flags an edge between a pixel and its neighbour in the `across` direction. `steps` flags an edge between
    /// a pixel and its neighbour in the `along` direction.
    const uint8_t *runs, *steps;
    size_t along, across;
} Pass;

static int channelGap(const Pass *pass, size_t a, size_t b) {
    int sum = 0;
    for (int channel = 0; channel < 4; channel++) sum += abs(pass->source[4 * a + channel] - pass->source[4 * b + channel]);
    return sum;
}

/// At the end of a run, between `inside` and `outside`: 1 where the edge steps back across, -1 where it steps on.
static int step(const Pass *pass, size_t inside, size_t outside) {
    const size_t first = inside < outside ? inside : outside;
    const bool near = pass->steps[first], far = pass->steps[first + pass->across];
    if (!near || !far) return near - far;
    // Where three colours meet, or a line is one pixel thin, follow the clearly stronger step.
    const int nearGap = channelGap(pass, inside, outside);
    const int farGap = channelGap(pass, inside + pass->across, outside + pass->across);
    return (nearGap > 2 * farGap) - (farGap > 2 * nearGap);
}

/// Blends a pixel with its neighbour across the run. A positive share changes this pixel, and a negative share changes
/// the neighbour.
static void mix(const Pass *pass, size_t at, float share) {
    const size_t own = share > 0 ? at : at + pass->across, other = share > 0 ? at + pass->across : at;
    const int weight = (int)((share > 0 ? share : -share) * 256);
    for (int channel = 0; channel < 4; channel++) {
        uint8_t *value = &pass->result[4 * own + channel];
        *value = (*value * (256 - weight) + pass->source[4 * other + channel] * weight + 128) >> 8;
    }
}

/// `room` is how many pixels lie from `start` to the picture's edge.
static void smoothRun(const Pass *pass, size_t start, bool hasBefore, int room) {
    int length = 1;
    while (length < room && pass->runs[start + length * pass->along]) length++;
    const size_t end = start + (length - 1) * pass->along;
    const int first = hasBefore ? step(pass, start, start - pass->along) : 0;
    const int last = length < room ? step(pass, end, end + pass->along) : 0;

    // The edge's offset is half a pixel at each step, and falls linearly to zero at the middle of the run.
    const float half = length / 2.0f;
    for (int index = 0; index < half; index++) {
        const float share = index + 1 > half ? 0.125f / length : 0.5f * (1 - (index + 0.5f) / half);
        if (first) mix(pass, start + index * pass->along, share * first);
        if (last) mix(pass, end - index * pass->along, share * last);
    }
}

/// A line thinner than a pixel is sampled only in places, and would sparkle at full strength. So a pixel that differs
/// from two similar neighbours is faded towards them.
static void fadeThin(const Pass *pass, size_t at) {
    if (channelGap(pass, at - pass->across, at + pass->across) < 2 * contrast) mix(pass, at, 0.4f);
}

void smoothEdges(const uint8_t *source, uint8_t *result, int width, int height) {
    const size_t count = (size_t)width * height;
    uint8_t *below = calloc(2 * count + 8, 1);
    if (!below) return;
    uint8_t *beside = below + count;
    findEdges(source, count, width, below);
    findEdges(source, count, 1, beside);

    const Pass rows = {source, result, below, beside, 1, width}, columns = {source, result, beside, below, width, 1};
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++) {
            const size_t at = (size_t)y * width + x;
            uint64_t ahead[2];
            memcpy(&ahead[0], below + at, 8);
            memcpy(&ahead[1], beside + at, 8);
            if (!(ahead[0] | ahead[1])) {
                x += 7;
                continue;
            }
            if (below[at] && y > 0 && below[at - width]) fadeThin(&rows, at);
            if (beside[at] && x > 0 && beside[at - 1]) fadeThin(&columns, at);
            if (below[at] && !(x > 0 && below[at - 1])) smoothRun(&rows, at, x > 0, width - x);
            if (beside[at] && x + 1 < width && !(y > 0 && beside[at - width])) smoothRun(&columns, at, y > 0, height - y);
        }
    }
    free(below);
}
