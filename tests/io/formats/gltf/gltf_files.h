#pragma once

#include <arris/io/files.h>
#include <arris/testing/matchers.h>

#include <cstdint>
#include <filesystem>
#include <stdexcept>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "support/paths.h"

/// @file
/// Making glTF files by hand, and looking into them without the reader under test.

namespace arris::testing {

/// The value of a result. Throws its error.
template <class T>
T must(absl::StatusOr<T> result) {
  if (!result.ok()) {
    throw std::runtime_error(std::string(result.status().message()));
  }
  return *std::move(result);
}

template <class T>
std::string bytes_of(const std::vector<T>& numbers) {
  return {reinterpret_cast<const char*>(numbers.data()), numbers.size() * sizeof(T)};
}

/// A .gltf file with its buffer inside. Views and accessors are numbered in the order added.
/// `members` is further JSON for the object, such as `"normalized":true`.
class GltfText {
 public:
  GltfText& view(std::string_view bytes, std::string_view members = "");
  GltfText& accessor(std::string_view members);
  /// An accessor with a view of its own.
  template <class T>
  GltfText& data(std::size_t components, const std::vector<T>& numbers,
                 std::string_view members = "") {
    const int small = (sizeof(T) == 1 ? 5120 : 5122) + int{std::is_unsigned_v<T>};
    const int wide = std::is_integral_v<T> ? 5125 : 5126;
    return packed(bytes_of(numbers), sizeof(T) == 4 ? wide : small, components,
                  numbers.size() / components, members);
  }
  /// Two accessors: the corners of the unit square in z = 0, and its two triangles.
  GltfText& square();

  [[nodiscard]] std::string with(std::string_view members) const;
  /// With one mesh of these primitives, on one node.
  [[nodiscard]] std::string with_primitives(std::string_view primitives,
                                            std::string_view members = "") const;

 private:
  GltfText& packed(std::string_view bytes, int type, std::size_t components, std::size_t count,
                   std::string_view members);

  std::string buffer_;
  std::vector<std::string> views_;
  std::vector<std::string> accessors_;
};

/// Reads text as the file "in.gltf" of a new folder.
absl::StatusOr<Asset> read_text(std::string_view text, Report* report = nullptr);

/// The compact JSON at a pointer such as "/nodes/0" in a .gltf or .glb; empty if there is none.
std::string json_at(const std::filesystem::path& file, const std::string& pointer);
/// The length of an array there.
std::size_t count_at(const std::filesystem::path& file, const std::string& pointer);
/// The compact JSON of all but the meshes, images and binary data.
std::string json_outside_geometry(const std::filesystem::path& file);
/// The bytes of a GLB file's buffer view.
std::string view_bytes(const std::filesystem::path& glb, std::size_t view);
/// The bytes of a GLB file's accessor, which has no stride.
std::string accessor_bytes(const std::filesystem::path& glb, std::size_t accessor);

/// All the report's warnings, a line each.
std::string warnings_of(const Report& report);

/// The mesh with equal positions joined, whatever else their points hold.
Mesh joined(Mesh mesh);

}  // namespace arris::testing
