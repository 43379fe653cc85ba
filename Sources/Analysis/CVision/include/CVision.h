// Corner and box tracking, masks, two-view geometry and calibration files, by OpenCV. No exception leaves these
// functions.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Makes OpenCV run only on the calling thread. The setting affects the whole process, so a library must not call this
/// function; only the main program may. The setting does not change any results.
void vision_stop_thread_pool(void);

// MARK: Tracking

enum {
    /// A `TrackedPoint`'s coordinates are fixed-point numbers, with this many units per pixel.
    TrackedPointSteps = 64,
    /// The longest side, in pixels, of a picture whose coordinates fit into 16 bits.
    TrackedPictureLimit = 1024,
    /// The largest number of points that a tracker returns for one frame.
    TrackedPointLimit = 320,
    /// The value of `TrackedPoint::previous` for a corner that first appears in this frame.
    TrackedPointIsNew = 0xFFFF,
};

/// A corner in one frame of the reduced picture. The cache stores this struct's raw bytes.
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
    /// An optional mask of the same size as `grey`. No corners are tracked where it is bright. It may be null.
    const uint8_t *mask;
    /// The time of the frame, in seconds.
    double time;
    /// In a full frame, every corner is tracked and new corners are found. In other frames only a few corners are
    /// tracked, and the results are not used to track later frames. This keeps footage with a high frame rate cheap to
    /// track.
    bool is_full;
} TrackerFrame;

/// Follows the corners into the next frame. Writes at most `TrackedPointLimit` points, and returns their number, or -1
/// on failure.
int corner_tracker_advance(CornerTracker *tracker, TrackerFrame frame, TrackedPoint *points);

/// Finds the part of the picture that is attached to the camera, such as a bonnet. `frames` must have been filmed while
/// moving, and are stored one after another with no padding. Writes 255 to `mask` in the attached region and 0
/// elsewhere. Returns false if no region is found.
bool find_attached_region(const uint8_t *frames, int count, int width, int height, uint8_t *mask);

// MARK: Following boxes

/// A rectangle in pixels, measured from the picture's top left corner. It may reach outside the picture.
typedef struct {
    double left, top, right, bottom;
} BoxEdges;

typedef struct BoxFollower BoxFollower;

/// Prepares to follow boxes through a few grey frames, which are stored one after another with no padding. The frames
/// are copied. Returns null on failure.
BoxFollower *box_follower_create(const uint8_t *frames, int count, int width, int height);
void box_follower_destroy(BoxFollower *follower);

/// Follows what is inside `box` from the first frame towards the last, or from the last towards the first, until it is
/// lost. Writes its box in each frame to `path`, starting with `box` itself, and returns the number of boxes written.
int box_follower_follow(const BoxFollower *follower, BoxEdges box, bool is_backwards, BoxEdges *path);

// MARK: Odometry

/// Uses RANSAC to find the essential matrix that fits the most pairs of points. Each point is an x and a y on the plane
/// one unit in front of its camera, and `tolerance` is in the same unit. Writes the two possible rotations, in
/// row-major order, and the translation. A point P in the first camera's axes is at rotation × P ± translation in the
/// second camera's axes. Returns false if no matrix is found.
bool find_essential_motion(const double *first, const double *second, int count, double tolerance, double rotations[18],
                           double translation[3]);

// MARK: Calibration files

/// Reads the numbers under a top-level key of a YAML, XML or JSON document in OpenCV's format. The value may be a
/// matrix, a list or one number. Returns the count of numbers, which may exceed `capacity`, or -1 if the text cannot be
/// parsed.
int storage_read_numbers(const char *text, const char *key, double *numbers, int capacity);

/// Copies the string under a top-level key into `string`. The result is empty if the key has no string.
void storage_read_string(const char *text, const char *key, char *string, int capacity);

#ifdef __cplusplus
}
#endif
