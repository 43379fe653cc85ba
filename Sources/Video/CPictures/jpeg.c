#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>

#include <jpeglib.h>

#include "CPictures.h"

// Replaces libjpeg's default error handler, which would end the process.
static void leave(j_common_ptr codec) { longjmp(*(jmp_buf *)codec->client_data, 1); }

uint8_t *pix_encode_jpeg(const uint8_t *rgba, int width, int height, int quality, const uint8_t *exif,
                         size_t exif_length, size_t *length) {
    jmp_buf exit_point;
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct codec = {.err = jpeg_std_error(&errors), .client_data = &exit_point};
    errors.error_exit = leave;
    unsigned char *file = NULL;
    unsigned long size = 0;
    if (setjmp(exit_point)) {
        jpeg_destroy_compress(&codec);
        return NULL;
    }
    jpeg_create_compress(&codec);
    jpeg_mem_dest(&codec, &file, &size);
    codec.image_width = width;
    codec.image_height = height;
    codec.input_components = 4;
    codec.in_color_space = JCS_EXT_RGBX;
    jpeg_set_defaults(&codec);
    jpeg_set_quality(&codec, quality, TRUE);
    // The EXIF and JFIF headers must each come first in a file, so only one of them is written.
    codec.write_JFIF_header = !exif;
    jpeg_start_compress(&codec, TRUE);
    if (exif) jpeg_write_marker(&codec, JPEG_APP0 + 1, exif, (unsigned)exif_length);
    while (codec.next_scanline < codec.image_height) {
        JSAMPROW row = (JSAMPROW)rgba + 4 * (size_t)width * codec.next_scanline;
        jpeg_write_scanlines(&codec, &row, 1);
    }
    jpeg_finish_compress(&codec);
    jpeg_destroy_compress(&codec);
    *length = size;
    return file;
}
