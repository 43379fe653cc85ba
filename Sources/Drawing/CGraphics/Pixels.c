#include <string.h>

#include "CGraphics.h"

// This bit mask selects two of a pixel's channels, so that both can be processed at once. Each selected channel has a
// spare byte above it for overflow.
static const uint32_t lanes = 0x00FF00FF;

/// Multiplies each channel of the pixel by `factor` / 255, and rounds the results.
static inline uint32_t scaled(uint32_t pixel, uint32_t factor) {
    const uint32_t even = (pixel & lanes) * factor + 0x00800080, odd = (pixel >> 8 & lanes) * factor + 0x00800080;
    return ((even + (even >> 8 & lanes)) >> 8 & lanes) | ((odd + (odd >> 8 & lanes)) & ~lanes);
}

static inline void shrinkBy(const uint32_t *restrict source, uint32_t *restrict result, size_t width, size_t height,
                            int across, int down) {
    const int shift = __builtin_ctz(across * down);
    const uint32_t half = (across * down / 2) * 0x00010001;
    for (size_t y = 0; y < height; y++) {
        for (size_t x = 0; x < width; x++) {
            uint32_t even = half, odd = half;
            for (int row = 0; row < down; row++) {
                for (int column = 0; column < across; column++) {
                    const uint32_t pixel = source[((y * down + row) * width + x) * across + column];
                    even += pixel & lanes;
                    odd += pixel >> 8 & lanes;
                }
            }
            result[y * width + x] = (even >> shift & lanes) | (odd >> shift & lanes) << 8;
        }
    }
}

void shrinkPixels(const uint8_t *source, uint8_t *result, int width, int height, int across, int down) {
    const uint32_t *from = (const uint32_t *)source;
    // With constant factors the compiler unrolls and vectorises the two commonest cases.
    if (across == 1 && down == 2)
        shrinkBy(from, (uint32_t *)result, width, height, 1, 2);
    else if (across == 2 && down == 2)
        shrinkBy(from, (uint32_t *)result, width, height, 2, 2);
    else
        shrinkBy(from, (uint32_t *)result, width, height, across, down);
}

/// Two views of the same eight pixels: as 32-bit pixels, and as 16-bit pairs of channels.
typedef uint32_t Pixels __attribute__((vector_size(32)));
typedef uint16_t Pairs __attribute__((vector_size(32)));

// An AVX2 version is also compiled, and is selected at load time. Sanitized builds omit it, because the sanitizers are
// not yet initialised at load time.
#if defined(__x86_64__) && !__has_feature(thread_sanitizer) && !__has_feature(address_sanitizer)
__attribute__((target_clones("avx2", "default")))
#endif
static void layRowOver(const uint32_t *restrict above, uint32_t *restrict below, int width) {
    int x = 0;
    for (; x + 8 <= width; x += 8) {
        Pixels over, under;
        memcpy(&over, above + x, sizeof over);
        // Skip eight pixels at once if they are all transparent, as most of a sprite's pixels are.
        if (!__builtin_reduce_or(over)) continue;
        memcpy(&under, below + x, sizeof under);
        const Pixels clearness = ~over >> 24;
        const Pairs rest = (Pairs)(clearness | clearness << 16);
        const Pairs even = ((Pairs)under & 255) * rest + 128, odd = ((Pairs)under >> 8) * rest + 128;
        under = over + (Pixels)((even + (even >> 8)) >> 8 | ((odd + (odd >> 8)) & 0xFF00));
        memcpy(below + x, &under, sizeof under);
    }
    for (; x < width; x++) below[x] = above[x] + scaled(below[x], 255 - (above[x] >> 24));
}

void layPixelsOver(const uint8_t *source, int sourceStride, uint8_t *target, int targetStride, int width, int height) {
    for (ptrdiff_t y = 0; y < height; y++)
        layRowOver((const uint32_t *)source + y * sourceStride, (uint32_t *)target + y * targetStride, width);
}

void maskPixels(uint8_t *pixels, const uint8_t *mask, int maskStride, int maskStep, int strength, int width,
                int height) {
    for (ptrdiff_t y = 0; y < height; y++) {
        uint32_t *restrict row = (uint32_t *)pixels + y * width;
        const uint8_t *restrict cover = mask + y * maskStride * maskStep;
        for (int x = 0; x < width; x++) row[x] = scaled(row[x], 255 - (cover[x * maskStep] * strength + 127) / 255);
    }
}

void swapRedAndBlue(uint8_t *pixels, size_t count) {
    uint32_t *pixel = (uint32_t *)pixels;
    for (size_t at = 0; at < count; at++)
        pixel[at] = (pixel[at] & ~lanes) | (pixel[at] >> 16 & 255) | (pixel[at] & 255) << 16;
}

void premultiplyPixels(uint8_t *pixels, size_t count) {
    uint32_t *pixel = (uint32_t *)pixels;
    for (size_t at = 0; at < count; at++) pixel[at] = scaled(pixel[at] | 0xFF000000, pixel[at] >> 24);
}
