#!/usr/bin/env python3
"""Makes the blind test of docs/light.md: 20 shuffled crops of cars, of which half are real and half are drawn."""

import argparse
import random
import subprocess
import tempfile
from dataclasses import dataclass
from datetime import datetime, timedelta
from pathlib import Path

from surveyed import Drive, Row, drives_folder, pixel, run, table, trace

# The frames' size and focal length in pixels, and their number in a second.
WIDTH, HEIGHT, FOCAL, RATE = 1242, 374, 721.5, 10
# The distances of the cars, in metres.
NEAREST, FARTHEST = 12, 28
# No crop keeps more pixels across than this, so that no plate can be read.
MOST_PIXELS = 190
# The crop's width and height at the car's distance, and the height of its middle over the road, in metres.
CROP_WIDTH, CROP_HEIGHT, CROP_MIDDLE = 5.4, 3.6, 0.9
# KITTI's clock shows local time, which is this far ahead of UTC.
ZONE = timedelta(hours=2)
CARS = [("sedan", "silver"), ("sedan", "black"), ("van", "white"), ("coupe", "#203A70"), ("sedan", "#801818")]


@dataclass(frozen=True)
class Crop:
    picture: Path
    place: Row
    answer: str


def box(place: Row) -> tuple[int, int, int, int]:
    """The crop's width, height, left and top, in pixels."""
    scale, foot = FOCAL / float(place["distance"]), pixel(place)
    left, top = foot.real - CROP_WIDTH / 2 * scale, foot.imag - (CROP_MIDDLE + CROP_HEIGHT / 2) * scale
    return round(CROP_WIDTH * scale), round(CROP_HEIGHT * scale), round(left), round(top)


def fits(place: Row) -> bool:
    if not place["u"] or not NEAREST <= float(place["distance"]) <= FARTHEST:
        return False
    width, height, left, top = box(place)
    return 0 <= left <= WIDTH - width and 0 <= top <= HEIGHT - height


def frame_of(drive: Drive, frame: int, name: str, settings: list[str]) -> Path:
    path, plain = drive.work / f"{name}.png", ["hud.show=false", "arrow.show=false"]
    run("export", drive.folder / "survey.toml", "--at", (frame + 0.5) / RATE, "-o", path, settings=[*plain, *settings])
    return path


def ghost(drive: Drive, lead: float) -> list[str]:
    """A car that drives `lead` seconds ahead of the camera, and nothing else. The clock is put right for the sun."""
    rows = table(drive.folder / "rider.csv")
    for row in rows:
        row["time"] = (datetime.fromisoformat(row["time"]) - ZONE).isoformat()
    log = drive.work / f"{drive.folder.name}-utc.csv"
    log.write_text("\n".join(map(",".join, [rows[0].keys(), *(row.values() for row in rows)])) + "\n")
    return [f"video.start={rows[0]['time']}", f"rider.log={log}", f"driver.van.log={log}", f"driver.van.offset={-lead}"]


def drawn(drive: Drive, dice: random.Random, leads: tuple[float, float], count: int) -> list[Crop]:
    crops = []
    for index in range(count):
        model, color = CARS[index % len(CARS)]
        settings = [*ghost(drive, dice.uniform(*leads)), f"driver.van.model={model}", f"driver.van.color={color}"]
        place = dice.choice(
            [row for row in trace(drive.folder / "survey.toml", settings=settings).values() if fits(row)]
        )
        picture = frame_of(drive, int(place["frame"]), f"{drive.folder.name}-drawn-{index}", settings)
        crops.append(Crop(picture, place, "drawn"))
    return crops


def real(drive: Drive, dice: random.Random, count: int) -> list[Crop]:
    labels = [row for row in table(drive.folder / "parked.csv") if fits(row)]
    crops = []
    for car in dice.sample(sorted({row["car"] for row in labels}), count):
        place = dice.choice([row for row in labels if row["car"] == car])
        picture = frame_of(drive, int(place["frame"]), car, [*ghost(drive, 0), "driver.van.show=false"])
        crops.append(Crop(picture, place, "real"))
    return crops


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path, help="a new folder for the crops; the answers are printed")
    parser.add_argument("--seed", type=int, default=1, help="picks other cars and frames")
    options = parser.parse_args()
    drives, dice = drives_folder(), random.Random(options.seed)
    options.folder.mkdir(parents=True)
    with tempfile.TemporaryDirectory() as work:
        street = Drive(drives / "kitti-0095", Path(work))
        crops = [*real(street, dice, 10), *drawn(street, dice, (1.3, 2.6), 10)]
        dice.shuffle(crops)
        for number, crop in enumerate(crops, 1):
            width, height, left, top = box(crop.place)
            cut = f"crop={width}:{height}:{left}:{top},scale={min(width, MOST_PIXELS)}:-1,scale=480:320"
            target = options.folder / f"{number:02}.png"
            subprocess.run(["ffmpeg", "-v", "error", "-nostdin", "-i", crop.picture, "-vf", cut, target], check=True)
            print(f"{target.name} {crop.answer}")


if __name__ == "__main__":
    main()
