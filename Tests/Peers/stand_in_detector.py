"""Stands in for Assets/detector/detector.py. To it, whatever is red is a car, and whatever is blue is a person.

It notes each picture in the file `looks`. It hangs at the picture whose number is HANG_AT, and dies at DIE_AT.
"""

import itertools
import json
import os
import sys

import numpy as np

print("A library's warning, which is no reply.", file=sys.stderr)
print(json.dumps({"device": "cpu"}), flush=True)
for number in itertools.count(1):
    if not (line := sys.stdin.buffer.readline()):
        break
    width, height = map(int, line.split())
    picture = np.frombuffer(sys.stdin.buffer.read(4 * width * height), np.uint8).reshape(height, width, 4).astype(int)
    with open("looks", "a") as looks:
        print(number, file=looks)
    if os.environ.get("HANG_AT") == str(number):
        sys.stdin.buffer.read()
    if os.environ.get("DIE_AT") == str(number):
        raise MemoryError("the stand-in gave up")
    boxes = []
    for channel, kind in [(0, 3), (2, 1)]:
        rows, columns = np.nonzero(picture[..., channel] > picture[..., 1] + 40)
        if len(rows):
            edges = [columns.min() / width, rows.min() / height, (columns.max() + 1) / width, (rows.max() + 1) / height]
            boxes.append({"edges": edges, "score": 0.99, "kind": kind})
    print(json.dumps({"boxes": boxes}), flush=True)
