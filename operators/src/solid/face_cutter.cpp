// Inserts the marks one by one, then each segment by flipping away what it crosses (Sloan, 1993).

#include "solid/face_cutter.h"

#include <arris/predicates.h>

#include <algorithm>
#include <bit>
#include <numeric>
#include <random>

namespace arris::solid {

void FaceCutter::start(const CornerTriple& triangle, TriangleTree::Facing facing) {
  triangle_ = triangle;
  facing_ = facing;
  const Vec3 a = positions_[triangle[0]];
  const Vec3 b = positions_[triangle[1]];
  const Vec3 c = positions_[triangle[2]];
  reach_ = std::max({reach_of(a), reach_of(b), reach_of(c)});
  frame_[0] = normalized(b - a);
  frame_[1] = normalized(cross(cross(b - a, c - a), b - a));
  marks_.clear();
  segments_.clear();
  flat_.clear();
  leaving_.clear();
  stand_ins_.clear();
  exact_.clear();
  constexpr std::array<std::uint8_t, 3> kSidesAtCorner = {0b101, 0b011, 0b110};
  for (std::size_t i = 0; i < 3; ++i) {
    add_mark({Recipe::at(triangle[i]), positions_[triangle[i]], triangle[i], kSidesAtCorner[i]});
  }
  sides_.clear();
  set_piece(add_piece(), {0}, {1}, {2});
}

std::uint32_t FaceCutter::add_mark(const Mark& mark) {
  const auto number = static_cast<std::uint32_t>(marks_.size());
  const Vec3 offset = mark.rounded - positions_[triangle_[0]];
  marks_.push_back(mark);
  flat_.push_back({dot(offset, frame_[0]), dot(offset, frame_[1])});
  leaving_.push_back(kNone);
  stand_ins_.push_back(number);
  exact_.emplace_back();
  return number;
}

std::uint32_t FaceCutter::add_crossing(const Line& a, const Line& b, std::uint8_t sides) {
  const Recipe recipe = Recipe::crossing(a, b, triangle_);
  auto point = std::make_unique<ExactPoint>(recipe, positions_);
  const std::uint32_t mark = add_mark({recipe, point->rounded(), kNone, sides});
  exact_.back() = std::move(point);
  return mark;
}

void FaceCutter::add_segment(std::uint32_t from, std::uint32_t to, const Line& line) {
  segments_.push_back({from, to, line});
}

void FaceCutter::add_ghost(std::uint32_t from, std::uint32_t to) {
  const std::array ends = {positions_[from], positions_[to]};
  const double reach = std::max({reach_, reach_of(ends[0]), reach_of(ends[1])});
  const auto side_of = [&](std::uint32_t mark) {
    const int sign =
        clear_side_of_line(ends[0], ends[1], marks_[mark].rounded, facing_.axis, reach);
    return sign != 0
               ? sign
               : side_of_line(ExactPoint(ends[0]), ExactPoint(ends[1]), exact(mark), facing_.axis);
  };
  for (const Segment& segment : segments_) {
    const Vec3 p = marks_[segment.from].rounded;
    const Vec3 q = marks_[segment.to].rounded;
    const auto is_apart = [&](int i) {
      return std::min(p[i], q[i]) > std::max(ends[0][i], ends[1][i]) ||
             std::max(p[i], q[i]) < std::min(ends[0][i], ends[1][i]);
    };
    if (is_apart(0) || is_apart(1) || is_apart(2) ||
        side_of(segment.from) * side_of(segment.to) >= 0) {
      continue;
    }
    const auto end_side = [&](Vec3 end) {
      const int sign = clear_side_of_line(p, q, end, facing_.axis, reach);
      return sign != 0 ? sign
                       : side_of_line(exact(segment.from), exact(segment.to), ExactPoint(end),
                                      facing_.axis);
    };
    if (end_side(ends[0]) * end_side(ends[1]) <= 0) {
      add_crossing(segment.line, {from, to, kNone},
                   marks_[segment.from].sides & marks_[segment.to].sides);
    }
  }
}

bool FaceCutter::cut(std::size_t most_pieces, const Context& context) {
  insert_marks();
  for (std::uint32_t segment = 0; segment < segments_.size(); ++segment) {
    if (sides_.size() / 3 > most_pieces || context.cancelled()) {
      return false;
    }
    insert_segment(segment);
  }
  return true;
}

const ExactPoint& FaceCutter::exact(std::uint32_t mark) {
  if (!exact_[mark]) {
    exact_[mark] = std::make_unique<ExactPoint>(marks_[mark].recipe, positions_);
  }
  return *exact_[mark];
}

int FaceCutter::turn(std::uint32_t a, std::uint32_t b, std::uint32_t c) {
  const Mark& p = marks_[a];
  const Mark& q = marks_[b];
  const Mark& r = marks_[c];
  if ((p.sides & q.sides & r.sides) != 0 || a == c || b == c) {
    return 0;
  }
  const int sign = clear_side_of_line(p.rounded, q.rounded, r.rounded, facing_.axis, reach_);
  return facing_.sign *
         (sign != 0 ? sign : side_of_line(exact(a), exact(b), exact(c), facing_.axis));
}

// Each flip that this allows lowers a volume under the rounded places, so the flips come to an end.
bool FaceCutter::is_in_circle(std::uint32_t side, std::uint32_t mark) const {
  const auto offset = [&](std::uint32_t corner) {
    return std::array{flat_[corner][0] - flat_[mark][0], flat_[corner][1] - flat_[mark][1]};
  };
  const std::array p = {offset(tail(side)), offset(head(side)), offset(apex(side))};
  double sum = 0;
  double size = 0;
  for (std::size_t i = 0; i < 3; ++i) {
    const double lift = (p[i][0] * p[i][0]) + (p[i][1] * p[i][1]);
    const double left = p[(i + 1) % 3][0] * p[(i + 2) % 3][1];
    const double right = p[(i + 1) % 3][1] * p[(i + 2) % 3][0];
    sum += lift * (left - right);
    size += lift * (std::abs(left) + std::abs(right));
  }
  return sum > (1e-13 * size) + 1e-290;
}

std::uint32_t FaceCutter::add_piece() {
  sides_.resize(sides_.size() + 3);
  return side_count() - 3;
}

void FaceCutter::set_piece(std::uint32_t first, const Side& a, const Side& b, const Side& c) {
  for (const Side& side : {a, b, c}) {
    sides_[first] = side;
    leaving_[side.tail] = first;
    if (side.twin != kNone) {
      sides_[side.twin].twin = first;
    }
    ++first;
  }
}

void FaceCutter::split_piece(std::uint32_t first, std::uint32_t mark) {
  const std::array old = {sides_[first], sides_[first + 1], sides_[first + 2]};
  const std::array pieces = {first, add_piece(), add_piece()};
  for (std::size_t i = 0; i < 3; ++i) {
    set_piece(pieces[i], old[i], {old[(i + 1) % 3].tail, pieces[(i + 1) % 3] + 2},
              {mark, pieces[(i + 2) % 3] + 1});
    doubtful_.push_back(pieces[i]);
  }
}

void FaceCutter::split_side(std::uint32_t side, std::uint32_t mark) {
  const Side whole = sides_[side];
  // For this side and then its twin, the pieces at its tail and at its head.
  const Ends own = {side - (side % 3), add_piece()};
  const bool has_twin = whole.twin != kNone;
  const Ends other =
      has_twin ? Ends{whole.twin - (whole.twin % 3), add_piece()} : Ends{kNone, kNone};
  const auto halve = [&](std::uint32_t old, Ends pieces, Ends beyond) {
    const Side after = sides_[next_side(old)];
    const Side before = sides_[previous(old)];
    const std::uint32_t start = tail(old);
    set_piece(pieces[0], {start, kNone, whole.segment}, {mark, pieces[1] + 2}, before);
    set_piece(pieces[1], {mark, kNone, whole.segment}, after, {before.tail, pieces[0] + 1});
    sides_[pieces[0]].twin = beyond[1];
    sides_[pieces[1]].twin = beyond[0];
    doubtful_.insert(doubtful_.end(), {pieces[0] + 2, pieces[1] + 1});
  };
  halve(side, own, other);
  if (has_twin) {
    halve(whole.twin, other, own);
  }
}

/// The new diagonal is the last side of both pieces.
bool FaceCutter::try_flip(std::uint32_t side) {
  const std::uint32_t twin = sides_[side].twin;
  const std::uint32_t c = apex(side);
  const std::uint32_t d = apex(twin);
  if (turn(c, tail(side), d) <= 0 || turn(d, head(side), c) <= 0) {
    return false;
  }
  const std::array outer = {sides_[previous(side)], sides_[next_side(twin)], sides_[previous(twin)],
                            sides_[next_side(side)]};
  const std::uint32_t first = side - (side % 3);
  const std::uint32_t second = twin - (twin % 3);
  set_piece(first, outer[0], outer[1], {d, second + 2});
  set_piece(second, outer[2], outer[3], {c, first + 2});
  doubtful_.insert(doubtful_.end(), {first, first + 1, second, second + 1});
  return true;
}

void FaceCutter::flip_to_delaunay() {
  while (!doubtful_.empty()) {
    const std::uint32_t side = doubtful_.back();
    doubtful_.pop_back();
    const Side& own = sides_[side];
    if (own.twin != kNone && own.segment == kNone && is_in_circle(side, apex(own.twin))) {
      try_flip(side);
    }
  }
}

template <class Test>
std::uint32_t FaceCutter::find_leaving(std::uint32_t mark, const Test& test) const {
  const std::uint32_t first = leaving_[mark];
  for (std::uint32_t side = first; side != kNone;) {
    if (test(side)) {
      return side;
    }
    side = sides_[previous(side)].twin;
    if (side == first) {
      return kNone;
    }
  }
  for (std::uint32_t side = first; sides_[side].twin != kNone;) {
    side = next_side(sides_[side].twin);
    if (test(side)) {
      return side;
    }
  }
  return kNone;
}

/// Running either way.
std::uint32_t FaceCutter::find_side(Ends ends) const {
  // The triangle's own corners, which come first, have the most sides.
  const std::uint32_t far = std::min(ends[0], ends[1]);
  const std::uint32_t side = find_leaving(std::max(ends[0], ends[1]), [&](std::uint32_t each) {
    return head(each) == far || apex(each) == far;
  });
  return side == kNone || head(side) == far ? side : previous(side);
}

/// Returns the mark that was already at its place, or else the mark itself.
std::uint32_t FaceCutter::insert(std::uint32_t mark, std::uint32_t near) {
  // A walk that tries the sides in a fixed order can go round in circles.
  std::minstd_rand random(mark);
  std::uint32_t first = leaving_[near] - (leaving_[near] % 3);
  std::array<int, 3> turns{};
  for (std::uint32_t tried = 0, i = 0; tried < 3; ++tried, i = (i + 1) % 3) {
    turns[i] = turn(tail(first + i), head(first + i), mark);
    if (turns[i] < 0) {
      const std::uint32_t entry = sides_[first + i].twin;
      first = entry - (entry % 3);
      i = static_cast<std::uint32_t>(random() / 64 % 3);
      tried = kNone;
    }
  }
  const auto zeros = std::ranges::count(turns, 0);
  if (zeros == 2) {
    return apex(first + static_cast<std::uint32_t>(std::ranges::find(turns, 1) - turns.begin()));
  }
  if (zeros == 1) {
    split_side(first + static_cast<std::uint32_t>(std::ranges::find(turns, 0) - turns.begin()),
               mark);
  } else {
    split_piece(first, mark);
  }
  flip_to_delaunay();
  return mark;
}

/// Every second mark comes before those between, which keeps both the walks and the flips short.
void FaceCutter::insert_marks() {
  const auto count = static_cast<std::uint32_t>(marks_.size());
  std::uint32_t near = 0;
  for (std::uint32_t stride = std::bit_floor(count); stride > 0; stride /= 2) {
    for (std::uint32_t mark = 2 + stride; mark < count; mark += 2 * stride) {
      near = stand_ins_[mark] = insert(mark, near);
    }
  }
}

void FaceCutter::fix(std::uint32_t side, std::uint32_t segment) {
  sides_[side].segment = segment;
  if (sides_[side].twin != kNone) {
    sides_[sides_[side].twin].segment = segment;
  }
}

void FaceCutter::insert_segment(std::uint32_t segment) {
  std::uint32_t at = stand_ins_[segments_[segment].from];
  std::vector<std::uint32_t> targets = {stand_ins_[segments_[segment].to]};
  while (!targets.empty()) {
    if (at == targets.back()) {
      targets.pop_back();
    } else {
      at = advance(at, targets, segment);
      flip_to_delaunay();
    }
  }
}

/// Draws a segment as far as the next mark on the way to the last target, and returns that mark.
/// If another segment is in the way, it only makes their crossing the next target.
std::uint32_t FaceCutter::advance(std::uint32_t from, std::vector<std::uint32_t>& targets,
                                  std::uint32_t segment) {
  const std::uint32_t to = targets.back();
  if (const std::uint32_t side = find_side({from, to}); side != kNone) {
    fix(side, segment);
    return to;
  }
  int right = 0;
  int left = 0;
  const std::uint32_t wedge = find_leaving(from, [&](std::uint32_t side) {
    right = turn(from, head(side), to);
    left = right < 0 ? 1 : turn(from, apex(side), to);
    return left <= 0;
  });
  if (right == 0 || left == 0) {
    fix(right == 0 ? wedge : previous(wedge), segment);
    return right == 0 ? head(wedge) : apex(wedge);
  }
  std::deque<Ends> crossed;
  for (std::uint32_t side = next_side(wedge);;) {
    if (is_on_segment(side)) {
      targets.push_back(
          add_crossing(segments_[segment].line, segments_[sides_[side].segment].line, 0));
      split_side(side, targets.back());
      return from;
    }
    crossed.push_back({tail(side), head(side)});
    const std::uint32_t twin = sides_[side].twin;
    const std::uint32_t beyond = apex(twin);
    const int way = turn(from, to, beyond);
    if (way == 0) {
      flip_away(std::move(crossed), {from, beyond});
      fix(find_side({from, beyond}), segment);
      return beyond;
    }
    side = way > 0 ? next_side(twin) : previous(twin);
  }
}

void FaceCutter::flip_away(std::deque<Ends> crossed, Ends line) {
  for (; !crossed.empty(); crossed.pop_front()) {
    const std::uint32_t side = find_side(crossed.front());
    const Ends diagonal = {apex(side), apex(sides_[side].twin)};
    const auto way_of = [&](std::uint32_t mark) { return turn(line[0], line[1], mark); };
    if (!try_flip(side)) {
      crossed.push_back(crossed.front());
    } else if (way_of(diagonal[0]) * way_of(diagonal[1]) < 0) {
      crossed.push_back(diagonal);
    } else {
      doubtful_.push_back(side - (side % 3) + 2);
    }
  }
}

}  // namespace arris::solid
