"""The asset: all that a file holds."""

import math
import os
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Self

from . import _core
from ._errors import BadName, BadValue
from ._mesh import PICKLE_VERSION, Mesh, check_pickle_version
from ._model import Model
from ._results import announced
from ._scene_items import IDENTITY, Instance, Material, Texture, plain_list
from ._types import AnyPath, ArrayLike, Progress

# Textures come before the materials that refer to them.
PICKLED = ("_instances", "_textures", "_materials", "_groups", "_objects", "_rest")


class Asset(_core.Asset, Model):
    """Meshes with their materials, textures and scene. Every registered operator is a method.

    Its meshes are live: editing one edits the asset. Its other lists are copies, to assign back.
    """

    __slots__ = ("__weakref__",)

    def __init__(
        self,
        meshes: Mesh | Iterable[Mesh] | Mapping[str, Mesh] = (),
        *,
        materials: Iterable[Material] = (),
        textures: Iterable[Texture] = (),
    ) -> None:
        """Copy some meshes into a new asset. Their attribute "material" counts into `materials`."""
        super().__init__()
        listed = [meshes] if isinstance(meshes, Mesh) else meshes
        for name, mesh in (
            listed.items() if isinstance(listed, Mapping) else (("", m) for m in listed)
        ):
            self._add_mesh(mesh, name)
        self.textures = textures
        self.materials = materials

    @classmethod
    def _around(cls, native: _core.Asset) -> Self:
        asset = cls.__new__(cls)
        _core.Asset.__init__(asset, native)
        return asset

    @property
    def meshes(self) -> tuple[Mesh, ...]:
        """Each in its own space."""
        return tuple(Mesh._around(mesh) for _, mesh in self._meshes())

    @property
    def mesh_names(self) -> tuple[str, ...]:
        """One for each of `meshes`."""
        return tuple(name for name, _ in self._meshes())

    def add_mesh(self, mesh: Mesh, name: str = "", transform: ArrayLike = IDENTITY) -> Mesh:
        """Put a copy of a mesh in the scene, and return that."""
        count = len(self._meshes())
        placed = self._instances or [Instance(n)._plain() for n in range(count)]
        placed.append(Instance(count, transform, name)._plain())
        self._add_mesh(mesh, name)
        self._instances = placed
        return self.meshes[count]

    @property
    def instances(self) -> tuple[Instance, ...]:
        """Where the meshes stand. With none, each stands once, where it is."""
        return tuple(Instance._from_plain(each) for each in self._instances)

    @instances.setter
    def instances(self, instances: Iterable[Instance]) -> None:
        self._instances = plain_list(instances, Instance)

    @property
    def materials(self) -> tuple[Material, ...]:
        """What the faces' attribute "material" counts into."""
        return tuple(Material._from_plain(each) for each in self._materials)

    @materials.setter
    def materials(self, materials: Iterable[Material]) -> None:
        self._materials = plain_list(materials, Material)

    @property
    def textures(self) -> tuple[Texture, ...]:
        """What the materials count into. Add one before the material that has it."""
        return tuple(Texture(*each) for each in self._textures)

    @textures.setter
    def textures(self, textures: Iterable[Texture]) -> None:
        self._textures = plain_list(textures, Texture)

    @property
    def groups(self) -> tuple[str, ...]:
        """What the faces' attribute "group" counts into."""
        return tuple(self._groups)

    @groups.setter
    def groups(self, names: Sequence[str]) -> None:
        self._groups = names

    @property
    def objects(self) -> tuple[str, ...]:
        """What the faces' attribute "object" counts into."""
        return tuple(self._objects)

    @objects.setter
    def objects(self, names: Sequence[str]) -> None:
        self._objects = names

    @property
    def animations(self) -> tuple[tuple[str, float], ...]:
        """The name of each, and its length in seconds."""
        return tuple(self._animations())

    def posed(self, animation: int | str, seconds: float) -> Self:
        """A copy with no scene, whose meshes are as an animation has them at that time."""
        names = [name for name, _ in self.animations]
        if animation not in names and animation not in range(len(names)):
            raise BadName(f"there is no animation {animation!r}; there are {names}")
        if not math.isfinite(seconds):
            raise BadValue(f"seconds must be finite, not {seconds}")
        number = names.index(animation) if isinstance(animation, str) else animation
        return self._around(self._posed(number, seconds))

    def flattened(self, *, threads: int = 0, progress: Progress = None) -> Self:
        """A copy with the whole scene as one mesh, and its materials."""
        flat, report = self._flattened(threads, progress)
        announced(report)
        return self._around(flat)

    def copy(self) -> Self:
        """An asset of its own."""
        return self._around(self._copy())

    def __getstate__(self) -> tuple[int, Any, Any]:
        meshes = [(name, mesh._state()) for name, mesh in self._meshes()]
        return PICKLE_VERSION, meshes, [getattr(self, name) for name in PICKLED]

    def __setstate__(self, state: tuple[int, Any, Any]) -> None:
        check_pickle_version(state[0])
        _core.Asset.__init__(self)
        for name, mesh in state[1]:
            self._add_mesh(_core.Mesh._from_state(mesh), name)
        for name, value in zip(PICKLED, state[2], strict=True):
            setattr(self, name, value)

    def __repr__(self) -> str:
        faces = [mesh.face_count for _, mesh in self._meshes()]
        materials = len(self._materials)
        return f"<arris.Asset: {len(faces)} meshes, {sum(faces)} faces, {materials} materials>"


def read(
    path: AnyPath,
    *,
    allow_outside_files: bool = False,
    keep_colors: bool = False,
    hidden_nodes: bool = False,
    bind_pose: bool = False,
    threads: int = 0,
    progress: Progress = None,
) -> Asset:
    """Read all that a file holds. Its extension picks the format.

    Args:
        allow_outside_files: Let it use buffers, materials and images outside its folder.
        keep_colors: Let no writer convert its vertex colours between sRGB and linear.
        hidden_nodes: Take glTF's hidden nodes as shown.
        bind_pose: Leave meshes unposed when they are taken out of their scene.
    """
    options = _core.ReadOptions(allow_outside_files, keep_colors, hidden_nodes, bind_pose)
    asset, report = _core.Asset._read(os.fspath(path), options, threads, progress)
    announced(report)
    return Asset._around(asset)


def combine(assets: Iterable[Asset]) -> Asset:
    """One asset with the meshes, instances and materials of all."""
    combined, report = _core.Asset._combine(list(assets))
    announced(report)
    return Asset._around(combined)
