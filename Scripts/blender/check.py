"""Holds Blender's view of an exported .glb against `curbside trace`. It needs Debian's blender and python3-numpy.

    blender -b --python-exit-code 1 --python Scripts/blender/check.py -- curbside SCENE [FLAGS]

The scene's lens must have no distortion, since trace's pixels are moved to the plate's by a shift and a stretch alone.
"""

import csv
import math
import subprocess
import sys
import tempfile
from pathlib import Path

import bpy  # type: ignore[import-not-found]
import numpy  # type: ignore[import-not-found,unused-ignore]
from bpy_extras.object_utils import world_to_camera_view  # type: ignore[import-not-found]
from mathutils import Vector  # type: ignore[import-not-found]

MOST_PIXELS = 0.5
MOST_DEGREES = 0.1


def main(program: str, arguments: list[str], folder: Path) -> bool:
    def run(command: str, *flags: str, output: str) -> str:
        subprocess.run([program, command, *arguments, *flags, "-o", folder / output], check=True)
        return str(folder / output)

    with open(run("trace", "--with", "lens", output="trace.csv")) as table:
        rows = [row for row in csv.DictReader(table) if row["state"] == "visible" and row["u"]]

    bpy.ops.wm.read_factory_settings(use_empty=True)
    scene = bpy.context.scene
    width, height = bpy.data.images.load(run("export", "--plate", "--at", "0", output="plate.png")).size
    scene.render.resolution_x, scene.render.resolution_y = width, height
    # The importer of Blender 3.4 uses a name that Debian 12's NumPy has dropped.
    vars(numpy).setdefault("bool", bool)
    bpy.ops.import_scene.gltf(filepath=run("export", output="scene.glb"))
    camera = next(thing for thing in scene.objects if thing.type == "CAMERA")

    pixels, degrees = [], [0.0]
    for row in rows:
        part, whole = math.modf(float(row["time"]) * scene.render.fps)
        scene.frame_set(int(whole), subframe=part)
        car = scene.objects[row["driver"]].matrix_world
        seen = world_to_camera_view(scene, camera, car.translation)
        u, v, fx, fy, cx, cy = (float(row[name]) for name in ("u", "v", "fx", "fy", "cx", "cy"))
        if 0 <= seen.x <= 1 and 0 <= seen.y <= 1:
            pixels.append(math.hypot((seen.x - 0.5) * width - (u - cx) * fy / fx, (0.5 - seen.y) * height - (v - cy)))
        if row["heading"]:
            # Blender's x is east and its y north, and a thing faces along its negative y.
            nose = car.to_3x3() @ Vector((0, -1, 0))
            degrees.append(abs(math.remainder(math.degrees(math.atan2(nose.x, nose.y)) - float(row["heading"]), 360)))

    worst = max(pixels, default=math.inf)
    print(f"Blender {bpy.app.version_string}, {len(pixels)} rows: at most {worst:.3f} px and {max(degrees):.3f}° off")
    return worst < MOST_PIXELS and max(degrees) < MOST_DEGREES


with tempfile.TemporaryDirectory() as scratch:
    curbside, *words = sys.argv[sys.argv.index("--") + 1 :]
    if not main(curbside, words, Path(scratch)):
        raise SystemExit(1)
