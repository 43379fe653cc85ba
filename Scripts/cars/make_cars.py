#!/usr/bin/env python3
"""Writes the built-in cars as DAE files: in metres, y up, nose along +z, wheels on y = 0."""

import argparse
from pathlib import Path

import kart
from body import body_shell, lower_body, underside
from cabin import cabin
from collada import Material, Node, document
from details import exhaust, handles, number_plates, with_back, with_doors, with_front
from faces import Face, both_sides, mirrored
from racing import aerodynamics, door_numbers, with_stripe, with_vents
from signs import roof_sign
from styles import STYLES, Colour, Style
from vector import Vector
from wheels import kart_wheel, road_wheel

# The loader tells glass, metal and matt surfaces by the words in these names.
MATERIALS = {
    "glass": Material((18, 25, 29), specular=0.9, shininess=200),
    "seal": Material((12, 12, 14), specular=0.4, shininess=80),
    "tyre": Material((40, 40, 42), specular=0.2, shininess=50),
    "rim": Material((200, 203, 208), specular=0.7, shininess=60),
    "rim_dark": Material((104, 104, 110), specular=0.7, shininess=60),
    "brake": Material((72, 72, 74), specular=0.3, shininess=40),
    "trim": Material((26, 27, 30), specular=0.2, shininess=50),
    "trim_suit": Material((36, 50, 88), specular=0),
    "carbon": Material((30, 31, 34), specular=0.4, shininess=90),
    "chrome": Material((168, 172, 178), specular=0.9, shininess=120),
    "underbody": Material((10, 10, 11), specular=0),
    "plate": Material((220, 220, 214)),
    "livery": Material((226, 226, 224), specular=0.6, shininess=120),
    "helmet": Material((230, 230, 228), specular=0.9, shininess=200),
    "reflector": Material((206, 210, 216), specular=0.9, shininess=150),
    "lamp_glass": Material((44, 48, 54), specular=0.9, shininess=200),
    "tail_glass": Material((70, 6, 10), specular=0.9, shininess=200),
    "headlamp": Material((240, 244, 250), specular=0.9, shininess=150, emission=(225, 225, 215)),
    "taillamp": Material((170, 8, 12), specular=0.7, shininess=120, emission=(170, 6, 8)),
    "sign": Material((250, 244, 214), emission=(170, 160, 120)),
}

Axle = tuple[Vector, list[Face]]  # the left hub, and its wheel


def assembled(body: list[Face], front: Axle, rear: Axle, paint: Colour) -> str:
    meshes = {"shell": body}
    nodes = [Node("body", "shell", Vector(0, 0, 0))]
    for end, (hub, wheel) in (("front", front), ("rear", rear)):
        kind = "wheel" if front[1] == rear[1] else f"{end}_wheel"
        meshes |= {f"left_{kind}": wheel, f"right_{kind}": mirrored(wheel)}
        nodes.append(Node(f"wheel_{end}_left", f"left_{kind}", hub))
        nodes.append(Node(f"wheel_{end}_right", f"right_{kind}", hub.mirrored()))
    # A seam is thinner than a pixel from most places. In black it would sparkle.
    red, green, blue = (round(channel * 0.62) for channel in paint)
    paints = {"paint": Material(paint, specular=0.6, shininess=120), "paint_seam": Material((red, green, blue))}
    return document(meshes, nodes, MATERIALS | paints)


def car(style: Style) -> str:
    shell = body_shell(style)
    skin = with_doors(with_back(with_front(lower_body(style, shell), style, shell), style), style)
    if style.racing:
        skin = with_stripe(with_vents(skin, style))
        half, whole = with_stripe(cabin(style)), aerodynamics(style, shell) + door_numbers(shell)
    else:
        half = cabin(style) + handles(style, shell) + ([] if style.boxy or style.taxi else exhaust(style, shell))
        whole = number_plates(style, shell) + (roof_sign(style) if style.taxi else [])
    track, wheel = (style.width - style.tyre_width) / 2 - 0.008, road_wheel(style)
    front, rear = ((Vector(track, style.wheel_radius, z), wheel) for z in style.axles)
    return assembled(both_sides(skin + underside(skin, style) + half) + whole, front, rear, style.paint)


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
