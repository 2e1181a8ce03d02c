#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <arris/io/flatten.h>
#include <arris/operators/subdivide.h>
#include <arris/parallel.h>
#include <arris/surface_bounds.h>
#include <arris/surface_search.h>
#include <arris/view/picture.h>

#include "commands.h"
#include "json.h"
#include "request.h"

namespace arris::cli {
namespace {

constexpr AttributeKey<Point, float> kDistance{"distance"};

std::string text_of(const Difference& difference) {
  const auto amount = [&](double distance) {
    return absl::StrFormat("%.4g (%.3g %%)", distance,
                           difference.diagonal > 0 ? 100 * distance / difference.diagonal : 0);
  };
  std::string text;
  for (std::size_t n = 0; n < 2; ++n) {
    const SurfaceDistance& way = difference.ways[n];
    absl::StrAppendFormat(&text, "%s to %s\n  largest %s, at (%.6g, %.6g, %.6g)\n  RMS     %s\n",
                          printable(difference.files[n]), printable(difference.files[1 - n]),
                          amount(way.largest), way.furthest.x, way.furthest.y, way.furthest.z,
                          amount(way.rms));
  }
  return text + absl::StrFormat("Percentages are of the first one's diagonal, %.6g.\n",
                                difference.diagonal);
}

/// A finer copy, since a picture has the distance only at the points.
absl::StatusOr<Mesh> painted_with_distance(Mesh mesh, const Mesh& other, const Context& context) {
  for (const Element kind : {Element::point, Element::corner, Element::face}) {
    mesh.attributes(kind).remove(kDistance.name);
  }
  ARRIS_TRY(subdivide(mesh, {.max_edge = percent(0.5)}, context));
  const SurfaceSearch search(other);
  const auto distances = mesh.raw_values(mesh.add_attribute(kDistance));
  parallel_for_each<PointIndex>(context, mesh.raw(), [&](PointIndex p) {
    distances[p] = static_cast<float>(search.nearest(mesh.raw().position(p)).distance);
  });
  return mesh;
}

absl::Status draw_difference(const Difference& difference, const std::array<Mesh, 2>& meshes,
                             const std::string& output, const Context& context) {
  std::array<Mesh, 2> painted;
  std::vector<Panel> panels;
  for (std::size_t n = 0; n < 2; ++n) {
    ARRIS_ASSIGN(painted[n], painted_with_distance(meshes[n], meshes[1 - n], context));
    Panel& panel =
        panels.emplace_back(painted[n], as_path(difference.files[n]).filename().string());
    panel.marks.push_back({difference.ways[n].furthest, {.label = "largest"}});
  }
  return write_picture(panels, as_path(output),
                       {.show = {Mode::of_attribute(std::string(kDistance.name))}}, context);
}

}  // namespace

absl::Status diff_command(const DiffArguments& arguments, const Session& session) {
  const bool draws = !arguments.output.empty();
  if (draws && !absl::AsciiStrToLower(arguments.output).ends_with(".png")) {
    return wrong_usage("-o takes a .png file, not " + arguments.output);
  }
  ARRIS_TRY(draws ? check_folder_of(as_path(arguments.output)) : absl::OkStatus());
  Difference difference{{arguments.first, arguments.second}};
  std::array<Mesh, 2> meshes;
  for (std::size_t n = 0; n < 2; ++n) {
    ARRIS_ASSIGN(Asset asset, session.read(as_path(difference.files[n])));
    ARRIS_TRY(draws ? check_spares(as_path(arguments.output), asset.sources) : absl::OkStatus());
    ARRIS_ASSIGN(asset, flatten(std::move(asset), nullptr, session.context));
    meshes[n] = std::move(asset.meshes.front().mesh);
    if (meshes[n].face_count() == 0) {
      return absl::FailedPreconditionError(difference.files[n] + " has no faces to measure to");
    }
  }
  difference.diagonal = surface_bounds(meshes[0]).diagonal();
  for (std::size_t n = 0; n < 2; ++n) {
    ARRIS_ASSIGN(difference.ways[n],
                 surface_distance(meshes[n], meshes[1 - n], {}, session.context));
  }
  if (draws) {
    ARRIS_TRY(draw_difference(difference, meshes, arguments.output, session.context));
  }
  session.console.print(arguments.json ? to_json(difference) : text_of(difference));
  return absl::OkStatus();
}

}  // namespace arris::cli
