// Each triangle is cut alone, by its own contacts. They are exact, so neighbours agree.
//
// An edge between two triangles of one plane is *soft*: no winding number changes across it. Where
// operands overlap in a plane, soft edges cut nothing, so a flat face keeps its own triangles. They
// only leave a point where they cross a cut, since the other operand's pieces have one there.

#include "solid/arrangement.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/inlined_vector.h>
#include <arris/parallel.h>
#include <arris/predicates.h>

#include <algorithm>
#include <atomic>
#include <bit>
#include <numeric>
#include <random>

#include "face_limit.h"
#include "solid/face_cutter.h"

namespace arris::solid {
namespace {

using Meeting = TriangleTree::Meeting;

/// A bit for each side that a feature lies on.
constexpr std::array<std::uint8_t, 8> kSidesOfFeature = {0,     0b101, 0b011, 0b001,
                                                         0b110, 0b100, 0b010, 0};

Recipe recipe_of(const Soup& soup, const Meeting& meeting, TriangleTree::Contact contact) {
  std::array<Line, 2> spans = {Line{kNone, kNone, kNone}, Line{kNone, kNone, kNone}};
  for (std::size_t own = 0; own < 2; ++own) {
    for (std::size_t corner = 0, count = 0; corner < 3; ++corner) {
      if ((contact[own] >> corner) % 2 != 0) {
        spans[own][count++] = soup.triangles[meeting.triangles[own]][corner];
      }
    }
    if (spans[own][1] == kNone) {
      return Recipe::at(spans[own][0]);
    }
  }
  return Recipe::crossing(spans[0], spans[1], {});
}

/// Gives every exact place one number.
class PointNumbers {
 public:
  explicit PointNumbers(Arrangement& result) : result_(result) {}

  std::uint32_t of(const Recipe& recipe, Vec3 rounded) {
    Array<Vec3>& positions = result_.pieces.positions;
    const Vec3 key = rounded + Vec3{};
    auto& same = by_position_[{key.x, key.y, key.z}];
    for (const std::uint32_t point : same) {
      const Recipe other = result_.recipe_of(point);
      if (other == recipe || ExactPoint(other, positions) == ExactPoint(recipe, positions)) {
        return point;
      }
    }
    if (!recipe.is_input()) {
      result_.recipes.push_back(recipe);
    }
    return same.emplace_back(recipe.is_input() ? recipe.points[0] : result_.pieces.add(rounded));
  }

 private:
  Arrangement& result_;
  absl::flat_hash_map<std::array<double, 3>, absl::InlinedVector<std::uint32_t, 2>> by_position_;
};

class Arranger {
 public:
  Arranger(const Soup& soup, const Survey& survey, std::size_t max_faces, const Context& context)
      : soup_(soup),
        survey_(survey),
        meetings_(survey.meetings),
        max_faces_(max_faces),
        context_(context) {}

  absl::StatusOr<Arrangement> run() && {
    result_.pieces.positions = soup_.positions;
    list_met_triangles();
    find_hard_sides();
    ARRIS_TRY(detail::FaceLimit(max_faces_).check_forecast(2 * forecast_crossings()));
    number_contacts();
    ARRIS_TRY(context_.checkpoint(0.3));

    constexpr std::size_t kBlock = 16;
    std::vector<Cuts> blocks((met_.size() + kBlock - 1) / kBlock);
    const auto cut_block = [&](std::size_t begin, std::size_t end) {
      FaceCutter cutter(soup_.positions);
      for (std::size_t n = begin; n < end && added_ <= max_faces_ && !context_.cancelled(); ++n) {
        prepare(cutter, n);
        added_ += cutter.cut(max_faces_, context_) ? (cutter.side_count() / 3) - 1 : max_faces_ + 1;
        blocks[begin / kBlock].take(cutter, met_[n]);
      }
    };
    parallel_for(context_, met_.size(), cut_block, kBlock);
    ARRIS_TRY(context_.checkpoint(0.9));
    if (added_ > max_faces_) {
      return detail::FaceLimit(max_faces_).passed();
    }
    gather(blocks);
    return std::move(result_);
  }

 private:
  /// The pieces of some triangles. A corner with `kMade` set counts into `made`.
  struct Cuts {
    static constexpr std::uint32_t kMade = 1U << 31U;
    struct Piece {
      CornerTriple corners;
      std::uint32_t parent;
      std::uint8_t walls;
    };

    std::vector<Piece> pieces;
    std::vector<FaceCutter::Mark> made;

    void take(const FaceCutter& cutter, std::uint32_t parent) {
      std::vector<std::uint32_t> numbers(cutter.marks().size());
      std::ranges::transform(cutter.marks(), numbers.begin(), &FaceCutter::Mark::point);
      for (std::uint32_t side = 0; side < cutter.side_count(); ++side) {
        std::uint32_t& number = numbers[cutter.tail(side)];
        if (number == kNone) {
          number = kMade | static_cast<std::uint32_t>(made.size());
          made.push_back(cutter.marks()[cutter.tail(side)]);
        }
        if (side % 3 == 0) {
          pieces.push_back({{}, parent, 0});
        }
        pieces.back().corners[side % 3] = number;
        pieces.back().walls |=
            static_cast<std::uint8_t>(cutter.is_on_segment(side) ? 1U << (side % 3) : 0);
      }
    }
  };

  /// A meeting's number, doubled, and 1 more for its second triangle.
  [[nodiscard]] std::span<const std::uint32_t> entries_of(std::size_t n) const {
    return std::span(entries_).subspan(starts_[n], starts_[n + 1] - starts_[n]);
  }

  void list_met_triangles() {
    Array<std::uint32_t> places(soup_.size(), 0);
    for (const Meeting& meeting : meetings_) {
      ++places[meeting.triangles[0]];
      ++places[meeting.triangles[1]];
    }
    for (std::uint32_t t = 0; t < soup_.size(); ++t) {
      if (places[t] > 0) {
        met_.push_back(t);
        starts_.push_back(starts_.back() + std::exchange(places[t], starts_.back()));
      }
    }
    entries_.resize(2 * meetings_.size());
    for (std::uint32_t entry = 0; entry < entries_.size(); ++entry) {
      entries_[places[meetings_[entry / 2].triangles[entry % 2]]++] = entry;
    }
  }

  void find_hard_sides() {
    constexpr std::uint8_t kInPlane = 1;
    constexpr std::uint8_t kOverOwn = 2;
    std::vector<std::uint8_t> kinds(soup_.size());
    for (const Meeting& meeting : meetings_) {
      const auto [a, b] = meeting.triangles;
      const bool is_own = soup_.origins[a].operand == soup_.origins[b].operand;
      for (const std::uint32_t t : meeting.triangles) {
        kinds[t] = std::max(kinds[t],
                            meeting.is_coplanar ? (is_own ? kOverOwn : kInPlane) : std::uint8_t{0});
      }
    }
    hard_sides_.assign(soup_.size(), 0b111);
    const auto soften = [&](std::size_t begin, std::size_t end) {
      for (const std::uint32_t t : std::span(met_).subspan(begin, end - begin)) {
        const auto [a, b, c] = soup_.corners(t);
        for (std::uint32_t i = 0; i < 3 && kinds[t] == kInPlane; ++i) {
          const std::uint32_t twin = survey_.rings.twins[(3 * t) + i];
          if (twin != kNone && kinds[twin / 3] != kOverOwn &&
              survey_.tree.facing(twin / 3).sign != 0 &&
              side_of_plane(a, b, c, soup_.positions[soup_.apex(twin)]) == 0) {
            hard_sides_[t] ^= static_cast<std::uint8_t>(1U << i);
          }
        }
      }
    };
    parallel_for(context_, met_.size(), soften, 512);
  }

  [[nodiscard]] bool counts(const Meeting& meeting, TriangleTree::Contact contact) const {
    return !meeting.is_coplanar ||
           (kSidesOfFeature[contact[0]] & hard_sides_[meeting.triangles[0]]) != 0 ||
           (kSidesOfFeature[contact[1]] & hard_sides_[meeting.triangles[1]]) != 0;
  }

  /// n triangles can cross in n^3 points. This tries a sample of the pairs of segments.
  [[nodiscard]] double forecast_crossings() const {
    constexpr int kSamples = 2000;
    std::vector<double> pairs = {0};
    for (std::size_t n = 0; n < met_.size(); ++n) {
      pairs.push_back(pairs.back() + (std::pow(static_cast<double>(entries_of(n).size()), 2) / 2));
    }
    if (2 * pairs.back() <= static_cast<double>(max_faces_)) {
      return 0;
    }
    std::minstd_rand random;
    int hits = 0;
    for (int sample = 0; sample < kSamples; ++sample) {
      const double place = (sample + 0.5) / kSamples * pairs.back();
      const auto n =
          static_cast<std::size_t>(std::ranges::lower_bound(pairs, place) - pairs.begin()) - 1;
      std::vector<ExactPoint> ends;
      for (int segment = 0; segment < 2; ++segment) {
        const Meeting& meeting = meetings_[entries_of(n)[random() % entries_of(n).size()] / 2];
        for (const TriangleTree::Contact contact :
             {meeting.contacts().front(), meeting.contacts().back()}) {
          if (counts(meeting, contact)) {
            ends.emplace_back(recipe_of(soup_, meeting, contact), soup_.positions);
          }
        }
      }
      const int axis = survey_.tree.facing(met_[n]).axis;
      const auto straddles = [&](std::size_t a, std::size_t b) {
        return side_of_line(ends[a], ends[a + 1], ends[b], axis) *
                   side_of_line(ends[a], ends[a + 1], ends[b + 1], axis) <
               0;
      };
      hits += ends.size() == 4 && straddles(0, 2) && straddles(2, 0) ? 1 : 0;
    }
    return pairs.back() * hits / kSamples;
  }

  void number_contacts() {
    absl::flat_hash_map<Recipe, std::uint32_t> known;
    std::vector<Recipe> recipes;
    first_contacts_.reserve(meetings_.size());
    for (const Meeting& meeting : meetings_) {
      first_contacts_.push_back(static_cast<std::uint32_t>(contact_points_.size()));
      for (const TriangleTree::Contact contact : meeting.contacts()) {
        contact_points_.push_back(kNone);
        if (counts(meeting, contact)) {
          const auto [entry, is_new] =
              known.try_emplace(recipe_of(soup_, meeting, contact), recipes.size());
          contact_points_.back() = entry->second;
          if (is_new) {
            recipes.push_back(entry->first);
          }
        }
      }
    }
    Array<Vec3> rounded(recipes.size());
    const auto round = [&](std::size_t begin, std::size_t end) {
      for (std::size_t n = begin; n < end; ++n) {
        rounded[n] = recipes[n].is_input() || context_.cancelled()
                         ? soup_.positions[recipes[n].points[0]]
                         : ExactPoint(recipes[n], soup_.positions).rounded();
      }
    };
    parallel_for(context_, recipes.size(), round, 128);
    for (const std::uint32_t t : met_) {
      for (const std::uint32_t corner : soup_.triangles[t]) {
        numbers_.of(Recipe::at(corner), soup_.positions[corner]);
      }
    }
    std::vector<std::uint32_t> points(recipes.size());
    for (std::size_t n = 0; n < recipes.size() && !context_.cancelled(); ++n) {
      points[n] = numbers_.of(recipes[n], rounded[n]);
    }
    for (std::uint32_t& point : contact_points_) {
      point = point == kNone ? kNone : points[point];
    }
  }

  void prepare(FaceCutter& cutter, std::size_t n) const {
    const CornerTriple& corners = soup_.triangles[met_[n]];
    cutter.start(corners, survey_.tree.facing(met_[n]));
    absl::flat_hash_map<std::uint32_t, std::uint32_t> marks = {
        {corners[0], 0}, {corners[1], 1}, {corners[2], 2}};
    std::vector<std::array<std::uint32_t, 2>> ghosts;
    bool is_over_own = false;
    for (const std::uint32_t entry : entries_of(n)) {
      const Meeting& meeting = meetings_[entry / 2];
      const std::uint32_t own = entry % 2;
      const std::uint32_t other = meeting.triangles[1 - own];
      std::array<std::uint32_t, 6> at{};
      for (std::size_t i = 0; i < meeting.count; ++i) {
        if (const std::uint32_t point = contact_points_[first_contacts_[entry / 2] + i];
            point != kNone) {
          const auto [found, is_new] = marks.try_emplace(point);
          if (is_new) {
            found->second =
                cutter.add_mark({result_.recipe_of(point), result_.pieces.positions[point], point,
                                 kSidesOfFeature[meeting.room[i][own]]});
          }
          at[i] = found->second;
        }
      }
      if (!meeting.is_coplanar) {
        if (meeting.count == 2) {
          cutter.add_segment(at[0], at[1], soup_.triangles[other]);
        }
        continue;
      }
      is_over_own = is_over_own || soup_.origins[other].operand == soup_.origins[met_[n]].operand;
      for (std::uint32_t i = 0; i < 3; ++i) {
        const auto [from, to] =
            std::minmax({soup_.tail((3 * other) + i), soup_.head((3 * other) + i)});
        absl::InlinedVector<std::uint32_t, 2> ends;
        for (std::size_t contact = 0; contact < meeting.count; ++contact) {
          if ((kSidesOfFeature[meeting.room[contact][1 - own]] >> i) % 2 != 0) {
            ends.push_back(at[contact]);
          }
        }
        if ((hard_sides_[other] >> i) % 2 == 0) {
          ghosts.insert(ghosts.end(), ends.empty() ? 0 : 1, {from, to});
        } else if (ends.size() == 2) {
          cutter.add_segment(ends[0], ends[1], {from, to, kNone});
        }
      }
    }
    std::ranges::sort(ghosts);
    ghosts.erase(std::ranges::unique(ghosts).begin(), ghosts.end());
    for (const auto [from, to] : ghosts) {
      cutter.add_ghost(from, to);
    }
    // Which of an operand's overlapping triangles stays goes by their numbers.
    for (std::uint32_t i = 0; i < 3 && is_over_own; ++i) {
      cutter.add_segment(i, (i + 1) % 3, {corners[i], corners[(i + 1) % 3], kNone});
    }
  }

  void gather(std::vector<Cuts>& blocks) {
    const std::size_t most = soup_.size() + added_;
    result_.pieces.triangles.reserve(most);
    result_.pieces.origins.reserve(most);
    result_.parents.reserve(most);
    result_.walls.reserve(most);
    const auto add = [&](const Cuts::Piece& piece) {
      result_.pieces.add(piece.corners, soup_.origins[piece.parent]);
      result_.parents.push_back(piece.parent);
      result_.walls.push_back(piece.walls);
    };
    std::uint32_t next = 0;
    const auto add_uncut_before = [&](std::uint32_t end) {
      for (; next < end; ++next) {
        if (survey_.tree.facing(next).sign != 0) {
          add({soup_.triangles[next], next, 0});
        }
      }
    };
    for (Cuts& block : blocks) {
      for (FaceCutter::Mark& mark : block.made) {
        mark.point = numbers_.of(mark.recipe, mark.rounded);
      }
      for (Cuts::Piece piece : block.pieces) {
        add_uncut_before(piece.parent);
        next = piece.parent + 1;
        for (std::uint32_t& corner : piece.corners) {
          corner = corner < Cuts::kMade ? corner : block.made[corner - Cuts::kMade].point;
        }
        add(piece);
      }
      block = {};
    }
    add_uncut_before(soup_.size());
  }

  const Soup& soup_;
  const Survey& survey_;
  const std::vector<Meeting>& meetings_;
  std::size_t max_faces_;
  const Context& context_;
  Arrangement result_;
  PointNumbers numbers_{result_};

  std::vector<std::uint32_t> met_;
  std::vector<std::uint32_t> starts_ = {0};
  std::vector<std::uint32_t> entries_;
  std::vector<std::uint8_t> hard_sides_;
  std::vector<std::uint32_t> first_contacts_;
  std::vector<std::uint32_t> contact_points_;
  std::atomic<std::size_t> added_ = 0;
};

}  // namespace

absl::StatusOr<Arrangement> arrange(const Soup& soup, const Survey& survey, std::size_t max_faces,
                                    const Context& context) {
  return Arranger(soup, survey, max_faces, context).run();
}

}  // namespace arris::solid
