#pragma once

#include <arris/attribute_table.h>

#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace arris::detail {

/// Edits of a table's rows, noted now and made later a column at a time, so that a column's type
/// is looked at once. They give what `AttributeTable::copy` and `blend` would, rounding aside.
class RowScript {
 public:
  /// The tables must have the same columns, and may be the same one.
  RowScript(AttributeTable& to, const AttributeTable& from)
      : to_(to), from_(from), is_idle_(to.empty()) {}
  explicit RowScript(AttributeTable& table) : RowScript(table, table) {}
  RowScript(const RowScript&) = delete;
  RowScript& operator=(const RowScript&) = delete;
  ~RowScript() = default;

  void copy(std::uint32_t to, std::uint32_t from) { halve(to, from, from); }
  /// Values that do not mix come from `a`.
  void halve(std::uint32_t to, std::uint32_t a, std::uint32_t b) {
    if (!is_idle_) {
      if (end_ == std::to_address(steps_.end())) [[unlikely]] {
        grow();
      }
      *end_++ = {to, a, b};
    }
  }
  /// Takes a range of indices.
  template <class Elements>
  void average(std::uint32_t to, const Elements& elements) {
    if (!is_idle_) {
      const std::size_t first = sources_.size();
      for (const auto element : elements) {
        sources_.emplace_back().row = element.value;
      }
      const auto count = static_cast<std::uint32_t>(sources_.size() - first);
      for (WeightedRow& source : std::span(sources_).subspan(first)) {
        source.weight = 1.0 / count;
      }
      halve(to, count, kSeveral);
    }
  }

  /// Makes the edits in their order, and forgets them.
  ARRIS_NEVER_INLINE void run();

 private:
  /// In a step's `b`: it takes the next `a` sources.
  static constexpr std::uint32_t kSeveral = 0xFFFF'FFFF;

  struct Step {
    std::uint32_t to;
    std::uint32_t a;
    std::uint32_t b;
  };

  ARRIS_NEVER_INLINE void grow() {
    const std::size_t size = steps_.size();
    steps_.resize((2 * size) + 4096);
    end_ = &steps_[size];
  }
  template <class Copy, class Halve, class Blend>
  void replay(Copy copy_row, Halve halve_rows, Blend blend_rows) const;

  AttributeTable& to_;
  const AttributeTable& from_;
  bool is_idle_;
  Array<Step> steps_;
  Step* end_ = nullptr;
  Array<WeightedRow> sources_;
};

template <class... Scripts>
void run_all(Scripts&... scripts) {
  (scripts.run(), ...);
}

}  // namespace arris::detail
