// Deflate blocks (RFC 1951) for PNG rows. Each stands alone, ends on a whole byte, and is not the stream's last.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct Deflater Deflater;

/// Free it with `free`. NULL when memory runs out.
Deflater *new_deflater(void);

/// The room that `deflate_block` needs.
static inline size_t deflate_bound(size_t length) { return length + length / 8 + 1024; }

/// Returns the end of what it wrote at `out`, or NULL.
uint8_t *deflate_block(Deflater *deflater, uint8_t *bytes, size_t length, uint8_t *out);
