#!/usr/bin/env python3
"""Prints every figure in docs/accuracy.md, from the real drives in the folder that CURBSIDE_TEST_DATA names."""

import argparse
import cmath
import json
import math
import os
import shutil
import statistics
import subprocess
import tempfile
from collections.abc import Callable
from datetime import timedelta
from functools import partial
from pathlib import Path

import versions
from surveyed import Drive, Errors, drives_folder, moved, pixel, run, summary, table, trace

Figures = dict[str, float]
# Seconds by which the ghost is ahead, and by which the clock is wrong before `sync`.
LEAD, WRONG_CLOCK = 4, 1.7


def van_by_default(drive: Drive, seeds: range) -> Figures:
    runs = [
        drive.van_errors(settings=[*drive.by_phone(seed), f"driver.van.log={drive.phone('van', 'van', seed)}"])
        for seed in seeds
    ]
    return summary(runs)


def van_found(drive: Drive, seeds: range, boxes: Path | None) -> Figures:
    """With no file of boxes, `curbside detect` makes one."""
    if boxes is None:
        boxes = drive.work / "detected.csv"
        run("detect", "--force", "-o", boxes, settings=drive.by_phone(1))
    logs = [[*drive.by_phone(seed), f"driver.van.log={drive.phone('van', 'van', seed)}"] for seed in seeds]
    return summary(drive.van_errors(settings=[*each, f"detections.file={boxes}"]) for each in logs)


def error_radius(drive: Drive, seeds: range) -> Figures:
    """How often the van is within `error` of where it is drawn, as seen from the camera."""
    focal = float(drive.lens()[0].removeprefix("camera.fx="))
    figures: Figures = {}
    for name, settings in (("without boxes", []), ("with boxes", [f"detections.file={drive.folder}/boxes.csv"])):
        pairs = []
        for seed in seeds:
            logs = [*drive.by_phone(seed), f"driver.van.log={drive.phone('van', 'van', seed)}"]
            drawn = trace("--with", "error", settings=[*logs, *settings])
            for frame, true in drive.truth().items():
                row, distance = drawn["van", frame], float(true["distance"])
                aside = (pixel(row) - pixel(true)).real / focal * distance
                pairs.append((math.hypot(float(row["distance"]) - distance, aside), float(row["error"])))
        figures[f"{name} %"] = 100 * statistics.fmean(miss <= radius for miss, radius in pairs)
        figures[f"{name} m"] = statistics.median(radius for _, radius in pairs)
    return figures


def van_with_marks(drive: Drive, seeds: range) -> Figures:
    truth, marks = drive.truth(), drive.work / "marks.csv"
    frames = sorted({*range(0, len(truth) - 10, 30), len(truth) - 1})
    marks.write_text(
        "frame,u,v\n" + "".join(f"{n},{float(truth[n]['u']):.0f},{float(truth[n]['v']):.0f}\n" for n in frames)
    )
    return summary(
        drive.van_errors(
            settings=[*drive.by_phone(seed), f"driver.van.log={drive.phone('van', 'van', seed)}", f"marks.file={marks}"]
        )
        for seed in seeds
    )


def ghost(drive: Drive, seeds: range, settings: list[str], scales: list[float]) -> Figures:
    """A ghost from another phone drives the rider's own way. It is held against the laser-scanned road at its own
    distance, since nothing can tell how far along the road it should be. Each run gets the best of `scales`."""
    road = {(int(row["frame"]), int(row["distance"])): pixel(row) for row in table(drive.folder / "road.csv")}

    def errors(drawn: list[tuple[int, float, complex]], scale: float) -> Errors:
        found = {}
        for frame, metres, place in drawn:
            whole = int(metres * scale)
            if metres > 8 and (frame, whole) in road and (frame, whole + 1) in road:
                near, far = road[frame, whole], road[frame, whole + 1]
                found[frame] = place - near - (far - near) * (metres * scale - whole)
        return found

    runs = []
    for seed in seeds:
        own = [f"driver.ghost.log={drive.phone('rider', 'ghost', seed)}", f"driver.ghost.offset={-LEAD}"]
        rows = trace(settings=[*drive.by_phone(seed), *own, *settings])
        last = len(rows) - round(LEAD * 10)
        drawn = [
            (n, float(row["distance"]), pixel(row)) for (_, n), row in rows.items() if row["distance"] and n < last
        ]
        trials = [errors(drawn, scale) for scale in scales]
        runs.append(min(trials, key=lambda each: statistics.fmean(abs(error) ** 2 for error in each.values())))
    return summary(runs)


def parked(drive: Drive, seeds: range) -> Figures:
    """Each car is first moved to where it fits its labels best, since the rider's constant error cannot be known."""
    labels = table(drive.folder / "parked.csv")
    cars = {row["car"]: row for row in labels}
    nudges = {"": 0j, "east": 0.1 + 0j, "north": 0.1j}
    runs: list[Errors] = []
    for seed in seeds:
        shifts = dict.fromkeys(cars, 0j)
        for _ in range(5):
            settings = drive.by_phone(seed)
            for car, row in cars.items():
                for name, nudge in nudges.items():
                    log = drive.work / f"{car}{name}.csv"
                    log.write_text(
                        f"time,latitude,longitude\n{drive.start().isoformat()},{moved(row, shifts[car] + nudge)}\n"
                    )
                    settings.append(f"driver.{car}{name}.log={log}")
            drawn = {key: pixel(row) for key, row in trace(settings=settings).items()}
            errors: dict[str, Errors] = {car: {} for car in cars}
            for car in cars:
                # One step of Gauss-Newton, with the slopes from the two nudged copies.
                rows = []
                for label in (each for each in labels if each["car"] == car):
                    here, east, north = (drawn[car + name, int(label["frame"])] for name in nudges)
                    errors[car][int(label["frame"])] = here - pixel(label)
                    if max(abs(here), abs(east), abs(north)) < 4000:
                        rows.append(((east - here) / 0.1, (north - here) / 0.1, pixel(label) - here))
                ee, en, nn, ey, ny = (
                    sum((row[i] * row[j].conjugate()).real for row in rows)
                    for i, j in ((0, 0), (0, 1), (1, 1), (0, 2), (1, 2))
                )
                shifts[car] += complex(nn * ey - en * ny, ee * ny - en * ey) / (ee * nn - en * en or 1)
        runs += errors.values()
    return {name: value for name, value in summary(runs).items() if name != "sliding px"}


def lens(drive: Drive) -> Figures:
    scene = drive.work / "empty.toml"
    scene.write_text("format = 1\n")
    camera = json.loads(run("inspect", scene, "--json", settings=drive.by_phone(1)))["camera"]
    return {"found °": camera["fov"], "margin °": camera["fov_margin"] or math.inf}


def sync(drive: Drive, seeds: range) -> Figures:
    wrong = f"video.start={(drive.start() + timedelta(seconds=WRONG_CLOCK)).isoformat()}"
    answers = [json.loads(run("sync", "--json", settings=[*drive.by_phone(seed), wrong])) for seed in seeds]
    misses = [abs(answer["offset"] + WRONG_CLOCK) for answer in answers if answer["confident"]]
    survey = json.loads(run("sync", drive.folder / "survey.toml", "--json", settings=[wrong]))
    return {
        "phones": len(answers),
        "sure of": len(misses),
        "worst of those s": max(misses, default=0),
        "attitude log s": abs(survey["offset"] + WRONG_CLOCK),
    }


def calibrate(drive: Drive) -> Figures:
    """From a camera that is 4° and 17% of its focal length off, and a mark on every 15th frame."""
    copy = shutil.copytree(drive.folder, drive.work / "bent", copy_function=shutil.copyfile, dirs_exist_ok=True)
    copy.chmod(0o755)
    scene, marks = copy / "survey.toml", copy / "marks.csv"
    lines = [line for line in scene.read_text().splitlines() if not line.startswith(("fx", "fy"))]
    scene.write_text("\n".join(lines).replace("[camera]", "[camera]\nfx = 600\nfy = 600\nyaw = 4\npitch = -2") + "\n")
    marks.write_text(
        "frame,u,v\n" + "".join(f"{n},{r['u']},{r['v']}\n" for n, r in drive.truth().items() if n % 15 == 0)
    )
    run("calibrate", scene, "--marks", marks, "--write")
    return {"95% px": summary([drive.van_errors(scene)])["95% px"]}


def occlusion(drive: Drive) -> Figures:
    """Five vans keep 28 m ahead of the camera. Laser points under 19 m away must hide them, and those over 31 m not."""
    settings = [*drive.by_phone(1), *drive.lens(), *drive.height(), "scale.rule=life"]
    settings += ["hud.show=false", "arrow.show=false", "light.shadow=0"]
    rider = table(drive.folder / "rider.csv")
    for turn in range(-26, 27, 13):
        lines = ["time,latitude,longitude,heading"]
        for row in rider:
            bearing = float(row["heading"]) + turn
            lines.append(
                f"{row['time']},{moved(row, cmath.rect(28, math.radians(90 - bearing)))},{(bearing + 60) % 360}"
            )
        log = drive.work / f"van{turn + 26}.csv"
        log.write_text("\n".join(lines) + "\n")
        settings += [f"driver.{log.stem}.log={log}", f"driver.{log.stem}.model=van"]

    def opacities(style: str) -> tuple[bytes, int]:
        """Of every pixel in every frame, and the frames' width."""
        folder = drive.work / style
        run("export", "--overlay-only", "--force", "-o", f"{folder}/", settings=[*settings, f"occlusion.style={style}"])
        decode = [
            "-pattern_type",
            "glob",
            "-i",
            f"{folder}/*.png",
            "-vf",
            "format=rgba,alphaextract",
            "-f",
            "rawvideo",
            "-",
        ]
        # A PNG file's width is its fifth 32-bit word.
        width = int.from_bytes(next(folder.glob("*.png")).read_bytes()[16:20])
        return subprocess.check_output(["ffmpeg", "-v", "error", "-nostdin", *decode]), width

    (whole, width), (cut, _) = opacities("off"), opacities("hidden")
    nearer: list[bool] = []
    farther: list[bool] = []
    for point in table(drive.folder / "depth.csv"):
        index = int(point["frame"]) * (len(whole) // len(rider)) + int(point["v"]) * width + int(point["u"])
        if whole[index] > 250 and not 19 < float(point["distance"]) < 31:
            (nearer if float(point["distance"]) <= 19 else farther).append(cut[index] > 127)
    return {
        "drawn over nearer %": 100 * statistics.fmean(nearer),
        "hidden by farther %": 100 - 100 * statistics.fmean(farther),
    }


def sensors(folder: Path) -> Figures:
    """Root mean square, leaving out the first and the last 60 frames, in which the filter settles."""
    pairs = list(zip(trace(folder / "scene.toml").values(), table(folder / "attitude.csv"), strict=True))[60:-60]
    return {
        f"{axis} °": math.sqrt(
            statistics.fmean(
                math.remainder(float(got[f"camera_{axis}"]) - float(true[axis]), 360) ** 2 for got, true in pairs
            )
        )
        for axis in ("heading", "pitch", "roll")
    }


def measurements(drives: Path, work: Path, seeds: range) -> dict[str, Callable[[], Figures]]:
    turns, street = Drive(drives / "kitti-0005", work), Drive(drives / "kitti-0095", work)
    on_line, fitted = ["driver.ghost.line=rider"], [1 + step / 200 for step in range(-12, 13)]
    full = [f"video.file={turns.folder}/video.mp4", f"video.start={turns.start().isoformat()}"]
    full += [f"rider.log={turns.folder}/rider.csv", f"driver.van.log={turns.folder}/van.csv"]
    rows: dict[str, Callable[[], Figures]] = {
        "van, defaults": partial(van_by_default, turns, seeds),
        "van, detect": partial(van_found, turns, seeds, None),
        "van, boxes": partial(van_found, turns, seeds, turns.folder / "boxes.csv"),
        "error": partial(error_radius, turns, range(1, 8 * len(seeds) + 1)),
        "van, marks": partial(van_with_marks, turns, seeds),
        "van, good logs": lambda: summary([turns.van_errors(turns.folder / "sparse.toml")]),
        "van, attitude log and no lens": lambda: summary([turns.van_errors(settings=full)]),
        "ghost, defaults": partial(ghost, turns, seeds, [], [1]),
        "ghost, rider's line": partial(ghost, turns, seeds, on_line, [1]),
        "ghost, best": partial(ghost, turns, seeds, [*on_line, *turns.height()], fitted),
        "parked": partial(parked, street, seeds),
        "lens, 0005": partial(lens, turns),
        "lens, 0095": partial(lens, street),
        "sync": partial(sync, turns, range(1, 11)),
        "calibrate": partial(calibrate, turns),
        "occlusion": partial(occlusion, turns),
        "sensors": partial(sensors, drives / "comma-imu"),
    }
    return rows | {f"version, {each.name}": partial(versions.measure, turns, each) for each in versions.VERSIONS}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--only", action="append", metavar="NAME", help="the rows whose names start with this")
    parser.add_argument("--quick", action="store_true", help="one simulated phone for each row, not five")
    parser.add_argument("--json", action="store_true", help="print one JSON object for each row")
    options = parser.parse_args()
    drives = drives_folder()
    with tempfile.TemporaryDirectory() as work:
        os.environ["XDG_CACHE_HOME"] = f"{work}/cache"
        for name, measure in measurements(drives, Path(work), range(1, 2 if options.quick else 6)).items():
            if not name.startswith(tuple(options.only or [""])):
                continue
            figures = measure()
            line = f"{name:36}" + "; ".join(f"{title} {value:.3g}" for title, value in figures.items())
            print(json.dumps({"name": name, "figures": figures}) if options.json else line, flush=True)


if __name__ == "__main__":
    main()
