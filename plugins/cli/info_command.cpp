#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>

#include <arris/operators/pack_uv.h>

#include <array>
#include <cmath>

#include "commands.h"
#include "json.h"
#include "summary.h"

namespace arris::cli {
namespace {

MeshSummary summarize(const NamedMesh& named, const Transform& placement) {
  constexpr std::array kTypeNames = {"flag",  "int32", "uint32", "float32", "float64",
                                     "vec2f", "vec3f", "vec4f",  "vec3",    "joints"};
  static_assert(kTypeNames.size() == static_cast<std::size_t>(ValueType::joints) + 1);
  const Mesh& mesh = named.mesh;
  Figures figures{mesh.point_count(), mesh.vertex_count(), topology(mesh), bounds(mesh),
                  area(mesh)};
  if (figures.topology.open_edges == 0 && figures.topology.misoriented_edges == 0) {
    figures.volume = volume(mesh);
  }
  for (std::uint32_t set = 0; set <= PackUvOptions::kLastSet; ++set) {
    if (!raw_uvs(mesh, set).empty()) {
      figures.uvs[set] = measure_uvs(mesh, set, placement);
    }
  }
  MeshSummary summary{named.name, figures, {}};
  for (const Element element : kAllElements) {
    for (const AttributeColumn& column : mesh.attributes(element).columns()) {
      summary.attributes.push_back({std::string(name_of(element)), column.name(),
                                    kTypeNames[static_cast<std::size_t>(column.type())]});
    }
  }
  return summary;
}

void add(Figures& total, const Figures& part) {
  total.points += part.points;
  total.vertices += part.vertices;
  total.area += part.area;
  for (const auto& [set, own] : part.uvs) {
    UvFigures& sum = total.uvs[set];
    const double coverage = sum.coverage + own.coverage;
    const double share = coverage > 0 ? own.coverage / coverage : 1;
    sum = {sum.charts + own.charts, sum.seam_length + own.seam_length,
           std::sqrt(std::lerp(sum.stretch * sum.stretch, own.stretch * own.stretch, share)),
           coverage};
  }
  total.volume =
      total.volume && part.volume ? std::optional(*total.volume + *part.volume) : std::nullopt;
  for (const auto count :
       {&Topology::points, &Topology::edges, &Topology::faces, &Topology::triangles,
        &Topology::open_edges, &Topology::non_manifold_edges, &Topology::misoriented_edges,
        &Topology::pinched_points}) {
    total.topology.*count += part.topology.*count;
  }
}

AssetSummary summarize(const Asset& asset) {
  AssetSummary summary{.total = {.volume = 0}, .meshes = {}};
  std::vector<Instance> instances = asset.instances;
  std::vector<Transform> placements(asset.meshes.size());
  for (std::size_t n = instances.size(); n-- > 0;) {
    placements[instances[n].mesh] = instances[n].transform;
  }
  for (const NamedMesh& named : asset.meshes) {
    if (asset.instances.empty()) {
      instances.push_back({.mesh = summary.meshes.size()});
    }
    add(summary.total,
        summary.meshes.emplace_back(summarize(named, placements[summary.meshes.size()])).figures);
  }
  for (const Instance& instance : instances) {
    const RawMesh raw = asset.meshes[instance.mesh].mesh.raw();
    for (const PointIndex point : raw.points()) {
      summary.total.bounds.add(instance.transform.map_position(raw.position(point)));
    }
  }
  return summary;
}

std::string row(const std::string& label, const std::string& value) {
  return value.empty() ? "" : absl::StrFormat("  %-11s %s\n", label, printable(value));
}

std::string text_of(Vec3 v) { return absl::StrFormat("(%.9g, %.9g, %.9g)", v.x, v.y, v.z); }

std::string text_of(const Figures& figures) {
  const Topology& surface = figures.topology;
  std::string text =
      row("points", std::to_string(figures.points)) +
      row("vertices", std::to_string(figures.vertices)) +
      row("edges", absl::StrFormat("%d (%d open, %d non-manifold)", surface.edges,
                                   surface.open_edges, surface.non_manifold_edges)) +
      row("faces", absl::StrFormat("%d (%s)", surface.faces,
                                   counted(surface.triangles, "triangle", "triangles")));
  if (!figures.bounds.empty()) {
    text += row("bounds", text_of(figures.bounds.min) + " to " + text_of(figures.bounds.max));
    text += row("diagonal", absl::StrFormat("%.6g", figures.bounds.diagonal()));
  }
  text += row("area", absl::StrFormat("%.6g", figures.area));
  text += row("volume", figures.volume ? absl::StrFormat("%.6g", *figures.volume) : "");
  for (const auto& [set, uv] : figures.uvs) {
    text +=
        row(uv_set_name(set), absl::StrFormat("%s, stretch %.4g, coverage %.1f%%, seams %.4g long",
                                              counted(uv.charts, "chart", "charts"), uv.stretch,
                                              100 * uv.coverage, uv.seam_length));
  }
  return text;
}

std::string text_of(const std::vector<AttributeSummary>& attributes) {
  return absl::StrJoin(attributes, ", ", [](std::string* out, const AttributeSummary& attribute) {
    absl::StrAppendFormat(out, "%s (%s)", attribute.name, attribute.element);
  });
}

std::string text_of(const std::string& file, const Asset& asset, const AssetSummary& summary) {
  const auto name_or_mark = [](const std::string& name) {
    return name.empty() ? "(unnamed)" : name;
  };
  std::string text = printable(file) + '\n' + text_of(summary.total);
  if (summary.meshes.size() == 1) {
    text += row("attributes", text_of(summary.meshes.front().attributes));
  }
  text += row("instances", asset.instances.empty() ? "" : std::to_string(asset.instances.size()));
  text += row("materials",
              absl::StrJoin(asset.materials, ", ", [&](std::string* out, const Material& material) {
                *out += name_or_mark(material.name);
              }));
  text += row("textures",
              absl::StrJoin(asset.textures, ", ", [&](std::string* out, const Texture& texture) {
                *out += name_or_mark(texture.file.empty() ? texture.name
                                                          : texture.file.filename().string());
              }));
  text += row("animations", absl::StrJoin(summary.animations, ", ",
                                          [&](std::string* out, const AnimationInfo& animation) {
                                            *out += name_or_mark(animation.name);
                                          }));
  text +=
      row("levels", summary.levels == 0 ? ""
                                        : std::to_string(summary.levels) +
                                              " below the finest, whose meshes are counted too");
  text += row("groups", absl::StrJoin(asset.groups, ", "));
  text += row("objects", absl::StrJoin(asset.objects, ", "));
  for (std::size_t i = 0; summary.meshes.size() > 1 && i < summary.meshes.size(); ++i) {
    const MeshSummary& mesh = summary.meshes[i];
    text += row("mesh " + std::to_string(i),
                absl::StrFormat("%s: %s, %s%s%s", name_or_mark(mesh.name),
                                counted(mesh.figures.points, "point", "points"),
                                counted(mesh.figures.topology.faces, "face", "faces"),
                                mesh.attributes.empty() ? "" : "; ", text_of(mesh.attributes)));
  }
  return text;
}

}  // namespace

absl::Status info_command(const InfoArguments& arguments, const Session& session) {
  ARRIS_ASSIGN(const Asset asset, session.read(as_path(arguments.file)));
  AssetSummary summary = summarize(asset);
  // Faults in these parts of a file must not hide the rest.
  summary.animations = list_animations(asset).value_or(summary.animations);
  summary.levels = count_levels(asset).value_or(0);
  ARRIS_TRY(session.context.checkpoint(1));
  session.console.print(arguments.json ? to_json(arguments.file, asset, summary)
                                       : text_of(arguments.file, asset, summary));
  return absl::OkStatus();
}

}  // namespace arris::cli
