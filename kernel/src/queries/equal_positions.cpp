#include <arris/equal_positions.h>

#include <algorithm>
#include <array>
#include <bit>
#include <limits>
#include <utility>

namespace arris {
namespace {

std::uint64_t hash_of(Vec3 key) {
  // Adding zero turns -0 into 0. The fold matters as round numbers differ in their top bits only.
  const auto mix = [](std::uint64_t hash, double part) {
    hash ^= std::bit_cast<std::uint64_t>(part + 0.0);
    return (hash ^ (hash >> 32U)) * 0x9E37'79B9'7F4A'7C15U;
  };
  return mix(mix(mix(0, key.x), key.y), key.z);
}

std::uint64_t hash_of(std::uint64_t key) { return (key ^ (key >> 32U)) * 0x9E37'79B9'7F4A'7C15U; }

/// An open-addressed set of positions' numbers. The bits that a number leaves free hold some of its
/// hash, so that a collision seldom costs a fetch of the position.
class NumberTable {
 public:
  NumberTable(std::size_t slots, std::size_t numbers)
      : entries_(std::bit_ceil(slots), kEmpty),
        number_bits_(static_cast<std::uint32_t>(std::bit_ceil(numbers + 1) - 1)) {}

  [[nodiscard]] bool has_room_for(std::size_t more) const {
    return 2 * (size_ + more) <= entries_.size();
  }
  void prefetch(std::uint64_t hash) const { ARRIS_PREFETCH(&entries_[home(hash)]); }

  /// The number that `find_or_add` will most likely test, or else `otherwise`.
  [[nodiscard]] std::uint32_t guess(std::uint64_t hash, std::uint32_t otherwise) const {
    return std::min(entries_[home(hash)] ^ tag(hash), otherwise);
  }

  template <class Matches>
  std::uint32_t find_or_add(std::uint64_t hash, std::uint32_t number, const Matches& matches) {
    std::size_t slot = home(hash);
    for (; entries_[slot] != kEmpty; slot = (slot + 1) & (entries_.size() - 1)) {
      if (const std::uint32_t other = entries_[slot] ^ tag(hash); other <= number_bits_) {
        if (matches(other)) {
          return other;
        }
        // A NaN matches nothing, so each one added would lengthen the search of the next.
        if (!matches(number)) {
          return number;
        }
      }
    }
    ++size_;
    entries_[slot] = number | tag(hash);
    return number;
  }

 private:
  static constexpr std::uint32_t kEmpty = 0xFFFF'FFFF;

  [[nodiscard]] std::size_t home(std::uint64_t hash) const {
    return ((hash >> 32U) * entries_.size()) >> 32U;
  }
  [[nodiscard]] std::uint32_t tag(std::uint64_t hash) const {
    return static_cast<std::uint32_t>(hash) & ~number_bits_;
  }

  Array<std::uint32_t> entries_;
  std::uint32_t number_bits_;
  std::size_t size_ = 0;
};

/// The latest number for each of a few thousand hashes. Most repeats in a coherent mesh are found
/// here, in the cache, and so cost the same however large the mesh is.
class RecentNumbers {
 public:
  explicit RecentNumbers(std::size_t numbers)
      : entries_(std::bit_ceil(std::clamp<std::size_t>(numbers, 1, kMostEntries)), Entry{}) {}

  template <class Matches>
  std::uint32_t find_or_add(std::uint64_t hash, std::uint32_t number, const Matches& matches) {
    Entry& entry = entries_[(hash >> 48U) & (entries_.size() - 1)];
    const auto tag = static_cast<std::uint32_t>(hash >> 16U);
    // Whether it is a repeat is anyone's guess, but a tag seldom misleads.
    const std::uint32_t guess =
        number + ((entry.number - number) * static_cast<std::uint32_t>(entry.tag == tag));
    entry = {tag, matches(guess) ? guess : number};
    return entry.number;
  }

 private:
  static constexpr std::size_t kMostEntries = 16'384;

  struct Entry {
    std::uint32_t tag = 0;
    std::uint32_t number = 0;
  };

  Array<Entry> entries_;
};

/// A general hash map is three times slower here, since only prefetching lets the cache misses of
/// millions of look-ups overlap.
template <class Position, class Key>
ARRIS_FLATTEN Array<std::uint32_t> first_with_key(std::span<const Position> positions, Key key_of) {
  constexpr std::size_t kBatch = 256;
  const std::size_t size = positions.size();
  Array<std::uint32_t> first(size);
  RecentNumbers recent(size);
  NumberTable table(std::max((size / 3) + 2, std::min(size, kBatch)), size);
  const auto hash_at = [&](std::uint32_t i) { return hash_of(key_of(positions[i])); };
  const auto same_as = [&](std::uint32_t i) {
    return [&, i](std::uint32_t other) { return key_of(positions[other]) == key_of(positions[i]); };
  };
  const auto grow = [&](std::uint32_t end) {
    table = NumberTable(2 * size, size);
    for (std::uint32_t i = 0; i < end; ++i) {
      if (first[i] == i) {
        table.find_or_add(hash_at(i), i, same_as(i));
      }
    }
  };

  std::array<std::pair<std::uint64_t, std::uint32_t>, kBatch> unseen;
  for (std::uint32_t begin = 0; begin < size; begin += kBatch) {
    const auto end = static_cast<std::uint32_t>(std::min(begin + kBatch, size));
    std::size_t count = 0;
    for (std::uint32_t i = begin; i < end; ++i) {
      const auto key = key_of(positions[i]);
      const std::uint64_t hash = hash_of(key);
      const std::uint32_t found = first[i] = recent.find_or_add(
          hash, i, [&](std::uint32_t other) { return key_of(positions[other]) == key; });
      unseen[count] = {hash, i};
      count += found == i ? 1 : 0;
    }
    if (!table.has_room_for(count)) {
      grow(begin);
    }
    for (const auto& [hash, i] : std::span(unseen).first(count)) {
      table.prefetch(hash);
    }
    for (const auto& [hash, i] : std::span(unseen).first(count)) {
      ARRIS_PREFETCH(&positions[table.guess(hash, i)]);
    }
    for (const auto& [hash, i] : std::span(unseen).first(count)) {
      first[i] = table.find_or_add(hash, i, same_as(i));
    }
    // A recent number may itself have proved a repeat.
    for (std::uint32_t i = begin; i < end; ++i) {
      first[i] = first[first[i]];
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
  constexpr std::size_t kAhead = 256;
  Array<Vec3> kept(count);
  for (std::uint32_t i = 0, number = 0; i < first.size(); ++i) {
    ARRIS_PREFETCH(&positions[std::min(i + kAhead, positions.size() - 1)]);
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
                        [cells](Vec3 p) { return cells * p + Vec3{kRound, kRound, kRound}; });
}

Array<std::uint32_t> detail::first_equal_keys(std::span<const std::uint64_t> keys) {
  return first_with_key(keys, [](std::uint64_t key) { return key; });
}

Array<Vec3> keep_first_positions(std::span<const Vec3> positions, std::span<std::uint32_t> first) {
  return keep_first(positions, first);
}

Array<Vec3> keep_first_positions(std::span<const Vec3f> positions, std::span<std::uint32_t> first) {
  return keep_first(positions, first);
}

}  // namespace arris
