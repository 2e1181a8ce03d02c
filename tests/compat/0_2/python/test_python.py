"""The Python package of release 0.2, as a stranger would use it.

A line of signatures.txt is a name that must exist. After `()` come the parameters that it must
still take: those before a `*` in that order, and the rest by keyword.
"""

import copy
import dataclasses
import inspect
import operator
import pickle
import re
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from pytest import approx

import arris
import arris.testing

HERE = Path(__file__).parent
SLIDE = HERE.parent / "slide.gltf"
# A later release may warn of more.
pytestmark = pytest.mark.filterwarnings("ignore::arris.ArrisWarning")


@pytest.fixture(autouse=True)
def _in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def parameter_lists(function):
    """The names in each overload, with a `*` before those that are keywords only."""
    if function is arris.SurfaceSearch:
        function = function.__init__
    if hasattr(function, "__nb_signature__"):
        texts = [each[0] for each in function.__nb_signature__]
    else:
        texts = [str(inspect.signature(function))]
    for text in texts:
        text, found = text.partition("(")[2].split(" -> ")[0].removesuffix(")"), 1
        while found:
            text, found = re.subn(r"\[[^][]*\]|\([^()]*\)|'[^']*'", "", text)
        names = re.findall(r"(?:^|, )(\*+\w*|\w+)", text)
        yield [name for name in names if name != "self"]


def takes(now, pinned):
    ordered = pinned[: pinned.index("*")] if "*" in pinned else pinned
    return now[: len(ordered)] == ordered and set(pinned) - {"*"} <= set(now)


def test_names_and_parameters():
    operators = {"Mesh." + each["name"].replace("-", "_") for each in arris.descriptors()}
    for line in (HERE / "signatures.txt").read_text().splitlines():
        name, *pinned = line.split()
        path = name.removesuffix("()")
        assert "." in path or path in arris.__all__
        found = [operator.attrgetter(path)(arris)]
        if path in operators:
            found += [getattr(each, path.split(".")[1]) for each in (arris.Asset, arris.Stage)]
        for each in found if pinned else ():
            assert any(takes(now, pinned) for now in parameter_lists(each)), line


def test_arrays_and_attributes():
    points = np.array([[0.0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]])
    tile = arris.Mesh(
        points, [0, 1, 2, 3], face_sizes=[4], uvs=points[:, :2], normals=[[0, 0, 1]] * 4
    )
    assert (tile.point_count, tile.vertex_count, tile.edge_count, tile.face_count) == (4, 4, 4, 1)
    assert tile.polygons == [tile.corner_points.tolist()] and tile.face_sizes.tolist() == [4]
    assert (tile.corner_points[tile.triangle_corners] == tile.triangles).all()
    assert tile.edge_points.shape == (4, 2) and tile.buffers().uvs.shape == (4, 2)
    tile.points = tile.points * 2
    assert tile.area == approx(4) and tile.bounds.tolist() == [[0, 0, 0], [2, 2, 0]]
    assert tile.vector_areas()[0] == approx([0, 0, 4]) and tile.components().tolist() == [0]
    for interpolation in ("linear", "unit_vector", "copy"):
        for meaning in ("none", "position", "offset", "normal", "tangent"):
            values = np.eye(4, 4 if meaning == "tangent" else 3, dtype="float32")
            name = f"{interpolation}_{meaning}"
            tile.point_attributes.add(name, values, interpolation=interpolation, meaning=meaning)
    del tile.point_attributes["copy_none"]
    assert len(tile.point_attributes) == 14 and set(tile.corner_attributes) == {"uv", "normal"}
    tile.vertex_attributes["a"] = tile.edge_attributes["a"] = [1, 2, 3, 4]
    tile.half_edge_attributes["a"] = np.zeros(8)
    assert copy.copy(tile).area == copy.deepcopy(tile).area == tile.copy().area


def test_handles():
    mesh = arris.shapes.cube()
    face = mesh.each_face()[0]
    h = mesh.half_edge(face)
    edge, vertex, corner = mesh.edge(h), mesh.origin(h), mesh.corner(h)
    point = mesh.point(vertex)
    kinds = (arris.Face, arris.HalfEdge, arris.Edge, arris.Vertex, arris.Corner, arris.Point)
    assert tuple(map(type, (face, h, edge, vertex, corner, point))) == kinds
    assert mesh.prev(mesh.next(h)) == h and mesh.across(h) == mesh.twin(h) and face in mesh
    assert mesh.face(h) == mesh.face(corner) == face and mesh.vertex(point) == vertex
    assert mesh.find_half_edge(point, mesh.point(mesh.target(h))) == h
    for walk in (mesh.each_point, mesh.each_vertex, mesh.each_edge, mesh.each_half_edge):
        assert len(set(walk(face))) == mesh.degree(face) == 4
    for walk in (mesh.each_face, mesh.each_corner, mesh.outgoing, mesh.neighbors):
        assert len(walk(vertex)) == 3
    assert (mesh.position(point) == mesh.points[mesh.rows([point])[0]]).all()
    assert mesh.face_center(face) == approx(mesh.face_normal(face))
    assert (mesh.face_area(face), mesh.edge_length(edge)) == approx((4, 2))
    mesh.set_value("uv", corner, (5, 6))
    mesh.copy_attributes(to=mesh.corner(mesh.next(h)), source=corner)
    assert mesh.value("uv", mesh.corner(mesh.next(h))).tolist() == [5, 6]
    a, b = mesh.cut_edge(edge)
    assert mesh.mates(a) == [b] and mesh.is_cut(a) and mesh.is_border(a) and not mesh.is_open(a)
    assert not mesh.is_border(mesh.sew_edges(a, b))
    mesh.remove_face(face)
    assert len(mesh.open_borders()) == 1 and not mesh.is_closed
    with pytest.raises(arris.StaleHandle):
        mesh.face_area(face)


def test_edits():
    mesh = arris.Mesh()
    points = [mesh.add_point(p) for p in ((0, 0, 0), (1, 0, 0), (1, 1, 0), (0, 1, 0))]
    corners = mesh.each_corner(mesh.add_face(points))
    edge = mesh.edge(mesh.split_face(corners[0], corners[2]))
    assert mesh.can_flip(edge)
    middle = mesh.poke_face(mesh.dissolve_edge(mesh.flip_edge(edge)))
    mesh.set_position(middle, (0.4, 0.5, 0))
    mesh.slide_points([middle], [(0.5, 0.5, 0)])
    assert mesh.detach_vertex(mesh.vertex(middle)) == middle
    between = mesh.split_edge(mesh.outgoing(middle)[0], t=0.5, bisect=True)
    assert mesh.can_collapse(mesh.find_half_edge(between, middle))
    mesh.dissolve_point(mesh.collapse_edge(mesh.find_half_edge(between, middle), t=1))
    mesh.triangulate_face(mesh.each_face()[0])
    face = mesh.dissolve_faces(mesh.each_face())
    mesh.extrude_face(face, (0, 0, 1))
    assert len(mesh.extrude_faces([face], (0, 0, 1))) == 4 and mesh.area == approx(9)
    mesh.remove_point(mesh.add_point((9, 9, 9)))
    assert mesh.remove_unused_points() == 0
    mesh.compact()
    mesh.assign(arris.shapes.cube())
    mesh.append(arris.shapes.cube())
    mesh.validate()
    assert mesh.volume == approx(16)


def test_steps():
    block = arris.shapes.cube()
    report = block.subtract(arris.shapes.cube(), translate=(1, 1, 1), threads=1)
    assert block.volume == approx(7) and report.count("crossings") == report.counts["crossings"]
    assert (report.points, report.faces) == (block.point_count, block.face_count)
    assert report.step.startswith("subtract") and report.seconds >= 0 and not report.warnings
    block = arris.shapes.cube()
    block.scene().select(facing=(0, 1, 0)).extrude(1)
    assert block.volume == approx(12)
    Path("job.steps").write_text("triangulate\n")
    shares = []
    lift = arris.Step("displace", map=np.ones((2, 2)), amount=arris.percent(1))
    assert len(block.run("weld", lift, *arris.read_steps("job.steps"), progress=shares.append)) == 3
    assert shares and arris.__version__
    weld = next(each for each in arris.descriptors() if each["name"] == "weld")
    keys = "name kind summary details parameters any_of needs changes examples origin family"
    assert {*keys.split(), "hides_builtin", "in_scene_space"} <= weld.keys()
    assert {"name", "type", "help", "required", "default"} <= weld["parameters"][0].keys()


def test_queries():
    block = arris.testing.fixtures()["bare_cube"]
    search = arris.SurfaceSearch(mesh=block)
    hits = search.first_hit([[0, 3, 0], [9, 9, 9]], (0, -1, 0), start=0, end=9)
    assert hits.distances.tolist() == [2, np.inf] and hits.faces[1] == -1
    assert search.any_hit([[0, 3, 0]], (0, -1, 0)).all()
    assert search.nearest([[0, 3, 0]]).positions[0] == approx([0, 1, 0])
    assert search.winding_number([[0, 0, 0]])[0] > 0.9
    assert search.signed_distance([[0, 0, 0]]) == approx([-1])
    assert search.overlapping([[0, 0, 0], [0.5, 2, 0.5]]).tolist() == [hits.faces[0]]
    assert block.sample(5, seed=7).weights.sum(axis=1) == approx(np.ones(5))
    assert block.topology().euler_characteristic == 2 and block.geodesics([0])[0] == 0
    assert block.curvatures().angle_defect.sum() == approx(4 * np.pi)
    assert block.distance_to(block).largest == approx(0, abs=1e-9)
    tile = arris.shapes.plane()
    assert tile.measure_uvs(set=0).coverage == approx(1)
    (found,) = tile.check(closed=True)
    assert (found.name, found.count, found.is_fault) == ("open_edges", 4, True)
    assert found.step and found.places.shape == (4, 3)
    picture = block.view("shaded,wire", size=(32, 16))
    picture.write("block.png")
    assert picture.pixels.shape[2] == 3 and picture._repr_png_().startswith(b"\x89PNG")


def test_laplacian():
    pytest.importorskip("scipy")
    cotangents, masses = arris.shapes.cube().laplacian(intrinsic=False)
    assert cotangents.sum() == approx(0, abs=1e-9) and masses.sum() == approx(24)


def test_assets():
    white = arris.Texture.from_pixels(np.ones((1, 1)), "white", sixteen_bits=True)
    paint = dataclasses.replace(arris.Material("paint"), base_color_texture=0)
    asset = arris.Asset({"crate": arris.shapes.cube()}, materials=[paint], textures=[white])
    asset.meshes[0].face_attributes["material"] = [0] * 6
    asset.add_mesh(arris.shapes.plane(), "floor", np.eye(4))
    asset.instances = [*asset.instances, arris.Instance(0, np.diag([2, 2, 2, 1]), "large")]
    assert asset.flattened().meshes[0].area == approx(24 + 4 + 96)
    assert isinstance(asset.write("scene.glb", compress="none"), arris.Report)
    again = arris.read("scene.glb")
    assert again.mesh_names == ("crate", "floor") and again.materials[0].name == "paint"
    assert again.textures[0].mime_type == "image/png" and again.textures[0].pixels().min() == 1
    assert len(arris.combine([asset, asset.copy()]).meshes) == 4
    assert arris.read_mesh(SLIDE, hidden_nodes=True).face_count == 2
    assert arris.read(SLIDE).posed("slide", 0.5).meshes[0].bounds[0] == approx([1, 0, 0])


def test_failures():
    block = arris.shapes.cube()
    for kind, also, call in (
        (arris.BadValue, ValueError, lambda: block.run("no-such-step")),
        (arris.BadName, KeyError, lambda: block.point_attributes["missing"]),
        (arris.BadIndex, IndexError, lambda: block.geodesics([99])),
        (arris.BadType, TypeError, lambda: arris.Asset(materials=[1])),
        (arris.Busy, Exception, lambda: block.triangulate(progress=lambda _: block.flip())),
    ):
        with pytest.raises(kind) as raised:
            call()
        assert isinstance(raised.value, arris.Error) and isinstance(raised.value, also)
    assert block.face_count == 6 and issubclass(arris.Cancelled, arris.Error)
    with pytest.warns(arris.ArrisWarning):
        block.slice(offset=9)


def test_own_operators():
    """In other processes, since an operator stays registered."""
    plugin = str(HERE / "own_operators.py")
    for words in (
        [plugin],
        ["-m", "arris", "make", "compat-shard", "-o", "a.obj", "--plugin", plugin, "compat-lift"],
        ["-c", f"import arris; arris.load_plugin({plugin!r}); arris.shapes.compat_shard()"],
    ):
        subprocess.run([sys.executable, *words], check=True)


def test_a_pickled_mesh():
    stored = pickle.loads((HERE / "mesh.pickle").read_bytes())
    for mesh in (stored, pickle.loads(pickle.dumps(stored))):
        mesh.validate()
        assert mesh.face_sizes.tolist() == [4, 3] and mesh.area == approx(1.5)
        assert (mesh.point_attributes["wear"] == mesh.points[:, 0]).all()
        assert (mesh.corner_attributes["uv"] == mesh.points[mesh.corner_points, :2]).all()
        assert mesh.face_attributes["material"].tolist() == [0, -1]
        cuts = [mesh.is_cut(edge) for edge in mesh.each_edge()]
        assert sum(cuts) == 2 and mesh.edge_attributes["sharp"].tolist() == cuts
        mesh.transform(translate=(1, 2, 3))
        assert mesh.point_attributes["rest"] == approx(mesh.points)


def test_a_pickled_asset():
    stored = pickle.loads((HERE / "asset.pickle").read_bytes())
    for asset in (stored, pickle.loads(pickle.dumps(stored))):
        assert (asset.mesh_names, asset.groups, asset.objects) == (
            ("sail",),
            ("rigging",),
            ("boat",),
        )
        assert asset.instances[0].name == "shown" and asset.animations == (("slide", 1),)
        assert asset.materials[0].base_color == (1, 0, 0, 1)
        assert asset.textures[asset.materials[0].base_color_texture].pixels().min() == 1
        assert asset.posed(0, 1).meshes[0].bounds[0] == approx([2, 0, 0])
