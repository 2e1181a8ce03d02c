"""A half-edge mesh kernel whose operators are plugins.

Every operator is a method of `Mesh` and of `Asset`, and every shape a function of `arris.shapes`.
"""

from . import _calls, _core, shapes
from ._annotations import Angle, Image, Length, Range, Vector
from ._asset import Asset, combine, read
from ._attributes import Attributes
from ._catalogue import Descriptor, Parameter, descriptors
from ._core import Context, Corner, Edge, Face, HalfEdge, Point, Vertex
from ._errors import (
    ArrisWarning,
    BadIndex,
    BadName,
    BadType,
    BadValue,
    Busy,
    Cancelled,
    Error,
    StaleHandle,
)
from ._mesh import Mesh, read_mesh
from ._model import Picture
from ._plugins import load_plugin, operator
from ._results import (
    Buffers,
    Curvatures,
    Finding,
    Places,
    Report,
    SurfaceDistance,
    Topology,
    UvFigures,
)
from ._running import Stage
from ._scene_items import Instance, Material, Texture
from ._search import SurfaceSearch
from ._steps import Step, percent, read_steps

__all__ = [
    "Angle",
    "ArrisWarning",
    "Asset",
    "Attributes",
    "BadIndex",
    "BadName",
    "BadType",
    "BadValue",
    "Buffers",
    "Busy",
    "Cancelled",
    "Context",
    "Corner",
    "Curvatures",
    "Descriptor",
    "Edge",
    "Error",
    "Face",
    "Finding",
    "HalfEdge",
    "Image",
    "Instance",
    "Length",
    "Material",
    "Mesh",
    "Parameter",
    "Picture",
    "Places",
    "Point",
    "Range",
    "Report",
    "Stage",
    "StaleHandle",
    "Step",
    "SurfaceDistance",
    "SurfaceSearch",
    "Texture",
    "Topology",
    "UvFigures",
    "Vector",
    "Vertex",
    "combine",
    "descriptors",
    "load_plugin",
    "operator",
    "percent",
    "read",
    "read_mesh",
    "read_steps",
    "shapes",
]
__version__: str = _core.version()

_calls.publish()

# Tracebacks and pickles then name no private module.
for _public in [globals()[_name] for _name in __all__]:
    if isinstance(_public, type) and _public.__module__ != _core.__name__:
        _public.__module__ = __name__
