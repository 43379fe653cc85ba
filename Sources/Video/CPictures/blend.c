// Blends overlay patches onto footage. Y'CbCr is linear in R'G'B', so the footage need not be converted first.
#include <math.h>
#include <string.h>

#include "color.h"

static inline const uint8_t *patch_pixel(PixPatch patch, int x, int y) {
    return patch.bytes + 4 * ((size_t)y * patch.width + x);
}

/// The number of columns that are blended at once. Most of a patch is transparent, and transparent runs are skipped.
enum { RUN = 32 };

INLINE int smaller(int a, int b) { return a < b ? a : b; }
INLINE int larger(int a, int b) { return a > b ? a : b; }

/// Blends `count` samples of one plane, starting at (x, y). Each sample becomes gain · added + (1 − alpha) · sample.
/// The level `zero` is subtracted from the sample first, and added back afterwards.
INLINE void mix(const PixPlanes *planes, int plane, int x, int y, int count, const float *restrict added, float gain,
                const float *restrict alpha, float zero) {
    uint8_t *row = planes->data[plane] + (ptrdiff_t)y * planes->stride[plane];
    float largest = levels_of(planes).largest;
    if (planes->depth == 8) {
        uint8_t *restrict samples = row + x;
        for (int at = 0; at < count; at++) {
            samples[at] = (int)clamp(zero + 0.5f + gain * added[at] + (1 - alpha[at]) * (samples[at] - zero), largest);
        }
    } else {
        uint16_t *restrict samples = (uint16_t *)row + x;
        for (int at = 0; at < count; at++) {
            samples[at] = (int)clamp(zero + 0.5f + gain * added[at] + (1 - alpha[at]) * (samples[at] - zero), largest);
        }
    }
}

/// Loads `RUN` pixels of the patch, starting at (x, y) in the picture. Pixels outside the patch are transparent.
/// Returns false if all the pixels are transparent.
INLINE bool load_run(PixPatch patch, int x, int y, uint32_t *pixels) {
    int from = larger(x, patch.x), count = smaller(x + RUN, patch.x + patch.width) - from;
    if (y < patch.y || y >= patch.y + patch.height) return false;
    const uint8_t *source = patch_pixel(patch, from - patch.x, y - patch.y);
    if (count == RUN) {
        memcpy(pixels, source, 4 * RUN);
    } else {
        memset(pixels, 0, 4 * RUN);
        memcpy(pixels + (from - x), source, 4 * (size_t)count);
    }
    uint32_t any = 0;
    for (int at = 0; at < RUN; at++) any |= pixels[at];
    return any != 0;
}

/// Blends `RUN` columns, starting at `x`, in the one or two luma rows that share the chroma row `row`.
INLINE void blend_run(const PixPlanes *planes, PixPatch patch, int x, int row) {
    Levels levels = levels_of(planes);
    float kr = planes->kr, kb = planes->kb;
    int top = row << planes->shift_y, bottom = smaller((row + 1) << planes->shift_y, planes->height);
    int count = smaller(RUN, planes->width - x);
    uint32_t rows[2][RUN];
    bool is_covered[2] = {load_run(patch, x, top, rows[0]), top + 1 < bottom && load_run(patch, x, top + 1, rows[1])};
    if (!is_covered[0] && !is_covered[1]) return;
    // `means` has three values for each column: B' − Y', R' − Y' and alpha. Each is averaged over the luma rows.
    float means[3][RUN] = {{0}}, weight = 1.0f / (bottom - top);
    for (int y = top; y < bottom; y++) {
        if (!is_covered[y - top]) continue;
        const uint32_t *pixels = rows[y - top];
        float rgba[4][RUN], luma[RUN];
        for (int channel = 0; channel < 4; channel++) {
            for (int at = 0; at < RUN; at++) rgba[channel][at] = (int)(pixels[at] >> 8 * channel & 255) * (1.0f / 255);
        }
        for (int at = 0; planes->transfer != PIX_SDR && at < RUN; at++) {
            float rgb[3] = {0};
            if (rgba[3][at] > 0) hdr_from_srgb(planes->transfer, (const uint8_t *)(pixels + at), rgb);
            for (int channel = 0; channel < 3; channel++) rgba[channel][at] = rgb[channel];
        }
        for (int at = 0; at < RUN; at++) {
            luma[at] = kr * rgba[0][at] + (1 - kr - kb) * rgba[1][at] + kb * rgba[2][at];
            means[0][at] += weight * (rgba[2][at] - luma[at]);
            means[1][at] += weight * (rgba[0][at] - luma[at]);
            means[2][at] += weight * rgba[3][at];
        }
        mix(planes, 0, x, y, count, luma, levels.luma_span, rgba[3], levels.black);
    }
    float halved[3][RUN / 2];
    for (int kind = 0; planes->shift_x && kind < 3; kind++) {
        // In a picture of odd width, the last chroma sample covers only one column, so that column is repeated.
        if (count & 1) means[kind][count] = means[kind][count - 1];
        for (int at = 0; at < RUN / 2; at++) halved[kind][at] = 0.5f * (means[kind][2 * at] + means[kind][2 * at + 1]);
    }
    int shift = planes->shift_x;
    for (int plane = 1; plane < 3; plane++) {
        float gain = 0.5f * levels.chroma_span / (1 - (plane == 1 ? kb : kr));
        mix(planes, plane, x >> shift, row, (count + shift) >> shift, shift ? halved[plane - 1] : means[plane - 1], gain,
            shift ? halved[2] : means[2], levels.neutral);
    }
}

VECTORISED static void blend_row(const PixPlanes *target, PixPatch patch, int row) {
    // With a local copy, the compiler knows that writing a sample cannot change these fields.
    const PixPlanes planes = *target;
    for (int x = patch.x & ~1; x < patch.x + patch.width; x += RUN) blend_run(&planes, patch, x, row);
}

void pix_blend_into_planes(const PixPlanes *planes, PixPatch patch) {
    int last_row = (patch.y + patch.height - 1) >> planes->shift_y;
    for (int row = patch.y >> planes->shift_y; row <= last_row; row++) blend_row(planes, patch, row);
}

static inline uint8_t saturated(unsigned value) { return value < 255 ? (uint8_t)value : 255; }

/// The channels of four RGBA pixels.
typedef uint8_t Channels __attribute__((vector_size(16)));
typedef uint16_t WideChannels __attribute__((vector_size(32)));

/// Blends up to four pixels. `length` is in bytes, and must not exceed the size of `Channels`.
INLINE void blend_pixels(uint8_t *footage, const uint8_t *overlay, size_t length) {
    Channels over = {0}, under = {0};
    memcpy(&over, overlay, length);
    if (!__builtin_reduce_or(over)) return;
    memcpy(&under, footage, length);
    Channels rest = ~__builtin_shufflevector(over, over, 3, 3, 3, 3, 7, 7, 7, 7, 11, 11, 11, 11, 15, 15, 15, 15);
    WideChannels kept = __builtin_convertvector(rest, WideChannels) * __builtin_convertvector(under, WideChannels);
    under = __builtin_elementwise_add_sat(over, __builtin_convertvector((kept + 127) / 255, Channels));
    memcpy(footage, &under, length);
}

VECTORISED static void blend_rgba_row(uint8_t *footage, const uint8_t *overlay, size_t length) {
    size_t at = 0;
    for (; at + sizeof(Channels) <= length; at += sizeof(Channels)) {
        blend_pixels(footage + at, overlay + at, sizeof(Channels));
    }
    blend_pixels(footage + at, overlay + at, length - at);
}

void blend_into_rgba_row(uint8_t *row, int y, PixPatch patch) {
    if (y < patch.y || y >= patch.y + patch.height) return;
    blend_rgba_row(row + 4 * (size_t)patch.x, patch_pixel(patch, 0, y - patch.y), 4 * (size_t)patch.width);
}

void pix_blend_into_rgba(uint8_t *rgba, int width, PixPatch patch) {
    for (int y = patch.y; y < patch.y + patch.height; y++) blend_into_rgba_row(rgba + 4 * (size_t)y * width, y, patch);
}

void pix_place_straight(uint8_t *rgba, int width, PixPatch patch) {
    for (int y = 0; y < patch.height; y++) {
        uint8_t *target = rgba + 4 * ((size_t)(patch.y + y) * width + patch.x);
        const uint8_t *source = patch_pixel(patch, 0, y);
        for (int x = 0; x < patch.width; x++, target += 4, source += 4) {
            unsigned alpha = source[3];
            if (!alpha) continue;
            for (int channel = 0; channel < 3; channel++) {
                target[channel] = saturated((source[channel] * 255 + alpha / 2) / alpha);
            }
            target[3] = (uint8_t)alpha;
        }
    }
}

void pix_resample_columns(PixPatch patch, double pixel_width, int x, int width, uint8_t *rgba) {
    for (int y = 0; y < patch.height; y++) {
        for (int column = 0; column < width; column++, rgba += 4) {
            double left = (x + column) * pixel_width - patch.x, right = left + pixel_width, sums[4] = {0};
            for (int source = left > 0 ? (int)left : 0; source < right && source < patch.width; source++) {
                double overlap = fmin(right, source + 1) - fmax(left, source);
                const uint8_t *pixel = patch_pixel(patch, source, y);
                for (int channel = 0; channel < 4; channel++) sums[channel] += overlap * pixel[channel];
            }
            for (int channel = 0; channel < 4; channel++) rgba[channel] = saturated(sums[channel] / pixel_width + 0.5);
        }
    }
}
