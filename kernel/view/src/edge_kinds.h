#pragma once

#include <arris/mates.h>
#include <arris/mesh.h>

#include <array>
#include <string_view>

namespace arris::view {

struct EdgeKind {
  std::string_view name;
  Vec3f color;
};

inline constexpr std::array<EdgeKind, 4> kEdgeKinds = {{{"open", {1, 0.2F, 0.2F}},
                                                        {"cut", {1, 0.75F, 0}},
                                                        {"seam", {0.1F, 0.8F, 0.25F}},
                                                        {"sharp", {0.1F, 0.5F, 1}}}};

/// Tells which of `kEdgeKinds` an edge is of.
class EdgeClassifier {
 public:
  explicit EdgeClassifier(const Mesh& mesh)
      : raw_(mesh.raw()),
        mates_(mesh, MateTable::Scope::borders),
        uvs_(mesh.raw_values(attributes::kUv)),
        sharp_(mesh.raw_values(attributes::kSharp)) {}

  [[nodiscard]] const MateTable& mates() const { return mates_; }

  [[nodiscard]] std::array<bool, kEdgeKinds.size()> kinds_of(EdgeIndex edge) const {
    const bool is_open = mates_.is_open(edge);
    const HalfEdgeIndex side = half_edge_of(edge, raw_.is_border(half_edge_of(edge)) ? 1 : 0);
    return {is_open, !is_open && raw_.is_border(edge), mates_.across(side) && ends_island(side),
            !sharp_.empty() && sharp_[edge]};
  }

  /// Whether the UVs of this side's face do not go on across its edge.
  [[nodiscard]] bool ends_island(HalfEdgeIndex side) const {
    const HalfEdgeIndex other = mates_.across(side);
    return !other || (!uvs_.empty() && (uvs_[side] != uvs_[raw_.next(other)] ||
                                        uvs_[other] != uvs_[raw_.next(side)]));
  }

 private:
  RawMesh raw_;
  MateTable mates_;
  Column<CornerIndex, const Vec2f> uvs_;
  Column<EdgeIndex, const bool> sharp_;
};

}  // namespace arris::view
