#pragma once

#include <arris/io/asset.h>
#include <arris/operators/select.h>
#include <arris/report.h>

#include <optional>
#include <vector>

namespace arris::detail {

/// A selection for each of an asset's meshes.
class AssetSelection {
 public:
  /// `bounds` stands in for each mesh's own. Counts "faces_selected", and warns if there are none.
  absl::StatusOr<Report> select(Asset& asset, const SelectOptions& options,
                                const std::optional<Bounds>& bounds, const Context& context);
  /// Selects everything again. With `leaves_weights`, the corner attribute "selection" gets them
  /// first.
  void reset(Asset& asset, bool leaves_weights = false);

  /// A mesh that has been added since is selected whole.
  [[nodiscard]] const SurfaceSelection& of(std::size_t mesh) const {
    return mesh < selections_.size() ? selections_[mesh] : everything_;
  }
  [[nodiscard]] bool is_everything() const;

 private:
  std::vector<SurfaceSelection> selections_;
  SurfaceSelection everything_;
};

}  // namespace arris::detail
