"""What makes a GT car: its livery, vents, splitter, diffuser and rear wing."""

from faces import Face, both_sides
from outline import circle, rectangle
from shell import Shell
from signs import lettering
from solids import AHEAD, block, slab, sweep
from stencil import from_above, from_side, painted
from styles import Style
from vector import Vector

ROUNDEL = (0.12, 0.5)  # z and y


def with_stripe(faces: list[Face]) -> list[Face]:
    return painted(faces, from_above(rectangle(0.035, 0.19, -3, 3), 0.4), "livery")


def with_vents(faces: list[Face], style: Style) -> list[Face]:
    bonnet = [(0.26, 1.2), (0.5, 1.15), (0.45, 1.62), (0.26, 1.7)]
    faces = painted(faces, from_above(bonnet, 0.4), "trim")
    wing = style.axles[0] - style.arch_radius - 0.1
    faces = painted(faces, from_side([(wing, 0.2), (wing, 0.62), (wing - 0.13, 0.58), (wing - 0.05, 0.2)]), "trim")
    intake = [(-0.74, 0.34), (-0.76, 0.7), (-0.52, 0.66), (-0.64, 0.36)]
    faces = painted(faces, from_side(intake), "trim")
    return painted(faces, from_side(circle(*ROUNDEL, 0.19, 14)), "livery")


def aerodynamics(style: Style, shell: Shell) -> list[Face]:
    """Both halves."""
    nose, tail, half = style.length / 2, style.length / -2, style.width / 2
    edge = [shell.point(turn / 10, 5) for turn in range(1, 8)]
    plan = [(point.x + 0.005, min(point.z + 0.04, nose)) for point in edge]
    plan = [*plan, *((-x, z) for x, z in reversed(plan))]
    under, over = ([Vector(x, style.floor + lift, z) for x, z in plan] for lift in (-0.005, 0.03))

    y, z = 1.16, tail + 0.2
    plate = [(tail, y - 0.07), (tail, y + 0.09), (z + 0.1, y + 0.06), (z + 0.19, y - 0.02), (z + 0.14, y - 0.11)]
    left = slab(plate, (half - 0.12, half - 0.105), "paint")
    left += slab([(z + 0.36, 0.8), (z + 0.2, 0.8), (z - 0.04, y), (z + 0.08, y)], (0.4, 0.418), "trim")
    for x in (0.2, 0.58):
        fin = [(tail + 0.55, style.floor), (tail + 0.1, style.floor + 0.04), (tail + 0.06, 0.3), (tail + 0.55, 0.32)]
        left += slab(fin, (x, x + 0.014), "carbon")
    blade = [(x, y, z, 0.17, 0.02) for x in (0.125 - half, half - 0.125)]
    wing = sweep(blade, "carbon", steps=12, first_axis=AHEAD.plus(Vector(0, -0.22, 0)))
    return block(under, over, "carbon") + both_sides(left) + wing


def door_numbers(shell: Shell) -> list[Face]:
    z, y = ROUNDEL
    low, high = (shell.on_side(z, y + rise) for rise in (-0.09, 0.09))
    x, lean = shell.on_side(z, y).x + 0.008, high.x - low.x
    return [
        face
        for side in (1, -1)
        for face in lettering("47", Vector(side * x, y, z), Vector(0, 0, -side * 0.085), Vector(side * lean, 0.18, 0))
    ]
