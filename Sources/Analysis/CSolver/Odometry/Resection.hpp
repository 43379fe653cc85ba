// Solves the poses of the frames between keyframes.
#pragma once

#include "Adjustment.hpp"

/// Fits the pose of every frame that is not a keyframe to the landmarks. The bundle must already be adjusted.
void resectFrames(Bundle &bundle, LensFreedom freedom);

/// A landmark's corner in any frame.
struct Observation {
    const Landmark *landmark;
    Corner *corner;
};

/// Returns, for each frame, the observations of the landmarks that are inliers.
std::vector<std::vector<Observation>> observationsByFrame(const Bundle &bundle);
