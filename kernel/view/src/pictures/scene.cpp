// Turns panels and modes into cells that are ready to draw.

#include "pictures/scene.h"

#include <arris/buffers.h>
#include <arris/face_triangles.h>
#include <arris/io/asset.h>

#include <algorithm>

#include "formats/gltf/gltf.h"

namespace arris {
namespace {

constexpr std::array<std::string_view, 17> kModeNames = {
    "shaded", "texture",   "triplanar", "checker",   "normals", "abs-normals",
    "lights", "lights6",   "uv",        "attribute", "wire",    "arrows",
    "edges",  "backfaces", "points",    "bounds",    "defects"};
static_assert(kModeNames.size() == static_cast<std::size_t>(Show::defects) + 1);

}  // namespace

std::vector<std::string> mode_names() { return {kModeNames.begin(), kModeNames.end()}; }

std::string to_string(const Mode& mode) {
  const std::string name(kModeNames.at(static_cast<std::size_t>(mode.show)));
  return mode.show == Show::attribute ? name + '=' + mode.attribute : name;
}

absl::StatusOr<Mode> parse_mode(std::string_view text) {
  constexpr std::string_view kPrefix = "attribute=";
  if (text.starts_with(kPrefix) && text != kPrefix) {
    return Mode::of_attribute(std::string(text.substr(kPrefix.size())));
  }
  if (text == "selection") {
    return Mode::of_attribute("selection");
  }
  if (text == kPrefix || text == "attribute") {
    return absl::InvalidArgumentError("name the attribute to show, as in attribute=material");
  }
  const auto name = std::ranges::find(kModeNames, text);
  if (name == kModeNames.end()) {
    return absl::NotFoundError("no mode is called '" + std::string(text) + "'");
  }
  return Mode(static_cast<Show>(name - kModeNames.begin()));
}

namespace view {
namespace {

// A small file can place a mesh so many times that drawing would never end.
constexpr std::size_t kMaxDrawnElements = 500'000'000;
// Lengths are squared on the way to a picture.
constexpr double kMaxCoordinate = 1e150;

bool is_layer(Show show) { return show > Show::attribute; }

bool is_drawable(Vec3 p) {
  return std::abs(p.x) < kMaxCoordinate && std::abs(p.y) < kMaxCoordinate &&
         std::abs(p.z) < kMaxCoordinate;
}

/// Each triangle gets the normal of its whole face.
void set_flat_normals(RawMesh raw, std::span<const FaceTriangles::Triangle> batch, Triangle* out) {
  for (const auto& triangle : batch) {
    for (const PointIndex point : triangle.points) {
      ARRIS_PREFETCH(&raw.position(point));
    }
  }
  for (std::size_t begin = 0, end = 0; begin < batch.size();) {
    Vec3 area;
    for (; end < batch.size() && batch[end].face == batch[begin].face; ++end) {
      const auto [a, b, c] = batch[end].points;
      area += cross(raw.position(b) - raw.position(a), raw.position(c) - raw.position(a));
    }
    for (const Vec3f normal = Vec3f::from(normalized(area)); begin < end; ++begin) {
      out[begin].flat_normal = normal;
    }
  }
}

Model model_of(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const bool is_flat = !mesh.find_attribute(attributes::kNormal);
  Model model{&mesh};
  model.triangles.reserve(mesh.face_count());
  model.triangle_points.reserve(mesh.face_count());
  FaceTriangles triangles(raw);
  for (std::size_t slot = 0; slot < raw.face_slots();) {
    const auto batch = triangles.take(slot, raw.face_slots());
    const std::size_t first = model.triangles.size();
    model.triangles.resize(first + batch.size());
    model.triangle_points.resize(first + batch.size());
    for (std::size_t n = first; const auto& [face, corners, points] : batch) {
      model.triangles[n] = {corners, face};
      model.triangle_points[n++] = points;
    }
    if (is_flat) {
      set_flat_normals(raw, batch, model.triangles.data() + first);
    }
  }
  return model;
}

absl::Status place(Scene& scene, const Model& model, const Transform& transform) {
  const bool is_mirrored = transform.determinant() < 0;
  const double sign = is_mirrored ? -1 : 1;
  const Transform cofactors{sign * cross(transform.y, transform.z),
                            sign * cross(transform.z, transform.x),
                            sign * cross(transform.x, transform.y)};
  const Part& part = scene.parts.emplace_back(Part{&model, transform, cofactors, is_mirrored});
  for (const PointIndex point : model.mesh->raw().points()) {
    const Vec3 position = part.position(point);
    if (!is_drawable(position)) {
      return absl::InvalidArgumentError("cannot draw " + to_string(Element::point, point.value) +
                                        ": its position is not finite, or is past 1e150");
    }
    scene.bounds.add(position);
  }
  for (Mark& mark : pinned_marks(*model.mesh)) {
    mark.position = transform.map_position(mark.position);
    mark.style.arrow = transform.map_offset(mark.style.arrow);
    scene.marks.push_back(std::move(mark));
  }
  return absl::OkStatus();
}

absl::Status fill_scene(Scene& scene, std::span<const Mesh* const> meshes,
                        std::vector<Instance> instances, const Context& context) {
  const bool stands_once = instances.empty();
  for (const Mesh* mesh : meshes) {
    ARRIS_TRY(context.checkpoint(0));
    if (stands_once) {
      instances.push_back({.mesh = scene.models.size()});
    }
    scene.models.push_back(model_of(*mesh));
  }
  for (const Instance& instance : instances) {
    if (instance.mesh >= meshes.size()) {
      return absl::InvalidArgumentError("an instance refers to mesh " +
                                        std::to_string(instance.mesh) + ", which is not there");
    }
    scene.triangle_count += scene.models[instance.mesh].triangles.size();
    scene.point_count += meshes[instance.mesh]->point_count();
  }
  if (std::max(scene.triangle_count, scene.point_count) > kMaxDrawnElements) {
    return absl::ResourceExhaustedError("cannot draw more than " +
                                        std::to_string(kMaxDrawnElements) + " triangles or points");
  }
  for (const Instance& instance : instances) {
    ARRIS_TRY(place(scene, scene.models[instance.mesh], instance.transform));
  }
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Scene>> make_scene(const Panel& panel,
                                                        const Context& context) {
  auto scene = std::make_shared<Scene>();
  scene->asset = panel.asset;
  scene->marks = panel.marks;
  std::vector<const Mesh*> meshes;
  std::vector<Instance> instances;
  if (panel.asset != nullptr) {
    const auto has_mesh = [&](const Instance& each) {
      return each.mesh < panel.asset->meshes.size();
    };
    if (std::ranges::all_of(panel.asset->instances, has_mesh) && io::has_poses(*panel.asset)) {
      ARRIS_TRY(io::strike_poses(scene->posed.emplace(*panel.asset)));
    }
    const Asset& shown = scene->posed ? *scene->posed : *panel.asset;
    for (const NamedMesh& named : shown.meshes) {
      meshes.push_back(&named.mesh);
    }
    instances = shown.instances;
  } else if (panel.mesh != nullptr) {
    meshes.push_back(panel.mesh);
  }
  ARRIS_TRY(fill_scene(*scene, meshes, std::move(instances), context));
  for (const Mark& mark : scene->marks) {
    if (!is_drawable(mark.position) || !is_drawable(mark.style.arrow)) {
      return absl::InvalidArgumentError("cannot draw a mark whose place or arrow is not finite");
    }
  }
  return scene;
}

/// Lays each triangle flat at its UVs.
absl::StatusOr<std::shared_ptr<const Scene>> unfold(const std::shared_ptr<const Scene>& source,
                                                    const Context& context) {
  // Mirrored triangles lie a little higher, so that others cannot hide them.
  constexpr float kLift = 1e-4F;
  Array<Vec3f> soup;
  for (const Model& model : source->models) {
    const auto uvs = model.mesh->raw_values(attributes::kUv);
    for (std::size_t i = 0; !uvs.empty() && i < model.triangles.size(); ++i) {
      const auto [a, b, c] = model.triangles[i].corners;
      const Vec2f ab = uvs[b] - uvs[a];
      const Vec2f ac = uvs[c] - uvs[a];
      if (const float area = (ab.x * ac.y) - (ab.y * ac.x); std::isfinite(area)) {
        for (const CornerIndex corner : {a, b, c}) {
          soup.push_back({uvs[corner].x, uvs[corner].y, area < 0 ? kLift : 0});
        }
      }
    }
  }
  auto scene = std::make_shared<Scene>();
  scene->unfolded_from = source;
  ARRIS_ASSIGN(scene->layout, from_buffers({.float_positions = soup}));
  const Mesh* const layout = &scene->layout;
  ARRIS_TRY(fill_scene(*scene, {&layout, 1}, {}, context));
  scene->bounds.add({0, 0, 0});
  scene->bounds.add({1, 1, 0});
  return scene;
}

}  // namespace

bool Cell::has(Show layer) const { return std::ranges::count(layers, layer) > 0; }

Bounds Cell::extent() const {
  Bounds all = scene->bounds;
  for (const Mark& mark : scene->marks) {
    all.add(mark.position);
    all.add(mark.position + mark.style.arrow);
  }
  return all;
}

std::array<Vec3, 8> corners_of(const Bounds& box) {
  std::array<Vec3, 8> corners;
  for (std::size_t n = 0; n < corners.size(); ++n) {
    for (int axis = 0; axis < 3; ++axis) {
      corners[n][axis] = (n >> axis) % 2 == 0 ? box.min[axis] : box.max[axis];
    }
  }
  return corners;
}

std::vector<Mode> surfaces_of(std::span<const Mode> modes) {
  std::vector<Mode> surfaces;
  for (const Mode& mode : modes) {
    if (!is_layer(mode.show) && std::ranges::count(surfaces, mode) == 0) {
      surfaces.push_back(mode);
    }
  }
  if (surfaces.empty()) {
    surfaces.emplace_back(Show::shaded);
  }
  return surfaces;
}

absl::StatusOr<std::vector<Cell>> plan_cells(std::span<const Panel> panels,
                                             std::span<const Mode> modes, const Context& context) {
  if (panels.empty()) {
    return absl::InvalidArgumentError("there is no panel to draw");
  }
  std::vector<std::vector<Cell>> rows;
  for (const Panel& panel : panels) {
    ARRIS_ASSIGN(const std::shared_ptr<const Scene> scene, make_scene(panel, context));
    const std::span<const Mode> shown = panel.show.empty() ? modes : panel.show;
    const std::vector<Mode> surfaces = surfaces_of(shown);
    rows.resize(std::max(rows.size(), surfaces.size()));
    for (std::size_t row = 0; row < surfaces.size(); ++row) {
      Cell& cell = rows[row].emplace_back(Cell{scene, panel.title, surfaces[row]});
      if (surfaces.size() > 1) {
        cell.title += (cell.title.empty() ? "" : ": ") + to_string(cell.surface);
      }
      if (cell.surface.show == Show::uv) {
        ARRIS_ASSIGN(cell.scene, unfold(scene, context));
        continue;
      }
      for (const Mode& mode : shown) {
        if (is_layer(mode.show)) {
          cell.layers.push_back(mode.show);
        }
      }
    }
  }
  std::vector<Cell> cells;
  for (const std::vector<Cell>& row : rows) {
    cells.insert(cells.end(), row.begin(), row.end());
  }
  return cells;
}

}  // namespace view
}  // namespace arris
