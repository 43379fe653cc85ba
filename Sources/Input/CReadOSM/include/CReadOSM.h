#pragma once

#include <readosm.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/// The first line on which an OpenStreetMap XML file is malformed, or 0 if it is sound or cannot be read.
/// ReadOSM names no line, and crashes on a <tag> without its key or value, or a <member> without its role.
long osmFirstFaultyLine(const char *_Nonnull path);

/// A node or a way. In the stream it is followed by a way's node ids, and then by each tag's key and value, each ended
/// by a zero byte. The last record is neither, and holds ReadOSM's status.
typedef struct {
    bool isWay, isLast;
    int status;
    long long id;
    double latitude, longitude;
    size_t nodeCount, tagBytes;
} OSMRecord;

/// ReadOSM trusts the numbers in a damaged file, and can crash. So it runs in a child process, which writes records to
/// the stream that this returns. The caller closes that, and ends `child`.
FILE *_Nullable osmStartReading(const char *_Nonnull path, pid_t *_Nonnull child);
