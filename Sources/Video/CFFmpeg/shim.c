#include "CFFmpeg.h"

#include <stdbool.h>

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

const int32_t *cff_display_matrix(const AVStream *stream) {
#if LIBAVCODEC_VERSION_INT >= AV_VERSION_INT(60, 31, 100)
    const AVPacketSideData *side = av_packet_side_data_get(
        stream->codecpar->coded_side_data, stream->codecpar->nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
    const uint8_t *data = side ? side->data : NULL;
    size_t size = side ? side->size : 0;
#else
    size_t size = 0;
    const uint8_t *data = av_stream_get_side_data(stream, AV_PKT_DATA_DISPLAYMATRIX, &size);
#endif
    return size >= 9 * sizeof(int32_t) ? (const int32_t *)data : NULL;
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
