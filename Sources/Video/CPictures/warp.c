#include "CPictures.h"

static float sample(const uint8_t *row, int index, bool is_deep) {
    return is_deep ? ((const uint16_t *)row)[index] : row[index];
}

void pix_warp(const uint8_t *source, int source_stride, uint8_t *target, int target_stride, int width, int height,
              int channels, bool is_deep, const float *places) {
    for (int row = 0; row < height; row++, target += target_stride) {
        for (int column = 0; column < width; column++, places += 2) {
            float x = places[0], y = places[1];
            if (!(x >= -0.5f && x <= width - 0.5f && y >= -0.5f && y <= height - 0.5f)) continue;
            const int left = (int)x, top = (int)y, right = left + (left + 1 < width);
            x = x < 0 ? 0 : x - left;
            y = y < 0 ? 0 : y - top;
            const uint8_t *upper = source + (ptrdiff_t)top * source_stride;
            const uint8_t *lower = top + 1 < height ? upper + source_stride : upper;
            for (int channel = 0; channel < channels; channel++) {
                const int a = left * channels + channel, b = right * channels + channel;
                const float above = sample(upper, a, is_deep) * (1 - x) + sample(upper, b, is_deep) * x;
                const float below = sample(lower, a, is_deep) * (1 - x) + sample(lower, b, is_deep) * x;
                const float value = above + (below - above) * y + 0.5f;
                if (is_deep) {
                    ((uint16_t *)target)[column * channels + channel] = (uint16_t)value;
                } else {
                    target[column * channels + channel] = (uint8_t)value;
                }
            }
        }
    }
}
