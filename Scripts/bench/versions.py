"""Harder versions of a surveyed drive. Each has the survey's own positions, one a second, and no marks."""

import json
import math
import subprocess
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

from surveyed import Drive, moved, pixel, run, summary, table, trace

START = datetime(2024, 5, 1, 12, tzinfo=UTC)
# The drive's frames, and the seconds from one to the next.
WIDTH, HEIGHT, INTERVAL = 1242, 374, 0.10335


@dataclass(frozen=True)
class Version:
    name: str
    frames: tuple[float, float] = (0, 1)  # the shares of the drive at which it starts and ends
    step: int = 1  # frames of the drive for each frame; negative plays it backward
    picture: str = "null"  # an FFmpeg filter
    fix_every: int = 10  # frames of the drive
    # Where that filter moves a pixel of a frame. With it, nothing is said of the lens.
    moves: Callable[[complex, int], complex] | None = None
    copies: int = 1  # the frames that the filter makes of each


BONNET = (
    "split[road][still];[still]trim=end_frame=1,crop=iw:ih/5:0:ih/3,vflip[bonnet];[road][bonnet]overlay=0:H-h,"
    "drawtext=text='2024-05-01 %{pts\\:hms}':fontsize=36:fontcolor=white:borderw=2:x=20:y=20"
)
THRICE = f"fps={3 / INTERVAL}"
VERSIONS = [
    Version("as filmed"),
    Version("no lens given", moves=lambda place, _: place),
    Version("a fix every 2 s", fix_every=20),
    Version("first third", frames=(0, 1 / 3)),
    Version("middle third", frames=(1 / 3, 2 / 3)),
    Version("last third", frames=(2 / 3, 1)),
    Version("backward", step=-1),
    Version("four times as fast", step=4),
    Version("each frame three times", picture=THRICE, copies=3),
    Version(
        "blended frames", picture=f"framerate=fps={3 / INTERVAL}:interp_start=0:interp_end=255:scene=100", copies=3
    ),
    Version("bonnet and clock", picture=BONNET),
    Version("dark and noisy", picture="eq=contrast=0.35:brightness=-0.3,noise=alls=8:allf=t"),
    Version("black for 1 s", picture="drawbox=t=fill:c=black:enable='between(t,5,6)'"),
    Version("black for 4 s", picture="drawbox=t=fill:c=black:enable='between(t,9,13)'"),
    Version("cut away for 1 s", picture="hflip=enable='between(t,11,12)'"),
    Version("upside down", picture="hflip,vflip", moves=lambda place, _: complex(WIDTH - 1, HEIGHT - 1) - place),
    Version("between black bars", picture=f"pad={WIDTH}:{HEIGHT + 1800}:0:900", moves=lambda place, _: place + 900j),
    Version(
        "a sliding crop",
        picture="crop=1100:334:'round(71+50*sin(n/5))':'round(20+15*sin(n/3))':exact=1",
        moves=lambda place, n: place - complex(round(71 + 50 * math.sin(n / 5)), round(20 + 15 * math.sin(n / 3))),
    ),
]


def film(drive: Drive, version: Version, frames: range) -> Path:
    path = drive.work / f"{frames.start}-{frames.stop}-{frames.step}-{zlib.crc32(version.picture.encode())}.mp4"
    if not path.exists():
        low, high, step = min(frames), max(frames), abs(version.step)
        choose = f"select='between(n,{low},{high})*not(mod(n-{low},{step}))'" + ",reverse" * (version.step < 0)
        filters = f"{choose},settb=1/100000,setpts=N*{INTERVAL}/TB,{version.picture}"
        encode = ["-fps_mode", "passthrough", "-enc_time_base", "1/100000", "-preset", "veryfast", "-crf", "18"]
        source = ["-i", str(drive.folder / "video.mp4")]
        subprocess.run(["ffmpeg", "-v", "error", "-nostdin", *source, "-vf", filters, *encode, path], check=True)
    return path


def write_log(drive: Drive, name: str, version: Version, frames: range) -> Path:
    rows, first, last = table(drive.folder / f"{name}.csv"), min(frames), max(frames)
    lines = []
    for frame in range(first, last + 1):
        if frame % version.fix_every == 0 or frame in (first, last):
            time = START + timedelta(seconds=(frame - frames.start) / version.step * INTERVAL)
            lines.append(f"{time.isoformat(timespec='microseconds')},{moved(rows[frame], 0)}")
    path = drive.work / f"{name}.csv"
    path.write_text("\n".join(["time,latitude,longitude", *sorted(lines)]) + "\n")
    return path


def measure(drive: Drive, version: Version) -> dict[str, float]:
    """The van's error, and that of `sync` from a clock that is 1.7 s off. That is infinite where it is not sure."""
    truth = drive.truth()
    frames = range(*(round(share * len(truth)) for share in version.frames))[:: version.step]
    rider, van = (write_log(drive, name, version, frames) for name in ("rider", "van"))
    scene = ["--video", film(drive, version, frames), "--rider", rider, "--driver", van]
    settings = [f"video.start={START.isoformat()}", *drive.height(), *([] if version.moves else drive.lens())]
    drawn, moves = trace(*scene, settings=settings), version.moves or (lambda place, _: place)
    errors = {
        index: pixel(drawn["van", index * version.copies]) - moves(pixel(truth[frame]), index)
        for index, frame in enumerate(frames)
        if ("van", index * version.copies) in drawn
    }
    answer = json.loads(run("sync", "--json", *scene, settings=[*settings, "video.offset=1.7"]))
    return summary([errors]) | {"sync s": abs(answer["offset"]) if answer["confident"] else math.inf}
