// Making the tree, nearest places, and overlap with a box.

#include <arris/face_triangles.h>
#include <arris/nearest.h>
#include <arris/surface_search.h>

#include <algorithm>

#include "queries/surface_tree.h"

namespace arris {
namespace {

using detail::BoxTree;
using detail::SurfaceTree;

/// Whether no axis separates the two (Akenine-Möller, 2001). Their boxes must overlap.
bool reaches_into(const std::array<Vec3, 3>& triangle, const Bounds& box) {
  const auto separates = [&](Vec3 axis) {
    double low = 0;
    double high = 0;
    for (int i = 0; i < 3; ++i) {
      const double a = axis[i] * (box.min[i] - triangle[0][i]);
      const double b = axis[i] * (box.max[i] - triangle[0][i]);
      low += std::min(a, b);
      high += std::max(a, b);
    }
    const auto [least, most] = std::minmax(
        {0.0, dot(axis, triangle[1] - triangle[0]), dot(axis, triangle[2] - triangle[0])});
    return least > high || most < low;
  };
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 side = triangle[(i + 1) % 3] - triangle[i];
    if (separates({0, side.z, -side.y}) || separates({-side.z, 0, side.x}) ||
        separates({side.y, -side.x, 0})) {
      return false;
    }
  }
  return !separates(cross(triangle[1] - triangle[0], triangle[2] - triangle[0]));
}

Bounds shared_part(const Bounds& a, const Bounds& b) {
  Bounds part;
  for (int axis = 0; axis < 3; ++axis) {
    part.min[axis] = std::max(a.min[axis], b.min[axis]);
    part.max[axis] = std::min(a.max[axis], b.max[axis]);
    if (!(part.min[axis] <= part.max[axis])) {
      return {};
    }
  }
  return part;
}

Bounds bounds_of(const BoxTree& boxes) {
  return boxes.nodes().empty() ? Bounds{} : boxes.nodes().front().whole_box();
}

}  // namespace

SurfaceSearch::SurfaceSearch(const Mesh& mesh)
    : SurfaceSearch(mesh, snapshot(mesh.raw().faces())) {}

SurfaceSearch::SurfaceSearch(const Mesh& mesh, std::span<const FaceIndex> faces) {
  const RawMesh raw = mesh.raw();
  Array<FaceTriangles::Triangle> triangles;
  Array<BoxTree::Item> items;
  triangles.reserve(faces.size());
  items.reserve(faces.size());
  const auto placed = [&](const FaceTriangles::Triangle& triangle) -> SurfaceTree::Triangle {
    const auto [a, b, c] = triangle.points;
    return {{raw.position(a), raw.position(b), raw.position(c)}, triangle.corners, triangle.face};
  };
  FaceTriangles divider(raw);
  for (const FaceIndex face : faces) {
    for (const auto [a, b, c] : divider.of(face)) {
      triangles.push_back({face, {a, b, c}, {raw.point(a), raw.point(b), raw.point(c)}});
      items.push_back({placed(triangles.back()).box(), static_cast<std::uint32_t>(items.size())});
    }
  }
  const auto made = std::make_shared<SurfaceTree>();
  made->boxes = BoxTree(items);
  made->triangles.resize(items.size());
  std::ranges::transform(items, made->triangles.begin(),
                         [&](const BoxTree::Item& item) { return placed(triangles[item.number]); });
  made->bounds = bounds_of(made->boxes);
  made->revision = mesh.revision();
  tree_ = made;
}

const SurfaceTree& SurfaceSearch::tree() const {
  static const SurfaceTree kMovedFrom{};
  return tree_ ? *tree_ : kMovedFrom;
}

void SurfaceSearch::refit(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const auto is_there = [&](CornerIndex corner) { return raw.is_live(corner); };
  if (!tree_ || mesh.revision() != tree_->revision ||
      !std::ranges::all_of(tree_->triangles, [&](const SurfaceTree::Triangle& triangle) {
        return std::ranges::all_of(triangle.corners, is_there);
      })) {
    *this = SurfaceSearch(mesh);
    return;
  }
  const auto made = std::make_shared<SurfaceTree>();
  made->triangles = tree_->triangles;
  for (SurfaceTree::Triangle& triangle : made->triangles) {
    std::ranges::transform(triangle.corners, triangle.positions.begin(),
                           [&](CornerIndex corner) { return raw.position(corner); });
  }
  made->boxes = tree_->boxes;
  made->boxes.refit([&](std::uint32_t n) { return made->triangles[n].box(); });
  made->bounds = bounds_of(made->boxes);
  made->revision = mesh.revision();
  tree_ = made;
}

SurfacePoint SurfaceSearch::nearest(Vec3 to, const std::function<bool(FaceIndex)>& allows,
                                    double within) const {
  const SurfaceTree& surface = tree();
  // Just below the best so far, so that no box is opened for a tie.
  const auto below = [](double squared) { return squared > 0 ? std::nextafter(squared, 0.0) : -1; };
  double reach = below(within * within);
  SurfacePoint found;
  surface.boxes.search(
      reach, [&](const BoxTree::Node& node) { return node.squared_distances(to); },
      [&](std::uint32_t n) {
        const SurfaceTree::Triangle& triangle = surface.triangles[n];
        if (squared_distance_to_box(to, triangle.box()) > reach ||
            (allows && !allows(triangle.face))) {
          return;
        }
        const std::array<double, 3> shares = nearest_on_triangle(to, triangle.positions).weights;
        if (const double apart = squared_length(triangle.position_at(shares) - to);
            apart <= reach) {
          reach = below(apart);
          found = triangle.place(shares, std::sqrt(apart));
        }
      },
      surface.triangles.data());
  return found;
}

std::vector<FaceIndex> SurfaceSearch::overlapping(const Bounds& box) const {
  const SurfaceTree& surface = tree();
  std::vector<FaceIndex> faces;
  const auto misses = [&](const BoxTree::Node& node) {
    BoxTree::Four costs{};
    for (std::size_t lane = 0; lane < costs.size(); ++lane) {
      costs[lane] = shared_part(node.box(lane), box).empty() ? 1 : 0;
    }
    return costs;
  };
  surface.boxes.search(0, misses, [&](std::uint32_t n) {
    const SurfaceTree::Triangle& triangle = surface.triangles[n];
    if (const Bounds part = shared_part(triangle.box(), box);
        !part.empty() && reaches_into(triangle.positions, part)) {
      faces.push_back(triangle.face);
    }
  });
  std::ranges::sort(faces);
  faces.erase(std::ranges::unique(faces).begin(), faces.end());
  return faces;
}

}  // namespace arris
