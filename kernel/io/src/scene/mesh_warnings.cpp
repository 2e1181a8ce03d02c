#include <arris/detail/mesh_warnings.h>

#include <utility>

namespace arris::detail {
namespace {

std::string name_or_number(const Asset& asset, std::size_t position) {
  const std::string& name = asset.meshes[position].name;
  return name.empty() ? std::to_string(position) : "'" + name + "'";
}

}  // namespace

std::string mesh_label(const Asset& asset, std::size_t position) {
  return "mesh " + name_or_number(asset, position);
}

void MeshWarnings::take_from(Report& report, std::size_t mesh) {
  for (const std::string& warning : std::exchange(report.warnings, {})) {
    std::vector<std::size_t>& meshes = meshes_of_[warning];
    if (meshes.empty()) {
      in_order_.push_back(warning);
    }
    meshes.push_back(mesh);
  }
}

void MeshWarnings::add_to(Report& report) const {
  for (const std::string& warning : in_order_) {
    const std::vector<std::size_t>& meshes = meshes_of_.at(warning);
    std::string text = meshes.size() == 1 ? "mesh" : "meshes";
    for (const std::size_t mesh : meshes) {
      text.append(mesh == meshes.front() ? " " : ", ").append(name_or_number(asset_, mesh));
    }
    report.warnings.push_back(text.append(": ").append(warning));
  }
}

}  // namespace arris::detail
