"""Flat convex shapes, to be cut into a surface."""

import math
from collections.abc import Iterable, Sequence

Point = tuple[float, float]
Outline = Sequence[Point]

PAST_CENTRE = -0.1  # an outline that spans the car starts here, so that the centre line is not cut


def rectangle(left: float, right: float, bottom: float, top: float) -> Outline:
    return [(left, bottom), (right, bottom), (right, top), (left, top)]


def circle(x: float, y: float, radius: float, steps: int = 8) -> Outline:
    turns = (2 * math.pi * step / steps for step in range(steps))
    return [(x + radius * math.cos(turn), y + radius * math.sin(turn)) for turn in turns]


def stroke(a: Point, b: Point, width: float) -> Outline:
    scale = width / 2 / math.dist(a, b)
    dx, dy = (b[1] - a[1]) * scale, (a[0] - b[0]) * scale
    return [(a[0] + dx, a[1] + dy), (b[0] + dx, b[1] + dy), (b[0] - dx, b[1] - dy), (a[0] - dx, a[1] - dy)]


def hull(points: Iterable[Point]) -> Outline:
    def chain(ordered: Iterable[Point]) -> list[Point]:
        kept: list[Point] = []
        for x, y in ordered:
            while len(kept) > 1:
                (x0, y0), (x1, y1) = kept[-2:]
                if (x1 - x0) * (y - y0) - (y1 - y0) * (x - x0) > 1e-5:
                    break
                kept.pop()
            kept.append((x, y))
        return kept[:-1]

    ordered = sorted(points)
    return chain(ordered) + chain(reversed(ordered))


def rounded(outline: Outline, reach: float) -> Outline:
    """Each sharp corner is eased, from at most `reach` along its sides."""

    def toward(a: Point, b: Point) -> Point:
        share = min(reach / math.dist(a, b), 0.4)
        return a[0] + (b[0] - a[0]) * share, a[1] + (b[1] - a[1]) * share

    points = []
    for before, corner, after in zip([outline[-1], *outline], outline, [*outline[1:], outline[0]], strict=False):
        a, b = toward(corner, before), toward(corner, after)
        straightness = math.dist(a, b) / (math.dist(a, corner) + math.dist(corner, b))
        middle = ((a[0] + b[0]) / 4 + corner[0] / 2, (a[1] + b[1]) / 4 + corner[1] / 2)
        points += [corner] if straightness > 0.97 else [a, middle, b] if reach > 0.04 else [a, b]
    return points
