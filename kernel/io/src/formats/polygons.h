#pragma once

#include <arris/buffers.h>
#include <arris/io/asset.h>
#include <arris/mesh.h>

#include <cstddef>
#include <cstdint>
#include <limits>
#include <span>
#include <string>

#include "formats/format.h"

/// @file
/// From what a reader has parsed to a mesh with attributes.

namespace arris::io {

/// A file with no faces has no corners, so its points hold these.
inline constexpr AttributeKey<Point, Vec3f> kPointNormal{"normal", attributes::kNormal.rules};
inline constexpr AttributeKey<Point, Vec4f> kPointColor{"color", {}, {1, 1, 1, 1}};
inline constexpr AttributeKey<Point, Vec2f> kPointUv{"uv"};

/// How many lines or rows a reader takes between looks at the cancel flag.
inline constexpr std::size_t kCheckpointInterval = 1 << 16;
/// The share of reading that parsing counts for; the rest is building the mesh.
inline constexpr double kParsingShare = 0.6;

struct Polygons {
  Array<Vec3> positions;
  Array<std::uint32_t> indices;
  /// Empty while every face is a triangle.
  Array<std::uint32_t> sizes;
  std::size_t face_count = 0;

  /// Makes a face of the last `corners` indices. One with fewer than three is padded to three with
  /// repeats, so that it keeps its number until the build drops it.
  void end_face(std::size_t corners) {
    if (corners != 3 || !sizes.empty()) {
      end_polygon(corners);
    }
    ++face_count;
  }

 private:
  void end_polygon(std::size_t corners);
};

/// Why a face of this many corners is refused.
std::string too_many_corners();
/// Why an index is refused, given how many `noun`s the file has.
std::string out_of_range(std::int64_t index, std::size_t count, std::string_view noun);

/// A mesh, and where each of the file's faces and corners went in it.
class BuiltMesh {
 public:
  /// Counts dropped faces and warns of them. Pass `with_attributes` to use the setters. The
  /// polygons must outlive the result.
  static absl::StatusOr<BuiltMesh> from(const Polygons& polygons, bool with_attributes,
                                        const Source& source);

  [[nodiscard]] Mesh& mesh() { return mesh_; }

  /// Adds a column, and fills it with `value_of(n)` for the file's n-th corner.
  template <class T, class ValueOf>
  void set(const AttributeKey<Corner, T>& key, const ValueOf& value_of) {
    fill(key, map_.corners, value_of);
  }
  /// The same for its n-th face.
  template <class T, class ValueOf>
  void set(const AttributeKey<Face, T>& key, const ValueOf& value_of) {
    fill(key, map_.faces, value_of);
  }
  /// The same for its n-th position, on each of that position's corners; on the point if the file
  /// has no faces.
  template <class T, class ValueOf>
  void set_by_position(const AttributeKey<Corner, T>& key, const ValueOf& value_of) {
    if (polygons_->face_count != 0) {
      set(key, [&](std::size_t corner) { return value_of(polygons_->indices[corner]); });
      return;
    }
    const auto values = mesh_.raw_values(
        mesh_.add_attribute(AttributeKey<Point, T>{key.name, key.rules, key.initial}));
    for (std::uint32_t n = 0; n < polygons_->positions.size(); ++n) {
      values[PointIndex{n}] = value_of(n);
    }
  }

  /// Gives each corner whose normal is zero its face's normal, with a warning.
  void mend_normals(Report& report);

  /// An asset of this one mesh, named after the file.
  Asset into_asset(const Source& source, Asset asset = {}) &&;

 private:
  template <class On, class T, class IndexType, class ValueOf>
  void fill(const AttributeKey<On, T>& key, const Array<IndexType>& places,
            const ValueOf& value_of) {
    const auto values = mesh_.raw_values(mesh_.add_attribute(key));
    for (std::size_t n = 0; n < places.size(); ++n) {
      if (places[n]) {
        values[places[n]] = value_of(n);
      }
    }
  }

  const Polygons* polygons_ = nullptr;
  Mesh mesh_;
  BufferMap map_;
};

/// A file's normal at unit length, bit for bit if it has that already; zero if it has no direction.
Vec3f unit_normal(Vec3 normal);

/// The alpha of a colour that came with none, until `scale_colors`.
inline constexpr float kNoAlpha = -std::numeric_limits<float>::infinity();
/// White, for an element with no colour, until `scale_colors`.
inline constexpr Vec4f kNoColor = {kNoAlpha, kNoAlpha, kNoAlpha, kNoAlpha};

/// Brings colours from a text that does not declare their range into 0 to 1. If any has whole
/// numbers above 1, all those with only whole numbers run to 255.
void scale_colors(std::span<Vec4f> colors);

}  // namespace arris::io
