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

/// Fills a model from its mesh. Each link is followed for a whole batch before the next, so that
/// the cache misses of a shuffled mesh overlap.
class ModelBuilder {
 public:
  explicit ModelBuilder(const Mesh& mesh) : raw_(mesh.raw()), model_{&mesh} {}

  Model build() && {
    const Mesh& mesh = *model_.mesh;
    const bool is_flat = !mesh.find_attribute(attributes::kNormal);
    model_.triangles.reserve(mesh.face_count());
    model_.triangle_points.reserve(mesh.face_count());
    for (std::uint32_t slot = 0; slot < raw_.face_slots(); slot += kBatch) {
      const std::size_t first = model_.triangles.size();
      add_faces(slot, std::min(slot + kBatch, raw_.face_slots()));
      add_points(first);
      if (is_flat) {
        add_flat_normals(first);
      }
    }
    return std::move(model_);
  }

 private:
  static constexpr std::uint32_t kBatch = 256;

  void add_faces(std::uint32_t first, std::uint32_t end) {
    batch_.clear();
    for (FaceIndex face{first}; face.value < end; ++face.value) {
      if (raw_.is_live(face)) {
        batch_.push_back({{raw_.half_edge(face)}, face});
      }
    }
    for (const int n : {1, 2}) {
      for (Triangle& triangle : batch_) {
        triangle.corners[n] = raw_.next(triangle.corners[n - 1]);
      }
    }
    for (const Triangle& triangle : batch_) {
      if (raw_.next(triangle.corners[2]) == triangle.corners[0]) {
        model_.triangles.push_back(triangle);
      } else {
        add_polygon(triangle.face);
      }
    }
  }

  void add_polygon(FaceIndex face) {
    for (const FaceTriangles::Corners& corners : polygons_.of(face)) {
      model_.triangles.push_back({corners, face});
    }
  }

  void add_points(std::size_t first) {
    vertices_.clear();
    for (const Triangle& triangle : std::span(model_.triangles).subspan(first)) {
      const auto [a, b, c] = triangle.corners;
      vertices_.push_back({raw_.origin(a), raw_.origin(b), raw_.origin(c)});
    }
    for (const auto& [a, b, c] : vertices_) {
      model_.triangle_points.push_back({raw_.point(a), raw_.point(b), raw_.point(c)});
    }
  }

  void add_flat_normals(std::size_t first) {
    areas_.clear();
    for (const auto& [a, b, c] : std::span(model_.triangle_points).subspan(first)) {
      const Vec3 origin = raw_.position(a);
      areas_.push_back(cross(raw_.position(b) - origin, raw_.position(c) - origin));
    }
    const std::span<Triangle> added = std::span(model_.triangles).subspan(first);
    for (std::size_t begin = 0, end = 0; begin < added.size(); begin = end) {
      Vec3 area;
      for (; end < added.size() && added[end].face == added[begin].face; ++end) {
        area += areas_[end];
      }
      const Vec3f normal = Vec3f::from(normalized(area));
      for (Triangle& triangle : added.subspan(begin, end - begin)) {
        triangle.flat_normal = normal;
      }
    }
  }

  RawMesh raw_;
  Model model_;
  std::vector<Triangle> batch_;
  FaceTriangles polygons_{raw_};
  std::vector<std::array<VertexIndex, 3>> vertices_;
  std::vector<Vec3> areas_;
};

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
    scene.models.push_back(ModelBuilder(*mesh).build());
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
