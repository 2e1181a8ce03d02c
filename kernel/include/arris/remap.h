#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <cstddef>
#include <memory>
#include <span>

/// @file
/// Edits that renumber the whole mesh. Every element handle goes stale; attribute handles survive.

namespace arris {
namespace detail {
struct RemapData;
}

/// Translates handles from before a renumbering into handles for after it.
class Remap {
 public:
  /// Knows no handle.
  Remap() = default;
  explicit Remap(std::shared_ptr<const detail::RemapData> data) : data_(std::move(data)) {}

  /// Null if the element is gone. Throws `StaleHandle` if it was not live before.
  template <Element Kind>
  [[nodiscard]] ARRIS_API Handle<Kind> operator()(Handle<Kind> before) const;

  /// The faces that were left with fewer than three distinct points.
  [[nodiscard]] ARRIS_API std::size_t dropped_faces() const;

 private:
  std::shared_ptr<const detail::RemapData> data_;
};

/// Closes the gaps that removal left, keeping the elements' order and all cuts.
ARRIS_API Remap compact(Mesh& mesh);

/// Merges each point into `into[point.index().value]`, whose position and values win, and then
/// joins faces as `from_buffers` does, so earlier cuts close too. Corner values stay, and the flags
/// of merged edges are ORed. Fails unless every target is a live point that is its own target.
ARRIS_API absl::StatusOr<Remap> merge_points(Mesh& mesh, std::span<const PointIndex> into,
                                             const Context& context = {});

/// Reverses some faces, with their normals and tangent signs, and joins faces as `from_buffers`
/// does.
ARRIS_API Remap reverse_faces(Mesh& mesh, std::span<const Face> faces);

}  // namespace arris

#include <arris/detail/restore_macros.h>
