"""What is cut into the left half of the lower body, or fixed to it: lamps, grille, bumpers, seams and handles."""

from curve import Curve
from faces import Face
from outline import PAST_CENTRE, Outline, circle, rectangle, rounded, stroke
from shell import Shell
from signs import number_plate
from solids import UP, sweep
from stencil import from_above, from_corner, from_end, from_side, inset, painted
from styles import Style

SEAM = 0.012  # metres wide


def with_front(faces: list[Face], style: Style, shell: Shell) -> list[Face]:
    nose, half = style.length / 2, style.width / 2
    top = shell.point(0, 11).y
    height = top - style.floor

    def mark(outline: Outline, material: str, over: str = "paint", ease: float = 0) -> None:
        """The outline is in shares of the half width and of the nose's height."""
        nonlocal faces
        metres = [(x * half, style.floor + y * height) for x, y in outline]
        faces = painted(faces, from_end(rounded(metres, ease) if ease else metres, nose - 0.47), material, over)

    if style.racing:
        mark([(PAST_CENTRE, 0), (0.56, 0), (0.58, 0.4), (0.42, 0.76), (PAST_CENTRE, 0.8)], "trim_cavity", ease=0.06)
        mark([(0.65, 0), (0.88, 0), (0.88, 0.62), (0.67, 0.5)], "trim_cavity", ease=0.03)
    else:
        mark([(PAST_CENTRE, 0.62), (0.36, 0.62), (0.47, 0.93), (PAST_CENTRE, 0.95)], "trim_cavity", ease=0.05)
        for bar in (0.7, 0.78, 0.86):
            mark(rectangle(PAST_CENTRE, bar / 2 - 0.01, bar, bar + 0.02), "chrome", over="trim_cavity")
        mark([(PAST_CENTRE, 0.1), (0.57, 0.1), (0.47, 0.36), (PAST_CENTRE, 0.36)], "trim_cavity", ease=0.03)
        if not style.boxy:
            mark([(0.65, 0.16), (0.84, 0.16), (0.86, 0.42), (0.62, 0.32)], "trim_cavity", ease=0.03)
    faces = with_headlamp(faces, style, shell)
    return faces if style.racing else with_bonnet(faces, style, shell)


def with_headlamp(faces: list[Face], style: Style, shell: Shell) -> list[Face]:
    top, tall = shell.point(0.55, 11).y - 0.012, 1.45 if style.boxy else 1
    shift = 0.08 if style.racing else 0

    def cut(outline: Outline, material: str, over: str) -> None:
        nonlocal faces
        placed = [(across + shift, top + y * tall) for across, y in outline]
        faces = painted(faces, from_corner(placed, style.width / 2, style.length / 2), material, over)

    housing = [(-0.35, -0.045), (-0.29, -0.125), (0.04, -0.115), (0.19, -0.03), (0.2, 0.025), (-0.05, 0)]
    cut(rounded(housing, 0.03), "seal", "paint")
    cut(
        [(-0.32, -0.052), (-0.275, -0.112), (0.035, -0.103), (0.165, -0.028), (0.17, 0.006), (-0.05, -0.014)],
        "lamp_alloy",
        "seal",
    )
    cut([(0.09, -0.1), (0.2, -0.1), (0.2, 0.03), (0.11, 0.03)], "amber_lens", "lamp_alloy")
    for across in (-0.17, -0.03):
        cut([(across + x * tall, y) for x, y in circle(0, -0.064, 0.04, 8)], "headlamp", "lamp_alloy")
    return faces


def with_bonnet(faces: list[Face], style: Style, shell: Shell) -> list[Face]:
    half, front = style.width / 2, style.length / 2 - 0.3
    above = shell.point(0, 11).y
    side = stroke((0.8 * half, style.windscreen[0] - 0.3), (0.64 * half, front), SEAM)
    faces = painted(faces, from_above(side, above), "paint_seam")
    edge = shell.point(0, 11.75).z
    for a, b in (((PAST_CENTRE, edge + 0.005), (0.4 * half, edge - 0.02)), ((0.4 * half, edge - 0.02), side[1])):
        faces = painted(faces, from_above(stroke(a, b, SEAM), above - 0.05), "paint_seam")
    return faces


def with_back(faces: list[Face], style: Style) -> list[Face]:
    tail, half = style.length / -2, style.width / 2
    deck = Curve(style.deck)(tail + 0.1)

    def mark(outline: Outline, material: str, over: str = "paint") -> None:
        """The outline is in shares of the half width, and metres below the deck."""
        nonlocal faces
        metres = [(x * half, deck - y) for x, y in outline]
        faces = painted(faces, from_end(metres, tail + (0.2 if style.boxy else 0.42)), material, over)

    if style.boxy:
        mark(rounded(rectangle(0.83, 1.1, 0.14, 0.53), 0.02), "tail_glass")
        mark(rectangle(0.85, 1.1, 0.16, 0.31), "taillamp", over="tail_glass")
        mark(rectangle(0.85, 1.1, 0.325, 0.385), "clear_lens", over="tail_glass")
        mark(rectangle(0.85, 1.1, 0.4, 0.51), "taillamp", over="tail_glass")
        mark(rectangle(0.805, 0.82, -0.03, 0.6), "paint_seam")
        mark(rounded(rectangle(PAST_CENTRE, 0.36, 0.2, 0.255), 0.015), "trim")
        mark([(x / half, y) for x, y in circle(0, 0.09, 0.05)], "chrome")
        mark(rectangle(PAST_CENTRE, 1.1, 0.6, 1.2), "trim")
        return faces

    # The dark surround shows the lamps on a red car too.
    lamp = [(-0.44, 0.085), (-0.38, 0.185), (0.03, 0.2), (0.2, 0.13), (0.22, 0.075)]
    walls = from_corner(rounded([(across, deck - y) for across, y in lamp], 0.03), half, tail)
    faces = painted(painted(faces, walls, "tail_glass"), inset(walls, 0.018), "taillamp", over="tail_glass")
    clear = [(across, deck - y) for across, y in rectangle(-0.5, -0.08, 0.135, 0.157)]
    faces = painted(faces, from_corner(clear, half, tail), "clear_lens", over="taillamp")
    bumper = deck - style.floor - (0.36 if style.racing else 0.24)
    mark([(PAST_CENTRE, bumper), (0.66, bumper), (0.84, bumper + 0.16), (0.84, 1.2), (PAST_CENTRE, 1.2)], "trim")
    if style.racing:
        mark(rectangle(PAST_CENTRE, 0.42, 0.1, 0.19), "trim")
        return faces
    mark(rectangle(0.6, 0.8, bumper - 0.07, bumper - 0.045), "tail_glass")
    mark(rectangle(PAST_CENTRE, 0.36, 0.145, 0.168), "chrome")
    mark([(x / half, y) for x, y in circle(0, 0.085, 0.036)], "chrome")
    mark(stroke((0.64, 0.37), (1.05, 0.27), SEAM), "paint_seam")
    mark(stroke((0.6, 0.19), (0.54, 0.36), SEAM), "paint_seam")
    mark(rectangle(PAST_CENTRE, 0.545, 0.354, 0.354 + SEAM), "paint_seam")
    return faces


def exhaust(style: Style, shell: Shell) -> list[Face]:
    y = style.floor + 0.17
    z = shell.at_height(2.65, y + 0.02).z
    pipe = sweep([(0.28 * style.width, y, z + depth, 0.055, 0.028) for depth in (0.15, 0.01)], "chrome", squareness=3)
    return [
        Face(face.corners, "underbody") if any(corner.normal.z < -0.99 for corner in face.corners) else face
        for face in pipe
    ]


def with_doors(faces: list[Face], style: Style) -> list[Face]:
    for z in style.doors:
        seam = rectangle(z - SEAM / 2, z + SEAM / 2, style.floor + 0.09, 2)
        faces = painted(faces, from_side(seam, 0.41 * style.cabin_width), "paint_seam")
    if style.boxy:
        faces = painted(faces, from_side(rectangle(-1, 1.1, 0.55, 0.62)), "trim")
        faces = painted(faces, from_side(rectangle(-2.1, style.doors[-1], 1.06, 1.085)), "trim")
    return with_chequers(faces, style) if style.taxi else faces


def with_chequers(faces: list[Face], style: Style) -> list[Face]:
    side, foot = 0.075, 0.555
    for square in range(8):
        z, y = style.doors[0] - 0.25 - square * side, foot + square % 2 * side
        faces = painted(faces, from_side(rectangle(z - side, z, y, y + side)), "trim")
    return faces


def handles(style: Style, shell: Shell) -> list[Face]:
    faces = []
    for door in style.doors[1:]:
        ends = [shell.on_side(z, shell.top(z) - 0.17) for z in (door + 0.09, door + 0.27)]
        stations = [(x + 0.008, y, z, 0.017, 0.02) for x, y, z in ends]
        faces += sweep(stations, "trim" if style.boxy else "chrome", steps=5, first_axis=UP)
    return faces


def number_plates(style: Style, shell: Shell) -> list[Face]:
    front = style.floor + 0.47 * (shell.point(0, 11).y - style.floor)
    rear = shell.top(style.length / -2) - (0.35 if style.boxy else 0.25)
    tail = shell.at_height(3, rear - 0.05).z - 0.01
    return number_plate(style.plate, front, style.length / 2) + number_plate(style.plate, rear, tail)
