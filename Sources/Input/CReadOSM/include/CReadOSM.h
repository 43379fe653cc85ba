#pragma once

#include <readosm.h>
#include <stdbool.h>

/// The first line on which an OpenStreetMap XML file is malformed, or 0 if it is sound or cannot be read.
/// ReadOSM names no line, and crashes on a <tag> without its key or value, or a <member> without its role.
long osmFirstFaultyLine(const char *_Nonnull path);

/// Whether ReadOSM crashes on a PBF file, as it does on some damage. Only a file with uncompressed blocks is tried,
/// in a child process: in any other, zlib's checksum finds the damage first.
bool osmCrashesReader(const char *_Nonnull path);
