// Chooses the corners and the frames that the bundles use.
#pragma once

#include "Odometry.h"
#include "OdometryOptions.hpp"

inline bool isFullFrame(const TrackedVideo &video, ptrdiff_t frame) {
    return frame % video.full_frame_stride == 0 || frame == video.frame_count - 1;
}

inline Vector2 pixelOf(TrackedPoint point) { return Vector2(point.x, point.y) / double(TrackedPointSteps); }

/// For each of the video's points, whether it stays still while the scene moves. Such points lie on burnt-in text,
/// windscreen reflections or unmasked parts of the vehicle, and must not be used as landmarks.
std::vector<bool> findAttachedPoints(const TrackedVideo &video, bool mostlyTravels, const OdometryOptions &options);

/// A frame that is adjusted in a bundle. The frames between keyframes are fitted afterwards.
struct Keyframe {
    int frame;
    /// Whether this keyframe shares too few corners with the previous one, as after a cut.
    bool followsBreak;
    /// How far the whole picture has shifted since the previous keyframe, in pixels. It measures how much the camera
    /// turned.
    double pan;
};

/// The keyframes of one bundle: two or more, with no break between them.
using Span = std::vector<Keyframe>;

std::vector<Keyframe> chooseKeyframes(const TrackedVideo &video, const std::vector<bool> &isAttached,
                                      const OdometryOptions &options);

/// Cuts the keyframes into spans of about `length`, each of which shares `overlap` keyframes with the next.
std::vector<Span> cutIntoSpans(const std::vector<Keyframe> &keyframes, int length, int overlap);
