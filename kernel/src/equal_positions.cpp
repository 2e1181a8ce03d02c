#include <arris/equal_positions.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>

namespace arris {
namespace {

constexpr std::uint32_t kEmpty = 0xFFFF'FFFF;

std::uint32_t hash_of(Vec3 key) {
  // Adding zero turns -0 into 0. The fold matters as round numbers differ in their top bits only.
  const auto mix = [](std::uint64_t hash, double part) {
    hash ^= std::bit_cast<std::uint64_t>(part + 0.0);
    return (hash ^ (hash >> 32U)) * 0x9E37'79B9'7F4A'7C15U;
  };
  return static_cast<std::uint32_t>(mix(mix(mix(0, key.x), key.y), key.z) >> 32U);
}

/// An open-addressed table of first positions. A general hash map is three times slower here, since
/// only batches with prefetching let the cache misses of millions of look-ups overlap.
template <class Position, class Key>
Array<std::uint32_t> first_with_key(std::span<const Position> positions, const Key& key_of) {
  constexpr std::size_t kBatch = 128;
  Array<std::uint32_t> first(positions.size());
  Array<std::uint32_t> table(std::bit_ceil((positions.size() / 3) + (4 * kBatch)), kEmpty);
  std::size_t distinct = 0;
  const auto home = [&](std::size_t i) {
    return (std::uint64_t{hash_of(key_of(positions[i]))} * table.size()) >> 32U;
  };
  const auto find_or_add = [&](std::size_t i, std::size_t slot) {
    const Vec3 key = key_of(positions[i]);
    for (; table[slot] != kEmpty; slot = (slot + 1) & (table.size() - 1)) {
      if (key_of(positions[table[slot]]) == key) {
        return table[slot];
      }
    }
    ++distinct;
    return table[slot] = static_cast<std::uint32_t>(i);
  };

  std::array<std::size_t, kBatch> homes{};
  for (std::size_t begin = 0; begin < positions.size(); begin += kBatch) {
    if (2 * (distinct + kBatch) > table.size()) {
      table.assign(std::bit_ceil(2 * (positions.size() + kBatch)), kEmpty);
      distinct = 0;
      for (std::size_t i = 0; i < begin; ++i) {
        if (first[i] == i) {
          find_or_add(i, home(i));
        }
      }
    }
    const std::size_t size = std::min(kBatch, positions.size() - begin);
    for (std::size_t i = 0; i < size; ++i) {
      homes[i] = home(begin + i);
      __builtin_prefetch(&table[homes[i]]);
    }
    for (std::size_t i = 0; i < size; ++i) {
      __builtin_prefetch(&positions[std::min<std::size_t>(table[homes[i]], begin)]);
    }
    for (std::size_t i = 0; i < size; ++i) {
      first[begin + i] = find_or_add(begin + i, homes[i]);
    }
  }
  return first;
}

template <class Position>
Array<Vec3> keep_first(std::span<const Position> positions, std::span<std::uint32_t> first) {
  std::size_t count = 0;
  for (std::uint32_t i = 0; i < first.size(); ++i) {
    count += first[i] == i ? 1 : 0;
  }
  Array<Vec3> kept(count);
  for (std::uint32_t i = 0, number = 0; i < first.size(); ++i) {
    if (first[i] == i) {
      kept[number] = Vec3::from(positions[i]);
      first[i] = number++;
    } else {
      first[i] = first[first[i]];
    }
  }
  return kept;
}

}  // namespace

Array<std::uint32_t> first_equal_positions(std::span<const Vec3> positions) {
  return first_with_key(positions, [](Vec3 p) { return p; });
}

Array<std::uint32_t> first_equal_positions(std::span<const Vec3f> positions) {
  return first_with_key(positions, [](Vec3f p) { return p.as<Vec3>(); });
}

Array<std::uint32_t> first_in_cell(std::span<const Vec3> positions, double cell_size) {
  // Adding this leaves a double no bits for a fraction, so round coordinates lie in mid-cell.
  constexpr double kRound = 0x1.8p52;
  const double cells = std::clamp(1 / cell_size, 0.0, std::numeric_limits<double>::max());
  return first_with_key(positions,
                        [&](Vec3 p) { return cells * p + Vec3{kRound, kRound, kRound}; });
}

Array<Vec3> keep_first_positions(std::span<const Vec3> positions, std::span<std::uint32_t> first) {
  return keep_first(positions, first);
}

Array<Vec3> keep_first_positions(std::span<const Vec3f> positions, std::span<std::uint32_t> first) {
  return keep_first(positions, first);
}

}  // namespace arris
