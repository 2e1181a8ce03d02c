#pragma once

#include <arris/image.h>
#include <arris/material_look.h>

#include <map>
#include <optional>
#include <span>
#include <string>

#include "formats/gltf/read_material.h"
#include "pictures/canvas.h"
#include "pictures/raster.h"
#include "pictures/relief.h"
#include "pictures/scene.h"

namespace arris::view {

inline constexpr Color kBackfaceColor = {1, 0.12F, 0.2F};

/// An attribute of one mesh as a number per element.
class Scalars {
 public:
  /// Unset if the mesh has no such attribute.
  static std::optional<Scalars> find(const Mesh& mesh, std::string_view name);

  [[nodiscard]] Element element() const { return element_; }
  [[nodiscard]] double at(std::uint32_t row) const;

 private:
  Scalars(const AttributeColumn& column, Element element, int component)
      : column_(&column), element_(element), component_(component) {}

  const AttributeColumn* column_;
  Element element_;
  /// Negative for the length.
  int component_;
};

/// Colours from dark blue to yellow for a range of values, and magenta for what is not finite.
struct ColorScale {
  double low = Bounds::kInfinity;
  double high = -Bounds::kInfinity;

  [[nodiscard]] Color color_of(double value) const;
};

/// What the cells of one picture share: decoded images, and the range of each attribute shown.
class Palette {
 public:
  /// Fails if no cell has an attribute that one shows, or `texture` is set but not valid.
  static absl::StatusOr<Palette> create(std::span<const Cell> cells, const Image* texture,
                                        const Context& context);

  /// These give null for what cannot be read, and stay valid as long as the palette.
  const Image* image_of(const Asset* asset, std::optional<std::size_t> texture);
  const Image* checker();
  /// Those of the materials, with their normal and occlusion maps.
  std::span<const MaterialLook> reliefs_of(const Asset& asset);
  [[nodiscard]] ColorScale scale_of(const std::string& attribute) const {
    return scales_.at(attribute);
  }

 private:
  const Image* replacement_ = nullptr;
  Log log_;
  std::map<std::pair<const Asset*, std::size_t>, Image> images_;
  std::map<const Asset*, std::vector<MaterialLook>> reliefs_;
  Image checker_;
  std::map<std::string, ColorScale> scales_;
};

/// Colours a cell's surface. Threads may use it at once.
class Paint {
 public:
  Paint(const Cell& cell, Palette& palette);

  /// Whether a viewer's lights should fall on the colours.
  [[nodiscard]] bool is_lit() const;
  /// Whether the colour can change within a triangle of this part, or even within a pixel.
  [[nodiscard]] bool varies(std::size_t part) const;
  [[nodiscard]] bool has_images() const;

  /// The unit shading normal in the scene's space, or zero.
  [[nodiscard]] Vec3 normal(const Hit& hit) const;
  /// The colour without lighting and without the image, which may be null.
  [[nodiscard]] Color tint(const Hit& hit) const;
  [[nodiscard]] const Image* image(const Hit& hit) const;
  /// Where in the image, after the material's own scale and offset.
  [[nodiscard]] Vec2f uv(const Hit& hit) const;
  /// The UV of the projection along an axis, unmirrored from the side that `facing` points to.
  [[nodiscard]] Vec2f planar_uv(const Hit& hit, int axis, Vec3 facing) const;
  /// Starts loading what `shade` will read.
  ARRIS_ALWAYS_INLINE void prefetch(const Hit& hit) const {
    ARRIS_PREFETCH(&triangle(hit).flat_normal);
  }
  /// The finished colour for a picture.
  [[nodiscard]] Color shade(const Hit& hit, const Projection& projection) const;

 private:
  struct Columns {
    Column<CornerIndex, const Vec3f> normals;
    Column<CornerIndex, const Vec2f> uvs;
    Column<CornerIndex, const Vec4f> colors;
    Column<FaceIndex, const Vec4f> face_colors;
    Column<FaceIndex, const std::int32_t> materials;
    std::optional<Scalars> scalars;
  };
  struct Finish {
    Color color;
    const Image* image;
    io::gltf::MapOptions options;
  };

  [[nodiscard]] const Triangle& triangle(const Hit& hit) const {
    return scene_.parts[hit.part].model->triangles[hit.triangle];
  }
  [[nodiscard]] const Finish& finish(const Hit& hit) const;
  [[nodiscard]] Color base_color(const Hit& hit) const;
  [[nodiscard]] Color scale_color(const Hit& hit) const;
  [[nodiscard]] Color texel(const Hit& hit, Vec3 facing) const;

  const Scene& scene_;
  Show surface_;
  bool flags_backs_;
  bool has_linear_colors_;
  std::vector<Columns> columns_;
  /// One for each material, and a last one for faces without.
  std::vector<Finish> finishes_;
  /// One for each part, or none if no material has such maps.
  std::vector<Relief> reliefs_;
  ColorScale scale_;
};

/// Between a glTF's linear colours and displayed ones.
Color to_display(Color linear);
Color to_linear(Color display);

}  // namespace arris::view
