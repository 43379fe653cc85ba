#pragma once

#include <readosm.h>
#include <stdbool.h>
#include <stdio.h>
#include <sys/types.h>

/// Returns the number of the first malformed line of an OpenStreetMap XML file, or 0 if the file is valid or cannot be
/// opened. This check is needed because ReadOSM reports no line numbers, and crashes on a <tag> without its key or
/// value, or on a <member> without its role.
long osmFirstFaultyLine(const char *_Nonnull path);

/// An OpenStreetMap node or way, as written to the stream. A record is followed by the node ids of a way, and then by
/// each tag's key and value as zero-terminated strings. The last record has `isLast` set, and holds only ReadOSM's
/// status.
typedef struct {
    bool isWay, isLast;
    int status;
    long long id;
    double latitude, longitude;
    size_t nodeCount, tagBytes;
} OSMRecord;

/// Runs ReadOSM in a child process, because it does not validate the numbers in a damaged file and can crash. Returns
/// the stream to which the child writes its records. The caller must close the stream and end the process `child`.
FILE *_Nullable osmStartReading(const char *_Nonnull path, pid_t *_Nonnull child);
