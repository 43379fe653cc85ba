// Converts Y'CbCr to RGBA. swscale is not used, because it cannot be both fast and exact, and it does not handle HDR.
#include <string.h>

#include "color.h"

/// Interpolates between two rows of a plane, with a weight of 3/4 for row `near` and 1/4 for row `far`. Each
/// interpolated sample is normalised to (sample - zero) / span and written to `row`.
INLINE void load_row(const PixPlanes *planes, int plane, int near, int far, int count, float zero, float span,
                     float *restrict row) {
    const uint8_t *a = planes->data[plane] + (ptrdiff_t)near * planes->stride[plane];
    const uint8_t *b = planes->data[plane] + (ptrdiff_t)far * planes->stride[plane];
    float gain = 0.25f / span, bias = zero / span;
    if (planes->depth == 8) {
        for (int x = 0; x < count; x++) row[x] = (float)(3 * a[x] + b[x]) * gain - bias;
    } else {
        const uint16_t *wide_a = (const uint16_t *)a, *wide_b = (const uint16_t *)b;
        for (int x = 0; x < count; x++) row[x] = (float)(3 * wide_a[x] + wide_b[x]) * gain - bias;
    }
}

/// Interpolates one chroma value for each pixel of row `y`. Subsampled chroma is taken to be sited on the even columns
/// and between the rows, as in H.264.
INLINE void load_chroma(const PixPlanes *planes, int plane, int y, Levels levels, float *restrict halved,
                        float *restrict row) {
    int near = y >> planes->shift_y, far = near, last = (planes->height - 1) >> planes->shift_y;
    if (planes->shift_y) far = y & 1 ? (near < last ? near + 1 : last) : (near > 0 ? near - 1 : 0);
    int count = (planes->width + planes->shift_x) >> planes->shift_x;
    load_row(planes, plane, near, far, count, levels.neutral, levels.chroma_span, planes->shift_x ? halved : row);
    if (!planes->shift_x) return;
    halved[count] = halved[count - 1];
    for (int x = 0; x < count; x++) {
        row[2 * x] = halved[x];
        row[2 * x + 1] = 0.5f * (halved[x] + halved[x + 1]);
    }
}

INLINE uint32_t byte_of(float share) { return (uint32_t)(int)clamp(share * 255 + 0.5f, 255); }

VECTORISED static void convert_row(const PixPlanes *planes, int y, uint8_t *restrict rgba) {
    int width = planes->width;
    // `green`, `blue` and `red` first hold Y', Cb and Cr, and are then converted in place.
    float green[width + 1], blue[width + 1], red[width + 1], halved[width / 2 + 2];
    Levels levels = levels_of(planes);
    load_row(planes, 0, y, y, width, levels.black, levels.luma_span, green);
    load_chroma(planes, 1, y, levels, halved, blue);
    load_chroma(planes, 2, y, levels, halved, red);
    float kr = planes->kr, kb = planes->kb, red_share = kr / (1 - kr - kb), blue_share = kb / (1 - kr - kb);
    for (int x = 0; x < width; x++) {
        float luma = green[x], more_red = 2 * (1 - kr) * red[x], more_blue = 2 * (1 - kb) * blue[x];
        red[x] = luma + more_red;
        blue[x] = luma + more_blue;
        green[x] = luma - red_share * more_red - blue_share * more_blue;
    }
    if (planes->transfer != PIX_SDR) hdr_tone_map(planes->transfer, red, green, blue, width);
    for (int x = 0; x < width; x++) {
        uint32_t pixel = byte_of(red[x]) | byte_of(green[x]) << 8 | byte_of(blue[x]) << 16 | 0xFF000000u;
        memcpy(rgba + 4 * (size_t)x, &pixel, 4);
    }
}

void row_to_rgba(const PixPlanes *planes, int y, uint8_t *rgba) { convert_row(planes, y, rgba); }

void pix_planes_to_rgba(const PixPlanes *planes, int first_row, int row_step, uint8_t *rgba) {
    for (int y = first_row; y < planes->height; y += row_step, rgba += 4 * (size_t)planes->width) {
        convert_row(planes, y, rgba);
    }
}

void pix_sum_eighths(const uint8_t *rgba, int width, int height, int first_column, int row_step, uint64_t *sums) {
    for (int y = 0; y < height; y += row_step) {
        for (int x = first_column; x < width; x += 8) {
            const uint8_t *pixel = rgba + 4 * ((size_t)y * width + x);
            for (int channel = 0; channel < 3; channel++) sums[channel] += pixel[channel];
            sums[3]++;
        }
    }
}

/// Copies in square tiles, so that a transposed read stays in the cache.
INLINE void copy_tiles(const uint8_t *origin, ptrdiff_t x_step, ptrdiff_t y_step, int width, int height,
                       int pixel_bytes, uint8_t *target, int target_stride) {
    enum { TILE = 64 };
    for (int top = 0; top < height; top += TILE) {
        for (int left = 0; left < width; left += TILE) {
            int right = left + TILE < width ? left + TILE : width, bottom = top + TILE < height ? top + TILE : height;
            for (int y = top; y < bottom; y++) {
                uint8_t *row = target + (ptrdiff_t)y * target_stride;
                for (int x = left; x < right; x++) {
                    memcpy(row + x * pixel_bytes, origin + y * y_step + x * x_step, pixel_bytes);
                }
            }
        }
    }
}

void pix_turn(const uint8_t *source, int source_stride, int width, int height, int pixel_bytes, PixTurn turn,
              uint8_t *target, int target_stride) {
    int columns = turn.transposes ? height : width, rows = turn.transposes ? width : height;
    ptrdiff_t x_step = turn.transposes ? source_stride : pixel_bytes;
    ptrdiff_t y_step = turn.transposes ? pixel_bytes : source_stride;
    if (turn.flips_x) source += (columns - 1) * x_step, x_step = -x_step;
    if (turn.flips_y) source += (rows - 1) * y_step, y_step = -y_step;
    switch (pixel_bytes) {
    case 1: copy_tiles(source, x_step, y_step, columns, rows, 1, target, target_stride); break;
    case 2: copy_tiles(source, x_step, y_step, columns, rows, 2, target, target_stride); break;
    default: copy_tiles(source, x_step, y_step, columns, rows, 4, target, target_stride); break;
    }
}
