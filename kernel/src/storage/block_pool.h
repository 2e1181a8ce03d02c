#pragma once

#include <boost/intrusive/set.hpp>
#include <cstddef>
#include <mutex>

namespace arris::detail {

/// Cuts blocks from larger chunks: the smallest gap that fits is used, and neighbouring gaps join.
/// Of the chunks that fall empty, it keeps one and releases the rest.
class BlockPool {
 public:
  /// Every size is a multiple of this.
  static constexpr std::size_t kGrain = 128;
  static constexpr std::size_t kChunkBytes = std::size_t{16} << 20U;

  /// Two chunks must never touch.
  BlockPool(void* (*allocate_chunk)(std::size_t), void (*release_chunk)(void*))
      : allocate_chunk_(allocate_chunk), release_chunk_(release_chunk) {}

  void* take(std::size_t bytes);
  void give_back(void* block, std::size_t bytes) noexcept;

 private:
  using Hook = boost::intrusive::set_member_hook<>;

  /// It lies in the gap itself, so giving a block back cannot fail.
  struct Gap {
    std::size_t bytes;
    Hook by_size = {};
    Hook by_place = {};
  };
  static_assert(sizeof(Gap) <= kGrain);

  struct Size {
    using type = std::size_t;
    type operator()(const Gap& gap) const { return gap.bytes; }
  };
  struct Place {
    using type = const void*;
    type operator()(const Gap& gap) const { return &gap; }
  };
  template <Hook Gap::* Member, class Key>
  using Gaps = boost::intrusive::multiset<Gap, boost::intrusive::member_hook<Gap, Hook, Member>,
                                          boost::intrusive::key_of_value<Key>>;

  void add_gap(std::byte* start, std::size_t bytes);
  /// Returns its size.
  std::size_t remove(Gap& gap);

  void* (*allocate_chunk_)(std::size_t);
  void (*release_chunk_)(void*);
  std::mutex mutex_;
  Gaps<&Gap::by_size, Size> by_size_;
  Gaps<&Gap::by_place, Place> by_place_;
};

}  // namespace arris::detail
