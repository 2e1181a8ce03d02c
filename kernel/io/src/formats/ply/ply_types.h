#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

/// @file
/// The types and names of PLY properties, and how they map to attributes.

namespace arris::io {

enum class PlyType : std::uint8_t { int8, uint8, int16, uint16, int32, uint32, float32, float64 };

/// Calls `visitor` with a zero of the C++ type that `type` stands for.
template <class Visitor>
decltype(auto) visit(PlyType type, Visitor&& visitor) {
  // clang-format off
  switch (type) {
    case PlyType::int8: return visitor(std::int8_t{});
    case PlyType::uint8: return visitor(std::uint8_t{});
    case PlyType::int16: return visitor(std::int16_t{});
    case PlyType::uint16: return visitor(std::uint16_t{});
    case PlyType::int32: return visitor(std::int32_t{});
    case PlyType::uint32: return visitor(std::uint32_t{});
    case PlyType::float32: return visitor(float{});
    case PlyType::float64: break;
  }
  // clang-format on
  return visitor(double{});
}

inline std::size_t size_of(PlyType type) {
  return visit(type, [](auto zero) { return sizeof(zero); });
}
inline bool is_integer(PlyType type) { return type < PlyType::float32; }

/// The older name, such as "uchar", which every program knows.
std::string_view name_of(PlyType type);
/// By either name: "uchar" or "uint8".
std::optional<PlyType> ply_type_named(std::string_view name);
/// Whether a value is whole and in range for an integer type, or in range for a float type.
bool fits(double value, PlyType type);

/// The attribute that holds an extra property. It has the same name, unless arris gives that name
/// a meaning of its own: "material" becomes "ply_material".
std::string attribute_for(std::string_view property);
/// The reverse; empty for a name that arris gives a meaning.
std::string property_for(std::string_view attribute);

}  // namespace arris::io
