import gc

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import arris

SQUARE = [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]]


@pytest.mark.parametrize("dtype", ["int32", "uint8", ">i8"])
def test_any_layout_of_numbers_goes_in_and_comes_back(dtype):
    points = np.asfortranarray(SQUARE, np.float32)[::-1]
    mesh = arris.Mesh(points, np.array([[3, 2, 1], [3, 1, 0]], dtype))
    assert_array_equal(mesh.points, points)
    assert mesh.triangles.tolist() == [[3, 2, 1], [3, 1, 0]]
    assert mesh.area == 1


def test_polygons_stay_whole_however_they_are_given():
    points, faces = [*SQUARE, [0.5, 2, 0]], [[0, 1, 2, 3], [3, 2, 4]]
    mesh = arris.Mesh(points, faces)
    assert mesh.polygons == faces
    assert arris.Mesh(points, mesh.corner_points, face_sizes=mesh.face_sizes).polygons == faces
    assert arris.Mesh(points, np.array(faces[:1])).polygons == faces[:1]
    assert_array_equal(mesh.corner_points[mesh.triangle_corners], mesh.triangles)
    assert len(mesh.triangles) == 3
    assert len(mesh.edge_points) == 6


def test_a_cloud_and_an_empty_mesh_have_arrays_of_the_right_width():
    assert arris.Mesh(SQUARE).point_count == 4
    assert arris.Mesh(SQUARE, np.empty((0, 3))).triangles.shape == (0, 3)
    assert arris.Mesh().points.shape == (0, 3)


def test_rows_have_no_gaps_after_a_removal(cube):
    cube.point_attributes["x"] = cube.points[:, 0]
    cube.remove_point(cube.each_point()[2])
    assert cube.points.shape == (7, 3)
    assert_array_equal(cube.point_attributes["x"], cube.points[:, 0])
    assert arris.Mesh(cube.points, cube.triangles).area == cube.area == 12
    assert cube.rows(cube.each_point()).tolist() == list(range(7))


def test_an_array_outlives_its_mesh_and_refuses_a_write_that_would_be_lost():
    mesh = arris.shapes.cube()
    held = [mesh.points, mesh.triangles, mesh.corner_attributes["uv"]]
    expected = [each.copy() for each in held]
    mesh.subdivide(max_edge=0.05)
    del mesh
    gc.collect()
    for array, before in zip(held, expected, strict=True):
        assert_array_equal(array, before)
        with pytest.raises(ValueError, match="read-only"):
            array[0] = 1


def test_attributes_follow_edits_by_their_rules(cube):
    cube.point_attributes["height"] = cube.points[:, 1]
    cube.point_attributes.add("way", cube.points, meaning="offset")
    cube.face_attributes["top"] = cube.vector_areas()[:, 1] > 0
    cube.subdivide(max_edge=0.6)
    assert_allclose(cube.point_attributes["height"], cube.points[:, 1])
    assert_array_equal(cube.face_attributes["top"], cube.vector_areas()[:, 1] > 0)
    cube.transform(scale=(1, 2, 3), translate=(5, 0, 0))
    assert_allclose(cube.point_attributes["way"], cube.points - (5, 0, 0), atol=1e-12)


def test_standard_attributes_get_their_own_types():
    colors = np.full((4, 3), 51, np.uint8)
    mesh = arris.Mesh(SQUARE, [[0, 1, 2, 3]], uvs=np.array(SQUARE)[:, :2], colors=colors)
    mesh.face_attributes["material"] = np.array([2], np.uint8)
    assert_allclose(mesh.corner_attributes["color"], [[0.2, 0.2, 0.2, 1]] * 4)
    assert mesh.measure_uvs().coverage == 1
    added = mesh.add_face([*mesh.each_point()[1::-1], mesh.add_point((0, -1, 0))])
    assert mesh.value("material", added) == -1
    assert list(mesh.corner_attributes) == ["uv", "color"]
    del mesh.corner_attributes["uv"]
    assert mesh.corner_attributes.get("uv") is None


def test_buffers_repeat_a_point_at_each_seam(cube):
    buffers = cube.buffers()
    assert buffers.positions.shape == buffers.normals.shape == (24, 3)
    assert buffers.colors is None
    assert arris.Mesh(buffers.positions, buffers.triangles).volume == pytest.approx(8)


def test_a_dropped_face_is_a_warning_at_the_callers_line():
    with pytest.warns(arris.ArrisWarning, match="dropped 1") as caught:
        assert arris.Mesh(SQUARE, [[0, 1, 2], [0, 0, 1]]).face_count == 1
    assert caught[0].filename == __file__


@pytest.mark.parametrize(
    ("points", "faces", "error", "cause"),
    [
        (np.zeros((4, 2)), None, ValueError, r"points must have the shape \(n, 3\), not \(4, 2\)"),
        ([[0, 0, 0], [1, 0]], None, ValueError, "rows of one length"),
        ([["a", "b", "c"]], None, TypeError, "points must hold real numbers"),
        (np.zeros((1, 3), complex), None, TypeError, "not complex128"),
        (None, None, TypeError, "points must hold real numbers"),
        ([[0, 0, 0], [0, np.nan, 0]], None, ValueError, r"points\[1\] has NaN"),
        ([[np.inf, 0, 0]], None, ValueError, "has inf"),
        (SQUARE, [[0, 1, 4]], IndexError, "index 4, but there are 4 points"),
        (SQUARE, [[0, 1, -1]], IndexError, "index -1"),
        (SQUARE, [[0, 1, 2**32 + 2]], ValueError, "faces"),
        (SQUARE, [[0, 1, 2.5]], TypeError, "faces must hold integers"),
        (SQUARE, np.ones((1, 3), bool), TypeError, "integers, not booleans"),
        (SQUARE, [0, 1, 2], ValueError, r"faces must have the shape \(n, 3\)"),
    ],
)
def test_bad_arrays_are_refused_by_name(points, faces, error, cause):
    with pytest.raises(error, match=cause) as caught:
        arris.Mesh(points, faces)
    assert isinstance(caught.value, arris.Error)


def test_a_refused_assignment_changes_nothing(cube):
    before = cube.__getstate__()
    with pytest.raises(arris.BadValue, match=r"\(8, 3\), not \(7, 3\)"):
        cube.points = cube.points[1:]
    with pytest.raises(arris.BadValue, match=r"points\[7\] has NaN"):
        cube.points = [[0, 0, 0]] * 7 + [[np.nan] * 3]
    with pytest.raises(arris.BadValue, match=r"'uv1' must have the shape \(24, 2\)"):
        cube.corner_attributes["uv1"] = np.zeros((8, 2))
    with pytest.raises(arris.BadValue, match="uint8"):
        cube.corner_attributes["color"] = np.full((24, 3), 255)
    with pytest.raises(arris.BadType, match="integers"):
        cube.face_attributes["material"] = np.full(6, 0.5)
    with pytest.raises(KeyError, match="no point attribute is called 'uv'"):
        cube.point_attributes["uv"]
    with pytest.raises(AttributeError):
        cube.vertices = cube.points
    assert cube.__getstate__() == before
