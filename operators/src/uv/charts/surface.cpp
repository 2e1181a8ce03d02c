#include "uv/charts/surface.h"

#include <arris/face_triangles.h>
#include <arris/operators/authored_normals.h>
#include <arris/operators/select.h>
#include <arris/uv_layout.h>

#include <boost/pending/disjoint_sets.hpp>
#include <tuple>

#include "unwelded.h"

namespace arris::uv {
namespace {

/// Tells which edges of one mesh are kept seams.
class SeamRule {
 public:
  SeamRule(const Mesh& mesh, UnwrapSeams seams, std::uint32_t set) : raw_(mesh.raw()) {
    if (seams == UnwrapSeams::existing) {
      uvs_ = old_uvs(mesh, set);
    } else if (seams == UnwrapSeams::materials) {
      materials_ = mesh.raw_values(attributes::kMaterial);
    } else if (seams == UnwrapSeams::sharp) {
      flags_ = mesh.raw_values(attributes::kSharp);
      if (flags_.empty() && !is_flat_shaded(mesh)) {
        normals_ = mesh.raw_values(attributes::kNormal);
      }
      goes_by_angle_ = flags_.empty() && normals_.empty();
    }
  }

  /// For two half-edges that run against each other.
  [[nodiscard]] bool parts(CornerIndex a, CornerIndex b) const {
    const auto breaks = [&](const auto& column, const auto& differ) {
      return !column.empty() &&
             (differ(column[a], column[raw_.next(b)]) || differ(column[raw_.next(a)], column[b]));
    };
    return breaks(uvs_, std::not_equal_to()) ||
           breaks(normals_, [](Vec3f m, Vec3f n) { return squared_length(m - n) > 1e-4F; }) ||
           (!materials_.empty() && materials_[raw_.face(a)] != materials_[raw_.face(b)]) ||
           (!flags_.empty() && (flags_[edge_of(a)] || flags_[edge_of(b)])) ||
           (goes_by_angle_ && angle_between(vector_area(raw_, raw_.face(a)),
                                            vector_area(raw_, raw_.face(b))) > kSharpBend);
  }

 private:
  static constexpr double kSharpBend = degrees(30.001).radians();

  RawMesh raw_;
  Column<CornerIndex, const Vec2f> uvs_;
  Column<CornerIndex, const Vec3f> normals_;
  Column<FaceIndex, const std::int32_t> materials_;
  Column<EdgeIndex, const bool> flags_;
  bool goes_by_angle_ = false;
};

/// Adds one mesh to a surface.
class SurfaceBuilder {
 public:
  SurfaceBuilder(Surface& surface, const PlacedMesh& placed)
      : surface_(surface),
        placed_(placed),
        raw_(placed.mesh->raw()),
        first_side_(static_cast<std::uint32_t>(3 * surface.triangles.size())) {}

  void add(std::uint32_t mesh, const SeamRule& seams) {
    add_triangles(mesh);
    link_sides(seams);
    number_vertices();
  }

 private:
  [[nodiscard]] std::uint32_t end_side() const {
    return static_cast<std::uint32_t>(3 * surface_.triangles.size());
  }
  [[nodiscard]] CornerIndex corner(std::uint32_t side) const {
    return surface_.triangles[side / 3].corners[side % 3];
  }
  [[nodiscard]] Vec3 offset(CornerIndex from, CornerIndex to) const {
    return placed_.placement.map_offset(raw_.position(to) - raw_.position(from));
  }

  void add_triangles(std::uint32_t mesh) {
    FaceTriangles triangles(raw_);
    for (const FaceIndex face : chosen_faces(placed_)) {
      const std::uint32_t first = end_side() / 3;
      for (FaceTriangles::Corners corners : triangles.of(face)) {
        const std::array lengths = {squared_length(offset(corners[0], corners[1])),
                                    squared_length(offset(corners[1], corners[2])),
                                    squared_length(offset(corners[2], corners[0]))};
        std::ranges::rotate(
            corners, corners.begin() + (std::ranges::max_element(lengths) - lengths.begin()));
        surface_.triangles.push_back({{},
                                      {kNone, kNone, kNone},
                                      corners,
                                      static_cast<std::uint32_t>(surface_.faces.size())});
      }
      surface_.faces.push_back({mesh, face, first, end_side() / 3});
    }
  }

  /// Twins meet, and so do the two sides of a diagonal, and two borders alone at one place.
  void link_sides(const SeamRule& seams) {
    const IndexedArray<PointIndex, PointIndex> places = places_of_points(raw_);
    IndexedArray<CornerIndex, std::uint32_t> side_of(raw_.half_edge_slots(), kNone);
    const auto link = [&](std::uint32_t a, std::uint32_t b, bool is_diagonal) {
      if (is_diagonal || !seams.parts(corner(a), corner(b))) {
        surface_.triangles[a / 3].across[a % 3] = b;
        surface_.triangles[b / 3].across[b % 3] = a;
      }
    };
    // Whether it is a diagonal, its two ends in order, whether it runs backwards, and the side.
    std::vector<std::tuple<std::tuple<bool, std::uint32_t, std::uint32_t>, bool, std::uint32_t>>
        loose;
    for (std::uint32_t side = first_side_; side < end_side(); ++side) {
      const CornerIndex from = corner(side);
      const CornerIndex to = corner(next_side(side));
      if (const bool is_diagonal = raw_.next(from) != to;
          is_diagonal || raw_.is_border(twin(from))) {
        const std::uint32_t a = is_diagonal ? from.value : places[raw_.point(from)].value;
        const std::uint32_t b = is_diagonal ? to.value : places[raw_.point(to)].value;
        loose.push_back({{is_diagonal, std::min(a, b), std::max(a, b)}, a > b, side});
      } else if (side_of[twin(from)] != kNone) {
        link(side, side_of[twin(from)], false);
      } else {
        side_of[from] = side;
      }
    }
    std::ranges::sort(loose);
    for (auto run = loose.begin(); run != loose.end();) {
      const auto [edge, is_backwards, side] = *run;
      const auto end = std::find_if(run, loose.end(), [&](const auto& each) {
        return std::get<0>(each) != std::get<0>(*run);
      });
      if (end - run == 2 && is_backwards != std::get<1>(run[1])) {
        link(side, std::get<2>(run[1]), std::get<0>(edge));
      }
      run = end;
    }
  }

  void number_vertices() {
    boost::disjoint_sets_with_storage<> fans(raw_.half_edge_slots());
    for (std::uint32_t side = first_side_; side < end_side(); ++side) {
      if (const std::uint32_t other = surface_.across(side); other != kNone) {
        fans.union_set(corner(side).value, corner(next_side(other)).value);
      }
    }
    std::vector<std::uint32_t> numbers(raw_.half_edge_slots(), kNone);
    for (std::uint32_t side = first_side_; side < end_side(); ++side) {
      std::uint32_t& number = numbers[fans.find_set(corner(side).value)];
      if (number == kNone) {
        number = static_cast<std::uint32_t>(surface_.positions.size());
        surface_.positions.push_back(offset(corner(first_side_), corner(side)));
      }
      surface_.triangles[side / 3].vertices[side % 3] = number;
    }
  }

  Surface& surface_;
  const PlacedMesh& placed_;
  RawMesh raw_;
  std::uint32_t first_side_;
};

std::vector<double> angle_defects(const Surface& surface) {
  std::vector<double> sums(surface.positions.size());
  for (std::uint32_t side = 0; side < 3 * surface.triangles.size(); ++side) {
    const Vec3 at = surface.origin(side);
    sums[surface.triangles[side / 3].vertices[side % 3]] +=
        surface.across(side) == kNone
            ? Bounds::kInfinity
            : angle_between(surface.origin(next_side(side)) - at,
                            surface.origin(next_side(next_side(side))) - at);
  }
  for (double& sum : sums) {
    sum = std::isinf(sum) ? 0 : std::abs(sum - (2 * std::numbers::pi));
  }
  return sums;
}

/// Returns the whole area.
double measure_faces(Surface& surface) {
  double total = 0;
  for (Surface::Polygon& face : surface.faces) {
    Vec3 sum;
    face.area = 0;
    for (std::uint32_t side = 3 * face.first_triangle; side < 3 * face.end_triangle; side += 3) {
      const Vec3 a = surface.origin(side);
      const Vec3 own = cross(surface.origin(side + 1) - a, surface.origin(side + 2) - a);
      sum += own;
      face.area += length(own) / 2;
    }
    face.normal = normalized(sum);
    total += face.area;
  }
  return total;
}

}  // namespace

double Surface::side_length(std::uint32_t side) const {
  return std::max(length(origin(next_side(side)) - origin(side)), least_width);
}

void Surface::widen_slivers(double width) {
  least_width = width;
  shapes.resize(triangles.size());
  for (std::uint32_t side = 0; side < 3 * triangles.size(); side += 3) {
    const Vec3 along = origin(side + 1) - origin(side);
    const Vec3 up = origin(side + 2) - origin(side);
    const double base = side_length(side);
    const double height = std::max(length(cross(along, up)) / base, width);
    shapes[side / 3] = {1 / base, base > width ? dot(along, up) / base : base / 2, 1 / height,
                        base * height / 2};
  }
}

void Surface::isolate(std::uint32_t face) {
  for (std::uint32_t side = 3 * faces[face].first_triangle; side < 3 * faces[face].end_triangle;
       ++side) {
    if (const std::uint32_t other = across(side);
        other != kNone && triangles[other / 3].face != face) {
      triangles[side / 3].across[side % 3] = kNone;
      triangles[other / 3].across[other % 3] = kNone;
    }
  }
}

Column<CornerIndex, const Vec2f> old_uvs(const Mesh& mesh, std::uint32_t set) {
  return raw_uvs(mesh, raw_uvs(mesh, set).empty() ? 0 : set);
}

std::vector<FaceIndex> chosen_faces(const PlacedMesh& placed) {
  std::vector<FaceIndex> faces;
  for (const Face face : selection_or_all(placed.selection).whole_faces(*placed.mesh)) {
    faces.push_back(face.index());
  }
  return faces;
}

absl::StatusOr<Surface> make_surface(std::span<const PlacedMesh> meshes, UnwrapSeams seams,
                                     std::uint32_t set) {
  // About thirty steps of a float, in a square that the surface fills.
  constexpr double kLeastWidth = 2e-6;
  Surface surface;
  for (std::uint32_t n = 0; n < meshes.size(); ++n) {
    SurfaceBuilder(surface, meshes[n]).add(n, SeamRule(*meshes[n].mesh, seams, set));
  }
  const double area = measure_faces(surface);
  if (!std::isfinite(area)) {
    return absl::OutOfRangeError("the surface's area is not finite");
  }
  for (Vec3& position : surface.positions) {
    position /= area > 0 ? std::sqrt(area) : 1;
  }
  measure_faces(surface);
  surface.defects = angle_defects(surface);
  double longest = 1;
  for (std::uint32_t side = 0; side < 3 * surface.triangles.size(); side += 3) {
    longest = std::max(longest, surface.side_length(side));
  }
  surface.widen_slivers(kLeastWidth * longest);
  return surface;
}

}  // namespace arris::uv
