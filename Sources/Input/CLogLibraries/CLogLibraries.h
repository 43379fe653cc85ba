#include <archive.h>
#include <archive_entry.h>
#include <expat.h>
#include <zlib.h>

// Expat 2.9 deprecates the two functions wrapped below, but older versions lack their replacements. Where `long` has 64
// bits, the old and the new functions give the same results.
#pragma clang diagnostic push
#pragma clang diagnostic ignored "-Wdeprecated-declarations"
static inline unsigned long xmlLineNumber(XML_Parser parser) { return XML_GetCurrentLineNumber(parser); }
static inline long xmlByteIndex(XML_Parser parser) { return XML_GetCurrentByteIndex(parser); }
#pragma clang diagnostic pop
