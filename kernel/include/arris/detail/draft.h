#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace arris::detail {

/// Not API: half-edge links that keep no invariant, for `CgalEditor`. No slot is used twice.
struct Draft {
  struct Side {
    HalfEdgeIndex next;
    HalfEdgeIndex prev;
    VertexIndex target;
    FaceIndex face;
  };

  std::vector<Side> sides;
  std::vector<HalfEdgeIndex> into_vertex;
  std::vector<HalfEdgeIndex> round_face;
  std::vector<bool> removed_vertices;
  std::vector<bool> removed_edges;
  std::vector<bool> removed_faces;
  bool is_relinked = false;

  Mesh* mesh = nullptr;
  std::uint64_t revision = 0;
  /// `mesh` as it was, sewn and compact: its slots are the draft's first ones.
  Mesh original;
  /// For each of the first vertices, its point in `mesh`.
  std::vector<Point> points;
  std::vector<bool> cut_edges;

  [[nodiscard]] const Side& read(HalfEdgeIndex h) const { return sides.at(h.value); }
  Side& write(HalfEdgeIndex h) {
    is_relinked = true;
    return sides.at(h.value);
  }
  std::uint32_t add(std::vector<bool>& removed) {
    is_relinked = true;
    removed.push_back(false);
    return static_cast<std::uint32_t>(removed.size() - 1);
  }
  void remove(std::vector<bool>& removed, std::uint32_t slot) {
    is_relinked = true;
    removed.at(slot) = true;
  }

  ARRIS_API void load(Mesh& from);
  /// Takes a position for each vertex slot.
  ARRIS_API absl::Status store(std::span<const Vec3> positions, const Mesh& values);
};

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
