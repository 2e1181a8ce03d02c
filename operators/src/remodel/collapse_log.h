#pragma once

#include <mutex>

#include "remodel/collapse_costs.h"

namespace arris::remodel {

/// The collapses made in a table, each known by the node that it removed. At the end they are
/// played on the mesh's attributes. Until then, a log that is `undoable` can take any of them back.
class CollapseLog {
 public:
  struct Entry {
    /// The node that stayed; `kNothing` once it is undone.
    std::uint32_t to;
    /// The share of that node in the values.
    float t;
  };
  /// Each pair is a wedge that went, and its heir.
  using Wedges = CollapseCosts::WedgePairs;

  CollapseLog(TriangleTable& table, bool undoable);

  /// Makes a collapse. `corners` are all those round the edge's ends, and `lane` is a block that
  /// holds their triangles' nodes, or any on a single thread.
  void collapse(std::uint32_t side, std::uint32_t from, Entry entry, const Wedges& wedges,
                Vec3 position, std::span<const std::uint32_t> corners, std::size_t lane);
  /// No node may take part in two collapses between two calls.
  void end_sweep();

  /// The latest collapse that moved or removed a triangle, or `kNothing`.
  [[nodiscard]] std::uint32_t last_change(std::uint32_t triangle) const {
    return last_changes_[triangle];
  }
  /// The triangle itself if it remains, and else one that has taken over near where it was.
  [[nodiscard]] std::uint32_t heir_of(std::uint32_t triangle) const;
  /// Also undoes the later ones that rest on it, and lists the triangles that change.
  void undo(std::uint32_t collapse, std::vector<std::uint32_t>& changed);

  /// Gives the mesh the table's triangles, and the values that the collapses have blended.
  void write_to(Mesh& mesh, const Context& context);

 private:
  struct SavedCorner {
    std::uint32_t corner;
    std::uint32_t node;
    std::uint32_t wedge;
    std::uint32_t last_change;
  };
  struct Saved {
    Vec3 position;
    std::uint32_t side;
    std::uint32_t lane;
    std::uint32_t first;
    std::uint32_t count;
    /// For the two sides beyond each triangle that went.
    std::array<std::uint32_t, 4> donors;
    std::array<std::uint8_t, 2> weights;
  };
  struct Lane {
    std::vector<std::uint32_t> made;
    std::vector<std::pair<std::uint32_t, Wedges>> on_seams;
    Array<SavedCorner> saved;
  };

  void save(std::uint32_t side, std::uint32_t from, std::span<const std::uint32_t> corners,
            std::size_t lane);
  void remove_triangle(std::uint32_t side);
  /// The side whose edge values this one has, which is itself unless it has gained bits.
  [[nodiscard]] std::uint32_t donor_of(std::uint32_t side);
  void set_donor(std::uint32_t side, std::uint32_t donor);
  void restore(std::uint32_t collapse);
  [[nodiscard]] std::span<const SavedCorner> corners_of(std::uint32_t collapse) const;
  /// As they are away from seams, where each node's one wedge has its number.
  [[nodiscard]] Wedges plain_wedges(std::uint32_t collapse) const {
    return {{{collapse, entries_[collapse].to}, {kNothing, kNothing}}};
  }
  [[nodiscard]] Wedges wedges_of(std::uint32_t collapse) const;
  void blend_values(Mesh& mesh, const Context& context);

  TriangleTable& table_;
  Array<Entry> entries_;
  /// For the collapses whose wedges are not plain.
  absl::flat_hash_map<std::uint32_t, Wedges> on_seams_;
  Array<std::uint32_t> order_;
  std::vector<Lane> lanes_;
  Array<Saved> saved_;
  Array<std::uint32_t> last_changes_;
  /// Few sides have a donor, so all lanes share one map.
  absl::flat_hash_map<std::uint32_t, std::uint32_t> donors_;
  std::mutex donors_mutex_;
};

}  // namespace arris::remodel
