#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <cassert>
#include <cstddef>
#include <span>
#include <type_traits>
#include <vector>

namespace arris {
namespace detail {

ARRIS_API void* allocate_bulk(std::size_t bytes);
ARRIS_API void release_bulk(void* memory, std::size_t bytes) noexcept;

template <class T>
struct BulkAllocator {
  static_assert(std::is_trivially_copyable_v<T>);
  using value_type = T;

  BulkAllocator() = default;
  template <class U>
  BulkAllocator(const BulkAllocator<U>& /*other*/) noexcept {}

  T* allocate(std::size_t count) { return static_cast<T*>(allocate_bulk(count * sizeof(T))); }
  void deallocate(T* memory, std::size_t count) noexcept {
    release_bulk(memory, count * sizeof(T));
  }
  void construct(T* /*unset*/) noexcept {}
  friend bool operator==(const BulkAllocator&, const BulkAllocator&) = default;
};

}  // namespace detail

/// A `std::vector` for large plain data. It asks for huge pages, and `Array(n)` and `resize(n)`
/// leave new values **unset**: page faults and zero-filling otherwise outweigh most mesh loops.
template <class T>
using Array = std::vector<T, detail::BulkAllocator<T>>;

/// An `Array` with one value per slot of some kind of element.
template <class IndexType, class T>
class IndexedArray : public Array<T> {
 public:
  using Array<T>::Array;

  T& operator[](IndexType index) {
    assert(index.value < this->size());
    return this->data()[index.value];
  }
  const T& operator[](IndexType index) const {
    assert(index.value < this->size());
    return this->data()[index.value];
  }
};

/// A span with one value per slot, free slots included. Valid until the next topology edit.
template <class IndexType, class T>
class Column : public std::span<T> {
 public:
  using std::span<T>::span;

  T& operator[](IndexType index) const {
    assert(index.value < this->size());
    return this->data()[index.value];
  }
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
