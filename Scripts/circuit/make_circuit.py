#!/usr/bin/env python3
"""Makes the circuit demo's log and its footage of the second and third laps, and prints the true lap times."""

import argparse
import math
from itertools import pairwise
from pathlib import Path

import onboard
import session

FOLDER = Path(__file__).resolve().parents[2] / "Assets/circuit"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--no-video", action="store_true", help="write only the log")
    options = parser.parse_args()

    driven = session.drive()
    (FOLDER / "day.vbo").write_text("".join(line + "\n" for line in session.vbo(driven)), encoding="ascii")
    print("laps of", ", ".join(f"{end - start:.3f}" for start, end in pairwise(driven.crossings)), "s")
    if not options.no_video:
        start = math.floor(driven.crossings[1] - 1)
        onboard.film(driven, start, math.ceil(driven.crossings[3] + 1) - start, FOLDER / "onboard.mp4")


if __name__ == "__main__":
    main()
