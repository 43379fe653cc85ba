// A stretch of video as cameras and the landmarks that they see.
#pragma once

#include <functional>

#include "Projection.hpp"

struct CameraPose {
    Rotation worldFromCamera = Rotation::Identity();
    Vector3 position = Vector3::Zero();
};

/// One corner's pixels, in each frame from `firstFrame` on. Frames are counted from the stretch's first.
struct CornerTrack {
    int firstFrame;
    std::vector<Vector2> pixels;

    int lastFrame() const { return firstFrame + int(pixels.size()) - 1; }
    const Vector2 &at(int frame) const { return pixels[size_t(frame - firstFrame)]; }
};

/// A point in the world, as a direction from `origin` and an inverse distance. So a point at infinity, and any point
/// before a camera that stands, is no special case.
struct Landmark {
    const CornerTrack *track;
    /// The keyframes that see it, by their places in `Bundle::keyframes`.
    int firstKey, lastKey;
    Vector3 origin = Vector3::Zero(), direction = Vector3::UnitZ();
    double nearness = 1, nearnessVariance = 1;
    /// The root mean square of its errors, in pixels, and the say that this leaves it, from 0 to 1.
    double error = 0, weight = 1;

    /// Towards it from a place, in the world's axes. The length means nothing.
    Vector3 seenFrom(const Vector3 &place) const { return direction + nearness * (origin - place); }
};

struct Bundle {
    Projection lens;
    bool cameraTravels;
    /// Seconds, for each frame.
    std::vector<double> times;
    std::vector<int> keyframes;
    /// One for each keyframe.
    std::vector<CameraPose> poses;
    std::vector<CornerTrack> tracks;
    std::vector<Landmark> landmarks;
    /// The error, in pixels, at which a landmark has lost most of its say.
    double tolerance = 1;

    /// `toPixel` turns a tracked pixel into one of `lens`.
    Bundle(const Stretch &stretch, Projection lens, const std::function<Vector2(Vector2)> &toPixel);
    Bundle(const Bundle &) = delete;

    const Vector2 &pixel(const Landmark &landmark, int key) const { return landmark.track->at(keyframes[size_t(key)]); }
};

/// A landmark and its pixel in the frame whose pose is sought.
struct Sighting {
    Landmark *landmark;
    Vector2 pixel;
};

/// Finds one camera's pose from a guess. Landmarks whose distances are unsure count only across their lines of
/// parallax. The position is held to the guess's within about `reach`. Returns the middling error in pixels.
double resect(CameraPose &pose, double reach, const std::vector<Sighting> &sightings, const Projection &lens,
              int rounds);

/// Gives the keyframes and landmarks their first values, one keyframe after another.
void initialise(Bundle &bundle);

/// Adjusts all poses and landmarks together. The lens is held, and `evidence`, if given, tells how it should change.
void adjust(Bundle &bundle, LensEvidence *evidence = nullptr);
