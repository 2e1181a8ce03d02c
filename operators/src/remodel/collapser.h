#pragma once

#include <optional>

#include <arris/status.h>
#include "remodel/collapse_log.h"
#include "remodel/error_bound.h"

namespace arris::remodel {

/// Collapses the edges of one mesh in sweeps. Each sweep takes the cheapest edges that share no
/// node, block by block in parallel, and then prices the edges round what has moved.
class Collapser {
 public:
  struct Offer {
    float cost;
    std::uint32_t side;
  };

  /// With a finite `limits.error`, the two surfaces end no further apart than that.
  Collapser(TriangleTable table, const ValueChannels& channels, CollapseCosts::Limits limits,
            const Context& context);
  Collapser(const Collapser&) = delete;
  Collapser& operator=(const Collapser&) = delete;

  /// Backs count too.
  [[nodiscard]] std::size_t face_count() const { return faces_; }
  /// That one collapse removes.
  [[nodiscard]] std::size_t most_faces_each() const { return most_faces_each_; }

  /// Adds the costs round one triangle in each `step`.
  void sample_costs(std::size_t step, std::vector<float>& costs) const;
  /// Picks the edges that cost up to a threshold for the next sweep, and returns how many. None
  /// takes more than `spare` faces.
  std::size_t pick(float threshold, std::size_t spare, const Context& context);
  void list_picked_costs(std::vector<float>& costs) const;
  /// Of those that cost just the threshold, it takes only `ties`, which it counts down.
  void sweep(float threshold, std::size_t& ties, const Context& context);

  void finish(Mesh& mesh, const Context& context);

 private:
  struct Block {
    Array<std::uint32_t> triangles;
    Array<Offer> offers;
    std::vector<Offer> deferred;
    std::vector<std::uint32_t> moved;
    /// Other nodes, whose edges need new prices at the end of the sweep.
    std::vector<std::uint32_t> stale;
    std::size_t faces_removed = 0;
  };
  class Attempt;

  static constexpr std::uint8_t kMoved = 1;
  static constexpr std::uint8_t kStale = 2;
  static constexpr std::uint8_t kJustMoved = 8;
  /// One of its edges was refused, and a change beside it may lift that.
  static constexpr std::uint8_t kRefused = 4;

  void price(std::uint32_t side);
  void price_round(std::uint32_t node, std::uint8_t mark);
  void fetch_round(std::span<const Offer> offers) const;

  TriangleTable table_;
  CollapseCosts costs_;
  CollapseLog log_;
  std::optional<ErrorBound> bound_;
  /// Of an edge's two sides, the lower has its cost.
  PerCorner<float> prices_;
  Array<std::uint8_t> states_;
  std::vector<Block> blocks_;
  std::size_t faces_ = 0;
  std::size_t most_faces_each_ = 0;
};

/// Sweeps all of them by one rising threshold, until they have `target` faces or nothing is left to
/// collapse.
absl::Status collapse_down_to(std::span<Collapser* const> meshes, std::size_t target,
                              const Context& context);

}  // namespace arris::remodel
