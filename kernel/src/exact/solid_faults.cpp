#include <arris/components.h>
#include <arris/equal_positions.h>
#include <arris/face_triangles.h>
#include <arris/mates.h>
#include <arris/solid_faults.h>
#include <arris/surface_search.h>
#include <arris/triangle_tree.h>

#include <algorithm>
#include <optional>

namespace arris {

absl::StatusOr<std::vector<FaceIndex>> crossing_faces(const Mesh& mesh, const Context& context) {
  constexpr std::size_t kMostPairs = 10'000'000;
  const RawMesh raw = mesh.raw();
  const std::span<const Vec3> positions = mesh.raw_positions();
  const Array<std::uint32_t> first = first_equal_positions(positions);
  Array<CornerTriple> triangles;
  Array<FaceIndex> owners;
  FaceTriangles divided(raw);
  for (const FaceIndex face : raw.faces()) {
    for (const auto& [a, b, c] : divided.of(face)) {
      triangles.push_back(
          {first[raw.point(a).value], first[raw.point(b).value], first[raw.point(c).value]});
      owners.push_back(face);
    }
  }
  ARRIS_ASSIGN(const auto meetings,
               TriangleTree(positions, triangles, context).meetings({}, kMostPairs, context));
  std::vector<bool> crosses(raw.face_slots());
  for (const TriangleTree::Meeting& meeting : meetings) {
    crosses[owners[meeting.triangles[0]].value] = true;
    crosses[owners[meeting.triangles[1]].value] = true;
  }
  std::vector<FaceIndex> faces;
  std::ranges::copy_if(raw.faces(), std::back_inserter(faces),
                       [&](FaceIndex face) { return crosses[face.value]; });
  return faces;
}

std::vector<FaceIndex> inside_out_parts(const Mesh& mesh) {
  struct Shell {
    std::optional<Vec3> origin;
    double volume = 0;
    double area = 0;
    double size = 0;
    bool is_open = false;
    /// The largest triangle's face, centre and doubled vector area.
    FaceIndex face;
    Vec3 center;
    Vec3 normal;
  };
  const RawMesh raw = mesh.raw();
  const Components parts = components(mesh);
  const MateTable mates(mesh, MateTable::Scope::borders);
  std::vector<Shell> shells(parts.count);
  FaceTriangles divided(raw);
  for (const FaceIndex face : raw.faces()) {
    Shell& shell = shells[parts.of_face[face]];
    for (const CornerIndex corner : raw.corners(face)) {
      shell.is_open = shell.is_open || mates.is_open(edge_of(corner));
    }
    for (const auto& [i, j, k] : divided.of(face)) {
      const Vec3 a = raw.position(i);
      const Vec3 normal = cross(raw.position(j) - a, raw.position(k) - a);
      shell.origin = shell.origin.value_or(a);
      shell.volume += dot(a - *shell.origin, normal) / 6;
      shell.area += length(normal) / 2;
      shell.size = std::max(shell.size, length(a - *shell.origin));
      if (squared_length(normal) > squared_length(shell.normal)) {
        shell.face = face;
        shell.center = (a + raw.position(j) + raw.position(k)) / 3;
        shell.normal = normal;
      }
    }
  }
  std::optional<SurfaceSearch> search;
  std::vector<FaceIndex> faces;
  for (const Shell& shell : shells) {
    // Doubles cannot tell the inside of a thinner one from its outside.
    const double least_thickness = (1e-9 * shell.size) + (1e-11 * length(shell.center));
    const double rounding = 1e-14 * shell.size * shell.size * shell.size;
    if (!shell.is_open && shell.volume < -(least_thickness * shell.area) - rounding) {
      if (!search) {
        search.emplace(mesh);
      }
      const double step = -1e-3 * shell.volume / shell.area;
      if (search->winding_number(shell.center + (step * normalized(shell.normal))) < -0.5) {
        faces.push_back(shell.face);
      }
    }
  }
  std::ranges::sort(faces);
  return faces;
}

}  // namespace arris
