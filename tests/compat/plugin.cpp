#include <arris/io/asset.h>
#include <arris/plugin.h>

namespace {

enum class Way : std::uint8_t { up, down };

struct LiftOptions {
  arris::Length height = arris::percent(10);
  Way way = Way::up;
  bool twice = false;
  int times = 1;
  std::optional<double> limit = {};
  arris::Angle lean = arris::degrees(0);
  arris::Vec3 offset = {};
  std::vector<double> extras = {};
  std::array<double, 2> ends = {0, 1};
  std::string label = "lifted";
  std::shared_ptr<const arris::Image> mask = {};
};

absl::StatusOr<arris::Report> lift(arris::Mesh& mesh, const LiftOptions& options,
                                   const arris::Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  const double height = options.height.resolve(mesh) * options.times * (options.twice ? 2 : 1);
  for (const arris::Point point : mesh.points()) {
    mesh.position(point) +=
        options.offset + arris::Vec3{0, options.way == Way::up ? height : -height, 0};
  }
  arris::Report report;
  report.add(options.label, mesh.point_count());
  return report;
}

struct SizeOptions {
  double size = 1;
};

absl::StatusOr<arris::Mesh> shard(const SizeOptions& options, const arris::Context& /*context*/) {
  arris::Mesh mesh;
  ARRIS_TRY(add_face(mesh, {add_point(mesh, {}), add_point(mesh, {options.size, 0, 0}),
                            add_point(mesh, {0, options.size, 0})}));
  return mesh;
}

}  // namespace

ARRIS_PLUGIN(registry) {
  using arris::Change;
  using arris::Need;
  registry.add("compat-lift", "Move the mesh along y", lift)
      .length("height", &LiftOptions::height, "How far")
      .at_least(0)
      .choice("way", &LiftOptions::way, {{"up", Way::up}, {"down", Way::down}}, "Which way")
      .flag("twice", &LiftOptions::twice, "Go twice as far")
      .integer("times", &LiftOptions::times, "How often")
      .range(1, 9)
      .number("limit", &LiftOptions::limit, "Unused")
      .above(0)
      .angle("lean", &LiftOptions::lean, "Unused")
      .vector(
          "offset", [](LiftOptions& options) -> arris::Vec3& { return options.offset; }, "More")
      .list("extras", &LiftOptions::extras, "Unused")
      .list("ends", &LiftOptions::ends, "Unused")
      .text("label", &LiftOptions::label, "The count's name")
      .image("mask", &LiftOptions::mask, "Unused")
      .any_of({"height", "offset"})
      .check([](const LiftOptions& options) {
        return options.ends[0] <= options.ends[1]
                   ? absl::OkStatus()
                   : absl::InvalidArgumentError("the ends are swapped");
      })
      .needs(Need::uvs | Need::unblended_uvs,
             [](const LiftOptions& options) { return options.mask != nullptr; })
      .changes(Change::positions)
      .manages_shading()
      .old_normals(arris::OldNormals::ignored)
      .details("Every point moves alike.")
      .example("height=1:way=down");

  arris::Declaration<SizeOptions> shape = registry.add("compat-shard", "A triangle", shard);
  shape.length("size", &SizeOptions::size, "Its legs").required();

  registry
      .add("compat-paint", "Add a material",
           [](arris::Asset& asset, const SizeOptions&, arris::Context&) {
             asset.materials.push_back({.name = "paint"});
             return absl::OkStatus();
           })
      .needs(Need::triangles | Need::normals | Need::displacement_normals | Need::closed)
      .changes(Change::topology | Change::borders | Change::normals | Change::uvs |
               Change::attributes);
}
