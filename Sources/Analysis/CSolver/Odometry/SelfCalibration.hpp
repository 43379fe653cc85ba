#pragma once

#include "Bundle.hpp"

/// Intrinsics with their standard deviations. As a prior, a part whose deviation is zero is held.
struct Estimate {
    IntrinsicsVector values, deviations;
};

/// Finds the intrinsics in the bundles of these keyframes that turn most, and sets them in `footage.camera`. Returns
/// their standard deviations. A part that the picture does not clearly show stays as `stated`.
IntrinsicsVector calibrate(Footage &footage, const std::vector<Keyframe> &keyframes, const Estimate &stated,
                           WorkPool pool);

/// A zoom looks much like driving forward, so its size is only roughly known from the frames in which it happens. This
/// calibrates the focal length wherever the zoom rests, and stretches `footage.lensChanges` to fit.
void calibrateZoom(Footage &footage, const std::vector<Keyframe> &keyframes, WorkPool pool);
