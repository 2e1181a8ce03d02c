#include "uv/atlas/atlas.h"

#include <absl/container/flat_hash_map.h>
#include <absl/strings/str_format.h>
#include <arris/face_triangles.h>
#include <arris/uv_layout.h>

#include <set>

#include "uv/atlas/packer.h"
#include "uv/renew_tangents.h"

namespace arris::uv {
namespace {

/// The border, and the folds where mirrored triangles meet the others.
Outline outline_of(const Chart& chart) {
  const auto is_mirrored = [&](std::uint32_t side) {
    return cross(chart.uv(side + 1) - chart.uv(side), chart.uv(side + 2) - chart.uv(side)) < 0;
  };
  std::vector<std::array<std::uint32_t, 2>> sides;
  sides.reserve(chart.border.size());
  for (const std::uint32_t side : chart.border) {
    sides.push_back({chart.vertex(side), chart.vertex(next_side(side))});
  }
  for (std::uint32_t side = 0; side < 3 * chart.size(); ++side) {
    if (is_mirrored(side - (side % 3))) {
      sides.insert(sides.end(), 2, {chart.vertex(next_side(side)), chart.vertex(side)});
    }
  }
  absl::flat_hash_map<std::array<std::uint32_t, 2>, int> counts;
  for (const auto [a, b] : sides) {
    ++counts[{a, b}];
    --counts[{b, a}];
  }
  Outline outline;
  for (const auto [a, b] : sides) {
    if (counts[{a, b}]-- > 0) {
      outline.push_back({chart.uvs[a], chart.uvs[b]});
    }
  }
  return outline;
}

/// Takes the cells under the unselected faces that share a material with selected ones. Returns
/// false if their texture repeats, which leaves no room.
bool take_unselected(std::span<const PlacedMesh> meshes, std::uint32_t set, double cells_per_unit,
                     int padding, Sheet& sheet) {
  const auto material_of = [](const Mesh& mesh, FaceIndex face) {
    const auto materials = mesh.raw_values(attributes::kMaterial);
    return materials.empty() ? -1 : materials[face];
  };
  std::set<std::int32_t> materials;
  std::vector<std::vector<FaceIndex>> chosen;
  for (const PlacedMesh& placed : meshes) {
    for (const FaceIndex face : chosen.emplace_back(chosen_faces(placed))) {
      materials.insert(material_of(*placed.mesh, face));
    }
  }
  for (std::size_t n = 0; n < meshes.size(); ++n) {
    const Mesh& mesh = *meshes[n].mesh;
    const auto uvs = raw_uvs(mesh, set);
    FaceTriangles triangles(mesh.raw());
    for (const FaceIndex face : mesh.raw().faces()) {
      if (uvs.empty() || std::ranges::binary_search(chosen[n], face) ||
          !materials.contains(material_of(mesh, face))) {
        continue;
      }
      for (const auto [a, b, c] : triangles.of(face)) {
        const std::array p = {Vec2::from(uvs[a]), Vec2::from(uvs[b]), Vec2::from(uvs[c])};
        if (!std::ranges::all_of(p, [](Vec2 uv) { return length(uv) < 2; })) {
          return false;
        }
        // A stencil starts on a cell's corner, and the face up to a cell further.
        const Stencil stencil({{p[0], p[1]}, {p[1], p[2]}, {p[2], p[0]}}, {cells_per_unit, 0});
        const Vec2 offset = stencil.placement.offset;
        sheet.take(stencil, {static_cast<int>(-offset.x), static_cast<int>(-offset.y)},
                   padding + 1);
      }
    }
  }
  return true;
}

bool has_area(const Surface& surface, const Chart& chart) {
  return std::ranges::any_of(chart.triangles, [&](std::uint32_t t) {
    return surface.faces[surface.triangles[t].face].area > 0;
  });
}

/// Gives each chart that has no area the UV of a neighbour, if it has one.
void collapse_empty_charts(const Surface& surface, std::span<Chart> charts) {
  std::vector<Vec2> uvs(surface.positions.size());
  for (const bool is_empty : {false, true}) {
    for (Chart& chart : charts) {
      if (has_area(surface, chart) == is_empty) {
        continue;
      }
      Vec2 found;
      for (const std::uint32_t side : chart.border) {
        Vec2& uv = uvs[surface.triangles[chart.triangles[side / 3]].vertices[side % 3]];
        uv = is_empty ? uv : chart.uv(side);
        found = uv != Vec2{} ? uv : found;
      }
      if (is_empty) {
        std::ranges::fill(chart.uvs, found);
      }
    }
  }
}

absl::Status too_small(const PackUvOptions& options, std::size_t charts, double least_side) {
  return absl::FailedPreconditionError(absl::StrFormat(
      "size=%d cannot hold %d charts with padding=%d; try size=%d or more, or less padding",
      options.size, charts, options.padding,
      std::bit_ceil(std::max(2 * options.size, static_cast<std::uint32_t>(2 * least_side)))));
}

}  // namespace

absl::Status check_packing(std::span<const PlacedMesh> meshes, const PackUvOptions& options) {
  if (options.size < 1 || options.size > PackUvOptions::kLargestSize ||
      options.padding > options.size || options.set > PackUvOptions::kLastSet) {
    return absl::InvalidArgumentError(
        absl::StrFormat("size must be from 1 to %d, padding at most that, and set from 0 to %d",
                        PackUvOptions::kLargestSize, PackUvOptions::kLastSet));
  }
  const std::string name = uv_set_name(options.set);
  for (const PlacedMesh& placed : meshes) {
    const AttributeColumn* const column = placed.mesh->attributes<Corner>().find(name);
    if (column != nullptr && column->type() != ValueType::vec2f) {
      return absl::FailedPreconditionError("the corner attribute " + name + " holds no UVs");
    }
  }
  return absl::OkStatus();
}

absl::StatusOr<Report> pack_charts(const Surface& surface, std::span<Chart> charts,
                                   std::span<const PlacedMesh> meshes, const PackUvOptions& options,
                                   const Context& context) {
  constexpr double kLeastRoom = 0.1;
  const int cell = options.blocks ? 4 : 1;
  const int padding = (static_cast<int>(options.padding) + cell - 1) / cell;
  const double cells_per_unit = static_cast<double>(options.size) / cell;
  Report report;
  const Sheet empty(static_cast<int>(cells_per_unit), (padding + 1) / 2);
  Sheet sheet = empty;
  if (std::ranges::any_of(meshes,
                          [](const PlacedMesh& each) { return each.selection != nullptr; }) &&
      (!take_unselected(meshes, options.set, cells_per_unit, padding, sheet) ||
       sheet.free_share() < kLeastRoom * empty.free_share())) {
    sheet = empty;
    report.warn(
        "the unselected faces leave no room in their texture, so the new UVs overlap theirs");
  }

  std::vector<Chart*> packed;
  std::vector<Outline> outlines;
  for (Chart& chart : charts) {
    if (has_area(surface, chart)) {
      packed.push_back(&chart);
      Outline& outline = outlines.emplace_back(outline_of(chart));
      outline.resize(std::max<std::size_t>(outline.size(), 1), {chart.uvs[0], chart.uvs[0]});
    }
  }
  const double least_side = std::sqrt(static_cast<double>(packed.size())) * cell * (1 + padding);
  std::optional<std::vector<Placement>> placements;
  if (packed.empty()) {
    placements.emplace();
  } else if (least_side <= options.size && sheet.free_share() > 0) {
    ARRIS_ASSIGN(placements, pack_outlines(outlines, sheet, padding, context));
  }
  if (!placements) {
    return too_small(options, packed.size(), least_side);
  }
  for (std::size_t n = 0; n < packed.size(); ++n) {
    for (Vec2& uv : packed[n]->uvs) {
      uv = (1 / cells_per_unit) * (*placements)[n].map(uv);
    }
  }
  collapse_empty_charts(surface, charts);
  if (2 * least_side > options.size) {
    report.warn(absl::StrFormat(
        "the padding of %d charts takes most of the texture; try a larger size", packed.size()));
  }
  report.add("charts", packed.size());
  return report;
}

absl::Status store_charts(const Surface& surface, std::span<const Chart> charts,
                          std::span<const PlacedMesh> meshes, std::uint32_t set,
                          const Context& context) {
  const std::string name = uv_set_name(set);
  std::vector<Column<CornerIndex, Vec2f>> columns(meshes.size());
  for (const Chart& chart : charts) {
    const std::uint32_t number = surface.faces[surface.triangles[chart.triangles[0]].face].mesh;
    if (Mesh& mesh = *meshes[number].mesh; columns[number].empty()) {
      columns[number] = mesh.raw_values(mesh.add_attribute(AttributeKey<Corner, Vec2f>{name}));
    }
    for (std::uint32_t side = 0; side < 3 * chart.size(); ++side) {
      columns[number][surface.triangles[chart.triangles[side / 3]].corners[side % 3]] =
          chart.uv(side).as_floats();
    }
  }
  for (std::size_t n = 0; n < meshes.size(); ++n) {
    Mesh& mesh = *meshes[n].mesh;
    if (!columns[n].empty() && mesh.find_attribute(attributes::kTangent)) {
      const auto sets = mesh.raw_values(attributes::kTangentUvSet);
      std::vector<FaceIndex> faces = chosen_faces(meshes[n]);
      std::erase_if(faces, [&](FaceIndex face) { return (sets.empty() ? 0 : sets[face]) != set; });
      ARRIS_TRY(renew_tangents(mesh, faces, context.unstoppable()));
    }
  }
  return absl::OkStatus();
}

}  // namespace arris::uv
