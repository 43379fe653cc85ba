// A bundle models a span of video as camera poses and the landmarks that are seen from them.
#pragma once

#include "CameraModel.hpp"
#include "Keyframes.hpp"

struct CameraPose {
    Rotation worldFromCamera = Rotation::Identity();
    Vector3 position = Vector3::Zero();
};

/// The positions of one corner in the consecutive frames that it was tracked through.
using Track = std::vector<Corner>;

/// A point in the world, stored as a direction from `origin` and an inverse depth. This form also handles points at
/// infinity, and points whose depth is unknown because the camera is stationary.
struct Landmark {
    const Track *track;
    /// The first and last keyframes in which the landmark is seen, as indices into `Bundle::keyframes`.
    int firstKey, lastKey;
    /// The index in `Bundle::sightings` of the landmark's first sighting. Its later sightings are stored right after
    /// it.
    size_t firstSighting;
    Vector3 origin = Vector3::Zero(), direction = Vector3::UnitZ();
    double inverseDepth = 1;
    /// The root mean square of the landmark's reprojection errors, in pixels.
    double error = 0;
    /// The landmark's weight under the robust loss, from 0 for an outlier to 1 for a perfect fit.
    double weight = 1;

    /// The direction from `position` to the landmark, in the world's axes. It is not normalised.
    Vector3 seenFrom(const Vector3 &position) const { return direction + inverseDepth * (origin - position); }
};

/// A landmark's corner in one keyframe.
struct Sighting {
    Corner *corner;
    Bearing bearing;
};

/// The data that all bundles of one video share.
struct Footage {
    const OdometryInput &input;
    const OdometryOptions &options;
    std::vector<bool> isAttached;
    CameraModel camera;
    /// The current estimate of `FrameLens::change` for each frame.
    std::vector<Vector3> lensChanges;
    /// Whether a stabiliser has been found to move the principal point.
    bool isShifted = false;
    /// For each frame, whether the zoom is constant there at a calibrated level. It is empty until `calibrateZoom` has
    /// run.
    std::vector<bool> isAtZoomLevel = {};
};

struct Bundle {
    const Footage &footage;
    const OdometryOptions &options;
    /// The number of the video frame at which this bundle starts.
    int firstFrame;
    /// The keyframes' frame numbers within the bundle, in ascending order.
    std::vector<int> keyframes;
    /// Both arrays have one element for each frame. The poses between keyframes are set only by `resectFrames`.
    std::vector<CameraPose> poses;
    std::vector<FrameLens> lenses;
    std::vector<Track> tracks;
    std::vector<Landmark> landmarks;
    std::vector<Sighting> sightings;
    /// For each keyframe, the median reprojection error of its landmarks, in pixels.
    std::vector<double> noises;
    /// The inverse depth of a typical landmark.
    double usualInverseDepth = 1;
    /// Whether any wobble (vibration during a frame's readout) has been measured and stored in `lenses`.
    bool wobbles = false;
    /// The standard deviation of the gyroscope's turn between keyframes, in radians. It is infinite without a
    /// gyroscope.
    double gyroscopeDeviation = INFINITY;

    Bundle(const Footage &footage, const Span &span);
    /// A bundle cannot be copied, because its landmarks and sightings point into `tracks`.
    Bundle(const Bundle &) = delete;

    int keyCount() const { return int(keyframes.size()); }
    bool cameraTravels() const { return footage.input.travel != CameraTravelNever; }
    double time(int frame) const { return footage.input.video.times[firstFrame + frame]; }
    /// The seconds from the previous keyframe to this one.
    double interval(int key) const { return std::max(time(keyframes[key]) - time(keyframes[key - 1]), tiny); }
    CameraPose &keyPose(int key) { return poses[keyframes[key]]; }
    const CameraPose &keyPose(int key) const { return poses[keyframes[key]]; }
    const Bearing &bearing(const Landmark &landmark, int key) const {
        return sightings[landmark.firstSighting + size_t(key - landmark.firstKey)].bearing;
    }
    Bearing bearing(const Corner &corner) const { return footage.camera.bearing(corner, lenses[corner.frame]); }

    /// The rotation previousFromCurrent that the gyroscope measured from the previous keyframe to keyframe `key`.
    /// Without a gyroscope, the result is the identity.
    Rotation gyroscopeTurn(int key) const;

    /// The estimate of `FrameLens::change` from before this bundle was adjusted.
    const Vector3 &believedLens(int frame) const { return footage.lensChanges[firstFrame + frame]; }

    /// Whether the bundle has enough inliers, with small enough errors, to estimate the lens.
    bool showsLens() const;

    /// The camera's angular velocity in its own axes, and its linear velocity in the world's axes, at a frame. If the
    /// frames wobble, both are averaged over enough time to remove the vibration.
    std::pair<Vector3, Vector3> velocities(int frame) const;

    /// Recomputes the sightings' bearings. Call it after the camera model or `lenses` have changed.
    void updateBearings();
};
