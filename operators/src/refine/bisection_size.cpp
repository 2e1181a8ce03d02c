// Knuth's estimate of a tree's size (1975): walk down at random, and double the guess at each fork.

#include "refine/bisection_size.h"

#include <arris/polygon.h>

#include <algorithm>
#include <array>
#include <vector>

namespace arris::detail {
namespace {

class Sampler {
 public:
  Sampler(SizeLimit limit, std::size_t walks) : limit_(limit), walks_(walks) {}

  double triangles_from(Vec3 a, Vec3 b, Vec3 c) {
    double total = 0;
    for (std::size_t i = 0; i < walks_; ++i) {
      total += walk(squared_length(b - a), squared_length(c - b), squared_length(a - c),
                    squared_length(cross(b - a, c - a)) / 4);
    }
    return total / static_cast<double>(walks_);
  }

 private:
  /// Takes the squares of the sides and of the area.
  double walk(double a, double b, double c, double area) {
    constexpr int kPastAnyLimit = 100;
    double leaves = 1;
    for (int depth = 0; depth < kPastAnyLimit; ++depth) {
      const double longest = std::max({a, b, c});
      if (longest <= limit_.squared_edge && area <= limit_.squared_area) {
        break;
      }
      const double shortest = std::min({a, b, c});
      const double middle = std::max(std::min(a, b), std::min(std::max(a, b), c));
      random_ = (random_ * 6364136223846793005U) + 1442695040888963407U;
      a = (random_ >> 63U) != 0 ? shortest : middle;
      b = longest / 4;
      c = ((shortest + middle) / 2) - b;
      leaves *= 2;
      area /= 4;
    }
    return leaves;
  }

  SizeLimit limit_;
  std::size_t walks_;
  std::uint64_t random_ = 1;
};

}  // namespace

double estimate_triangles(const Mesh& mesh, SizeLimit limit) {
  constexpr std::size_t kFewestWalks = 2048;
  const RawMesh raw = mesh.raw();
  Sampler sampler(limit, 1 + (kFewestWalks / (mesh.edge_count() + 1)));
  std::vector<Vec3> outline;
  std::vector<CornerTriple> triangles;
  double total = 0;
  for (const FaceIndex face : raw.faces()) {
    outline.clear();
    for (const PointIndex p : raw.points(face)) {
      outline.push_back(raw.position(p));
    }
    if (outline.size() == 3) {
      total += sampler.triangles_from(outline[0], outline[1], outline[2]);
      continue;
    }
    triangles.clear();
    triangulate_polygon(outline, triangles);
    for (const auto& [a, b, c] : triangles) {
      total += sampler.triangles_from(outline[a], outline[b], outline[c]);
    }
  }
  return total;
}

}  // namespace arris::detail
