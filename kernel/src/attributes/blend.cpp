// Blends the rows of a table.

#include <absl/container/inlined_vector.h>
#include <arris/attribute_table.h>
#include <arris/detail/differing_bits.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>

#include "attributes/blend.h"
#include "attributes/row_script.h"
#include "attributes/table_access.h"

namespace arris {
namespace {

using detail::Parts;
using detail::Sources;
using detail::TableAccess;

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

  ARRIS_NEVER_INLINE void write(std::uint32_t to, Sources sources) const {
    const std::size_t sets = std::min(joints_.size(), weights_.size());
    if (sets > 0) {
      write_sets(to, std::span<const Influence>(strongest(sources, sets).data(), 4 * sets), sets);
    }
    for (const Pairs* pairs : {&joints_, &weights_}) {
      for (std::size_t unpaired = sets; unpaired < pairs->size(); ++unpaired) {
        detail::blend_value(*(*pairs)[unpaired].from, sources,
                            TableAccess::row(*(*pairs)[unpaired].to, to));
      }
    }
  }

  /// Whether two rows follow one joint alone, so that their blend is the same again.
  [[nodiscard]] bool is_settled(std::uint32_t a, std::uint32_t b) const {
    if (joints_.size() != 1 || weights_.size() != 1) {
      return false;
    }
    const auto joints = joints_[0].from->values<Joints>();
    const auto weights = weights_[0].from->values<Vec4f>();
    return detail::differing_bits(weights[a], Vec4f{1, 0, 0, 0}) == 0 && weights[b] == weights[a] &&
           joints[a] == Joints{joints[b][0]};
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

  /// Those that count come first, and blank ones fill at least all the sets.
  [[nodiscard]] Influences strongest(Sources sources, std::size_t sets) const {
    Influences all(4 * sets * sources.size());
    Influence* const first = all.data();
    Influence* end = first;
    for (const WeightedRow source : sources) {
      for (std::size_t set = 0; set < sets; ++set) {
        const Joints& joints = joints_[set].from->values<Joints>()[source.row];
        const auto weights =
            std::bit_cast<Parts<Vec4f>>(weights_[set].from->values<Vec4f>()[source.row]);
        ARRIS_UNROLL(4)
        for (std::size_t i = 0; i < 4; ++i) {
          if (weights[i] != 0) {
            Influence* const known = std::ranges::find(first, end, joints[i], &Influence::joint);
            *known = {joints[i], known->weight + (source.weight * weights[i])};
            end = std::max(end, known + 1);
          }
        }
      }
    }
    std::replace_if(
        first, end, [](const Influence& each) { return !(each.weight > 0); }, Influence{});
    std::sort(first, end, [](const Influence& a, const Influence& b) {
      return a.weight != b.weight ? a.weight > b.weight : a.joint < b.joint;
    });
    return all;
  }

  void write_sets(std::uint32_t to, std::span<const Influence> kept, std::size_t sets) const {
    double total = 0;
    for (const Influence each : kept) {
      total += each.weight;
    }
    for (std::size_t set = 0; set < sets; ++set) {
      Joints joints{};
      Parts<Vec4f> weights{};
      ARRIS_UNROLL(4)
      for (std::size_t i = 0; i < 4; ++i) {
        const Influence each = kept[(4 * set) + i];
        joints[i] = each.joint;
        weights[i] = total > 0 ? static_cast<float>(each.weight / total) : 0;
      }
      joints_[set].to->values<Joints>()[to] = joints;
      weights_[set].to->values<Vec4f>()[to] = std::bit_cast<Vec4f>(weights);
    }
  }

  Pairs joints_;
  Pairs weights_;
};

}  // namespace

void detail::blend_value(const AttributeColumn& column, Sources sources, std::byte* to) {
  assert(!sources.empty());
  visit(column.type(), [&]<class T>(T /*zero*/) {
    const T value = blended(column.values<T>(), sources, column.rules().interpolation);
    std::memcpy(to, &value, sizeof(T));
  });
}

template <class Copy, class Halve, class Blend>
ARRIS_FLATTEN void detail::RowScript::replay(Copy copy_row, Halve halve_rows,
                                             Blend blend_rows) const {
  const WeightedRow* several = sources_.data();
  for (const auto [to, a, b] : std::span<const Step>(steps_.data(), end_)) {
    if (a == b) {
      copy_row(to, a);
    } else if (b != kSeveral) {
      halve_rows(to, a, b);
    } else {
      blend_rows(to, Sources(std::exchange(several, several + a), a));
    }
  }
}

void detail::RowScript::run() {
  if (end_ == steps_.data()) {
    return;
  }
  SkinBlend skin;
  std::vector<std::size_t> of_skin;
  for (std::size_t n = 0; n < to_.columns().size(); ++n) {
    AttributeColumn& target = to_.columns()[n];
    const AttributeColumn& source = from_.columns()[n];
    if (skin.take(target, source)) {
      of_skin.push_back(n);
      continue;
    }
    visit(source.type(), [&]<class T>(T /*zero*/) {
      const std::span<T> out = target.values<T>();
      const std::span<const T> in = source.values<T>();
      const Interpolation rule = source.rules().interpolation;
      replay([=](auto to, auto from) { out[to] = in[from]; },
             [=](auto to, auto a, auto b) { out[to] = halfway(in, a, b, rule); },
             [=](auto to, Sources rows) { out[to] = blended(in, rows, rule); });
    });
  }
  const auto copy_skin = [&](std::uint32_t to, std::uint32_t from) {
    for (const std::size_t n : of_skin) {
      const AttributeColumn& source = from_.columns()[n];
      copy_value(source.type(), TableAccess::row(to_.columns()[n], to), source.bytes(from).data());
    }
  };
  const auto halve_skin = [&](std::uint32_t to, std::uint32_t a, std::uint32_t b) {
    if (skin.is_settled(a, b)) {
      copy_skin(to, a);
    } else {
      skin.write(to, std::array<WeightedRow, 2>{{{a, 0.5}, {b, 0.5}}});
    }
  };
  if (!of_skin.empty()) {
    replay(copy_skin, halve_skin, [&](auto to, Sources rows) { skin.write(to, rows); });
  }
  end_ = steps_.data();
  sources_.clear();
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
