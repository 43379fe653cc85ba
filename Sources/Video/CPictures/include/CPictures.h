// Pixel loops, and the PNG, JPEG and EXIF libraries.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum { PIX_SDR, PIX_HLG, PIX_PQ } PixTransfer;

/// Planar Y'CbCr. Samples of over 8 bits take two bytes.
typedef struct {
    uint8_t *data[3];
    int stride[3];
    int width, height, depth;
    /// 1 where the chroma planes are halved along that axis, else 0.
    int shift_x, shift_y;
    /// The shares of red and blue in luma.
    float kr, kb;
    bool is_full_range;
    PixTransfer transfer;
} PixPlanes;

/// Premultiplied sRGB with alpha, without padding, and where its top left pixel goes. It must lie inside the picture.
typedef struct {
    const uint8_t *bytes;
    int x, y, width, height;
} PixPatch;

/// Applied in this order.
typedef struct {
    bool transposes, flips_x, flips_y;
} PixTurn;

/// Writes every `row_step`th row from `first_row` as opaque sRGB. HDR is tone-mapped.
void pix_planes_to_rgba(const PixPlanes *planes, int first_row, int row_step, uint8_t *rgba);

/// Pixels that the patch leaves clear keep their values. In HDR, the patch's white is reference white.
void pix_blend_into_planes(const PixPlanes *planes, PixPatch patch);
void pix_blend_into_rgba(uint8_t *rgba, int width, PixPatch patch);

/// Copies the patch with straight alpha.
void pix_place_straight(uint8_t *rgba, int width, PixPatch patch);

/// Fills `width` columns from column `x` of a picture whose pixels are `pixel_width` times as wide as the patch's.
void pix_resample_columns(PixPatch patch, double pixel_width, int x, int width, uint8_t *rgba);

/// Adds the red, green and blue of every 8th pixel from `first_column` to `sums`, and their count to `sums[3]`.
void pix_sum_eighths(const uint8_t *rgba, int width, int height, int first_column, int row_step, uint64_t *sums);

/// Turns a plane of `width` by `height` pixels, each of 1, 2 or 4 bytes.
void pix_turn(const uint8_t *source, int source_stride, int width, int height, int pixel_bytes, PixTurn turn,
              uint8_t *target, int target_stride);

/// The room that `pix_encode_png` needs.
size_t pix_png_bound(int width, int height);

/// Returns the file's length, or 0 on failure.
size_t pix_encode_png(const uint8_t *rgba, int width, int height, bool keeps_alpha, uint8_t *file);

/// The same file as for the planes in RGBA with the patches blended in, without alpha, and with no such picture made.
size_t pix_encode_png_of_planes(const PixPlanes *planes, const PixPatch *patches, size_t patch_count, uint8_t *file);

/// Returns a file to `free`, or NULL. `exif` may be NULL.
uint8_t *pix_encode_jpeg(const uint8_t *rgba, int width, int height, int quality, const uint8_t *exif,
                         size_t exif_length, size_t *length);

/// Fills each pixel of `target` from the place in `source` that its pair of `places` names, blending the four pixels
/// there. Both have one size, and samples of 8 bits or, if `is_deep`, 16. A place outside leaves the pixel as it was.
void pix_warp(const uint8_t *source, int source_stride, uint8_t *target, int target_stride, int width, int height,
              int channels, bool is_deep, const float *places);

/// Replaces each sample of every other row, from `first_row` on, by the median of itself and the samples above and below
/// it. `count` is the samples in a row, which have 8 bits or, if `is_deep`, 16.
void pix_deinterlace(uint8_t *plane, int stride, int count, int height, int first_row, bool is_deep);

/// A picture's EXIF tags. An absent number is NaN, and an absent text is empty.
typedef struct {
    int orientation;
    /// `2024:05:01 12:00:00`, the digits after its decimal point, and `+02:00`.
    char time[24], subseconds[12], zone[8];
    /// The receiver's `2024:05:01` and seconds since midnight, in UTC.
    char gps_date[12];
    double gps_seconds;
    double latitude, longitude, altitude, direction, focal_length_35mm;
    bool is_direction_magnetic;
    char make[64], model[64];
} PixExif;

/// Reads a JPEG file's start, or a block that begins `Exif\0\0`.
PixExif pix_read_exif(const uint8_t *bytes, size_t length);

/// Returns an APP1 block to `free`, or NULL. It holds the time, the position and the direction.
uint8_t *pix_write_exif(const PixExif *tags, size_t *length);
