"""Polygons with a material, wound anticlockwise as seen from outside."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from vector import Vector


class Corner(NamedTuple):
    point: Vector
    normal: Vector


@dataclass(frozen=True)
class Face:
    corners: tuple[Corner, ...]
    material: str

    def edges(self) -> Iterator[tuple[Corner, Corner]]:
        return zip(self.corners, self.corners[1:] + self.corners[:1], strict=True)

    def triangles(self) -> Iterator[tuple[Corner, Corner, Corner]]:
        """Cuts off the best-shaped ear each time, since a corner may lie on a straight edge."""
        ring = [a for a, b in self.edges() if a.point != b.point]
        while len(ring) >= 3:
            best = max(range(len(ring)), key=lambda i: ear_quality(ring, i))
            yield ring[best - 1], ring[best], ring[(best + 1) % len(ring)]
            del ring[best]


def area_vector(points: Sequence[Vector]) -> Vector:
    """The outward normal, as long as twice the polygon's area."""
    total = Vector(0, 0, 0)
    for a, b in zip(points[1:], points[2:], strict=False):
        total = total.plus(a.minus(points[0]).cross(b.minus(points[0])))
    return total


def ear_quality(ring: Sequence[Corner], index: int) -> float:
    points = [corner.point for corner in ring]
    ear = [points[index - 1], points[index], points[(index + 1) % len(points)]]
    rest = points[:index] + points[index + 1 :]
    outward = area_vector(points)
    smaller = min(area_vector(ear).dot(outward), area_vector(rest).dot(outward))
    return smaller / (ear[0].minus(ear[2]).length() + 1e-9)


def flat(points: Sequence[Vector], material: str) -> Face:
    area = area_vector(points)
    normal = area.unit() if area.length() > 1e-12 else Vector(0, -1, 0)
    return Face(tuple(Corner(point, normal) for point in points), material)


def quilt(grid: Sequence[Sequence[Corner]], material: Callable[[int, int], str]) -> list[Face]:
    """The quads of grid[column][row]. From outside, columns run to the right and rows run up."""
    return [
        Face((grid[c][r], grid[c + 1][r], grid[c + 1][r + 1], grid[c][r + 1]), material(c, r))
        for c in range(len(grid) - 1)
        for r in range(len(grid[c]) - 1)
    ]


def smoothed(faces: Sequence[Face]) -> list[Face]:
    """Gives each point the mean normal of the faces that meet there."""
    sums: dict[Vector, Vector] = {}
    for face in faces:
        points = [corner.point for corner in face.corners]
        normal = flat(points, face.material).corners[0].normal
        for point in dict.fromkeys(points):
            sums[point] = sums.get(point, Vector(0, 0, 0)).plus(normal)
    return [Face(tuple(Corner(c.point, sums[c.point].unit()) for c in face.corners), face.material) for face in faces]


def open_edges(faces: Sequence[Face]) -> list[tuple[Corner, Corner]]:
    """The edges that have a face on one side only."""
    edges = {(a.point, b.point): (a, b) for face in faces for a, b in face.edges()}
    return [edge for (a, b), edge in edges.items() if (b, a) not in edges]


def moved(faces: Sequence[Face], offset: Vector) -> list[Face]:
    return [Face(tuple(Corner(c.point.plus(offset), c.normal) for c in face.corners), face.material) for face in faces]


def mirrored(faces: Sequence[Face]) -> list[Face]:
    return [
        Face(tuple(Corner(c.point.mirrored(), c.normal.mirrored()) for c in reversed(face.corners)), face.material)
        for face in faces
    ]


def inside_out(faces: Sequence[Face], material: str) -> list[Face]:
    """The backs of the faces."""
    return [
        Face(tuple(Corner(c.point, c.normal.times(-1)) for c in reversed(face.corners)), material) for face in faces
    ]


def both_sides(faces: Sequence[Face]) -> list[Face]:
    return [*faces, *mirrored(faces)]
