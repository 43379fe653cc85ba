"""The left half of the lower body, before any detail."""

import math

from arches import with_arch
from curve import Curve, Spline
from faces import Corner, Face, open_edges
from shell import End, Shell
from solids import AHEAD, UP, sweep
from styles import Style
from vector import Vector

# The control values of each row, from the sill to the middle of the bonnet: the share of the height and of the half
# width, and how far the nose and the tail are set back in metres. Then the width and the tail of a boxy car.
ROWS = (
    (0.0, 0.935, 0.07, 0.19, 0.955, 0.06),
    (0.05, 0.972, 0.0, 0.12, 0.985, 0.01),
    (0.14, 0.99, 0.03, 0.06, 0.988, 0.0),
    (0.2, 0.955, 0.04, 0.02, 0.988, 0.0),
    (0.32, 0.962, 0.01, 0.0, 0.972, 0.0),
    (0.46, 0.98, 0.0, 0.008, 0.982, 0.04),
    (0.56, 0.986, 0.01, 0.05, 0.986, 0.04),
    (0.74, 0.98, 0.035, 0.055, 0.986, 0.04),
    (0.8, 0.99, 0.045, 0.052, 0.992, 0.04),
    (0.83, 0.974, 0.052, 0.048, 0.984, 0.04),
    (0.91, 0.955, 0.08, 0.04, 0.978, 0.042),
    (0.975, 0.925, 0.125, 0.02, 0.97, 0.046),
    (1.012, 0.86, 0.2, 0.08, 0.92, 0.07),
    (1.04, 0.64, 0.31, 0.24, 0.66, 0.24),
    (1.056, 0.33, 0.43, 0.4, 0.34, 0.4),
    (1.06, 0, 0.54, 0.54, 0, 0.54),
)
RISE, WIDTH, NOSE_SETBACK, TAIL_SETBACK, BOXY_WIDTH, BOXY_SETBACK = zip(*ROWS, strict=True)
CUT_ROWS = (*range(12), 11.5, 12, 12.5, 13.2, 14, 15)
SHOULDER_ROW = 7
COLUMNS = 38
PLATE_DEPTH = 0.012  # the front number plate stands out so far, and ends the car


def body_shell(style: Style) -> Shell:
    def end(tip: float, axle: float, setbacks: tuple[float, ...], squareness: float) -> End:
        sign = math.copysign(1, tip)
        least = min(map(Spline(setbacks), CUT_ROWS))
        tips = Spline(tip - sign * (setback - least) for setback in setbacks)
        return End(tips, Spline([axle + sign * 0.15] * len(ROWS)), squareness)

    waist, hollow, deck = Curve(style.waist), Curve(style.hollow), Curve(style.deck)

    def sculpt(point: Vector) -> Vector:
        x, y, z = point
        between_wings = max(0, 1 - (x / (0.42 * style.width)) ** 2) ** 2
        height = (y - style.floor) / (deck(z) - style.floor)
        return Vector(x * waist(z), y - hollow(z) * between_wings * height, z)

    tail_setbacks, tail_squareness = (BOXY_SETBACK, 9.0) if style.boxy else (TAIL_SETBACK, 4.2)
    tail = style.length / -2
    return Shell(
        nose=end(-tail - PLATE_DEPTH, style.axles[0], NOSE_SETBACK, 3.8 if style.boxy else 3.3),
        tail=end(tail, style.axles[1], tail_setbacks, tail_squareness),
        half_width=Spline(share * style.width / 2 for share in (BOXY_WIDTH if style.boxy else WIDTH)),
        rise=Spline(RISE, ends_level=True),
        bottom=Curve([(tail, style.floor + 0.09), (style.axles[1], style.floor), (0, style.floor), (1, style.floor)]),
        top=deck,
        sculpt=sculpt,
    )


def lower_body(style: Style, shell: Shell) -> list[Face]:
    def density(z: float) -> float:
        return 2.0 if any(abs(z - axle) < style.arch_radius + 0.1 for axle in style.axles) else 0.8

    skirt = 3 if style.boxy else 2 if style.racing else 1
    columns = shell.columns(COLUMNS - 2 if style.racing else COLUMNS, SHOULDER_ROW, density)
    faces = shell.skin(columns, CUT_ROWS, lambda row: "trim" if row < skirt else "paint")
    for axle in style.axles:
        faces = with_arch(faces, style, axle)
    return faces


def underside(skin: list[Face], style: Style) -> list[Face]:
    """Closes the body from below with a fan about the middle of each axle, which also makes the wheel wells."""
    front, rear = (Vector(0, style.floor, axle) for axle in style.axles)
    triangles: list[tuple[Vector, ...]] = []
    for (a, _), (b, _) in open_edges(skin):
        if a.x > 0 or b.x > 0:
            start, end = (front if point.z > 0 else rear for point in (a, b))
            triangles += [(b, a, start), *([(b, start, end)] if start != end else [])]
    return [Face(tuple(Corner(point, Vector(0, -1, 0)) for point in points), "underbody") for points in triangles]


def running_gear(style: Style) -> list[Face]:
    """What hangs below the floor, and is seen against the road from behind: the rear axle and the silencer."""
    reach, axle = style.width / 2 - style.tyre_width, style.axles[1]
    beam = [(x, style.floor + lift, axle, 0.045, 0.05) for x, lift in ((-reach, -0.03), (0, 0.03), (reach, -0.03))]
    silencer = [(-0.2 * style.width, style.floor + 0.04, axle - back, 0.07, 0.13) for back in (0.3, 0.62)]
    return sweep(beam, "underbody", 4, 2, first_axis=AHEAD) + sweep(silencer, "underbody", 6, first_axis=UP)
