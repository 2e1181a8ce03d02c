#pragma once

#include <arris/triangle_tree.h>

#include <deque>
#include <optional>
#include <vector>

#include "solid/exact_point.h"

namespace arris::solid {

/// Divides one triangle by points and segments in it, in exact arithmetic. The pieces are Delaunay
/// where that is clear. Use one for each thread.
class FaceCutter {
 public:
  struct Mark {
    Recipe recipe;
    Vec3 rounded;
    /// The caller's number for it; `kNone` for one that the cutter made.
    std::uint32_t point = kNone;
    /// A bit for each side of the triangle that it is known to lie on.
    std::uint8_t sides = 0;
  };

  explicit FaceCutter(std::span<const Vec3> positions) : positions_(positions) {}

  /// Its corners become the marks 0, 1 and 2.
  void start(const CornerTriple& triangle, TriangleTree::Facing facing);
  std::uint32_t add_mark(const Mark& mark);
  /// Between two marks at different places.
  void add_segment(std::uint32_t from, std::uint32_t to, const Line& line);
  /// Marks where a line between two input points crosses the segments so far. It cuts nothing.
  void add_ghost(std::uint32_t from, std::uint32_t to);
  /// Gives up, saying so, when there are more pieces than this or the job is cancelled.
  [[nodiscard]] bool cut(std::size_t most_pieces, const Context& context);

  [[nodiscard]] std::span<const Mark> marks() const { return marks_; }
  /// The pieces' sides, three to each and wound like the triangle.
  [[nodiscard]] std::uint32_t side_count() const {
    return static_cast<std::uint32_t>(sides_.size());
  }
  [[nodiscard]] std::uint32_t tail(std::uint32_t side) const { return sides_[side].tail; }
  [[nodiscard]] bool is_on_segment(std::uint32_t side) const {
    return sides_[side].segment != kNone;
  }

 private:
  struct Segment {
    std::uint32_t from;
    std::uint32_t to;
    Line line;
  };
  struct Side {
    std::uint32_t tail = kNone;
    std::uint32_t twin = kNone;
    std::uint32_t segment = kNone;
  };
  using Ends = std::array<std::uint32_t, 2>;

  static std::uint32_t previous(std::uint32_t side) { return next_side(next_side(side)); }
  [[nodiscard]] std::uint32_t head(std::uint32_t side) const { return tail(next_side(side)); }
  [[nodiscard]] std::uint32_t apex(std::uint32_t side) const { return tail(previous(side)); }

  std::uint32_t add_crossing(const Line& a, const Line& b, std::uint8_t sides);
  const ExactPoint& exact(std::uint32_t mark);
  int turn(std::uint32_t a, std::uint32_t b, std::uint32_t c);
  [[nodiscard]] bool is_in_circle(std::uint32_t side, std::uint32_t mark) const;

  std::uint32_t add_piece();
  void set_piece(std::uint32_t first, const Side& a, const Side& b, const Side& c);
  void split_piece(std::uint32_t first, std::uint32_t mark);
  void split_side(std::uint32_t side, std::uint32_t mark);
  bool try_flip(std::uint32_t side);
  void flip_to_delaunay();

  template <class Test>
  std::uint32_t find_leaving(std::uint32_t mark, const Test& test) const;
  [[nodiscard]] std::uint32_t find_side(Ends ends) const;
  std::uint32_t insert(std::uint32_t mark, std::uint32_t near);
  void insert_marks();
  void insert_segment(std::uint32_t segment);
  std::uint32_t advance(std::uint32_t from, std::vector<std::uint32_t>& targets,
                        std::uint32_t segment);
  void flip_away(std::deque<Ends> crossed, Ends line);
  void fix(std::uint32_t side, std::uint32_t segment);

  std::span<const Vec3> positions_;
  CornerTriple triangle_{};
  TriangleTree::Facing facing_;
  double reach_ = 0;
  std::array<Vec3, 2> frame_;

  std::vector<Mark> marks_;
  std::vector<Segment> segments_;
  std::vector<Side> sides_;
  std::vector<std::uint32_t> doubtful_;  // Sides that may not be Delaunay.
  // These are per mark.
  std::vector<std::array<double, 2>> flat_;
  std::vector<std::uint32_t> leaving_;
  std::vector<std::uint32_t> stand_ins_;
  std::vector<std::unique_ptr<ExactPoint>> exact_;
};

}  // namespace arris::solid
