#include <libexif/exif-data.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "CPictures.h"

static ExifEntry *find(ExifData *data, ExifIfd ifd, int tag) {
    ExifEntry *entry = exif_content_get_entry(data->ifd[ifd], (ExifTag)tag);
    return entry && entry->data ? entry : NULL;
}

static void read_text(ExifData *data, ExifIfd ifd, int tag, char *text, size_t room) {
    ExifEntry *entry = find(data, ifd, tag);
    if (entry) memcpy(text, entry->data, entry->size < room ? entry->size : room - 1);
}

static double read_number(ExifData *data, ExifIfd ifd, int tag, size_t position) {
    ExifEntry *entry = find(data, ifd, tag);
    size_t size = entry ? exif_format_get_size(entry->format) : 0;
    if (!entry || (position + 1) * size > entry->size) return NAN;
    const unsigned char *bytes = entry->data + position * size;
    ExifByteOrder order = exif_data_get_byte_order(data);
    switch (entry->format) {
    case EXIF_FORMAT_BYTE:
    case EXIF_FORMAT_ASCII: return *bytes;
    case EXIF_FORMAT_SHORT: return exif_get_short(bytes, order);
    case EXIF_FORMAT_LONG: return exif_get_long(bytes, order);
    case EXIF_FORMAT_RATIONAL:
    case EXIF_FORMAT_SRATIONAL: {
        ExifRational ratio = exif_get_rational(bytes, order);
        return ratio.denominator ? (double)ratio.numerator / ratio.denominator : NAN;
    }
    default: return NAN;
    }
}

/// Combines a tag's degrees (or hours), minutes and seconds into one number. Some writers leave the last two as 0/0.
static double read_sixtieths(ExifData *data, int tag) {
    return read_number(data, EXIF_IFD_GPS, tag, 0) + fmax(read_number(data, EXIF_IFD_GPS, tag, 1), 0) / 60 +
           fmax(read_number(data, EXIF_IFD_GPS, tag, 2), 0) / 3600;
}

static double sign(ExifData *data, int tag, int negative) {
    return read_number(data, EXIF_IFD_GPS, tag, 0) == negative ? -1 : 1;
}

PixExif pix_read_exif(const uint8_t *bytes, size_t length) {
    PixExif tags = {0};
    tags.gps_seconds = tags.latitude = tags.longitude = tags.altitude = tags.direction = tags.focal_length_35mm = NAN;
    ExifData *data = exif_data_new();
    if (!data) return tags;
    exif_data_unset_option(data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION);
    exif_data_load_data(data, bytes, (unsigned)length);
    double orientation = read_number(data, EXIF_IFD_0, EXIF_TAG_ORIENTATION, 0);
    tags.orientation = orientation <= 8 ? (int)orientation : 0;
    read_text(data, EXIF_IFD_0, EXIF_TAG_MAKE, tags.make, sizeof tags.make);
    read_text(data, EXIF_IFD_0, EXIF_TAG_MODEL, tags.model, sizeof tags.model);
    read_text(data, EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL, tags.time, sizeof tags.time);
    read_text(data, EXIF_IFD_EXIF, EXIF_TAG_SUB_SEC_TIME_ORIGINAL, tags.subseconds, sizeof tags.subseconds);
    read_text(data, EXIF_IFD_EXIF, EXIF_TAG_OFFSET_TIME_ORIGINAL, tags.zone, sizeof tags.zone);
    read_text(data, EXIF_IFD_GPS, EXIF_TAG_GPS_DATE_STAMP, tags.gps_date, sizeof tags.gps_date);
    tags.gps_seconds = 3600 * read_sixtieths(data, EXIF_TAG_GPS_TIME_STAMP);
    tags.latitude = sign(data, EXIF_TAG_GPS_LATITUDE_REF, 'S') * read_sixtieths(data, EXIF_TAG_GPS_LATITUDE);
    tags.longitude = sign(data, EXIF_TAG_GPS_LONGITUDE_REF, 'W') * read_sixtieths(data, EXIF_TAG_GPS_LONGITUDE);
    tags.altitude = sign(data, EXIF_TAG_GPS_ALTITUDE_REF, 1) * read_number(data, EXIF_IFD_GPS, EXIF_TAG_GPS_ALTITUDE, 0);
    tags.direction = read_number(data, EXIF_IFD_GPS, EXIF_TAG_GPS_IMG_DIRECTION, 0);
    tags.is_direction_magnetic = read_number(data, EXIF_IFD_GPS, EXIF_TAG_GPS_IMG_DIRECTION_REF, 0) == 'M';
    tags.focal_length_35mm = read_number(data, EXIF_IFD_EXIF, EXIF_TAG_FOCAL_LENGTH_IN_35MM_FILM, 0);
    exif_data_unref(data);
    return tags;
}

static void add(ExifData *data, ExifIfd ifd, int tag, ExifFormat format, const void *bytes, size_t size) {
    ExifEntry *entry = exif_entry_new();
    if (!entry) return;
    if ((entry->data = malloc(size))) {
        memcpy(entry->data, bytes, size);
        entry->tag = (ExifTag)tag;
        entry->format = format;
        entry->size = (unsigned)size;
        entry->components = size / exif_format_get_size(format);
        exif_content_add_entry(data->ifd[ifd], entry);
    }
    exif_entry_unref(entry);
}

static void add_text(ExifData *data, ExifIfd ifd, int tag, const char *text) {
    if (*text) add(data, ifd, tag, EXIF_FORMAT_ASCII, text, strlen(text) + 1);
}

/// Writes `value` as one rational number, or, when `count` is 3, as degrees, minutes and seconds.
static void add_gps_number(ExifData *data, int tag, double value, int count) {
    enum { PARTS = 10000 };
    uint8_t bytes[3 * 8];
    uint64_t rest = (uint64_t)llround(fabs(value) * PARTS * (count == 3 ? 3600 : 1));
    for (int place = count - 1; place >= 0; place--) {
        ExifLong denominator = place == count - 1 ? PARTS : 1;
        ExifRational ratio = {(ExifLong)(place ? rest % (60 * denominator) : rest), denominator};
        exif_set_rational(bytes + 8 * place, exif_data_get_byte_order(data), ratio);
        rest /= 60 * denominator;
    }
    add(data, EXIF_IFD_GPS, tag, EXIF_FORMAT_RATIONAL, bytes, 8 * (size_t)count);
}

uint8_t *pix_write_exif(const PixExif *tags, size_t *length) {
    ExifData *data = exif_data_new();
    if (!data) return NULL;
    exif_data_set_data_type(data, EXIF_DATA_TYPE_COMPRESSED);
    exif_data_fix(data);
    add_text(data, EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL, tags->time);
    add_text(data, EXIF_IFD_EXIF, EXIF_TAG_SUB_SEC_TIME_ORIGINAL, tags->subseconds);
    add_text(data, EXIF_IFD_EXIF, EXIF_TAG_OFFSET_TIME_ORIGINAL, tags->zone);
    if (isfinite(tags->latitude) && isfinite(tags->longitude)) {
        add(data, EXIF_IFD_GPS, EXIF_TAG_GPS_VERSION_ID, EXIF_FORMAT_BYTE, (uint8_t[]){2, 3, 0, 0}, 4);
        add_text(data, EXIF_IFD_GPS, EXIF_TAG_GPS_LATITUDE_REF, tags->latitude < 0 ? "S" : "N");
        add_gps_number(data, EXIF_TAG_GPS_LATITUDE, tags->latitude, 3);
        add_text(data, EXIF_IFD_GPS, EXIF_TAG_GPS_LONGITUDE_REF, tags->longitude < 0 ? "W" : "E");
        add_gps_number(data, EXIF_TAG_GPS_LONGITUDE, tags->longitude, 3);
        if (isfinite(tags->direction)) {
            add_text(data, EXIF_IFD_GPS, EXIF_TAG_GPS_IMG_DIRECTION_REF, "T");
            add_gps_number(data, EXIF_TAG_GPS_IMG_DIRECTION, tags->direction, 1);
        }
    }
    unsigned char *block = NULL;
    unsigned size = 0;
    exif_data_save_data(data, &block, &size);
    exif_data_unref(data);
    *length = size;
    return block;
}
