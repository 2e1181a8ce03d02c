"""Names for annotations. NumPy is not imported until an array is needed, as that takes long."""

from collections.abc import Callable
from os import PathLike
from typing import TYPE_CHECKING, Any, TypeAlias

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import ArrayLike as ArrayLike
    from numpy.typing import NDArray

    Array: TypeAlias = NDArray[Any]
    Floats: TypeAlias = NDArray[np.float64]
    Rows: TypeAlias = NDArray[np.int64]
else:
    Array = ArrayLike = Floats = Rows = Any

AnyPath: TypeAlias = str | PathLike[str]
Progress: TypeAlias = Callable[[float], object] | None
