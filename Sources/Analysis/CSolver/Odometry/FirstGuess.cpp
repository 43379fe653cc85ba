#include "FirstGuess.hpp"

#include "TwoView.hpp"

namespace {

/// The landmarks that a keyframe shares with the previous one, and their rays in both keyframes.
struct Interval {
    std::vector<Landmark *> landmarks;
    std::vector<RayPair> pairs;
    RelativePose motion;
};

/// Predicts an interval's motion from the known `motion` of a neighbouring interval. The known interval is the earlier
/// of the two if `isForward` is true. `share` is the predicted interval's duration divided by the known interval's.
RelativePose continued(const RelativePose &motion, double share, bool isForward) {
    const Rotation turn = rotation(share * rotationVector(motion.beforeFromAfter));
    // The camera is expected to travel on in the same direction through the world.
    return {turn, isForward ? motion.beforeFromAfter.conjugate() * motion.direction : turn * motion.direction};
}

void findMotions(const Bundle &bundle, std::vector<Interval> &intervals) {
    const OdometryOptions &options = bundle.options;
    const double focal = bundle.footage.camera.focal();
    std::vector<double> trackWeights(bundle.tracks.size(), options.newCornerWeight);
    const auto find = [&](int key, RelativePose expected) {
        Interval &interval = intervals[key];
        interval.motion = expected;
        const auto weightOf = [&](size_t pair) -> double & {
            return trackWeights[size_t(interval.landmarks[pair]->track - bundle.tracks.data())];
        };
        for (size_t i = 0; i < interval.pairs.size(); i++) interval.pairs[i].weight = weightOf(i);
        if (bundle.cameraTravels()) {
            interval.motion = findRelativePose(interval.pairs, expected, focal, options);
        } else {
            interval.motion.beforeFromAfter = findRotation(interval.pairs, expected.beforeFromAfter, focal, options);
        }
        std::vector<Weighted> errors;
        for (const RayPair &pair : interval.pairs) {
            const Vector3 after = interval.motion.beforeFromAfter * pair.after;
            const double error = bundle.cameraTravels()
                                     ? EpipolarOffset(pair.before, after, interval.motion.direction).error()
                                     : (after - pair.before).norm();
            errors.push_back({focal * error, pair.weight});
        }
        const double scale = std::max(options.firstRobustScale * weightedMedian(errors), options.twoViewWorstError);
        for (size_t i = 0; i < errors.size(); i++) {
            weightOf(i) = std::max(robustWeight(errors[i].value, scale), options.outlierWeight);
            interval.landmarks[i]->weight = std::min(interval.landmarks[i]->weight, weightOf(i));
        }
    };
    const auto expectedFrom = [&](int neighbour, int key) {
        const double share = std::min(options.longestExtrapolation, bundle.interval(key) / bundle.interval(neighbour));
        RelativePose expected = continued(intervals[neighbour].motion, share, neighbour < key);
        // Use only the difference between the gyroscope's turns in the two intervals, so that its bias cancels.
        const Vector3 change =
            rotationVector(bundle.gyroscopeTurn(key)) - share * rotationVector(bundle.gyroscopeTurn(neighbour));
        expected.beforeFromAfter *= rotation(change);
        return expected;
    };
    find(1, {bundle.gyroscopeTurn(1)});
    for (int key = 2; key < bundle.keyCount(); key++) find(key, expectedFrom(key - 1, key));
    // Solve the first interval again, now that it has a neighbour to start from.
    if (bundle.keyCount() > 2) find(1, expectedFrom(2, 1));
}

/// The running sums of a least-squares fit of a landmark's inverse depth, from its first ray and its later rays.
struct Triangulation {
    double products = 0, squares = 0;

    void add(const Landmark &landmark, const CameraPose &pose, const Vector3 &ray) {
        const Vector3 seen = pose.worldFromCamera * ray, slope = seen.cross(pose.position - landmark.origin);
        products += seen.cross(landmark.direction).dot(slope);
        squares += slope.squaredNorm();
    }
};

}  // namespace

void makeFirstGuess(Bundle &bundle) {
    const OdometryOptions &options = bundle.options;
    const double focal = bundle.footage.camera.focal();
    std::vector<Interval> intervals(bundle.keyframes.size());
    for (Landmark &landmark : bundle.landmarks) {
        for (int key = landmark.firstKey + 1; key <= landmark.lastKey; key++) {
            intervals[key].landmarks.push_back(&landmark);
            intervals[key].pairs.push_back(
                {bundle.bearing(landmark, key - 1).ray, bundle.bearing(landmark, key).ray, 1});
        }
    }
    findMotions(bundle, intervals);

    // Two views determine the direction of travel but not the distance. The distance is computed from the landmarks
    // that have already been triangulated.
    std::vector<Triangulation> triangulations(bundle.landmarks.size());
    std::vector<double> inverseDepths;
    bundle.keyPose(0) = {};
    double usual = 1;
    for (int key = 1; key < bundle.keyCount(); key++) {
        const Interval &interval = intervals[key];
        const CameraPose &last = bundle.keyPose(key - 1);
        std::vector<Weighted> lengths;
        std::vector<double> parallaxes;
        for (size_t i = 0; i < interval.pairs.size(); i++) {
            Landmark &landmark = *interval.landmarks[i];
            const RayPair &pair = interval.pairs[i];
            if (landmark.firstKey == key - 1) {
                landmark.origin = last.position;
                landmark.direction = last.worldFromCamera * pair.before;
                landmark.inverseDepth = usual;
            }
            const Vector3 after = interval.motion.beforeFromAfter * pair.after;
            const EpipolarOffset offset(pair.before, after, interval.motion.direction);
            // The length of the travel divided by the landmark's distance, from the law of sines.
            const double parallax =
                std::max(offset.along, 0.0) / std::max(after.cross(interval.motion.direction).norm(), degree);
            parallaxes.push_back(parallax);
            const Triangulation &known = triangulations[size_t(&landmark - bundle.landmarks.data())];
            const double pixels = focal * landmark.inverseDepth * std::sqrt(known.squares);
            if (pixels < options.usefulParallax) continue;
            const double distance = landmark.seenFrom(last.position).norm() / landmark.inverseDepth;
            lengths.push_back({parallax * distance, landmark.weight * std::sqrt(pixels)});
        }
        const bool isCarried = int(lengths.size()) >= options.fewestLandmarks;
        const double length = !bundle.cameraTravels() ? 0
                              : isCarried             ? weightedMedian(lengths)
                                                      : median(parallaxes) / usual;
        CameraPose &pose = bundle.keyPose(key);
        pose = {(last.worldFromCamera * interval.motion.beforeFromAfter).normalized(),
                last.position + last.worldFromCamera * interval.motion.direction * length};

        // This prior keeps a landmark with little parallax near the typical inverse depth.
        const double priorWeight = square(options.twoViewScale / focal / usual);
        inverseDepths.clear();
        for (size_t i = 0; i < interval.pairs.size(); i++) {
            Landmark &landmark = *interval.landmarks[i];
            Triangulation &known = triangulations[size_t(&landmark - bundle.landmarks.data())];
            known.add(landmark, pose, interval.pairs[i].after);
            landmark.inverseDepth =
                std::max((known.products + priorWeight * usual) / (known.squares + priorWeight), 0.0);
            inverseDepths.push_back(landmark.inverseDepth);
        }
        usual = std::clamp(quantile(inverseDepths, options.usualDepthQuantile), usual / options.largestDepthChange,
                           usual * options.largestDepthChange);
    }
}
