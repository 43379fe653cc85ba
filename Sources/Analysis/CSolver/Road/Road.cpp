// The road's surface starts as the camera's path, lowered by the camera's height. It is then fitted to the triangulated
// points that lie on the road.
#include "Road.h"

#include <Eigen/Cholesky>
#include <cstdlib>

#include "../Shared/LeastSquares.hpp"
#include "../Shared/Polyline.hpp"
#include "RoadOptions.hpp"

namespace {

const RoadOptions options;

/// The path of the point on the road below the camera. Distances along it start `runOn` metres before its first frame.
struct Centreline {
    Polyline path;

    double length() const { return path.lengths.back() + 2 * options.runOn; }
    size_t frameAt(double along) const { return path.frameAt(along - options.runOn); }
    bool isPastEnd(double along) const { return along < options.runOn || along > length() - options.runOn; }

    Vector3 at(double along) const {
        const double within = std::clamp(along - options.runOn, 0.0, path.lengths.back());
        const double reach = std::min({options.smoothingReach, within, path.lengths.back() - within});
        Vector3 point = path.at(within);
        point.z() = 0;
        for (const double share : {-1.0, -0.5, 0.0, 0.5, 1.0}) point.z() += path.at(within + share * reach).z() / 5;
        return point + (along - options.runOn - within) * path.tangent(within, options.endReach);
    }

    Vector3 right(double along) const {
        const Vector3 tangent =
            path.tangent(along - options.runOn, isPastEnd(along) ? options.endReach : options.smoothingReach);
        return tangent.head<2>().norm() > 0 ? tangent.cross(Vector3::UnitZ()).normalized() : Vector3::UnitX();
    }
};

struct RoadKnot {
    /// The road's height above the centreline in metres, and its outward slope to the left and right.
    double lift = 0, left = 0, right = 0;
};

/// A point's position relative to the centreline, in metres: along it, to its right and above it. `deviation` is the
/// standard deviation of the point's height.
struct RoadPoint {
    double along, aside, over, deviation;
};

std::vector<RoadPoint> pointsNear(const Centreline &line, const RoadInput &input) {
    std::vector<RoadPoint> points;
    for (const ScenePoint *point = input.points; point != input.points + input.point_count; point++) {
        const SolvedFrame &camera = input.solved[point->frame];
        const Vector3 offset = rotation(vector(camera.attitude)) *
                               Vector3(point->x, point->y, point->z * input.focal_factor) * camera.scale;
        if (!(offset.z() < 0)) continue;
        const Vector3 position = vector(camera.position) + offset;
        const double along =
            options.runOn + line.path.passing(position, line.path.lengths[size_t(point->frame)], options.passingReach);
        const Vector3 fromLine = position - line.at(along);
        const double aside = fromLine.dot(line.right(along)), width = std::abs(aside);
        const bool isNear =
            width <= options.halfWidth && along >= 0 && along <= line.length() &&
            std::abs(fromLine.z()) <= options.pointWindow * input.height + options.pointWindowSlope * width;
        if (!isNear) continue;
        points.push_back(
            {along, aside, fromLine.z(),
             std::hypot(point->deviation * offset.z(), options.roughness + options.roughnessSlope * width)});
    }
    return points;
}

/// A first guess at the road's downward slope to the right at each knot. It is the camera's roll, because a car tilts
/// with the road.
std::vector<double> guessBanking(const Centreline &line, const RoadInput &input, size_t count) {
    Vector3 down = Vector3::Zero();
    for (ptrdiff_t frame = 0; frame < input.frame_count; frame++) {
        if (input.logged[frame].is_filmed)
            down -= rotation(vector(input.solved[frame].attitude)).conjugate() * Vector3::UnitZ();
    }
    std::vector<double> rolls, filmedRolls;
    for (size_t knot = 0; knot < count; knot++) {
        const double along = double(knot) * options.knotSpacing;
        const Vector3 seen = rotation(vector(input.solved[line.frameAt(along)].attitude)) * down;
        rolls.push_back(std::atan2(-seen.dot(line.right(along)), -seen.z()));
        if (input.logged[line.frameAt(along)].is_filmed) filmedRolls.push_back(rolls.back());
    }
    const double usual = median(filmedRolls);
    for (double &roll : filmedRolls) roll = std::abs(roll - usual);
    const bool rollsByItself = quantile(filmedRolls, 1 - options.rollingShare) > options.steepestRoll;
    for (double &roll : rolls)
        roll =
            rollsByItself ? 0 : std::tan(std::clamp(roll - usual, -2 * options.steepestRoll, 2 * options.steepestRoll));
    return rolls;
}

void addPriors(LeastSquares &problem, std::vector<RoadKnot> &knots, const std::vector<double> &falls,
               const Centreline &line, const RoadInput &input) {
    const auto along = [](size_t knot) { return double(knot) * options.knotSpacing; };
    const auto isFilmed = [&](size_t knot) {
        const auto isAt = [&](double place) {
            return !line.isPastEnd(place) && input.logged[line.frameAt(place)].is_filmed;
        };
        return isAt(along(knot) - options.knotSpacing / 2) || isAt(along(knot) + options.knotSpacing / 2);
    };
    for (size_t i = 0; i < knots.size(); i++) {
        RoadKnot &knot = knots[i];
        problem.addLinear({{knot.lift}}, 0, isFilmed(i) ? options.filmedLift * input.height : options.unfilmedLift);
        problem.addLinear({{knot.left, 0.5}, {knot.right, -0.5}}, falls[i], options.banking);
        problem.addLinear({{knot.left, 0.5}, {knot.right, 0.5}}, options.crown, options.crownDeviation);
        if (i == 0) continue;
        problem.addLinear({{knot.left}, {knots[i - 1].left, -1}}, falls[i] - falls[i - 1], options.bankingChange);
        problem.addLinear({{knot.right}, {knots[i - 1].right, -1}}, falls[i - 1] - falls[i], options.bankingChange);
        if (i < 2) continue;
        // Where the path was filmed, it already follows the road's vertical curves. Elsewhere it comes only from the
        // log, so the prior keeps the road's slope constant.
        const double bend = line.at(along(i)).z() - 2 * line.at(along(i - 1)).z() + line.at(along(i - 2)).z();
        problem.addLinear({{knot.lift}, {knots[i - 1].lift, -2}, {knots[i - 2].lift}},
                          isFilmed(i) && isFilmed(i - 2) ? 0 : -bend, options.unevenness);
    }
}

/// Returns the index of the last knot before the distance `along`, and the fraction of the way to the next knot.
std::pair<size_t, double> between(double along, size_t count) {
    const size_t knot = std::min(size_t(std::max(along / options.knotSpacing, 0.0)), count - 2);
    return {knot, along / options.knotSpacing - double(knot)};
}

double liftAt(const std::vector<RoadKnot> &knots, double along, double aside) {
    const auto [knot, share] = between(along, knots.size());
    const auto lift = [&](const RoadKnot &at) { return at.lift + (aside > 0 ? at.right : at.left) * std::abs(aside); };
    return (1 - share) * lift(knots[knot]) + share * lift(knots[knot + 1]);
}

/// Adds the points to the problem. All points on one side of the road between two knots depend on the same four
/// unknowns, so they are reduced to four equivalent residuals. That keeps the problem small on a long drive.
void addPoints(LeastSquares &problem, std::vector<RoadKnot> &knots, const std::vector<RoadPoint> &points,
               double robustScale) {
    struct NormalEquations {
        Eigen::Matrix4d information = Eigen::Matrix4d::Zero();
        Eigen::Vector4d right = Eigen::Vector4d::Zero();
    };
    std::vector<NormalEquations> patches(2 * (knots.size() - 1));
    for (const RoadPoint &point : points) {
        const double error = (point.over - liftAt(knots, point.along, point.aside)) / point.deviation;
        const double weight =
            robustWeight(error, robustScale * (error > 0 ? options.aboveFactor : options.belowFactor));
        if (weight < options.leastWeight) continue;
        const auto [index, share] = between(point.along, knots.size());
        const double width = std::abs(point.aside),
                     information = weight / square(options.correlationFactor * point.deviation);
        const Eigen::Vector4d factors(1 - share, (1 - share) * width, share, share * width);
        NormalEquations &patch = patches[2 * index + (point.aside > 0)];
        patch.information += information * factors * factors.transpose();
        patch.right += information * point.over * factors;
    }
    for (size_t index = 0; index < patches.size(); index++) {
        if (patches[index].information.isZero()) continue;
        // A patch with few points is singular, and the added term keeps its Cholesky factor defined.
        const Eigen::LLT<Eigen::Matrix4d> factors(patches[index].information +
                                                  Eigen::Matrix4d::Identity() * std::sqrt(tiny));
        const Eigen::Matrix4d root = factors.matrixU();
        const Eigen::Vector4d targets = factors.matrixL().solve(patches[index].right);
        RoadKnot &from = knots[index / 2], &to = knots[index / 2 + 1];
        double RoadKnot::*rise = index % 2 ? &RoadKnot::right : &RoadKnot::left;
        for (int i = 0; i < 4; i++) {
            problem.addLinear(
                {{from.lift, root(i, 0)}, {from.*rise, root(i, 1)}, {to.lift, root(i, 2)}, {to.*rise, root(i, 3)}},
                targets[i], 1);
        }
    }
}

}  // namespace

RoadReport solve_road(RoadInput input) {
    Centreline line;
    for (const SolvedFrame *frame = input.solved; frame != input.solved + input.frame_count; frame++) {
        line.path.add(vector(frame->position) - input.height * std::cos(frame->lean) * Vector3::UnitZ());
    }
    std::vector<RoadKnot> knots(size_t(line.length() / options.knotSpacing) + 2);
    const std::vector<double> falls = guessBanking(line, input, knots.size());
    for (size_t i = 0; i < knots.size(); i++) knots[i] = {0, falls[i], -falls[i]};
    const std::vector<RoadPoint> points = pointsNear(line, input);
    const auto fit = [&](const std::vector<RoadPoint> &used, double robustScale) {
        LeastSquares problem;
        addPriors(problem, knots, falls, line, input);
        addPoints(problem, knots, used, robustScale);
        problem.solve(1);
    };
    // The first fit uses only the priors, and gives a road that keeps its slope past the video's ends. The points'
    // first robust weights come from their distances to that road.
    fit({}, 1);
    for (const double robustScale : options.robustScales) fit(points, robustScale);

    std::vector<double> errors;
    for (const RoadPoint &point : points) {
        const double error = std::abs(point.over - liftAt(knots, point.along, point.aside));
        if (error < options.robustScales.back() * point.deviation) errors.push_back(error);
    }
    const size_t count = size_t(line.length() / input.spacing) + 1;
    auto *sections = static_cast<RoadSection *>(std::calloc(count, sizeof(RoadSection)));
    for (size_t i = 0; sections && i < count; i++) {
        const double along = double(i) * input.spacing, lift = liftAt(knots, along, 0);
        sections[i] = {triple(line.at(along) + lift * Vector3::UnitZ()), liftAt(knots, along, -1) - lift,
                       liftAt(knots, along, 1) - lift, input.logged[line.frameAt(along)].time};
    }
    return {sections, sections ? ptrdiff_t(count) : 0, ptrdiff_t(errors.size()), median(errors)};
}
