// What a solved bundle says about each frame, and how sure that is.
#pragma once

#include "Bundle.hpp"

/// One step for each of the bundle's frames. The first holds only that frame's lens.
std::vector<CameraStep> stepsOf(const Bundle &bundle);

/// The corners that are still and well placed, in order of their frames. `steps` are those of the same bundle.
std::vector<ScenePoint> scenePointsOf(const Bundle &bundle, const std::vector<CameraStep> &steps);
