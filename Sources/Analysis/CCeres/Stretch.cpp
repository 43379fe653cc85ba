// From a stretch's corners to the camera's steps, the points below its way, and its lens.
#include "Bundle.hpp"
#include "Quantile.hpp"

namespace {

/// With fewer landmarks that agree, or a larger middling error in pixels, the picture tells nothing.
constexpr double leastSupport = 10, worstError = 2;

/// The pixel of a stereographic lens that shows what a pixel of the real lens does.
Vector2 idealPixel(const RayGrid &grid, const Vector2 &pixel) {
    const Vector2 cell = pixel / grid.spacing;
    const int column = std::clamp(int(cell.x()), 0, grid.columns - 2),
              row = std::clamp(int(cell.y()), 0, grid.rows - 2);
    const double right = cell.x() - column, down = cell.y() - row;
    const Triple *above = grid.rays + row * grid.columns + column, *below = above + grid.columns;
    const Vector3 ray = (1 - down) * ((1 - right) * vector(above[0]) + right * vector(above[1])) +
                        down * ((1 - right) * vector(below[0]) + right * vector(below[1]));
    return Projected(ray, {grid.focal, Projection::stereographic}).pixel;
}

/// Gives the poses of the frames after keyframe `key`, up to the next, and their steps.
void fillInterval(Bundle &bundle, int key, std::vector<CameraPose> &poses, CameraStep *steps) {
    const CameraPose &from = bundle.poses[size_t(key)], &to = bundle.poses[size_t(key + 1)];
    const int first = bundle.keyframes[size_t(key)], last = bundle.keyframes[size_t(key + 1)];
    const double duration = std::max(bundle.times[size_t(last)] - bundle.times[size_t(first)], 1e-6);
    const double focal = bundle.lens.focal;

    std::vector<Sighting> sightings;
    std::vector<Weighted> parallaxes;
    std::vector<double> errors, nearnesses;
    // The second counts the landmarks that carry the unit of length on from the interval before.
    double support = 0, carrying = 0;
    Vector3 meanRay = Vector3::Zero();
    for (Landmark &landmark : bundle.landmarks) {
        if (landmark.firstKey > key || landmark.lastKey <= key) continue;
        errors.push_back(landmark.error);
        if (landmark.weight < 0.1) continue;
        landmark.nearnessVariance = 0;
        sightings.push_back({&landmark, {}});
        const Vector3 before = landmark.seenFrom(from.position).normalized();
        const double parallax = focal * (landmark.seenFrom(to.position).normalized() - before).norm();
        parallaxes.push_back({landmark.nearness > 0 ? parallax : 0, landmark.weight});
        nearnesses.push_back(landmark.nearness);
        support += landmark.weight;
        meanRay += landmark.weight * before;
        if (landmark.firstKey < key) carrying += landmark.weight;
    }
    const double error = quantile(errors, 0.4), usual = std::max(quantile(nearnesses, 0.6), 1e-3);
    // Landmarks that huddle in one corner of the picture fix the turn far less well than their number says.
    const double spread = support > 0 ? std::max(1 - (meanRay / support).squaredNorm(), 1e-3) : 1;
    CameraStep step{};
    step.is_known = support >= leastSupport && error < worstError;
    step.parallax = weightedMedian(parallaxes) / duration;
    step.turn_variance = square(std::max(error, 0.05) / focal) / (std::max(support, 1.0) * spread) / (last - first);
    // At the start, or after a gap, the unit begins here and none is carried.
    if (first > 0 && steps[first - 1].is_known)
        step.scale_variance = square(0.06 / std::max(carrying, 0.3)) / (last - first);

    for (int frame = first + 1; frame <= last; frame++) {
        CameraPose &pose = poses[size_t(frame)];
        const CameraPose &before = poses[size_t(frame - 1)];
        const double share = (bundle.times[size_t(frame)] - bundle.times[size_t(first)]) / duration;
        pose = {from.worldFromCamera.slerp(share, to.worldFromCamera),
                from.position + share * (to.position - from.position)};
        if (frame < last && step.is_known) {
            for (Sighting &each : sightings) each.pixel = each.landmark->track->at(frame);
            const double reach =
                bundle.cameraTravels ? 0.02 * (to.position - from.position).norm() + 1e-4 / usual : 1e-9;
            resect(pose, reach, sightings, bundle.lens, 3);
        }
        step.turn = triple(rotationVector(before.worldFromCamera.conjugate() * pose.worldFromCamera));
        step.travel = triple(before.worldFromCamera.conjugate() * (pose.position - before.position));
        const bool isSound =
            vector(step.turn).allFinite() && vector(step.travel).allFinite() && std::isfinite(step.parallax);
        steps[frame - 1] = isSound ? step : CameraStep{};
    }
}

/// Triangulates a corner from its last sightings, which are the nearest. False unless it is still, well placed, and
/// below the camera's way.
bool findGroundPoint(const Bundle &bundle, const CornerTrack &track, const std::vector<CameraPose> &poses,
                     GroundPoint &point) {
    if (track.pixels.size() < 3) return false;
    const CameraPose &last = poses[size_t(track.lastFrame())];
    const Vector3 ray = bundle.lens.ray(track.pixels.back()), direction = last.worldFromCamera * ray;
    const Vector3 way = last.worldFromCamera.conjugate() * (last.position - poses[size_t(track.firstFrame)].position);
    const Vector3 down = (Vector3::UnitY() - way.normalized() * way.normalized().y()).normalized();
    if (ray.dot(down) < std::sin(2 * degree)) return false;

    // Each earlier ray must pass through the point, which is linear in the point's nearness. A corner creeps, so the
    // sightings go back only until they span a wide enough angle.
    double products = 0, squares = 0, misses = 0, angle = 0;
    int count = 0;
    for (int frame = track.lastFrame() - 1; frame >= track.firstFrame && (count < 2 || angle < 6 * degree); frame--) {
        const CameraPose &pose = poses[size_t(frame)];
        const Vector3 earlier = pose.worldFromCamera * bundle.lens.ray(track.at(frame));
        const Vector3 miss = earlier.cross(direction), slope = earlier.cross(pose.position - last.position);
        products += miss.dot(slope);
        squares += slope.squaredNorm();
        misses += miss.squaredNorm();
        angle = miss.norm();
        count++;
    }
    if (!(products > 0 && squares > 0)) return false;
    const double nearness = products / squares, focal = bundle.lens.focal;
    const double error = focal * std::sqrt(std::max(misses - nearness * products, 0.0) / count);
    point = {track.lastFrame(), triple(ray / nearness), (0.3 + 2 * error) / (focal * angle) + 0.01};
    return error < 0.03 * focal * angle + 0.2 && point.deviation < 0.15;
}

}  // namespace

ptrdiff_t solve_stretch(Stretch stretch, RayGrid lens, CameraStep *steps, GroundPoint *points, ptrdiff_t capacity) {
    Bundle bundle(stretch, {lens.focal, Projection::stereographic},
                  [&](Vector2 pixel) { return idealPixel(lens, pixel); });
    initialise(bundle);
    adjust(bundle);
    std::vector<CameraPose> poses(bundle.times.size());
    for (int key = 0; key + 1 < int(bundle.poses.size()); key++) fillInterval(bundle, key, poses, steps);

    ptrdiff_t count = 0;
    for (const CornerTrack &track : bundle.tracks) {
        if (count == capacity || !findGroundPoint(bundle, track, poses, points[count])) continue;
        const bool isKnown = std::all_of(steps + track.firstFrame, steps + track.lastFrame(),
                                         [](const CameraStep &step) { return step.is_known; });
        if (isKnown) points[count++].frame += stretch.keyframes[0];
    }
    return count;
}

LensEvidence weigh_lens(Stretch stretch, RadialLens trial) {
    const Vector2 centre(trial.centre_x, trial.centre_y);
    Bundle bundle(stretch, {trial.focal, trial.bend}, [&](Vector2 pixel) -> Vector2 { return pixel - centre; });
    initialise(bundle);
    LensEvidence evidence{};
    adjust(bundle, &evidence);
    return evidence;
}
