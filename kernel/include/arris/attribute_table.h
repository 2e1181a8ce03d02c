#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/array.h>
#include <arris/attribute.h>
#include <arris/detail/compiler.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace arris {
struct Context;
namespace detail {
struct TableAccess;
[[noreturn]] ARRIS_API void throw_wrong_type(std::string_view name);
}  // namespace detail

/// One source of a blend. A blend's weights should sum to 1.
struct WeightedRow {
  std::uint32_t row = 0;
  double weight = 0;
};

/// One attribute, for code that does not know its type. A row is an element's `index().value`.
class AttributeColumn {
 public:
  [[nodiscard]] const std::string& name() const { return name_; }
  [[nodiscard]] ValueType type() const { return type_; }
  [[nodiscard]] AttributeRules rules() const { return rules_; }

  /// The bytes of one value.
  [[nodiscard]] std::span<const std::byte> bytes(std::uint32_t row) const {
    return {data_.data() + (row * stride_), stride_};
  }

  /// Whether two rows hold equal values. -0 equals 0.
  [[nodiscard]] ARRIS_API bool equal(std::uint32_t a, std::uint32_t b) const;

  /// A row for every slot, and perhaps some spare ones. Throws `std::invalid_argument` unless `T`
  /// is the column's type. Valid until the next topology edit.
  template <class T>
  [[nodiscard]] std::span<const T> values() const {
    if (value_type_of<T>() != type_) {
      detail::throw_wrong_type(name_);
    }
    return {reinterpret_cast<const T*>(data_.data()), data_.size() / sizeof(T)};
  }
  template <class T>
  [[nodiscard]] std::span<T> values() {
    const std::span<const T> rows = std::as_const(*this).template values<T>();
    return {const_cast<T*>(rows.data()), rows.size()};
  }

 private:
  friend class AttributeTable;
  friend class Mesh;
  friend struct detail::TableAccess;
  AttributeColumn() = default;

  Array<std::byte> data_;
  std::uint32_t serial_ = 0;
  ValueType type_ = ValueType::flag;
  AttributeRules rules_;
  std::size_t stride_ = 0;
  std::array<std::byte, sizeof(Vec3)> initial_{};
  std::string name_;
};

/// All the attributes on one kind of element, in the order they were added. This is the raw tier:
/// rows are checked in debug builds only. Threads may write different rows at once.
class AttributeTable {
 public:
  // From a pointer and a size, since a span of a range takes long to compile.
  [[nodiscard]] std::span<const AttributeColumn> columns() const {
    return {columns_.data(), columns_.size()};
  }
  [[nodiscard]] std::span<AttributeColumn> columns() { return {columns_.data(), columns_.size()}; }
  [[nodiscard]] bool empty() const { return columns_.empty(); }

  /// Null if there is none of that name. Valid until a column is added or removed.
  [[nodiscard]] ARRIS_API const AttributeColumn* find(std::string_view name) const;
  [[nodiscard]] ARRIS_API AttributeColumn* find(std::string_view name);

  /// Adds each column that only `other` has, with its initial value in every row. `Attribute`
  /// handles to it work on both tables. Throws `std::invalid_argument` if one name has two types.
  ARRIS_API void add_columns_of(const AttributeTable& other, const Context& context);

  /// Removes a column, and says whether there was one. Its `Attribute` handles go stale.
  ARRIS_API bool remove(std::string_view name);

  /// Whether two rows are equal in every column.
  [[nodiscard]] ARRIS_API bool equal(std::uint32_t a, std::uint32_t b) const;

  void copy(std::uint32_t to, std::uint32_t from) {
    if (!empty()) {
      copy_columns(to, from);
    }
  }

  /// Sets a row from others, by each column's `Interpolation`. It may be among its own sources.
  void blend(std::uint32_t to, std::span<const WeightedRow> sources) {
    if (!empty()) {
      blend_columns(to, sources);
    }
  }

  /// Gives a row each column's initial value.
  void reset(std::uint32_t row) {
    if (!empty()) {
      reset_columns(row);
    }
  }

 private:
  friend class Mesh;
  friend struct detail::TableAccess;

  ARRIS_API void copy_columns(std::uint32_t to, std::uint32_t from);
  ARRIS_API void blend_columns(std::uint32_t to, std::span<const WeightedRow> sources);
  ARRIS_API void reset_columns(std::uint32_t row);

  ARRIS_API detail::AttributeId add(std::string_view name, ValueType type, AttributeRules rules,
                                    const void* initial);
  ARRIS_API detail::AttributeId add(std::string_view name, ValueType type, AttributeRules rules,
                                    const void* initial, const Context& context);
  [[nodiscard]] ARRIS_API detail::AttributeId id_of(std::string_view name, ValueType type) const;
  [[nodiscard]] ARRIS_API const AttributeColumn* search(detail::AttributeId id) const;
  [[nodiscard]] ARRIS_API const AttributeColumn& search_or_throw(detail::AttributeId id) const;
  [[nodiscard]] const AttributeColumn& at(detail::AttributeId id) const {
    const bool in_place =
        id.position < columns_.size() && columns_[id.position].serial_ == id.serial;
    return in_place ? columns_[id.position] : search_or_throw(id);
  }

  std::vector<AttributeColumn> columns_;
  std::size_t rows_ = 0;
};

/// Carries values from one mesh's table to another's, for operators that build a new mesh.
/// Valid until a column is added to or removed from either table.
class AttributeTransfer {
 public:
  /// Adds to `to` each column that only `from` has; `Attribute` handles to those work on both
  /// meshes. Throws `std::invalid_argument` if the tables use one name for two types.
  ARRIS_API AttributeTransfer(AttributeTable& to, const AttributeTable& from);
  /// The same, and fills the added columns on the context's threads.
  ARRIS_API AttributeTransfer(AttributeTable& to, const AttributeTable& from,
                              const Context& context);

  ARRIS_API void copy(std::uint32_t to, std::uint32_t from) const;
  ARRIS_API void blend(std::uint32_t to, std::span<const WeightedRow> sources) const;

 private:
  std::vector<std::pair<AttributeColumn*, const AttributeColumn*>> pairs_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
