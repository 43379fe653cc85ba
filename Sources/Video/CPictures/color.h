// Definitions shared by the colour conversion and the blending code.
#pragma once

#include "CPictures.h"

// `VECTORISED` compiles a second copy of a function for AVX2, and one copy is chosen when the program loads. It is
// turned off under the sanitizers, because they are not yet initialised at that point.
#if defined(__x86_64__) && !__has_feature(thread_sanitizer) && !__has_feature(address_sanitizer)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/// Marks the helpers of a `VECTORISED` function. A helper must be inlined, or it would not be compiled for AVX2.
#define INLINE static inline __attribute__((always_inline))

/// The code values of a Y'CbCr format. `black` is the luma of black, and `luma_span` is the range from black to white.
/// `neutral` is the chroma of grey, and `chroma_span` is chroma's range. `largest` is the maximum sample value.
typedef struct {
    float black, luma_span, neutral, chroma_span, largest;
} Levels;

static inline Levels levels_of(const PixPlanes *planes) {
    float step = (float)(1 << (planes->depth - 8)), largest = 256 * step - 1;
    if (planes->is_full_range) return (Levels){0, largest, 128 * step, largest, largest};
    return (Levels){16 * step, 219 * step, 128 * step, 224 * step, largest};
}

static inline float clamp(float value, float largest) {
    value = value > 0 ? value : 0;
    return value < largest ? value : largest;
}

/// Converts row `y` to RGBA, as `pix_planes_to_rgba` does.
void row_to_rgba(const PixPlanes *planes, int y, uint8_t *rgba);

/// Blends the patch into `row`, which is row `y` of the picture. Does nothing if the patch does not cover that row.
void blend_into_rgba_row(uint8_t *row, int y, PixPatch patch);

/// Tone-maps a row of BT.2020 signal values, from 0 to 1, to sRGB in place.
void hdr_tone_map(PixTransfer transfer, float *red, float *green, float *blue, int count);

/// Turns a premultiplied sRGB pixel into premultiplied BT.2020 signal, from 0 to 1.
void hdr_from_srgb(PixTransfer transfer, const uint8_t *pixel, float *rgb);
