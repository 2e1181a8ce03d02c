#pragma once

#include <optional>
#include "remodel/collapse_log.h"
#include "remodel/ring_prisms.h"
#include "remodel/surface_cover.h"

namespace arris::remodel {

/// Keeps a table within a distance of what it was, both ways. While edges collapse, each triangle
/// answers for some of the original's points, which is cheap and nearly enough. At the end the
/// whole of both surfaces is checked, and the collapses that went too far are undone.
class ErrorBound {
 public:
  /// One for each thread.
  struct Scratch {
    /// Samples, each with its new triangle.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> handed;
    RingPrisms prisms;
    std::optional<SurfaceCover> cover;
  };

  ErrorBound(const TriangleTable& table, double limit);

  /// Passes the samples of a ring, and of the triangles on these sides, to the ring with its new
  /// tip. If one would be too far, it fails and changes nothing.
  bool hand_on(std::span<const RingTriangle> ring, std::array<std::uint32_t, 2> sides, Vec3 tip,
               bool checks_tip, Scratch& scratch);

  void enforce(CollapseLog& log, const Context& context) const;

 private:
  const TriangleTable& table_;
  LinkedTriangles source_;
  double limit_;
  /// A node of the source, in the list of the triangle that answers for it.
  struct Sample {
    Vec3 position;
    std::uint32_t next;
  };
  Array<std::uint32_t> first_sample_;
  Array<Sample> samples_;
};

}  // namespace arris::remodel
