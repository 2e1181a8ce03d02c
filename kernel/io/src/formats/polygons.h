#pragma once

#include <arris/buffers.h>
#include <arris/io/asset.h>
#include <arris/mesh.h>
#include <arris/parallel.h>

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <utility>

#include "formats/file_values.h"
#include "formats/format.h"

/// @file
/// From what a reader has parsed to a mesh with attributes.

namespace arris::io {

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
  /// Positions that were not finite, and stand at the origin for now, each with the offset of its
  /// place in the file. Scanners mark what they did not see so.
  std::map<std::size_t, std::size_t> unplaced;

  /// Puts position n among the unplaced, unless it is finite.
  void check_position(std::size_t n, std::size_t offset) {
    if (!is_finite(positions[n])) [[unlikely]] {
      positions[n] = {};
      unplaced.emplace(n, offset);
    }
  }
  /// The first unplaced position that a face uses, with its offset.
  [[nodiscard]] std::optional<std::pair<std::size_t, std::size_t>> find_unplaced_in_use() const;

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

/// Why a file with an unplaced position in use is refused.
inline constexpr const char* kUnplacedInUse =
    "a coordinate is not a finite number, and a face uses it";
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

  /// Adds a column, and fills it with `value_of(n)` for the file's n-th corner, from several
  /// threads.
  template <class T, class ValueOf>
  void set(const AttributeKey<Corner, T>& key, const ValueOf& value_of) {
    fill(key, map_.corners, value_of, context_);
  }
  /// The same for its n-th face, in order.
  template <class T, class ValueOf>
  void set(const AttributeKey<Face, T>& key, const ValueOf& value_of) {
    fill(key, map_.faces, value_of, {.threads = 1});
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

  /// An asset of this one mesh, named after the file, with `mend_values` applied and without the
  /// positions that were not finite.
  Asset into_asset(const Source& source, Asset asset = {}) &&;

 private:
  template <class On, class T, class IndexType, class ValueOf>
  void fill(const AttributeKey<On, T>& key, const Array<IndexType>& places, const ValueOf& value_of,
            const Context& context) {
    const auto values = mesh_.raw_values(mesh_.add_attribute(key, context));
    parallel_for(context, places.size(), [&](std::size_t begin, std::size_t end) {
      for (std::size_t n = begin; n < end; ++n) {
        ARRIS_PREFETCH(values.data() + std::min<std::size_t>(
                                           places[std::min(n + 96, end - 1)].value, values.size()));
        if (places[n]) {
          values[places[n]] = value_of(n);
        }
      }
    });
  }

  Context context_;
  const Polygons* polygons_ = nullptr;
  Mesh mesh_;
  BufferMap map_;
};

}  // namespace arris::io
