#!/usr/bin/env python3
"""Times the analysis of 1080p30 footage against the footage's own length, and against FFmpeg decoding it.

The footage is the demo's, played forth and back, enlarged, and given a camera's grain and bit rate. The camera keeps
moving in it, and the rider's log travels, so that the solver takes its slower path. `--hour` uses a real drive instead,
from the folder that CURBSIDE_TEST_DATA names.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from surveyed import moved, table

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("CURBSIDE", str(ROOT / ".build/release/curbside"))
FFMPEG = ["ffmpeg", "-v", "error", "-nostdin", "-y"]
CLIP_SECONDS = 8


def film(folder: Path, repeats: int, rate: int = 30) -> Path:
    clip, video = folder / "clip.mp4", folder / f"video-{rate}.mp4"
    filters = (
        f"trim=start=4:duration={CLIP_SECONDS / 2},split[forth][copy];[copy]reverse[back];[forth][back]concat,"
        f"setpts=N/30/TB,framerate={rate},scale=-2:1080,noise=alls=6:allf=t"
    )
    encode = ["-r", str(rate), "-preset", "superfast", "-b:v", "16M", "-g", str(rate)]
    subprocess.run([*FFMPEG, "-i", ROOT / "Assets/demo/video.mp4", "-vf", filters, *encode, clip], check=True)
    subprocess.run([*FFMPEG, "-stream_loop", str(repeats - 1), "-i", clip, "-c", "copy", video], check=True)
    return video


def measure(*commands: list[str]) -> tuple[float, float, float]:
    """Runs the commands side by side. Returns the seconds, the CPU seconds and the highest peak memory in megabytes."""
    start = time.perf_counter()
    processor = peak = 0.0
    with tempfile.TemporaryFile("w+") as log:
        for process in [subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=log) for command in commands]:
            _, status, usage = os.wait4(process.pid, 0)
            if status:
                log.seek(0)
                sys.exit(log.read())
            processor += usage.ru_utime + usage.ru_stime
            peak = max(peak, usage.ru_maxrss * 1024 / 1e6)
    return time.perf_counter() - start, processor, peak


def long_drive(folder: Path, minutes: int) -> list[str]:
    """Plays a real drive forth and back at 30 frames a second. Returns the command that solves its camera."""
    drive = Path(os.environ["CURBSIDE_TEST_DATA"]) / "drives/kitti-0095"
    clip, video, log = folder / "clip.mp4", folder / f"{minutes}.mp4", folder / f"{minutes}.csv"
    filters = "split[forth][copy];[copy]reverse[back];[forth][back]concat,settb=1/30,setpts=N"
    if not clip.exists():
        encode = ["-r", "30", "-preset", "superfast", "-g", "30", "-bf", "0"]
        subprocess.run([*FFMPEG, "-i", drive / "video.mp4", "-vf", filters, *encode, clip], check=True)
    subprocess.run(
        [*FFMPEG, "-stream_loop", "-1", "-i", clip, "-t", str(minutes * 60), "-c", "copy", video], check=True
    )
    rows = table(drive / "rider.csv")
    rows += rows[::-1]
    fixes = [f"{1_700_000_000 + s},{moved(rows[s * 30 % len(rows)], 0)}\n" for s in range(minutes * 60 + 1)]
    log.write_text("time,latitude,longitude\n" + "".join(fixes))
    return [PROGRAM, "trace", "--video", str(video), "--rider", str(log), "--set", "video.start=first-fix"]


def hour(folder: Path) -> None:
    for minutes in (4, 60):
        command = long_drive(folder, minutes)
        for name in ("first analysis", "again"):
            seconds, processor, peak = measure(command)
            print(f"{minutes:2} minutes, {name:14} {seconds:6.1f} s {processor:6.1f} CPU s {peak:5.0f} MB", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="8 s of footage, not 56")
    parser.add_argument("--hour", action="store_true", help="time 4 minutes and an hour of a real drive")
    options = parser.parse_args()
    repeats = 1 if options.quick else 7
    length = repeats * CLIP_SECONDS
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        log, cache = folder / "rider.csv", folder / "cache"
        os.environ["XDG_CACHE_HOME"] = str(cache)
        if options.hour:
            hour(folder)
            return
        video = film(folder, repeats)
        fixes = [f"{1_700_000_000 + second},{48 + second / 10_000},11\n" for second in range(length + 2)]
        log.write_text("time,latitude,longitude\n" + "".join(fixes))
        trace = [PROGRAM, "trace", "--video", str(video), "--rider", str(log), "--set", "video.start=first-fix"]

        def report(name: str, *commands: list[str]) -> None:
            seconds, processor, peak = measure(*commands)
            print(f"{name:28} {seconds:7.2f} {processor:7.2f} {length / seconds:11.1f} {peak:8.0f}", flush=True)

        print(f"{f'{length} s of 1080p30':28} {'seconds':>7} {'CPU':>7} {'× real time':>11} {'peak MB':>8}")
        report("FFmpeg decodes it", [*FFMPEG, "-i", str(video), "-f", "null", "-"])
        report("first analysis", trace)
        size = sum(file.stat().st_size for file in cache.rglob("*.picture"))
        report("again", trace)
        report("with another lens", [*trace, "--set", "camera.fov=80"])
        shutil.rmtree(cache)
        report("three programs at once", trace, trace, trace)
        faster = film(folder, repeats, rate=60)
        report("at 60 frames a second", [str(faster) if word == str(video) else word for word in trace])
        print(f"The cache takes {size / length * 60 / 1e6:.1f} MB a minute.")


if __name__ == "__main__":
    main()
