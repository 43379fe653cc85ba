#include <archive.h>
#include <archive_entry.h>
#include <expat.h>
#include <zlib.h>

// Expat 2.9 deprecates these two for forms that older versions lack. Where `long` has 64 bits they are the same.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
static inline unsigned long xmlLineNumber(XML_Parser parser) { return XML_GetCurrentLineNumber(parser); }
static inline long xmlByteIndex(XML_Parser parser) { return XML_GetCurrentByteIndex(parser); }
#pragma clang diagnostic pop
