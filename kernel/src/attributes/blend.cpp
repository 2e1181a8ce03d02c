// How each Interpolation makes a value out of several.

#include <absl/container/inlined_vector.h>
#include <arris/attribute_table.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <tuple>

#include "attributes/table_access.h"

namespace arris {
namespace {

using detail::TableAccess;
using Sources = std::span<const WeightedRow>;

template <class T>
constexpr bool kIsContinuous = !std::is_integral_v<T> && !std::is_same_v<T, Joints>;

template <class T>
using Scalar =
    std::conditional_t<std::is_same_v<T, double> || std::is_same_v<T, Vec3>, double, float>;

template <class T>
using Parts = std::array<Scalar<T>, sizeof(T) / sizeof(Scalar<T>)>;

std::uint32_t heaviest(Sources sources) {
  return std::ranges::max_element(sources, {}, &WeightedRow::weight)->row;
}

/// The loops over parts are unrolled so that the sums stay in registers.
template <class T>
T mean(std::span<const T> values, Sources sources, bool is_unit) {
  constexpr std::size_t kSize = std::tuple_size_v<Parts<T>>;
  const T& first = values[sources.front().row];
  bool all_equal = true;
  std::array<double, kSize> sum{};
  for (const WeightedRow source : sources) {
    const auto parts = std::bit_cast<Parts<T>>(values[source.row]);
    all_equal &= values[source.row] == first;
    ARRIS_UNROLL(4)
    for (std::size_t i = 0; i < kSize; ++i) {
      sum[i] += source.weight * parts[i];
    }
  }
  if (all_equal) {
    return first;
  }
  if constexpr (kSize >= 3) {
    if (is_unit) {
      const auto strongest = std::bit_cast<Parts<T>>(values[heaviest(sources)]);
      const Vec3 unit = normalized(Vec3::from(sum), Vec3::from(strongest));
      sum.back() = strongest.back();
      std::tie(sum[0], sum[1], sum[2]) = std::tuple(unit.x, unit.y, unit.z);
    }
  }
  Parts<T> result;
  ARRIS_UNROLL(4)
  for (std::size_t i = 0; i < kSize; ++i) {
    result[i] = static_cast<Scalar<T>>(sum[i]);
  }
  return std::bit_cast<T>(result);
}

/// Gathers a table's joint and weight columns, to blend all its sets as one.
class SkinBlend {
 public:
  /// Says whether the column is part of the skin.
  bool take(AttributeColumn& to, const AttributeColumn& from) {
    const Interpolation rule = from.rules().interpolation;
    if (rule == Interpolation::joints || rule == Interpolation::weights) {
      (rule == Interpolation::joints ? joints_ : weights_).push_back({&to, &from});
      return true;
    }
    return false;
  }

  void write(std::uint32_t to, Sources sources) const {
    const std::size_t sets = std::min(joints_.size(), weights_.size());
    if (sets > 0) {
      write_sets(to, strongest(sources, sets), sets);
    }
    for (const Pairs* pairs : {&joints_, &weights_}) {
      for (std::size_t unpaired = sets; unpaired < pairs->size(); ++unpaired) {
        detail::blend_value(*(*pairs)[unpaired].from, sources,
                            TableAccess::row(*(*pairs)[unpaired].to, to));
      }
    }
  }

 private:
  struct Pair {
    AttributeColumn* to;
    const AttributeColumn* from;
  };
  struct Influence {
    std::uint16_t joint = 0;
    double weight = 0;
  };
  using Pairs = absl::InlinedVector<Pair, 2>;
  using Influences = absl::InlinedVector<Influence, 16>;

  [[nodiscard]] Influences strongest(Sources sources, std::size_t sets) const {
    Influences all;
    for (const WeightedRow source : sources) {
      for (std::size_t set = 0; set < sets; ++set) {
        const Joints joints = joints_[set].from->values<Joints>()[source.row];
        const auto weights =
            std::bit_cast<Parts<Vec4f>>(weights_[set].from->values<Vec4f>()[source.row]);
        for (std::size_t i = 0; i < 4; ++i) {
          auto* known = std::find_if(all.begin(), all.end(),
                                     [&](Influence other) { return other.joint == joints[i]; });
          (known != all.end() ? *known : all.emplace_back(Influence{joints[i]})).weight +=
              source.weight * weights[i];
        }
      }
    }
    all.erase(
        std::remove_if(all.begin(), all.end(), [](Influence each) { return !(each.weight > 0); }),
        all.end());
    std::sort(all.begin(), all.end(), [](Influence a, Influence b) {
      return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
    });
    all.resize(4 * sets);
    return all;
  }

  void write_sets(std::uint32_t to, const Influences& kept, std::size_t sets) const {
    double total = 0;
    for (const Influence each : kept) {
      total += each.weight;
    }
    for (std::size_t set = 0; set < sets; ++set) {
      Parts<Vec4f> weights{};
      for (std::size_t i = 0; i < 4; ++i) {
        const Influence each = kept[(4 * set) + i];
        joints_[set].to->values<Joints>()[to][i] = each.joint;
        weights[i] = total > 0 ? static_cast<float>(each.weight / total) : 0;
      }
      weights_[set].to->values<Vec4f>()[to] = std::bit_cast<Vec4f>(weights);
    }
  }

  Pairs joints_;
  Pairs weights_;
};

}  // namespace

void detail::blend_value(const AttributeColumn& column, Sources sources, std::byte* to) {
  assert(!sources.empty());
  const Interpolation rule = column.rules().interpolation;
  visit(column.type(), [&]<class T>(T value) {
    const std::span<const T> values = column.values<T>();
    if constexpr (kIsContinuous<T>) {
      const bool mixes = rule == Interpolation::linear || rule == Interpolation::unit_vector;
      value = mixes ? mean(values, sources, rule == Interpolation::unit_vector)
                    : values[heaviest(sources)];
    } else {
      value = values[heaviest(sources)];
    }
    std::memcpy(to, &value, sizeof(T));
  });
}

void AttributeTable::blend_columns(std::uint32_t to, Sources sources) {
  assert(to < rows_);
  SkinBlend skin;
  for (AttributeColumn& column : columns_) {
    if (!skin.take(column, column)) {
      detail::blend_value(column, sources, TableAccess::row(column, to));
    }
  }
  skin.write(to, sources);
}

void AttributeTransfer::blend(std::uint32_t to, Sources sources) const {
  SkinBlend skin;
  for (const auto& [target, source] : pairs_) {
    if (!skin.take(*target, *source)) {
      detail::blend_value(*source, sources, TableAccess::row(*target, to));
    }
  }
  skin.write(to, sources);
}

}  // namespace arris
