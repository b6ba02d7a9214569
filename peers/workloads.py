"""Three benchmark scenes in which, as in most games, much can be cached or culled.

props  20,000 static and 200 moving objects (16 meshes, 32 materials) under a sun; the camera pans
crowd  400 skinned, animated figures (24 joints, 1,536 triangles each) under a sun
ship   a generated deck of 144 roofed rooms, a point light in each and a moving object in one of four;
       the camera walks a corridor and looks round
"""

from __future__ import annotations

import colorsys
import math
import random

from glb import Glb, Shape, Vec, box, lathe, png, turn

LOOP = [k / 4 for k in range(33)]  # key times of an eight-second loop


def palette(glb: Glb, rng: random.Random, count: int) -> list[int]:
    def tiles(step: int) -> bytes:
        return png([[[255 if (x // step + y // step) % 2 else 190] * 3 for x in range(64)] for y in range(64)])

    textures = [glb.texture(tiles(step)) for step in (4, 8, 16, 32)]
    return [glb.material(colorsys.hsv_to_rgb(rng.random(), 0.55, 0.8), textures[i % 4]) for i in range(count)]


def outdoors(glb: Glb, half: float) -> None:
    ground = glb.primitive(box((-half, -1, -half), (half, 0, half)))
    glb.node(mesh=glb.mesh(ground, glb.material((0.25, 0.35, 0.2))))
    glb.light(yaw=50, pitch=-50, type="directional", intensity=3)


def circle(glb: Glb, node: int, center: Vec, radius: float, phase: float = 0) -> None:
    angles = [math.tau * t / LOOP[-1] + phase for t in LOOP]
    path = [[center[0] + radius * math.sin(a), center[1], center[2] + radius * math.cos(a)] for a in angles]
    glb.doc["nodes"][node]["translation"] = path[0]
    glb.animate(node, "translation", LOOP, path)


def prop(kind: int) -> Shape:
    return lathe(lambda t: 0.4 * math.sqrt(1 - t) * (1 + 0.25 * math.sin(t * (3 + kind))), 0.8 + kind / 12, 5, 8)


def props(rng: random.Random, scale: float) -> Glb:
    glb, count = Glb(), round(20_000 * scale)
    half = math.sqrt(count) * 0.75
    outdoors(glb, half)
    materials = palette(glb, rng, 32)
    meshes = []
    for kind in range(16):
        primitive = glb.primitive(prop(kind))
        meshes += [glb.mesh(primitive, material) for material in rng.sample(materials, 8)]
    for _ in range(count):
        at = [rng.uniform(-half, half), 0, rng.uniform(-half, half)]
        glb.node(mesh=rng.choice(meshes), translation=at, rotation=turn(rng.uniform(0, 360)), scale=[rng.uniform(0.7, 1.3)] * 3)
    for _ in range(200):
        center = (rng.uniform(-40, 40), 1.5, rng.uniform(-40, 20))
        circle(glb, glb.node(mesh=rng.choice(meshes)), center, 3, rng.uniform(0, math.tau))
    circle(glb, glb.camera((0, 0, 0), pitch=-52, far=120), (0, 42, 24), 8)
    return glb


def crowd(rng: random.Random, scale: float) -> Glb:
    glb, count, joints, height = Glb(), round(400 * scale), 24, 2.0
    side, step = math.ceil(math.sqrt(count)), height / joints
    outdoors(glb, side * 2.0)
    shape = lathe(lambda t: 0.3 * math.sqrt(1 - t) * (1 + 0.35 * math.sin(t * 11)), height, 48, 16)
    bound, weights = [], []
    for point in shape.positions:
        along = point[1] / step
        first = min(max(int(along) - 1, 0), joints - 4)
        pull = [1 / (1 + (along - joint) ** 2) for joint in range(first, first + 4)]
        bound.append(list(range(first, first + 4)))
        weights.append([p / sum(pull) for p in pull])
    primitive = glb.primitive(shape, JOINTS_0=glb.accessor(bound, "H"), WEIGHTS_0=glb.accessor(weights))
    meshes = [glb.mesh(primitive, material) for material in palette(glb, rng, 8)]
    inverse = glb.accessor([[1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, -j * step, 0, 1] for j in range(joints)])
    times = glb.accessor([k / 15 for k in range(31)], bounds=True)
    curves = [glb.accessor([turn(0, 7 * math.sin(math.tau * (k / 30 + c / 32))) for k in range(31)]) for c in range(32)]
    channels = []
    for i in range(count):
        at = [(i % side - side / 2) * 1.6, 0, (i // side - side / 2) * 1.6]
        chain, phase = [glb.node(name=f"figure{i}", translation=at, rotation=turn(rng.uniform(0, 360)))], rng.randrange(32)
        for j in range(joints):
            chain.append(glb.node(chain[-1], name=f"joint{j}", translation=[0, step if j else 0, 0]))
            channels.append({"sampler": (phase + j) % 32, "target": {"node": chain[-1], "path": "rotation"}})
        skin = glb.push("skins", {"joints": chain[1:], "inverseBindMatrices": inverse})
        glb.node(chain[0], name="body", mesh=rng.choice(meshes), skin=skin)
    glb.push("animations", {"name": "sway", "channels": channels, "samplers": [{"input": times, "output": c} for c in curves]})
    glb.camera((0, 20, 20), pitch=-48, far=80)
    return glb


def ship(rng: random.Random, scale: float) -> Glb:
    glb, room, tall, thick = Glb(), 6.0, 3.0, 0.15
    side = round(12 * math.sqrt(scale))
    paint, half = palette(glb, rng, 8), room / 2
    slabs = box((-half, -0.3, -half), (half, 0, half)).add(box((-half, tall, -half), (half, tall + 0.3, half)))
    doorway = Shape()
    for x0, x1, y0 in ((-half, -0.8, 0), (0.8, half, 0), (-0.8, 0.8, 2.2)):
        doorway.add(box((x0, y0, -thick), (x1, tall, thick)))
    deck, door = glb.mesh(glb.primitive(slabs), paint[2]), glb.mesh(glb.primitive(doorway), paint[3])
    wall = glb.mesh(glb.primitive(box((-half, 0, -thick), (half, tall, thick))), paint[3])
    barrel = glb.primitive(lathe(lambda t: 0.4 * (1 - t) ** 0.15 * (1 + 0.1 * math.sin(t * 20)), 1.1, 16, 16))
    barrels, spine = [glb.mesh(barrel, material) for material in paint], side // 2
    for x in range(side + 1):
        for z in range(side + 1):
            cx, cz = (x - spine) * room, -z * room
            if x < side:  # the first five rooms of the middle column make a corridor
                opens = 0 < z < side and (rng.random() < 0.4 or (x == spine and z < 5))
                glb.node(mesh=door if opens else wall, translation=[cx, 0, cz + half])
            if z < side:
                opens = 0 < x < side and rng.random() < 0.4
                glb.node(mesh=door if opens else wall, translation=[cx - half, 0, cz], rotation=turn(90))
            if x < side and z < side:
                glb.node(mesh=deck, translation=[cx, 0, cz])
                for _ in range(8):
                    dx, dz = (rng.choice((-1, 1)) * rng.uniform(1.1, 2.4) for _ in range(2))
                    glb.node(mesh=rng.choice(barrels), translation=[cx + dx, 0, cz + dz])
                if (x + z) % 4 == 0:
                    circle(glb, glb.node(mesh=rng.choice(barrels), scale=[0.6] * 3), (cx, 0.2, cz), 0.6, x)
                color = colorsys.hsv_to_rgb(rng.random(), 0.4, 1)
                at = (cx + rng.uniform(-1, 1), 2.3, cz + rng.uniform(-1, 1))
                glb.light(at, type="point", color=color, intensity=12, range=7)
    eye, angles = glb.camera((0.3, 1.6, 2.2), pitch=-5, fov=60, far=100), [math.tau * t / LOOP[-1] for t in LOOP]
    glb.animate(eye, "translation", LOOP, [[0.3, 1.6, 2.2 - 8 * (1 - math.cos(a))] for a in angles])
    glb.animate(eye, "rotation", LOOP, [turn(60 * math.sin(2 * a), -5) for a in angles])
    return glb
