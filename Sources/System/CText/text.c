#include <string.h>
#include <unicode/ucnv.h>
#include <unicode/ucsdet.h>

#include "CText.h"

/// ICU's names, in the order of `TextEncoding`.
static const char *const names[] = {"UTF-8", "UTF-16LE", "UTF-16BE", "windows-1252"};

TextEncoding textEncodingOf(const uint8_t *bytes, int32_t count) {
    UErrorCode status = U_ZERO_ERROR;
    UCharsetDetector *detector = ucsdet_open(&status);
    ucsdet_setText(detector, (const char *)bytes, count, &status);
    int32_t found = 0;
    const UCharsetMatch **matches = ucsdet_detectAll(detector, &found, &status);
    // Only ICU's Unicode matches are trusted. It detects other encodings from the letter frequencies of prose, which
    // gives random answers for a table of numbers.
    TextEncoding encoding = TextEncodingWindows1252;
    for (int32_t index = found - 1; index >= 0; index--)
        for (TextEncoding unicode = TextEncodingUTF8; unicode < TextEncodingWindows1252; unicode++)
            if (ucsdet_getConfidence(matches[index], &status) >= 80 &&
                strcmp(ucsdet_getName(matches[index], &status), names[unicode]) == 0)
                encoding = unicode;
    ucsdet_close(detector);
    return encoding;
}

UConverter *textConverterOpen(TextEncoding encoding) { return ucnv_open(names[encoding], &(UErrorCode){U_ZERO_ERROR}); }

void textConverterClose(UConverter *converter) { ucnv_close(converter); }

size_t textConvert(UConverter *converter, const uint8_t *bytes, size_t count, uint16_t *units) {
    const char *source = (const char *)bytes;
    UChar *end = units;
    ucnv_toUnicode(converter, &end, units + count + 2, &source, source + count, NULL, false, &(UErrorCode){U_ZERO_ERROR});
    return end - units;
}
