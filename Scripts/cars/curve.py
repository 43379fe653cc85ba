"""Smooth curves from tables of values."""

from bisect import bisect_right
from collections.abc import Iterable


class Curve:
    """A cubic Hermite spline that never overshoots its points, and runs straight on past its ends."""

    def __init__(self, points: Iterable[tuple[float, float]]) -> None:
        ordered = sorted(points)
        self.knots = [knot for knot, _ in ordered]
        self.values = [value for _, value in ordered]
        chords = [(b[1] - a[1]) / (b[0] - a[0]) for a, b in zip(ordered, ordered[1:], strict=False)]
        inner = [2 * a * b / (a + b) if a * b > 0 else 0.0 for a, b in zip(chords, chords[1:], strict=False)]
        self.slopes = [chords[0], *inner, chords[-1]]

    def __call__(self, at: float) -> float:
        if not self.knots[0] < at < self.knots[-1]:
            end = 0 if at <= self.knots[0] else -1
            return self.values[end] + self.slopes[end] * (at - self.knots[end])
        i = bisect_right(self.knots, at) - 1
        span = self.knots[i + 1] - self.knots[i]
        t = (at - self.knots[i]) / span
        rise = (self.values[i + 1] - self.values[i]) * t * t * (3 - 2 * t)
        bend = span * t * (1 - t) * (self.slopes[i] * (1 - t) - self.slopes[i + 1] * t)
        return self.values[i] + rise + bend


class Spline:
    """A uniform cubic B-spline with a control value at 0, 1, 2 and so on. It meets only the first and the last.

    Its curvature has no jumps, so a reflection runs across it without a kink.
    """

    def __init__(self, controls: Iterable[float], ends_level: bool = False) -> None:
        """With `ends_level` it has no slope at its last value, as where a roof meets its mirror image."""
        values = list(controls)
        self.last = len(values) - 1
        beyond = values[-2] if ends_level else 2 * values[-1] - values[-2]
        if ends_level:
            values[-1] += (values[-1] - values[-2]) / 2
        self.controls = [2 * values[0] - values[1], *values, beyond]

    def __call__(self, at: float) -> float:
        i = min(max(int(at), 0), self.last - 1)
        a, b, c, d = self.controls[i : i + 4]
        t = at - i
        return (a + 4 * b + c + t * (3 * (c - a) + t * (3 * (a - 2 * b + c) + t * (d - a + 3 * (b - c))))) / 6
