// A span of video as camera poses and the landmarks that they see.
#pragma once

#include "CameraModel.hpp"
#include "Keyframes.hpp"

struct CameraPose {
    Rotation worldFromCamera = Rotation::Identity();
    Vector3 position = Vector3::Zero();
};

/// One corner in each frame that it was followed through, in order.
using Track = std::vector<Corner>;

/// A point in the world, as a direction from `origin` and an inverse depth. So a point at infinity, and any point
/// before a camera that stands, is no special case.
struct Landmark {
    const Track *track;
    /// The keyframes that see it, as indices into `Bundle::keyframes`.
    int firstKey, lastKey;
    /// The index in `Bundle::sightings` of its sighting in `firstKey`. The others follow.
    size_t firstSighting;
    Vector3 origin = Vector3::Zero(), direction = Vector3::UnitZ();
    double inverseDepth = 1;
    /// The root mean square of its reprojection errors, in pixels.
    double error = 0;
    /// Its weight under the robust loss, from 0 for an outlier to 1.
    double weight = 1;

    /// The direction towards it from a position, in the world's axes. The length means nothing.
    Vector3 seenFrom(const Vector3 &position) const { return direction + inverseDepth * (origin - position); }
};

/// A landmark's corner in one keyframe.
struct Sighting {
    Corner *corner;
    Bearing bearing;
};

/// What every bundle of one video has in common.
struct Footage {
    const OdometryInput &input;
    const OdometryOptions &options;
    std::vector<bool> isAttached;
    CameraModel camera;
    /// For each frame, `FrameLens::change` as it is believed so far.
    std::vector<Vector3> lensChanges;
    /// Whether a stabiliser has been found to move the principal point.
    bool isShifted = false;
    /// For each frame, whether the zoom rests there at a level that has been calibrated. It is empty before that.
    std::vector<bool> isAtZoomLevel = {};
};

struct Bundle {
    const Footage &footage;
    const OdometryOptions &options;
    /// The video's number for this bundle's frame 0.
    int firstFrame;
    /// Frame numbers, rising.
    std::vector<int> keyframes;
    /// One of each for each frame. The poses between keyframes are only set by `resectFrames`.
    std::vector<CameraPose> poses;
    std::vector<FrameLens> lenses;
    std::vector<Track> tracks;
    std::vector<Landmark> landmarks;
    std::vector<Sighting> sightings;
    /// For each keyframe, the median reprojection error of its landmarks, in pixels.
    std::vector<double> noises;
    /// The inverse depth of a typical landmark.
    double usualInverseDepth = 1;
    /// Whether the frames' lenses hold any wobble.
    bool wobbles = false;
    /// In radians. It is infinite without a gyroscope.
    double gyroscopeDeviation = INFINITY;

    Bundle(const Footage &footage, const Span &span);
    /// Landmarks and sightings point into `tracks`.
    Bundle(const Bundle &) = delete;

    int keyCount() const { return int(keyframes.size()); }
    bool cameraTravels() const { return footage.input.travel != CameraTravelNever; }
    double time(int frame) const { return footage.input.video.times[firstFrame + frame]; }
    /// The seconds from the keyframe before this one.
    double interval(int key) const { return std::max(time(keyframes[key]) - time(keyframes[key - 1]), tiny); }
    CameraPose &keyPose(int key) { return poses[keyframes[key]]; }
    const CameraPose &keyPose(int key) const { return poses[keyframes[key]]; }
    const Bearing &bearing(const Landmark &landmark, int key) const {
        return sightings[landmark.firstSighting + size_t(key - landmark.firstKey)].bearing;
    }
    Bearing bearing(const Corner &corner) const { return footage.camera.bearing(corner, lenses[corner.frame]); }

    /// previousFromCurrent for a keyframe and the one before, by the gyroscope. It is the identity without one.
    Rotation gyroscopeTurn(int key) const;

    /// `FrameLens::change` as it was believed before this bundle was adjusted.
    const Vector3 &believedLens(int frame) const { return footage.lensChanges[firstFrame + frame]; }

    /// Whether it has enough inliers, which fit well enough, to say anything about the lens.
    bool showsLens() const;

    /// The camera's turn in its own axes and its travel in the world's, for each second, around a frame. Where the
    /// frames wobble, these are averaged over enough time to leave the vibration out.
    std::pair<Vector3, Vector3> velocities(int frame) const;

    /// Call it after the camera model or `lenses` have changed.
    void updateBearings();
};
