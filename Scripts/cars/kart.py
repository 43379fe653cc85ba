"""A racing kart with its driver: 1.85 m long, on a wheelbase of 1.04 m."""

import math

from faces import Corner, Face, both_sides, moved
from outline import rectangle, rounded
from signs import lettering
from solids import AHEAD, UP, Station, box, lathe, sweep
from stencil import from_above, from_side, painted
from vector import Vector

PAINT = (214, 36, 32)
# The z of the axle, half the track, the radius and the width: front, then rear.
WHEELS = ((0.43, 0.53, 0.13, 0.135), (-0.61, 0.59, 0.14, 0.21))
STEERING_HUB = Vector(0, 0.5, 0.06)
STEERING_RADIUS = 0.15


def tube(points: list[tuple[float, float, float]], radius: float, material: str, axis: Vector = UP) -> list[Face]:
    return sweep([(*point, radius, radius) for point in points], material, steps=6, cuts=2, first_axis=axis)


def spanning(left: list[Station]) -> list[Station]:
    """Stations from the left end to the centre line, carried on to the right end."""
    return left + [(-x, y, z, first, second) for x, y, z, first, second in reversed(left[:-1])]


def chassis() -> list[Face]:
    rail = [(0.16, 0.06, 0.72), (0.3, 0.06, 0.45), (0.17, 0.06, 0.15), (0.31, 0.06, -0.2), (0.31, 0.07, -0.8)]
    left = tube(rail, 0.016, "chrome")
    left += tube([(0, 0.06, 0.43), (0.3, 0.06, 0.43), (0.48, 0.13, 0.43)], 0.016, "chrome")
    left += tube([(0, 0.14, -0.61), (0.5, 0.14, -0.61)], 0.025, "chrome")
    left += tube([(0.3, 0.08, -0.66), (0.17, 0.36, -0.52)], 0.009, "chrome", AHEAD)
    for z in (0.1, -0.3):
        left += tube([(0.2, 0.06, z), (0.5, 0.1, z)], 0.011, "chrome")
    column = tube([(0, 0.07, 0.42), STEERING_HUB], 0.011, "chrome", Vector(1, 0, 0))
    tank = sweep([(0, 0.14, z, 0.07, 0.08) for z in (0.1, 0.24)], "livery", squareness=3)
    return both_sides(left) + box((-0.22, 0.22), (0.04, 0.05), (-0.3, 0.68), "trim") + column + tank


def fairings() -> list[Face]:
    nose: list[Station] = [(0.5, 0.125, 0.69, 0.07, 0.075), (0.36, 0.125, 0.75, 0.085, 0.13)]
    nose += [(0.16, 0.12, 0.785, 0.07, 0.14), (0, 0.125, 0.785, 0.085, 0.14)]
    faces = sweep(spanning(nose), "paint", steps=20, cuts=3, squareness=2.8, first_axis=UP)
    faces = painted(faces, from_above(rectangle(-0.11, 0.11, 0, 1), 0.08), "livery")
    pod = [(0.52, 0.125, 0.2, 0.06, 0.06), (0.55, 0.135, 0.08, 0.11, 0.085), (0.57, 0.145, -0.38, 0.11, 0.095)]
    side = sweep(pod, "paint", steps=20, cuts=3, squareness=3.4)
    faces += both_sides(
        painted(side, from_side([(0.16, 0.11), (-0.34, 0.1), (-0.34, 0.18), (0, 0.16)], 0.58), "livery")
    )
    bumper = [(0.62, 0.15, -0.85, 0.085, 0.07), (0.42, 0.15, -0.855, 0.09, 0.07), (0.3, 0.13, -0.865, 0.05, 0.055)]
    faces += sweep(spanning([*bumper, (0, 0.13, -0.865, 0.05, 0.055)]), "trim", 12, 2, squareness=4, first_axis=UP)
    panel = [(0, 0.19, 0.67, 0.08, 0.02), (0, 0.36, 0.46, 0.125, 0.03), (0, 0.54, 0.25, 0.095, 0.015)]
    number_ground = from_above(rectangle(-0.08, 0.08, 0.33, 0.56), 0)
    faces += painted(sweep(panel, "paint", 12, 3, squareness=3), number_ground, "livery")
    faces += lettering("7", Vector(0, 0.388, 0.482), Vector(0.07, 0, 0), Vector(0, 0.092, -0.11))
    faces += box((-0.1, 0.1), (0.16, 0.33), (-0.92, -0.91), "plate")
    return faces + lettering("7", Vector(0, 0.255, -0.925), Vector(-0.06, 0, 0), Vector(0, 0.1, 0))


def engine() -> list[Face]:
    """The engine is at the driver's right, the radiator at the left and the silencer behind."""
    faces = sweep([(-0.33, 0.16, z, 0.07, 0.08) for z in (-0.48, -0.3)], "rim_dark", squareness=3)
    faces += sweep([(-0.33, y, -0.37, 0.06, 0.065) for y in (0.22, 0.33)], "rim_dark", squareness=4)
    faces += sweep([(-0.34, 0.27, z, 0.06, 0.06) for z in (-0.2, -0.06)], "trim")
    pipe = [(-0.33, 0.28, -0.44, 0.025, 0.025), (-0.36, 0.28, -0.72, 0.04, 0.04), (-0.15, 0.28, -0.74, 0.062, 0.062)]
    faces += sweep([*pipe, (0.25, 0.28, -0.74, 0.04, 0.04)], "rim_dark", steps=10, cuts=3, first_axis=UP)
    radiator = sweep([(0.34, 0.12, -0.18, 0.09, 0.022), (0.34, 0.43, -0.36, 0.09, 0.022)], "rim", squareness=6)
    return faces + painted(radiator, from_above(rectangle(0.27, 0.41, -0.36, -0.19), 0), "trim", over="rim")


def steering_wheel() -> list[Face]:
    up = Vector(0, math.cos(0.65), math.sin(0.65))
    turns = (2 * math.pi * step / 14 for step in range(15))
    spokes = (up.times(-math.cos(turn))._replace(x=math.sin(turn)) for turn in turns)
    ring = [(*STEERING_HUB.plus(spoke.times(STEERING_RADIUS)), 0.014, 0.014) for spoke in spokes]
    bar = [(x, STEERING_HUB.y, STEERING_HUB.z, 0.025, 0.008) for x in (-0.14, 0.14)]
    return sweep(ring, "trim", 6, first_axis=Vector(0, -up.z, up.y)) + sweep(bar, "rim", 4, first_axis=up)


def driver() -> list[Face]:
    seat = [(0, 0.09, -0.28, 0.19, 0.07), (0, 0.13, -0.44, 0.2, 0.1), (0, 0.42, -0.54, 0.18, 0.07)]
    torso = [(0, 0.17, -0.3, 0.17, 0.11), (0, 0.33, -0.39, 0.155, 0.11), (0, 0.5, -0.44, 0.2, 0.125)]
    torso += [(0, 0.58, -0.45, 0.19, 0.085)]
    chest = sweep(torso, "trim_suit", steps=14, cuts=2, squareness=2.5)
    faces = sweep(seat, "carbon", 12, 2, squareness=3) + painted(
        chest, from_side(rectangle(-1, 0, 0.47, 0.53), -1), "livery", over="trim_suit"
    )
    faces += sweep([(0, y, -0.43, 0.07, 0.07) for y in (0.6, 0.68)], "trim")
    hand = STEERING_HUB.plus(Vector(STEERING_RADIUS, 0.02, 0))
    limbs = [
        ([(0.18, 0.56, -0.44, 0.062, 0.062), (0.26, 0.42, -0.21, 0.048, 0.048)], "trim_suit"),
        ([(0.26, 0.42, -0.21, 0.048, 0.048), (0.175, 0.5, 0, 0.036, 0.036)], "trim_suit"),
        ([(0.18, 0.495, -0.01, 0.04, 0.038), (*hand, 0.036, 0.045)], "livery"),
        ([(0.09, 0.16, -0.28, 0.088, 0.088), (0.18, 0.33, 0.13, 0.06, 0.062)], "trim_suit"),
        ([(0.18, 0.33, 0.13, 0.058, 0.06), (0.15, 0.13, 0.5, 0.042, 0.044)], "trim_suit"),
        ([(0.15, 0.1, 0.51, 0.04, 0.048), (0.16, 0.26, 0.6, 0.044, 0.026)], "trim"),
    ]
    return faces + both_sides([face for limb, material in limbs for face in sweep(limb, material, 10)]) + helmet()


def helmet() -> list[Face]:
    radius = 0.135
    leans = [-90 + 11.25 * ring for ring in range(17)]
    profile = [(0.92 * radius * math.sin(math.radians(a)), radius * math.cos(math.radians(a)), a) for a in leans]
    faces = lathe(profile, ["helmet"] * 16, steps=28)
    visor = rounded([(0.2, -0.04), (0.2, 0.055), (0.015, 0.04), (0.025, -0.012)], 0.015)
    faces = painted(faces, from_side(visor, -1), "black_glass", over="helmet")
    faces = painted(faces, from_above(rectangle(-0.045, 0.045, -1, 1), 0), "paint", over="helmet")
    faces = painted(faces, from_side(rectangle(-1, 0.03, -0.07, -0.035), -1), "paint", over="helmet")

    def with_chin(corner: Corner) -> Corner:
        """Below the visor the sphere is drawn forward."""
        x, y, z = corner.point
        low = max(0, -y / radius)
        return Corner(Vector(x * (1 + 0.25 * low * low), y, z + low * (0.02 + 0.45 * max(z, 0))), corner.normal)

    shaped = [Face(tuple(map(with_chin, face.corners)), face.material) for face in faces]
    return moved(shaped, Vector(0, 0.765, -0.41))


def kart_body() -> list[Face]:
    return chassis() + fairings() + engine() + steering_wheel() + driver()
