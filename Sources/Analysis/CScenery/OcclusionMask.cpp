// Compares each source of depth with the depth of what is drawn, and fits the resulting mask to the picture's edges.
#include "Raster.hpp"

namespace {

/// Returns the ray and the inverse depth at a cell, interpolated from the four surrounding nodes.
Node nodeAt(const DepthEvidence &evidence, int x, int y) {
    const Node *above =
        evidence.nodes + y / options.nodeSpacing * nodeColumns(evidence.lattice) + x / options.nodeSpacing;
    const Node *below = above + nodeColumns(evidence.lattice);
    const float right = shareToNextNode(x), down = shareToNextNode(y);
    const auto mixed = [&](float Node::*part) {
        return (1 - down) * ((1 - right) * above[0].*part + right * above[1].*part) +
               down * ((1 - right) * below[0].*part + right * below[1].*part);
    };
    return {mixed(&Node::east), mixed(&Node::north), mixed(&Node::up), mixed(&Node::inverse_depth)};
}

bool hides(const UprightWall &wall, const Node &ray) {
    const float east = wall.to_east - wall.from_east, north = wall.to_north - wall.from_north;
    const float crossing = ray.east * north - ray.north * east;
    const float distance = (wall.from_east * north - wall.from_north * east) / crossing;
    const float along = (wall.from_east * ray.north - wall.from_north * ray.east) / crossing;
    return along >= 0 && along <= 1 && distance > 0 && (distance + wall.clearance) * ray.inverse_depth < 1 &&
           ray.up * distance < wall.top;
}

/// The depth map's inverse depth at the middle of a cell.
float mappedInverseDepth(const DepthEvidence &evidence, int x, int y) {
    const Lattice &cells = evidence.lattice;
    const auto index = [&](int start, int cell, int side, int mapSide) {
        return std::clamp(int((float(start) + (float(cell) + 0.5F) * float(cells.step)) * float(mapSide) / float(side)),
                          0, mapSide - 1);
    };
    const Grey &map = evidence.depth;
    const ptrdiff_t row = index(cells.top, y, evidence.picture.height, map.height);
    return evidence
        .inverse_depth_of_value[map.bytes[row * map.width + index(cells.left, x, evidence.picture.width, map.width)]];
}

}  // namespace

bool find_hidden(DepthEvidence evidence, Grey full, int left, int top, int width, int height, uint8_t *mask) {
    const Lattice &cells = evidence.lattice;
    Raster drawn(cells.columns, cells.rows), hidden(cells.columns, cells.rows);
    for (int y = 0; y < cells.rows; y++) {
        for (int x = 0; x < cells.columns; x++) {
            const Node ray = nodeAt(evidence, x, y);
            *drawn.at(x, y) = ray.inverse_depth;
            const bool isWalled = std::any_of(evidence.walls, evidence.walls + evidence.wall_count,
                                              [&](const UprightWall &wall) { return hides(wall, ray); });
            const float ratio = evidence.depth.bytes ? mappedInverseDepth(evidence, x, y) / ray.inverse_depth : 0;
            *hidden.at(x, y) = isWalled ? 1 : smoothStep(ratio, options.visibleMapRatio, options.hiddenMapRatio);
        }
    }
    const uint8_t blank = 0;
    const bool hasPicture = evidence.picture.bytes && full.bytes;
    const Raster picture(hasPicture ? evidence.picture : Grey{1, 1, &blank}, cells);
    if (hasPicture && evidence.neighbour_count > 0) {
        Raster nearer = sweepPlanes(evidence, picture, drawn);
        for (ptrdiff_t i = 0; i < evidence.object_count; i++) {
            if (evidence.objects[i].is_moving) clearMovingObject(evidence.objects[i], cells, picture, nearer);
        }
        for (size_t i = 0; i < hidden.size(); i++) hidden.values[i] = std::max(hidden.values[i], nearer.values[i]);
    }
    for (ptrdiff_t i = 0; i < evidence.object_count; i++) addSilhouette(evidence.objects[i], evidence, drawn, hidden);
    if (*std::max_element(hidden.at(0, 0), hidden.at(0, cells.rows)) < options.visibleScore) return false;

    // The filter's coefficients are found on the cells, and then applied to the full picture's pixels.
    const GuidedFilter edges(std::move(hidden), picture, options.maskRadius, options.maskEdgeContrast);
    const auto place = [&](int pixel, int fullSide, int side, int start, int count) {
        const float cell =
            ((float(pixel) + 0.5F) * float(side) / float(fullSide) - float(start)) / float(cells.step) - 0.5F;
        // Interpolation also reads the next cell, so the coordinate must stay just below the last cell's.
        return std::clamp(cell, 0.0F, float(count) - 1.001F);
    };
    std::vector<float> columns;
    for (int x = left; x < left + width; x++)
        columns.push_back(place(x, full.width, evidence.picture.width, cells.left, cells.columns));
    for (int y = top; y < top + height; y++) {
        const float row = place(y, full.height, evidence.picture.height, cells.top, cells.rows);
        for (int x = 0; x < width; x++) {
            const float level = hasPicture ? full.bytes[ptrdiff_t(y) * full.width + left + x] : 0,
                        column = columns[size_t(x)];
            const float score =
                edges.slopes.interpolated(column, row) * level + edges.offsets.interpolated(column, row);
            *mask++ = uint8_t(255 * smoothStep(score, options.visibleScore, options.hiddenScore) + 0.5F);
        }
    }
    return true;
}
