#pragma once

#include <arris/context.h>
#include <arris/io/asset.h>
#include <arris/measure.h>
#include <arris/transform.h>
#include <arris/view/panel.h>

#include <array>
#include <deque>
#include <memory>
#include <optional>
#include <span>
#include <vector>

namespace arris::view {

struct Triangle {
  std::array<CornerIndex, 3> corners;
  FaceIndex face;
  /// The whole face's. Zero if the mesh has shading normals.
  Vec3f flat_normal = {};
};

/// A mesh made ready to draw, shared by its instances.
struct Model {
  const Mesh* mesh = nullptr;
  Array<Triangle> triangles = {};
  /// The points of each triangle, apart from the rest, as they are all that rasterising reads.
  Array<std::array<PointIndex, 3>> triangle_points = {};
};

/// A model where it stands.
struct Part {
  const Model* model = nullptr;
  Transform transform = {};
  /// Maps normals, apart from their length.
  Transform normal_transform = {};
  bool is_mirrored = false;

  [[nodiscard]] const Mesh& mesh() const { return *model->mesh; }
  template <class IndexType>
  [[nodiscard]] Vec3 position(IndexType index) const {
    return transform.map_position(mesh().raw().position(index));
  }
  [[nodiscard]] Vec3 map_normal(Vec3f normal) const {
    return normalized(normal_transform.map_offset(Vec3::from(normal)));
  }
};

/// A panel's subject made ready to draw.
struct Scene {
  /// Null for a bare mesh.
  const Asset* asset = nullptr;
  /// What the models draw instead, if the asset has morphs or joints that are not at rest.
  std::optional<Asset> posed;
  std::deque<Model> models;
  std::vector<Part> parts;
  /// The panel's own and the pinned ones, in the scene's space.
  std::vector<Mark> marks;
  Bounds bounds;
  std::size_t triangle_count = 0;
  std::size_t point_count = 0;
  /// For a UV layout: the scene that it is of, and the flat mesh that its one model draws.
  std::shared_ptr<const Scene> unfolded_from;
  Mesh layout;
};

/// What one rectangle of a picture, or one node of an overlay, shows.
struct Cell {
  std::shared_ptr<const Scene> scene;
  std::string title;
  Mode surface = Show::shaded;
  std::vector<Show> layers = {};

  [[nodiscard]] bool has(Show layer) const;
  /// Round the scene, its marks and whatever the layers add.
  [[nodiscard]] Bounds extent() const;
};

/// The surfaces among the modes, each once; `shaded` if there is none.
std::vector<Mode> surfaces_of(std::span<const Mode> modes);

/// The first surface of each panel in turn, then the second, and so on.
absl::StatusOr<std::vector<Cell>> plan_cells(std::span<const Panel> panels,
                                             std::span<const Mode> modes, const Context& context);

/// Corner n has the largest x if bit 0 of n is set, and so on.
std::array<Vec3, 8> corners_of(const Bounds& box);

}  // namespace arris::view
