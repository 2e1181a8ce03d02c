// The energy is |J|² + 2 / det J - 4, by area. Near an isometry that is 4 (L2 - 1), and its Hessian
// is within a small factor of the Laplacian. So L-BFGS with the Laplacian as its first guess (Liu,
// Bouaziz and Kavan, 2017) needs one factorisation, of half the size of each of SLIM's.

#include "uv/charts/relax.h"

#include <arris/analysis/sparse.h>

#include <deque>
#include <numeric>

namespace arris::uv {
namespace {

using Field = std::vector<Vec2>;

/// 2 / det and its slope. Below a knee it goes on as a parabola, so that flips can be undone.
Vec2 barrier(double det) {
  constexpr double kKnee = 0.25;
  const double inverse = 1 / std::max(det, kKnee);
  const double below = std::max(kKnee - det, 0.0) * inverse;
  return {2 * inverse * (1 + below + (below * below)), -2 * inverse * inverse * (1 + (2 * below))};
}

double inner(const Field& a, const Field& b) {
  Vec2 sums;
  for (std::size_t n = 0; n < a.size(); ++n) {
    sums += {a[n].x * b[n].x, a[n].y * b[n].y};
  }
  return sums.x + sums.y;
}

void add_scaled(Field& to, double factor, const Field& field) {
  for (std::size_t n = 0; n < field.size(); ++n) {
    to[n] += factor * field[n];
  }
}

/// The moving triangles, with the free vertices numbered before the held ones.
class Patch {
 public:
  Patch(const Surface& surface, const Chart& chart, std::span<const std::uint32_t> moving) {
    std::vector<std::uint8_t> is_held(chart.uvs.size());
    is_held[chart.corners[moving[0]][0]] = moving.size() == chart.size() ? 1 : 0;
    for (std::uint32_t n = 0, next = 0; n < chart.size(); ++n) {
      if (next < moving.size() && moving[next] == n) {
        ++next;
      } else {
        std::ranges::for_each(chart.corners[n], [&](std::uint32_t v) { is_held[v] = 1; });
      }
    }
    std::vector<std::uint32_t> numbers(chart.uvs.size(), kNone);
    for (std::uint32_t v = 0; v < numbers.size(); ++v) {
      if (is_held[v] == 0) {
        numbers[v] = static_cast<std::uint32_t>(vertices_.size());
        vertices_.push_back(v);
      }
    }
    free_ = vertices_.size();
    triangles_.reserve(moving.size());
    for (const std::uint32_t n : moving) {
      Triangle& triangle =
          triangles_.emplace_back(Triangle{surface.shapes[chart.triangles[n]], chart.corners[n]});
      for (std::uint32_t& v : triangle.corners) {
        if (numbers[v] == kNone) {
          numbers[v] = static_cast<std::uint32_t>(vertices_.size());
          vertices_.push_back(v);
        }
        v = numbers[v];
      }
    }
  }

  [[nodiscard]] Field read(const Chart& chart) const {
    Field uvs(vertices_.size());
    std::ranges::transform(vertices_, uvs.begin(), [&](std::uint32_t v) { return chart.uvs[v]; });
    return uvs;
  }
  void write(const Field& uvs, Chart& chart) const {
    for (std::size_t n = 0; n < free_; ++n) {
      chart.uvs[vertices_[n]] = uvs[n];
    }
  }

  /// Its lower triangle, which is all that a solver reads.
  [[nodiscard]] SparseMatrix laplacian() const {
    SparseMatrix matrix = SparseMatrix::diagonal(std::vector<double>(free_));
    matrix.entries.reserve(free_ + (3 * triangles_.size()));
    for (const auto& [shape, corners] : triangles_) {
      const std::array<Vec2, 3> gradients = shape.gradients();
      for (std::size_t k = 0; k < 3; ++k) {
        const std::uint32_t a = corners[k];
        const std::uint32_t b = corners[(k + 1) % 3];
        if (a < free_) {
          matrix.entries[a].value += shape.area * squared_length(gradients[k]);
        }
        if (a < free_ && b < free_) {
          matrix.entries.push_back({std::max(a, b), std::min(a, b),
                                    shape.area * dot(gradients[k], gradients[(k + 1) % 3])});
        }
      }
    }
    return matrix;
  }

  /// The gradient, at the free vertices, of a sum whose slope in each Jacobian is `slope(n, J)`.
  template <class Slope>
  void gradient(const Field& uvs, Field& result, const Slope& slope) const {
    result.assign(uvs.size(), {});
    for (std::size_t n = 0; n < triangles_.size(); ++n) {
      const RestShape& shape = triangles_[n].shape;
      const auto [a, b, c] = triangles_[n].corners;
      const Jacobian pull = slope(n, shape.jacobian(uvs[a], uvs[b], uvs[c]));
      const Vec2 on_c = (shape.area * shape.per_height) * pull.y;
      const Vec2 on_b = shape.per_base * ((shape.area * pull.x) - (shape.foot * on_c));
      result[a] -= on_b + on_c;
      result[b] += on_b;
      result[c] += on_c;
    }
    result.resize(free_);
  }

  double energy(const Field& uvs, Field& slopes) const {
    double sum = 0;
    gradient(uvs, slopes, [&](std::size_t n, const Jacobian& j) {
      const auto [value, slope] = barrier(j.determinant());
      sum += triangles_[n].shape.area * (j.squared_norm() + value - 4);
      return Jacobian{(2 * j.x) - (slope * left_of(j.y)), (2 * j.y) + (slope * left_of(j.x))};
    });
    return sum;
  }

 private:
  struct Triangle {
    RestShape shape;
    std::array<std::uint32_t, 3> corners;
  };

  std::vector<Triangle> triangles_;
  std::vector<std::uint32_t> vertices_;
  std::size_t free_ = 0;
};

Field solve(const SparseSolver& solver, Field right) {
  std::vector<double> part(right.size());
  for (const auto axis : {&Vec2::x, &Vec2::y}) {
    std::ranges::transform(right, part.begin(), axis);
    part = solver.solve(part);
    for (std::size_t n = 0; n < part.size(); ++n) {
      right[n].*axis = part[n];
    }
  }
  return right;
}

/// What the last few steps have shown of the Hessian.
class Curvature {
 public:
  explicit Curvature(const SparseSolver& laplacian) : laplacian_(laplacian) {}

  void learn(Field step, Field change) {
    if (const double product = inner(step, change); product > 0) {
      steps_.push_front({std::move(step), std::move(change), product});
      steps_.resize(std::min(steps_.size(), kMemory));
    }
  }

  /// Newton's step, negated.
  [[nodiscard]] Field step_for(Field gradient) const {
    constexpr double kStiffness = 3.5;  // The Hessian is from 2 to 6 times the Laplacian.
    std::array<double, kMemory> shares{};
    for (std::size_t n = 0; n < steps_.size(); ++n) {
      shares[n] = inner(steps_[n].step, gradient) / steps_[n].product;
      add_scaled(gradient, -shares[n], steps_[n].change);
    }
    Field step = solve(laplacian_, std::move(gradient));
    std::ranges::for_each(step, [](Vec2& each) { each = (1 / kStiffness) * each; });
    for (std::size_t n = steps_.size(); n-- > 0;) {
      add_scaled(step, shares[n] - (inner(steps_[n].change, step) / steps_[n].product),
                 steps_[n].step);
    }
    return step;
  }

 private:
  static constexpr std::size_t kMemory = 5;

  struct Step {
    Field step;
    Field change;
    double product = 0;
  };

  const SparseSolver& laplacian_;
  std::deque<Step> steps_;
};

/// The energy that the moving triangles may have, if the chart is to keep within a stretch.
double allowance(const Surface& surface, const Chart& chart, std::span<const std::uint32_t> moving,
                 double stretch) {
  double left = 0;
  for (std::uint32_t n = 0, next = 0; n < chart.size(); ++n) {
    const double area = surface.shapes[chart.triangles[n]].area;
    left += area * 4 * (stretch - 1);
    if (next < moving.size() && moving[next] == n) {
      ++next;
    } else {
      const Jacobian j = chart.jacobian(surface, n);
      left -= area * (j.squared_norm() + barrier(j.determinant()).x - 4);
    }
  }
  return left;
}

/// Every step lowers the energy. Returns false if that will not get down to `allowed`.
bool descend(const Patch& patch, const SparseSolver& laplacian, const Effort& effort,
             double allowed, Field& uvs) {
  constexpr double kStepsAhead = 8;
  constexpr double kLeastShare = 1e-4;
  Curvature curvature(laplacian);
  Field gradient;
  Field next_gradient;
  Field next;
  double energy = patch.energy(uvs, gradient);
  double last_gain = Bounds::kInfinity;
  for (int iteration = 0; iteration < effort.iterations && energy > 1e-15; ++iteration) {
    Field step = curvature.step_for(gradient);
    // No step can win more than there is.
    double share = std::min(1.0, 2 * energy / inner(step, gradient));
    const double least = kLeastShare * share;
    double next_energy = energy;
    for (share *= 3; !(next_energy < energy) && share > least;) {
      share /= 3;
      next = uvs;
      add_scaled(next, -share, step);
      next_energy = patch.energy(next, next_gradient);
    }
    if (!(next_energy < energy)) {
      break;
    }
    const double gain = energy - next_energy;
    const double recent = std::max(gain, std::exchange(last_gain, gain));
    energy = next_energy;
    uvs.swap(next);
    if (energy - (kStepsAhead * recent) > allowed) {
      return false;
    }
    if (recent < effort.least_gain * energy) {
      break;
    }
    std::ranges::for_each(step, [&](Vec2& each) { each = share * each; });
    add_scaled(gradient, -1, next_gradient);
    curvature.learn(std::move(step), std::exchange(gradient, next_gradient));
  }
  return true;
}

}  // namespace

bool relax(const Surface& surface, Chart& chart, std::span<const std::uint32_t> moving,
           std::span<const Jacobian> wanted, const Effort& effort) {
  // The energy is only near to the stretch.
  constexpr double kLeeway = 1.2;
  const Patch patch(surface, chart, moving);
  const absl::StatusOr<SparseSolver> laplacian = SparseSolver::factor(patch.laplacian());
  if (!laplacian.ok()) {
    return false;
  }
  Field uvs = patch.read(chart);
  if (!wanted.empty()) {
    Field misfit;
    patch.gradient(uvs, misfit, [&](std::size_t n, const Jacobian& j) {
      return Jacobian{wanted[n].x - j.x, wanted[n].y - j.y};
    });
    add_scaled(uvs, 1, solve(*laplacian, std::move(misfit)));
  }
  const bool may_fit =
      descend(patch, *laplacian, effort,
              allowance(surface, chart, moving, 1 + (kLeeway * (effort.stretch - 1))), uvs);
  patch.write(uvs, chart);
  return may_fit;
}

bool relax(const Surface& surface, Chart& chart, std::span<const Jacobian> wanted,
           const Effort& effort) {
  std::vector<std::uint32_t> all(chart.size());
  std::iota(all.begin(), all.end(), 0);
  return relax(surface, chart, all, wanted, effort);
}

}  // namespace arris::uv
