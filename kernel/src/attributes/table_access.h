#pragma once

#include <arris/attribute_table.h>

#include <cstdint>
#include <span>

namespace arris::detail {

/// What only the kernel may do to an attribute table. A row that belongs to no element, such as a
/// free slot's or a border half-edge's corner, always holds the initial values.
struct TableAccess {
  static constexpr std::uint32_t kNoRow = PointIndex::kNull;

  static std::byte* row(AttributeColumn& column, std::uint32_t index) {
    return column.data_.data() + (index * column.stride_);
  }

  static void resize(AttributeTable& table, std::size_t rows, const Context& context);
  /// The caller must set every new row, and none may stay spare.
  static void resize_unset(AttributeTable& table, std::size_t rows);
  static void reserve(AttributeTable& table, std::size_t rows);
  static std::size_t bytes(const AttributeTable& table);
  /// Adds the columns that only `from` has, under the same ids.
  static void adopt(AttributeTable& to, const AttributeTable& from, const Context& context);
  /// A table with the same columns whose row n is `table`'s row `sources[n]`, or initial for
  /// kNoRow.
  static AttributeTable gather(const AttributeTable& table, std::span<const std::uint32_t> sources);
  /// ORs one row's flags into another's. The tables must have the same columns.
  static void merge_flags(AttributeTable& to, std::uint32_t to_row, const AttributeTable& from,
                          std::uint32_t from_row);

 private:
  static AttributeColumn without_rows(const AttributeColumn& column);
  static void resize(AttributeColumn& column, std::size_t rows, const Context& context);
  friend class arris::AttributeTable;
};

/// Copies one value, at a speed that a call to `memcpy` with a variable size does not reach.
void copy_value(ValueType type, std::byte* to, const std::byte* from);

/// Writes one column's blend of some rows to `to`. Skin columns, which blend as a group, are
/// copied.
void blend_value(const AttributeColumn& column, std::span<const WeightedRow> sources,
                 std::byte* to);

}  // namespace arris::detail
