"""Cuts lamps, grilles and seams into a surface. They lie in the skin, so no depth buffer can confuse the two."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from faces import Corner, Face
from outline import Outline
from vector import Vector

Splits = dict[frozenset[Vector], Vector]

SNAP = 0.002  # metres: a corner this near a cut is taken to be on it


class Plane(NamedTuple):
    point: Vector
    inward: Vector

    def depth(self, point: Vector) -> float:
        (x, y, z), ((x0, y0, z0), (a, b, c)) = point, self
        depth = (x - x0) * a + (y - y0) * b + (z - z0) * c
        return 0.0 if abs(depth) < SNAP else depth


def prism(outline: Sequence[Vector], start: Plane) -> list[Plane]:
    """The space swept by a convex outline, from `start` on along its normal."""
    middle = outline[0].toward(outline[1], 0.5).toward(outline[2], 0.3)
    walls = [start]
    for a, b in zip(outline, [*outline[1:], outline[0]], strict=True):
        normal = b.minus(a).cross(start.inward).unit()
        walls.append(Plane(a, normal if normal.dot(middle.minus(a)) > 0 else normal.times(-1)))
    return walls


def from_end(outline: Outline, beyond: float) -> list[Plane]:
    """An outline in (x, y), on whatever lies further from the car's middle than z = `beyond`."""
    start = Plane(Vector(0, 0, beyond), Vector(0, 0, beyond).unit())
    return prism([Vector(x, y, 0) for x, y in outline], start)


def from_side(outline: Outline, beyond: float = 0.5) -> list[Plane]:
    """An outline in (z, y), on whatever lies further left than x = `beyond`."""
    return prism([Vector(0, y, z) for z, y in outline], Plane(Vector(beyond, 0, 0), Vector(1, 0, 0)))


def from_above(outline: Outline, beyond: float) -> list[Plane]:
    """An outline in (x, z), on whatever lies higher than y = `beyond`."""
    return prism([Vector(x, 0, z) for x, z in outline], Plane(Vector(0, beyond, 0), Vector(0, 1, 0)))


def from_corner(outline: Outline, x: float, z: float) -> list[Plane]:
    """An outline that wraps round the corner of the car nearest to (x, z).

    It is seen from 40° off the car's axis, in (metres toward the car's side, y).
    """
    sine, cosine, sign = math.sin(math.radians(40)), math.cos(math.radians(40)), math.copysign(1, z)
    outward = Vector(sine, 0, sign * cosine)
    start = Plane(Vector(x, 0, z).minus(outward.times(0.62)), outward)
    return prism([Vector(x + across * cosine, y, z - sign * across * sine) for across, y in outline], start)


def inset(walls: Sequence[Plane], by: float) -> list[Plane]:
    """A prism that is narrower by so many metres all round."""
    return [walls[0], *(Plane(wall.point.plus(wall.inward.times(by)), wall.inward) for wall in walls[1:])]


def clipped(face: Face, plane: Plane, splits: Splits, side: float = 1) -> Face | None:
    """The part of a face on one side of a plane. Each edge that gets a new corner is noted in `splits`."""
    if all(plane.depth(corner.point) * side <= 0 for corner in face.corners):
        return None
    kept = []
    for a, b in face.edges():
        depth_a, depth_b = plane.depth(a.point) * side, plane.depth(b.point) * side
        if depth_a >= 0:
            kept.append(a)
        if depth_a * depth_b < 0:
            point = a.point.toward(b.point, depth_a / (depth_a - depth_b))
            kept.append(corner_between(a, b, splits.setdefault(frozenset((a.point, b.point)), point)))
    return Face(tuple(kept), face.material)


def corner_between(a: Corner, b: Corner, point: Vector) -> Corner:
    share = point.minus(a.point).length() / b.point.minus(a.point).length()
    return Corner(point, a.normal.toward(b.normal, share).unit())


def bounding_walls(face: Face, walls: Sequence[Plane]) -> list[Plane] | None:
    """The walls that touch the part of a face that is within them all. None if no part is."""
    for wall in walls:
        inside = clipped(face, wall, {})
        if inside is None:
            return None
        face = inside
    return [wall for wall in walls if any(wall.depth(corner.point) <= 0 for corner in face.corners)]


def stitched(face: Face, splits: Splits) -> Face:
    """Adds the corners that cuts put on the neighbours' edges, so that the surface stays closed."""
    corners = []
    for a, b in face.edges():
        corners.append(a)
        if point := splits.get(frozenset((a.point, b.point))):
            corners.append(corner_between(a, b, point))
    return Face(tuple(corners), face.material)


def painted(faces: Sequence[Face], walls: Sequence[Plane], material: str, over: str = "paint") -> list[Face]:
    """Gives `material` to whatever is within the walls and now has the material `over`."""
    found = [(face, bounding_walls(face, walls) if face.material == over else None) for face in faces]
    inside = [(face, bounds) for face, bounds in found if bounds is not None]
    touched = {corner.point for face, _ in inside for corner in face.corners}
    beside: list[Face] = []
    apart: list[Face] = []
    for face, bounds in found:
        if bounds is None:
            (beside if any(corner.point in touched for corner in face.corners) else apart).append(face)
    for wall in walls:
        splits: Splits = {}
        offcuts = [part for face, bounds in inside if wall in bounds and (part := clipped(face, wall, splits, -1))]
        parts = [(clipped(face, wall, splits) if wall in bounds else face, bounds) for face, bounds in inside]
        inside = [(stitched(part, splits), bounds) for part, bounds in parts if part]
        beside = [stitched(face, splits) for face in beside] + offcuts
    return apart + beside + [Face(face.corners, material) for face, _ in inside]
