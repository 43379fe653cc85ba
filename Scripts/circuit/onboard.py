"""Films the circuit from the car's roof, as flat polygons through a pinhole."""

import math
import subprocess
from datetime import timedelta
from pathlib import Path

import cv2
import numpy as np
from session import START, STEP, Array, Session, centre_line, pit_offset, rightward

WIDTH, HEIGHT, RATE = 960, 540, 25
FOCAL = WIDTH / 2 / math.tan(math.radians(65) / 2)
CAMERA_HEIGHT = 1.5
NEAR = 0.5  # metres
HAZE = np.array([208.0, 222, 232])
GRASS, ASPHALT, WHITE, RED = (96, 140, 72), (82, 84, 90), (236, 236, 232), (200, 52, 46)

Colour = tuple[float, ...]
# Corners as east, north and up.
Polygon = tuple[Array, Colour]


def ground() -> list[Polygon]:
    """What lies flat, from the lowest layer up."""
    centre = centre_line()
    right, count = rightward(centre), len(centre)
    random = np.random.default_rng(1)

    def strip(start: int, end: int, left: float, other: float, colour: Colour, is_pit: bool = False) -> Polygon:
        index = np.linspace(start, end, (end - start) // 3 + 2).round().astype(int)
        shift = pit_offset(index * STEP) if is_pit else np.zeros(len(index))
        sides = [centre[index % count] + right[index % count] * (shift + side)[:, None] for side in (left, other)]
        outline = np.vstack([sides[0], sides[1][::-1]])
        return np.column_stack([outline, np.zeros(len(outline))]), colour

    pieces = [(start, min(start + 41, count + 1)) for start in range(0, count, 40)]
    polygons = [strip(start, start + 12, -13, 13, (104, 150, 78)) for start in range(0, count, 24)]
    polygons.append(strip(-170, 170, -2.5, 2.5, (104, 104, 108), is_pit=True))
    polygons += [strip(start, end, -5, 5, WHITE) for start, end in pieces]
    polygons += [strip(start - 1, end + 1, -4.75, 4.75, ASPHALT) for start, end in pieces]
    for start in range(0, count, 4):
        before, after = right[start], right[(start + 4) % count]
        bend = before[0] * after[1] - before[1] * after[0]
        if abs(bend) > 0.02:
            side = -math.copysign(1, bend)
            polygons.append(strip(start, start + 4, 5 * side, 6.1 * side, RED if start % 8 else WHITE))
    for start in random.integers(0, count, 160):
        side, shade = random.uniform(-4.2, 3.4), random.choice([-9, 8])
        polygons.append(strip(start, start + 3, side, side + 0.7, tuple(part + shade for part in ASPHALT)))
    for row in (-2, 0):
        for column in range(10):
            polygons.append(
                strip(row, row + 2, column - 5, column - 4, WHITE if (column + row // 2) % 2 else (30,) * 3)
            )
    return polygons


def scenery() -> list[list[Polygon]]:
    """What stands up, each thing as its faces in the order in which they are drawn."""
    centre = centre_line()
    right, random = rightward(centre), np.random.default_rng(2)

    def upright(foot: Array, way: Array, outline: list[tuple[float, float]], colour: Colour) -> Polygon:
        return np.array([[*(foot + way * along), up] for along, up in outline]), colour

    def box(left: float, other: float, low: float, high: float) -> list[tuple[float, float]]:
        return [(left, low), (other, low), (other, high), (left, high)]

    things = []
    for foot in random.uniform((-190, -70), (210, 200), (330, 2)):
        if np.linalg.norm(centre - foot, axis=1).min() < 23:
            continue
        tall, green = random.uniform(7, 13), random.uniform(0.8, 1.2)
        tree = []
        for way, light in ((np.array([1.0, 0]), 1.0), (np.array([0, 1.0]), 0.86)):
            tree.append(upright(foot, way, box(-0.3, 0.3, 0, 0.25 * tall), (84, 64, 48)))
            for low, wide in ((0.18, 0.3), (0.48, 0.22)):
                crown = [(-wide * tall, low * tall), (wide * tall, low * tall), (0, (low + 0.52) * tall)]
                tree.append(upright(foot, way, crown, (44 * light, 98 * green * light, 58 * light)))
        things.append(tree)
    paints = [(40, 96, 180), (240, 190, 40), RED]
    for number, index in enumerate(range(180, len(centre) - 180, 36)):
        foot, way = centre[index] + right[index] * (11 if number % 2 else -11), right[index]
        board = upright(foot, way, box(-1.4, 1.4, 0, 1.3), WHITE)
        things.append([board, upright(foot, way, box(-1.2, 0.5, 0.25, 1.05), paints[number % 3])])
    gantry = [upright(centre[0], right[0], box(side, side + 0.4, 0, 6), (70, 74, 82)) for side in (-7.4, 7)]
    for column in range(18):
        for row in (0, 1):
            square = box(0.8 * column - 7.2, 0.8 * column - 6.4, 5 + 0.8 * row, 5.8 + 0.8 * row)
            gantry.append(upright(centre[0], right[0], square, WHITE if (column + row) % 2 else (30,) * 3))
    return [*things, gantry]


def draw(picture: np.ndarray, polygon: Polygon, camera_from_world: Array, eye: Array) -> None:
    seen = (polygon[0] - eye) @ camera_from_world.T
    if seen[:, 2].min() < NEAR:
        kept = []
        for here, following in zip(seen, np.roll(seen, -1, axis=0), strict=True):
            if here[2] >= NEAR:
                kept.append(here)
            if (here[2] >= NEAR) != (following[2] >= NEAR):
                kept.append(here + (following - here) * (NEAR - here[2]) / (following[2] - here[2]))
        if not kept:
            return
        seen = np.array(kept)
    # The picture is drawn at twice its size.
    pixels = 2 * FOCAL * seen[:, :2] / seen[:, 2:] + (WIDTH - 0.5, HEIGHT - 0.5)
    haze = 0 if polygon[0][:, 2].max() == 0 else 1 - math.exp(-seen[0, 2] / 500)
    colour = np.array(polygon[1]) * (1 - haze) + HAZE * haze
    cv2.fillPoly(picture, [(pixels * 16).round().astype(np.int32)], colour.tolist(), cv2.LINE_8, 4)


def film(session: Session, start: int, seconds: int, path: Path) -> None:
    """`start` is in seconds since the session's."""
    flat, things = ground(), scenery()
    middles = np.array([corners.mean(axis=0) for corners, _ in flat])
    sizes = np.array([np.linalg.norm(corners - corners.mean(axis=0), axis=1).max() for corners, _ in flat])
    feet = np.array([thing[0][0][0] for thing in things])
    rise = np.linspace(1, 0, HEIGHT)[:, None, None] ** 0.6
    sky = HAZE * (1 - rise) + np.array([88, 146, 214]) * rise
    backdrop = np.vstack([sky, np.tile(GRASS, (HEIGHT, 1, 1))]).repeat(2 * WIDTH, axis=1).astype(np.uint8)
    bearings = np.radians(np.linspace(-36, 36, 145))

    command = ["ffmpeg", "-v", "error", "-y", "-f", "rawvideo", "-pix_fmt", "rgb24", "-s", f"{WIDTH}x{HEIGHT}"]
    command += ["-r", str(RATE), "-i", "-", "-vf", "scale=out_color_matrix=bt709", "-pix_fmt", "yuv420p", "-crf", "32"]
    command += ["-colorspace", "bt709", "-color_primaries", "bt709", "-color_trc", "bt709", "-g", str(4 * RATE)]
    command += ["-metadata", f"creation_time={(START + timedelta(seconds=start)).isoformat()}", str(path)]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as encoder:
        assert encoder.stdin
        for frame in range(seconds * RATE):
            east, north, heading, _ = session.at(start + frame / RATE)
            sine, cosine, eye = math.sin(heading), math.cos(heading), np.array([east, north, CAMERA_HEIGHT])
            rotation = np.array([[cosine, -sine, 0], [0, 0, -1], [sine, cosine, 0]])
            picture = backdrop.copy()
            around = bearings + heading
            ridge = 0.045 + 0.02 * np.sin(3 * around) + 0.012 * np.sin(7 * around + 1) + 0.005 * np.sin(19 * around)
            outline = np.column_stack([np.tan(bearings), -ridge / np.cos(bearings)])
            hills = 2 * FOCAL * np.vstack([outline, [[1, 0], [-1, 0]]]) + (WIDTH - 0.5, HEIGHT - 0.5)
            cv2.fillPoly(picture, [(hills * 16).round().astype(np.int32)], (150, 178, 184), cv2.LINE_8, 4)
            seen = (middles - eye) @ rotation.T
            is_shown = (np.abs(seen[:, 0]) < 0.7 * seen[:, 2] + 1.3 * sizes) & (seen[:, 2] < 60 * sizes + 30)
            for index in np.flatnonzero(is_shown):
                draw(picture, flat[index], rotation, eye)
            seen = (feet - eye) @ rotation.T
            for index in np.argsort(-seen[:, 2]):
                if abs(seen[index, 0]) < 0.7 * seen[index, 2] + 16:
                    for face in things[index]:
                        draw(picture, face, rotation, eye)
            encoder.stdin.write(cv2.resize(picture, (WIDTH, HEIGHT), interpolation=cv2.INTER_AREA).tobytes())
