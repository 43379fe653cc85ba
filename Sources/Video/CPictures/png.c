// A fast PNG writer. It applies the Up filter and then a quick deflate. libpng and FFmpeg both use zlib, which takes
// ten times as long.
#include <isa-l/crc.h>
#include <isa-l/igzip_lib.h>
#include <stdlib.h>
#include <string.h>

#include "color.h"
#include "deflate.h"

enum { ROWS_AT_ONCE = 48, CHUNK_START = 8, FILTER_UP = 2 };

static void put_big_endian(uint8_t *at, uint32_t value) {
    for (int byte = 0; byte < 4; byte++) at[byte] = (uint8_t)(value >> (24 - 8 * byte));
}

/// Adds a length, name and checksum around the data at `chunk + CHUNK_START`. Returns where the next chunk starts.
static uint8_t *close_chunk(uint8_t *chunk, const char *name, uint32_t length) {
    put_big_endian(chunk, length);
    memcpy(chunk + 4, name, 4);
    put_big_endian(chunk + CHUNK_START + length, crc32_gzip_refl(0, chunk + 4, length + 4));
    return chunk + CHUNK_START + length + 4;
}

VECTORISED static void filter_row(const uint8_t *restrict row, const uint8_t *restrict above, size_t width,
                                  bool keeps_alpha, uint8_t *restrict filtered) {
    if (keeps_alpha) {
        for (size_t at = 0; at < 4 * width; at++) filtered[at] = row[at] - above[at];
        return;
    }
    for (size_t x = 0; x < width; x++) {
        for (size_t channel = 0; channel < 3; channel++) {
            filtered[3 * x + channel] = row[4 * x + channel] - above[4 * x + channel];
        }
    }
}

/// The picture to encode: either `rgba`, or `planes` with `patches` blended in.
typedef struct {
    int width, height;
    bool keeps_alpha;
    const uint8_t *rgba;
    const PixPlanes *planes;
    const PixPatch *patches;
    size_t patch_count;
} Source;

/// Returns row `y` as RGBA. If the source is Y'CbCr, the row is converted into the buffer `spare`, which is small
/// enough to stay in the processor's cache.
static const uint8_t *row_of(const Source *source, int y, uint8_t *spare) {
    if (source->rgba) return source->rgba + 4 * (size_t)source->width * y;
    row_to_rgba(source->planes, y, spare);
    for (size_t index = 0; index < source->patch_count; index++) blend_into_rgba_row(spare, y, source->patches[index]);
    return spare;
}

/// Writes the rows as a zlib stream (RFC 1950). Returns the stream's length, or 0 on failure.
static size_t compress_rows(const Source *source, uint8_t *out) {
    int width = source->width, height = source->height;
    size_t stride = 4 * (size_t)width, line = 1 + (source->keeps_alpha ? 4 : 3) * (size_t)width;
    Deflater *deflater = new_deflater();
    uint8_t *spares = calloc(2, stride), *lines = malloc(ROWS_AT_ONCE * line);
    // The Up filter treats the row above the first one as zeros.
    const uint8_t *above = spares;
    uint32_t checksum = 1;
    memcpy(out, "\x78\x01", 2);
    uint8_t *next = deflater && spares && lines ? out + 2 : NULL;
    for (int y = 0; next && y < height;) {
        uint8_t *end = lines;
        for (int count = 0; count < ROWS_AT_ONCE && y < height; count++, y++, end += line) {
            end[0] = FILTER_UP;
            const uint8_t *row = row_of(source, y, spares + (y + 1) % 2 * stride);
            filter_row(row, above, width, source->keeps_alpha, end + 1);
            above = row;
        }
        checksum = isal_adler32(checksum, lines, end - lines);
        next = deflate_block(deflater, lines, end - lines, next);
    }
    free(deflater);
    free(spares);
    free(lines);
    if (!next) return 0;
    // End the stream with an empty stored block that is marked as final.
    memcpy(next, "\x01\0\0\xFF\xFF", 5);
    put_big_endian(next + 5, checksum);
    return next + 9 - out;
}

size_t pix_png_bound(int width, int height) {
    return (height / ROWS_AT_ONCE + 1) * deflate_bound(ROWS_AT_ONCE * (1 + 4 * (size_t)width)) + 128;
}

static size_t encode(Source source, uint8_t *file) {
    memcpy(file, "\x89PNG\r\n\x1a\n", 8);
    uint8_t *chunk = file + 8, *header = chunk + CHUNK_START;
    put_big_endian(header, source.width);
    put_big_endian(header + 4, source.height);
    memcpy(header + 8, (uint8_t[]){8, source.keeps_alpha ? 6 : 2, 0, 0, 0}, 5);
    chunk = close_chunk(chunk, "IHDR", 13);
    size_t length = compress_rows(&source, chunk + CHUNK_START);
    if (!length) return 0;
    chunk = close_chunk(chunk, "IDAT", (uint32_t)length);
    return close_chunk(chunk, "IEND", 0) - file;
}

size_t pix_encode_png(const uint8_t *rgba, int width, int height, bool keeps_alpha, uint8_t *file) {
    return encode((Source){width, height, keeps_alpha, rgba, NULL, NULL, 0}, file);
}

size_t pix_encode_png_of_planes(const PixPlanes *planes, const PixPatch *patches, size_t patch_count, uint8_t *file) {
    return encode((Source){planes->width, planes->height, false, NULL, planes, patches, patch_count}, file);
}
