"""Closed solids: blocks, turned shapes and swept ones."""

import math
from collections.abc import Sequence

from curve import Spline
from faces import Corner, Face, area_vector, flat, quilt, smoothed
from vector import Vector

Station = tuple[float, float, float, float, float]  # x, y, z, and the two radii of the section there

ACROSS = Vector(1, 0, 0)
UP = Vector(0, 1, 0)
AHEAD = Vector(0, 0, 1)


def block(near: Sequence[Vector], far: Sequence[Vector], material: str) -> list[Face]:
    """The convex solid between two outlines whose corners match."""
    if area_vector(near).dot(far[0].minus(near[0])) > 0:
        near, far = near[::-1], far[::-1]
    walls = [flat([near[i], near[i - 1], far[i - 1], far[i]], material) for i in range(len(near))]
    return [flat(near, material), flat(far[::-1], material), *walls]


def lathe(profile: Sequence[tuple[float, float, float]], materials: Sequence[str], steps: int) -> list[Face]:
    """Turns (x, radius, lean) about the x axis. Lean is the normal's angle from the radial toward +x, in degrees."""

    def corner(step: int, x: float, radius: float, lean: float) -> Corner:
        turn = 2 * math.pi * (step % steps) / steps
        radial = Vector(0, math.cos(turn), math.sin(turn))
        normal = radial.times(math.cos(math.radians(lean)))._replace(x=math.sin(math.radians(lean)))
        return Corner(radial.times(radius)._replace(x=x), normal)

    return quilt([[corner(step, *ring) for ring in profile] for step in range(steps + 1)], lambda _, r: materials[r])


def box(xs: tuple[float, float], ys: tuple[float, float], zs: tuple[float, float], material: str) -> list[Face]:
    return slab([(zs[0], ys[0]), (zs[1], ys[0]), (zs[1], ys[1]), (zs[0], ys[1])], xs, material)


def slab(outline: Sequence[tuple[float, float]], xs: tuple[float, float], material: str) -> list[Face]:
    """A convex outline in (z, y), between two values of x."""
    near, far = ([Vector(x, y, z) for z, y in outline] for x in xs)
    return block(near, far, material)


def sweep(
    stations: Sequence[Station],
    material: str,
    steps: int = 8,
    cuts: int = 1,
    squareness: float = 2,
    first_axis: Vector = ACROSS,
) -> list[Face]:
    """A smooth solid with rounded ends, along the spline of the stations.

    Its section is a superellipse of `steps` corners, whose first radius lies along `first_axis`. There are `cuts`
    sections from each station to the next.
    """
    x, y, z, first, second = (Spline(values) for values in zip(*stations, strict=True))

    def ring(at: float, scale: float = 1, bulge: float = 0) -> list[Corner]:
        before, centre, after = (Vector(x(t), y(t), z(t)) for t in (at - 0.01, at, at + 0.01))
        along = after.minus(before).unit()
        v = along.cross(first_axis).unit()
        u = v.cross(along)
        centre = centre.plus(along.times(bulge * min(first(at), second(at))))
        corners = []
        for step in range(steps):
            a, b = math.cos(2 * math.pi * step / steps), math.sin(2 * math.pi * step / steps)
            reach = scale * math.pow(abs(a) ** squareness + abs(b) ** squareness, -1 / squareness)
            point = centre.plus(u.times(a * reach * first(at))).plus(v.times(b * reach * second(at)))
            corners.append(Corner(point, along))
        return [*corners, corners[0]]

    cap = ((0.0, 0.75), (0.7, 0.55)) if steps > 6 else ((0.0, 0.6),)
    rings = [
        *(ring(0, scale, -bulge) for scale, bulge in cap),
        *(ring(cut / cuts) for cut in range(x.last * cuts + 1)),
        *(ring(x.last, scale, bulge) for scale, bulge in reversed(cap)),
    ]
    return smoothed(quilt(list(zip(*rings, strict=True)), lambda *_: material))
