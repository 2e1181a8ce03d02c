#include "pictures/paint.h"

#include <absl/strings/str_join.h>
#include <arris/io/files.h>
#include <arris/material_look.h>
#include <arris/srgb.h>

#include <set>

namespace arris::view {
namespace {

constexpr Color kClay = {0.92F, 0.91F, 0.9F};
constexpr Color kWhite = {1, 1, 1};

template <class Function>
Color each_channel(Color color, const Function& function) {
  return {function(color.x), function(color.y), function(color.z)};
}

template <class T>
std::pair<std::array<double, 4>, int> components_of(const T& value) {
  if constexpr (std::is_arithmetic_v<T>) {
    return {{static_cast<double>(value)}, 1};
  } else if constexpr (std::is_same_v<T, Joints>) {
    return {{1.0 * value[0], 1.0 * value[1], 1.0 * value[2], 1.0 * value[3]}, 4};
  } else if constexpr (std::is_same_v<T, Vec2f>) {
    return {{value.x, value.y}, 2};
  } else if constexpr (std::is_same_v<T, Vec4f>) {
    return {{value.x, value.y, value.z, value.w}, 4};
  } else {
    return {{value.x, value.y, value.z}, 3};
  }
}

void widen(ColorScale& scale, RawMesh raw, const Scalars& scalars) {
  const auto over = [&](const auto& elements) {
    for (const auto element : elements) {
      if (const double value = scalars.at(element.value); std::isfinite(value)) {
        scale = {std::min(scale.low, value), std::max(scale.high, value)};
      }
    }
  };
  // clang-format off
  switch (scalars.element()) {
    case Element::point: return over(raw.points());
    case Element::vertex: return over(raw.vertices());
    case Element::edge: return over(raw.edges());
    case Element::half_edge: return over(raw.half_edges());
    case Element::face: return over(raw.faces());
    case Element::corner: return over(raw.corners());
  }
  // clang-format on
}

absl::Status no_such_attribute(std::span<const Cell> cells, const std::string& name) {
  std::set<std::string> names;
  for (const Cell& cell : cells) {
    for (const Model& model : cell.scene->models) {
      for (const Element element : kAllElements) {
        for (const AttributeColumn& column : model.mesh->attributes(element).columns()) {
          names.insert(column.name());
        }
      }
    }
  }
  return absl::NotFoundError("no attribute is called '" + name + "'; there is " +
                             (names.empty() ? "none" : absl::StrJoin(names, ", ")));
}

/// A warm key light, a cool fill, a rim light and a sky, all fixed to the camera.
Color light(Color color, Vec3f normal) {
  const auto facing = [&](Vec3f direction) { return std::max(dot(normal, direction), 0.0F); };
  const float rim = facing({0.75F, 0.35F, -0.56F});
  const Color power = (facing({-0.48F, 0.6F, 0.64F}) * Color{0.95F, 0.88F, 0.78F}) +
                      (facing({0.74F, -0.2F, 0.64F}) * Color{0.1F, 0.135F, 0.2F}) +
                      (rim * rim * Color{0.3F, 0.4F, 0.55F}) +
                      ((1.5F + normal.y) * Color{0.03F, 0.034F, 0.044F});
  // The floor keeps the powers from becoming denormal, which is slow.
  float gloss = std::max(dot(normal, Vec3f{-0.265F, 0.331F, 0.906F}), 0.1F);
  for (int squarings = 0; squarings < 5; ++squarings) {
    gloss *= gloss;
  }
  // A square root is near enough to the display's curve.
  return multiply(color, each_channel(power, [](float p) { return std::sqrt(p); })) +
         (0.07F * gloss * kWhite);
}

Color axis_lights(Vec3f normal, bool from_both_sides) {
  const Color front = each_channel(normal, [](float n) { return std::max(n, 0.0F); });
  const Color back = from_both_sides ? front - normal : Color{};
  return front + (0.5F * Color{back.y + back.z, back.x + back.z, back.x + back.y});
}

}  // namespace

Color to_display(Color linear) { return each_channel(linear, linear_to_srgb); }

Color to_linear(Color display) {
  return each_channel(display, [](float c) { return saturate(srgb_to_linear(c)); });
}

std::optional<Scalars> Scalars::find(const Mesh& mesh, std::string_view name) {
  const auto search = [&](std::string_view stem, int component) -> std::optional<Scalars> {
    for (const Element element : kAllElements) {
      if (const AttributeColumn* column = mesh.attributes(element).find(stem)) {
        const int size =
            visit(column->type(), [](auto zero) { return components_of(zero).second; });
        if (component < size) {
          return Scalars(*column, element, size == 1 ? 0 : component);
        }
      }
    }
    return std::nullopt;
  };
  std::optional<Scalars> found = search(name, -1);
  if (!found && name.size() > 2 && name[name.size() - 2] == '.') {
    if (const std::size_t component = std::string_view("xyzw").find(name.back()); component < 4) {
      found = search(name.substr(0, name.size() - 2), static_cast<int>(component));
    }
  }
  return found;
}

double Scalars::at(std::uint32_t row) const {
  const std::array<double, 4> v = visit(column_->type(), [&]<class T>(T /*zero*/) {
    return components_of(column_->values<T>()[row]).first;
  });
  return component_ >= 0 ? v[component_]
                         : std::sqrt((v[0] * v[0]) + (v[1] * v[1]) + (v[2] * v[2]) + (v[3] * v[3]));
}

Color ColorScale::color_of(double value) const {
  constexpr std::array<Color, 5> kStops = {{{0.2F, 0.13F, 0.5F},
                                            {0.16F, 0.42F, 0.72F},
                                            {0.12F, 0.66F, 0.62F},
                                            {0.5F, 0.82F, 0.34F},
                                            {1, 0.92F, 0.25F}}};
  if (!std::isfinite(value)) {
    return {1, 0, 1};
  }
  // Rounding alone, as in the lengths of unit vectors, must not fill the scale.
  const bool is_flat = !(high - low > 1e-6 * std::max(std::abs(low), std::abs(high)));
  const float place =
      4 * (is_flat ? 0.5F : saturate(static_cast<float>((value - low) / (high - low))));
  const int stop = std::min(static_cast<int>(place), 3);
  return mix(kStops[stop], kStops[stop + 1], place - static_cast<float>(stop));
}

absl::StatusOr<Palette> Palette::create(std::span<const Cell> cells, const Image* texture,
                                        const Context& context) {
  if (texture != nullptr && !texture->is_valid()) {
    return absl::InvalidArgumentError("the texture is empty, or its samples do not match its size");
  }
  Palette palette;
  palette.replacement_ = texture;
  palette.log_ = context.log;
  for (const Cell& cell : cells) {
    for (const Model& model : cell.scene->models) {
      if (cell.surface.show != Show::attribute) {
        break;
      }
      if (const auto scalars = Scalars::find(*model.mesh, cell.surface.attribute)) {
        ColorScale& scale = palette.scales_[cell.surface.attribute];
        widen(scale, model.mesh->raw(), *scalars);
        scale = cell.surface.attribute == "selection" ? ColorScale{0, 1} : scale;
      }
    }
  }
  for (const Cell& cell : cells) {
    if (cell.surface.show == Show::attribute && !palette.scales_.contains(cell.surface.attribute)) {
      return no_such_attribute(cells, cell.surface.attribute);
    }
  }
  return palette;
}

const Image* Palette::image_of(const Asset* asset, std::optional<std::size_t> texture) {
  if (replacement_ != nullptr || !texture || *texture >= asset->textures.size()) {
    return replacement_;
  }
  const auto [entry, is_new] = images_.try_emplace({asset, *texture});
  if (is_new) {
    if (absl::StatusOr<Image> image = decode_image(asset->textures[*texture]); image.ok()) {
      entry->second = *std::move(image);
    } else {
      log_.write(LogLevel::warning,
                 "drawn without a texture: " + std::string(image.status().message()));
    }
  }
  return entry->second.is_valid() ? &entry->second : nullptr;
}

std::span<const MaterialLook> Palette::reliefs_of(const Asset& asset) {
  const auto [entry, is_new] = reliefs_.try_emplace(&asset);
  if (is_new) {
    entry->second = read_reliefs(asset, log_);
  }
  return entry->second;
}

const Image* Palette::checker() {
  if (!checker_.is_valid()) {
    checker_ = make_checker();
  }
  return &checker_;
}

Paint::Paint(const Cell& cell, Palette& palette)
    : scene_(*cell.scene),
      surface_(cell.surface.show),
      flags_backs_(cell.has(Show::backfaces)),
      has_linear_colors_(scene_.asset != nullptr && scene_.asset->gltf) {
  for (const Part& part : scene_.parts) {
    const Mesh& mesh = part.mesh();
    columns_.push_back(
        {mesh.raw_values(attributes::kNormal), mesh.raw_values(attributes::kUv),
         mesh.raw_values(attributes::kColor), mesh.raw_values(attributes::kFaceColor),
         mesh.raw_values(attributes::kMaterial),
         surface_ == Show::attribute ? Scalars::find(mesh, cell.surface.attribute) : std::nullopt});
  }
  if (surface_ == Show::attribute) {
    scale_ = palette.scale_of(cell.surface.attribute);
  }
  const bool shows_materials = surface_ == Show::texture || surface_ == Show::triplanar;
  const auto add_finish = [&](const Material& material) {
    const Image* own =
        shows_materials ? palette.image_of(scene_.asset, material.base_color_texture) : nullptr;
    const bool is_checked = has_images() && surface_ != Show::texture && own == nullptr;
    finishes_.push_back({material.base_color.xyz(), is_checked ? palette.checker() : own,
                         io::gltf::options_of(material, io::gltf::kTextureSlots[0])});
  };
  if (shows_materials && scene_.asset != nullptr) {
    std::ranges::for_each(scene_.asset->materials, add_finish);
  }
  add_finish({});
  if ((surface_ == Show::shaded || surface_ == Show::texture) && scene_.asset != nullptr &&
      !palette.reliefs_of(*scene_.asset).empty()) {
    for (const Part& part : scene_.parts) {
      reliefs_.emplace_back(part, palette.reliefs_of(*scene_.asset));
    }
  }
}

bool Paint::is_lit() const {
  return surface_ == Show::shaded || surface_ == Show::attribute || has_images();
}

bool Paint::has_images() const {
  return surface_ == Show::texture || surface_ == Show::triplanar || surface_ == Show::checker;
}

bool Paint::varies(std::size_t part) const {
  return !columns_[part].normals.empty() || columns_[part].scalars || has_images() ||
         !reliefs_.empty();
}

Vec3 Paint::normal(const Hit& hit) const {
  const Part& part = scene_.parts[hit.part];
  const auto& normals = columns_[hit.part].normals;
  if (normals.empty()) {
    return part.map_normal(triangle(hit).flat_normal);
  }
  const auto [a, b, c] = triangle(hit).corners;
  return part.map_normal((hit.weights.x * normals[a]) + (hit.weights.y * normals[b]) +
                         (hit.weights.z * normals[c]));
}

const Paint::Finish& Paint::finish(const Hit& hit) const {
  const auto& materials = columns_[hit.part].materials;
  const auto material =
      static_cast<std::size_t>(materials.empty() ? -1 : materials[triangle(hit).face]);
  return finishes_[std::min(material, finishes_.size() - 1)];
}

const Image* Paint::image(const Hit& hit) const {
  const bool lacks_uvs = surface_ != Show::triplanar && columns_[hit.part].uvs.empty();
  return lacks_uvs ? nullptr : finish(hit).image;
}

Vec2f Paint::uv(const Hit& hit) const {
  const auto& uvs = columns_[hit.part].uvs;
  const auto [a, b, c] = triangle(hit).corners;
  const Vec2f own =
      uvs[a] + (hit.weights.y * (uvs[b] - uvs[a])) + (hit.weights.z * (uvs[c] - uvs[a]));
  const io::gltf::UvTransform transform = finish(hit).options.transform.flipped();
  return {static_cast<float>(transform.map(own.x, 0)), static_cast<float>(transform.map(own.y, 1))};
}

Vec2f Paint::planar_uv(const Hit& hit, int axis, Vec3 facing) const {
  const Part& part = scene_.parts[hit.part];
  const auto [a, b, c] = part.model->triangle_points[hit.triangle];
  const Vec3 origin = part.position(a);
  const Vec3 offset = (origin - scene_.bounds.center()) +
                      (hit.weights.y * (part.position(b) - origin)) +
                      (hit.weights.z * (part.position(c) - origin));
  const Vec3 size = scene_.bounds.size();
  const Vec3f p = Vec3f::from(offset / std::max({size.x, size.y, size.z, 1e-300}));
  const float side = facing[axis] < 0 ? -1 : 1;
  const std::array<Vec2f, 3> planes = {{{-side * p.z, p.y}, {p.x, -side * p.z}, {side * p.x, p.y}}};
  return planes[axis] + Vec2f{0.5F, 0.5F};
}

Color Paint::base_color(const Hit& hit) const {
  const Columns& columns = columns_[hit.part];
  const Triangle& own = triangle(hit);
  Color color = finish(hit).color;
  if (!columns.colors.empty()) {
    Color blend;
    for (int n = 0; n < 3; ++n) {
      blend += hit.weights[n] * columns.colors[own.corners[n]].xyz();
    }
    color = multiply(color, blend);
  } else if (!columns.face_colors.empty()) {
    color = multiply(color, columns.face_colors[own.face].xyz());
  }
  return each_channel(has_linear_colors_ && color != kWhite ? to_display(color) : color, saturate);
}

Color Paint::scale_color(const Hit& hit) const {
  const std::optional<Scalars>& scalars = columns_[hit.part].scalars;
  if (!scalars || scalars->element() == Element::edge || scalars->element() == Element::half_edge) {
    return 0.6F * kClay;
  }
  if (scalars->element() == Element::face) {
    return scale_.color_of(scalars->at(triangle(hit).face.value));
  }
  const RawMesh raw = scene_.parts[hit.part].mesh().raw();
  double value = 0;
  for (int n = 0; n < 3; ++n) {
    const CornerIndex corner = triangle(hit).corners[n];
    value += hit.weights[n] * scalars->at(scalars->element() == Element::corner ? corner.value
                                          : scalars->element() == Element::point
                                              ? raw.point(corner).value
                                              : raw.origin(corner).value);
  }
  return scale_.color_of(value);
}

Color Paint::tint(const Hit& hit) const {
  switch (surface_) {
    case Show::texture:
      return base_color(hit);
    case Show::triplanar:
    case Show::checker:
      return image(hit) != nullptr ? kWhite : kClay;
    case Show::normals:
      return (0.5F * Vec3f::from(normal(hit))) + (0.5F * kWhite);
    case Show::abs_normals:
      return each_channel(Vec3f::from(normal(hit)), [](float n) { return std::abs(n); });
    case Show::lights:
    case Show::lights6:
      return axis_lights(Vec3f::from(normal(hit)), surface_ == Show::lights6);
    case Show::uv:
      return hit.is_back ? mix(kBackfaceColor, kWhite, 0.3F) : Color{0.62F, 0.72F, 0.85F};
    case Show::attribute:
      return scale_color(hit);
    default:
      return kClay;
  }
}

Color Paint::texel(const Hit& hit, Vec3 facing) const {
  const Image* const source = has_images() ? image(hit) : nullptr;
  const auto look_up = [&](Vec2f place) { return source->sample(place.x, place.y).xyz(); };
  if (source == nullptr) {
    return kWhite;
  }
  if (surface_ != Show::triplanar) {
    return look_up(finish(hit).options.clamps ? source->clamped(uv(hit)) : uv(hit));
  }
  Color sum;
  float total = 0;
  for (int axis = 0; axis < 3; ++axis) {
    const auto square = static_cast<float>(facing[axis] * facing[axis]);
    if (const float weight = square * square * square * square; weight > 1e-5F) {
      sum += weight * look_up(planar_uv(hit, axis, facing));
      total += weight;
    }
  }
  return total > 0 ? sum / total : kClay;
}

Color Paint::shade(const Hit& hit, const Projection& projection) const {
  const bool is_flagged = hit.is_back && flags_backs_;
  if (!is_lit() && !is_flagged) {
    return tint(hit);
  }
  const Vec3 facing = reliefs_.empty()
                          ? normal(hit)
                          : reliefs_[hit.part].bend(triangle(hit), hit.weights, normal(hit));
  // A square root is near enough to the display's curve.
  const float openness =
      reliefs_.empty()
          ? 1
          : std::sqrt(saturate(reliefs_[hit.part].openness(triangle(hit), hit.weights)));
  const Color color =
      is_flagged ? kBackfaceColor : openness * multiply(tint(hit), texel(hit, facing));
  const Color lit = light(color, Vec3f::from(projection.turn(hit.is_back ? -facing : facing)));
  // Where the colour carries the meaning, the light only hints at the shape.
  const float strength = is_flagged || surface_ == Show::attribute ? 0.4F
                         : surface_ == Show::checker               ? 0.7F
                                                                   : 1;
  return each_channel(mix(color, lit, strength), saturate);
}

}  // namespace arris::view
