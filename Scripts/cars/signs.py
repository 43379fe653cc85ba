"""What carries lettering: number plates and the taxi's sign."""

import math

from curve import Curve
from faces import Face, flat
from solids import block, box
from styles import Style
from vector import Vector

# Each character is one line through points of a unit square, or several.
CHARACTERS: dict[str, list[list[tuple[float, float]]]] = {
    "C": [[(1, 1), (0, 1), (0, 0), (1, 0)]],
    "L": [[(0, 1), (0, 0), (1, 0)]],
    "N": [[(0, 0), (0, 1), (1, 0), (1, 1)]],
    "V": [[(0, 1), (0.5, 0), (1, 1)]],
    "1": [[(0.1, 0.75), (0.65, 1), (0.65, 0)]],
    "4": [[(0.5, 1), (0, 0.3), (1, 0.3)], [(0.8, 0.6), (0.8, 0)]],
    "7": [[(0, 1), (1, 1), (0.3, 0)]],
    " ": [],
}

# The strokes of T, A, X and I as (x, y) to (x, y), in letter heights from the middle of the word's foot.
TAXI_STROKES = (
    (-1.6, 0.89, -0.8, 0.89),
    (-1.2, 0, -1.2, 0.9),
    (-0.75, 0, -0.38, 1),
    (0.01, 0, -0.36, 1),
    (-0.62, 0.3, -0.12, 0.3),
    (0.35, 0, 1, 1),
    (1, 0, 0.35, 1),
    (1.42, 0, 1.42, 1),
)


def lettering(text: str, centre: Vector, right: Vector, up: Vector) -> list[Face]:
    """Flat strokes about a centre. `right` and `up` are the sides of one character."""
    faces = []
    outward, weight = right.cross(up).unit(), up.length() * 0.1
    for place, character in enumerate(text):
        left = (place - (len(text) - 1) / 2) * 1.65 - 0.5
        for line in CHARACTERS[character]:
            points = [centre.plus(right.times(left + x)).plus(up.times(y - 0.5)) for x, y in line]
            for a, b in zip(points, points[1:], strict=False):
                along = b.minus(a).unit().times(weight)
                aside, start, end = along.cross(outward), a.minus(along.times(0.6)), b.plus(along.times(0.6))
                faces.append(flat([start.plus(aside), end.plus(aside), end.minus(aside), start.minus(aside)], "trim"))
    return faces


def number_plate(text: str, y: float, z: float) -> list[Face]:
    """Its characters lie at z, and face away from the car's middle."""
    sign = math.copysign(1, z)

    def layer(left: float, right: float, half_height: float, depth: float, material: str) -> list[Face]:
        return box(
            (sign * left, sign * right),
            (y - half_height, y + half_height),
            (z - sign * 0.06, z - sign * depth),
            material,
        )

    plate = layer(-0.275, 0.275, 0.07, 0.009, "trim") + layer(-0.215, 0.26, 0.055, 0.004, "plate")
    plate += layer(-0.26, -0.215, 0.055, 0.004, "plate_band")
    return plate + lettering(text, Vector(sign * 0.022, y, z), Vector(sign * 0.03, 0, 0), Vector(0, 0.068, 0))


def roof_sign(style: Style) -> list[Face]:
    z, height, letter = -0.2, 0.17, 0.095
    foot = Curve(style.roof)(z) - 0.015

    def half_depth(y: float) -> float:
        return 0.085 - 0.045 * (y - foot) / height

    def outline(y: float, half_width: float) -> list[Vector]:
        return [Vector(a * half_width, y, z + b * half_depth(y)) for a, b in ((-1, -1), (1, -1), (1, 1), (-1, 1))]

    # It reaches down into the cabin, since the roof of a simplified car lies lower.
    faces = block(outline(foot - 0.07, 0.29), outline(foot + height, 0.22), "sign")
    for facing in (1, -1):
        for x0, y0, x1, y1 in TAXI_STROKES:
            dx, dy = (0, 0.11) if y0 == y1 else (0.11, 0)
            stroke = [(x0 - dx, y0 - dy), (x0 + dx, y0 + dy), (x1 + dx, y1 + dy), (x1 - dx, y1 - dy)]
            spots = [(facing * x * letter, foot + 0.045 + y * letter) for x, y in stroke]
            sunk, raised = (
                [Vector(x, y, z + facing * (half_depth(y) + lift)) for x, y in spots] for lift in (-0.005, 0.006)
            )
            faces += block(sunk, raised, "trim")
    return faces
