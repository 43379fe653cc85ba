// The frames between keyframes.
#pragma once

#include "Adjustment.hpp"

/// Fits the pose of every frame between an adjusted bundle's keyframes to its landmarks.
void resectFrames(Bundle &bundle, LensFreedom freedom);

/// A landmark's corner in any frame.
struct Observation {
    const Landmark *landmark;
    Corner *corner;
};

/// For each frame, the corners in it that belong to inliers.
std::vector<std::vector<Observation>> observationsByFrame(const Bundle &bundle);
