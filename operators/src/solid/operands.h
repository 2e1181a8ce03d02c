#pragma once

#include <arris/mesh.h>
#include <arris/status.h>

#include <vector>

#include "solid/soup.h"

namespace arris::solid {

/// Some meshes, seen as one soup. They must outlive it, unchanged.
struct Operands {
  /// One triangle of a face.
  struct Source {
    std::uint32_t operand;
    std::array<CornerIndex, 3> corners;
  };

  /// Fails on a position that is not finite, or too large to multiply.
  static absl::StatusOr<Operands> of(std::vector<const Mesh*> meshes, const Context& context);

  /// Points at equal positions are joined, after rounding them to floats if asked. Each mesh's
  /// point slots follow the last one's.
  [[nodiscard]] Soup soup(bool in_floats = false);

  [[nodiscard]] std::uint32_t slot_of(const Source& source, std::size_t corner) const {
    return first_slots[source.operand] +
           meshes[source.operand]->raw().point(source.corners[corner]).value;
  }

  [[nodiscard]] std::array<Vec3, 3> corners_of(std::uint32_t source) const {
    const RawMesh raw = meshes[sources[source].operand]->raw();
    const auto [a, b, c] = sources[source].corners;
    return {raw.position(a), raw.position(b), raw.position(c)};
  }

  std::vector<const Mesh*> meshes;
  std::vector<std::uint32_t> first_slots;
  Array<Source> sources;
  /// Per slot, its point in the last soup.
  Array<std::uint32_t> joined;
};

}  // namespace arris::solid
