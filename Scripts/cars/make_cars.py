#!/usr/bin/env python3
"""Writes the built-in cars as DAE files: in metres, y up, nose along +z, wheels on y = 0."""

import argparse
from pathlib import Path

import kart
from body import body_shell, lower_body, running_gear, underside
from cabin import cabin, with_cabin_floor
from collada import Material, Node, document
from details import exhaust, handles, number_plates, with_back, with_doors, with_front
from faces import Face, both_sides, mirrored
from interior import interior
from racing import aerodynamics, door_numbers, with_stripe, with_vents
from signs import roof_sign
from styles import STYLES, Colour, Style
from vector import Vector
from wheels import kart_wheel, road_wheel

# The loader tells glass, metal, matt surfaces and lamps by the words in these names. The rest get a clear coat.
MATERIALS = {
    "glass": Material((8, 20, 18), specular=0.9, shininess=200, opacity=0.45),
    "tinted_glass": Material((5, 13, 13), specular=0.9, shininess=200, opacity=0.72),
    "black_glass": Material((10, 12, 14), specular=0.9, shininess=200),
    "seal": Material((14, 14, 15), specular=0.4, shininess=80),
    "tyre": Material((32, 31, 30), specular=0.2, shininess=5),
    "rim": Material((186, 188, 192), specular=0.7, shininess=60),
    "rim_dark": Material((92, 92, 98), specular=0.7, shininess=60),
    "steel": Material((84, 80, 76), specular=0.3, shininess=40),
    "trim": Material((28, 29, 31), specular=0.2, shininess=30),
    "trim_cavity": Material((6, 6, 6), specular=0),
    "trim_suit": Material((44, 56, 88), specular=0),
    "carbon": Material((30, 31, 34), specular=0.4, shininess=90),
    "chrome": Material((200, 202, 206), specular=0.9, shininess=120),
    "mirror": Material((150, 156, 164), specular=0.9, shininess=200),
    "underbody": Material((20, 19, 18), specular=0),
    "interior": Material((36, 36, 38), specular=0),
    "interior_lining": Material((92, 90, 86), specular=0),
    "interior_skin": Material((186, 142, 118), specular=0),
    "interior_hair": Material((52, 40, 32), specular=0),
    "seat": Material((60, 60, 64), specular=0),
    "plate": Material((230, 230, 226)),
    "plate_band": Material((16, 56, 150)),
    "livery": Material((226, 226, 224), specular=0.6, shininess=120),
    "helmet": Material((230, 230, 228), specular=0.9, shininess=200),
    "clear_lens": Material((150, 140, 138), specular=0.9, shininess=150),
    "amber_lens": Material((170, 84, 14), specular=0.9, shininess=150),
    "lamp_alloy": Material((176, 182, 188), specular=0.9, shininess=200),
    "tail_glass": Material((58, 6, 10), specular=0.9, shininess=200),
    "headlamp": Material((236, 238, 240), specular=0.9, shininess=150),
    "taillamp": Material((160, 14, 18), specular=0.7, shininess=120),
    "brakelamp": Material((84, 8, 12), specular=0.7, shininess=120),
    "sign": Material((232, 226, 200), emission=(170, 160, 120)),
}

Axle = tuple[Vector, list[Face]]  # the left hub, and its wheel


def assembled(body: list[Face], front: Axle, rear: Axle, paint: Colour, metallic: bool = False) -> str:
    meshes = {"shell": body}
    nodes = [Node("body", "shell", Vector(0, 0, 0))]
    for end, (hub, wheel) in (("front", front), ("rear", rear)):
        kind = "wheel" if front[1] == rear[1] else f"{end}_wheel"
        meshes |= {f"left_{kind}": wheel, f"right_{kind}": mirrored(wheel)}
        nodes.append(Node(f"wheel_{end}_left", f"left_{kind}", hub))
        nodes.append(Node(f"wheel_{end}_right", f"right_{kind}", hub.mirrored()))
    # A seam is thinner than a pixel from most places. In black it would sparkle.
    red, green, blue = (round(channel * 0.5) for channel in paint)
    body_paint = Material(paint, specular=0.6, shininess=120, suffix="_metallic" if metallic else "")
    paints = {"paint": body_paint, "paint_seam": Material((red, green, blue))}
    return document(meshes, nodes, MATERIALS | paints)


def car(style: Style) -> str:
    shell = body_shell(style)
    skin = with_doors(with_back(with_front(lower_body(style, shell), style, shell), style), style)
    skin = with_cabin_floor(skin, style)
    if style.racing:
        skin = with_stripe(with_vents(skin, style))
        half, whole = with_stripe(cabin(style)), aerodynamics(style, shell) + door_numbers(shell)
    else:
        half = cabin(style) + handles(style, shell) + ([] if style.boxy or style.taxi else exhaust(style, shell))
        whole = number_plates(style, shell) + running_gear(style) + (roof_sign(style) if style.taxi else [])
    track, wheel = (style.width - style.tyre_width) / 2 - 0.008, road_wheel(style)
    front, rear = ((Vector(track, style.wheel_radius, z), wheel) for z in style.axles)
    return assembled(
        both_sides(skin + underside(skin, style) + half) + whole + interior(style),
        front,
        rear,
        style.paint,
        style.metallic,
    )


def racing_kart() -> str:
    front, rear = ((Vector(x, radius, z), kart_wheel(radius, width)) for z, x, radius, width in kart.WHEELS)
    return assembled(kart.kart_body(), front, rear, kart.PAINT)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path(__file__).resolve().parents[2] / "Assets/models")
    folder: Path = parser.parse_args().folder
    folder.mkdir(parents=True, exist_ok=True)
    for name, style in STYLES.items():
        (folder / f"{name}.dae").write_text(car(style), encoding="utf-8")
    (folder / "kart.dae").write_text(racing_kart(), encoding="utf-8")


if __name__ == "__main__":
    main()
