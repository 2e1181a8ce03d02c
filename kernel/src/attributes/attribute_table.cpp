#include <arris/attribute_table.h>
#include <arris/detail/arena.h>
#include <arris/detail/differing_bits.h>

#include <algorithm>
#include <cstring>

#include "attributes/table_access.h"
#include "storage/fill.h"

namespace arris {
namespace {

using detail::TableAccess;

bool suits(ValueType type, AttributeRules rules) {
  const bool is_direction =
      type == ValueType::vec3f || type == ValueType::vec4f || type == ValueType::vec3;
  if (rules.meaning != Meaning::none && !is_direction) {
    return false;
  }
  switch (rules.interpolation) {
    case Interpolation::unit_vector:
      return is_direction;
    case Interpolation::joints:
      return type == ValueType::joints;
    case Interpolation::weights:
      return type == ValueType::vec4f;
    default:
      return true;
  }
}

std::uint32_t new_serial() { return detail::GenerationClock().now(); }

}  // namespace

bool AttributeColumn::equal(std::uint32_t a, std::uint32_t b) const {
  return visit(type_, [&]<class T>(T /*zero*/) {
    // Comparing the bytes too makes a NaN equal to itself.
    const T* const rows = reinterpret_cast<const T*>(data_.data());
    return rows[a] == rows[b] || detail::differing_bits(rows[a], rows[b]) == 0;
  });
}

const AttributeColumn* AttributeTable::find(std::string_view name) const {
  const auto found = std::ranges::find(columns_, name, &AttributeColumn::name);
  return found == columns_.end() ? nullptr : &*found;
}

AttributeColumn* AttributeTable::find(std::string_view name) {
  return const_cast<AttributeColumn*>(std::as_const(*this).find(name));
}

bool AttributeTable::remove(std::string_view name) {
  const AttributeColumn* column = find(name);
  if (column != nullptr) {
    columns_.erase(columns_.begin() + (column - columns_.data()));
  }
  return column != nullptr;
}

ARRIS_FLATTEN bool AttributeTable::equal(std::uint32_t a, std::uint32_t b) const {
  return std::ranges::all_of(columns_,
                             [&](const AttributeColumn& column) { return column.equal(a, b); });
}

void AttributeTable::copy_columns(std::uint32_t to, std::uint32_t from) {
  assert(to < rows_ && from < rows_);
  for (AttributeColumn& column : columns_) {
    detail::copy_value(column.type_, TableAccess::row(column, to), TableAccess::row(column, from));
  }
}

void AttributeTable::reset_columns(std::uint32_t row) {
  assert(row < rows_);
  for (AttributeColumn& column : columns_) {
    detail::copy_value(column.type_, TableAccess::row(column, row), column.initial_.data());
  }
}

detail::AttributeId AttributeTable::add(std::string_view name, ValueType type, AttributeRules rules,
                                        const void* initial) {
  return add(name, type, rules, initial, {.threads = 1});
}

detail::AttributeId AttributeTable::add(std::string_view name, ValueType type, AttributeRules rules,
                                        const void* initial, const Context& context) {
  if (const AttributeColumn* existing = find(name); existing == nullptr) {
    if (!suits(type, rules)) {
      throw std::invalid_argument("the rules of attribute \"" + std::string(name) +
                                  "\" do not suit its type");
    }
    AttributeColumn column;
    column.name_ = name;
    column.serial_ = new_serial();
    column.type_ = type;
    column.rules_ = rules;
    column.stride_ = visit(type, [](auto zero) { return sizeof(zero); });
    std::memcpy(column.initial_.data(), initial, column.stride_);
    TableAccess::resize(column, rows_, context);
    columns_.push_back(std::move(column));
  } else if (existing->type_ != type) {
    detail::throw_wrong_type(name);
  }
  return id_of(name, type);
}

void AttributeTable::add_columns_of(const AttributeTable& other, const Context& context) {
  TableAccess::adopt(*this, other, context);
}

detail::AttributeId AttributeTable::id_of(std::string_view name, ValueType type) const {
  const AttributeColumn* column = find(name);
  if (column == nullptr || column->type_ != type) {
    return {};
  }
  return {static_cast<std::uint32_t>(column - columns_.data()), column->serial_};
}

const AttributeColumn* AttributeTable::search(detail::AttributeId id) const {
  const auto found = std::ranges::find(columns_, id.serial, &AttributeColumn::serial_);
  return found == columns_.end() ? nullptr : &*found;
}

const AttributeColumn& AttributeTable::search_or_throw(detail::AttributeId id) const {
  const AttributeColumn* column = search(id);
  if (column == nullptr) {
    throw StaleHandle(
        "stale handle: the attribute is null, was removed, or belongs to another mesh");
  }
  return *column;
}

AttributeTransfer::AttributeTransfer(AttributeTable& to, const AttributeTable& from)
    : AttributeTransfer(to, from, {.threads = 1}) {}

AttributeTransfer::AttributeTransfer(AttributeTable& to, const AttributeTable& from,
                                     const Context& context) {
  TableAccess::adopt(to, from, context);
  for (const AttributeColumn& column : from.columns()) {
    pairs_.emplace_back(to.find(column.name()), &column);
  }
}

void AttributeTransfer::copy(std::uint32_t to, std::uint32_t from) const {
  for (const auto& [target, source] : pairs_) {
    detail::copy_value(source->type(), TableAccess::row(*target, to), source->bytes(from).data());
  }
}

namespace detail {

void throw_wrong_type(std::string_view name) {
  throw std::invalid_argument("attribute \"" + std::string(name) + "\" has another type");
}

void copy_value(ValueType type, std::byte* to, const std::byte* from) {
  visit(type, [&](auto zero) { std::memmove(to, from, sizeof(zero)); });
}

AttributeColumn TableAccess::without_rows(const AttributeColumn& column) {
  AttributeColumn result;
  result.name_ = column.name_;
  result.serial_ = column.serial_;
  result.type_ = column.type_;
  result.rules_ = column.rules_;
  result.stride_ = column.stride_;
  result.initial_ = column.initial_;
  return result;
}

void TableAccess::resize(AttributeColumn& column, std::size_t rows, const Context& context) {
  const std::size_t before = std::min(rows, column.data_.size() / column.stride_);
  column.data_.resize(rows * column.stride_);
  visit(column.type_, [&]<class T>(T initial) {
    std::memcpy(static_cast<void*>(&initial), column.initial_.data(), sizeof(T));
    fill_fresh(column.values<T>().subspan(before), initial, context);
  });
}

void TableAccess::resize(AttributeTable& table, std::size_t rows, const Context& context) {
  for (AttributeColumn& column : table.columns_) {
    resize(column, rows, context);
  }
  table.rows_ = rows;
}

void TableAccess::resize_unset(AttributeTable& table, std::size_t rows) {
  for (AttributeColumn& column : table.columns_) {
    column.data_.resize(rows * column.stride_);
  }
  table.rows_ = rows;
}

void TableAccess::reserve(AttributeTable& table, std::size_t rows) {
  for (AttributeColumn& column : table.columns_) {
    column.data_.reserve(rows * column.stride_);
  }
}

std::size_t TableAccess::bytes(const AttributeTable& table) {
  std::size_t total = 0;
  for (const AttributeColumn& column : table.columns_) {
    total += column.data_.size();
  }
  return total;
}

void TableAccess::adopt(AttributeTable& to, const AttributeTable& from, const Context& context) {
  for (const AttributeColumn& column : from.columns_) {
    if (const AttributeColumn* existing = to.find(column.name_); existing == nullptr) {
      AttributeColumn added = without_rows(column);
      resize(added, to.rows_, context);
      to.columns_.push_back(std::move(added));
    } else if (existing->type_ != column.type_) {
      throw_wrong_type(column.name_);
    }
  }
}

AttributeTable TableAccess::gather(const AttributeTable& table,
                                   std::span<const std::uint32_t> sources) {
  AttributeTable result;
  result.rows_ = sources.size();
  for (const AttributeColumn& column : table.columns_) {
    AttributeColumn& gathered = result.columns_.emplace_back(without_rows(column));
    gathered.data_.resize(sources.size() * column.stride_);
    visit(column.type_, [&](auto zero) {
      std::byte* to = gathered.data_.data();
      for (const std::uint32_t source : sources) {
        std::memcpy(to, source == kNoRow ? column.initial_.data() : column.bytes(source).data(),
                    sizeof(zero));
        to += sizeof(zero);
      }
    });
  }
  return result;
}

void TableAccess::merge_flags(AttributeTable& to, std::uint32_t to_row, const AttributeTable& from,
                              std::uint32_t from_row) {
  for (std::size_t i = 0; i < to.columns_.size(); ++i) {
    if (to.columns_[i].type_ == ValueType::flag) {
      *row(to.columns_[i], to_row) |= from.columns_[i].bytes(from_row).front();
    }
  }
}

}  // namespace detail
}  // namespace arris
