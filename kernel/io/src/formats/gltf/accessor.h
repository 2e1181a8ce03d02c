#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include <vector>
#include "formats/gltf/json.h"

namespace arris::io::gltf {

static_assert(std::endian::native == std::endian::little, "glTF data is copied as it lies");

/// The next multiple of 4, to which glTF aligns chunks and vertex data.
constexpr std::size_t padded(std::size_t size) { return (size + 3) / 4 * 4; }

enum class Component : std::uint16_t {
  int8 = 5120,
  uint8 = 5121,
  int16 = 5122,
  uint16 = 5123,
  uint32 = 5125,
  float32 = 5126,
};

/// How one element of an accessor is stored.
struct Format {
  Component component = Component::float32;
  bool normalized = false;
  std::size_t rows = 1;
  std::size_t columns = 1;

  [[nodiscard]] std::size_t element_size() const;
  /// "SCALAR", "VEC3" and so on.
  [[nodiscard]] std::string type_name() const;
  [[nodiscard]] bool is_integer() const { return component != Component::float32 && !normalized; }
  /// Whether it is a scalar of an unsigned integer type.
  [[nodiscard]] bool is_index() const;
  /// Whether `pack` would keep every one of the values.
  [[nodiscard]] bool holds(std::span<const float> values) const;
  /// The number that `pack` writes for a value.
  [[nodiscard]] double stored(float value) const;
  /// What reading that number gives.
  [[nodiscard]] float nearest(float value) const;
  /// Scalars or vectors as vertex data, with each element padded.
  [[nodiscard]] std::string pack(std::span<const float> values) const;

  friend bool operator==(const Format&, const Format&) = default;
};

Format read_format(const Field& accessor);

struct View {
  std::string_view bytes;
  /// 0 where elements are tightly packed.
  std::size_t stride = 0;
};

/// Evenly spaced elements, known to lie within a view.
struct Run {
  std::size_t view = 0;
  const char* first = nullptr;
  std::size_t count = 0;
  std::size_t element_size = 0;
  std::size_t stride = 0;

  [[nodiscard]] const char* at(std::size_t element) const { return first + (element * stride); }
};

/// Reads any element on demand, so that no count in a file causes an allocation.
struct Accessor {
  struct Sparse {
    Component index_type = Component::uint32;
    Run indices;
    Run values;
  };

  /// Refuses one that does not fit its views, or counts more elements than the input has bytes.
  Accessor(const Field& accessor, std::span<const View> views, std::size_t input_size);

  /// Whether any sparse indices rise and are in range, without which reads give wrong values.
  [[nodiscard]] bool has_ordered_indices() const;
  /// A scalar or vector, followed by zeros.
  [[nodiscard]] std::array<float, 4> vector(std::size_t element) const;
  /// One column of a matrix.
  [[nodiscard]] std::array<float, 4> column(std::size_t element, std::size_t number) const;
  /// Every scalar or vector in turn.
  [[nodiscard]] std::vector<float> numbers() const;
  /// An unsigned scalar.
  [[nodiscard]] std::uint32_t index(std::size_t element) const;

  Format format;
  std::size_t count = 0;
  /// Without it, elements are zero.
  std::optional<Run> dense;
  std::optional<Sparse> sparse;
};

}  // namespace arris::io::gltf
