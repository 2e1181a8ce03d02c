#pragma once

#include <arris/array.h>
#include <arris/handle.h>

#include <algorithm>
#include <bit>
#include <cstdint>
#include <vector>

namespace arris::remodel {

/// Edges in order of cost, to within an eighth, and first in first out among equals. Buckets make
/// each step constant time, where a heap would spend most of an operator's time missing the cache.
class EdgeQueue {
 public:
  static constexpr int kLevelsPerOctave = 8;
  static constexpr int kLevels = 128 * kLevelsPerOctave;

  /// The level of a cost that has no unit. Costs from 2^-88 to 2^40 are told apart.
  static int level_of(double cost) {
    constexpr std::int64_t kLowest = std::int64_t{1023 - 88} * kLevelsPerOctave;
    const std::int64_t leading_bits = std::bit_cast<std::int64_t>(cost) >> 49;
    return static_cast<int>(std::clamp<std::int64_t>(leading_bits - kLowest, 0, kLevels - 1));
  }

  /// The level of the edge last popped. It never falls until the queue runs empty.
  [[nodiscard]] int level() const { return level_; }

  /// Queues an edge, or brings it forward. A level that has passed means the present one.
  void push(EdgeIndex e, int level) {
    if (e.value >= waits_at_.size()) {
      waits_at_.resize((2 * std::size_t{e.value}) + 1, kAbsent);
    }
    level = std::clamp(level, level_, kLevels - 1);
    if (level < waits_at_[e]) {
      waits_at_[e] = static_cast<std::uint16_t>(level);
      buckets_[level].push_back(e);
    }
  }

  /// Null once the queue is empty. The edge may have been removed from its mesh since it was
  /// pushed.
  EdgeIndex pop() {
    for (; level_ < kLevels; ++level_, next_ = 0) {
      std::vector<EdgeIndex>& bucket = buckets_[level_];
      while (next_ < bucket.size()) {
        if (const EdgeIndex e = bucket[next_++]; waits_at_[e] == level_) {
          waits_at_[e] = kAbsent;
          return e;
        }
      }
      bucket = std::vector<EdgeIndex>();
    }
    level_ = 0;
    return {};
  }

 private:
  static constexpr std::uint16_t kAbsent = kLevels;

  std::vector<std::vector<EdgeIndex>> buckets_{kLevels};
  IndexedArray<EdgeIndex, std::uint16_t> waits_at_;
  int level_ = 0;
  std::size_t next_ = 0;
};

}  // namespace arris::remodel
