#pragma once

#include <expat.h>
#include <zlib.h>

/// zlib's `inflateInit2` is a macro, which Swift cannot call.
int curbside_inflate_init(z_stream *stream, int window_bits);
