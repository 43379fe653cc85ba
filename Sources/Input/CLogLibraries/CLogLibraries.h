#include <archive.h>
#include <archive_entry.h>
#include <expat.h>
#include <zlib.h>
