#pragma once

#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/status.h>

#include <functional>
#include <string>
#include <string_view>
#include <vector>

namespace arris::io {

/// Gathers what a format cannot hold, for one warning.
class Losses {
 public:
  /// Adds a plural noun such as "animations", unless it is there.
  void add(std::string_view what);

  /// Adds, in words such as "UVs" or "skin weights", each of the mesh's attributes that `is_held`
  /// denies. Passes over working data, such as displacement normals.
  void add_attributes(const Mesh& mesh,
                      const std::function<bool(Element, const AttributeColumn&)>& is_held);

  /// Warns "STL cannot hold: UVs, materials", if anything was added.
  void warn(std::string_view format, Report& report) const;

 private:
  std::vector<std::string> lost_;
};

/// Warns if narrowing the mesh's positions to `float` would visibly move them, as it does far from
/// the origin. Fails if a coordinate is beyond the range of `float`.
absl::Status check_float_positions(const Mesh& mesh, Report& report);

}  // namespace arris::io
