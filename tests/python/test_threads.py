import os
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

import arris


def in_another_thread(call):
    with ThreadPoolExecutor(1) as pool:
        return pool.submit(call).result()


def test_progress_rises_to_one(cube):
    shares = []
    cube.run("subdivide:max-edge=2%", "smooth", "normals", progress=shares.append)
    assert shares == sorted(shares)
    assert len(shares) > 3
    assert shares[-1] == 1
    with pytest.raises(arris.BadType, match="progress must be a function"):
        cube.weld(progress=True)


def test_a_callback_that_raises_stops_the_job_and_rolls_it_back(cube):
    def stop(share):
        if share > 0.4:
            raise LookupError("enough")

    with pytest.raises(LookupError, match="enough"):
        cube.run("subdivide:max-edge=2%", "smooth", progress=stop)
    assert cube.face_count == 6


@pytest.fixture
def _interruptible():
    """A shell starts a job in the background with Ctrl-C ignored."""
    inherited = signal.signal(signal.SIGINT, signal.default_int_handler)
    yield
    signal.signal(signal.SIGINT, inherited)


@pytest.mark.usefixtures("_interruptible")
def test_other_threads_run_during_a_job_and_ctrl_c_stops_it():
    mesh = arris.shapes.icosphere(level=5)
    before = mesh.points

    def interrupt_once_it_is_busy():
        try:
            while True:
                mesh.face_area(face)
        except arris.Busy:
            os.kill(os.getpid(), signal.SIGINT)

    face = mesh.each_face()[0]
    thread = threading.Thread(target=interrupt_once_it_is_busy)
    thread.start()
    with pytest.raises(KeyboardInterrupt):
        mesh.smooth(iterations=10**9)
    thread.join()
    assert (mesh.points == before).all()
    with pytest.raises(KeyboardInterrupt):
        signal.raise_signal(signal.SIGINT)
    assert mesh.smooth().faces == 20 * 4**5


def test_an_edit_from_two_threads_at_once_is_refused(cube):
    asset = arris.Asset(cube)
    mesh = asset.meshes[0]
    refused = []

    def meddle(_share):
        for call in mesh.weld, lambda: mesh.points, asset.copy, lambda: cube.union(mesh):
            with pytest.raises(arris.Busy, match=r"another thread.* is editing") as caught:
                in_another_thread(call)
            refused.append(caught)

    asset.triangulate(progress=meddle)
    assert refused
    assert mesh.face_count == 12


def test_threads_may_read_together_but_not_edit(cube):
    areas = []

    def meddle(_share):
        areas.append(in_another_thread(lambda: cube.area))
        with pytest.raises(arris.Busy, match="is reading"):
            in_another_thread(lambda: cube.add_point((0, 0, 0)))

    cube.check(progress=meddle)
    assert set(areas) == {24}


def test_meshes_of_their_own_give_the_same_bytes_on_any_threads():
    def job(threads):
        mesh = arris.shapes.icosphere(level=5)
        mesh.displace(noise="fbm", amount=0.1, threads=threads)
        return mesh.points.tobytes()

    with ThreadPoolExecutor(3) as pool:
        assert len(set(pool.map(job, [0, 1, 2, 3]))) == 1
