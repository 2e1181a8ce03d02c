#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

#include <memory>
#include <string>
#include <vector>

namespace arris {

struct TransferOptions {
  /// It must be given.
  std::shared_ptr<const Mesh> from = {};
  /// Names, in any letter case. "joints" or "weights" stands for the whole skin.
  /// Empty is all, but for the skin where the mesh has none.
  std::vector<std::string> attributes = {};
};

/// Gives any mesh the attributes of another, by `resample_attributes` of `<arris/resample.h>`. The
/// skin comes from the nearest faces that have one, and its joint numbers are taken as they are.
/// Handles of elements stay live. Counts "attributes".
ARRIS_API absl::StatusOr<Report> transfer(Mesh& mesh, const TransferOptions& options,
                                          const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
