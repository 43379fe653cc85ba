#include "CameraModel.hpp"

CameraModel::CameraModel(const OdometryInput &input)
    : intrinsics(vector(input.intrinsics)),
      input(input),
      nearestToGrid{input.intrinsics.focal, input.intrinsics.radial} {
    intrinsics[LogFocal] = std::log(input.intrinsics.focal);
    if (!input.lens.rays) return;
    // Use bisection to find the radial lens that matches the grid halfway between the picture's centre and its corner.
    const Vector2 centre = intrinsics.segment<2>(CentreX);
    const double angle = angleBetween(gridRay(centre / 2), Vector3::UnitZ());
    double low = 0, high = 1;
    while (high - low > 1e-6) {
        nearestToGrid.radial = (low + high) / 2;
        (nearestToGrid.radius(angle) * nearestToGrid.focal < centre.norm() / 2 ? low : high) = nearestToGrid.radial;
    }
    intrinsics[Radial] = nearestToGrid.radial;
}

Vector3 CameraModel::gridRay(const Vector2 &pixel) const {
    const RayGrid &grid = input.lens;
    const Vector2 cell = pixel / grid.spacing;
    const int column = int(std::clamp(cell.x(), 0.0, grid.columns - 2.0));
    const int row = int(std::clamp(cell.y(), 0.0, grid.rows - 2.0));
    const double right = cell.x() - column, down = cell.y() - row;
    const Triple *above = grid.rays + row * grid.columns + column, *below = above + grid.columns;
    const Vector3 upper = (1 - right) * vector(above[0]) + right * vector(above[1]);
    const Vector3 lower = (1 - right) * vector(below[0]) + right * vector(below[1]);
    return (1 - down) * upper + down * lower;
}

Corner CameraModel::corner(const Vector2 &pixel, int videoFrame) const {
    const double scanned = input.scans_across ? pixel.x() / input.video.width : pixel.y() / input.video.height;
    if (!input.lens.rays) return {videoFrame, pixel, scanned - 0.5};
    const Vector2 centre(input.intrinsics.centre_x, input.intrinsics.centre_y);
    const double zoom = input.zooms ? input.zooms[videoFrame] : 1;
    const Vector3 ray = gridRay(centre + (pixel - centre) / zoom);
    return {videoFrame, centre + zoom * Projection(ray, nearestToGrid).pixel, scanned - 0.5};
}

Bearing CameraModel::bearing(const Corner &corner, const FrameLens &lens) const {
    Bearing result;
    result.lens = {std::exp(intrinsics[LogFocal] + lens.change[0]), intrinsics[Radial]};
    // The corner is moved along its own track to where it was when the shutter passed the middle of the picture.
    result.byReadout = corner.scan * corner.velocity;
    result.pixel =
        corner.pixel - intrinsics[Readout] * result.byReadout - intrinsics.segment<2>(CentreX) - lens.change.tail<2>();
    result.ray = result.lens.ray(result.pixel);
    const auto [knot, share] = corner.wobbleKnot();
    const Vector3 wobble =
        (1 - share) * lens.wobble.col(knot).cast<double>() + share * lens.wobble.col(knot + 1).cast<double>();
    if (!wobble.isZero(0)) {
        result.ray = rotation(wobble) * result.ray;
        result.pixel = Projection(result.ray, result.lens).pixel;
    }
    return result;
}
