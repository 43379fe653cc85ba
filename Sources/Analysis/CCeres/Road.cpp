// The road's surface: the camera's way, lowered by its height, and bent to the points that lie on it.
#include <Eigen/Eigenvalues>

#include "LinearError.hpp"
#include "Way.hpp"

namespace {

/// Metres: between the knots at which the road's shape is unknown, past either end of the way, and to either side of
/// it.
constexpr double knotSpacing = 6, runOn = 48, halfWidth = 7;

struct RoadKnot {
    /// Metres over the lowered way, and the rise for each metre outward.
    double lift = 0, left = 0, right = 0;
};

/// A point, by its metres along the way from the first knot, to the right of it, and over the lowered way.
struct RoadPoint {
    double along, aside, over, deviation;
};

/// The way over the ground, lowered to the road, with the camera's bouncing smoothed out of it.
struct Centreline {
    Way way;
    double height;

    Vector3 at(double length) const {
        const double within = std::clamp(length, 0.0, way.lengths.back());
        const double reach = std::min({2.0, within, way.lengths.back() - within});
        Vector3 place = way.at(within);
        place.z() = 0;
        for (const double share : {-1.0, -0.5, 0.0, 0.5, 1.0}) place.z() += way.at(within + share * reach).z() / 5;
        return place + (length - within) * way.tangent(within, 8) - height * Vector3::UnitZ();
    }

    Vector3 forward(double length) const {
        const Vector3 tangent = way.tangent(length, length < 0 || length > way.lengths.back() ? 8 : 2);
        return tangent.head<2>().norm() > 0 ? Vector3(tangent.x(), tangent.y(), 0).normalized() : Vector3::UnitY();
    }
};

std::vector<RoadPoint> roadPoints(const PathEvidence &evidence, const SolvedFrame *solved, const Centreline &line) {
    std::vector<RoadPoint> points;
    for (ptrdiff_t i = 0; i < evidence.point_count; i++) {
        const GroundPoint &point = evidence.points[i];
        const SolvedFrame &camera = solved[point.frame];
        const Vector3 offset = rotation(vector(camera.attitude)) * vector(point.place) * camera.scale;
        const Vector3 place = vector(camera.position) + offset;
        const double length = line.way.passing(place, line.way.lengths[size_t(point.frame)], 4);
        const Vector3 fromLine = place - line.at(length);
        const double aside = fromLine.dot(line.forward(length).cross(Vector3::UnitZ()));
        const bool isNear =
            std::abs(aside) <= halfWidth && length >= -runOn && length <= line.way.lengths.back() + runOn;
        if (camera.scale == 0 || !isNear || std::abs(fromLine.z()) > 0.3 * line.height + 0.2 * std::abs(aside))
            continue;
        const double deviation = std::hypot(point.deviation * offset.z(), 0.02 + 0.01 * std::abs(aside));
        points.push_back({length + runOn, aside, fromLine.z(), deviation});
    }
    return points;
}

/// A car leans as the road does, so its camera's roll is a first guess at the road's. A bicycle's is not.
std::vector<double> leansToTheRight(const PathEvidence &evidence, const SolvedFrame *solved, const Centreline &line,
                                    size_t count) {
    std::vector<double> leans;
    std::vector<Weighted> all;
    for (size_t knot = 0; knot < count; knot++) {
        const double length = double(knot) * knotSpacing - runOn;
        const Rotation attitude = rotation(vector(solved[line.way.frameAt(length)].attitude));
        const Vector3 right = line.forward(length).cross(Vector3::UnitZ());
        const Vector3 down = attitude * Vector3::UnitY();
        leans.push_back(std::atan2(-down.dot(right), -down.z()));
        all.push_back({leans.back(), 1});
    }
    const double usual = weightedMedian(all);
    for (double &lean : leans) lean -= usual;
    const bool isTwoWheeled =
        std::count_if(leans.begin(), leans.end(), [](double lean) { return std::abs(lean) > 12 * degree; }) * 20 >
        long(count);
    if (isTwoWheeled || evidence.fix_count == 0) leans.assign(count, 0);
    return leans;
}

void addPriors(ceres::Problem &problem, std::vector<RoadKnot> &knots, const std::vector<double> &leans, double length,
               double height) {
    const auto term = [](double &value, double factor = 1) { return LinearError::Term{&value, 1, 0, factor}; };
    for (size_t i = 0; i < knots.size(); i++) {
        RoadKnot &knot = knots[i];
        const double along = double(i) * knotSpacing - runOn, fall = std::tan(std::clamp(leans[i], -0.5, 0.5));
        // Under the way the road is where the wheels were. Past its ends, only the points tell.
        const bool isDriven = along > -knotSpacing / 2 && along < length + knotSpacing / 2;
        LinearError::add(problem, {term(knot.lift)}, 0, isDriven ? 0.015 * height : 10);
        LinearError::add(problem, {term(knot.left, 0.5), term(knot.right, -0.5)}, fall, 0.04);
        // A road is crowned, so that rain runs off it.
        LinearError::add(problem, {term(knot.left, 0.5), term(knot.right, 0.5)}, -0.005, 0.015);
        if (i == 0) continue;
        const double change = fall - std::tan(std::clamp(leans[i - 1], -0.5, 0.5));
        LinearError::add(problem, {term(knot.left), term(knots[i - 1].left, -1)}, change, 0.006);
        LinearError::add(problem, {term(knot.right), term(knots[i - 1].right, -1)}, -change, 0.006);
        if (i < 2) continue;
        LinearError::add(problem, {term(knot.lift), term(knots[i - 1].lift, -2), term(knots[i - 2].lift)}, 0, 0.03);
    }
}

/// The knot before a place along the road, and the share of the way to the next.
std::pair<size_t, double> between(double along, size_t count) {
    const size_t knot = std::min(size_t(std::max(along / knotSpacing, 0.0)), count - 2);
    return {knot, along / knotSpacing - double(knot)};
}

double liftAt(const std::vector<RoadKnot> &knots, double along, double aside) {
    const auto [knot, share] = between(along, knots.size());
    const auto lift = [&](const RoadKnot &at) { return at.lift + (aside > 0 ? at.right : at.left) * std::abs(aside); };
    return (1 - share) * lift(knots[knot]) + share * lift(knots[knot + 1]);
}

/// The points on one side between two knots all bear on the same four unknowns. So they go in as the four errors whose
/// squares come to the same sum, and a long drive makes a small problem.
void addPoints(ceres::Problem &problem, std::vector<RoadKnot> &knots, const std::vector<RoadPoint> &points,
               double tolerance) {
    struct Patch {
        Eigen::Matrix4d information = Eigen::Matrix4d::Zero();
        Eigen::Vector4d pull = Eigen::Vector4d::Zero();
    };
    std::vector<Patch> patches(2 * knots.size());
    for (const RoadPoint &point : points) {
        const double error = (point.over - liftAt(knots, point.along, point.aside)) / point.deviation;
        const double weight = robustWeight(error, error > 0 ? tolerance * 0.6 : tolerance * 1.5);
        if (weight < 0.02) continue;
        const auto [index, share] = between(point.along, knots.size());
        const double aside = std::abs(point.aside);
        const Eigen::Vector4d factors(1 - share, (1 - share) * aside, share, share * aside);
        // Neighbouring points err together, so each counts for less than it would alone.
        const double firmness = weight / square(2 * point.deviation);
        Patch &patch = patches[2 * index + (point.aside > 0)];
        patch.information += firmness * factors * factors.transpose();
        patch.pull += firmness * point.over * factors;
    }
    for (size_t index = 0; index + 2 < patches.size(); index++) {
        if (patches[index].information.isZero()) continue;
        const Eigen::SelfAdjointEigenSolver<Eigen::Matrix4d> parts(patches[index].information);
        RoadKnot &from = knots[index / 2], &to = knots[index / 2 + 1];
        double RoadKnot::*rise = index % 2 ? &RoadKnot::right : &RoadKnot::left;
        for (int i = 0; i < 4; i++) {
            const double firmness = parts.eigenvalues()[i];
            const Eigen::Vector4d way = parts.eigenvectors().col(i);
            if (!(firmness > 1e-3)) continue;
            LinearError::add(problem,
                             {{&from.lift, 1, 0, way[0]},
                              {&(from.*rise), 1, 0, way[1]},
                              {&to.lift, 1, 0, way[2]},
                              {&(to.*rise), 1, 0, way[3]}},
                             way.dot(patches[index].pull) / firmness, 1 / std::sqrt(firmness));
        }
    }
}

}  // namespace

ptrdiff_t solve_road(PathEvidence evidence, const SolvedFrame *solved, PathSummary summary, double spacing,
                     RoadSection *sections, ptrdiff_t capacity) {
    Centreline line{{}, summary.height};
    for (ptrdiff_t frame = 0; frame < evidence.frame_count; frame++) line.way.add(vector(solved[frame].position));
    const double length = line.way.lengths.back();
    const ptrdiff_t count = ptrdiff_t((length + 2 * runOn) / spacing) + 1;
    if (count > capacity) return count;

    std::vector<RoadKnot> knots(size_t((length + 2 * runOn) / knotSpacing) + 2);
    const std::vector<double> leans = leansToTheRight(evidence, solved, line, knots.size());
    for (size_t i = 0; i < knots.size(); i++) knots[i] = {0, std::tan(leans[i]), -std::tan(leans[i])};
    const std::vector<RoadPoint> points = roadPoints(evidence, solved, line);
    // Kerbs, wheels and hedges stand on the road, and nothing lies under it. So each round leaves out more of what is
    // above the last round's surface than of what is below.
    for (const double tolerance : {8.0, 4.0, 2.5, 2.0}) {
        ceres::Problem problem;
        addPriors(problem, knots, leans, length, summary.height);
        addPoints(problem, knots, points, tolerance);
        solveChain(problem, 1);
    }

    for (ptrdiff_t i = 0; i < count; i++) {
        const double along = double(i) * spacing, lift = liftAt(knots, along, 0);
        sections[i] = {triple(line.at(along - runOn) + lift * Vector3::UnitZ()), liftAt(knots, along, -1) - lift,
                       liftAt(knots, along, 1) - lift, evidence.frames[line.way.frameAt(along - runOn)].time};
    }
    return count;
}
