#pragma once

#include <readosm.h>

/// The first line on which an OpenStreetMap XML file is malformed, or 0 if it is sound or cannot be read.
/// ReadOSM names no line, and crashes on a <tag> without its key or value, or a <member> without its role.
long osmFirstFaultyLine(const char *_Nonnull path);
