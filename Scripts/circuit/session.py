"""An invented circuit, and a session of five laps on it. Places are metres east and north of the start line."""

import math
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

import numpy as np
from numpy.typing import NDArray

Array = NDArray[np.float64]

START = datetime(2025, 6, 14, 10, 0, tzinfo=UTC)
LATITUDE, LONGITUDE = 47.25, 3.5
CORNERS = [(0, 0), (70, 0), (125, 4), (140, 45), (105, 72), (70, 50), (30, 62), (22, 112), (-25, 128), (-62, 92)]
CORNERS += [(-112, 70), (-118, 12), (-65, 0)]
# The share of the tyres' grip that is used in each third of each lap. The fourth lap is the best.
PACE = [(0.78, 0.8, 0.82), (0.84, 0.86, 0.95), (0.9, 1.06, 0.8), (1.0, 0.98, 1.02), (0.9, 0.85, 0.8)]
PIT_LANE = 16.0  # metres to the right of the straight
STEP = 0.5  # metres


def centre_line() -> Array:
    """A point every STEP or so, round the smoothed polygon of CORNERS."""

    def resampled(points: Array) -> Array:
        closed = np.vstack([points, points[:1]])
        along = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(closed, axis=0), axis=1))])
        wanted = np.linspace(0, along[-1], round(along[-1] / STEP), endpoint=False)
        return np.column_stack([np.interp(wanted, along, closed[:, axis]) for axis in (0, 1)])

    polygon = resampled(np.array(CORNERS, dtype=float))
    blur = np.exp(-2 * (math.pi * np.fft.fftfreq(len(polygon), STEP) * 14) ** 2)
    smooth = resampled(np.fft.ifft(np.fft.fft(polygon, axis=0) * blur[:, None], axis=0).real)
    return np.asarray(smooth - smooth[0])


def rightward(points: Array) -> Array:
    ahead = np.gradient(points, axis=0)
    return np.asarray(np.column_stack([ahead[:, 1], -ahead[:, 0]]) / np.linalg.norm(ahead, axis=1)[:, None])


def pit_offset(past_line: Array) -> Array:
    """How far the pit lane is from the centre line, at some metres past the start line."""
    share = np.clip((85 - np.abs(past_line)) / 55, 0, 1)
    return PIT_LANE * share * share * (3 - 2 * share)


@dataclass(frozen=True)
class Session:
    """The truth, at every STEP of the way. Headings are radians from north, unwrapped."""

    times: Array
    places: Array
    headings: Array
    speeds: Array
    crossings: list[float]

    def at(self, time: float) -> tuple[float, float, float, float]:
        """East, north, heading and speed."""
        series = (self.places[:, 0], self.places[:, 1], self.headings, self.speeds)
        east, north, heading, speed = (float(np.interp(time, self.times, values)) for values in series)
        return east, north, heading, speed


def drive() -> Session:
    """From half a lap before the first crossing to the pit lane after the last."""
    centre = centre_line()
    count = len(centre)
    index = np.arange(-count // 2, len(PACE) * count + 50)
    laps, past_end = index / count, np.asarray((index - len(PACE) * count) * STEP)
    aside = 1.1 * np.sin(2 * math.pi * 2.3 * laps) * np.sin(math.pi * laps) ** 2 + pit_offset(past_end)
    places = centre[index % count] + rightward(centre)[index % count] * aside[:, None]
    ahead = np.gradient(places, axis=0)
    steps, headings = np.linalg.norm(ahead, axis=1), np.unwrap(np.arctan2(ahead[:, 0], ahead[:, 1]))

    grip = 9.81 * np.interp(laps, (np.arange(3 * len(PACE)) + 0.5) / 3, np.ravel(PACE))
    speeds = np.sqrt(1.15 * grip / np.maximum(np.abs(np.gradient(headings)) / steps, 1e-4))
    speeds[past_end > -45] = 10
    for point in range(1, len(speeds)):
        pull = 0.5 * grip[point] * (1 - speeds[point - 1] / 60)
        speeds[point] = min(speeds[point], math.sqrt(speeds[point - 1] ** 2 + 2 * pull * steps[point]))
    for point in reversed(range(len(speeds) - 1)):
        speeds[point] = min(speeds[point], math.sqrt(speeds[point + 1] ** 2 + 1.8 * grip[point] * steps[point]))
    speeds = np.convolve(np.pad(speeds, 10, mode="edge"), np.hanning(21) / np.hanning(21).sum(), mode="valid")
    times = np.cumsum(steps / speeds)
    return Session(times - times[0], places, headings, speeds, list(times[index % count == 0] - times[0]))


def minutes(east: float, north: float) -> tuple[float, float]:
    """Latitude and longitude in minutes of arc, with west positive. The radii are WGS 84's at LATITUDE."""
    squeeze = 1 - 0.00669438 * math.sin(math.radians(LATITUDE)) ** 2
    across = 6378137 / math.sqrt(squeeze)
    latitude = LATITUDE + math.degrees(north / (across * (1 - 0.00669438) / squeeze))
    return 60 * latitude, -60 * (LONGITUDE + math.degrees(east / (across * math.cos(math.radians(LATITUDE)))))


def vbo(session: Session) -> list[str]:
    """The session as a lap timer logs it: ten fixes a second that drift a little, and the car's own channels."""
    lines = [f"File created on {START:%d/%m/%Y at %H:%M:%S}", "", "[header]", "time", "latitude", "longitude"]
    lines += ["velocity kmh", "heading", "RPM", "gear", "throttle %", "brake %", "", "[comments]", "Synthetic.", ""]
    lines.append("[laptiming]")
    centre = centre_line()
    for kind, share in (("Start", 0.0), ("Split", 0.3), ("Split", 0.64)):
        on, before = (minutes(*centre[round(share * len(centre)) - back]) for back in (0, 2))
        lines.append(f"{kind} {on[1]:+.6f} {on[0]:+.6f} {before[1]:+.6f} {before[0]:+.6f}")
    lines += ["", "[column names]", "time lat long velocity heading RPM gear throttle brake", "", "[data]"]
    for tenth in range(int(session.times[-1] * 10)):
        time = tenth / 10
        east, north, heading, speed = session.at(time)
        latitude, longitude = minutes(east + 0.2 * math.sin(time / 23), north + 0.2 * math.cos(time / 17))
        push = (session.at(time + 0.1)[3] - session.at(time - 0.1)[3]) / 0.2
        gear, top = next((gear, top) for gear, top in ((1, 13), (2, 20), (3, 28), (4, 38), (5, 99)) if speed < top)
        throttle, brake = np.clip([30 + 28 * push, -11 * (push + 1)], 0, 100)
        clock = f"{START + timedelta(seconds=time):%H%M%S}.{tenth % 10}0"
        lines.append(
            f"{clock} {latitude:+.6f} {longitude:+.6f} {3.6 * speed:.2f} {math.degrees(heading) % 360:.2f} "
            f"{7200 * speed / top:.0f} {gear} {throttle:.0f} {brake:.0f}"
        )
    return lines
