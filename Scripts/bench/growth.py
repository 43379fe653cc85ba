#!/usr/bin/env python3
"""Runs each stage on a usual job and on ten times as much, and checks that the cost grows no faster than the job."""

import argparse
import os
import random
import subprocess
import sys
import tempfile
from collections.abc import Callable
from math import cos, pi, sin
from pathlib import Path

PROGRAM = os.environ.get("CURBSIDE", str(Path(__file__).resolve().parents[2] / ".build/release/curbside"))
NOON = 1_716_033_600
GROWTH_LIMIT = 13  # The time for ten times the job, as a multiple.
STILL = ["export", "--at", "1", "--force", "-o", "still.png"]

# Metres east, north and up at each second since noon.
Way = Callable[[float], tuple[float, float, float]]


def circuit(second: float) -> tuple[float, float, float]:
    turn = 2 * pi * second / 60
    radius = 240 + 35 * sin(3 * turn)
    return radius * cos(turn), radius * sin(turn), 8 * sin(2 * turn)


def road(second: float) -> tuple[float, float, float]:
    return 80 * sin(second / 15), 25 * second, 8 * sin(second / 20)


def parked(_: float) -> tuple[float, float, float]:
    return 240, 10, 0


def degrees(east: float, north: float) -> tuple[str, str]:
    return f"{50 + north / 111_229:.8f}", f"{7 + east / 71_696:.8f}"


def log(name: str, way: Way, start: int, end: int, rate: int = 10, noise: float = 0.3) -> str:
    chance = random.Random(name)
    with open(name, "w") as file:
        file.write("time,latitude,longitude,altitude\n")
        for tick in range(start * rate, end * rate):
            east, north, up = way(tick / rate)
            place = degrees(east + chance.gauss(0, noise), north + chance.gauss(0, noise))
            file.write(f"{NOON + tick / rate:.2f},{','.join(place)},{100 + up:.2f}\n")
    return name


def scene(seconds: int, way: Way = circuit, *more: str, reach: int = 5) -> list[str]:
    """A video at 10 frames a second, and a car that drives one second ahead. The logs run `reach` seconds beyond it."""
    source = f"color=gray:s=160x90:r=10:d={seconds}"
    ffmpeg = ["ffmpeg", "-v", "error", "-nostdin", "-y", "-f", "lavfi", "-i", source, "-preset", "ultrafast"]
    subprocess.run([*ffmpeg, "video.mp4"], check=True)
    settings = [
        "video.file=video.mp4",
        "video.start=2024-05-18T12:00:00Z",
        "camera.attitude=course",
        "rider.log=" + log("rider.csv", way, -reach, seconds + reach),
        "driver.a.log=" + log("a.csv", lambda second: way(second + 1), -reach, seconds + reach),
    ]
    return [word for setting in [*settings, *more] for word in ("--set", setting)]


def motion(seconds: int) -> list[str]:
    rows = (f"{NOON + tick / 100:.2f},0,0.1,-9.8,0,0,-0.105\n" for tick in range(seconds * 100))
    Path("motion.csv").write_text("time,ax,ay,az,gx,gy,gz\n" + "".join(rows))
    return ["rider.motion=motion.csv", "camera.attitude=sensors"]


def streets(count: int) -> str:
    """So many short streets, each with a name, in rows of 100."""
    with open("streets.osm", "w") as file:
        file.write('<?xml version="1.0"?><osm version="0.6">\n')
        for node in range(2 * count):
            latitude, longitude = degrees(node % 200 * 30 - 3000, node // 200 * 50 - 500)
            file.write(f'<node id="{node + 1}" lat="{latitude}" lon="{longitude}"/>\n')
        for way in range(count):
            tags = f'<tag k="highway" v="residential"/><tag k="name" v="Street {way}"/>'
            file.write(f'<way id="{way + 1}"><nd ref="{2 * way + 1}"/><nd ref="{2 * way + 2}"/>{tags}</way>\n')
        file.write("</osm>\n")
    return "map.osm=streets.osm"


def crowd(count: int) -> list[str]:
    keys = [f"driver.d{n}.{key}" for n in range(count) for key in ("log=a.csv", f"offset={-n / 50}", "trail=1")]
    return [*keys, "hud.map=true"]


def boxes(seconds: int) -> str:
    """A detector's boxes in every frame of the video: the driver's car straight ahead, and 14 parked ones to pass."""
    chance, focal = random.Random(1), 125
    with open("boxes.csv", "w") as file:
        for frame in range(10 * seconds):
            parked = [(side, 4 + (7 * n + side - frame) % 49) for n in range(7) for side in (-5, 5)]
            for east, ahead in [(0, 8), *parked]:
                scale = focal / ahead
                left, top = 80 + (east - 0.9) * scale + chance.gauss(0, 0.3), 45 + chance.gauss(0, 0.3)
                if -10 < left < 150:
                    file.write(f"{frame + 1},-1,{left:.1f},{top:.1f},{1.8 * scale:.1f},{1.5 * scale:.1f},0.9\n")
    return "detections.file=boxes.csv"


def straight(second: float) -> tuple[float, float, float]:
    return 0, 10 * second, 0


LINE = f"laps.line=[{', '.join(degrees(240, 0))}]"
VIDEO = ["export", "--force", "-o", "out.mp4"]

# Each gives a command for so many times the usual job.
JOBS: dict[str, Callable[[int], list[str]]] = {
    "frames": lambda times: ["trace", *scene(120 * times)],
    "motion": lambda times: [*STILL, *scene(120 * times, circuit, *motion(120 * times))],
    "boxes": lambda times: [*STILL, *scene(60 * times, straight, boxes(60 * times))],
    "path-laps": lambda times: ["trace", *scene(120 * times, circuit, "placement.ground=path")],
    "path-road": lambda times: ["trace", *scene(120 * times, road, "placement.ground=path")],
    "gap-parked": lambda times: ["trace", "--with", "gap", *scene(60 * times, parked, LINE)],
    "long-stop": lambda times: [
        "inspect",
        log("stop.csv", parked, 0, 4000 * times, rate=1, noise=3),
        "--set",
        LINE,
    ],
    "spare-log": lambda times: [*STILL, *scene(10, reach=2000 * times)],
    "best-lap": lambda times: [*STILL, *scene(10, circuit, LINE, "driver.a.lap=best", reach=2000 * times)],
    "corners": lambda times: [
        *["laps", log("day.csv", circuit, -5, 1200 * times + 5), "--set", LINE],
        *["--lap", "3", "--against", "7", "--force", "--plot", "laps.png"],
    ],
    "trail": lambda times: [*VIDEO, *scene(3, circuit, f"driver.a.trail={300 * times}", reach=3000)],
    "drivers": lambda times: [*VIDEO, *scene(2, circuit, *crowd(20 * times))],
    "streets": lambda times: [*VIDEO, *scene(3, circuit, "hud.map=true", streets(20_000 * times))],
}


def measure(words: list[str]) -> tuple[float, float]:
    """Processor seconds, and peak MB."""
    with subprocess.Popen([PROGRAM, *words], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode:
        sys.exit(f"curbside {' '.join(words[:20])} failed")
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss * 1024 / 1e6


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one run of each, in place of the best of three")
    parser.add_argument("--only", choices=JOBS, action="append")
    options = parser.parse_args()
    print(f"{'':12}{'usual':>19}{'ten times':>19}{'growth':>9}")
    missed = []
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for name in options.only or JOBS:
            costs = []
            for times in (1, 10):
                words = JOBS[name](times)
                costs.append(min(measure(words) for _ in range(1 if options.quick else 3)))
            growth = costs[1][0] / costs[0][0]
            figures = "".join(f"{seconds:8.2f} s{megabytes:6.0f} MB" for seconds, megabytes in costs)
            print(f"{name:12}{figures}{growth:8.1f}x", flush=True)
            if growth > GROWTH_LIMIT:
                missed.append(name)
    if missed:
        sys.exit(f"Missed: {', '.join(missed)} grew over {GROWTH_LIMIT} times.")


if __name__ == "__main__":
    main()
