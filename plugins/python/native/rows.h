#pragma once

#include <arris/mesh.h>

#include <cstdint>
#include <span>
#include <vector>

/// @file
/// Python's arrays have a row for each live element, with no gaps. Corners go face by face.

namespace arris::python {

/// A row's number; -1 for none.
using Row = std::int64_t;

/// The slot of each row.
[[nodiscard]] std::vector<std::uint32_t> slots_by_row(const Mesh& mesh, Element kind);
/// The row of each slot, up to the last live one.
[[nodiscard]] std::vector<Row> rows_by_slot(const Mesh& mesh, Element kind);

/// One value for each row, from a list by slot.
template <class T, class BySlot>
std::vector<T> gathered(const Mesh& mesh, Element kind, const BySlot& value_at) {
  const std::vector<std::uint32_t> slots = slots_by_row(mesh, kind);
  std::vector<T> values;
  values.reserve(slots.size());
  for (const std::uint32_t slot : slots) {
    values.push_back(value_at(slot));
  }
  return values;
}

/// The bytes of a column's values in these slots, and back.
[[nodiscard]] std::vector<std::byte> bytes_in(const AttributeColumn& column,
                                              std::span<const std::uint32_t> slots);
void set_bytes_in(AttributeColumn& column, std::span<const std::uint32_t> slots,
                  std::span<const std::byte> bytes);

}  // namespace arris::python
