"""Questions to a surface."""

import math

from . import _core
from ._results import Places
from ._types import Array, ArrayLike, Progress


class SurfaceSearch(_core.SurfaceSearch):
    """Answers for arrays of points and rays, about a mesh as it was when this was made.

    One origin, or one direction, may serve every ray. Lengths along a ray are in the mesh's units,
    and only hits from `start` to `end` count.
    """

    __slots__ = ()

    def nearest(self, points: ArrayLike, *, threads: int = 0, progress: Progress = None) -> Places:
        """The nearest place on the surface to each point."""
        return Places(*self._nearest(points, threads, progress))

    def first_hit(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        start: float = 0,
        end: float = math.inf,
        threads: int = 0,
        progress: Progress = None,
    ) -> Places:
        """Where each ray first meets a face, from the front or from behind."""
        from ._arrays import spread_rays

        rays = spread_rays(origins, directions)
        return Places(*self._first_hit(*rays, start, end, threads, progress))

    def any_hit(
        self,
        origins: ArrayLike,
        directions: ArrayLike,
        *,
        start: float = 0,
        end: float = math.inf,
        threads: int = 0,
        progress: Progress = None,
    ) -> Array:
        """Whether each ray meets a face, which is quicker to find."""
        from ._arrays import spread_rays

        return self._any_hit(*spread_rays(origins, directions), start, end, threads, progress)
