// A chain is the odometry's steps joined end to end. It is cut into links, which are short enough to treat as rigid.
#pragma once

#include "../Shared/Polyline.hpp"
#include "Fusion.h"
#include "FusionOptions.hpp"

/// The part of the video from one frame to a later one.
struct Link {
    /// The source of the link's travel. `none` means that the camera is stationary according to the picture.
    enum class Travel { picture, none, logs };

    size_t first, last;
    double duration;
    /// Whether the picture is trusted in this link. If not, the link's turn and travel come from the logs.
    Verdict verdict;
    Travel travel;
    /// The logged speed, in metres a second.
    double speed;
    /// The variances of the link's steps, as defined in `CameraStep`. `directionVariance` is the mean over the steps,
    /// and the other two are sums.
    double turnVariance = 0, directionVariance = 0, scaleVariance = 0;

    bool isSolved() const { return verdict == VerdictSolved; }
    bool showsTravel() const { return travel == Travel::picture; }
    size_t middle() const { return (first + last) / 2; }
    /// The logged distance, in metres.
    double length() const { return speed * duration; }

    void reject(Verdict reason) {
        verdict = reason;
        travel = Travel::logs;
    }
};

/// How the camera sits on its vehicle.
struct Mounting {
    /// The rotation from the logged attitude to the camera's usual attitude, in the camera's axes.
    Rotation rotation = Rotation::Identity();
    /// Whether the camera keeps a fixed angle to its direction of travel. This is true of a camera mounted on a car,
    /// and false of a handheld camera that pans.
    bool isRigid = false;
    /// The vehicle's lean as a share of the lean that would balance it in a bend: about 1 for a motorbike, and 0 for a
    /// car.
    double leanShare = 0;
};

struct Chain {
    const FusionInput &input;
    const FusionOptions &options;
    std::vector<Link> links;
    Mounting mounting;
    /// The rotation chainFromCamera for each frame. Where the picture is not used, the turns come from the logs.
    std::vector<Rotation> attitudes;
    /// The camera's position in each frame, in the chain's axes and unit of length, which both drift.
    Polyline path;

    Chain(const FusionInput &input, const FusionOptions &options);

    /// Works out `attitudes` and `path`. Call it again after a link's verdict or the mounting has changed.
    void sumSteps();

    double time(size_t frame) const { return input.frames[frame].time; }
    Vector3 logged(size_t frame) const { return vector(input.frames[frame].position); }
    Vector3 loggedTravel(const Link &link) const { return logged(link.last) - logged(link.first); }
    /// The logged travel between two frames, for use where travel could not be measured in the picture. The vertical
    /// part is kept only for a drone, or for a vehicle that logs its attitude. For other logs it is zero, because noise
    /// in the GPS altitude would make the road bob up and down.
    Vector3 gapTravel(size_t from, size_t to) const {
        const Vector3 travel = logged(to) - logged(from);
        return {travel.x(), travel.y(), trustsAltitude() ? travel.z() : 0};
    }
    bool trustsAltitude() const { return input.flies || input.tilt == TiltSourceVehicle; }
    /// Whether a gyroscope measured the turn into a frame.
    bool hasGyroscope(size_t frame) const {
        return input.gyroscope_turns && input.frames[frame - 1].is_filmed && input.frames[frame].is_filmed;
    }
    /// The rotation previousFromCurrent for a frame, without using the picture. It comes from the gyroscope if one
    /// covers the frame. Otherwise it comes from the logged attitude and the mounting.
    Rotation loggedTurn(size_t frame) const {
        return hasGyroscope(frame) ? rotation(vector(input.gyroscope_turns[frame]))
                                   : expected(frame - 1).conjugate() * expected(frame);
    }
    /// The rotation vector, in the world, of the lean that would balance a two-wheeler in a frame.
    const Vector3 &balancingLean(size_t frame) const { return leans[frame]; }
    /// The rotation worldFromCamera that the logs and the mounting predict for a frame.
    Rotation expected(size_t frame) const {
        return rotation(mounting.leanShare * leans[frame]) * rotation(vector(input.frames[frame].attitude)) *
               mounting.rotation;
    }
    /// The up direction in the camera's axes, according to the logs and the mounting.
    Vector3 expectedUp(size_t frame) const { return expected(frame).conjugate() * Vector3::UnitZ(); }
    /// `turn` returns the rotation vector between two frames. `travel` returns the translation, in the axes of `from`.
    Vector3 turn(size_t from, size_t to) const { return rotationVector(attitudes[from].conjugate() * attitudes[to]); }
    Vector3 travel(size_t from, size_t to) const {
        return attitudes[from].conjugate() * (path.points[to] - path.points[from]);
    }
    /// The unit direction of a link's travel, in the axes of its middle frame.
    Vector3 direction(const Link &link) const {
        return attitudes[link.middle()].conjugate() * (path.points[link.last] - path.points[link.first]).normalized();
    }
    /// The index of the link that leads into a frame.
    size_t linkAt(size_t frame) const;

private:
    void cutIntoLinks();
    void findLeans();
    /// Interpolates the turn into a frame of a short gap from the rates of turn on either side. Returns false if the
    /// gap is too long, the camera is not rigidly mounted, or there is a gyroscope.
    bool coast(size_t link, size_t frame, Rotation &turn) const;

    std::vector<Vector3> leans;
};

/// The angle from `from` to `to`, anticlockwise about `up`, after projecting both onto the plane perpendicular to `up`.
inline double angleAbout(const Vector3 &up, const Vector3 &from, const Vector3 &to) {
    return std::atan2(from.cross(to).dot(up), from.dot(to) - from.dot(up) * to.dot(up));
}
