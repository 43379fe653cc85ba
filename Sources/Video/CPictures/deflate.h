// Writes Deflate blocks (RFC 1951) for PNG rows. Each block is independent of the others, ends on a byte boundary, and
// is not marked as the stream's final block.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Deflater Deflater;

/// Returns a compressor that the caller must `free`, or NULL if memory runs out.
Deflater *new_deflater(void);

/// The size of the output buffer that `deflate_block` needs for `length` bytes of input.
static inline size_t deflate_bound(size_t length) { return length + length / 8 + 1024; }

/// Compresses `bytes` into `out`. Returns the end of the output, or NULL on failure.
uint8_t *deflate_block(Deflater *deflater, uint8_t *bytes, size_t length, uint8_t *out);
