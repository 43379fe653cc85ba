"""Runs `curbside detect` with the real model on a second of the demo, from empty caches: try_detector.py PROGRAM.

It must find the nearest parked cars. Their true boxes come from their places in cars.inc and the camera in shot.py.
"""

import itertools
import math
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import shot

VIDEO = Path(__file__).resolve().parents[2] / "Assets/demo/video.mp4"
FRAMES = range(258, 282)  # The camera pans, and the detector looks at only the first and the last of these.
PARKED_ACROSS = 9.8  # metres from the near kerb to the middle of a parked car
# Each car's place along the street, and its width, length and height, in metres.
CARS = {"van": (23.6, 1.95, 5.0, 1.95), "black sedan": (38.0, 1.8, 4.6, 1.45)}
CAR_CLASS = 3
# The least intersection over union. It allows for the true box being that of a cuboid, which is larger than the car.
LEAST_OVERLAP = 0.65

Box = tuple[float, float, float, float]  # left, top, right and bottom


def pixel(across: float, along: float, up: float, frame: int) -> tuple[float, float]:
    def turned(a: float, b: float, degrees: float) -> tuple[float, float]:
        sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))
        return a * cosine - b * sine, a * sine + b * cosine

    camera = shot.camera(frame / shot.FRAME_RATE * shot.RATE)
    right, ahead = turned(*shot.east_north(across, along), camera.heading)
    above, ahead = turned(up - shot.CAMERA_HEIGHT, ahead, camera.pitch)
    right, above = turned(right, above, camera.roll)
    focal = shot.WIDTH / 2 / math.tan(math.radians(shot.FIELD_OF_VIEW / 2))
    return shot.WIDTH / 2 + focal * right / ahead, shot.HEIGHT / 2 - focal * above / ahead


def true_box(car: str, frame: int) -> Box:
    along, width, length, height = CARS[car]
    corners = itertools.product((-width / 2, width / 2), (-length / 2, length / 2), (0, height))
    us, vs = zip(*(pixel(PARKED_ACROSS + x, along + y, up, frame) for x, y, up in corners), strict=True)
    return min(us), min(vs), max(us), max(vs)


def intersection_over_union(a: Box, b: Box) -> float:
    def area(box: Box) -> float:
        return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)

    shared = area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))
    return shared / (area(a) + area(b) - shared)


def detect(program: str, work: Path) -> list[list[float]]:
    clip, boxes = work / "clip.mp4", work / "boxes.csv"
    cut = f"trim=start_frame={FRAMES.start}:end_frame={FRAMES.stop},setpts=PTS-STARTPTS"
    subprocess.run(
        ["ffmpeg", "-v", "error", "-nostdin", "-i", VIDEO, "-vf", cut, "-preset", "ultrafast", clip], check=True
    )
    fresh = {"XDG_CACHE_HOME": str(work / "cache"), "HF_HUB_CACHE": str(work / "hub"), "CURBSIDE_PYTHON": ""}
    subprocess.run([program, "detect", "--video", clip, "-o", boxes], check=True, env=os.environ | fresh)
    return [[float(cell) for cell in line.split(",")] for line in boxes.read_text().split()]


def check(car: str, rows: list[list[float]]) -> None:
    overlaps: dict[int, float] = {}
    identities = set()
    for number, identity, left, top, width, height, _, kind, _ in rows:
        frame = FRAMES[int(number) - 1]
        overlap = intersection_over_union((left, top, left + width, top + height), true_box(car, frame))
        if kind == CAR_CLASS and overlap >= LEAST_OVERLAP:
            overlaps[frame] = overlap
            identities.add(identity)
    if missed := [frame for frame in FRAMES[::3] if frame not in overlaps]:
        sys.exit(f"The {car} has no box in frames {missed} of the demo.")
    if len(identities) > 1:
        sys.exit(f"The {car} has more than one id: {identities}.")
    print(f"The detector found the {car}, with an overlap of at least {min(overlaps.values()):.2f}.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        found = detect(sys.argv[1], Path(folder))
    for name in CARS:
        check(name, found)
