#include "solid/exact_point.h"

#include <absl/container/inlined_vector.h>

#include <algorithm>
#include <bit>

namespace arris::solid {
namespace {

using Integer = ExactPoint::Integer;
using Triple = std::array<Integer, 3>;

Triple minus(const Triple& a, const Triple& b) { return {a[0] - b[0], a[1] - b[1], a[2] - b[2]}; }

Integer across(const Triple& a, const Triple& b, std::size_t axis) {
  return (a[(axis + 1) % 3] * b[(axis + 2) % 3]) - (a[(axis + 2) % 3] * b[(axis + 1) % 3]);
}

Triple across(const Triple& a, const Triple& b) {
  return {across(a, b, 0), across(a, b, 1), across(a, b, 2)};
}

Integer along(const Triple& a, const Triple& b) {
  return (a[0] * b[0]) + (a[1] * b[1]) + (a[2] * b[2]);
}

/// Positions as whole multiples of one unit, which is 2 to the power of `-shift`.
struct Lattice {
  absl::InlinedVector<Triple, 5> points;
  unsigned shift = 0;

  explicit Lattice(std::span<const Vec3> positions) : points(positions.size()) {
    struct Binary {
      std::int64_t digits;
      int exponent;
    };
    std::array<Binary, 27> all{};
    int lowest = 0;
    for (std::size_t n = 0; n < 3 * positions.size(); ++n) {
      auto& [digits, exponent] = all.at(n);
      digits = static_cast<std::int64_t>(
          0x1p53 * std::frexp(positions[n / 3][static_cast<int>(n % 3)], &exponent));
      const int zeros = digits == 0 ? 53 : std::countr_zero(static_cast<std::uint64_t>(digits));
      digits >>= zeros;
      exponent += zeros - 53;
      lowest = std::min(lowest, exponent);
    }
    for (std::size_t n = 0; n < 3 * positions.size(); ++n) {
      Integer& whole = points[n / 3][n % 3];
      whole = all[n].digits;
      whole <<= all[n].exponent - lowest;
    }
    shift = static_cast<unsigned>(-lowest);
  }

  [[nodiscard]] Triple normal(std::size_t first) const {
    return across(minus(points[first + 1], points[first]), minus(points[first + 2], points[first]));
  }
};

/// Where a measure that is linear along a line, and has these values at two points, is zero.
void find_zero(const Triple& p, const Integer& at_p, const Triple& q, const Integer& at_q,
               Triple& over, Integer& under) {
  for (std::size_t i = 0; i < 3; ++i) {
    over[i] = (at_p * q[i]) - (at_q * p[i]);
  }
  under = at_p - at_q;
}

double nearest_double(const Integer& over, const Integer& under) {
  if (over.is_zero()) {
    return 0;
  }
  // A quotient of over 60 bits, with its last one set if there is a rest, rounds as the true one.
  Integer top = abs(over);
  const int shift = 62 + static_cast<int>(msb(under)) - static_cast<int>(msb(top));
  top <<= std::max(shift, 0);
  Integer quotient;
  Integer rest;
  divide_qr(top, under << std::max(-shift, 0), quotient, rest);
  const std::uint64_t digits = quotient.convert_to<std::uint64_t>() | (rest.is_zero() ? 0U : 1U);
  return over.sign() * std::ldexp(static_cast<double>(digits), -shift);
}

}  // namespace

Recipe Recipe::at(std::uint32_t point) {
  return {{point, kNone, kNone, kNone, kNone, kNone, kNone, kNone, kNone}};
}

Recipe Recipe::crossing(Line a, Line b, const CornerTriple& plane) {
  std::array<CornerTriple, 3> parts = {a, b, plane};
  const std::size_t count = a[2] == kNone || b[2] == kNone ? 2 : 3;
  for (CornerTriple& part : parts) {
    std::ranges::sort(part);
  }
  std::ranges::sort(std::span(parts).first(count), {},
                    [](const CornerTriple& part) { return std::pair(part[2] != kNone, part); });
  Recipe recipe = at(kNone);
  auto end = recipe.points.begin();
  for (const CornerTriple& part : std::span(parts).first(count)) {
    end = std::ranges::remove_copy(part, end, kNone).out;
  }
  return recipe;
}

ExactPoint::ExactPoint(Vec3 position) {
  Lattice lattice({&position, 1});
  over_ = std::move(lattice.points[0]);
  under_ = Integer(1) << lattice.shift;
}

ExactPoint::ExactPoint(const Recipe& recipe, std::span<const Vec3> positions) {
  std::array<Vec3, 9> given;
  std::size_t count = 0;
  for (; count < given.size() && recipe.points[count] != kNone; ++count) {
    given[count] = positions[recipe.points[count]];
  }
  const Lattice lattice({given.data(), count});
  const auto& p = lattice.points;
  if (count == 1) {
    over_ = p[0];
    under_ = 1;
  } else if (count == 4) {
    const Triple way = minus(p[3], p[2]);
    for (std::size_t axis = 0; axis < 3 && under_.is_zero(); ++axis) {
      find_zero(p[0], across(way, minus(p[0], p[2]), axis), p[1],
                across(way, minus(p[1], p[2]), axis), over_, under_);
    }
  } else if (count == 5) {
    const Triple normal = lattice.normal(2);
    find_zero(p[0], along(normal, minus(p[0], p[2])), p[1], along(normal, minus(p[1], p[2])), over_,
              under_);
  } else {
    const std::array normals = {lattice.normal(0), lattice.normal(3), lattice.normal(6)};
    for (std::size_t n = 0; n < 3; ++n) {
      const Triple way = across(normals[(n + 1) % 3], normals[(n + 2) % 3]);
      const Integer height = along(normals[n], p[3 * n]);
      for (std::size_t i = 0; i < 3; ++i) {
        over_[i] += height * way[i];
      }
      if (n == 0) {
        under_ = along(normals[0], way);
      }
    }
  }
  if (under_.sign() < 0) {
    over_ = minus({}, over_);
    under_ = -under_;
  }
  under_ <<= lattice.shift;
}

ExactPoint::ExactPoint(const std::array<ExactPoint, 3>& points, const std::array<int, 3>& weights)
    : under_(points[0].under_ * points[1].under_ * points[2].under_ *
             (weights[0] + weights[1] + weights[2])) {
  for (std::size_t n = 0; n < 3; ++n) {
    const Integer scale = points[(n + 1) % 3].under_ * points[(n + 2) % 3].under_ * weights[n];
    for (std::size_t i = 0; i < 3; ++i) {
      over_[i] += scale * points[n].over_[i];
    }
  }
}

Vec3 ExactPoint::rounded() const {
  return {nearest_double(over_[0], under_), nearest_double(over_[1], under_),
          nearest_double(over_[2], under_)};
}

int side_of_line(const ExactPoint& a, const ExactPoint& b, const ExactPoint& p, int axis) {
  const auto n = static_cast<std::size_t>(axis);
  return ((a.under_ * across(b.over_, p.over_, n)) + (b.under_ * across(p.over_, a.over_, n)) +
          (p.under_ * across(a.over_, b.over_, n)))
      .sign();
}

int side_of_plane(const std::array<Vec3, 3>& plane, const ExactPoint& p) {
  const Lattice lattice(plane);
  const Triple normal = lattice.normal(0);
  return ((along(normal, p.over_) << lattice.shift) - (along(normal, lattice.points[0]) * p.under_))
      .sign();
}

bool operator==(const ExactPoint& a, const ExactPoint& b) {
  const auto agree = [&](std::size_t i) { return a.over_[i] * b.under_ == b.over_[i] * a.under_; };
  return agree(0) && agree(1) && agree(2);
}

int clear_side_of_line(Vec3 a, Vec3 b, Vec3 p, int axis, double reach) {
  const int i = (axis + 1) % 3;
  const int j = (axis + 2) % 3;
  const Vec3 u = b - a;
  const Vec3 v = p - a;
  const double turn = (u[i] * v[j]) - (u[j] * v[i]);
  const double error = 0x1p-48 * reach;
  const double doubt =
      (error * (std::abs(u[i]) + std::abs(u[j]) + std::abs(v[i]) + std::abs(v[j]) + (2 * error))) +
      1e-200;
  return static_cast<int>(turn > doubt) - static_cast<int>(turn < -doubt);
}

}  // namespace arris::solid
