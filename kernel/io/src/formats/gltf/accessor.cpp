#include "formats/gltf/accessor.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "formats/binary.h"

namespace arris::io::gltf {
namespace {

template <class Visitor>
auto with_type(Component component, const Visitor& visitor) {
  // clang-format off
  switch (component) {
    case Component::int8: return visitor(std::int8_t{});
    case Component::uint8: return visitor(std::uint8_t{});
    case Component::int16: return visitor(std::int16_t{});
    case Component::uint16: return visitor(std::uint16_t{});
    case Component::uint32: return visitor(std::uint32_t{});
    case Component::float32: break;
  }
  // clang-format on
  return visitor(float{});
}

std::size_t size_of(Component component) {
  return with_type(component, [](auto zero) { return sizeof(zero); });
}

template <class T>
T load(const char* bytes) {
  return io::load<T>(bytes, std::endian::little);
}

std::uint32_t load_index(const char* bytes, Component component) {
  if (component == Component::uint32) {
    return load<std::uint32_t>(bytes);
  }
  return component == Component::uint16 ? load<std::uint16_t>(bytes) : load<std::uint8_t>(bytes);
}

template <class T>
float widen(T stored, bool normalized) {
  const auto value = static_cast<float>(stored);
  return normalized ? std::max(value / static_cast<float>(std::numeric_limits<T>::max()), -1.0F)
                    : value;
}

template <class T>
T narrow(float value, bool normalized) {
  if constexpr (std::is_same_v<T, float>) {
    return value;
  } else {
    const double most = std::numeric_limits<T>::max();
    const double least = std::numeric_limits<T>::min();
    const double within = std::clamp(normalized ? value * most : value, least, most);
    return static_cast<T>(within + std::copysign(0.5, within));
  }
}

Component read_component(const Field& field) {
  const std::size_t code = field.count();
  if (code < 5120 || code > 5126 || code == 5124) {
    field.refuse("is " + std::to_string(code) + ", which is no glTF component type");
  }
  return static_cast<Component>(code);
}

Run read_run(const Field& holder, std::span<const View> views, std::size_t count,
             std::size_t element_size) {
  const std::size_t number = holder["bufferView"].index(views.size());
  const View& view = views[number];
  const std::size_t offset = holder["byteOffset"].count_or(0);
  const std::size_t stride = view.stride != 0 ? view.stride : element_size;
  if (stride < element_size) {
    holder.refuse("has elements larger than the stride of its buffer view");
  }
  if (offset + (stride * (count - 1)) + element_size > view.bytes.size()) {
    holder.refuse("claims " + std::to_string(count) +
                  " elements, which run past its buffer view of " +
                  std::to_string(view.bytes.size()) + " bytes");
  }
  return {number, view.bytes.data() + offset, count, element_size, stride};
}

// Null for an element of zeros.
const char* find_element(const Accessor& accessor, std::size_t element) {
  if (const auto& sparse = accessor.sparse) {
    std::size_t low = 0;
    std::size_t high = sparse->indices.count;
    while (low < high) {
      const std::size_t middle = (low + high) / 2;
      const std::size_t index = load_index(sparse->indices.at(middle), sparse->index_type);
      if (index == element) {
        return sparse->values.at(middle);
      }
      if (index < element) {
        low = middle + 1;
      } else {
        high = middle;
      }
    }
  }
  return accessor.dense ? accessor.dense->at(element) : nullptr;
}

}  // namespace

Format read_format(const Field& accessor) {
  const Component component = read_component(accessor["componentType"]);
  const bool normalized = accessor["normalized"].flag() && component != Component::float32;
  for (std::size_t rows = 1; rows <= 4; ++rows) {
    for (const std::size_t columns : {std::size_t{1}, rows}) {
      const Format format{component, normalized, rows, columns};
      if (format.type_name() == accessor["type"].text()) {
        return format;
      }
    }
  }
  accessor["type"].refuse("must be SCALAR, VEC2 to VEC4, or MAT2 to MAT4");
}

std::size_t Format::element_size() const {
  const std::size_t column = rows * size_of(component);
  return columns == 1 ? column : columns * padded(column);
}

std::string Format::type_name() const {
  return rows == 1 ? "SCALAR" : (columns == 1 ? "VEC" : "MAT") + std::to_string(rows);
}

bool Format::is_index() const {
  return rows == 1 && is_integer() && component != Component::int8 && component != Component::int16;
}

bool Format::holds(std::span<const float> values) const {
  return with_type(component, [&]<class T>(T /*zero*/) {
    return std::all_of(values.begin(), values.end(), [&](float value) {
      // Turning v over and back rounds a UV.
      const float slack = normalized ? std::numeric_limits<float>::epsilon() : 0;
      return std::abs(widen(narrow<T>(value, normalized), normalized) - value) <= slack;
    });
  });
}

double Format::stored(float value) const {
  return with_type(component,
                   [&]<class T>(T /*zero*/) -> double { return narrow<T>(value, normalized); });
}

float Format::nearest(float value) const {
  return with_type(component, [&]<class T>(T /*zero*/) {
    return widen(narrow<T>(value, normalized), normalized);
  });
}

std::string Format::pack(std::span<const float> values) const {
  const std::size_t stride = padded(element_size());
  std::string bytes(values.size() / rows * stride, '\0');
  with_type(component, [&]<class T>(T /*zero*/) {
    char* element = bytes.data();
    for (std::size_t first = 0; first < values.size(); first += rows, element += stride) {
      for (std::size_t row = 0; row < rows; ++row) {
        const T stored = narrow<T>(values[first + row], normalized);
        std::memcpy(element + (row * sizeof(T)), &stored, sizeof(T));
      }
    }
  });
  return bytes;
}

Accessor::Accessor(const Field& accessor, std::span<const View> views, std::size_t input_size)
    : format(read_format(accessor)), count(accessor["count"].count()) {
  if (count == 0) {
    accessor.refuse("has no elements");
  }
  if (count > input_size) {
    accessor.refuse("claims " + std::to_string(count) + " elements, but the input has only " +
                    std::to_string(input_size) + " bytes");
  }
  if (accessor["bufferView"]) {
    dense = read_run(accessor, views, count, format.element_size());
  }
  if (const Field changes = accessor["sparse"]) {
    const std::size_t changed = changes["count"].count();
    if (changed == 0 || changed > count) {
      changes["count"].refuse("must be from 1 to the accessor's count");
    }
    const Field index_type = changes["indices"]["componentType"];
    const Component type = read_component(index_type);
    if (!Format{type}.is_index()) {
      index_type.refuse("must be an unsigned integer type");
    }
    sparse = {type, read_run(changes["indices"], views, changed, size_of(type)),
              read_run(changes["values"], views, changed, format.element_size())};
  }
}

bool Accessor::has_ordered_indices() const {
  std::size_t least = 0;
  for (std::size_t i = 0; sparse && i < sparse->indices.count; ++i) {
    const std::size_t changed = load_index(sparse->indices.at(i), sparse->index_type);
    if (changed < least || changed >= count) {
      return false;
    }
    least = changed + 1;
  }
  return true;
}

std::array<float, 4> Accessor::vector(std::size_t element) const { return column(element, 0); }

std::array<float, 4> Accessor::column(std::size_t element, std::size_t number) const {
  std::array<float, 4> values = {};
  if (const char* bytes = find_element(*this, element)) {
    with_type(format.component, [&]<class T>(T /*zero*/) {
      bytes += number * padded(format.rows * sizeof(T));
      for (std::size_t row = 0; row < format.rows; ++row) {
        values[row] = widen(load<T>(bytes + (row * sizeof(T))), format.normalized);
      }
    });
  }
  return values;
}

std::vector<float> Accessor::numbers() const {
  std::vector<float> all(count * format.rows);
  for (std::size_t n = 0; n < count; ++n) {
    std::copy_n(vector(n).begin(), format.rows, &all[n * format.rows]);
  }
  return all;
}

std::uint32_t Accessor::index(std::size_t element) const {
  const char* bytes = find_element(*this, element);
  return bytes != nullptr ? load_index(bytes, format.component) : 0;
}

}  // namespace arris::io::gltf
