"""The left half of the cabin: roof, pillars, glass, lining and the door mirror."""

import math

from curve import Curve, Spline
from faces import Face, inside_out
from outline import PAST_CENTRE, hull, rectangle, rounded, stroke
from shell import End, Shell
from solids import UP, sweep
from stencil import Plane, from_above, from_end, from_side, inset, painted
from styles import Style
from vector import Vector

# One control value for each row, from within the lower body to the middle of the roof.
RISE = (-0.2, 0.02, 0.26, 0.52, 0.75, 0.87, 0.935, 0.975, 0.996, 1)
WIDTH = (0.925, 0.89, 0.852, 0.8, 0.745, 0.705, 0.645, 0.5, 0.27, 0)
BOXY_RISE = (-0.1, 0.02, 0.26, 0.52, 0.75, 0.88, 0.955, 0.985, 0.997, 1)
BOXY_WIDTH = (0.974, 0.968, 0.95, 0.92, 0.885, 0.86, 0.82, 0.68, 0.36, 0)
ALONG_GLASS = (-0.18, 0, 0.25, 0.54, 0.84, 1)  # from a screen's foot to its top, for the first rows
BOW = (1, 1, 0.94, 0.85, 0.75, 0.66, 0.55, 0.42, 0.26, 0.1)  # how far a screen wraps round

CUT_ROWS = (0, 1, 2, 3, 4, 4.7, 5.4, 6, 6.6, 7.3, 8, 9)
COLUMNS = 22
LINING_ROWS = (0, 2, 4, 5.4, 6.6, 9)
LINING_COLUMNS = 11
LINING_DEPTH = 0.012  # metres
PANES = ("glass", "tinted_glass")
SIDE_GLASS_TOP_ROW = 4.35
SCREEN_TOP_ROW = 5.05


def cabin_shell(style: Style) -> Shell:
    def end(foot: float, top: float, bow: float, squareness: float) -> End:
        inward = math.copysign(1, top - foot)
        crown = (0.03, 0.1, 0.24, 0.38) if abs(top - foot) < 0.3 else (0.11, 0.23, 0.34, 0.43)
        tips = [foot + (top - foot) * share for share in ALONG_GLASS] + [top + inward * back for back in crown]
        roots = [tip + inward * bow * share for tip, share in zip(tips, BOW, strict=True)]
        return End(Spline(tips), Spline(roots), squareness)

    return Shell(
        nose=end(*style.windscreen, bow=0.42, squareness=3.0),
        tail=end(*style.rear_window, bow=0.56 if style.boxy else 0.38, squareness=7.0 if style.boxy else 3.0),
        half_width=Spline(share * style.cabin_width / 2 for share in (BOXY_WIDTH if style.boxy else WIDTH)),
        rise=Spline(BOXY_RISE if style.boxy else RISE, ends_level=True),
        bottom=Curve(style.deck),
        top=Curve(style.roof),
    )


def cabin(style: Style) -> list[Face]:
    shell = cabin_shell(style)
    faces = shell.skin(shell.columns(COLUMNS, 3, lambda _: 0.9), CUT_ROWS, lambda _: "paint")
    faces = with_side_glass(with_screens(faces, style, shell), style, shell)
    if style.boxy:
        for z in style.doors[1:]:
            seam = rectangle(z - 0.006, z + 0.006, 0, shell.top(z) - 0.13)
            faces = painted(faces, from_side(seam), "paint_seam")
    elif not style.racing:
        high = shell.point(3, SCREEN_TOP_ROW - 0.7).y
        lamp = from_end(rectangle(PAST_CENTRE, 0.15, high - 0.022, high), -0.5)
        faces = painted(faces, lamp, "brakelamp", over="tinted_glass")
        front = style.windscreen[1] - 0.24
        sunroof = rounded(rectangle(PAST_CENTRE, 0.38, front - 0.5, front), 0.04)
        faces = painted(faces, from_above(sunroof, shell.top(front) - 0.1), "black_glass")
    return faces + lining(style, shell) + mirror(style) + wiper(shell)


def lining(style: Style, shell: Shell) -> list[Face]:
    """The inside of the roof and the pillars. It is a coarser skin with the same windows, which faces inward."""
    faces = shell.skin(shell.columns(LINING_COLUMNS, 3, lambda _: 0.5), LINING_ROWS, lambda _: "paint")
    faces = with_side_glass(with_screens(faces, style, shell, framed=False), style, shell, framed=False)
    inward = inside_out([face for face in faces if face.material not in PANES], "interior_lining")
    return [
        Face(tuple(c._replace(point=c.point.plus(c.normal.times(LINING_DEPTH))) for c in face.corners), face.material)
        for face in inward
    ]


def with_cabin_floor(faces: list[Face], style: Style) -> list[Face]:
    """Darkens the part of the lower body's deck that lies inside the cabin."""
    shell = cabin_shell(style)
    edge = [shell.point(column, 1.1) for column in (0, 0.25, 0.5, 0.75, 1, 2, 2.3, 2.55, 2.8, 3)]
    outline = hull([(point.x - 0.01 if point.x > 0.01 else PAST_CENTRE, point.z) for point in edge])
    return painted(faces, from_above(outline, min(point.y for point in edge) - 0.1), "interior")


def wiper(shell: Shell) -> list[Face]:
    """It rests along the foot of the windscreen."""
    corners = [shell.corner(column, row) for column, row in ((0.04, 1.5), (0.22, 1.55), (0.4, 1.5))]
    return sweep([(*c.point.plus(c.normal.times(0.014)), 0.009, 0.009) for c in corners], "trim", 3, first_axis=UP)


def glazed(
    faces: list[Face], walls: list[Plane], frame: str, frame_width: float, pane: str, framed: bool
) -> list[Face]:
    """Cuts a pane. If it is not `framed`, the frame's place keeps its paint, which takes fewer triangles."""
    if framed:
        faces = painted(faces, walls, frame)
    return painted(faces, inset(walls, frame_width), pane, over=frame if framed else "paint")


def with_screens(faces: list[Face], style: Style, shell: Shell, framed: bool = True) -> list[Face]:
    def screen(pillar: float, middle: float, foot_row: float, top_row: float) -> list[Plane]:
        side = [shell.point(pillar, foot_row + (top_row - foot_row) * share) for share in (0, 0.5, 1)]
        foot, top = shell.point(middle, foot_row), shell.point(middle, top_row)
        spots = [(PAST_CENTRE, min(foot.y, side[0].y)), (PAST_CENTRE, top.y), (side[-1].x / 2, top.y - 0.003)]
        outline = rounded(hull(spots + [(point.x, point.y) for point in side]), 0.06)
        return from_end(outline, 0.01 if middle == 0 else -0.5)

    faces = glazed(faces, screen(0.6, 0, 0.3, SCREEN_TOP_ROW), "seal", 0.04, "glass", framed)
    if not style.boxy:
        return glazed(faces, screen(2.5, 3, 1.7, SCREEN_TOP_ROW - 0.15), "seal", 0.045, "tinted_glass", framed)
    foot, top = shell.point(3, 1.7).y, shell.point(3, 4.2).y
    pane = rounded([(PAST_CENTRE, foot), (0.75, foot), (0.68, top + 0.02), (PAST_CENTRE, top + 0.02)], 0.07)
    faces = glazed(faces, from_end(pane, -2), "seal", 0.04, "tinted_glass", framed)
    if not framed:
        return faces
    faces = painted(faces, from_end(rectangle(PAST_CENTRE, 0.16, top + 0.05, top + 0.08), -2), "brakelamp")
    for start, end in (((0.79, 1), (0.71, top + 0.11)), ((PAST_CENTRE, top + 0.11), (0.71, top + 0.11))):
        faces = painted(faces, from_end(stroke(start, end, 0.014), -2.2), "paint_seam")
    return faces


def with_side_glass(faces: list[Face], style: Style, shell: Shell, framed: bool = True) -> list[Face]:
    pillar, end = style.side_glass
    edge = [shell.point(0.8, row) for row in (1.25, 2.5, 3.5)]
    arc = ((0.88, 0.25), (1.08, 0.03), (1.3, 0), (1.55, 0), (1.75, 0.05), (1.95, 0.3))  # column, and rows lower
    edge += [shell.point(column, SIDE_GLASS_TOP_ROW - drop) for column, drop in arc]
    waist = shell.point(1.5, 1.25).y - shell.bottom(shell.point(1.5, 1.25).z)
    foot = shell.bottom(end) + waist
    if style.boxy:
        rear = [(end, foot), (end, edge[4].y)]
    else:
        rear = [(end + 0.14, foot), (end, foot + 0.09), (end + 0.14, shell.point(2, 3.2).y)]
    spots = [(point.z, point.y) for point in edge if point.z > end + 0.25] + rear
    faces = glazed(faces, from_side(rounded(hull(spots), 0.05), 0.1), "seal", 0.024, "glass", framed)
    if style.boxy:
        for front, back in ((0.05, -0.96), (-1.12, -2.14)):
            pane = rounded(rectangle(back, front, foot + 0.01, edge[4].y), 0.06)
            faces = glazed(faces, from_side(pane), "seal", 0.024, "tinted_glass", framed)
        return painted(faces, from_side(stroke((1.12, 1), (1.04, 2), 0.04)), "trim", over="glass")
    posts = [(pillar, 0.11), *([(style.doors[-1] + 0.16, 0.035)] if len(style.doors) > 2 else [])]
    for z, width in posts:
        post = stroke((z + 0.03, foot - 0.1), (z - 0.09, foot + 0.5), width)
        faces = painted(faces, from_side(post, 0.55), "seal", over="glass")
    return faces


def mirror(style: Style) -> list[Face]:
    """A housing on a short arm. Its tip sets the car's overall width."""
    z = style.windscreen[0] - 0.62
    height = 0.11 if style.boxy else 0.058
    y, tip = Curve(style.deck)(z) + height + 0.035, style.width / 2 + style.mirror_reach
    stations = [
        (tip - 0.18, y - 0.005, z + 0.02, height * 0.8, 0.04),
        (tip - 0.1, y, z + 0.02, height * 1.1, 0.06),
        (tip - 0.0225, y + 0.004, z - 0.02, height * 0.85, 0.03),
    ]
    housing = sweep(stations, "trim" if style.boxy or style.racing else "paint", 10, squareness=2.8, first_axis=UP)
    root = (style.cabin_width * 0.42, y - height - 0.03, z + 0.04, 0.016, 0.04)
    arm = sweep([root, (tip - 0.13, y - height * 0.7, z + 0.02, 0.014, 0.03)], "trim", 4, first_axis=UP)

    def faces_back(face: Face) -> bool:
        return all(corner.normal.dot(Vector(-0.2, 0, -1)) > 0.4 for corner in face.corners)

    return [Face(face.corners, "mirror") if faces_back(face) else face for face in housing] + arm
