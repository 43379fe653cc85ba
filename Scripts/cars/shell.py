"""The lofted surface that both the lower body and the cabin are made from."""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from curve import Curve, Spline
from faces import Corner, Face, quilt
from vector import Vector


@dataclass(frozen=True)
class End:
    """The nose or the tail. In plan it is a quarter of a superellipse."""

    tip: Spline  # z on the centre line, by row
    root: Spline  # z where it meets the side, by row
    squareness: float  # 2 is an ellipse; more gives tighter corners

    def plan(self, turn: float, row: float) -> tuple[float, float]:
        """The share of the half width, and z, from the tip (turn 0) round to the side (turn 1)."""
        across, along = math.sin(turn * math.pi / 2), math.cos(turn * math.pi / 2)
        radius = math.pow(abs(across) ** self.squareness + abs(along) ** self.squareness, -1 / self.squareness)
        return across * radius, self.root(row) + (self.tip(row) - self.root(row)) * along * radius


@dataclass(frozen=True)
class Shell:
    """The left half of a dome, as a stack of outlines that close up on the centre line.

    A column goes round the outline: 0 to 1 is the nose, 1 to 2 the side and 2 to 3 the tail. A row goes up the stack.
    """

    nose: End
    tail: End
    half_width: Spline  # metres, by row
    rise: Spline  # the share of the way from bottom to top, by row
    bottom: Curve  # y, by z
    top: Curve  # y, by z
    sculpt: Callable[[Vector], Vector] = lambda point: point

    def point(self, column: float, row: float) -> Vector:
        if column < 1:
            share, z = self.nose.plan(column, row)
        elif column > 2:
            share, z = self.tail.plan(3 - column, row)
        else:
            share, z = 1, self.nose.root(row) + (self.tail.root(row) - self.nose.root(row)) * (column - 1)
        y = self.bottom(z) + self.rise(row) * (self.top(z) - self.bottom(z))
        return self.sculpt(Vector(share * self.half_width(row), y, z))

    def corner(self, column: float, row: float) -> Corner:
        """The normal is the true surface's, so shading does not show how coarsely it is cut."""
        step = 0.002
        near = min(row, self.rise.last - 0.02)  # the last row has no width to measure across
        along = self.point(column + step, near).minus(self.point(column - step, near))
        up = self.point(column, near + step).minus(self.point(column, near - step))
        point, normal = self.point(column, row), along.cross(up)
        if point.x < 1e-6:
            point, normal = point._replace(x=0), normal._replace(x=0)
        if row == self.rise.last:  # every column ends on the centre line, whose slope alone counts there
            before, after = (self.sculpt(self.crest(point.z + dz)) for dz in (-step, step))
            normal = after.minus(before).cross(Vector(1, 0, 0))
        return Corner(point, normal.unit())

    def crest(self, z: float) -> Vector:
        """On the centre line, before it is sculpted."""
        return Vector(0, self.bottom(z) + self.rise(self.rise.last) * (self.top(z) - self.bottom(z)), z)

    def columns(self, count: int, row: float, density: Callable[[float], float]) -> list[float]:
        """Closest where a row's outline bends most. `density`, by z, is the radians of bend that a metre counts as."""
        fine = [step / 100 for step in range(301)]
        costs = (
            b.normal.minus(a.normal).length() + b.point.minus(a.point).length() * density(a.point.z)
            for a, b in pairwise(self.corner(column, row) for column in fine)
        )
        totals = [0, *accumulate(costs)]
        return [*(fine[bisect_left(totals, totals[-1] * step / count)] for step in range(count)), 3]

    def skin(self, columns: Sequence[float], rows: Sequence[float], material: Callable[[float], str]) -> list[Face]:
        """`material` is by the row that a band starts from."""
        grid = [[self.corner(column, row) for row in rows] for column in columns]
        return quilt(grid, lambda _, band: material(rows[band]))

    def at_height(self, column: float, y: float) -> Vector:
        low, high = 0.0, float(self.rise.last)
        for _ in range(30):
            middle = (low + high) / 2
            low, high = (middle, high) if self.point(column, middle).y < y else (low, middle)
        return self.point(column, low)

    def on_side(self, z: float, y: float) -> Vector:
        return self.at_height(1 + (z - self.nose.root(0)) / (self.tail.root(0) - self.nose.root(0)), y)
