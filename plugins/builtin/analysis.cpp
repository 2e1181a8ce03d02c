// The operators that set attributes from a measure, or from another mesh.

#include <absl/strings/ascii.h>
#include <absl/strings/str_split.h>
#include <arris/operators/curvature.h>
#include <arris/operators/geodesic.h>
#include <arris/operators/select.h>
#include <arris/operators/transfer.h>
#include <arris/plugin.h>

namespace arris {
namespace {

void add_curvature(Registry& registry) {
  registry.add("curvature", "Measure how the surface curves", curvature)
      .changes(Change::attributes)
      .details(
          "It writes the point attributes mean_curvature and gaussian_curvature, which select can "
          "weigh by and view can show.");
}

void add_geodesic(Registry& registry) {
  registry.add("geodesic", "Measure distance along the surface", geodesic)
      .vector("from", &GeodesicOptions::from,
              "From the point nearest to this, and not from the selection")
      .selection(&GeodesicOptions::selection)
      .changes(Change::attributes)
      .details(
          "It writes the point attribute geodesic, which is -1 where the surface does not lead.")
      .example("from=0,1,0");
}

struct TransferStep {
  std::shared_ptr<const Mesh> from;
  std::string attributes;

  [[nodiscard]] std::vector<std::string> names() const {
    std::vector<std::string> all =
        absl::StrSplit(absl::AsciiStrToLower(attributes), ',', absl::SkipWhitespace());
    std::ranges::for_each(all, [](std::string& name) { absl::StripAsciiWhitespace(&name); });
    return all;
  }
  [[nodiscard]] bool takes_materials() const {
    const std::vector<std::string> all = names();
    return all.empty() || std::ranges::any_of(all, [](const std::string& name) {
             return name == "material" || name == "group" || name == "object";
           });
  }
};

absl::StatusOr<Report> transfer_step(Mesh& mesh, const TransferStep& step, const Context& context) {
  return transfer(mesh, {step.from, step.names()}, context);
}

void add_transfer(Registry& registry) {
  registry.add("transfer", "Take attributes from the nearest place on another mesh", transfer_step)
      .mesh("from", &TransferStep::from, "The mesh that has them")
      .required()
      .with_materials([](const TransferStep& step) { return step.takes_materials(); })
      .placed()
      .text("attributes", &TransferStep::attributes,
            "Their names, such as uv,color; all by default")
      .changes(Change::normals | Change::uvs | Change::attributes)
      .manages_shading()
      .in_scene_space()
      .details(
          "No face straddles a seam. Materials come with their textures. A skin comes only to a "
          "mesh that has one, or when joints is named, and both must number their joints alike.")
      .example("from=icosphere")
      .example("from=cube:attributes=normal");
}

}  // namespace
}  // namespace arris

ARRIS_PLUGIN(registry) {
  arris::add_curvature(registry);
  arris::add_geodesic(registry);
  arris::add_transfer(registry);
}
