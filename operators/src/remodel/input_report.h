#pragma once

#include <absl/strings/str_cat.h>
#include <arris/mesh.h>
#include <arris/report.h>

#include "unwelded.h"

namespace arris::remodel {

/// A report that warns if the mesh is in loose pieces, whose borders an operator treats apart.
inline Report report_on_input(const Mesh& mesh) {
  Report report;
  if (const std::size_t unwelded = detail::count_unwelded_points(mesh.raw()); unwelded > 0) {
    report.warn(absl::StrCat(unwelded, " points coincide with others but are not welded to them, ",
                             "so seams count as open borders: weld first"));
  }
  return report;
}

}  // namespace arris::remodel
