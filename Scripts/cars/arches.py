"""Opens a wheel arch in the body's side, and flares its rim."""

import math

from faces import Corner, Face, open_edges
from stencil import corner_between
from styles import Style
from vector import Vector

FLARE = 0.055  # metres, from the body's side to the lip
LIP = 0.022
SNAP = 0.008  # a corner this near the opening's edge is taken to be on it


def with_arch(faces: list[Face], style: Style, axle: float) -> list[Face]:
    reach = style.arch_radius + LIP + FLARE

    def from_hub(point: Vector) -> Vector:
        """Below the hub, the arch closes in more slowly than a circle."""
        rise = point.y - style.wheel_radius
        return Vector(0, rise if rise > 0 else rise * 0.45, point.z - axle)

    def outside(corner: Corner) -> float:
        if corner.point.x < 0.3 * style.width:
            return 1
        distance = from_hub(corner.point).length() - reach
        return 0 if abs(distance) < SNAP else distance

    rim: set[Vector] = set()

    def opened(face: Face) -> Face:
        kept = []
        for a, b in face.edges():
            if outside(a) >= 0:
                kept.append(a)
            if outside(a) == 0:
                rim.add(a.point)
            if outside(a) * outside(b) < 0:
                first, second = sorted((a, b))  # so that both faces of an edge find the same point
                share = outside(first) / (outside(first) - outside(second))
                kept.append(corner_between(first, second, first.point.toward(second.point, share)))
                rim.add(kept[-1].point)
        return Face(tuple(kept), face.material)

    def section(corner: Corner) -> list[Corner]:
        radial = from_hub(corner.point)
        out = radial.unit()
        x = corner.point.x + min((style.width / 2 - corner.point.x) * 0.5, 0.02) + 0.006
        crest, edge = (
            corner.point.minus(out.times(radial.length() - radius))._replace(x=x)
            for radius in (reach - FLARE, style.arch_radius)
        )
        slope = Vector(1, 0, 0).plus(out.times(0.15 + 1.3 * (x - corner.point.x) / FLARE)).unit()
        lip = Vector(math.cos(0.1), 0, 0).minus(out.times(math.sin(0.1)))
        return [corner, Corner(crest, slope), Corner(crest, lip), Corner(edge, lip)]

    skin = [part for face in faces if len((part := opened(face)).corners) > 2]
    flare = []
    materials = {(a.point, b.point): face.material for face in skin for a, b in face.edges()}
    for a, b in open_edges(skin):
        if a.point in rim and b.point in rim:
            p, q, material = section(a), section(b), materials[a.point, b.point]
            flare.append(Face((q[0], p[0], p[1], q[1]), material))
            flare.append(Face((q[2], p[2], p[3], q[3]), "trim" if style.boxy else material))
    return skin + flare
