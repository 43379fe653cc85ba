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

/// Calibrates the focal length wherever the zoom is constant, and rescales `footage.lensChanges` to match. This is
/// needed because zooming looks much like driving forward, so the frames during a zoom give its size only roughly.
void calibrateZoom(Footage &footage, const std::vector<Keyframe> &keyframes, WorkPool pool);
