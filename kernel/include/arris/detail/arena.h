#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/array.h>
#include <arris/detail/compiler.h>

#include <cstdint>
#include <vector>

namespace arris {
struct Context;
}

namespace arris::detail {

/// Reserves `count` numbers that no other caller in the process gets, and returns the first.
ARRIS_API std::uint32_t reserve_generations(std::uint32_t count) noexcept;

/// A mesh's generation counter. It never goes back, and a copy starts afresh, so that neither a
/// copy nor a rollback can issue a handle a second time.
class GenerationClock {
 public:
  GenerationClock() noexcept { advance(); }
  GenerationClock(const GenerationClock& /*other*/) noexcept : GenerationClock() {}
  GenerationClock& operator=(const GenerationClock& other) noexcept {
    if (this != &other) {
      advance();
    }
    return *this;
  }
  ~GenerationClock() = default;

  /// Never 0, which marks a free slot.
  [[nodiscard]] std::uint32_t now() const { return now_; }

  void advance() noexcept {
    do {
      if (next_ == end_) {
        next_ = reserve_generations(batch_);
        end_ = next_ + batch_;
        batch_ = batch_ < kLargestBatch ? 2 * batch_ : batch_;
      }
      now_ = next_++;
    } while (now_ == 0);
  }

 private:
  static constexpr std::uint32_t kLargestBatch = 1024;

  std::uint32_t now_ = 0;
  std::uint32_t next_ = 0;
  std::uint32_t end_ = 0;
  std::uint32_t batch_ = 1;
};

/// The slots of one kind of element: which are live, and since which generation. The elements'
/// data lies beside it, in one array per field. What allocates is out of line, to compile quickly.
class Arena {
 public:
  [[nodiscard]] std::uint32_t size() const {
    return slots_ - static_cast<std::uint32_t>(free_.size());
  }
  [[nodiscard]] std::uint32_t slots() const { return slots_; }
  [[nodiscard]] std::uint32_t generation(std::uint32_t slot) const { return generations_[slot]; }
  [[nodiscard]] bool is_live(std::uint32_t slot) const {
    return slot < slots_ && generations_[slot] != 0;
  }
  [[nodiscard]] bool contains(std::uint32_t slot, std::uint32_t generation) const {
    return is_live(slot) && generations_[slot] == generation;
  }

  /// Whether `insert` needs `make_room` first.
  [[nodiscard]] bool is_full() const { return slots_ == generations_.size() && free_.empty(); }
  ARRIS_API void make_room(std::size_t slots);
  ARRIS_API void reserve(std::size_t slots);
  [[nodiscard]] std::size_t bytes() const {
    return (generations_.size() + free_.size()) * sizeof(std::uint32_t);
  }

  std::uint32_t insert(const GenerationClock& clock) {
    std::uint32_t slot = slots_;
    if (free_.empty()) {
      ++slots_;
    } else {
      slot = free_.back();
      free_.pop_back();
    }
    generations_[slot] = clock.now();
    return slot;
  }

  ARRIS_API void erase(std::uint32_t slot, GenerationClock& clock);

  /// Keeps the slot live, and makes every handle to it stale.
  void renew(std::uint32_t slot, GenerationClock& clock) {
    clock.advance();
    generations_[slot] = clock.now();
  }

  /// Fills an empty arena with `count` live slots.
  ARRIS_API void fill(std::uint32_t count, const GenerationClock& clock);

  /// Makes the next `count` slots live. There must be room for them.
  ARRIS_API void extend(std::uint32_t count, const GenerationClock& clock, const Context& context);

  /// Gives every live slot the present generation.
  ARRIS_API void restamp(const GenerationClock& clock);

  /// Adds another arena's slots, live and free, after the last of these.
  ARRIS_API void append(const Arena& other, const GenerationClock& clock);

 private:
  Array<std::uint32_t> generations_;  // Unset past `slots_`.
  std::vector<std::uint32_t> free_;
  std::uint32_t slots_ = 0;
};

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
