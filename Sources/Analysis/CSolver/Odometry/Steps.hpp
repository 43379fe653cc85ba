// Converts a solved bundle to each frame's motion and its uncertainty.
#pragma once

#include "Bundle.hpp"

/// Returns one step for each of the bundle's frames. The first step has no motion; only its lens fields are set.
std::vector<CameraStep> stepsOf(const Bundle &bundle);

/// Triangulates the corners that are stationary and have a reliable depth. The points are sorted by frame. `steps` must
/// come from the same bundle.
std::vector<ScenePoint> scenePointsOf(const Bundle &bundle, const std::vector<CameraStep> &steps);
