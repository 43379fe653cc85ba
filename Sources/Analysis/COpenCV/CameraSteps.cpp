// Walks through the frames, and fits each against a key frame a little way back. Over that baseline parallax and slow
// traffic stand clear of the noise, and errors add up once a leg rather than once a frame.
#include <optional>

#include "COpenCV.h"
#include "Quantile.hpp"
#include "TwoViews.hpp"

using cv::Matx33d;
using cv::Vec3d;

namespace {

constexpr double legSeconds = 0.3;
/// A leg goes on until the picture has moved this many pixels, so a camera at rest does not drift.
constexpr double legFlow = 2;
/// Less than this many pixels is noise.
constexpr double stillFlow = 0.25;
/// The fewest features that tell a motion.
constexpr double leastSupport = 10;
/// Features that agree no better than this many pixels may have matched by chance.
constexpr double chanceNoise = 0.6;
constexpr double newTrust = 0.4, leastTrust = 0.05;

Vec3d rayThrough(const RayGrid &lens, TrackedPoint point) {
    const double x = point.x / (lens.spacing * TrackedPointSteps), y = point.y / (lens.spacing * TrackedPointSteps);
    const int column = std::min(int(x), lens.columns - 2), row = std::min(int(y), lens.rows - 2);
    const auto along = [&](int line) {
        const double *left = lens.rays + 3 * (line * lens.columns + column);
        return Vec3d(left) * (column + 1 - x) + Vec3d(left + 3) * (x - column);
    };
    return cv::normalize(along(row) * (row + 1 - y) + along(row + 1) * (y - row));
}

struct Feature {
    Vec3d ray;
    /// Its ray in the key frame, if it was seen there.
    std::optional<Vec3d> keyRay;
    double trust;
    bool isAttached;
};

class Odometer {
public:
    Odometer(TrackedVideo video, const bool *attached, RayGrid lens, bool mayTravel, CameraStep *steps)
        : video(video), attached(attached), lens(lens), mayTravel(mayTravel), steps(steps) {}

    void run(ptrdiff_t first, ptrdiff_t last) {
        read(first);
        beginLeg(first);
        for (ptrdiff_t frame = first + 1; frame <= last; frame++) {
            steps[frame] = {};
            // Too few of the key frame's features may be left, so see before moving on.
            if (key < frame - 1 && survivors(frame) < std::max(2 * leastSupport, 0.5 * keyCount)) endLeg(frame - 1);
            const bool mayBeCut = survivors(frame) < 0.35 * keyCount;
            read(frame);
            if (!fit(frame, mayBeCut)) {
                turn = Matx33d::eye();
                beginLeg(frame);
            } else if (frame == last || (video.times[frame] - video.times[key] >= legSeconds && flow > legFlow)) {
                endLeg(frame);
            }
        }
    }

private:
    void read(ptrdiff_t frame) {
        std::vector<Feature> next;
        for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
            const TrackedPoint point = video.points[i];
            const bool isNew = point.previous >= features.size();
            next.push_back(isNew ? Feature{{}, std::nullopt, newTrust, attached[i]} : features[point.previous]);
            next.back().ray = rayThrough(lens, point);
        }
        features = std::move(next);
    }

    int survivors(ptrdiff_t frame) const {
        int count = 0;
        for (ptrdiff_t i = video.starts[frame]; i < video.starts[frame + 1]; i++) {
            const size_t previous = video.points[i].previous;
            count += previous < features.size() && features[previous].keyRay.has_value();
        }
        return count;
    }

    bool fit(ptrdiff_t frame, bool mayBeCut) {
        std::vector<Match> matches;
        std::vector<double> flows;
        for (const Feature &feature : features) {
            if (!feature.keyRay) continue;
            matches.push_back({*feature.keyRay, feature.ray, feature.trust});
            flows.push_back(cv::norm(*feature.keyRay - feature.ray) / lens.pixel_angle);
        }
        const Motion before = leg.motion;
        leg = fitTwoViews(matches, {before.rotation * turn, before.travel}, lens.pixel_angle, leg.noise, mayTravel);
        // After a cut a few features match by chance. Unlike those that outlast a jolt, they do not agree closely.
        const double share = mayBeCut ? 0.6 : 0.25;
        const bool isSupported = leg.support >= std::max({leastSupport, share * double(matches.size()), 0.15 * keyCount}) &&
                                 (!mayBeCut || leg.noise < chanceNoise);
        if (!isSupported || !std::isfinite(cv::trace(leg.motion.rotation) + leg.rotationVariance)) {
            leg = {};
            leg.motion = before;
            return false;
        }
        flow = quantile(flows, 0.5);
        // By way of its vector, or rounding errors would feed back through the guesses and grow.
        const Vec3d vector = vectorFromRotation(before.rotation.t() * leg.motion.rotation);
        turn = rotationFromVector(vector);

        size_t index = 0;
        for (Feature &feature : features) {
            if (!feature.keyRay) continue;
            feature.trust = std::max(leastTrust, 0.7 * feature.trust + 0.3 * leg.belonging[index++]);
        }
        steps[frame].is_known = true;
        steps[frame].is_still = flow < stillFlow;
        std::copy(vector.val, vector.val + 3, steps[frame].turn);
        return true;
    }

    void endLeg(ptrdiff_t frame) {
        for (ptrdiff_t i = key + 1; i <= frame; i++) steps[i].variance = leg.rotationVariance / double(frame - key);
        if (std::isfinite(leg.travelDeviation)) {
            const Vec3d travel = leg.motion.rotation.t() * leg.motion.travel;
            std::copy(travel.val, travel.val + 3, steps[frame].travel);
            steps[frame].travel_deviation = leg.travelDeviation;
            steps[frame].leg_frames = int(frame - key);
        }
        beginLeg(frame);
    }

    /// The direction of travel stays as the next guess, because it is nearly fixed in a car's own axes.
    void beginLeg(ptrdiff_t frame) {
        key = frame;
        keyCount = 0;
        leg.motion.rotation = Matx33d::eye();
        for (Feature &feature : features) {
            if (feature.isAttached) continue;
            feature.keyRay = feature.ray;
            keyCount++;
        }
    }

    const TrackedVideo video;
    const bool *const attached;
    const RayGrid lens;
    const bool mayTravel;
    CameraStep *const steps;

    std::vector<Feature> features;
    ptrdiff_t key = 0;
    int keyCount = 0;
    /// From the key frame to the latest.
    TwoViewFit leg;
    /// The median move since the key frame, in pixels.
    double flow = 0;
    /// The latest step, which is the guess at the next.
    Matx33d turn = Matx33d::eye();
};

}  // namespace

void solve_camera_steps(TrackedVideo video, const bool *attached, RayGrid lens, bool camera_travels, ptrdiff_t first,
                        ptrdiff_t last, CameraStep *steps) {
    Odometer(video, attached, lens, camera_travels, steps).run(first, last);
}
