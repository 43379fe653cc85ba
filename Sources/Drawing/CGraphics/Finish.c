// Applies a camera's blur and grain to the drawn cars, so that they match the footage.
#include <stdlib.h>
#include <string.h>

#include "CGraphics.h"

static inline int clamped(int value, int low, int high) { return value < low ? low : value > high ? high : value; }

void blurPixels(const uint8_t *source, uint8_t *result, int width, int height, const BlurTap *taps, size_t count) {
    const size_t length = 4 * (size_t)width;
    uint16_t *restrict sums = malloc(length * sizeof *sums);
    if (!sums) return;
    for (int y = 0; y < height; y++) {
        for (size_t i = 0; i < length; i++) sums[i] = 128;
        for (const BlurTap *tap = taps; tap < taps + count; tap++) {
            const uint8_t *restrict row = source + clamped(y + tap->y, 0, height - 1) * length;
            const int first = 4 * clamped(-tap->x, 0, width), end = 4 * clamped(width - tap->x, 0, width),
                      shift = 4 * tap->x;
            const uint16_t weight = (uint16_t)tap->weight;
            for (int i = 0; i < first; i++) sums[i] += weight * row[i % 4];
            for (int i = first; i < end; i++) sums[i] += weight * row[i + shift];
            for (size_t i = end; i < length; i++) sums[i] += weight * row[length - 4 + i % 4];
        }
        for (size_t i = 0; i < length; i++) result[y * length + i] = sums[i] >> 8;
    }
    free(sums);
}

void weatherPixels(uint8_t *pixels, int width, int height, int left, int top, double grain, uint32_t seed) {
    // The sum of two random bytes has a standard deviation of 104.5.
    const int strength = (int)(grain / 104.5 * 256 + 0.5);
    for (int y = 0; y < height; y++) {
        for (int x = 0; x < width; x++, pixels += 4) {
            const int alpha = pixels[3];
            if (alpha == 0) continue;
            uint32_t chance = (uint32_t)(left + x) * 0x9E3779B1 + (uint32_t)(top + y) * 0x85EBCA77 + seed * 0xC2B2AE3D;
            chance = (chance ^ chance >> 15) * 0x2C1B3C6D;
            chance = (chance ^ chance >> 12) * 0x297A2D39;
            const int noise = ((int)(chance >> 24) + (int)(chance >> 16 & 255) - 255) * strength * alpha;
            for (int i = 0; i < 3; i++)
                pixels[i] = (uint8_t)clamped(((pixels[i] << 16) + noise + 32768) >> 16, 0, alpha);
        }
    }
}
