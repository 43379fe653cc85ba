#!/usr/bin/env python3
"""Times exports against FFmpeg writing the same frames with nothing drawn, and measures their memory and seeking.

The footage is the demo's, enlarged and given a camera's grain. The cars weave about from 15 to 110 m ahead of a moving
camera, so no frame repeats. "plain" is cars alone. "everything" adds light, shadows, arrows, labels, trails, the status
panel, the colour probe and a street map. gopro-overlay, which is installed under .build, draws one number.
"circuit" is the circuit demo with its ghost, the map and every gauge, and a camera that is solved from the picture.
"shapes" is a portrait crop that follows one car, and a comparison, each against FFmpeg making that shape.
"""

import argparse
import csv
import json
import math
import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path
from statistics import mean, median

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("CURBSIDE", str(ROOT / ".build/release/curbside"))
DEMO = ROOT / "Assets/demo"
CIRCUIT = ROOT / "Assets/circuit"
GOPRO_OVERLAY = "gopro-overlay==0.134.0"

FFMPEG = ["ffmpeg", "-v", "error", "-nostdin", "-y"]
X264 = ["-c:v", "libx264", "-preset", "veryfast", "-crf", "20"]
SIZES = {"1080p": "1920:1080", "4k": "3840:2160"}
# For a full run and a quick one. gopro-overlay fails on a clip of under three seconds.
FRAMES = {"1080p-video": (300, 150), "1080p-png": (90, 45), "4k-video": (120, 120), "4k-png": (30, 15)}
RATE = 30
START = datetime(2025, 5, 10, 14, 40, tzinfo=UTC)
LOG_SECONDS = 120

Command = Sequence[object]


@dataclass(frozen=True)
class Cost:
    seconds: float
    peak_megabytes: float
    output_bytes: int


def run(command: Command) -> float:
    """Returns the command's peak memory in megabytes."""
    with tempfile.TemporaryFile("w+") as log:
        process = subprocess.Popen([str(word) for word in command], stdout=log, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode:
            log.seek(0)
            sys.exit(f"{command[0]} exited {process.returncode}: {log.read()[-2000:]}")
    return usage.ru_maxrss * 1024 / 1e6


def measure(command: Command, out: Path, frames: int) -> Cost:
    """Runs a command that must write so many frames into the folder `out`."""
    shutil.rmtree(out, ignore_errors=True)
    out.mkdir()
    start = time.perf_counter()
    peak = run(command)
    seconds = time.perf_counter() - start
    written = len(list(out.glob("*.png"))) or count_frames(out / "a.mp4")
    # gopro-overlay repeats the last frame until its own overlay ends.
    if written < frames or (written > frames and command[0] == PROGRAM):
        sys.exit(f"{command[0]} wrote {written} frames of {frames}")
    return Cost(seconds, peak, sum(file.stat().st_size for file in out.iterdir()))


def count_frames(video: Path) -> int:
    entries = ["-select_streams", "v:0", "-count_packets", "-show_entries", "stream=nb_read_packets"]
    return int(subprocess.check_output(["ffprobe", "-v", "error", *entries, "-of", "csv=p=0", video]))


def make_clip(folder: Path, size: str, frames: int) -> Path:
    clip = folder / f"{size}-{frames}.mp4"
    run(
        [*FFMPEG, "-i", DEMO / "video.mp4", "-frames:v", frames, "-vf", f"scale={SIZES[size]},noise=alls=6:allf=t"]
        + ["-preset", "superfast", "-crf", 22, "-g", 2 * RATE, "-metadata", f"creation_time={START.isoformat()}", clip]
    )
    return clip


def make_track(ahead: float, phase: float) -> list[tuple[str, float, float]]:
    """Fixes of someone who drives north through the demo's town, `ahead` metres before the camera."""
    with open(ROOT / "Logs/demo-rider.csv") as file:
        origin = next(csv.DictReader(file))
    latitude, longitude = float(origin["latitude"]), float(origin["longitude"])
    fixes = []
    for second in range(-5, LOG_SECONDS):
        north, east = ahead + 8 * second, 0.15 * ahead * math.sin(second / 8 + phase)
        instant = (START + timedelta(seconds=second)).isoformat()
        fixes.append(
            (instant, latitude + north / 111_200, longitude + east / 111_200 / math.cos(math.radians(latitude)))
        )
    return fixes


def make_scene(folder: Path, cars: int, everything: bool) -> Path:
    def log(name: str, ahead: float, phase: float) -> str:
        rows = [",".join(map(str, fix)) for fix in make_track(ahead, phase)]
        (folder / name).write_text("\n".join(["time,latitude,longitude", *rows, ""]))
        return name

    keys: dict[str, object] = {"rider.log": log("rider.csv", 0, 0), "camera.attitude": "course"}
    keys |= {"hud.show": everything, "arrow.show": everything, "light.auto": everything}
    keys |= (
        {"hud.map": True, "hud.color": True, "map.osm": str(DEMO / "streets.osm")}
        if everything
        else {"light.shadow": 0}
    )
    for car in range(cars):
        keys[f"driver.car{car}.log"] = log(f"car{car}.csv", 15 + 5 * car, 2.4 * car)
        keys[f"driver.car{car}.model"] = ["sedan", "taxi", "van", "coupe"][car % 4]
        keys[f"driver.car{car}.trail"] = 2 if everything else 0
    scene = folder / f"{cars}-{everything}.toml"
    lines = [f"video.start = {START.isoformat()}"] + [f"{key} = {json.dumps(value)}" for key, value in keys.items()]
    scene.write_text("\n".join(lines) + "\n")
    return scene


def gopro_overlay(folder: Path, clip: Path, output: Path) -> Command:
    """Its command for a layout of one number, with the same encoder settings. No map, so it fetches nothing."""
    environment = ROOT / ".build" / GOPRO_OVERLAY.replace("==", "-")
    script = environment / "bin/gopro-dashboard.py"
    if not script.exists():
        print(f"Installing {GOPRO_OVERLAY} in {environment}", file=sys.stderr)
        run([sys.executable, "-m", "venv", environment])
        run([environment / "bin/pip", "install", GOPRO_OVERLAY])
    points = [
        f'<trkpt lat="{lat}" lon="{lon}"><ele>0</ele><time>{at}</time></trkpt>' for at, lat, lon in make_track(0, 0)
    ]
    (folder / "rider.gpx").write_text(f'<gpx version="1.1"><trk><trkseg>{"".join(points)}</trkseg></trk></gpx>')
    (folder / "layout.xml").write_text(
        '<layout><component type="metric" x="40" y="40" metric="speed" units="kph" dp="0" size="64"/></layout>'
    )
    (folder / "ffmpeg-profiles.json").write_text(json.dumps({"same": {"input": [], "output": X264}}))
    font = subprocess.check_output(["fc-match", "-f", "%{file}", "Inter"], text=True)
    return [
        *(script, "--use-gpx-only", "--gpx", folder / "rider.gpx", "--video-time-start", "video-created"),
        *("--layout", "xml", "--layout-xml", folder / "layout.xml", "--font", font, "--profile", "same"),
        *("--config-dir", folder, "--cache-dir", folder, clip, output),
    ]


def compare(folder: Path, case: str, frames: int, rounds: int) -> None:
    size, form = case.split("-")
    clip, out = make_clip(folder, size, frames), folder / "out"
    ours = out / "a.mp4" if form == "video" else f"{out}/"
    theirs: Command = [*X264, out / "a.mp4"] if form == "video" else [out / "%06d.png"]
    ffmpeg: Command = [*FFMPEG, "-i", clip, "-fps_mode", "passthrough", *theirs]
    commands: dict[str, Command] = {}
    for cars in (1, 20):
        for look in ("plain", "everything"):
            export: Command = [PROGRAM, "export", make_scene(folder, cars, look == "everything"), "--video", clip]
            # Once unmeasured, so that the graphics driver has its shaders cached, as after any first use.
            run([*export, "--at", 0, "--force", "-o", folder / "still.jpg"])
            commands[f"{cars} car{'s' * (cars > 1)}, {look}"] = [*export, "-o", ours]
    if form == "video":
        commands["gopro-overlay"] = gopro_overlay(folder, clip, out / "a.mp4")

    # A machine's pace drifts, so FFmpeg runs before and after each command, which is held against the mean of the two.
    references = [measure(ffmpeg, out, frames)]
    results: dict[str, list[tuple[Cost, float]]] = {name: [] for name in commands}
    for _ in range(rounds):
        for name, command in commands.items():
            cost = measure(command, out, frames)
            references.append(measure(ffmpeg, out, frames))
            results[name].append((cost, cost.seconds / mean(each.seconds for each in references[-2:])))

    title = f"{size} {form}, {frames} frames"
    print(f"{title:28}{'seconds':>8}{'time ratio':>12}{'its range':>14}{'size ratio':>12}{'peak MB':>9}")
    for name, pairs in ({"ffmpeg": [(cost, 1.0) for cost in references]} | results).items():
        costs, ratios = [cost for cost, _ in pairs], [ratio for _, ratio in pairs]
        print(
            f"  {name:26}{median(cost.seconds for cost in costs):8.2f}{median(ratios):12.2f}"
            f"{min(ratios):9.2f}-{max(ratios):.2f}"
            f"{median(cost.output_bytes for cost in costs) / references[0].output_bytes:12.2f}"
            f"{max(cost.peak_megabytes for cost in costs):9.0f}",
            flush=True,
        )


def compare_circuit(folder: Path, frames: int, rounds: int) -> None:
    clip, out = folder / "circuit.mp4", folder / "out"
    run(
        [*FFMPEG, "-ss", 20, "-i", CIRCUIT / "onboard.mp4", "-frames:v", frames]
        + ["-vf", f"scale={SIZES['1080p']},noise=alls=6:allf=t", "-preset", "superfast", "-crf", 22]
        + ["-map_metadata", 0, clip]
    )
    export: Command = [PROGRAM, "export", CIRCUIT / "scene.toml", "--video", clip, "--set", "video.offset=20"]
    export = [*export, "--set", "camera.attitude=picture"]
    ffmpeg: Command = [*FFMPEG, "-i", clip, "-fps_mode", "passthrough", *X264, out / "a.mp4"]
    # Once unmeasured, to fill the caches.
    run([*export, "--at", 0, "-o", folder / "still.jpg"])
    print(f"1080p video, {frames} frames, the ghost, the map and every gauge")
    print_ratio([*export, "-o", out / "a.mp4"], ffmpeg, out, frames, rounds)


def compare_shapes(folder: Path, frames: int, rounds: int) -> None:
    clip, out = make_clip(folder, "1080p", frames), folder / "out"
    export: Command = [PROGRAM, "export", make_scene(folder, 1, True), "--video", clip, "-o", out / "a.mp4"]
    for flags, graph in (
        (["--size", "1080x1920", "--fit", "follow"], "crop=608:1080,scale=1080:1920"),
        (["--compare", "scale.rule=life"], "split,hstack"),
    ):
        print(f"1080p video, {frames} frames, 1 car, everything, {' '.join(flags)}")
        print_ratio([*export, *flags], [*FFMPEG, "-i", clip, "-vf", graph, *X264, out / "a.mp4"], out, frames, rounds)


def print_ratio(ours: Command, ffmpeg: Command, out: Path, frames: int, rounds: int) -> None:
    references, ratios = [measure(ffmpeg, out, frames).seconds], []
    for _ in range(rounds):
        seconds = measure(ours, out, frames).seconds
        references.append(measure(ffmpeg, out, frames).seconds)
        ratios.append(seconds / mean(references[-2:]))
    print(f"  time ratio: {median(ratios):.2f} ({min(ratios):.2f}-{max(ratios):.2f}) of {median(references):.2f} s")


def scale_with_length(folder: Path, frames: int) -> None:
    short, long, out = make_clip(folder, "1080p", frames), folder / "long.mp4", folder / "out"
    run([*FFMPEG, "-stream_loop", 9, "-i", short, "-c", "copy", long])
    export: Command = [PROGRAM, "export", make_scene(folder, 1, True), "-o", out / "a.mp4", "--video"]
    peaks = [
        measure([*export, clip], out, count).peak_megabytes for clip, count in ((short, frames), (long, 10 * frames))
    ]
    print("1080p video, 1 car, everything")
    print(f"  peak memory: {peaks[0]:.0f} MB for {frames} frames, {peaks[1]:.0f} MB for {10 * frames}")
    first, last = (
        measure([*export, long, "--from", start, "--to", start + 1], out, RATE).seconds
        for start in (0, 10 * frames // RATE - 1)
    )
    print(f"  --from: the first second takes {first:.2f} s and the last {last:.2f} s (ratio {last / first:.2f})")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="one round, on shorter clips")
    parser.add_argument("--rounds", type=int, help="how many times each command runs (default 3)")
    parts = [*FRAMES, "circuit", "shapes", "length"]
    parser.add_argument("--only", choices=parts, action="append", help="run this part alone")
    arguments = parser.parse_args()
    for part in arguments.only or parts:
        with tempfile.TemporaryDirectory() as folder:
            rounds = arguments.rounds or (1 if arguments.quick else 3)
            if part == "circuit":
                compare_circuit(Path(folder), FRAMES["1080p-video"][arguments.quick], rounds)
            elif part == "shapes":
                compare_shapes(Path(folder), 90 if arguments.quick else 150, rounds)
            elif part == "length":
                scale_with_length(Path(folder), 120 if arguments.quick else 240)
            else:
                compare(Path(folder), part, FRAMES[part][arguments.quick], rounds)


if __name__ == "__main__":
    main()
