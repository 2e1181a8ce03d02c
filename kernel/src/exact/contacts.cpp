// Names the contacts of two triangles from signs alone, so that no place is ever rounded.

#include "exact/contacts.h"

#include <arris/predicates.h>

#include <algorithm>
#include <bit>

#include "exact/filters.h"

namespace arris::detail {
namespace {

using Signs = std::array<int, 3>;

constexpr std::array<std::size_t, 3> kFollowing = {1, 2, 0};
constexpr std::array<std::size_t, 3> kPreceding = {2, 0, 1};

constexpr unsigned corner_bit(std::size_t corner) { return 1U << corner; }
constexpr unsigned side_bits(std::size_t side) { return 7U ^ corner_bit(kPreceding[side]); }

/// The feature at a place, given on which side of each of a triangle's sides it lies; 0 is outside.
unsigned feature_at(const Signs& sides) {
  if (std::ranges::min(sides) < 0 && std::ranges::max(sides) > 0) {
    return 0;
  }
  return (sides[0] != 0 ? 4U : 0U) | (sides[1] != 0 ? 1U : 0U) | (sides[2] != 0 ? 2U : 0U);
}

class TrianglePair {
 public:
  TrianglePair(const PlacedTriangle& first, const PlacedTriangle& second) : both_{&first, &second} {
    for (std::size_t i = 0; i < 3; ++i) {
      for (std::size_t j = 0; j < 3; ++j) {
        const auto is_same = static_cast<unsigned>(first.points[i] == second.points[j]);
        shared_[0] |= is_same << i;
        shared_[1] |= is_same << j;
      }
    }
  }

  bool meet(TriangleTree::Meeting& meeting) {
    // Neighbours on a smooth surface lie almost in one plane, and their shadows tell them apart.
    if (shared_[0] != 7 && (has_parting_side(0) || has_parting_side(1))) {
      return false;
    }
    std::array<Signs, 2> heights{};
    for (std::size_t own = 0; own < 2; ++own) {
      heights[own] = heights_of(own);
      const int sum = heights[own][0] + heights[own][1] + heights[own][2];
      if (shared_[0] != 7 && std::abs(sum) == 3 - std::popcount(shared_[0])) {
        return false;
      }
      meeting.is_coplanar = heights[own] == Signs{};
      if (meeting.is_coplanar) {
        break;
      }
    }
    meeting.count = 0;
    for (std::size_t own = 0; own < 2; ++own) {
      add_corners(own, heights[own], meeting);
      add_piercing_sides(own, heights[own], meeting);
    }
    if (meeting.is_coplanar) {
      add_crossing_sides(meeting);
    }
    return shared_[0] == 7 || meeting.count > std::popcount(shared_[0]);
  }

 private:
  /// Whether, in its own shadow, one of this one's sides clearly has the other outside it.
  [[nodiscard]] bool has_parting_side(std::size_t own) const {
    const PlacedTriangle& self = *both_[own];
    const PlacedTriangle& other = *both_[1 - own];
    const bool is_along = self.facing.sign > 0;
    constexpr std::array kAxes = {&Vec3::x, &Vec3::y, &Vec3::z};
    const auto u = kAxes[(self.facing.axis + 2 - static_cast<int>(is_along)) % 3];
    const auto v = kAxes[(self.facing.axis + 1 + static_cast<int>(is_along)) % 3];
    unsigned parting = 0;
    ARRIS_UNROLL(3)
    for (std::size_t side = 0; side < 3; ++side) {
      const Vec3& from = self.at[side];
      const Vec3& to = self.at[kFollowing[side]];
      unsigned outside = shared_[1 - own];
      ARRIS_UNROLL(3)
      for (std::size_t i = 0; i < 3; ++i) {
        const int turn = clear_turn(to.*u - from.*u, to.*v - from.*v, other.at[i].*u - from.*u,
                                    other.at[i].*v - from.*v);
        outside |= static_cast<unsigned>(turn < 0) << i;
      }
      parting |= static_cast<unsigned>(outside == 7) << kPreceding[side];
    }
    // A side parts them only if it holds all the corners that they share.
    return (parting & ~shared_[own]) != 0;
  }

  /// Of this one's corners over the other's plane.
  [[nodiscard]] Signs heights_of(std::size_t own) const {
    const auto& [a, b, c] = both_[1 - own]->at;
    Signs heights{};
    for (std::size_t i = 0; i < 3; ++i) {
      if ((shared_[own] & corner_bit(i)) == 0) {
        heights[i] = side_of_plane(a, b, c, both_[own]->at[i]);
      }
    }
    return heights;
  }

  static void add(std::size_t own, unsigned feature, unsigned of_other,
                  TriangleTree::Meeting& meeting) {
    TriangleTree::Contact contact;
    contact[own] = static_cast<TriangleTree::Feature>(feature);
    contact[1 - own] = static_cast<TriangleTree::Feature>(of_other);
    if (of_other != 0 && std::ranges::count(meeting.contacts(), contact) == 0) {
      meeting.room.at(meeting.count++) = contact;
    }
  }

  void add_corners(std::size_t own, const Signs& heights, TriangleTree::Meeting& meeting) {
    const PlacedTriangle& other = *both_[1 - own];
    for (std::size_t i = 0; i < 3; ++i) {
      if (heights[i] == 0) {
        for (std::size_t side = 0; side < 3; ++side) {
          turns_[own][i][side] = side_of_line(other.at[side], other.at[kFollowing[side]],
                                              both_[own]->at[i], other.facing.axis);
        }
        add(own, corner_bit(i), feature_at(turns_[own][i]), meeting);
      }
    }
  }

  void add_piercing_sides(std::size_t own, const Signs& heights,
                          TriangleTree::Meeting& meeting) const {
    const auto& at = both_[own]->at;
    const auto& [a, b, c] = both_[1 - own]->at;
    for (std::size_t side = 0; side < 3; ++side) {
      if (heights[side] * heights[kFollowing[side]] < 0) {
        const Vec3 p = at[side];
        const Vec3 q = at[kFollowing[side]];
        add(own, side_bits(side),
            feature_at(
                {side_of_plane(p, q, a, b), side_of_plane(p, q, b, c), side_of_plane(p, q, c, a)}),
            meeting);
      }
    }
  }

  void add_crossing_sides(TriangleTree::Meeting& meeting) const {
    for (std::size_t i = 0; i < 3; ++i) {
      for (std::size_t j = 0; j < 3; ++j) {
        if (turns_[0][i][j] * turns_[0][kFollowing[i]][j] < 0 &&
            turns_[1][j][i] * turns_[1][kFollowing[j]][i] < 0) {
          add(0, side_bits(i), side_bits(j), meeting);
        }
      }
    }
  }

  std::array<const PlacedTriangle*, 2> both_;
  /// Of each, the corners that the other has too.
  std::array<unsigned, 2> shared_{};
  /// For each one's corners in the other's plane, their places by its sides. Set as needed.
  std::array<std::array<Signs, 3>, 2> turns_;
};

}  // namespace

bool find_contacts(const PlacedTriangle& first, const PlacedTriangle& second,
                   TriangleTree::Meeting& meeting) {
  return TrianglePair(first, second).meet(meeting);
}

}  // namespace arris::detail
