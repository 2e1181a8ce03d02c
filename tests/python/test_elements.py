import pytest
from numpy.testing import assert_allclose

import arris
import arris.testing


def test_links_and_walks_agree_on_a_cube(cube):
    counts = [len(each()) for each in (cube.each_point, cube.each_edge, cube.each_corner)]
    assert counts == [8, 12, 24]
    for side in cube.each_half_edge():
        assert cube.prev(cube.next(side)) == cube.twin(cube.twin(side)) == side
        assert cube.target(side) in cube.neighbors(cube.origin(side))
        assert side in cube.each_half_edge(cube.face(side))
        assert cube.across(side) == cube.twin(side)
    assert all(len(set(cube.each_face(point))) == 3 for point in cube.each_point())


def test_what_is_not_there_is_none(cube):
    cube.remove_face(cube.each_face()[0])
    (hole,) = cube.open_borders()
    assert [cube.face(side) for side in hole] == [None] * 4
    assert cube.vertex(cube.add_point((0, 0, 0))) is None
    cube.add_face([cube.point(cube.origin(side)) for side in hole])
    assert cube.volume == pytest.approx(8)


def test_a_split_carries_uvs_and_a_collapse_undoes_it():
    grid = arris.testing.fixtures()["triangle_grid"]
    faces = grid.face_count
    edge = next(each for each in grid.each_edge() if not grid.is_border(each))
    end = grid.point(grid.target(grid.half_edge(edge)))
    middle = grid.split_edge(grid.half_edge(edge), 0.25)
    for corner in grid.each_corner(middle):
        assert_allclose(grid.value("uv", corner), grid.position(middle)[:2], atol=1e-7)
    assert grid.collapse_edge(grid.find_half_edge(middle, end)) == end
    assert grid.face_count == faces


def test_faces_can_be_edited_while_they_are_walked(cube):
    for face in cube.each_face():
        cube.extrude_face(face, cube.face_normal(face))
    assert cube.volume == pytest.approx(8 + 6 * 4)
    assert cube.is_closed


def test_a_cut_has_a_mate_and_sews_shut(cube):
    first, second = cube.cut_edge(cube.each_edge()[0])
    assert cube.mates(first) == [second]
    assert cube.is_cut(first)
    assert not cube.is_border(cube.sew_edges(first, second))


def test_a_removed_or_foreign_handle_is_stale(cube):
    face, other = cube.each_face()[:2]
    copy = cube.copy()
    cube.remove_face(face)
    assert face not in cube
    assert copy.face_area(face) == 4
    with pytest.raises(arris.StaleHandle, match="face 0"):
        cube.face_area(face)
    with pytest.raises(arris.StaleHandle):
        arris.shapes.cube().poke_face(other)
    assert issubclass(arris.StaleHandle, arris.Error)


def test_a_refused_edit_names_its_cause(cube):
    side = cube.each_half_edge()[0]
    with pytest.raises(arris.Error, match="triangle"):
        cube.flip_edge(cube.edge(side))
    with pytest.raises(arris.BadValue, match="t must be from 0 to 1, not nan"):
        cube.split_edge(side, float("nan"))
    with pytest.raises(arris.BadValue, match="NaN"):
        cube.set_position(cube.each_point()[0], (0, float("nan"), 0))
    with pytest.raises(TypeError, match="Face"):
        cube.poke_face(side)
