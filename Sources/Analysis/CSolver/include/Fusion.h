// Fusion: the odometry is checked against the logs, and then bent and scaled onto them.
#pragma once

#include "Odometry.h"

#ifdef __cplusplus
extern "C" {
#endif

/// What the logs say of one frame.
typedef struct {
    /// Seconds on the logs' clock, rising.
    double time;
    /// False for a frame that only carries the path through a pause in the video, or past its ends.
    bool is_filmed;
    /// Whether the rider's log covers it. If not, `position` is the nearest that is known.
    bool has_position;
    /// On the log's smoothed track, in metres. The height is zero without altitudes.
    Triple position;
    /// The rotation vector of worldFromCamera, with the stated mounting.
    Triple attitude;
    /// The camera's metres over the ground. It changes only for a drone that logs it.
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
    /// They tell only where it moves.
    HeadingSourceCourse,
    /// They give one direction, which is the first frame's.
    HeadingSourceFixed,
} HeadingSource;

typedef enum __attribute__((enum_extensibility(closed))) {
    /// The logs' pitch and roll are only taken as level.
    TiltSourceNone,
    /// They were measured by the camera's own sensors.
    TiltSourceCamera,
    /// They were measured on the vehicle, on which the camera may sit at any angle.
    TiltSourceVehicle,
} TiltSource;

typedef struct {
    ptrdiff_t frame_count, fix_count, point_count;
    /// One of each for each frame. There must be two frames or more.
    const CameraStep *steps;
    const LoggedFrame *frames;
    /// Null, or as in `OdometryInput`. Those that lead into or out of an unfilmed frame are not read.
    const Triple *gyroscope_turns;
    /// In order of time. There are none for a camera that stays in one place.
    const LoggedFix *fixes;
    const ScenePoint *points;
    HeadingSource heading;
    TiltSource tilt;
    /// Whether the camera flies, and so keeps no one height over a road.
    bool flies;
    /// Whether "level" must follow the road and not gravity, as cars on flat ground need.
    bool levels_to_road;
    /// The standard deviation of the logarithm of `LoggedFrame::height`.
    double height_deviation;
    /// The same for the focal length that the steps were solved with. It is zero for one that the user has stated.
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
    /// Whether the picture, and not the logs, tells how the camera turned on its way here.
    Verdict verdict;
} SolvedFrame;

typedef struct {
    /// Whether the last fit reached a minimum within its iterations.
    bool converged;
    /// Whether the camera is held steady against its travel. If so, `mounting` is the rotation vector that leads from
    /// the logged attitude to the camera's usual one, in the camera's axes.
    bool has_mounting;
    Triple mounting;
    /// The camera's metres over the road, and the standard deviation of their logarithm. That is infinite if the road
    /// was not seen.
    double height, height_deviation;
    /// The focal length that the logs call for, over the one that the steps were solved with, and the standard
    /// deviation of its logarithm. Only the turns are corrected for it if the user has stated the lens.
    double focal_factor, focal_deviation;
    /// The standard deviation of the receiver's slow error along each axis, in metres.
    double wander;
} FusionReport;

/// Writes a solved frame for each frame.
FusionReport solve_fusion(FusionInput input, SolvedFrame *solved);

#ifdef __cplusplus
}
#endif
