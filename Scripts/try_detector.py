"""Runs `curbside detect` with the real model, from empty caches, and checks what it finds: try_detector.py PROGRAM.

The demo's street is empty, so the clip is an export with the taxi drawn in. The taxi's true box is where the same
export's overlay is opaque.
"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path

SCENE = Path(__file__).resolve().parent.parent / "Assets/demo/scene.toml"
PLAIN = ["hud.show=false", "arrow.show=false", "light.shadow=0", "light.quality=fast", "camera.attitude=logged"]
CAR = 3
LEAST_OVERLAP = 0.7

Box = tuple[float, float, float, float]  # left, top, right and bottom


def true_boxes(overlay: Path) -> list[Box]:
    command = ["ffmpeg", "-nostdin", "-i", str(overlay), "-vf", "alphaextract,format=gray,bbox=128", "-f", "null", "-"]
    report = subprocess.run(command, check=True, capture_output=True, text=True).stderr
    found = re.findall(r"x1:(\d+) x2:(\d+) y1:(\d+) y2:(\d+)", report)
    return [(int(left), int(top), int(right) + 1, int(bottom) + 1) for left, right, top, bottom in found]


def intersection_over_union(a: Box, b: Box) -> float:
    def area(box: Box) -> float:
        return max(box[2] - box[0], 0) * max(box[3] - box[1], 0)

    shared = area((max(a[0], b[0]), max(a[1], b[1]), min(a[2], b[2]), min(a[3], b[3])))
    return shared / (area(a) + area(b) - shared)


def main(program: str, work: Path) -> None:
    def run(*words: str | Path) -> None:
        caches = {"XDG_CACHE_HOME": str(work / "cache"), "HF_HUB_CACHE": str(work / "hub"), "CURBSIDE_PYTHON": ""}
        subprocess.run([program, *words], check=True, env=os.environ | caches)

    clip, overlay, boxes = work / "clip.mp4", work / "overlay.mov", work / "boxes.csv"
    export = ["export", str(SCENE), "--from", "8.6", "--to", "9.44", "--size", "640x360"]
    export += [f"--set={setting}" for setting in PLAIN]
    run(*export, "-o", clip)
    run(*export, "--overlay-only", "-o", overlay)
    run("detect", "--video", clip, "-o", boxes)

    truth = true_boxes(overlay)
    rows = [[float(cell) for cell in line.split(",")] for line in boxes.read_text().splitlines()]
    taxi = {
        int(frame): (identity, overlap)
        for frame, identity, left, top, width, height, _, kind, _ in rows
        if (overlap := intersection_over_union((left, top, left + width, top + height), truth[int(frame) - 1])) > 0.5
        and kind == CAR
    }
    wanted = range(1, len(truth) + 1, 3)
    if len(wanted) < 8 or not all(frame in taxi and taxi[frame][1] >= LEAST_OVERLAP for frame in wanted):
        sys.exit(f"The taxi is not found in every third frame of {len(truth)}. Its id and overlap by frame: {taxi}")
    if len({identity for identity, _ in taxi.values()}) > 1:
        sys.exit(f"The taxi has more than one id: {taxi}")
    print(
        f"The detector found the taxi, with an overlap of at least {min(overlap for _, overlap in taxi.values()):.2f}."
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        main(sys.argv[1], Path(folder))
