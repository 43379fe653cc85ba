#!/usr/bin/env python3
"""Writes Assets/geoid/egm96.bin, the geoid's height in whole metres at each whole degree.

The source is the public-domain EGM96 model of NGA and NASA, as Debian's proj-data holds it.
"""

import struct
from pathlib import Path

SOURCE = Path("/usr/share/proj/egm96_15.gtx")
TARGET = Path(__file__).resolve().parent.parent / "Assets/geoid/egm96.bin"


def main() -> None:
    data = SOURCE.read_bytes()
    # The header gives the south-west corner, the steps in degrees, and the counts of rows and columns.
    if struct.unpack_from(">4d2i", data) != (-90, -180, 0.25, 0.25, 721, 1440):
        raise SystemExit(f"{SOURCE} is not a grid of the whole Earth in quarter degrees")
    heights = struct.unpack_from(f">{721 * 1440}f", data, 40)
    kept = [round(heights[row * 1440 + column]) for row in range(0, 721, 4) for column in range(0, 1440, 4)]
    TARGET.write_bytes(struct.pack(f"{len(kept)}b", *kept))


if __name__ == "__main__":
    main()
