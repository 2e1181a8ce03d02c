#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/measure.h>
#include <arris/mesh.h>

#include <array>
#include <cstdint>
#include <functional>
#include <limits>
#include <memory>
#include <span>
#include <vector>

namespace arris {
namespace detail {
struct SurfaceTree;
}

/// A place on a mesh's surface, in the raw tier.
struct SurfacePoint {
  /// Null if nothing was found.
  FaceIndex face = {};
  /// Three of the face's corners with their shares, ready for `AttributeTable::blend`.
  std::array<WeightedRow, 3> corners = {};
  Vec3 position = {};
  double distance = std::numeric_limits<double>::infinity();
};

/// Answers questions about a mesh's faces, as they were when it was made: it keeps a copy of their
/// triangles in a tree of boxes. Threads may search at once, and copies share the tree.
class SurfaceSearch {
 public:
  /// Lengths along it are in the mesh's units, however long `direction` is.
  struct Ray {
    Vec3 origin = {};
    Vec3 direction = {};
    /// Only hits from `start` to `end` count. To leave a surface, start a little above 0.
    double start = 0;
    double end = Bounds::kInfinity;
  };

  ARRIS_API explicit SurfaceSearch(const Mesh& mesh);
  /// Over these live faces alone.
  ARRIS_API SurfaceSearch(const Mesh& mesh, std::span<const FaceIndex> faces);

  /// Looks only at the faces that `allows` is true for, if that is given, and only for places
  /// nearer than `within`. Where few faces are allowed, that limit keeps the search short.
  [[nodiscard]] ARRIS_API SurfacePoint nearest(Vec3 to,
                                               const std::function<bool(FaceIndex)>& allows = {},
                                               double within = Bounds::kInfinity) const;

  /// Hits fronts and backs alike. No ray slips between faces that share their points' positions
  /// (Woop, Benthin and Wald, 2013). One with no direction hits nothing.
  [[nodiscard]] ARRIS_API SurfacePoint
  first_hit(const Ray& ray, const std::function<bool(FaceIndex)>& allows = {}) const;
  /// Whether there is a hit, which is quicker to find than the first.
  [[nodiscard]] ARRIS_API bool any_hit(const Ray& ray,
                                       const std::function<bool(FaceIndex)>& allows = {}) const;

  /// The faces that reach into a box or touch it, in order.
  [[nodiscard]] ARRIS_API std::vector<FaceIndex> overlapping(const Bounds& box) const;

  /// 1 inside a closed surface and 0 outside; near a hole it passes smoothly from one to the other.
  /// It is good to about 0.02 (Barill and others, 2018).
  [[nodiscard]] ARRIS_API double winding_number(Vec3 at) const;
  /// Negative where the winding number is above a half.
  [[nodiscard]] ARRIS_API double signed_distance(Vec3 to) const;

  /// Catches up with the mesh that it was made from. Where only points have moved, that is several
  /// times quicker than making it again; after an edit of topology it is made anew, over all faces.
  ARRIS_API void refit(const Mesh& mesh);

 private:
  [[nodiscard]] ARRIS_API const detail::SurfaceTree& tree() const;

  std::shared_ptr<const detail::SurfaceTree> tree_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
