// What the conversion and the blend share.
#pragma once

#include "CPictures.h"

// A second copy of a loop for AVX2, chosen when the program loads. The sanitizers are not ready that early.
#if defined(__x86_64__) && !__has_feature(thread_sanitizer) && !__has_feature(address_sanitizer)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/// For the parts of a vectorised loop, which must be compiled into each copy.
#define INLINE static inline __attribute__((always_inline))

/// Code values: black, the distance from black to white, no colour, and the span of the colour differences.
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

/// One row of `pix_planes_to_rgba`.
void row_to_rgba(const PixPlanes *planes, int y, uint8_t *rgba);

/// Blends in what the patch has of the picture's row `y`, if anything.
void blend_into_rgba_row(uint8_t *row, int y, PixPatch patch);

/// Turns a row of BT.2020 signal, from 0 to 1, into sRGB in place.
void hdr_tone_map(PixTransfer transfer, float *red, float *green, float *blue, int count);

/// Turns a premultiplied sRGB pixel into premultiplied BT.2020 signal, from 0 to 1.
void hdr_from_srgb(PixTransfer transfer, const uint8_t *pixel, float *rgb);
