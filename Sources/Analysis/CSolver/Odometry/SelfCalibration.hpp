#pragma once

#include "Bundle.hpp"

/// Intrinsics with their standard deviations. In a prior, a parameter whose deviation is zero is held fixed.
struct Estimate {
    IntrinsicsVector values, deviations;
};

/// Estimates the intrinsics from the bundles that turn most, and stores them in `footage.camera`. Returns their
/// standard deviations. A parameter that the picture does not determine keeps its `stated` value.
IntrinsicsVector calibrate(Footage &footage, const std::vector<Keyframe> &keyframes, const Estimate &stated,
                           WorkPool pool);

/// Calibrates the focal length wherever the zoom is constant, and rescales `footage.lensChanges` to match. Zooming
/// looks much like driving forward, so the amount of zoom can be measured only roughly while it is changing.
void calibrateZoom(Footage &footage, const std::vector<Keyframe> &keyframes, WorkPool pool);
