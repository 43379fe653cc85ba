"""Writes meshes as COLLADA 1.4.1."""

from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from faces import Face
from styles import Colour
from vector import Vector


class Material(NamedTuple):
    diffuse: Colour
    specular: float = 0.1
    shininess: float = 10
    emission: Colour = (0, 0, 0)
    opacity: float = 1
    suffix: str = ""  # added to the name that the loader reads


class Node(NamedTuple):
    name: str
    mesh: str
    origin: Vector


def numbers(values: Iterable[float], decimals: int) -> str:
    return " ".join(f"{round(value, decimals) + 0.0:g}" for value in values)  # adding zero turns -0 into 0


def effect(name: str, material: Material) -> str:
    def colour(tag: str, channels: Iterable[float]) -> str:
        return f"<{tag}><color>{numbers(channels, 3)} 1</color></{tag}>"

    see_through = (
        '<transparent opaque="A_ONE"><color>1 1 1 1</color></transparent>'
        f"<transparency><float>{material.opacity:g}</float></transparency>"
    )
    return (
        f'<effect id="{name}-effect"><profile_COMMON><technique sid="common"><phong>'
        + colour("emission", (channel / 255 for channel in material.emission))
        + colour("diffuse", (channel / 255 for channel in material.diffuse))
        + colour("specular", [material.specular] * 3)
        + f"<shininess><float>{material.shininess:g}</float></shininess>"
        + (see_through if material.opacity < 1 else "")
        + "</phong></technique></profile_COMMON></effect>"
    )


def source(name: str, vectors: Mapping[str, int]) -> str:
    axes = "".join(f'<param name="{axis}" type="float"/>' for axis in "XYZ")
    return (
        f'<source id="{name}"><float_array id="{name}-array" count="{3 * len(vectors)}">{" ".join(vectors)}'
        f'</float_array>\n<technique_common><accessor source="#{name}-array" count="{len(vectors)}" stride="3">'
        f"{axes}</accessor></technique_common></source>"
    )


def geometry(name: str, faces: Sequence[Face]) -> list[str]:
    points: dict[str, int] = {}
    normals: dict[str, int] = {}
    triangles: dict[str, list[str]] = {face.material: [] for face in faces}
    for face in faces:
        for corners in face.triangles():
            at = [points.setdefault(numbers(corner.point, 3), len(points)) for corner in corners]
            if len(set(at)) == 3:  # rounding to millimetres closes up the thinnest slivers
                facing = [normals.setdefault(numbers(corner.normal, 3), len(normals)) for corner in corners]
                triangles[face.material].append(" ".join(f"{p} {n}" for p, n in zip(at, facing, strict=True)))
    return [
        f'<geometry id="{name}" name="{name}"><mesh>',
        source(f"{name}-points", points),
        source(f"{name}-normals", normals),
        f'<vertices id="{name}-vertices"><input semantic="POSITION" source="#{name}-points"/></vertices>',
        *(
            f'<triangles material="{material}" count="{len(indices)}">'
            f'<input semantic="VERTEX" source="#{name}-vertices" offset="0"/>'
            f'<input semantic="NORMAL" source="#{name}-normals" offset="1"/>\n<p>{" ".join(indices)}</p></triangles>'
            for material, indices in triangles.items()
        ),
        "</mesh></geometry>",
    ]


def instance(node: Node, faces: Sequence[Face]) -> str:
    used = sorted({face.material for face in faces})
    bindings = "".join(f'<instance_material symbol="{name}" target="#{name}"/>' for name in used)
    return (
        f'<node id="{node.name}" name="{node.name}"><translate>{numbers(node.origin, 3)}</translate>'
        f'<instance_geometry url="#{node.mesh}"><bind_material><technique_common>{bindings}'
        "</technique_common></bind_material></instance_geometry></node>"
    )


def document(meshes: Mapping[str, Sequence[Face]], nodes: Sequence[Node], materials: Mapping[str, Material]) -> str:
    used = sorted({face.material for faces in meshes.values() for face in faces})
    never = "1970-01-01T00:00:00Z"  # the format demands dates; fixed ones keep the output repeatable
    lines = [
        '<?xml version="1.0" encoding="utf-8"?>',
        '<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">',
        "<asset><contributor><authoring_tool>Curbside Scripts/cars/make_cars.py</authoring_tool></contributor>",
        f"<created>{never}</created><modified>{never}</modified>",
        '<unit name="meter" meter="1"/><up_axis>Y_UP</up_axis></asset>',
        "<library_effects>",
        *(effect(name, materials[name]) for name in used),
        "</library_effects>\n<library_materials>",
        *(
            f'<material id="{name}" name="{name}{materials[name].suffix}">'
            f'<instance_effect url="#{name}-effect"/></material>'
            for name in used
        ),
        "</library_materials>\n<library_geometries>",
        *(line for name, faces in meshes.items() for line in geometry(name, faces)),
        '</library_geometries>\n<library_visual_scenes><visual_scene id="car" name="car">',
        *(instance(node, meshes[node.mesh]) for node in nodes),
        "</visual_scene></library_visual_scenes>",
        '<scene><instance_visual_scene url="#car"/></scene>\n</COLLADA>\n',
    ]
    return "\n".join(lines)
