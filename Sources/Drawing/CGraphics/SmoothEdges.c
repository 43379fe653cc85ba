// Morphological antialiasing, after Reshetov (2009). An aliased edge looks like a staircase, made of straight runs that
// each end in a one-pixel step. The true edge is assumed to pass through the middle of each step. Each pixel along a
// run is blended with its neighbour, in proportion to the area that the true edge cuts off the pixel. On a software
// renderer, this method takes a twentieth of the time of 4x multisampling.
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

/// Returns which way the edge steps at the end of a run. `inside` is the run's last pixel, and `outside` is the pixel
/// beyond it. The result is 1 for a step against the `across` direction, -1 for a step in that direction, and 0 if
/// there is no clear step.
static int step(const Pass *pass, size_t inside, size_t outside) {
    const size_t first = inside < outside ? inside : outside;
    const bool near = pass->steps[first], far = pass->steps[first + pass->across];
    if (!near || !far) return near - far;
    // There are steps on both sides where three colours meet, or where a line is one pixel thick. Use a step only if it
    // has more than twice the contrast of the other.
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

/// Smooths the run that begins at `start`. `room` is the number of pixels from `start` to the picture's border.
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

/// Fades a pixel towards its two neighbours if they have similar colours. Such a pixel is part of a line that is less
/// than a pixel thick. The line is sampled only in places, so it would sparkle if it were not faded.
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
