// Per-pixel image operations, and wrappers for the PNG, JPEG and EXIF libraries.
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
    /// Each shift is 1 if the chroma planes have half the resolution of luma along that axis, and otherwise 0.
    int shift_x, shift_y;
    /// The weights of red and blue in luma.
    float kr, kb;
    bool is_full_range;
    PixTransfer transfer;
} PixPlanes;

/// An overlay's pixels and the position of its top left corner. The pixels are sRGB with premultiplied alpha, and the
/// rows have no padding. The patch must lie inside the picture.
typedef struct {
    const uint8_t *bytes;
    int x, y, width, height;
} PixPatch;

/// A rotation or mirroring of a picture. The steps are applied in the order of the fields.
typedef struct {
    bool transposes, flips_x, flips_y;
} PixTurn;

/// Converts rows of the planes to opaque sRGB. It starts at `first_row` and advances by `row_step` rows each time. HDR
/// is tone-mapped.
void pix_planes_to_rgba(const PixPlanes *planes, int first_row, int row_step, uint8_t *rgba);

/// Blends a patch into the planes. Pixels where the patch is transparent are unchanged. In HDR, the patch's white
/// becomes reference white.
void pix_blend_into_planes(const PixPlanes *planes, PixPatch patch);
void pix_blend_into_rgba(uint8_t *rgba, int width, PixPatch patch);

/// Copies the patch into the picture, converting premultiplied alpha to straight alpha.
void pix_place_straight(uint8_t *rgba, int width, PixPatch patch);

/// Resamples a patch horizontally, for a picture whose pixels are `pixel_width` times as wide as the patch's. It writes
/// `width` columns of that picture, starting at column `x`.
void pix_resample_columns(PixPatch patch, double pixel_width, int x, int width, uint8_t *rgba);

/// Adds up the red, green and blue of every 8th pixel in a row, starting at `first_column`. The totals are added to the
/// first three elements of `sums`, and the number of pixels is added to `sums[3]`.
void pix_sum_eighths(const uint8_t *rgba, int width, int height, int first_column, int row_step, uint64_t *sums);

/// Rotates or mirrors a plane of `width` by `height` pixels. A pixel has 1, 2 or 4 bytes.
void pix_turn(const uint8_t *source, int source_stride, int width, int height, int pixel_bytes, PixTurn turn,
              uint8_t *target, int target_stride);

/// The size in bytes of the output buffer that `pix_encode_png` needs.
size_t pix_png_bound(int width, int height);

/// Encodes an RGBA picture as PNG into the buffer `file`. Returns the number of bytes written, or 0 on failure.
size_t pix_encode_png(const uint8_t *rgba, int width, int height, bool keeps_alpha, uint8_t *file);

/// Encodes the planes, with the patches blended in, as a PNG file without alpha. The result is the same as converting
/// to RGBA and calling `pix_encode_png`, but no full RGBA picture is allocated.
size_t pix_encode_png_of_planes(const PixPlanes *planes, const PixPatch *patches, size_t patch_count, uint8_t *file);

/// Returns a JPEG file's bytes, which the caller must `free`, or NULL on failure. `exif` may be NULL.
uint8_t *pix_encode_jpeg(const uint8_t *rgba, int width, int height, int quality, const uint8_t *exif,
                         size_t exif_length, size_t *length);

/// Warps a picture with bilinear interpolation. For each pixel of `target`, `places` holds the x and y to sample in
/// `source`. If that point is outside `source`, the pixel is unchanged. Both pictures have the same size. Samples have
/// 16 bits if `is_deep`, and otherwise 8.
void pix_warp(const uint8_t *source, int source_stride, uint8_t *target, int target_stride, int width, int height,
              int channels, bool is_deep, const float *places);

/// In every other row, starting at `first_row`, replaces each sample with the median of itself and the samples above
/// and below it. `count` is the number of samples in a row. Samples have 16 bits if `is_deep`, and otherwise 8.
void pix_deinterlace(uint8_t *plane, int stride, int count, int height, int first_row, bool is_deep);

/// A picture's EXIF tags. An absent number is NaN, and an absent text is empty.
typedef struct {
    int orientation;
    /// When the picture was taken: a time such as `2024:05:01 12:00:00`, the digits of its fraction of a second, and a
    /// zone such as `+02:00`.
    char time[24], subseconds[12], zone[8];
    /// The GPS date, such as `2024:05:01`, and the GPS time in seconds since midnight. Both are in UTC.
    char gps_date[12];
    double gps_seconds;
    double latitude, longitude, altitude, direction, focal_length_35mm;
    bool is_direction_magnetic;
    char make[64], model[64];
} PixExif;

/// Reads the tags from the start of a JPEG file, or from a block that begins with `Exif\0\0`.
PixExif pix_read_exif(const uint8_t *bytes, size_t length);

/// Returns an APP1 block with the time, position and direction, or NULL on failure. The caller must `free` it.
uint8_t *pix_write_exif(const PixExif *tags, size_t *length);
