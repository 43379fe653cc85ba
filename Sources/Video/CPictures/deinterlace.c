#include "CPictures.h"

static inline int median(int above, int own, int below) {
    const int low = above < below ? above : below, high = above < below ? below : above;
    return own < low ? low : own > high ? high : own;
}

void pix_deinterlace(uint8_t *plane, int stride, int count, int height, int first_row, bool is_deep) {
    if (height < 2) return;
    for (int row = first_row; row < height; row += 2) {
        uint8_t *own = plane + (ptrdiff_t)row * stride;
        const uint8_t *above = row > 0 ? own - stride : own + stride;
        const uint8_t *below = row + 1 < height ? own + stride : above;
        if (is_deep) {
            uint16_t *wide = (uint16_t *)own;
            const uint16_t *wide_above = (const uint16_t *)above, *wide_below = (const uint16_t *)below;
            for (int at = 0; at < count; at++) wide[at] = (uint16_t)median(wide_above[at], wide[at], wide_below[at]);
        } else {
            for (int at = 0; at < count; at++) own[at] = (uint8_t)median(above[at], own[at], below[at]);
        }
    }
}
