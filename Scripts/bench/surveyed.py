"""What the accuracy benchmarks share: a surveyed drive, a simulated phone, and the figures of a run."""

import csv
import io
import math
import os
import random
import statistics
import subprocess
import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from itertools import pairwise
from pathlib import Path

PROGRAM = os.environ.get("CURBSIDE", ".build/release/curbside")
METRES_PER_DEGREE = 111_200
# A car that is not drawn at all counts as being at this pixel.
NOWHERE = complex(1e4, 1e4)

Row = dict[str, str]
# The error in each frame of one run. A pixel is a complex number: u + v·i.
Errors = dict[int, complex]


def drives_folder() -> Path:
    if "CURBSIDE_TEST_DATA" not in os.environ:
        raise SystemExit("Set CURBSIDE_TEST_DATA to the folder of real recordings. docs/accuracy.md describes it.")
    return Path(os.environ["CURBSIDE_TEST_DATA"]).resolve() / "drives"


def table(path: Path) -> list[Row]:
    return list(csv.DictReader(io.StringIO(path.read_text())))


def pixel(row: Row) -> complex:
    return complex(float(row["u"]), float(row["v"])) if row["u"] else NOWHERE


def run(*arguments: object, settings: Iterable[str] = ()) -> str:
    flags = [word for setting in settings for word in ("--set", setting)]
    done = subprocess.run([PROGRAM, *map(str, arguments), *flags], capture_output=True, text=True, check=False)
    if done.returncode:
        raise SystemExit(done.stderr)
    return done.stdout


def trace(*arguments: object, settings: Iterable[str] = ()) -> dict[tuple[str, int], Row]:
    """The rows of `curbside trace`, by driver and frame."""
    rows = csv.DictReader(io.StringIO(run("trace", *arguments, settings=settings)))
    return {(row["driver"], int(row["frame"])): row for row in rows}


def moved(row: Row, metres: complex) -> str:
    """The latitude and longitude of a row, moved east by the real part and north by the imaginary one."""
    latitude = float(row["latitude"])
    east = metres.real / METRES_PER_DEGREE / math.cos(math.radians(latitude))
    return f"{latitude + metres.imag / METRES_PER_DEGREE:.9f},{float(row['longitude']) + east:.9f}"


def summary(runs: Iterable[Errors]) -> dict[str, float]:
    """The median, the 95th percentile and the sliding: the root mean square of the error's change in one frame."""
    runs = list(runs)
    sizes = sorted(abs(error) for errors in runs for error in errors.values())
    changes = [abs(each[b] - each[a]) ** 2 for each in runs for a, b in pairwise(sorted(each)) if b == a + 1]
    figures = {"median px": statistics.median(sizes), "95% px": sizes[round(0.95 * (len(sizes) - 1))]}
    return figures | ({"sliding px": math.sqrt(statistics.fmean(changes))} if changes else {})


@dataclass(frozen=True)
class Drive:
    """A folder with video.mp4, and survey.toml, whose logs have a fix and a full attitude for each frame."""

    folder: Path
    work: Path

    def lens(self) -> list[str]:
        camera = tomllib.loads((self.folder / "survey.toml").read_text())["camera"]
        return [f"camera.{key}={camera[key]}" for key in ("fx", "fy", "cx", "cy")]

    def height(self) -> list[str]:
        return [f"camera.height={tomllib.loads((self.folder / 'survey.toml').read_text())['camera']['height']}"]

    def start(self) -> datetime:
        return datetime.fromisoformat(table(self.folder / "rider.csv")[0]["time"])

    def phone(self, log: str, owner: str, seed: int) -> Path:
        """One of the survey's logs as a phone would have it: one bare position a second.

        On each axis, its error wanders by 2 m with a memory of a minute, and jitters by 0.3 m.
        """
        dice = random.Random(f"{self.folder.name} {owner} {seed}")

        def normal(deviation: float) -> complex:
            return complex(dice.gauss(0, deviation), dice.gauss(0, deviation))

        rows = table(self.folder / f"{log}.csv")
        lines, wander, last = ["time,latitude,longitude"], normal(2), self.start()
        for row in [*rows[:-5:10], rows[-1]]:
            time = datetime.fromisoformat(row["time"])
            memory = math.exp(-(time - last).total_seconds() / 60)
            wander, last = wander * memory + normal(2 * math.sqrt(1 - memory**2)), time
            lines.append(f"{row['time']},{moved(row, wander + normal(0.3))}")
        path = self.work / f"{self.folder.name}-{owner}-{seed}.csv"
        path.write_text("\n".join(lines) + "\n")
        return path

    def by_phone(self, seed: int) -> list[str]:
        """The settings of someone who has only the video, a phone's log and the right clock."""
        video, log = self.folder / "video.mp4", self.phone("rider", "rider", seed)
        return [f"video.file={video}", f"video.start={self.start().isoformat()}", f"rider.log={log}"]

    def truth(self) -> dict[int, Row]:
        """Where the van is in each frame."""
        return {int(row["frame"]): row for row in table(self.folder / "truth.csv")}

    def van_errors(self, *arguments: object, settings: Iterable[str] = ()) -> Errors:
        drawn = trace(*arguments, settings=settings)
        return {frame: pixel(drawn["van", frame]) - pixel(row) for frame, row in self.truth().items()}
