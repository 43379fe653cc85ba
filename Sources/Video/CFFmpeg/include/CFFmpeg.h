// FFmpeg's headers, the macros that Swift cannot import, and the calls that differ between its releases.
#pragma once

#include <errno.h>
#include <libavcodec/avcodec.h>
#include <libavformat/avformat.h>
#include <libavutil/audio_fifo.h>
#include <libavutil/cpu.h>
#include <libavutil/hwcontext.h>
#include <libavutil/imgutils.h>
#include <libavutil/opt.h>
#include <libavutil/pixdesc.h>
#include <libavutil/spherical.h>
#include <libavutil/stereo3d.h>
#include <libavutil/timecode.h>
#include <libswresample/swresample.h>
#include <libswscale/swscale.h>

static const int CFF_EOF = AVERROR_EOF;
static const int CFF_AGAIN = AVERROR(EAGAIN);
static const int CFF_INVALID_DATA = AVERROR_INVALIDDATA;
static const int CFF_INPUT_CHANGED = AVERROR_INPUT_CHANGED;
static const int CFF_EXIT = AVERROR_EXIT;
static const int CFF_UNAUTHORIZED = AVERROR_HTTP_UNAUTHORIZED;
static const int CFF_FORBIDDEN = AVERROR_HTTP_FORBIDDEN;
static const int CFF_NO_PROTOCOL = AVERROR_PROTOCOL_NOT_FOUND;
static const int64_t CFF_NO_TIME = INT64_MIN;

/// Stops FFmpeg from printing its log. Each thread's first error is saved for `cff_take_logged_error` to return.
void cff_capture_log(void);

/// The first error that this thread logged since the last call, or NULL. Valid until the thread's next FFmpeg call.
const char *cff_take_logged_error(void);

/// Returns the stream's side data of the given type, or NULL if it has none. Its length is stored in `size`.
const uint8_t *cff_side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t *size);

/// Copies side data into an output stream.
void cff_set_side_data(AVStream *stream, enum AVPacketSideDataType type, const uint8_t *data, size_t size);

/// Returns `AV_FIELD_TT` if the picture's top field comes first, `AV_FIELD_BB` if its bottom field comes first, or
/// `AV_FIELD_PROGRESSIVE` if it is not interlaced.
enum AVFieldOrder cff_field_order(const AVFrame *frame);

/// Marks a picture as interlaced. `order` is `AV_FIELD_TT` for top field first, or `AV_FIELD_BB` for bottom first.
void cff_set_field_order(AVFrame *frame, enum AVFieldOrder order);

/// The stream's 3x3 display matrix, or NULL.
const int32_t *cff_display_matrix(const AVStream *stream);

/// The frame rates that an encoder supports, terminated by 0/0. NULL means that it supports any rate.
const AVRational *cff_frame_rates(const AVCodec *encoder);

/// The pixel formats that an encoder supports, terminated by `AV_PIX_FMT_NONE`. NULL means that they are unknown.
const enum AVPixelFormat *cff_pixel_formats(const AVCodec *encoder);
