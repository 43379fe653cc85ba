// The first guess at a stretch: each keyframe's pose from the landmarks so far, and then the landmarks from that pose.
#include "Quantile.hpp"
#include "Slid.hpp"

namespace {

/// How one corner moved between two keyframes, against a motion of the camera. No distance need be known.
struct Epipolar {
    /// Pixels off the line along which a still point can move.
    double error;
    /// The length of the camera's travel over the point's distance.
    double parallax;

    /// The rays and the unit direction of travel are in the world's axes.
    Epipolar(const Vector3 &before, const Vector3 &after, const Vector3 &way, double focal) {
        const Vector3 away = before * before.dot(way) - way, moved = after - before * before.dot(after);
        const double along = std::max(moved.dot(away.normalized()), 0.0);
        error = focal * (moved - along * away.normalized()).norm();
        parallax = along / std::max(after.cross(way).norm(), 0.02);
    }
};

/// A pose that follows from the last one can settle where a turn passes for a sidestep, or traffic for the street, and
/// would then mislead every later one. So where many corners disagree with it, the two frames are also judged afresh by
/// themselves. True if that gave a better pose, and then what was believed of the landmarks is forgotten.
bool findBetterPose(Bundle &bundle, int key, const std::vector<Sighting> &sightings, double usual) {
    const CameraPose &last = bundle.poses[size_t(key - 1)];
    CameraPose &pose = bundle.poses[size_t(key)];
    std::vector<Vector3> before, after;
    std::vector<double> first, second;
    for (const Sighting &each : sightings) {
        const Vector3 from = bundle.lens.ray(bundle.pixel(*each.landmark, key - 1)), to = bundle.lens.ray(each.pixel);
        before.push_back(last.worldFromCamera * from);
        after.push_back(to);
        if (std::min(from.z(), to.z()) < 0.3) continue;
        first.insert(first.end(), {from.x() / from.z(), from.y() / from.z()});
        second.insert(second.end(), {to.x() / to.z(), to.y() / to.z()});
    }
    const auto judged = [&](const CameraPose &trial, size_t i) {
        const Vector3 way = (trial.position - last.position).normalized();
        return Epipolar(before[i], trial.worldFromCamera * after[i], way, bundle.lens.focal);
    };
    // About the share of the corners that are over half a pixel off.
    const auto dissent = [&](const CameraPose &trial) {
        double sum = 0;
        for (size_t i = 0; i < before.size(); i++) sum += 1 - robustWeight(judged(trial, i).error, 0.8);
        return sum / double(before.size());
    };
    double rotations[18], shift[3], least = 0.85 * dissent(pose);
    if (!(least > 0.15) || !find_essential_motion(first.data(), second.data(), int(first.size() / 2),
                                                  0.7 / bundle.lens.focal, rotations, shift)) {
        return false;
    }
    bool isBetter = false;
    // Read by columns, each rotation gives its inverse. The two differ by half a turn, which no camera makes so soon.
    const Matrix3 one(rotations), other(rotations + 9);
    const Rotation turned = (last.worldFromCamera * Rotation(one.trace() > other.trace() ? one : other)).normalized();
    for (const double sign : {-1, 1}) {
        const CameraPose trial{turned, last.position + turned * Vector3(shift) * sign};
        if (const double cost = dissent(trial); cost < least)
            std::tie(least, pose, isBetter) = std::tuple(cost, trial, true);
    }
    if (!isBetter) return false;

    // Two frames do not show how far the camera went, so the unit of length is kept by the landmarks' distances.
    std::vector<Weighted> lengths;
    const auto nearnessOf = [&](const Landmark &each) { return each.nearness / each.seenFrom(last.position).norm(); };
    for (size_t i = 0; i < before.size(); i++) {
        const Epipolar seen = judged(pose, i);
        const double nearness = nearnessOf(*sightings[i].landmark);
        if (nearness > 0)
            lengths.push_back({seen.parallax / nearness, robustWeight(seen.error, 1) * std::min(nearness, usual)});
    }
    const double length = std::max(weightedMedian(lengths), 1e-9);
    for (size_t i = 0; i < before.size(); i++) {
        Landmark &landmark = *sightings[i].landmark;
        const Epipolar seen = judged(pose, i);
        landmark.weight = std::max(0.01, robustWeight(seen.error, 2));
        landmark.origin = last.position;
        landmark.direction = before[i];
        landmark.nearness = std::min(seen.parallax / length, 20 * usual);
        landmark.nearnessVariance = square(usual);
    }
    pose.position = last.position + length * (pose.position - last.position);
    return true;
}

}  // namespace

void initialise(Bundle &bundle) {
    // A middling landmark's nearness. The first landmarks take it as 1, which sets the unit of length.
    double usual = 1;
    for (int key = 0; key < int(bundle.poses.size()); key++) {
        CameraPose &pose = bundle.poses[size_t(key)];
        std::vector<Sighting> sightings;
        for (Landmark &landmark : bundle.landmarks) {
            if (landmark.firstKey < key && key <= landmark.lastKey) {
                sightings.push_back({&landmark, bundle.pixel(landmark, key)});
            }
        }
        if (key > 0) pose = bundle.poses[size_t(key - 1)];
        if (key > 1) {
            const auto time = [&](int back) { return bundle.times[size_t(bundle.keyframes[size_t(key - back)])]; };
            const CameraPose &before = bundle.poses[size_t(key - 2)];
            const double share = std::min(2.0, (time(0) - time(1)) / std::max(time(1) - time(2), 1e-6));
            pose.worldFromCamera *=
                rotation(share * rotationVector(before.worldFromCamera.inverse() * pose.worldFromCamera));
            pose.position += share * (pose.position - before.position);
        }
        const double reach = bundle.cameraTravels ? 0.05 / usual : 1e-9;
        double noise = resect(pose, reach, sightings, bundle.lens, 6);
        if (key > 0 && bundle.cameraTravels && findBetterPose(bundle, key, sightings, usual)) {
            noise = resect(pose, reach, sightings, bundle.lens, 6);
        }

        const std::vector<Slid> slid = slide(sightings, pose, bundle.lens, 2 * noise);
        std::vector<double> nearnesses;
        for (size_t i = 0; i < slid.size(); i++) {
            Landmark &landmark = *sightings[i].landmark;
            landmark.nearness = slid[i].nearness;
            landmark.nearnessVariance = slid[i].nearnessVariance;
            landmark.weight = std::max(0.01, std::min(landmark.weight, robustWeight(slid[i].error, 8 * noise)));
            if (landmark.weight > 0.5)
                nearnesses.push_back(1 / landmark.seenFrom(pose.position).norm() * landmark.nearness);
        }
        if (const double found = quantile(nearnesses, 0.6); found > 0)
            usual = std::clamp(found, usual / 1.5, usual * 1.5);

        for (size_t i = 0; i < bundle.landmarks.size(); i++) {
            Landmark &landmark = bundle.landmarks[i];
            if (landmark.firstKey != key) continue;
            landmark.origin = pose.position;
            landmark.direction = pose.worldFromCamera * bundle.lens.ray(bundle.pixel(landmark, key));
            landmark.nearness = usual;
            landmark.nearnessVariance = square(usual);
            // What was traffic in its last life most likely still is.
            if (i > 0 && bundle.landmarks[i - 1].track == landmark.track) {
                const Landmark &earlier = bundle.landmarks[i - 1];
                landmark.weight = std::sqrt(earlier.weight);
                landmark.nearness = earlier.nearness / earlier.seenFrom(pose.position).norm();
                landmark.nearnessVariance =
                    std::min(square(usual), 4 * earlier.nearnessVariance + square(0.1 * landmark.nearness));
            }
        }
    }
}
