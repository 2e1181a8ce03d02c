#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <arris/buffers.h>
#include <arris/detail/paths.h>
#include <arris/io/files.h>
#include <arris/view/overlay.h>

#include <map>

#include "pictures/layers.h"
#include "pictures/paint.h"

namespace arris {
namespace view {
namespace {

// Every instance is written out in full, and must fit a GLB's 4 GiB.
constexpr std::size_t kMaxOverlayElements = 20'000'000;
constexpr Color kCaptionColor = {0.6F, 0.62F, 0.68F};

Vec4f vertex_color(Color display) {
  const Color linear = to_linear(display);
  return {linear.x, linear.y, linear.z, 1};
}

/// Viewers draw lines and points one pixel wide, so whatever must stand out is built from lines.
class LinePen final : public Pen {
 public:
  /// `unit` stands in for a pixel.
  LinePen(Vec3 shift, double unit) : shift_(shift), unit_(unit) {}

  void line(Vec3 from, Vec3 to, const Style& style) override {
    add(lines_, from, style);
    add(lines_, to, style);
  }

  void arrow(Vec3 from, Vec3 tip, const Style& style) override {
    const Vec3 back = 0.25 * (from - tip);
    const Vec3 side = 0.35 * length(back) * perpendicular(back);
    const Vec3 other_side = cross(normalized(back), side);
    line(from, tip, style);
    for (const Vec3 barb : {side, -side, other_side, -other_side}) {
      line(tip, tip + back + barb, style);
    }
  }

  void dot(Vec3 position, const Style& style) override {
    add(dots_, position, style);
    for (int axis = 0; style.ink.size > 4 && axis < 3; ++axis) {
      Vec3 arm;
      arm[axis] = unit_ * style.ink.size;
      line(position - arm, position + arm, style);
    }
  }

  void label(Vec3 position, std::string_view text, const Style& style) override {
    write(position + (unit_ * Vec3{8, 24, 8}), text, style);
  }

  /// Faces +z.
  void write(Vec3 top_left, std::string_view text, const Style& style) {
    const auto place = [&](Vec2f p) { return top_left + (2 * unit_ * Vec3{p.x, -p.y, 0}); };
    for (const auto& [from, to] : strokes_of(text)) {
      line(place(from), place(to), style);
    }
  }

  void write_captions(const Bounds& extent, const std::string& title, const Legend& legend) {
    const double row = 2 * unit_ * kLineHeight;
    write({extent.min.x, extent.max.y + (3 * row), extent.center().z}, title, {{kCaptionColor}});
    Vec3 at{extent.min.x, extent.min.y - row, extent.max.z};
    const auto write_row = [&](const std::string& text, Color color) {
      at.y -= row;
      write(at, text, {{color}});
    };
    for (const Legend::Entry& entry : legend.entries) {
      write_row(entry.text, entry.color.value_or(kCaptionColor));
    }
    if (legend.scale && legend.scale->second.low <= legend.scale->second.high) {
      const auto& [name, scale] = *legend.scale;
      for (const double value : {scale.high, std::lerp(scale.low, scale.high, 0.5), scale.low}) {
        write_row(absl::StrFormat("%s %.5g", name, value), scale.color_of(value));
      }
    }
  }

  void move_into(Asset& overlay, const std::string& name) && {
    for (LineSet* set : {&lines_, &dots_}) {
      if (!set->positions.empty()) {
        set->name = name + (set->dots ? " dots" : " lines");
        overlay.lines.push_back(std::move(*set));
      }
    }
  }

 private:
  void add(LineSet& set, Vec3 position, const Style& style) {
    if (style.ink.color != last_color_) {
      last_color_ = style.ink.color;
      last_vertex_color_ = vertex_color(last_color_);
    }
    set.positions.push_back(position + shift_);
    set.colors.push_back(last_vertex_color_);
  }

  Vec3 shift_;
  double unit_;
  LineSet lines_;
  LineSet dots_{.dots = true};
  Color last_color_;
  Vec4f last_vertex_color_ = {0, 0, 0, 1};
};

/// Adds cells' faces to an overlay, with one material for each image and way of lighting.
class SurfaceBuilder {
 public:
  explicit SurfaceBuilder(Asset& overlay) : overlay_(overlay) {}

  absl::Status add(const Cell& cell, const Paint& paint, Vec3 shift, const std::string& name) {
    // A viewer draws only the front of a one-sided face, so a red back is a face of its own.
    const bool flags_backs = cell.has(Show::backfaces) || cell.surface.show == Show::uv;
    for (const bool is_back : {false, true}) {
      if (cell.scene->triangle_count > 0 && (flags_backs || !is_back)) {
        ARRIS_ASSIGN(Mesh mesh, build(cell, paint, shift, is_back, !flags_backs));
        overlay_.meshes.push_back({is_back ? name + " back faces" : name, std::move(mesh)});
      }
    }
    return absl::OkStatus();
  }

 private:
  /// Calls `visit` with each corner of each triangle, in the order of the side asked for.
  template <class Visit>
  static void each_corner(const Scene& scene, bool is_back, const Visit& visit) {
    for (std::size_t part = 0; part < scene.parts.size(); ++part) {
      const bool is_reversed = is_back != scene.parts[part].is_mirrored;
      for (std::size_t i = 0; i < scene.parts[part].model->triangles.size(); ++i) {
        for (const int n : {0, is_reversed ? 2 : 1, is_reversed ? 1 : 2}) {
          Hit hit{part, i, is_back, {}};
          hit.weights[n] = 1;
          visit(hit, scene.parts[part].model->triangle_points[i][n]);
        }
      }
    }
  }

  static absl::StatusOr<Mesh> connect(const Scene& scene, Vec3 shift, bool is_back,
                                      BufferMap& map) {
    Array<Vec3> positions;
    std::vector<std::uint32_t> first_point;
    for (const Part& part : scene.parts) {
      first_point.push_back(static_cast<std::uint32_t>(positions.size()));
      positions.resize(positions.size() + part.mesh().raw().point_slots(),
                       scene.bounds.min + shift);
      for (const PointIndex point : part.mesh().raw().points()) {
        positions[first_point.back() + point.value] = part.position(point) + shift;
      }
    }
    Array<std::uint32_t> indices;
    each_corner(scene, is_back, [&](const Hit& hit, PointIndex point) {
      indices.push_back(first_point[hit.part] + point.value);
    });
    return from_buffers({.positions = positions, .indices = indices}, &map);
  }

  absl::StatusOr<Mesh> build(const Cell& cell, const Paint& paint, Vec3 shift, bool is_back,
                             bool is_double_sided) {
    BufferMap map;
    ARRIS_ASSIGN(Mesh mesh, connect(*cell.scene, shift, is_back, map));
    const bool has_images = paint.has_images() && !is_back;
    const auto normals = mesh.raw_values(mesh.add_attribute(attributes::kNormal));
    const auto colors = mesh.raw_values(mesh.add_attribute(attributes::kColor));
    const auto materials = mesh.raw_values(mesh.add_attribute(attributes::kMaterial));
    const auto uvs = has_images ? mesh.raw_values(mesh.add_attribute(attributes::kUv))
                                : Column<CornerIndex, Vec2f>{};
    std::size_t next = 0;
    each_corner(*cell.scene, is_back, [&](const Hit& hit, PointIndex /*point*/) {
      const CornerIndex corner = map.corners[next++];
      if (!corner) {
        return;
      }
      const FaceIndex face = mesh.raw().face(corner);
      const Vec3 normal = normalized(paint.normal(hit), {0, 0, 1});
      const Image* const image = has_images ? paint.image(hit) : nullptr;
      normals[corner] = Vec3f::from(is_back ? -normal : normal);
      colors[corner] =
          vertex_color(is_back && cell.has(Show::backfaces) ? kBackfaceColor : paint.tint(hit));
      materials[face] = material_for({image, paint.is_lit(), is_double_sided});
      if (image != nullptr && cell.surface.show == Show::triplanar) {
        // glTF cannot blend projections, so each face takes the one that suits it best.
        const Vec3 facing = vector_area(mesh.raw(), face);
        const auto axis =
            std::ranges::max({0, 1, 2}, {}, [&](int n) { return std::abs(facing[n]); });
        uvs[corner] = paint.planar_uv(hit, axis, facing);
      } else if (image != nullptr) {
        const Vec2f uv = paint.uv(hit);
        uvs[corner] = std::isfinite(uv.x + uv.y) ? uv : Vec2f{};
      }
    });
    ARRIS_TRY(status_);
    return mesh;
  }

  std::int32_t material_for(const std::tuple<const Image*, bool, bool>& look) {
    const auto [entry, is_new] =
        materials_.try_emplace(look, static_cast<std::int32_t>(overlay_.materials.size()));
    if (is_new) {
      const auto [image, is_lit, is_double_sided] = look;
      overlay_.materials.push_back({.name = "overlay " + std::to_string(entry->second),
                                    .double_sided = is_double_sided,
                                    .base_color_texture = texture_for(image),
                                    .unlit = !is_lit});
    }
    return entry->second;
  }

  std::optional<std::size_t> texture_for(const Image* image) {
    if (image == nullptr) {
      return std::nullopt;
    }
    const auto [entry, is_new] = textures_.try_emplace(image, overlay_.textures.size());
    if (is_new) {
      absl::StatusOr<Texture> png = encode_png(*image);
      status_.Update(png.status());
      overlay_.textures.push_back(std::move(png).value_or(Texture{}));
    }
    return entry->second;
  }

  Asset& overlay_;
  std::map<std::tuple<const Image*, bool, bool>, std::int32_t> materials_;
  std::map<const Image*, std::size_t> textures_;
  absl::Status status_;
};

}  // namespace
}  // namespace view

absl::Status write_overlay(const std::vector<Panel>& panels, const std::filesystem::path& path,
                           const OverlayOptions& options, const Context& context) {
  using namespace view;
  const std::string extension = absl::AsciiStrToLower(detail::as_text(path.extension()));
  if (extension != ".glb" && extension != ".gltf") {
    return absl::InvalidArgumentError(detail::as_text(path) +
                                      ": an overlay is a .glb or .gltf file");
  }
  ARRIS_ASSIGN(const std::vector<Cell> cells, plan_cells(panels, options.show, context));
  ARRIS_ASSIGN(Palette palette, Palette::create(cells, options.texture, context));
  Asset overlay;
  SurfaceBuilder surfaces(overlay);
  std::size_t elements = 0;
  // The first cell keeps its own coordinates, and each later one stands to the right of the last.
  std::optional<Vec3> next_place;
  for (const Cell& cell : cells) {
    ARRIS_TRY(context.checkpoint(0));
    elements += std::max(cell.scene->triangle_count, cell.scene->point_count);
    if (elements > kMaxOverlayElements) {
      return absl::ResourceExhaustedError(absl::StrFormat(
          "an overlay cannot hold more than %d triangles or points", kMaxOverlayElements));
    }
    const Bounds extent = cell.extent().empty() ? Bounds{{}, {}} : cell.extent();
    const double size = extent.diagonal() > 0 ? extent.diagonal() : 1;
    const Vec3 left{extent.min.x, extent.center().y, extent.center().z};
    const Vec3 shift = next_place ? *next_place - left : Vec3{};
    next_place = left + shift + Vec3{extent.size().x + (0.3 * size), 0, 0};

    const std::string name = cell.title.empty() ? to_string(cell.surface) : cell.title;
    ARRIS_TRY(surfaces.add(cell, Paint(cell, palette), shift, name));
    LinePen pen(shift, size / 1000);
    ARRIS_ASSIGN(const Legend legend, draw_layers(cell, palette, pen, context));
    if (options.captions) {
      pen.write_captions(extent, cell.title, legend);
    }
    std::move(pen).move_into(overlay, name);
  }
  return write_asset(overlay, path, {}, context).status();
}

absl::Status write_overlay(const Panel& panel, const std::filesystem::path& path,
                           const OverlayOptions& options, const Context& context) {
  return write_overlay(std::vector{panel}, path, options, context);
}

}  // namespace arris
