// The marks' errors are correlated, because the cars' positions come from GPS receivers whose errors change slowly.
#include "MarkFit.h"

#include <Eigen/Cholesky>

#include "../Shared/LeastSquares.hpp"
#include "Receiver.h"

namespace {

/// Shares of a mark's variance. `ridersShare` comes from the rider's receiver, so it is common to all drivers' marks.
/// `jitterShare` is independent for every mark.
constexpr double ridersShare = 0.5, jitterShare = 0.01;
/// The degrees of freedom of the Student's t prior on the unknowns. The prior has heavy tails, because a camera that is
/// not close to its stated mounting may face in any direction.
constexpr double priorFreedom = 3;
/// There are few unknowns, so the fit can afford to converge fully.
constexpr int iterations = 50;
constexpr double tolerance = 1e-10;

/// The covariance of all marks' pixels. `disagreement` is the standard deviation between two receivers, in metres.
Eigen::MatrixXd covariance(const MarkProblem &problem, double disagreement) {
    const auto jacobian = [&](ptrdiff_t mark) -> Eigen::Matrix2d {
        return (Eigen::Matrix2d() << Vector2(problem.marks[mark].by_east), Vector2(problem.marks[mark].by_north))
            .finished();
    };
    Eigen::MatrixXd result =
        Eigen::MatrixXd::Identity(2 * problem.mark_count, 2 * problem.mark_count) * square(problem.click_noise);
    for (ptrdiff_t a = 0; a < problem.mark_count; a++) {
        for (ptrdiff_t b = 0; b < problem.mark_count; b++) {
            const double correlation = (problem.marks[a].driver == problem.marks[b].driver ? 1 : ridersShare) *
                                       std::exp(-std::abs(problem.marks[a].time - problem.marks[b].time) / WanderTime);
            result.block<2, 2>(2 * a, 2 * b) += square(disagreement) * (correlation + (a == b ? jitterShare : 0)) *
                                                jacobian(a) * jacobian(b).transpose();
        }
    }
    return result;
}

}  // namespace

void fit_marks(MarkProblem problem, double *unknowns, double *deviations) {
    const std::vector<double> guess(unknowns, unknowns + problem.unknown_count);
    const Eigen::Index pixelCount = 2 * problem.mark_count;
    std::fill_n(deviations, guess.size(), INFINITY);
    // The receivers' quality is unknown, so try four levels of disagreement between them: that of two phones, a quarter
    // of it, a sixteenth of it, and zero. The prior makes each level e (about 2.7) times less likely than the previous
    // level.
    const double phones = M_SQRT2 * PhoneWander;
    double least = INFINITY, rarity = 0;
    for (const double disagreement : {phones, phones / 4, phones / 16, 0.0}) {
        const Eigen::LLT<Eigen::MatrixXd> root(covariance(problem, disagreement));
        std::vector<double> values = guess;
        LeastSquares fit;
        fit.add({values.begin(), values.end()}, std::vector<double>(size_t(pixelCount) + values.size(), 1),
                LeastSquares::Loss::squared, [&](double *errors) {
                    problem.errors(problem.context, values.data(), errors);
                    Eigen::Map<Eigen::VectorXd> pixels(errors, pixelCount);
                    pixels = root.matrixL().solve(pixels).eval();
                    for (size_t i = 0; i < values.size(); i++) {
                        const double ratio = values[i] / problem.prior_deviations[i];
                        errors[size_t(pixelCount) + i] = std::copysign(
                            std::sqrt((priorFreedom + 1) * std::log1p(square(ratio) / priorFreedom)), ratio);
                    }
                });
        fit.solve(iterations, tolerance);
        const double score = fit.negativeLogEvidence() + root.matrixLLT().diagonal().array().log().sum() + rarity++;
        if (!(score < least)) continue;
        least = score;
        for (size_t i = 0; i < values.size(); i++) {
            unknowns[i] = values[i];
            deviations[i] = fit.deviationOf(values[i]);
        }
    }
}
