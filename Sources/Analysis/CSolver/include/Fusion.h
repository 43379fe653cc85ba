// Fusion: the odometry is checked against the logs, and then bent and scaled onto them.
#pragma once

#include "Odometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The logged state of the camera in one frame.
typedef struct {
    /// The frame's time on the logs' clock, in seconds. The times must increase from frame to frame.
    double time;
    /// False for an extra frame that has no picture. Such frames continue the path through a pause in the video, or
    /// past the video's ends.
    bool is_filmed;
    /// Whether the rider's log covers this frame. If not, `position` is the nearest known position.
    bool has_position;
    /// The position on the log's smoothed track, in metres. Its height is zero if the log has no altitudes.
    Triple position;
    /// The camera's attitude, assuming the mounting that the user stated. It is the rotation vector of worldFromCamera.
    Triple attitude;
    /// The camera's height above the ground, in metres. It varies only for a drone that logs its height.
    double height;
} LoggedFrame;

/// One position reading from the GPS receiver, without smoothing.
typedef struct {
    double time;
    Triple position;
    bool has_altitude;
    /// The error that the receiver reports for this fix, divided by its usual error. The value is at least 1.
    double error_factor;
} LoggedFix;

typedef enum __attribute__((enum_extensibility(closed))) {
    /// The logs record the direction in which the rider faces.
    HeadingSourceMeasured,
    /// The logs give only the direction in which the rider moves.
    HeadingSourceCourse,
    /// The logs give a single heading, which applies to the first frame.
    HeadingSourceFixed,
} HeadingSource;

typedef enum __attribute__((enum_extensibility(closed))) {
    /// Pitch and roll were not measured, and are assumed to be level.
    TiltSourceNone,
    /// Pitch and roll were measured by the camera's own sensors.
    TiltSourceCamera,
    /// Pitch and roll were measured on the vehicle. The camera may be mounted on it at any angle.
    TiltSourceVehicle,
} TiltSource;

typedef struct {
    ptrdiff_t frame_count, fix_count, point_count;
    /// Both arrays have one element for each frame. There must be at least two frames.
    const CameraStep *steps;
    const LoggedFrame *frames;
    /// The gyroscope's turns, as in `OdometryInput`, or null without a gyroscope. A turn is ignored unless both of its
    /// frames were filmed.
    const Triple *gyroscope_turns;
    /// The GPS fixes, in order of time. A camera that stays in one place has no fixes.
    const LoggedFix *fixes;
    const ScenePoint *points;
    HeadingSource heading;
    TiltSource tilt;
    /// Whether the camera flies, and so has no constant height above a road.
    bool flies;
    /// Whether the solve treats the road as horizontal, even on a hill. This is needed when cars are drawn on flat
    /// ground.
    bool levels_to_road;
    /// The standard deviation of the logarithm of `LoggedFrame::height`.
    double height_deviation;
    /// The standard deviation of the logarithm of the odometry's focal length. It is zero if the user has stated the
    /// lens.
    double focal_deviation;
} FusionInput;

typedef struct {
    Triple position;
    /// The rotation vector of worldFromCamera.
    Triple attitude;
    /// The length in metres of one unit of the odometry. It is zero where no travel was measured in the picture.
    double scale;
    /// The angle by which a two-wheeler leans to the right, in radians. It is zero for any other vehicle.
    double lean;
    /// This is `VerdictSolved` if the turn into this frame was measured in the picture. Any other value is the reason
    /// why the turn was taken from the logs.
    Verdict verdict;
} SolvedFrame;

typedef struct {
    /// Whether the last fit converged before it reached its iteration limit.
    bool converged;
    /// Whether the camera keeps a fixed angle to its direction of travel. If so, `mounting` is the rotation vector from
    /// the logged attitude to the camera's usual attitude, in the camera's axes.
    bool has_mounting;
    Triple mounting;
    /// The camera's height above the road in metres, and the standard deviation of its logarithm. The deviation is
    /// infinite if the road was not seen.
    double height, height_deviation;
    /// `focal_factor` is the focal length that fits the logs, divided by the odometry's focal length. `focal_deviation`
    /// is the standard deviation of the factor's logarithm. If the user has stated the lens, the factor is applied only
    /// to the turns.
    double focal_factor, focal_deviation;
    /// The standard deviation of the receiver's slow error along each axis, in metres.
    double wander;
} FusionReport;

/// Fits the camera's path to the odometry and the logs. Writes one element of `solved` for each input frame.
FusionReport solve_fusion(FusionInput input, SolvedFrame *solved);

#ifdef __cplusplus
}
#endif
