#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/io/asset.h>
#include <arris/report.h>

#include <map>
#include <string>
#include <vector>

namespace arris::detail {

/// Such as "mesh 'door'", or "mesh 3" if it has no name.
ARRIS_API std::string mesh_label(const Asset& asset, std::size_t position);

/// Puts the meshes' names before their warnings, and says once what holds for several.
class MeshWarnings {
 public:
  explicit MeshWarnings(const Asset& asset) : asset_(asset) {}

  ARRIS_API void take_from(Report& report, std::size_t mesh);
  ARRIS_API void add_to(Report& report) const;

 private:
  const Asset& asset_;
  std::vector<std::string> in_order_;
  std::map<std::string, std::vector<std::size_t>> meshes_of_;
};

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
