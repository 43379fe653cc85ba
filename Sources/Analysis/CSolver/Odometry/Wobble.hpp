// Corrects wobble, which is vibration within one frame. A rolling shutter reads each scan line at a different time, so
// a shaking camera bends the picture.
#pragma once

#include "Adjustment.hpp"

/// Fits the poses of the frames between an adjusted bundle's keyframes. If the frames wobble, the wobble is measured
/// and corrected, and the bundle is adjusted again.
void removeWobble(Bundle &bundle, LensFreedom freedom);
