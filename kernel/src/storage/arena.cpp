#include <arris/detail/arena.h>

#include <atomic>
#include <span>

#include "storage/fill.h"

namespace arris::detail {

std::uint32_t reserve_generations(std::uint32_t count) noexcept {
  static std::atomic<std::uint32_t> next = 1;
  return next.fetch_add(count, std::memory_order_relaxed);
}

void Arena::make_room(std::size_t slots) { generations_.resize(slots); }

void Arena::reserve(std::size_t slots) { generations_.reserve(slots); }

void Arena::erase(std::uint32_t slot, GenerationClock& clock) {
  free_.push_back(slot);
  generations_[slot] = 0;
  clock.advance();
}

void Arena::fill(std::uint32_t count, const GenerationClock& clock) {
  generations_.assign(count, clock.now());
  slots_ = count;
}

void Arena::extend(std::uint32_t count, const GenerationClock& clock, const Context& context) {
  fill_fresh(std::span(generations_).subspan(slots_, count), clock.now(), context);
  slots_ += count;
}

void Arena::restamp(const GenerationClock& clock) {
  for (std::uint32_t& generation : std::span(generations_).first(slots_)) {
    generation = generation == 0 ? 0 : clock.now();
  }
}

void Arena::append(const Arena& other, const GenerationClock& clock) {
  generations_.resize(slots_ + other.slots_);
  for (std::uint32_t slot = 0; slot < other.slots_; ++slot) {
    generations_[slots_ + slot] = other.is_live(slot) ? clock.now() : 0;
  }
  for (const std::uint32_t slot : other.free_) {
    free_.push_back(slots_ + slot);
  }
  slots_ += other.slots_;
}

}  // namespace arris::detail
