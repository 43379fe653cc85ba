"""What is seen through the windows: seats, the dashboard and a driver. They stand on the lower body's deck."""

import math

from curve import Curve
from faces import Face, both_sides
from solids import UP, box, sweep
from styles import Style
from vector import Vector

HEADROOM = 0.15  # metres from the top of the driver's head to the middle of the roof


def seat(x: float, z: float, deck: float, top: float) -> list[Face]:
    """A backrest and its headrest, whose top is at y = `top`."""
    back = [(x, deck - 0.05, z + 0.06, 0.25, 0.07), (x, max(top - 0.24, deck + 0.02), z, 0.21, 0.06)]
    rest = [(x, top - 0.17, z - 0.01, 0.12, 0.05), (x, top - 0.03, z - 0.02, 0.105, 0.045)]
    return sweep(back, "seat", squareness=3.5) + sweep(rest, "seat", squareness=3.5)


def driver(x: float, z: float, top: float, helmeted: bool) -> list[Face]:
    """The head and shoulders. The top of the head is at y = `top`."""
    head = [
        (x, top - 0.2, z + 0.02, 0.052, 0.06),
        (x, top - 0.12, z + 0.01, 0.085, 0.105),
        (x, top - 0.045, z, 0.066, 0.08),
    ]
    chest = [(x, top - 0.62, z + 0.08, 0.23, 0.12), (x, top - 0.31, z, 0.2, 0.085)]

    def covered(face: Face) -> Face:
        is_face = all(corner.point.z > z and corner.point.y < top - 0.04 for corner in face.corners)
        return Face(face.corners, "interior_skin") if is_face and not helmeted else face

    skull = sweep(head, "helmet" if helmeted else "interior_hair", cuts=2)
    return [covered(face) for face in skull] + sweep(chest, "trim_suit", squareness=2.6)


def interior(style: Style) -> list[Face]:
    """Both halves, with the driver on the left."""
    deck, roof = Curve(style.deck), Curve(style.roof)
    x, z = 0.2 * style.cabin_width, style.side_glass[0] + (0.1 if style.boxy else -0.02)
    top = roof(z) - HEADROOM * (1.6 if style.boxy else 1)
    left = seat(x, z, deck(z), top - 0.03)
    if len(style.doors) > 2 and not style.boxy:
        rear = style.doors[-1] - 0.06
        left += seat(x, rear, deck(rear), roof(rear) - 0.2)

    dash = style.windscreen[0] - 0.5
    y = deck(dash) + 0.03
    hood = sweep([(x + side, y, dash, 0.06, 0.13) for side in (-0.13, 0.13)], "interior", first_axis=UP)
    turns = (math.pi * step / 5 for step in range(6))
    rim = [(x + 0.18 * math.cos(turn), y - 0.05 + 0.18 * math.sin(turn), dash - 0.2, 0.017, 0.017) for turn in turns]
    wheel = sweep(rim, "interior", steps=4, first_axis=Vector(0, 0, 1))
    ahead = style.windscreen[1] + 0.04
    mirror = box((-0.11, 0.11), (roof(ahead) - 0.2, roof(ahead) - 0.135), (ahead - 0.03, ahead), "interior")
    return both_sides(left) + hood + wheel + mirror + driver(x, z + 0.17, top, helmeted=style.racing)
