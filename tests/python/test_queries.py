import numpy as np
import pytest
import scipy.sparse.linalg
from numpy.testing import assert_allclose

import arris


@pytest.fixture
def sphere():
    return arris.shapes.icosphere(level=4, radius=2)


def test_a_search_answers_for_arrays_and_outlives_its_mesh(cube):
    search = arris.SurfaceSearch(cube)
    areas = cube.vector_areas()
    cube.triangulate()
    points = np.array([[3, 0.5, 0], [0, 0, -0.75]])
    found = search.nearest(points)
    assert_allclose(found.positions, [[1, 0.5, 0], [0, 0, -1]])
    assert_allclose(areas[found.faces], [[4, 0, 0], [0, 0, -4]])
    assert_allclose(search.signed_distance(points), [2, -0.25])
    assert_allclose(search.winding_number(points), [0, 1], atol=0.02)
    assert len(search.overlapping([[0.5, 0.5, 0.5], [2, 2, 2]])) == 3


def test_rays_give_corners_to_blend_and_mark_their_misses(cube):
    cube.remove_face(cube.each_face()[0])
    search = arris.SurfaceSearch(cube)
    origins = [[0.2, 5, 0.3], [9, 5, 0]]
    hits = search.first_hit(origins, (0, -2, 0))
    assert hits.distances.tolist() == [4, np.inf]
    assert hits.faces[1] == -1
    assert_allclose(
        hits.weights[0] @ cube.points[cube.corner_points[hits.corners[0]]], (0.2, 1, 0.3)
    )
    assert search.any_hit(origins, (0, -1, 0)).tolist() == [True, False]
    assert not search.any_hit(origins, (0, -1, 0), end=3).any()
    with pytest.raises(arris.BadValue, match=r"directions must have the shape \(2, 3\)"):
        search.first_hit(origins, np.ones((3, 3)))


def test_the_laplacian_has_the_spectrum_of_a_sphere(sphere):
    sphere.remove_point(sphere.add_point((0, 0, 0)))
    sphere.collapse_edge(sphere.each_half_edge()[0], 0.5)
    cotangents, masses = sphere.laplacian()
    assert masses.sum() == pytest.approx(sphere.area)
    start = np.arange(sphere.point_count, dtype=float)
    values = scipy.sparse.linalg.eigsh(cotangents, 4, masses, sigma=-0.1, v0=start)[0]
    assert_allclose(values, [0, 0.5, 0.5, 0.5], atol=0.005)


def test_curvatures_geodesics_and_distances_are_a_spheres(sphere):
    assert_allclose(sphere.curvatures().mean, 0.5, rtol=0.01)
    assert sphere.curvatures().angle_defect.sum() == pytest.approx(4 * np.pi)
    arcs = 2 * np.arccos(np.clip(sphere.points @ sphere.points[7] / 4, -1, 1))
    assert_allclose(sphere.geodesics([7]), arcs, atol=0.15)
    assert sphere.distance_to(arris.shapes.icosphere(level=4)).mean == pytest.approx(1, abs=0.01)
    assert_allclose(np.linalg.norm(sphere.sample(50).positions, axis=1), 2, atol=0.01)
    with pytest.raises(arris.BadIndex, match="index -1"):
        sphere.geodesics([-1])


def test_topology_components_and_findings(cube):
    cube.append(arris.shapes.torus())
    assert cube.topology().euler_characteristic == 2
    assert np.bincount(cube.components()).tolist() == [6, 512]
    cube.remove_face(cube.each_face()[0])
    findings = {each.name: each for each in cube.check(closed=True)}
    assert findings["open_edges"].count == 4
    assert findings["open_edges"].is_fault
