#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/array.h>
#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/measure.h>
#include <arris/polygon.h>

#include <array>
#include <cstdint>
#include <span>
#include <vector>

namespace arris {

/// Finds, in exact arithmetic, where plain triangles cross or touch. Give equal positions one
/// number, or they count as touching. It refers to the caller's arrays. Threads may search at once.
class TriangleTree {
 public:
  /// A corner, a side or the inside of a triangle, as a bit for each corner that spans it.
  using Feature = std::uint8_t;

  /// A feature of each of two triangles, which have just one place in common.
  using Contact = std::array<Feature, 2>;

  /// Two triangles that have more in common than the corners or the side that they share by number.
  struct Meeting {
    std::array<std::uint32_t, 2> triangles = {};
    bool is_coplanar = false;
    std::uint8_t count = 0;
    std::array<Contact, 6> room = {};

    /// The corners of what they have in common: a place, a segment or, if coplanar, a polygon.
    [[nodiscard]] std::span<const Contact> contacts() const { return {room.data(), count}; }
  };

  /// The axis that a triangle faces most, and whether along it (1) or against it (-1).
  struct Facing {
    std::uint8_t axis = 0;
    /// 0 if the triangle has no area. Such a one meets nothing.
    std::int8_t sign = 0;
  };

  /// The group of a triangle that may meet any other.
  static constexpr std::uint32_t kNoGroup = 0xFFFF'FFFF;

  ARRIS_API TriangleTree(std::span<const Vec3> positions, std::span<const CornerTriple> triangles,
                         const Context& context = {});

  [[nodiscard]] Facing facing(std::uint32_t triangle) const { return facings_[triangle]; }

  /// In an order that does not depend on the threads. Triangles of one group are trusted not to
  /// meet; `groups` has a number for each, or is empty. Fails if cancelled, and with
  /// `kResourceExhausted` as soon as there are more than `most`.
  ARRIS_API absl::StatusOr<std::vector<Meeting>> meetings(std::span<const std::uint32_t> groups,
                                                          std::size_t most,
                                                          const Context& context = {}) const;

  /// Appends the triangles whose boxes touch this one, which may be endless, and perhaps a few
  /// more.
  ARRIS_API void find_near(const Bounds& box, std::vector<std::uint32_t>& found) const;

 private:
  class Builder;
  class PairSearch;

  struct Box {
    std::array<float, 4> low;
    std::array<float, 4> high;
  };
  /// Over `order_` from `begin` to `end`. Its first branch follows it; a leaf has no `second`.
  struct Node {
    Box box;
    std::uint32_t begin;
    std::uint32_t end;
    std::uint32_t second;
  };

  [[nodiscard]] ARRIS_API Box narrowed(const Bounds& box) const;

  std::span<const Vec3> positions_;
  std::span<const CornerTriple> triangles_;
  Vec3 center_;
  double scale_ = 1;
  Array<Facing> facings_;
  Array<std::uint32_t> order_;
  Array<Box> boxes_;  // As `order_` runs.
  Array<Node> nodes_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
