// Fits a camera to marks whose errors hang together, since the cars' places come from receivers that wander.
#include <Eigen/Dense>

#include "Receiver.hpp"
#include "Solving.hpp"

namespace {

/// The covariance of all marks' pixels, for two receivers that disagree by so many metres.
Eigen::MatrixXd covariance(const MarkProblem &problem, double disagreement) {
    const auto slopes = [&](ptrdiff_t mark) -> Eigen::Matrix2d {
        return (Eigen::Matrix2d() << Vector2(problem.marks[mark].by_east), Vector2(problem.marks[mark].by_north))
            .finished();
    };
    Eigen::MatrixXd result =
        Eigen::MatrixXd::Identity(2 * problem.mark_count, 2 * problem.mark_count) * square(problem.click_noise);
    for (ptrdiff_t a = 0; a < problem.mark_count; a++) {
        for (ptrdiff_t b = 0; b < problem.mark_count; b++) {
            // Half of the variance is the rider's, which every driver shares. A little of it is jitter.
            const double shared = (problem.marks[a].driver == problem.marks[b].driver ? 1 : 0.5) *
                                  Receiver::memory(std::abs(problem.marks[a].time - problem.marks[b].time));
            result.block<2, 2>(2 * a, 2 * b) +=
                square(disagreement) * (shared + (a == b ? 0.01 : 0)) * slopes(a) * slopes(b).transpose();
        }
    }
    return result;
}

/// The marks' errors, made independent, and then each unknown's distance from zero. That is counted as by Student's t
/// with three degrees of freedom, since a camera that is not about right may face anywhere.
struct Errors {
    const MarkProblem &problem;
    const Eigen::LLT<Eigen::MatrixXd> &root;

    bool operator()(const double *const *unknowns, double *errors) const {
        problem.errors(problem.context, unknowns[0], errors);
        Eigen::Map<Eigen::VectorXd> pixels(errors, 2 * problem.mark_count);
        pixels = root.matrixL().solve(pixels).eval();
        for (ptrdiff_t i = 0; i < problem.unknown_count; i++) {
            const double ratio = unknowns[0][i] / problem.spreads[i];
            errors[2 * problem.mark_count + i] = std::copysign(2 * std::sqrt(std::log1p(square(ratio) / 3)), ratio);
        }
        return pixels.allFinite();
    }
};

}  // namespace

void fit_marks(MarkProblem problem, double *unknowns, double *deviations) {
    const Eigen::VectorXd guess = Eigen::VectorXd::Map(unknowns, problem.unknown_count);
    const int count = int(problem.unknown_count), rows = int(2 * problem.mark_count) + count;
    std::fill_n(deviations, count, INFINITY);
    const double phones = M_SQRT2 * Receiver().wander;
    double least = INFINITY, unusualness = 0;
    for (const double disagreement : {phones, phones / 4, phones / 16, 0.0}) {
        const Eigen::LLT<Eigen::MatrixXd> root(covariance(problem, disagreement));
        auto *errors = new ceres::DynamicNumericDiffCostFunction<Errors>(new Errors{problem, root});
        errors->AddParameterBlock(count);
        errors->SetNumResiduals(rows);
        Eigen::VectorXd values = guess;
        ceres::Problem fit;
        fit.AddResidualBlock(errors, nullptr, values.data());
        ceres::Solver::Options options = quietOptions(ceres::DENSE_QR);
        options.function_tolerance = 1e-10;
        ceres::Solver::Summary summary;
        ceres::Solve(options, &fit, &summary);

        Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::RowMajor> slopes(rows, count);
        Eigen::VectorXd rest(rows);
        double *blocks[] = {values.data()}, *jacobians[] = {slopes.data()};
        if (!errors->Evaluate(blocks, rest.data(), jacobians)) continue;
        const Eigen::MatrixXd information = slopes.transpose() * slopes;
        // The negative logarithm of the marks' likelihood, by Laplace's approximation. Better receivers are rarer.
        const double surprise = rest.squaredNorm() / 2 + root.matrixLLT().diagonal().array().log().sum() +
                                std::log(information.determinant()) / 2 + unusualness++;
        if (!(surprise < least)) continue;
        least = surprise;
        Eigen::VectorXd::Map(unknowns, count) = values;
        Eigen::VectorXd::Map(deviations, count) = information.inverse().diagonal().cwiseSqrt();
    }
}
