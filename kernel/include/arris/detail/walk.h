#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/detail/mesh_data.h>

#include <cstddef>
#include <cstdint>
#include <type_traits>
#include <vector>  // For the iterator tag: <iterator> would add a quarter to the time to compile this.

namespace arris::detail {

// A path steps from one slot to the next, and returns kEnd after the last.
inline constexpr std::uint32_t kEnd = 0xFFFF'FFFF;

/// Tells the compiler what holds in every valid mesh. UBSan checks it.
inline void assume(bool holds) {
  if (!holds) {
    ARRIS_UNREACHABLE();
  }
}

template <Element Kind>
struct AllSlots {
  static std::uint32_t from(const MeshData& mesh, std::uint32_t slot) {
    for (; slot < mesh.slots<Kind>(); ++slot) {
      if (mesh.is_live<Kind>(slot)) {
        return slot;
      }
    }
    return kEnd;
  }
  static std::uint32_t step(const MeshData& mesh, std::uint32_t at, std::uint32_t /*first*/) {
    return from(mesh, at + 1);
  }
};

struct RoundFace {
  static std::uint32_t step(const MeshData& mesh, std::uint32_t at, std::uint32_t first) {
    const std::uint32_t to = mesh.next[{at}].value;
    return to == first ? kEnd : to;
  }
};

struct RoundVertex {
  static std::uint32_t step(const MeshData& mesh, std::uint32_t at, std::uint32_t first) {
    const std::uint32_t to = mesh.rotate({at}).value;
    assume(to != kEnd);  // Leaves one test per step.
    return to == first ? kEnd : to;
  }
};

struct RoundPoint {
  static std::uint32_t step(const MeshData& mesh, std::uint32_t at, std::uint32_t first) {
    const VertexIndex vertex = mesh.origin[{at}];
    HalfEdgeIndex to = mesh.rotate({at});
    if (to == mesh.vertex_half_edge[vertex]) {
      to = mesh.vertex_half_edge[mesh.sibling[vertex]];
    }
    return to.value == first ? kEnd : to.value;
  }
};

struct Siblings {
  static std::uint32_t step(const MeshData& mesh, std::uint32_t at, std::uint32_t first) {
    const std::uint32_t to = mesh.sibling[{at}].value;
    return to == first ? kEnd : to;
  }
};

// A stop turns the path's slot into the element to yield, or into kEnd to pass it by.
template <Element Kind>
struct Itself {
  static constexpr Element kYields = Kind;
  static constexpr bool kSkips = false;
  static std::uint32_t at(const MeshData& /*mesh*/, std::uint32_t slot) { return slot; }
};

/// The element of a kind that a half-edge belongs to, or starts at.
template <Element Kind, bool Skips = false>
struct OfHalfEdge {
  static constexpr Element kYields = Kind;
  static constexpr bool kSkips = Skips;
  static std::uint32_t at(const MeshData& mesh, std::uint32_t h) {
    if constexpr (Kind == Element::point) {
      return mesh.point(mesh.origin[{h}]).value;
    } else if constexpr (Kind == Element::vertex) {
      return mesh.origin[{h}].value;
    } else if constexpr (Kind == Element::edge) {
      return h / 2;
    } else if constexpr (Kind == Element::face) {
      return mesh.face[{h}].value;
    } else {
      return mesh.face[{h}] ? h : kEnd;
    }
  }
};

struct Target {
  static constexpr Element kYields = Element::vertex;
  static constexpr bool kSkips = false;
  static std::uint32_t at(const MeshData& mesh, std::uint32_t h) {
    return mesh.origin[twin({h})].value;
  }
};

/// A forward range of handles, or of indices in the raw tier.
template <class Path, class Stop, bool Checked>
class Walk {
  using Yielded = Handle<Stop::kYields>;

 public:
  class Iterator {
   public:
    using value_type = std::conditional_t<Checked, Yielded, typename Yielded::IndexType>;
    using reference = value_type;
    using pointer = void;
    using difference_type = std::ptrdiff_t;
    using iterator_category = std::forward_iterator_tag;

    Iterator() = default;
    Iterator(const MeshData& mesh, std::uint32_t first)
        : mesh_(&mesh), revision_(mesh.revision), first_(first), at_(first) {
      skip();
    }

    value_type operator*() const {
      check();
      if constexpr (Checked) {
        const std::uint32_t slot = Stop::at(*mesh_, at_);
        // Links lead to live elements only. Saying so spares the check of a handle used at once.
        assume(mesh_->is_live<Stop::kYields>(slot));
        return mesh_->handle<Stop::kYields>(slot);
      } else {
        return {Stop::at(*mesh_, at_)};
      }
    }
    Iterator& operator++() {
      check();
      at_ = Path::step(*mesh_, at_, first_);
      skip();
      return *this;
    }
    Iterator operator++(int) {
      const Iterator before = *this;
      ++*this;
      return before;
    }
    friend bool operator==(const Iterator& a, const Iterator& b) { return a.at_ == b.at_; }

   private:
    void check() const {
      if (Checked && mesh_->revision != revision_) [[unlikely]] {
        throw_edited_during_walk();
      }
    }
    void skip() {
      while (Stop::kSkips && at_ != kEnd && Stop::at(*mesh_, at_) == kEnd) {
        at_ = Path::step(*mesh_, at_, first_);
      }
    }

    const MeshData* mesh_ = nullptr;
    std::uint64_t revision_ = 0;
    std::uint32_t first_ = kEnd;
    std::uint32_t at_ = kEnd;
  };

  Walk() = default;
  Walk(const MeshData& mesh, std::uint32_t first) : begin_(mesh, first) {}

  [[nodiscard]] Iterator begin() const { return begin_; }
  [[nodiscard]] Iterator end() const { return {}; }
  [[nodiscard]] bool empty() const { return begin_ == Iterator{}; }

 private:
  Iterator begin_;
};

/// Starts each kind of walk, for both tiers.
template <bool Checked>
struct Walks {
  const MeshData& mesh;

  template <Element Kind>
  [[nodiscard]] auto all() const {
    return Walk<AllSlots<Kind>, Itself<Kind>, Checked>(mesh, AllSlots<Kind>::from(mesh, 0));
  }
  template <class Stop>
  [[nodiscard]] auto round(HalfEdgeIndex h) const {
    return Walk<RoundFace, Stop, Checked>(mesh, h.value);
  }
  template <class Stop>
  [[nodiscard]] auto round(FaceIndex f) const {
    return round<Stop>(mesh.face_half_edge[f]);
  }
  template <class Stop>
  [[nodiscard]] auto round(VertexIndex v) const {
    return Walk<RoundVertex, Stop, Checked>(mesh, mesh.vertex_half_edge[v].value);
  }
  template <class Stop>
  [[nodiscard]] auto round(PointIndex p) const {
    const VertexIndex v = mesh.point_vertex[p];
    return Walk<RoundPoint, Stop, Checked>(mesh, v ? mesh.vertex_half_edge[v].value : kEnd);
  }
  [[nodiscard]] auto siblings(PointIndex p) const {
    return Walk<Siblings, Itself<Element::vertex>, Checked>(mesh, mesh.point_vertex[p].value);
  }
};

using AtPoint = OfHalfEdge<Element::point>;
using AtVertex = OfHalfEdge<Element::vertex>;
using AtEdge = OfHalfEdge<Element::edge>;
using AtHalfEdge = Itself<Element::half_edge>;
using AtFace = OfHalfEdge<Element::face, true>;
using AtCorner = OfHalfEdge<Element::corner, true>;

}  // namespace arris::detail

template <class Path, class Stop, bool Checked>
inline constexpr bool std::ranges::enable_borrowed_range<arris::detail::Walk<Path, Stop, Checked>> =
    true;
template <class Path, class Stop, bool Checked>
inline constexpr bool std::ranges::enable_view<arris::detail::Walk<Path, Stop, Checked>> = true;

#include <arris/detail/restore_macros.h>
