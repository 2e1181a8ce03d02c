#pragma once

#include <arris/report.h>
#include <arris/view/defects.h>

#include <algorithm>
#include <vector>

namespace arris::cli {

struct MeshFinding : Finding {
  /// A position in the asset's meshes.
  std::size_t mesh = 0;
};

/// What `arris check` found in a file.
struct Checkup {
  /// A count for every kind of defect, and for the faces that reading dropped.
  Report faults;
  std::vector<MeshFinding> findings;

  [[nodiscard]] bool is_clean() const {
    return std::ranges::all_of(faults.counts,
                               [](const Report::Count& count) { return count.value == 0; });
  }
};

}  // namespace arris::cli
