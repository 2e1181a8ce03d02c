#include "solid/operands.h"

#include <arris/equal_positions.h>
#include <arris/face_triangles.h>
#include <arris/parallel.h>

namespace arris::solid {

absl::StatusOr<Operands> Operands::of(std::vector<const Mesh*> meshes, const Context& context) {
  Operands operands{std::move(meshes), {0}, {}, {}};
  std::size_t sides = 0;
  for (const Mesh* mesh : operands.meshes) {
    sides += mesh->raw().half_edge_slots() + mesh->raw().point_slots();
    if (sides > kMaxElements) {
      return absl::ResourceExhaustedError("the operands together are larger than a mesh can be");
    }
    operands.first_slots.push_back(operands.first_slots.back() + mesh->raw().point_slots());
    for (const PointIndex point : mesh->raw().points()) {
      if (!(length(mesh->raw().position(point)) < 1e30)) {
        return absl::InvalidArgumentError("the position of " +
                                          to_string(Element::point, point.value) +
                                          " is not finite, or is past 1e30");
      }
    }
  }
  operands.sources.reserve(sides / 3);
  std::vector<std::vector<Source>> lanes(lane_count(context));
  for (std::uint32_t operand = 0; operand < operands.meshes.size(); ++operand) {
    const RawMesh raw = operands.meshes[operand]->raw();
    const auto divide = [&](std::size_t begin, std::size_t end, std::size_t lane) {
      FaceTriangles triangles(raw);
      lanes[lane].clear();
      for (FaceIndex face{static_cast<std::uint32_t>(begin)}; face.value < end; ++face.value) {
        for (const auto& corners :
             raw.is_live(face) ? triangles.of(face) : std::span<const FaceTriangles::Corners>()) {
          lanes[lane].push_back({operand, corners});
        }
      }
    };
    parallel_in_order(context, raw.face_slots(), divide, [&](std::size_t lane) {
      operands.sources.insert(operands.sources.end(), lanes[lane].begin(), lanes[lane].end());
    });
  }
  return operands;
}

Soup Operands::soup(bool in_floats) {
  Soup soup;
  soup.positions.assign(first_slots.back(), Vec3{});
  for (std::size_t operand = 0; operand < meshes.size(); ++operand) {
    const RawMesh raw = meshes[operand]->raw();
    for (const PointIndex point : raw.points()) {
      const Vec3 position = raw.position(point);
      soup.positions[first_slots[operand] + point.value] =
          in_floats ? position.rounded_to_floats() : position;
    }
  }
  soup.triangles.resize(sources.size());
  soup.origins.resize(sources.size());
  for (std::uint32_t n = 0; n < sources.size(); ++n) {
    soup.triangles[n] = {slot_of(sources[n], 0), slot_of(sources[n], 1), slot_of(sources[n], 2)};
    soup.origins[n] = {n, sources[n].operand};
  }
  joined = first_equal_positions(std::span<const Vec3>(soup.positions));
  replace_points(soup, joined);
  return soup;
}

}  // namespace arris::solid
