#!/usr/bin/env python3
"""Makes the demo's footage, its two logs and its map, and the truth that the tests hold them to."""

import argparse
import tempfile
from collections.abc import Iterable
from pathlib import Path

import footage
import phone_logs
import town_map

ROOT = Path(__file__).resolve().parents[2]
PIXELS_PER_DEGREE = 18  # a little less than the middle of a frame has, which leaves it as soft as a real lens does


def write(path: str, lines: Iterable[str]) -> None:
    (ROOT / path).write_text("".join(line + "\n" for line in lines), encoding="utf-8")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-video", action="store_true", help="write only the text files")
    parser.add_argument("--panorama", type=Path, help="keep the panorama in this PNG file, and reuse it if it is there")
    options = parser.parse_args()

    write("Logs/demo-rider.csv", phone_logs.rider_log())
    write("Logs/demo-taxi.csv", phone_logs.taxi_log())
    write("Tests/Fixtures/demo-truth.csv", phone_logs.truth())
    write("Assets/demo/streets.osm", town_map.document())
    if options.no_video:
        return
    with tempfile.TemporaryDirectory() as scratch:
        panorama = (options.panorama or Path(scratch) / "panorama.png").resolve()
        if not panorama.exists():
            footage.render_panorama(panorama, PIXELS_PER_DEGREE)
        footage.film(panorama, ROOT / "Assets/demo/video.mp4")


if __name__ == "__main__":
    main()
