#pragma once

#include <absl/container/flat_hash_set.h>
#include <arris/mesh.h>

#include <array>
#include <cstdint>
#include <utility>

#include "edge_traits.h"

namespace arris::remodel {

enum class Role : std::uint8_t {
  free,    ///< On no line.
  line,    ///< Between two edges of one line.
  pinned,  ///< Where lines end or meet, the surface branches or pinches, or a dart opens.
};

/// The lines of edges that an operator must keep. They are held by points, whose indices outlast
/// the edits round them, so the operator only reports its own splits and collapses.
class FeatureLines {
 public:
  /// The edges with any of the `kept` traits make the lines.
  FeatureLines(const Mesh& mesh, const EdgeTraits& traits, Traits kept);

  [[nodiscard]] Role role(PointIndex p) const { return roles_[p]; }
  /// The two neighbours of a `line` point.
  [[nodiscard]] const std::array<PointIndex, 2>& along(PointIndex p) const { return along_[p]; }
  /// The neighbour of a `line` point that is not `known`.
  [[nodiscard]] PointIndex beyond(PointIndex p, PointIndex known) const {
    return along_[p][along_[p][0] == known ? 1 : 0];
  }

  /// Whether a line runs directly between two points.
  [[nodiscard]] bool joins(PointIndex a, PointIndex b) const {
    return role(a) != Role::free && role(b) != Role::free && joins_features(a, b);
  }
  /// Whether every line keeps its course, and stays apart from the others, if `from` goes to `to`.
  [[nodiscard]] bool may_merge(PointIndex from, PointIndex to) const {
    return role(from) == Role::free ||
           (role(from) == Role::line && joins(from, to) && !joins(to, beyond(from, to)));
  }

  void pin(PointIndex p);
  /// Puts `before` first in `along(p)`. Merges and splits keep that order.
  void orient(PointIndex p, PointIndex before) { along_[p] = {before, beyond(p, before)}; }
  void note_merge(PointIndex from, PointIndex to);
  /// `middle` becomes free, or, where a line was split, a `line` point with `a` before it.
  void note_split(PointIndex a, PointIndex middle, PointIndex b);

 private:
  static std::pair<std::uint32_t, std::uint32_t> key(PointIndex a, PointIndex b) {
    return {std::min(a, b).value, std::max(a, b).value};
  }
  [[nodiscard]] bool joins_features(PointIndex a, PointIndex b) const;
  void relink(PointIndex p, PointIndex from, PointIndex to);

  IndexedArray<PointIndex, Role> roles_;
  IndexedArray<PointIndex, std::array<PointIndex, 2>> along_;
  absl::flat_hash_set<std::pair<std::uint32_t, std::uint32_t>> between_pins_;
};

}  // namespace arris::remodel
