#include "Patch.hpp"

#include <opencv2/imgproc.hpp>

namespace {

/// Subtracts the mean from the values. Returns the factor that would scale them to a sum of squares of 1.
float removeMean(float *values, int count) {
    float sum = 0, squares = 0;
    for (int i = 0; i < count; i++) sum += values[i];
    for (int i = 0; i < count; i++) {
        values[i] -= sum / float(count);
        squares += values[i] * values[i];
    }
    return squares > 0 ? 1 / std::sqrt(squares) : 0;
}

/// How a pixel's brightness changes with each of the warp's six parameters.
cv::Vec6f steepestDescent(float across, float down, float x, float y) {
    return {across, down, across * x, across * y, down * x, down * y};
}

}  // namespace

Patch::Patch(const cv::Mat &picture, cv::Point2f centre, const TrackerOptions &options) {
    // Copy one extra pixel on every side of the patch, because the gradient needs it.
    constexpr int wide = side + 2;
    float cut[wide * wide];
    cv::getRectSubPix(picture, {wide, wide}, centre, cv::Mat(wide, wide, CV_32F, cut), CV_32F);
    for (int i = 0; i < area; i++) {
        const float *pixel = cut + (i / side + 1) * wide + i % side + 1;
        values[i] = *pixel;
        across[i] = (pixel[1] - pixel[-1]) / 2;
        down[i] = (pixel[wide] - pixel[-wide]) / 2;
    }
    const float scale = removeMean(values, area);
    cv::Matx66f hessian;
    for (int i = 0; i < area; i++) {
        values[i] *= scale;
        across[i] *= scale;
        down[i] *= scale;
        const cv::Vec6f row = steepestDescent(across[i], down[i], float(i % side - radius), float(i / side - radius));
        hessian += row * row.t();
    }
    const float contrast = hessian(0, 0) + hessian(1, 1);
    for (int i = 2; i < 6; i++) hessian(i, i) += options.deformationDamping * contrast;
    inverseHessian = hessian.inv(cv::DECOMP_CHOLESKY);
}

std::optional<float> Patch::align(const cv::Mat &picture, Warp &warp, const TrackerOptions &options) const {
    float correlation = 0;
    for (int iteration = 0; iteration < options.alignmentIterations; iteration++) {
        const cv::Matx22f &linear = warp.linear;
        const float reachAcross = radius * (std::abs(linear(0, 0)) + std::abs(linear(0, 1)));
        const float reachDown = radius * (std::abs(linear(1, 0)) + std::abs(linear(1, 1)));
        // The margin of half a pixel keeps rounding from reading past the picture.
        const bool isInside = warp.centre.x - reachAcross > 0.5F && warp.centre.y - reachDown > 0.5F &&
                              warp.centre.x + reachAcross < float(picture.cols) - 1.5F &&
                              warp.centre.y + reachDown < float(picture.rows) - 1.5F;
        if (!isInside) return std::nullopt;

        float seen[area];
        const size_t stride = picture.step[0];
        for (int y = -radius, i = 0; y <= radius; y++) {
            for (int x = -radius; x <= radius; x++, i++) {
                const float u = warp.centre.x + linear(0, 0) * float(x) + linear(0, 1) * float(y);
                const float v = warp.centre.y + linear(1, 0) * float(x) + linear(1, 1) * float(y);
                const int column = int(u), row = int(v);
                const float right = u - float(column), below = v - float(row);
                const uint8_t *pixel = picture.data + size_t(row) * stride + column;
                const float upper = pixel[0] + right * float(pixel[1] - pixel[0]);
                const float lower = pixel[stride] + right * float(pixel[stride + 1] - pixel[stride]);
                seen[i] = upper + below * (lower - upper);
            }
        }
        const float scale = removeMean(seen, area);
        cv::Vec6f gradient;
        correlation = 0;
        for (int y = -radius, i = 0; y <= radius; y++) {
            for (int x = -radius; x <= radius; x++, i++) {
                const float error = seen[i] * scale - values[i];
                gradient += steepestDescent(across[i] * error, down[i] * error, float(x), float(y));
                correlation += seen[i] * scale * values[i];
            }
        }
        const cv::Vec6f step = inverseHessian * gradient;
        warp.linear = warp.linear * cv::Matx22f(1 + step[2], step[3], step[4], 1 + step[5]).inv();
        warp.centre -= warp.linear * cv::Point2f(step[0], step[1]);
        if (std::hypot(step[0], step[1]) < options.alignmentTolerance) break;
    }
    return correlation;
}
