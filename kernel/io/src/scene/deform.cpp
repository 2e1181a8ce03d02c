#include "scene/deform.h"

#include <algorithm>
#include <array>
#include <bit>
#include <type_traits>
#include <utility>

#include "formats/gltf/semantic.h"

namespace arris::io {
namespace {

template <class T>
constexpr bool kHoldsFloats = std::is_same_v<T, float> || std::is_same_v<T, Vec2f> ||
                              std::is_same_v<T, Vec3f> || std::is_same_v<T, Vec4f>;

template <class T>
using Floats = std::array<float, sizeof(T) / sizeof(float)>;

template <class Base, class Offset>
void add_floats(std::span<Base> values, std::span<const Offset> added, float weight) {
  for (std::size_t row = 0; row < std::min(values.size(), added.size()); ++row) {
    auto sum = std::bit_cast<Floats<Base>>(values[row]);
    const auto offset = std::bit_cast<Floats<Offset>>(added[row]);
    for (std::size_t n = 0; n < offset.size(); ++n) {
      sum[n] += weight * offset[n];
    }
    values[row] = std::bit_cast<Base>(sum);
  }
}

void add_offsets(AttributeColumn& base, const AttributeColumn& offsets, float weight) {
  visit(base.type(), [&]<class Base>(Base /*zero*/) {
    visit(offsets.type(), [&]<class Offset>(Offset /*zero*/) {
      if constexpr (kHoldsFloats<Base> && kHoldsFloats<Offset> && sizeof(Offset) <= sizeof(Base)) {
        add_floats(base.values<Base>(), offsets.values<Offset>(), weight);
      }
    });
  });
}

/// Maps normals and tangents by `transform_at(point)`, and leaves them at unit length.
template <class TransformAt>
void map_shading(Mesh& mesh, const TransformAt& transform_at) {
  const RawMesh raw = mesh.raw();
  if (const auto attribute = mesh.find_attribute(attributes::kNormal)) {
    const auto normals = mesh.raw_values(attribute);
    for (const CornerIndex corner : raw.corners()) {
      const Transform m = transform_at(raw.point(corner));
      const Transform cofactors{cross(m.y, m.z), cross(m.z, m.x), cross(m.x, m.y)};
      normals[corner] =
          Vec3f::from(normalized(cofactors.map_offset(Vec3::from(normals[corner])), Vec3{0, 0, 1}));
    }
  }
  if (const auto attribute = mesh.find_attribute(attributes::kTangent)) {
    const auto tangents = mesh.raw_values(attribute);
    for (const CornerIndex corner : raw.corners()) {
      const Vec3f unit = Vec3f::from(
          normalized(transform_at(raw.point(corner)).map_offset(Vec3::from(tangents[corner].xyz())),
                     Vec3{1, 0, 0}));
      tangents[corner] = {unit.x, unit.y, unit.z, tangents[corner].w};
    }
  }
  mesh.attributes<Point>().remove(attributes::kDisplacementNormal.name);
}

}  // namespace

void apply_morphs(Mesh& mesh, std::span<const double> weights) {
  for (const Element kind : {Element::point, Element::corner}) {
    for (const AttributeColumn& column : mesh.attributes(kind).columns()) {
      const gltf::Semantic semantic = gltf::Semantic::of_column(column);
      const double weight =
          semantic.target && *semantic.target < weights.size() ? weights[*semantic.target] : 0;
      if (weight == 0) {
        continue;
      }
      if (AttributeColumn* const base = mesh.attributes(kind).find(semantic.base().column_name())) {
        add_offsets(*base, column, static_cast<float>(weight));
      } else if (semantic.role == gltf::Role::position && kind == Element::point &&
                 column.type() == ValueType::vec3f) {
        for (const PointIndex point : mesh.raw().points()) {
          mesh.raw_positions()[point] += weight * Vec3::from(column.values<Vec3f>()[point.value]);
        }
      }
    }
  }
  map_shading(mesh, [](PointIndex /*point*/) { return Transform{}; });
}

void apply_skin(Mesh& mesh, std::span<const Transform> matrices) {
  const RawMesh raw = mesh.raw();
  IndexedArray<PointIndex, Transform> blends(raw.point_slots(), Transform{{}, {}, {}});
  IndexedArray<PointIndex, double> totals(raw.point_slots(), 0);
  for (std::size_t set = 0; set < gltf::kMaxSets; ++set) {
    const auto joints = std::as_const(mesh).raw_values(
        AttributeKey<Point, Joints>{gltf::semantic_for(gltf::Role::joints, set).column_name()});
    const auto weights = std::as_const(mesh).raw_values(
        AttributeKey<Point, Vec4f>{gltf::semantic_for(gltf::Role::weights, set).column_name()});
    if (joints.empty() || weights.empty()) {
      continue;
    }
    for (const PointIndex point : raw.points()) {
      for (std::size_t n = 0; n < joints[point].size(); ++n) {
        const double weight = std::bit_cast<Floats<Vec4f>>(weights[point])[n];
        if (weight > 0 && joints[point][n] < matrices.size()) {
          const Transform& m = matrices[joints[point][n]];
          Transform& sum = blends[point];
          sum = {sum.x + weight * m.x, sum.y + weight * m.y, sum.z + weight * m.z,
                 sum.translation + weight * m.translation};
          totals[point] += weight;
        }
      }
    }
  }
  for (const PointIndex point : raw.points()) {
    blends[point] = totals[point] > 0
                        ? Transform::scale(Vec3{1, 1, 1} / totals[point]) * blends[point]
                        : Transform{};
    mesh.raw_positions()[point] = blends[point].map_position(raw.position(point));
  }
  map_shading(mesh, [&](PointIndex point) { return blends[point]; });
}

}  // namespace arris::io
