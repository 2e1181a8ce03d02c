"""Any call, with any arguments, raises or leaves valid meshes. ARRIS_SEEDS=0,1000 tries more."""

import contextlib
import copy
import inspect
import os
import pickle
import random
import re
from dataclasses import replace

import numpy as np
import pytest

import arris
import arris.testing

pytestmark = pytest.mark.filterwarnings("ignore")

SEEDS = range(*map(int, os.environ.get("ARRIS_SEEDS", "0,30").split(",")))
KINDS = ["point", "vertex", "edge", "half_edge", "face", "corner"]
NAMES = ["uv", "uv1", "normal", "tangent", "color", "joints", "weights", "joints1", "material"]
NAMES += ["group", "object", "sharp", "tangent_uv_set", "morph0.position", "morph2.normal", "x", ""]
NAMES += ["arris.held", "smoothing_group", "displacement_normal", "flat_by_default"]
JUNK = [None, -1, 0, 3, 2**70, 0.5, -1e30, np.nan, np.inf, "", "uv", "\udcff\0", b"a", [], [[]], {}]
JUNK += [np.zeros((2, 3)), np.zeros((0, 3)), np.full(3, np.nan), np.array(["a"]), (1, 2, 3), True]
MOST_FACES = 300


class Caller:
    def __init__(self, seed):
        self.random = random.Random(seed)
        self.numbers = np.random.default_rng(seed)
        self.fixtures = list(arris.testing.fixtures().values())
        self.old_handles = []
        self.successes = 0

    def any_mesh(self):
        return self.random.choice(self.fixtures).copy()

    def handle(self, mesh, kind):
        live = getattr(mesh, "each_" + kind)()
        pool = live if live and self.random.random() < 0.9 else self.old_handles or [None]
        self.old_handles.append(self.random.choice(pool))
        return self.old_handles[-1]

    def argument(self, mesh, hint):
        kinds = [k for k in KINDS if f"_core.{k.title().replace('_', '')}" in hint]
        if self.random.random() < 0.05:
            return self.random.choice(JUNK)
        if kinds and "Sequence" in hint:
            return [self.handle(mesh, kinds[0]) for _ in range(self.random.randrange(5))]
        if kinds:
            return self.handle(mesh, kinds[0])
        if "Mesh" in hint:
            return self.random.choice([mesh, self.any_mesh()])
        if "ArrayLike" in hint:
            return self.random.choice([self.numbers.normal(size=3), [0], 1, np.ones((2, 3))])
        if hint.startswith("str"):
            return self.random.choice(NAMES)
        return self.random.choice([0, 1, 2] if hint.startswith("int") else [0.0, 0.3, 1.0])

    def call_a_member(self, subject, mesh):
        operators = vars(arris._operators.Operators)
        name = self.random.choice([n for n in dir(subject) if n[0] != "_" and n not in operators])
        member = getattr(subject, name)
        if inspect.ismethod(member):
            parameters = inspect.signature(member).parameters.values()
            hints = [str(p.annotation) for p in parameters if p.default is p.empty]
            if name not in ("view", "distance_to") or self.random.random() < 0.1:
                member(*(self.argument(mesh, hint) for hint in hints))
        elif callable(member):
            signature = self.random.choice(member.__nb_signature__)[0].partition(", *")[0]
            hints = re.findall(r"\w+: ([^,)]+)", signature)
            member(*(self.argument(mesh, hint) for hint in hints))
        elif self.random.random() < 0.3:
            setattr(subject, name, self.random.choice([*JUNK, member]))

    def set_values(self, mesh):
        kind = self.random.choice(KINDS)
        shape = (len(getattr(mesh, "each_" + kind)()), *self.random.choice([(), (2,), (3,), (4,)]))
        values = self.numbers.normal(size=shape) * self.random.choice([0, 1, 4, 1e4])
        dtype = self.random.choice([float, "float32", int, "uint16", bool])
        table = getattr(mesh, kind + "_attributes")
        names = self.random.sample(NAMES, len(NAMES))
        for name in names[: self.random.choice([1, 6])]:
            with contextlib.suppress(arris.Error):
                table[name] = values.astype(dtype)
        table.pop(names[-1], None)

    def move_points(self, mesh):
        noise = self.numbers.normal(size=mesh.points.shape) * self.random.choice([0, 0.1, 2])
        mesh.points = mesh.points * self.random.choice([1, 1, 1, (1, 0, 1), 0, -1]) + noise

    def run_a_step(self, subject):
        descriptor = self.random.choice(arris.descriptors())
        step = self.random.choice(descriptor["examples"] or [descriptor["name"]])
        if descriptor["name"] in ("hollow", "roughen", "repair") and self.random.random() < 0.9:
            return
        stage = self.random.choice([[], [], ["scene"], ["select:facing=0,1,1:falloff=0.2"]])
        subject.run(*stage, step, threads=1)

    def change_lists(self, asset):
        texture = arris.Texture.from_pixels(self.numbers.random((2, 2, 3)))
        asset.textures = [
            *asset.textures,
            self.random.choice([texture, replace(texture, data=b"?")]),
        ]
        material = arris.Material(normal_texture=self.random.randrange(3), base_color_texture=0)
        asset.materials = [material, *asset.materials][: self.random.randrange(4)]
        matrix = np.diag([*self.random.choices([1, -2, 0], k=3), 1])
        asset.instances = [arris.Instance(self.random.randrange(2), matrix), *asset.instances[:2]]

    def act(self, asset, mesh):
        subject = self.random.choice([asset, mesh])
        extension = self.random.choice(["glb", "obj", "ply", "stl", "off"])
        self.random.choice(
            [lambda: self.call_a_member(mesh, mesh)] * 12
            + [lambda: self.run_a_step(subject), lambda: self.set_values(mesh)] * 3
            + [
                lambda: self.call_a_member(asset, mesh),
                lambda: self.call_a_member(arris.SurfaceSearch(mesh), mesh),
                lambda: self.move_points(mesh),
                lambda: self.change_lists(asset),
                lambda: subject.write("out." + extension),
                lambda: pickle.loads(pickle.dumps(copy.copy(subject))),
            ]
        )()

    def play(self, asset, turns):
        for _ in range(turns):
            mesh = self.random.choice(asset.meshes)
            if not 0 < mesh.face_count < MOST_FACES or self.random.random() < 0.02:
                mesh.assign(self.any_mesh())
            with contextlib.suppress(arris.Error, TypeError, AttributeError):
                self.act(asset, mesh)
                self.successes += 1
            for each in asset.meshes:
                each.validate()


@pytest.mark.parametrize("seed", SEEDS)
def test_random_calls(seed):
    caller = Caller(seed)

    @arris.operator(changes=caller.random.choice(["positions", "topology", "topology, borders"]))
    def meddle(mesh: arris.Mesh) -> None:
        for _ in range(8):
            with contextlib.suppress(arris.Error, TypeError, AttributeError):
                caller.random.choice([caller.set_values, lambda m: caller.call_a_member(m, m)])(
                    mesh
                )

    asset = arris.Asset([caller.any_mesh(), caller.any_mesh()])
    for _ in range(4):
        caller.play(asset, 60)
        with contextlib.suppress(arris.Error):
            asset.run("select:facing=1,1,1:within=80", "meddle")
        with contextlib.suppress(arris.Error):
            asset.write("again.glb")
            again = arris.read("again.glb")
            asset = again if 0 < len(again.meshes) < 5 else arris.Asset(caller.any_mesh())
    assert caller.successes > 60
