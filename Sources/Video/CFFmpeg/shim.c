#include "CFFmpeg.h"

#include <stdbool.h>
#include <string.h>

static _Thread_local char logged_error[256];
static _Thread_local bool has_logged_error;

static void hold_error(void *context, int level, const char *format, va_list arguments) {
    (void)context;
    if (level > AV_LOG_ERROR || has_logged_error) return;
    vsnprintf(logged_error, sizeof logged_error, format, arguments);
    has_logged_error = true;
}

void cff_capture_log(void) { av_log_set_callback(hold_error); }

const char *cff_take_logged_error(void) {
    const char *text = has_logged_error ? logged_error : NULL;
    has_logged_error = false;
    return text;
}

const uint8_t *cff_side_data(const AVStream *stream, enum AVPacketSideDataType type, size_t *size) {
    *size = 0;
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVPacketSideData *side =
        av_packet_side_data_get(stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, type);
    if (side) *size = side->size;
    return side ? side->data : NULL;
#else
    return av_stream_get_side_data(stream, type, size);
#endif
}

void cff_set_side_data(AVStream *stream, enum AVPacketSideDataType type, const uint8_t *data, size_t size) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    AVPacketSideData *side = av_packet_side_data_new(&stream->codecpar->coded_side_data,
                                                     &stream->codecpar->nb_coded_side_data, type, size, 0);
    uint8_t *copy = side ? side->data : NULL;
#else
    uint8_t *copy = av_stream_new_side_data(stream, type, size);
#endif
    if (copy) memcpy(copy, data, size);
}

enum AVFieldOrder cff_field_order(const AVFrame *frame) {
#ifdef AV_FRAME_FLAG_INTERLACED
    const bool is_interlaced = frame->flags & AV_FRAME_FLAG_INTERLACED;
    const bool is_top_first = frame->flags & AV_FRAME_FLAG_TOP_FIELD_FIRST;
#else
    const bool is_interlaced = frame->interlaced_frame;
    const bool is_top_first = frame->top_field_first;
#endif
    return !is_interlaced ? AV_FIELD_PROGRESSIVE : is_top_first ? AV_FIELD_TT : AV_FIELD_BB;
}

void cff_set_field_order(AVFrame *frame, enum AVFieldOrder order) {
#ifdef AV_FRAME_FLAG_INTERLACED
    frame->flags |= AV_FRAME_FLAG_INTERLACED | (order == AV_FIELD_TT ? AV_FRAME_FLAG_TOP_FIELD_FIRST : 0);
#else
    frame->interlaced_frame = 1;
    frame->top_field_first = order == AV_FIELD_TT;
#endif
}

const int32_t *cff_display_matrix(const AVStream *stream) {
    size_t size;
    const uint8_t *data = cff_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
    return size >= 9 * sizeof(int32_t) ? (const int32_t *)data : NULL;
}

const AVRational *cff_frame_rates(const AVCodec *encoder) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
    const void *rates = NULL;
    avcodec_get_supported_config(NULL, encoder, AV_CODEC_CONFIG_FRAME_RATE, 0, &rates, NULL);
    return rates;
#else
    return encoder->supported_framerates;
#endif
}

const enum AVPixelFormat *cff_pixel_formats(const AVCodec *encoder) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(61, 13, 100)
    const void *formats = NULL;
    avcodec_get_supported_config(NULL, encoder, AV_CODEC_CONFIG_PIX_FORMAT, 0, &formats, NULL);
    return formats;
#else
    return encoder->pix_fmts;
#endif
}
