// ISA-L spends most of its time looking for repeated bytes, and a camera's noise has none. So a noisy block is written
// using only literals, with a Huffman code that ISA-L builds.
#include "deflate.h"

#include <endian.h>
#include <isa-l/igzip_lib.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "color.h"

struct Deflater {
    struct isal_zstream stream;
    struct isal_huff_histogram histogram;
    struct isal_hufftables code;
    _Alignas(64) uint8_t work[ISAL_DEF_LVL1_DEFAULT];
};

/// `SAMPLE_STEP` shares no factor with the bytes per pixel (3 or 4), so every channel gets sampled.
enum { SAMPLE_STEP = 13, END_OF_BLOCK = 256, LEAST_FOR_LITERALS = 1 << 14, HISTORY = 8 };

Deflater *new_deflater(void) {
    Deflater *deflater = aligned_alloc(_Alignof(Deflater), sizeof(Deflater));
    return deflater ? memset(deflater, 0, sizeof *deflater) : NULL;
}

/// Fills the histogram from a sample of the bytes. Returns true if few of the sampled bytes repeat earlier ones.
static bool is_grainy(struct isal_huff_histogram *histogram, const uint8_t *bytes, size_t length) {
    memset(histogram, 0, sizeof *histogram);
    size_t repeats = 0;
    // Compare with the bytes 12 earlier. That is a whole number of pixels in both RGB and RGBA.
    for (size_t at = 12; at + 4 <= length; at += SAMPLE_STEP) {
        histogram->lit_len_histogram[bytes[at]]++;
        repeats += memcmp(bytes + at, bytes + at - 12, 4) == 0;
    }
    return repeats < length / SAMPLE_STEP / 16;
}

typedef struct {
    uint8_t *next;
    uint64_t bits;
    unsigned count;
} BitWriter;

INLINE void add_bits(BitWriter *writer, uint64_t bits, unsigned count) {
    writer->bits |= bits << writer->count;
    writer->count += count;
}

/// Writes out the buffer's whole bytes, which leaves at most 7 bits in it. It needs room for 8 bytes of output.
INLINE void flush_bytes(BitWriter *writer) {
    const uint64_t ordered = htole64(writer->bits);
    memcpy(writer->next, &ordered, sizeof ordered);
    writer->next += writer->count / 8;
    writer->bits >>= writer->count & ~7u;
    writer->count &= 7;
}

/// Writes a block of literals and returns its end. Returns NULL if the block does not fit, which can happen when the
/// sampled bytes were not typical of the rest.
static uint8_t *write_literals(const struct isal_hufftables *code, const uint8_t *bytes, size_t length, uint8_t *out) {
    memcpy(out, code->deflate_hdr, code->deflate_hdr_count);
    // ISA-L's header marks the block as the stream's final one, so clear that bit.
    out[0] &= ~1;
    BitWriter writer = {out + code->deflate_hdr_count, 0, 0};
    const unsigned extra = code->deflate_hdr_extra_bits;
    add_bits(&writer, code->deflate_hdr[code->deflate_hdr_count] & ((1u << extra) - 1), extra);
    const uint8_t *limit = out + deflate_bound(length) - 32;
    size_t at = 0;
    // A code has at most 15 bits, so three codes fit in the 64-bit buffer along with the bits left over.
    for (; at + 3 <= length; at += 3) {
        if (writer.next > limit) return NULL;
        for (int next = 0; next < 3; next++) {
            add_bits(&writer, code->lit_table[bytes[at + next]], code->lit_table_sizes[bytes[at + next]]);
        }
        flush_bytes(&writer);
    }
    for (; at < length; at++) add_bits(&writer, code->lit_table[bytes[at]], code->lit_table_sizes[bytes[at]]);
    add_bits(&writer, code->lit_table[END_OF_BLOCK], code->lit_table_sizes[END_OF_BLOCK]);
    // An empty stored block pads the output to a byte boundary.
    writer.count = (writer.count + 3 + 7) & ~7u;
    flush_bytes(&writer);
    memcpy(writer.next, "\0\0\xFF\xFF", 4);
    return writer.next + 4;
}

/// Compresses a block with ISA-L. When ISA-L 2.30 starts with an empty dictionary, its output sometimes depends on the
/// addresses of its buffers. Sharded exports must match byte for byte, so the block's first few bytes are stored
/// uncompressed, and are also set as ISA-L's dictionary.
static uint8_t *write_repeats(Deflater *deflater, uint8_t *bytes, size_t length, uint8_t *out) {
    const uint8_t stored = length < 2 * HISTORY ? (uint8_t)length : HISTORY;
    memcpy(out, (uint8_t[]){0, stored, 0, (uint8_t)~stored, 0xFF}, 5);
    memcpy(out + 5, bytes, stored);
    if (stored == length) return out + 5 + stored;

    struct isal_zstream *stream = &deflater->stream;
    isal_deflate_init(stream);
    stream->level = 1;
    stream->level_buf = deflater->work;
    stream->level_buf_size = sizeof deflater->work;
    stream->flush = SYNC_FLUSH;
    stream->next_in = bytes + stored;
    stream->avail_in = (uint32_t)(length - stored);
    stream->next_out = out + 5 + stored;
    stream->avail_out = (uint32_t)(deflate_bound(length) - 5 - stored);
    const bool is_sound = isal_deflate_set_dict(stream, bytes, stored) == COMP_OK && isal_deflate(stream) == COMP_OK;
    return is_sound && stream->avail_in == 0 && stream->avail_out > 0 ? stream->next_out : NULL;
}

uint8_t *deflate_block(Deflater *deflater, uint8_t *bytes, size_t length, uint8_t *out) {
    if (length >= LEAST_FOR_LITERALS && is_grainy(&deflater->histogram, bytes, length) &&
        isal_create_hufftables(&deflater->code, &deflater->histogram) == 0) {
        uint8_t *end = write_literals(&deflater->code, bytes, length, out);
        if (end) return end;
    }
    return write_repeats(deflater, bytes, length, out);
}
