#pragma once

#include <arris/io/asset.h>
#include <arris/segment_search.h>

#include <vector>

#include "scene_space.h"

namespace arris::detail {

/// Keeps the open borders that meshes have in common together over one step, in scene space. Such a
/// border moves by the mean of what its sides do. It stays where it is if one side does, or if it
/// belongs to a mesh that is placed several times.
class SharedBorders {
 public:
  /// Finds them, and sets `attributes::kHeld` on their points.
  SharedBorders(Asset& asset, const SceneSpace& scene, double diagonal);

  void close(Asset& asset) const;

 private:
  /// The shared edges of one mesh.
  struct Side {
    std::size_t mesh;
    SegmentSearch edges;
    std::vector<bool> is_pinned;
    /// Whether the shading runs on smoothly over it.
    std::vector<bool> is_smooth;
  };
  struct Member;

  [[nodiscard]] std::vector<Member> list_members(const Asset& asset) const;
  void match_points(Asset& asset, std::vector<Member>& members) const;
  static void settle(Asset& asset, const std::vector<const Member*>& group);

  double tolerance_;
  std::vector<Side> sides_;
};

}  // namespace arris::detail
