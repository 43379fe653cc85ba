"""Turns the built-in cars into POV-Ray meshes, for the cars that are parked in the footage."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

MODELS = Path(__file__).resolve().parents[2] / "Assets/models"
DRIVER = ("interior_skin", "interior_hair", "trim_suit")  # the materials of the driver, who has left
# The macro in cars.inc for a word in a material's name. The rest are Coated.
FINISHES = {"glass": "Glass", "chrome": "Chrome", "mirror": "Chrome", "rim": "Alloy", "alloy": "Alloy"}
FINISHES |= dict.fromkeys(("tyre", "trim", "plate", "underbody", "interior", "seat", "steel"), "Matt")


def vectors(words: list[str]) -> str:
    return f"{len(words) // 3}, " + ", ".join(f"<{', '.join(words[at : at + 3])}>" for at in range(0, len(words), 3))


def meshes(root: Any) -> Iterator[str]:
    """The paint has no texture, so that each parked car can be given its own."""
    for node in root.iterfind(".//{*}node"):
        shape = root.find(f".//{{*}}geometry[@id='{node.find('{*}instance_geometry').get('url')[1:]}']")
        points, normals = (vectors(array.text.split()) for array in shape.iterfind(".//{*}float_array"))
        for triangles in shape.iterfind(".//{*}triangles"):
            name, indices = triangles.get("material"), triangles.findtext("{*}p").split()
            if name in DRIVER:
                continue
            effect = root.find(f".//{{*}}effect[@id='{name}-effect']")
            colour = ", ".join(effect.findtext(".//{*}diffuse/*").split()[:3])
            finish = next((FINISHES[word] for word in name.split("_") if word in FINISHES), "Coated")
            own = f"{finish}(<{colour}>, {effect.findtext('.//{*}transparency/*', '1')})"
            yield (
                f"mesh2 {{ vertex_vectors {{ {points} }} normal_vectors {{ {normals} }}\n"
                f"face_indices {{ {vectors(indices[::2])} }} normal_indices {{ {vectors(indices[1::2])} }}\n"
                + {"paint": "", "paint_seam": "pigment { rgb 0.02 }"}.get(name, own)
                + f" translate <{', '.join(node.findtext('{*}translate').split())}> }}\n"
            )


def declaration(model: str) -> str:
    """POV-Ray's axes are left-handed, so x is mirrored."""
    parts = "".join(meshes(ElementTree.parse(MODELS / f"{model}.dae")))
    return f"#declare {model.title()} = union {{\n{parts}scale <-1, 1, 1> }}\n"
