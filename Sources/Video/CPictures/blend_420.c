// The blend of blend.c for the commonest footage, in 16-bit integers, which fit twice as many to a vector as floats.
// A fraction runs from 0 to 65535, and a code value is in 256ths.
#include <string.h>

#include "color.h"

enum { LANES = BLEND_420_RUN / 2 };

typedef uint8_t Bytes __attribute__((vector_size(LANES)));
typedef uint16_t Words __attribute__((vector_size(2 * LANES)));
typedef uint32_t Pixels __attribute__((vector_size(4 * LANES)));

// Macros, since a function that takes or gives a wide vector has another ABI in each copy of the loop.
#define WIDE(words) __builtin_convertvector(words, Pixels)
#define NARROW(pixels) __builtin_convertvector(pixels, Words)
#define TIMES(fractions, values) NARROW(WIDE(fractions) * WIDE(values) >> 16)
#define CODE(value) (nothing + (uint16_t)((value) * 256 + 0.5f))
#define EVENS(a, b) __builtin_shufflevector(a, b, 0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30)
#define ODDS(a, b) __builtin_shufflevector(a, b, 1, 3, 5, 7, 9, 11, 13, 15, 17, 19, 21, 23, 25, 27, 29, 31)

static const Words nothing = {0};

/// The code values that a full red, green, blue or alpha adds to a plane, or takes from it.
typedef struct {
    Words to_luma[4], to_chroma, neutral;
    /// Red and green for Cb, and blue and green for Cr.
    Words from_cb[2], from_cr[2];
} Weights;

/// sample ← added − taken + (1 − alpha) · sample. A clear pixel leaves it as it is.
INLINE void mix(uint8_t *samples, const Words *added, const Words *taken, const Words *alpha) {
    Bytes bytes;
    memcpy(&bytes, samples, sizeof bytes);
    const Words kept = TIMES(~*alpha, __builtin_convertvector(bytes, Words) << 8) + 129;
    const Words sum = __builtin_elementwise_add_sat(kept, __builtin_elementwise_sub_sat(*added, *taken));
    bytes = __builtin_convertvector(sum >> 8, Bytes);
    memcpy(samples, &bytes, sizeof bytes);
}

/// `weights` stay in memory: held in registers, they would be widened before the loop and multiplied at half the pace.
VECTORISED static void blend_rows(const PixPlanes *planes, const Weights *weights, const uint8_t *overlay,
                                  size_t stride, int x, int end, int row) {
    uint8_t *luma = planes->data[0] + (ptrdiff_t)2 * row * planes->stride[0];
    uint8_t *cb = planes->data[1] + (ptrdiff_t)row * planes->stride[1];
    uint8_t *cr = planes->data[2] + (ptrdiff_t)row * planes->stride[2];
    const ptrdiff_t luma_stride = planes->stride[0];

    for (; x < end; x += BLEND_420_RUN, overlay += 4 * BLEND_420_RUN) {
        // By row, by half of the run, and then 8 pixels at a time.
        Words pixels[2][2][2];
        for (int y = 0; y < 2; y++) memcpy(pixels[y], overlay + y * stride, sizeof pixels[y]);
        Words any = {0};
#pragma unroll
        for (int at = 0; at < 8; at++) any |= pixels[at >> 2][at >> 1 & 1][at & 1];
        if (!__builtin_reduce_or(any)) continue;

        Words sums[2][4] = {{{0}}};
#pragma unroll
        for (int at = 0; at < 4; at++) {
            const int y = at >> 1, side = at & 1;
            const Words *from = pixels[y][side];
            const Words red_green = EVENS(from[0], from[1]), blue_alpha = ODDS(from[0], from[1]);
            const Words rgba[4] = {red_green & 255, red_green >> 8, blue_alpha & 255, blue_alpha >> 8};
            const Words alpha = rgba[3] * 257;
            Words added = {0};
#pragma unroll
            for (int channel = 0; channel < 4; channel++) {
                added += TIMES(rgba[channel] * 257, weights->to_luma[channel]);
                sums[side][channel] += rgba[channel];
            }
            mix(luma + y * luma_stride + x + side * LANES, &added, &nothing, &alpha);
        }

        Words means[4];
#pragma unroll
        for (int channel = 0; channel < 4; channel++) {
            const Words four = EVENS(sums[0][channel], sums[1][channel]) + ODDS(sums[0][channel], sums[1][channel]);
            means[channel] = (four << 6) + (four >> 2);
        }
        const Words grey = TIMES(means[3], weights->neutral);
        Words added = grey + TIMES(means[2], weights->to_chroma);
        Words taken = TIMES(means[0], weights->from_cb[0]) + TIMES(means[1], weights->from_cb[1]);
        mix(cb + x / 2, &added, &taken, &means[3]);
        added = grey + TIMES(means[0], weights->to_chroma);
        taken = TIMES(means[2], weights->from_cr[0]) + TIMES(means[1], weights->from_cr[1]);
        mix(cr + x / 2, &added, &taken, &means[3]);
    }
}

void blend_420(const PixPlanes *planes, const uint8_t *overlay, size_t stride, int x, int end, int row) {
    const Levels levels = levels_of(planes);
    const float kr = planes->kr, kb = planes->kb, kg = 1 - kr - kb;
    const float span = levels.luma_span, half = levels.chroma_span / 2;
    const Weights weights = {
        .to_luma = {CODE(kr * span), CODE(kg * span), CODE(kb * span), CODE(levels.black)},
        .to_chroma = CODE(half),
        .neutral = CODE(levels.neutral),
        .from_cb = {CODE(half * kr / (1 - kb)), CODE(half * kg / (1 - kb))},
        .from_cr = {CODE(half * kb / (1 - kr)), CODE(half * kg / (1 - kr))},
    };
    blend_rows(planes, &weights, overlay, stride, x, end, row);
}
