// Corner tracking, masks, two-view geometry and calibration files, by OpenCV. No exception leaves these functions.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes OpenCV work on its caller's thread alone. This is a setting of the whole process, so only the program that
/// owns the process may call it. Results are the same either way.
void vision_stop_thread_pool(void);

// MARK: Tracking

enum {
    /// A `TrackedPoint`'s coordinates have this many steps in one pixel.
    TrackedPointSteps = 64,
    /// The longest side, in pixels, of a picture whose coordinates fit into 16 bits.
    TrackedPictureLimit = 1024,
    /// The most points that one tracker gives for one frame.
    TrackedPointLimit = 320,
    /// The `previous` of a point that is new.
    TrackedPointIsNew = 0xFFFF,
};

/// A corner in one frame of the reduced picture. The cache stores these as they lie in memory.
typedef struct {
    uint16_t x, y;
    /// The same corner's index among the points of the last full frame.
    uint16_t previous;
} TrackedPoint;

typedef struct CornerTracker CornerTracker;

CornerTracker *corner_tracker_create(int width, int height);
void corner_tracker_destroy(CornerTracker *tracker);

/// One reduced frame. Its rows have no padding.
typedef struct {
    const uint8_t *grey;
    /// Null, or a picture of the same size that is bright wherever no corner may lie.
    const uint8_t *mask;
    /// The time of the frame, in seconds.
    double time;
    /// In a full frame, every corner is tracked and new corners are found. In other frames only a few are tracked, and
    /// later frames do not build on them. This keeps footage with a high frame rate cheap to track.
    bool is_full;
} TrackerFrame;

/// Follows the corners into the next frame. Writes at most `TrackedPointLimit` points, and returns their number, or -1
/// on failure.
int corner_tracker_advance(CornerTracker *tracker, TrackerFrame frame, TrackedPoint *points);

/// Finds what is attached to the camera, such as a bonnet, in frames that were filmed on the move. The frames lie one
/// after another with no padding. Writes 255 there and 0 elsewhere. Returns false when there is no such thing.
bool find_attached_region(const uint8_t *frames, int count, int width, int height, uint8_t *mask);

// MARK: Odometry

/// Finds the essential matrix that most pairs of points agree with, by RANSAC. Points are x and y on the plane one unit
/// before each camera, and `tolerance` is in the same unit. Writes the two possible rotations, by rows, and the
/// translation: a point P in the first camera's axes is at rotation × P ± translation in the second's. Returns false
/// when there is none.
bool find_essential_motion(const double *first, const double *second, int count, double tolerance, double rotations[18],
                           double translation[3]);

// MARK: Calibration files

/// Reads the numbers under a top-level key of a YAML, XML or JSON document as OpenCV writes them: a matrix, a list or
/// one number. Returns how many there are, which may be more than `capacity`, or -1 if the text cannot be parsed.
int storage_read_numbers(const char *text, const char *key, double *numbers, int capacity);

/// Copies the string under a top-level key, or an empty one.
void storage_read_string(const char *text, const char *key, char *string, int capacity);

#ifdef __cplusplus
}
#endif
