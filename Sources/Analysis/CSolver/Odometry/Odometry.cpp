// The odometry from start to end: keyframes, self-calibration, one bundle for each span, and joining the bundles.
#include <cstdlib>
#include <numeric>

#include "FirstGuess.hpp"
#include "Parallel.hpp"
#include "Resection.hpp"
#include "SelfCalibration.hpp"
#include "Steps.hpp"
#include "Wobble.hpp"

namespace {

struct SolvedSpan {
    std::vector<CameraStep> steps;
    std::vector<ScenePoint> points;
    /// The parts of the lens that were found to vary.
    LensFreedom freedom;
};

/// Adjusts the bundle again with a lens for each keyframe, if the lens seems to vary. Returns the parts of the lens
/// that vary in the final result.
LensFreedom adjustVaryingLens(Bundle &bundle) {
    const OdometryOptions &options = bundle.options;
    if (!bundle.showsLens()) return {};
    LensFreedom freedom = findLensFreedom(bundle);
    freedom.shift |= bundle.footage.isShifted;
    const std::vector<bool> &levels = bundle.footage.isAtZoomLevel;
    for (const int frame : bundle.keyframes) freedom.zoom |= !levels.empty() && !levels[bundle.firstFrame + frame];
    if (!freedom.any()) return freedom;
    const auto before = std::tuple(bundle.poses, bundle.lenses, bundle.landmarks, bundle.noises);
    adjust(bundle, options.varyingLensIterations, options.firstRobustScale, freedom);
    const auto byZoom = [&](int a, int b) { return bundle.lenses[a].change[0] < bundle.lenses[b].change[0]; };
    const auto [widest, longest] = std::minmax_element(bundle.keyframes.begin(), bundle.keyframes.end(), byZoom);
    const auto sum = [](const std::vector<double> &noises) {
        return std::accumulate(noises.begin(), noises.end(), 0.0);
    };
    const double noiseRatio = sum(bundle.noises) / sum(std::get<3>(before));
    const bool varies =
        freedom.shift || bundle.lenses[*longest].change[0] - bundle.lenses[*widest].change[0] > options.leastZoom;
    if (varies && noiseRatio < (bundle.footage.isShifted || freedom.zoom ? 1 : options.varyingLensNoise))
        return freedom;
    std::tie(bundle.poses, bundle.lenses, bundle.landmarks, bundle.noises) = before;
    bundle.updateBearings();
    return {};
}

SolvedSpan solveSpan(const Footage &footage, const Span &span) {
    const OdometryOptions &options = footage.options;
    Bundle bundle(footage, span);
    makeFirstGuess(bundle);
    adjust(bundle, options.adjustmentIterations, options.firstRobustScale);
    removeWobble(bundle, {});
    const LensFreedom freedom = adjustVaryingLens(bundle);
    if (freedom.any()) resectFrames(bundle, freedom);
    SolvedSpan solved{stepsOf(bundle), {}, freedom};
    solved.points = scenePointsOf(bundle, solved.steps);
    return solved;
}

bool showsTravel(const CameraStep &step) { return step.verdict == VerdictSolved && step.parallax > LeastParallax; }

/// Copies a span's steps and points to the output. Copying starts in the middle of the overlap with the previous span,
/// because both spans are reliable there.
void join(const Span &span, const SolvedSpan &solved, bool overlaps, const Footage &footage, CameraStep *steps,
          std::vector<ScenePoint> &points) {
    const OdometryOptions &options = footage.options;
    const int first = span.front().frame, last = span.back().frame,
              seam = span[overlaps ? options.bundleOverlap / 2 : 0].frame;
    // Each span has its own unit of length. The travel in the overlap gives the ratio between the two units.
    double before = 0, now = 0;
    for (int frame = span[1].frame + 1; overlaps && frame <= span[options.bundleOverlap - 2].frame; frame++) {
        if (!showsTravel(steps[frame]) || !showsTravel(solved.steps[frame - first])) continue;
        before += vector(steps[frame].travel).norm();
        now += vector(solved.steps[frame - first].travel).norm();
    }
    const bool isScaled = before > 0 && now > 0;
    const double scale = isScaled ? before / now : 1;
    // Offset the zoom and the shift so that they are continuous at the seam. The offset fades out over the span, except
    // for a zoom that has not been calibrated.
    const CameraStep &own = solved.steps[seam - first];
    const bool isZoomCalibrated = !footage.isAtZoomLevel.empty();
    if (!overlaps) std::tie(steps[seam].shift_x, steps[seam].shift_y) = std::pair(own.shift_x, own.shift_y);
    if (!overlaps && isZoomCalibrated) steps[seam].zoom = own.zoom;
    const double zoom = steps[seam].zoom / own.zoom;
    const Vector2 shift(steps[seam].shift_x - own.shift_x, steps[seam].shift_y - own.shift_y);
    for (int frame = seam + 1; frame <= last; frame++) {
        CameraStep &step = steps[frame] = solved.steps[frame - first];
        step.travel = triple(vector(step.travel) * scale);
        const double fade = double(last - frame) / (last - seam);
        step.zoom *= std::pow(zoom, isZoomCalibrated ? fade : 1);
        step.shift_x += fade * shift.x();
        step.shift_y += fade * shift.y();
    }
    if (overlaps) steps[seam + 1].scale_variance += isScaled ? options.joinedScaleVariance : options.lostScaleVariance;
    while (!points.empty() && points.back().frame > seam) points.pop_back();
    const float factor = float(scale);
    for (const ScenePoint &point : solved.points) {
        if (point.frame > seam)
            points.push_back({point.frame, point.x * factor, point.y * factor, point.z * factor, point.deviation});
    }
}

/// Solves every span, and updates the estimate of each frame's lens. Returns the parts of the lens that vary.
LensFreedom solveSpans(Footage &footage, const std::vector<Span> &spans, WorkPool pool, CameraStep *steps,
                       std::vector<ScenePoint> &points) {
    std::vector<SolvedSpan> solved(spans.size());
    inParallel(pool, OdometryPhaseSolving, spans.size(),
               [&](size_t index) { solved[index] = solveSpan(footage, spans[index]); });

    points.clear();
    // Frames that no span covers keep the zoom that was last seen.
    double zoomExcess = 0;
    size_t done = 0;
    const auto fillUntil = [&](size_t end) {
        for (; done < end; done++) {
            steps[done] = {};
            steps[done].zoom = std::exp(footage.lensChanges[done][0] + zoomExcess);
        }
    };
    LensFreedom varying;
    size_t shiftedSpans = 0;
    for (size_t index = 0; index < spans.size(); index++) {
        const Span &span = spans[index];
        const bool overlaps = index > 0 && span.front().frame < spans[index - 1].back().frame;
        fillUntil(size_t(span.front().frame + 1));
        join(span, solved[index], overlaps, footage, steps, points);
        done = size_t(span.back().frame + 1);
        zoomExcess = std::log(steps[done - 1].zoom) - footage.lensChanges[done - 1][0];
        varying.zoom |= solved[index].freedom.zoom;
        shiftedSpans += solved[index].freedom.shift;
        solved[index] = {};
    }
    fillUntil(footage.lensChanges.size());
    for (size_t frame = 0; frame < done; frame++) {
        footage.lensChanges[frame] = {std::log(steps[frame].zoom), steps[frame].shift_x, steps[frame].shift_y};
    }
    // A stabiliser is either on or off for a whole video, so assume it is on if at least half the spans found a shift.
    varying.shift = 2 * shiftedSpans >= std::max<size_t>(spans.size(), 1);
    return varying;
}

/// Fills in the derivative of each step with respect to the focal length. To first order, a longer lens gives a smaller
/// turn and stretches travel along the optical axis. That approximation is too rough when the focal length is
/// uncertain, which `isOpen` indicates. The spans are then solved again with another focal length, to get a finite
/// difference.
void measureFocalDependence(const Footage &footage, const std::vector<Span> &spans, bool isOpen, WorkPool pool,
                            CameraStep *steps) {
    const double probe = footage.options.focalProbe;
    std::vector<CameraStep> probed(footage.lensChanges.size());
    if (isOpen) {
        Footage other = footage;
        other.camera.intrinsics[LogFocal] += probe;
        std::vector<ScenePoint> unused;
        solveSpans(other, spans, pool, probed.data(), unused);
    }
    for (size_t frame = 0; frame < probed.size(); frame++) {
        CameraStep &step = steps[frame];
        const Vector3 direction = vector(step.travel).normalized();
        step.turn_by_focal = {-step.turn.x, -step.turn.y, 0};
        step.direction_by_focal = triple(direction.z() * (Vector3::UnitZ() - direction.z() * direction));
        if (!showsTravel(step) || !showsTravel(probed[frame])) continue;
        step.turn_by_focal = triple((vector(probed[frame].turn) - vector(step.turn)) / (1 - std::exp(-probe)));
        step.direction_by_focal = triple((vector(probed[frame].travel).normalized() - direction) / probe);
    }
}

Intrinsics intrinsicsOf(const IntrinsicsVector &parts) {
    return {parts[LogFocal], parts[Radial], parts[CentreX], parts[CentreY], parts[Readout]};
}

}  // namespace

bool solve_odometry(OdometryInput input, WorkPool pool, CameraStep *steps, OdometryReport *report) {
    const OdometryOptions options;
    Footage footage{input,
                    options,
                    findAttachedPoints(input.video, input.travel == CameraTravelMostly, options),
                    CameraModel(input),
                    {}};
    for (ptrdiff_t frame = 0; frame < input.video.frame_count; frame++) {
        footage.lensChanges.emplace_back(input.zooms ? std::log(input.zooms[frame]) : 0, 0, 0);
    }
    const std::vector<Keyframe> keyframes = chooseKeyframes(input.video, footage.isAttached, options);
    const std::vector<Span> spans = cutIntoSpans(keyframes, options.bundleLength, options.bundleOverlap);
    std::vector<ScenePoint> points;
    try {
        const Estimate stated{footage.camera.intrinsics, vector(input.deviations)};
        for (int pass = 1;; pass++) {
            report->deviations = intrinsicsOf(calibrate(footage, keyframes, stated, pool));
            const LensFreedom varying = solveSpans(footage, spans, pool, steps, points);
            const bool isNewZoom = varying.zoom && footage.isAtZoomLevel.empty();
            if (pass == options.mostPasses || (!isNewZoom && varying.shift == footage.isShifted)) break;
            footage.isShifted = varying.shift;
            if (isNewZoom) calibrateZoom(footage, keyframes, pool);
        }
        measureFocalDependence(footage, spans, report->deviations.focal > options.openFocalDeviation, pool, steps);
    } catch (const Cancelled &) {
        return false;
    }
    report->intrinsics = intrinsicsOf(footage.camera.intrinsics);
    report->intrinsics.focal =
        report->deviations.focal < input.deviations.focal ? footage.camera.focal() : input.intrinsics.focal;
    report->points = static_cast<ScenePoint *>(std::calloc(points.size(), sizeof(ScenePoint)));
    report->point_count = report->points ? ptrdiff_t(points.size()) : 0;
    std::copy_n(points.begin(), report->point_count, report->points);
    return true;
}
