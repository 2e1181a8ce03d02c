// Every formula is for the +z side; `frame_of` turns it to the others.

#include <absl/strings/str_cat.h>
#include <arris/shapes/cube_mapping.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <stdexcept>
#include <vector>

namespace arris {
namespace {

using std::numbers::pi;

struct Pair {
  double a;
  double b;
};

constexpr double kTheta = 0.868734829276;
constexpr double kEveritt = 1.45109572583;
constexpr double kSigmoidSquared = 0.87 * 0.87;
/// Each squares the error, which starts below 2e-3.
constexpr int kNewtonSteps = 3;

/// k1 t + k3 t^3 + k5 t^5.
struct OddPolynomial {
  double k1, k3, k5;

  double operator()(double t) const { return t * (k1 + t * t * (k3 + t * t * k5)); }
  [[nodiscard]] double slope(double t) const { return k1 + t * t * (3 * k3 + 5 * t * t * k5); }
};
constexpr OddPolynomial kFifthOrder = {0.745558715593, 0.130546850193, 0.123894434214};
constexpr OddPolynomial kFifthOrderGuess = {1.34318229552, -0.486514066449, 0.143331770927};

/// x = h(a, b) and y = h(b, a).
struct CobePolynomial {
  double lambda, c1, c2, c3, c4, c5;

  [[nodiscard]] double inner(double aa, double bb) const {
    return aa * (c1 + c3 * aa + c4 * bb) + bb * (c2 + c5 * bb);
  }
  double operator()(double a, double b) const {
    return a * (lambda + (1 - lambda) * a * a + (1 - a * a) * inner(a * a, b * b));
  }
  [[nodiscard]] Pair gradient(double a, double b) const {
    const double aa = a * a;
    const double bb = b * b;
    return {lambda + 3 * (1 - lambda) * aa + (1 - 3 * aa) * inner(aa, bb) +
                2 * aa * (1 - aa) * (c1 + 2 * c3 * aa + c4 * bb),
            2 * a * b * (1 - aa) * (c2 + c4 * aa + 2 * c5 * bb)};
  }
};
constexpr CobePolynomial kCobe = {0.723951234952,   -0.0941180085824, 0.0275922480902,
                                  -0.0623272690881, 0.0409125981187,  0.0342217026979};
constexpr CobePolynomial kCobeGuess = {1.37738198385,   -0.212853382041, -0.117847692949,
                                       0.0693532685333, 0.0941259684877, 0.0107989197181};

/// For the mappings that warp each coordinate by itself, and then normalise.
double warp(CubeMapping mapping, double a) {
  switch (mapping) {
    case CubeMapping::tangent:
      return std::tan(pi / 4 * a);
    case CubeMapping::tuned_tangent:
      return std::tan(kTheta * a) / std::tan(kTheta);
    case CubeMapping::quadratic:
      return a * (2 + std::abs(a)) / 3;
    case CubeMapping::everitt:
      return 2 * a / (kEveritt + std::sqrt(kEveritt * kEveritt - 4 * (kEveritt - 1) * std::abs(a)));
    case CubeMapping::sigmoid:
      return a / std::sqrt(1 + kSigmoidSquared * (1 - a * a));
    case CubeMapping::fifth_order:
      return kFifthOrder(a);
    default:
      return a;
  }
}

double unwarp(CubeMapping mapping, double x) {
  switch (mapping) {
    case CubeMapping::tangent:
      return 4 / pi * std::atan(x);
    case CubeMapping::tuned_tangent:
      return std::atan(x * std::tan(kTheta)) / kTheta;
    case CubeMapping::quadratic:
      return 3 * x / (1 + std::sqrt(1 + 3 * std::abs(x)));
    case CubeMapping::everitt:
      return x * (kEveritt - (kEveritt - 1) * std::abs(x));
    case CubeMapping::sigmoid:
      return x * std::sqrt((1 + kSigmoidSquared) / (1 + kSigmoidSquared * x * x));
    case CubeMapping::fifth_order: {
      double a = kFifthOrderGuess(x);
      for (int step = 0; step < kNewtonSteps; ++step) {
        a -= (kFifthOrder(a) - x) / kFifthOrder.slope(a);
      }
      return a;
    }
    default:
      return x;
  }
}

Pair cobe_inverse(double x, double y) {
  double a = kCobeGuess(x, y);
  double b = kCobeGuess(y, x);
  for (int step = 0; step < kNewtonSteps; ++step) {
    const auto [xa, xb] = kCobe.gradient(a, b);
    const auto [yb, ya] = kCobe.gradient(b, a);
    const double x_error = kCobe(a, b) - x;
    const double y_error = kCobe(b, a) - y;
    const double determinant = xa * yb - xb * ya;
    a -= (yb * x_error - xb * y_error) / determinant;
    b -= (xa * y_error - ya * x_error) / determinant;
  }
  return {a, b};
}

Vec3 nowell(double a, double b) {
  const double aa = a * a;
  const double bb = b * b;
  return {a * std::sqrt(0.5 - bb / 6), b * std::sqrt(0.5 - aa / 6),
          std::sqrt(1 - (aa + bb) / 2 + aa * bb / 3)};
}

double nowell_inverse(double x, double y) {
  const double g = 3 + 2 * (x * x - y * y);
  return x * std::sqrt(12 / (g + std::sqrt(g * g - 24 * x * x)));
}

Vec3 qsc(double a, double b) {
  if (std::abs(a) < std::abs(b)) {
    const Vec3 mirrored = qsc(b, a);
    return {mirrored.y, mirrored.x, mirrored.z};
  }
  const double t = a == 0 ? 0 : pi / 12 * (b / a);
  const double w = std::sin(t) / (std::cos(t) - std::numbers::sqrt2 / 2);
  const double drop_at_border = 1 - 1 / std::sqrt(2 + w * w);
  const double drop = a * a * drop_at_border;
  const double x = a * std::sqrt(drop_at_border * (2 - drop) / (1 + w * w));
  return {x, w * x, 1 - drop};
}

Pair qsc_inverse(Vec3 p) {
  if (std::abs(p.x) < std::abs(p.y)) {
    const Pair mirrored = qsc_inverse({p.y, p.x, p.z});
    return {mirrored.b, mirrored.a};
  }
  const double w = p.x == 0 ? 0 : p.y / p.x;
  const double a = p.x * std::sqrt((1 + w * w) / ((1 + p.z) * (1 - 1 / std::sqrt(2 + w * w))));
  return {a, 12 / pi * a * (std::atan(w) - std::asin(w / std::sqrt(2 + 2 * w * w)))};
}

Vec3 forward(CubeMapping mapping, double a, double b) {
  switch (mapping) {
    case CubeMapping::nowell:
      return nowell(a, b);
    case CubeMapping::qsc:
      return qsc(a, b);
    case CubeMapping::cobe:
      return normalized(Vec3{kCobe(a, b), kCobe(b, a), 1});
    default:
      return normalized(Vec3{warp(mapping, a), warp(mapping, b), 1});
  }
}

Pair inverse(CubeMapping mapping, double x, double y) {
  switch (mapping) {
    case CubeMapping::nowell: {
      const Vec3 p = normalized(Vec3{x, y, 1});
      return {nowell_inverse(p.x, p.y), nowell_inverse(p.y, p.x)};
    }
    case CubeMapping::qsc:
      return qsc_inverse(normalized(Vec3{x, y, 1}));
    case CubeMapping::cobe:
      return cobe_inverse(x, y);
    default:
      return {unwarp(mapping, x), unwarp(mapping, y)};
  }
}

double within_side(double coordinate) { return std::clamp(coordinate, -1.0, 1.0); }

/// The differences keep the triple product of three nearly equal vectors accurate.
double spherical_area(Vec3 p, Vec3 q, Vec3 r) {
  return 2 * std::atan2(dot(p, cross(q - p, r - p)), 1 + dot(p, q) + dot(q, r) + dot(r, p));
}

}  // namespace

CubeFace face_toward(Vec3 direction) {
  const Vec3 size = {std::abs(direction.x), std::abs(direction.y), std::abs(direction.z)};
  const int axis = size.x >= std::max(size.y, size.z) ? 0 : (size.y >= size.z ? 1 : 2);
  return static_cast<CubeFace>((2 * axis) + (direction[axis] < 0 ? 1 : 0));
}

Vec3 cube_to_sphere(CubeMapping mapping, CubePosition position) {
  const CubeFrame frame = frame_of(position.face);
  const Vec3 p = forward(mapping, within_side(position.a), within_side(position.b));
  return p.x * frame.a + p.y * frame.b + p.z * frame.normal;
}

CubePosition sphere_to_cube(CubeMapping mapping, Vec3 direction) {
  if (!is_finite(direction) || direction == Vec3{}) {
    throw std::invalid_argument("a direction must be finite and not zero");
  }
  const CubeFace face = face_toward(direction);
  const CubeFrame frame = frame_of(face);
  const double z = dot(direction, frame.normal);
  const auto [a, b] = inverse(mapping, dot(direction, frame.a) / z, dot(direction, frame.b) / z);
  return {face, within_side(a), within_side(b)};
}

absl::StatusOr<Distortion> measure_distortion(CubeMapping mapping, int resolution) {
  return measure_distortion([=](double a, double b) { return forward(mapping, a, b); }, resolution);
}

absl::StatusOr<Distortion> measure_distortion(const std::function<Vec3(double, double)>& side,
                                              int resolution) {
  constexpr int kMaxResolution = 4096;
  if (resolution < 1 || resolution > kMaxResolution) {
    return absl::InvalidArgumentError(
        absl::StrCat("resolution must be from 1 to ", kMaxResolution, ", not ", resolution));
  }
  const double n = resolution;
  const double mean_area = 2 * pi / 3 / (n * n);
  double smallest = std::numeric_limits<double>::infinity();
  double largest = 0;
  double squared_errors = 0;
  double aspect = 1;
  double skew = 0;
  std::vector<Vec3> below(resolution + 1);
  std::vector<Vec3> above(resolution + 1);
  for (int j = 0; j <= resolution; ++j) {
    below.swap(above);
    for (int i = 0; i <= resolution; ++i) {
      above[i] = side((2 * i - n) / n, (2 * j - n) / n);
    }
    for (int i = 0; j > 0 && i < resolution; ++i) {
      const double area = spherical_area(below[i], below[i + 1], above[i + 1]) +
                          spherical_area(below[i], above[i + 1], above[i]);
      if (!(area > 0)) {
        return absl::InvalidArgumentError(
            absl::StrCat("the mapping mirrors or collapses cell ", i, ", ", j - 1));
      }
      smallest = std::min(smallest, area);
      largest = std::max(largest, area);
      squared_errors += (area / mean_area - 1) * (area / mean_area - 1);
      const Vec3 across = below[i + 1] + above[i + 1] - below[i] - above[i];
      const Vec3 up = above[i] + above[i + 1] - below[i] - below[i + 1];
      aspect = std::max({aspect, length(across) / length(up), length(up) / length(across)});
      skew = std::max(skew, std::abs(angle_between(across, up) - pi / 2));
    }
  }
  return Distortion{largest / smallest, std::sqrt(squared_errors) / n, aspect, radians(skew)};
}

}  // namespace arris
