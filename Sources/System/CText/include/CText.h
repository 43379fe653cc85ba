// Text encodings through ICU, whose functions Swift cannot call because macros add the version to their names.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef enum __attribute__((enum_extensibility(closed))) {
    TextEncodingUTF8 __attribute__((swift_name("utf8"))),
    TextEncodingUTF16LE __attribute__((swift_name("utf16LittleEndian"))),
    TextEncodingUTF16BE __attribute__((swift_name("utf16BigEndian"))),
    TextEncodingWindows1252 __attribute__((swift_name("windows1252")))
} TextEncoding;

/// Detects the encoding of some bytes. Unless ICU is confident of a Unicode encoding, the result is Windows-1252. That
/// includes plain ASCII.
TextEncoding textEncodingOf(const uint8_t *bytes, int32_t count);

struct UConverter *textConverterOpen(TextEncoding encoding);
void textConverterClose(struct UConverter *converter);
/// Converts the next piece to UTF-16, and returns the number of code units. `units` needs room for `count + 2` of them.
size_t textConvert(struct UConverter *converter, const uint8_t *bytes, size_t count, uint16_t *units);
