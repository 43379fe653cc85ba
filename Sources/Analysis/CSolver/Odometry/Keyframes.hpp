// Which corners and which frames go into the bundles.
#pragma once

#include "Odometry.h"
#include "OdometryOptions.hpp"

inline bool isFullFrame(const TrackedVideo &video, ptrdiff_t frame) {
    return frame % video.full_frame_stride == 0 || frame == video.frame_count - 1;
}

inline Vector2 pixelOf(TrackedPoint point) { return Vector2(point.x, point.y) / double(TrackedPointSteps); }

/// For each of the video's points, whether it stays put while the scene moves. Burnt-in text, reflections in the
/// windscreen and any part of the vehicle that no mask covers do that, and they are no landmarks.
std::vector<bool> findAttachedPoints(const TrackedVideo &video, bool mostlyTravels, const OdometryOptions &options);

/// A frame that is adjusted in a bundle. The frames between keyframes are fitted afterwards.
struct Keyframe {
    int frame;
    /// Whether too few corners lead into it from the keyframe before, as after a cut.
    bool followsBreak;
    /// How far the picture as a whole has shifted since the keyframe before, in pixels. It shows a turn.
    double pan;
};

/// The keyframes of one bundle: two or more, with no break between them.
using Span = std::vector<Keyframe>;

std::vector<Keyframe> chooseKeyframes(const TrackedVideo &video, const std::vector<bool> &isAttached,
                                      const OdometryOptions &options);

/// Cuts the keyframes into spans of about `length`, each of which shares `overlap` keyframes with the next.
std::vector<Span> cutIntoSpans(const std::vector<Keyframe> &keyframes, int length, int overlap);
