// Fusion: the odometry is checked against the logs, and then bent and scaled onto them.
#pragma once

#include "Odometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/// The logged state of the camera in one frame.
typedef struct {
    /// Seconds on the logs' clock, rising.
    double time;
    /// False for a frame that only carries the path through a pause in the video, or past its ends.
    bool is_filmed;
    /// Whether the rider's log covers this frame. If not, `position` is the nearest known position.
    bool has_position;
    /// On the log's smoothed track, in metres. The height is zero without altitudes.
    Triple position;
    /// The rotation vector of worldFromCamera, with the stated mounting.
    Triple attitude;
    /// The camera's height above the ground, in metres. It varies only for a drone that logs its height.
    double height;
} LoggedFrame;

/// One of the receiver's own readings.
typedef struct {
    double time;
    Triple position;
    bool has_altitude;
    /// How many times larger than usual the receiver says that its error is. It is 1 or more.
    double error_factor;
} LoggedFix;

typedef enum __attribute__((enum_extensibility(closed))) {
    /// The logs tell where the rider faces.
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
    /// The gyroscope's turns as in `OdometryInput`, or null. Turns into or out of an unfilmed frame are ignored.
    const Triple *gyroscope_turns;
    /// In order of time. There are none for a camera that stays in one place.
    const LoggedFix *fixes;
    const ScenePoint *points;
    HeadingSource heading;
    TiltSource tilt;
    /// Whether the camera flies, and so has no constant height above a road.
    bool flies;
    /// Whether the road defines the horizontal instead of gravity. This is needed when cars are drawn on flat ground.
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
    /// Metres for each unit of the odometry's lengths. It is zero where the picture shows no travel.
    double scale;
    /// Radians by which a two-wheeler leans to the right. It is zero for any other vehicle.
    double lean;
    /// `VerdictSolved` if the turn into this frame comes from the picture. Otherwise, the reason why the logs were
    /// used.
    Verdict verdict;
} SolvedFrame;

typedef struct {
    /// Whether the last fit reached a minimum within its iterations.
    bool converged;
    /// Whether the camera keeps a fixed angle to its direction of travel. If so, `mounting` is the rotation vector from
    /// the logged attitude to the camera's usual attitude, in the camera's axes.
    bool has_mounting;
    Triple mounting;
    /// The camera's height above the road in metres, and the standard deviation of its logarithm. The deviation is
    /// infinite if the road was not seen.
    double height, height_deviation;
    /// The ratio of the focal length that fits the logs to the odometry's focal length, and the standard deviation of
    /// its logarithm. If the user has stated the lens, this factor corrects only the turns.
    double focal_factor, focal_deviation;
    /// The standard deviation of the receiver's slow error along each axis, in metres.
    double wander;
} FusionReport;

/// Writes a solved frame for each frame.
FusionReport solve_fusion(FusionInput input, SolvedFrame *solved);

#ifdef __cplusplus
}
#endif
