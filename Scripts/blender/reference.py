"""Renders Tests/Fixtures/cycles/*.png with Cycles, for the test that holds Curbside's shading against a path tracer.

    blender -b --python-exit-code 1 --python Scripts/blender/reference.py

The camera, the cars and the light are those of ShadingTests.swift and Lighting.swift. Run it after changing a car.
"""

import math
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import bpy  # type: ignore[import-not-found]
from mathutils import Matrix, Vector  # type: ignore[import-not-found]

ROOT = Path(__file__).resolve().parents[2]
# The model and its heading, then the direction to the sun, the sunlight over pi, and the sky's radiance.
SHOTS = {
    "sunny": ("taxi", 125, (-0.62, -0.33, 0.71), (1, 0.95, 0.85), (0.2, 0.25, 0.35)),
    "cloudy": ("van", 40, (0, 0, 1), (0, 0, 0), (0.8, 0.8, 0.8)),
}
WALL_DEGREES, WALL_SHARE, ROAD_ALBEDO = 11.25, 0.25, 0.14
# The roughness and the metal that docs/models.md gives for a word in a material's name. The rest is coated paint.
FINISHES = {"glass": (0.05, 0), "chrome": (0.15, 1), "mirror": (0.15, 1), "rim": (0.4, 0.7), "alloy": (0.4, 0.7)}
FINISHES |= {"steel": (0.4, 0.7), "tyre": (0.73, 0), "trim": (0.5, 0), "plate": (0.64, 0)}
FINISHES |= {"underbody": (1, 0), "interior": (1, 0), "seat": (1, 0), "cavity": (1, 0), "suit": (1, 0)}


def node(tree: Any, kind: str, **inputs: Any) -> Any:
    """Returns the output of a new node. An input is a value or another node's output, and is named `iN` by number."""
    made = tree.nodes.new("ShaderNode" + kind)
    for name, value in inputs.items():
        socket = made.inputs[int(name[1:]) if name[1:].isdigit() else name.replace("_", " ")]
        if isinstance(value, bpy.types.NodeSocket):
            tree.links.new(value, socket)
        else:
            socket.default_value = value
    return made.outputs[0] if made.outputs else None


def emptied(owner: Any) -> Any:
    owner.use_nodes = True
    owner.node_tree.nodes.clear()
    return owner.node_tree


def material(name: str, colour: list[float], opacity: float) -> Any:
    made = bpy.data.materials.new(name)
    tree = emptied(made)
    finish = next((FINISHES[word] for word in reversed(name.split("_")) if word in FINISHES), None)
    base = (*(channel / 12.92 if channel < 0.04045 else ((channel + 0.055) / 1.055) ** 2.4 for channel in colour), 1)
    roughness, metal = finish or (0.42, 0)
    is_layered = finish is None or opacity < 1
    shader = node(
        tree, "BsdfPrincipled", Base_Color=base, Roughness=roughness, Metallic=metal, Specular=0 if is_layered else 0.5
    )
    if opacity < 1:
        shader = node(tree, "MixShader", i0=opacity, i1=node(tree, "BsdfTransparent"), i2=shader)
    # A coat is one smooth face over the base, and a pane is two. From behind, the Fresnel node needs the inverse index.
    is_behind = tree.nodes.new("ShaderNodeNewGeometry").outputs["Backfacing"]
    reflected = node(tree, "Fresnel", IOR=node(tree, "MapRange", i0=is_behind, i3=1.5, i4=1 / 1.5))
    # What a pane's inner face reflects has the glass's tint.
    tint = (*(math.sqrt((channel + 1e-3) / (max(base[:3]) + 1e-3)) for channel in base[:3]), 1)
    for face in [tint] * (opacity < 1) + [(1, 1, 1, 1)] * is_layered:
        coat = node(tree, "BsdfGlossy", Color=face, Roughness=0.14)
        shader = node(tree, "MixShader", i0=reflected, i1=shader, i2=coat)
    node(tree, "OutputMaterial", Surface=shader)
    return made


def add_car(model: str, heading: float) -> None:
    """Reads the plain form of COLLADA that Scripts/cars writes."""
    root: Any = ElementTree.parse(ROOT / f"Assets/models/{model}.dae")

    def numbers(element: Any, path: str) -> list[float]:
        return [float(word) for word in element.findtext(path, "1").split()]

    materials = {}
    for effect in root.iterfind(".//{*}effect"):
        name = effect.get("id").removesuffix("-effect")
        colour, opacity = numbers(effect, ".//{*}diffuse/*")[:3], numbers(effect, ".//{*}transparency/*")[0]
        materials[name] = material(name, colour, opacity)
    # The file has x to the left, y up and z forward.
    upright = Matrix(((-1, 0, 0), (0, 0, 1), (0, 1, 0))).to_4x4()
    placed = Matrix.Translation((0, 10, 0)) @ Matrix.Rotation(-math.radians(heading), 4, "Z") @ upright
    for instance in root.iterfind(".//{*}node"):
        shape = root.find(f".//{{*}}geometry[@id='{instance.find('{*}instance_geometry').get('url')[1:]}']")
        flat = [numbers(source, "{*}float_array") for source in shape.iterfind(".//{*}source")]
        points, normals = ([values[at : at + 3] for at in range(0, len(values), 3)] for values in flat)
        for triangles in shape.iterfind(".//{*}triangles"):
            indices = [int(index) for index in numbers(triangles, "{*}p")]
            mesh = bpy.data.meshes.new("part")
            mesh.from_pydata(points, [], [indices[at : at + 6 : 2] for at in range(0, len(indices), 6)])
            mesh.polygons.foreach_set("use_smooth", [True] * len(mesh.polygons))
            mesh.use_auto_smooth = True
            mesh.normals_split_custom_set([normals[index] for index in indices[1::2]])
            mesh.materials.append(materials[triangles.get("material")])
            add(mesh).matrix_world = placed @ Matrix.Translation(numbers(instance, "{*}translate"))


def add(data: Any) -> Any:
    made = bpy.data.objects.new(data.name, data)
    bpy.context.scene.collection.objects.link(made)
    return made


def add_light(sun: tuple[float, ...], sunlight: tuple[float, ...], sky: tuple[float, ...]) -> None:
    lamp = bpy.data.lights.new("sun", "SUN")
    lamp.color, lamp.energy, lamp.angle = sunlight, math.pi, math.radians(0.54)
    add(lamp).rotation_euler = Vector(sun).to_track_quat("Z", "Y").to_euler()

    bpy.context.scene.world = bpy.data.worlds.new("street")
    tree = emptied(bpy.context.scene.world)
    up = node(tree, "SeparateXYZ", i0=node(tree, "TexCoord")).node.outputs["Z"]
    top = math.sin(math.radians(WALL_DEGREES))
    strength = node(tree, "MapRange", i0=up, i1=top - 1e-4, i2=top, i3=WALL_SHARE, i4=1)
    node(tree, "OutputWorld", Surface=node(tree, "Background", Color=(*sky, 1), Strength=strength))

    bpy.ops.mesh.primitive_plane_add(size=20000)
    road = bpy.data.materials.new("road")
    tree = emptied(road)
    node(tree, "OutputMaterial", Surface=node(tree, "BsdfDiffuse", Color=(*[ROAD_ALBEDO] * 3, 1)))
    bpy.context.object.data.materials.append(road)


def render(path: Path) -> None:
    scene, lens = bpy.context.scene, bpy.data.cameras.new("camera")
    lens.angle, lens.clip_end = math.radians(48), 50000
    scene.camera = add(lens)
    scene.camera.location, scene.camera.rotation_euler = (0, 0, 1.5), (math.pi / 2, 0, 0)
    scene.render.engine, scene.render.filepath, scene.render.dither_intensity = "CYCLES", str(path), 0
    scene.render.resolution_x, scene.render.resolution_y, scene.render.use_stamp_filename = 320, 160, False
    scene.render.image_settings.color_mode, scene.render.image_settings.compression = "RGB", 100
    scene.cycles.samples, scene.cycles.use_denoising, scene.cycles.pixel_filter_type = 128, False, "BOX"
    scene.cycles.caustics_reflective = False
    scene.view_settings.view_transform, scene.view_settings.gamma = "Raw", 2.2
    bpy.ops.render.render(write_still=True)


for weather, (car, bearing, *light) in SHOTS.items():
    bpy.ops.wm.read_factory_settings(use_empty=True)
    add_car(car, bearing)
    add_light(*light)
    render(ROOT / f"Tests/Fixtures/cycles/{weather}.png")
