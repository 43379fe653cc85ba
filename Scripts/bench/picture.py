#!/usr/bin/env python3
"""Times the analysis of 1080p30 footage against the footage's own length, and against FFmpeg decoding it.

The footage is the demo's, played forth and back, enlarged, and given a camera's grain and bit rate. The camera keeps
moving in it, and the rider's log travels, so that the solver takes its slower path.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
PROGRAM = os.environ.get("CURBSIDE", str(ROOT / ".build/release/curbside"))
FFMPEG = ["ffmpeg", "-v", "error", "-nostdin", "-y"]
CLIP_SECONDS = 8


def film(folder: Path, repeats: int, rate: int = 30, height: int = 1080) -> Path:
    clip, video = folder / "clip.mp4", folder / f"video-{height}p{rate}.mp4"
    filters = (
        f"trim=start=4:duration={CLIP_SECONDS / 2},split[forth][copy];[copy]reverse[back];[forth][back]concat,"
        f"setpts=N/30/TB,framerate={rate},scale=-2:{height},noise=alls=6:allf=t"
    )
    encode = ["-r", str(rate), "-preset", "superfast", "-b:v", f"{16 * (height / 1080) ** 2}M", "-g", str(rate)]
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


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--quick", action="store_true", help="8 s of footage, not 56")
    parser.add_argument("--hour", action="store_true", help="only the first analysis of an hour of 360p30")
    options = parser.parse_args()
    repeats = 3600 // CLIP_SECONDS if options.hour else 1 if options.quick else 7
    height = 360 if options.hour else 1080
    length = repeats * CLIP_SECONDS
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        video, log, cache = film(folder, repeats, height=height), folder / "rider.csv", folder / "cache"
        os.environ["XDG_CACHE_HOME"] = str(cache)
        fixes = [f"{1_700_000_000 + second},{48 + second / 10_000},11\n" for second in range(length + 2)]
        log.write_text("time,latitude,longitude\n" + "".join(fixes))
        trace = [PROGRAM, "trace", "--video", str(video), "--rider", str(log), "--set", "video.start=first-fix"]

        def report(name: str, *commands: list[str]) -> None:
            seconds, processor, peak = measure(*commands)
            print(f"{name:28} {seconds:7.2f} {processor:7.2f} {length / seconds:11.1f} {peak:8.0f}", flush=True)

        print(f"{f'{length} s of {height}p30':28} {'seconds':>7} {'CPU':>7} {'× real time':>11} {'peak MB':>8}")
        report("FFmpeg decodes it", [*FFMPEG, "-i", str(video), "-f", "null", "-"])
        report("first analysis", trace)
        if options.hour:
            report("again", trace)
            return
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
