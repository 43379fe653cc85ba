"""Left wheels, each about its hub."""

import math

from faces import Corner, Face, quilt
from solids import lathe
from styles import Style
from vector import Vector

STEPS = 32


def tyre(radius: float, rim: float, width: float, steps: int) -> list[Face]:
    face = width / 2
    profile = [
        (-face, 0, -90),
        (-face, radius, -20),
        (face - 0.028, radius, 8),
        (face, radius - 0.028, 72),
        (face - 0.008, rim, 112),
    ]
    return lathe(profile, ["tyre"] * 4, steps)


def road_wheel(style: Style) -> list[Face]:
    face, rim = style.tyre_width / 2, style.wheel_radius * style.rim_share
    metal = "rim_dark" if style.racing else "rim"
    barrel = [(face - 0.008, rim, 65), (face - 0.008, rim - 0.016, 115), (face - 0.1, 0, 90)]
    faces = tyre(style.wheel_radius, rim, style.tyre_width, STEPS) + lathe(barrel, [metal, "underbody"], STEPS)
    disc = [(face - 0.042, rim * 0.7, 90), (face - 0.042, 0, 90)]
    faces += lathe(disc, ["steel"], steps=16)
    hub = [(face - 0.045, 0.08, 40), (face - 0.016, 0.058, 75), (face - 0.012, 0.026, 90), (face - 0.008, 0, 90)]
    faces += lathe(hub, [metal, metal, "trim"], steps=10)
    for index in range(style.spokes):
        turn = 2 * math.pi * index / style.spokes
        if style.boxy:
            faces += spoke(turn, turn, rim - 0.01, face, 0.034, metal)
        else:
            for side in (-1, 1):
                faces += spoke(turn + side * 0.36, turn + side * 0.15, rim - 0.01, face, 0.0105, metal)
    return faces


def spoke(root: float, tip: float, length: float, face: float, half_width: float, material: str) -> list[Face]:
    """One quad, shaded as a ridge, from the dished hub to the rim. `root` and `tip` are the angles of its ends.

    A separate quad is kept when the mesh is simplified, so a distant wheel keeps its spokes.
    """
    across = Vector(0, -math.sin(tip), math.cos(tip))

    def section(turn: float, radius: float, x: float, dish: float) -> list[Corner]:
        outward = Vector(0, math.cos(turn), math.sin(turn))
        return [
            Corner(
                outward.times(radius).plus(across.times(offset * half_width))._replace(x=x),
                across.times(lean).plus(outward.times(dish))._replace(x=1).unit(),
            )
            for offset, lean in ((-1.2, -0.45), (1.2, 0.45))
        ]

    ends = [section(root, 0.045, face - 0.016, -0.3), section(tip, length, face - 0.007, 0.15)]
    return quilt(ends, lambda *_: material)


def kart_wheel(radius: float, width: float) -> list[Face]:
    face, rim = width / 2, 0.07
    barrel = [(face - 0.008, rim, 65), (face - 0.01, rim - 0.01, 130), (face - 0.045, 0.03, 110), (face - 0.02, 0, 90)]
    faces = tyre(radius, rim, width, 28) + lathe(barrel, ["rim", "rim_dark", "rim"], 28)
    for index in range(3):
        turn = 2 * math.pi * index / 3
        faces += spoke(turn, turn, rim - 0.004, face - 0.004, 0.009, "rim")
    return faces
