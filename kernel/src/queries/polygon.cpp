// Ear clipping (Meisters, 1975) in the polygon's own plane.

#include <arris/measure.h>
#include <arris/polygon.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>
#include <utility>

namespace arris {
namespace {

/// A turn with a smaller sine counts as straight, so that no sliver is cut along a straight side.
constexpr double kStraight = 1e-7;

/// Breaks ties by position, not by order, so that a face's front and back divide alike.
auto order_key(Vec3 p) { return std::tuple(p.x, p.y, p.z); }

/// Positive if `c` is left of the line from `a` to `b`, in the plane z = 0.
double turn(Vec3 a, Vec3 b, Vec3 c) {
  return ((b.x - a.x) * (c.y - a.y)) - ((b.y - a.y) * (c.x - a.x));
}

void triangulate_quad(std::span<const Vec3> p, std::vector<CornerTriple>& triangles) {
  const Vec3 normal = cross(p[2] - p[0], p[3] - p[1]);
  const auto ear = [&](std::size_t tip) {
    return dot(normal, cross(p[(tip + 1) % 4] - p[tip], p[(tip + 3) % 4] - p[tip]));
  };
  const double smaller_by_02 = std::min(ear(1), ear(3));
  const double smaller_by_13 = std::min(ear(0), ear(2));
  const auto diagonal = [&](std::size_t a, std::size_t b) {
    return std::pair(squared_length(p[a] - p[b]), std::min(order_key(p[a]), order_key(p[b])));
  };
  const bool both_sound = std::min(smaller_by_02, smaller_by_13) > 1e-3 * squared_length(normal);
  if (both_sound ? diagonal(0, 2) <= diagonal(1, 3) : smaller_by_02 >= smaller_by_13) {
    triangles.insert(triangles.end(), {{0, 1, 2}, {0, 2, 3}});
  } else {
    triangles.insert(triangles.end(), {{3, 0, 1}, {1, 2, 3}});
  }
}

/// A k-d tree of the corners that may lie inside an ear: those that are not convex.
class Blockers {
 public:
  Blockers(std::span<const Vec3> flat, std::vector<std::uint32_t> corners)
      : flat_(flat),
        corners_(std::move(corners)),
        nodes_(corners_.size()),
        places_(flat.size(), kNone) {
    build(0, corners_.size());
  }

  /// For a corner that is clipped or has become convex.
  void remove(std::uint32_t corner) {
    const std::size_t place = std::exchange(places_[corner], kNone);
    for (std::size_t begin = 0, end = corners_.size(); begin <= place && place < end;) {
      const std::size_t middle = (begin + end) / 2;
      --nodes_[middle].present;
      begin = place < middle ? begin : middle + 1;
      end = place < middle ? middle : end;
    }
  }

  [[nodiscard]] bool any_in(const std::array<Vec3, 3>& ear) const {
    Bounds box;
    for (const Vec3 corner : ear) {
      box.add(corner);
    }
    const Vec3 slack = kStraight * box.size();
    return search(0, corners_.size(), ear, {box.min - slack, box.max + slack});
  }

 private:
  static constexpr std::uint32_t kNone = 0xFFFF'FFFF;

  /// A subtree, kept at its middle.
  struct Node {
    Bounds box;
    std::size_t present = 0;
  };

  void build(std::size_t begin, std::size_t end) {
    if (begin == end) {
      return;
    }
    const std::size_t middle = (begin + end) / 2;
    const std::span range = std::span(corners_).subspan(begin, end - begin);
    for (const std::uint32_t corner : range) {
      nodes_[middle].box.add(flat_[corner]);
    }
    const int axis = nodes_[middle].box.size().x > nodes_[middle].box.size().y ? 0 : 1;
    std::ranges::nth_element(range, range.begin() + std::ssize(range) / 2, {},
                             [&](std::uint32_t c) { return flat_[c][axis]; });
    nodes_[middle].present = range.size();
    places_[corners_[middle]] = static_cast<std::uint32_t>(middle);
    build(begin, middle);
    build(middle + 1, end);
  }

  static bool touches(const std::array<Vec3, 3>& ear, Vec3 low, Vec3 high) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 a = ear[i];
      const Vec3 b = ear[(i + 1) % 3];
      const Vec3 leftmost = {b.y > a.y ? low.x : high.x, b.x > a.x ? high.y : low.y, 0};
      if (turn(a, b, leftmost) < -kStraight * std::abs(turn(ear[0], ear[1], ear[2]))) {
        return false;
      }
    }
    return true;
  }

  [[nodiscard]] bool search(std::size_t begin, std::size_t end, const std::array<Vec3, 3>& ear,
                            const Bounds& box) const {
    const std::size_t middle = (begin + end) / 2;
    if (begin == end || nodes_[middle].present == 0) {
      return false;
    }
    const Bounds& node = nodes_[middle].box;
    if (node.min.x > box.max.x || node.max.x < box.min.x || node.min.y > box.max.y ||
        node.max.y < box.min.y || !touches(ear, node.min, node.max)) {
      return false;
    }
    // The two ends of a bridge to a hole each appear twice, and must not block their own ears.
    const Vec3 p = flat_[corners_[middle]];
    return (places_[corners_[middle]] != kNone && touches(ear, p, p) &&
            std::ranges::find(ear, p) == ear.end()) ||
           search(begin, middle, ear, box) || search(middle + 1, end, ear, box);
  }

  std::span<const Vec3> flat_;
  std::vector<std::uint32_t> corners_;
  std::vector<Node> nodes_;
  std::vector<std::uint32_t> places_;  // Where each corner is in `corners_`, while it is present.
};

class EarClipper {
 public:
  explicit EarClipper(std::span<const Vec3> corners) : corners_(corners), links_(corners.size()) {
    const auto count = static_cast<std::uint32_t>(corners.size());
    Vec3 normal;
    for (std::uint32_t i = 0; i < count; ++i) {
      links_[i] = {(i + count - 1) % count, (i + 1) % count};
      normal += cross(corners[i] - corners[0], corners[links_[i].after] - corners[0]);
    }
    const Vec3 u = perpendicular(normal);
    const Vec3 v = cross(normalized(normal), u);
    for (const Vec3 corner : corners) {
      flat_.push_back({dot(corner - corners[0], u), dot(corner - corners[0], v), 0});
    }
  }

  void clip(std::vector<CornerTriple>& triangles) {
    std::vector<std::uint32_t> not_convex;
    for (std::uint32_t tip = 0; tip < links_.size(); ++tip) {
      offer(tip, shape_at(tip));
      if (shape_at(tip) != Shape::convex) {
        not_convex.push_back(tip);
      }
    }
    Blockers blockers(flat_, std::move(not_convex));
    for (std::size_t left = links_.size(); left > 2;) {
      const Offer best = take_best();
      const auto [before, after, version] = links_[best.tip];
      if (best.version != version) {
        continue;
      }
      if (best.shape == Shape::convex &&
          blockers.any_in({flat_[before], flat_[best.tip], flat_[after]})) {
        offer(best.tip, Shape::blocked);
        continue;
      }
      triangles.push_back({before, best.tip, after});
      ++links_[best.tip].version;
      links_[before].after = after;
      links_[after].before = before;
      blockers.remove(best.tip);
      for (const std::uint32_t neighbor : {before, after}) {
        const Shape shape = shape_at(neighbor);
        offer(neighbor, shape);
        if (shape == Shape::convex) {
          blockers.remove(neighbor);
        }
      }
      --left;
    }
  }

 private:
  /// In order of preference. A simple polygon never needs more than the first.
  enum class Shape : std::uint8_t { convex, straight, blocked, reflex };

  struct Link {
    std::uint32_t before = 0;
    std::uint32_t after = 0;
    std::uint32_t version = 0;
  };
  struct Offer {
    Shape shape;
    float diagonal;
    std::uint32_t tip;
    std::uint32_t version;
  };

  [[nodiscard]] Shape shape_at(std::uint32_t tip) const {
    const Vec3 a = flat_[links_[tip].before];
    const Vec3 c = flat_[links_[tip].after];
    const double left = turn(a, flat_[tip], c);
    const double limit = kStraight * length(flat_[tip] - a) * length(c - flat_[tip]);
    return left > limit ? Shape::convex : (left < -limit ? Shape::reflex : Shape::straight);
  }

  void offer(std::uint32_t tip, Shape shape) {
    Link& link = links_[tip];
    const double diagonal = squared_length(corners_[link.after] - corners_[link.before]);
    offers_[{shape, std::ilogb(diagonal)}].push_back(
        {shape, static_cast<float>(diagonal), tip, ++link.version});
  }

  /// Works through the offers of one shape and like length at a time. A heap of them all would miss
  /// the cache at each step, mostly for offers that have lapsed.
  Offer take_best() {
    // Clipping a poor ear may uncover better ones, which then go first.
    if (!round_.empty() && !offers_.empty() && offers_.begin()->first.first < round_.back().shape) {
      put_off_.push_back(std::exchange(round_, {}));
    }
    while (round_.empty()) {
      if (!put_off_.empty() &&
          (offers_.empty() || put_off_.back().back().shape <= offers_.begin()->first.first)) {
        round_ = std::move(put_off_.back());
        put_off_.pop_back();
        break;
      }
      round_ = std::move(offers_.extract(offers_.begin()).mapped());
      std::erase_if(round_, [&](Offer each) { return each.version != links_[each.tip].version; });
      std::ranges::sort(round_, [&](Offer a, Offer b) {
        return a.diagonal != b.diagonal ? a.diagonal > b.diagonal
                                        : std::pair(order_key(corners_[a.tip]), a.tip) >
                                              std::pair(order_key(corners_[b.tip]), b.tip);
      });
    }
    const Offer best = round_.back();
    round_.pop_back();
    return best;
  }

  std::span<const Vec3> corners_;
  std::vector<Vec3> flat_;
  std::vector<Link> links_;
  std::map<std::pair<Shape, int>, std::vector<Offer>> offers_;
  std::vector<Offer> round_;  // The best is last.
  std::vector<std::vector<Offer>> put_off_;
};

}  // namespace

void triangulate_polygon(std::span<const Vec3> corners, std::vector<CornerTriple>& triangles) {
  if (corners.size() == 3) {
    triangles.push_back({0, 1, 2});
  } else if (corners.size() == 4) {
    triangulate_quad(corners, triangles);
  } else if (corners.size() > 4) {
    EarClipper(corners).clip(triangles);
  }
}

}  // namespace arris
