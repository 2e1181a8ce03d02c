#include "formats/polygons.h"

#include <arris/detail/paths.h>
#include <arris/edit.h>
#include <arris/remap.h>

#include "files/input_limits.h"
#include "text/words.h"

namespace arris::io {

void Polygons::end_polygon(std::size_t corners) {
  if (corners < 3) {
    const std::uint32_t repeated = corners == 0 ? 0 : indices.back();
    indices.insert(indices.end(), 3 - corners, repeated);
    corners = 3;
  }
  if (corners != 3 || !sizes.empty()) {
    sizes.resize(face_count, 3);
    sizes.push_back(static_cast<std::uint32_t>(corners));
  }
}

std::optional<std::pair<std::size_t, std::size_t>> Polygons::find_unplaced_in_use() const {
  for (std::size_t corner = 0; corner < indices.size() && !unplaced.empty(); ++corner) {
    if (const auto found = unplaced.find(indices[corner]); found != unplaced.end()) {
      return *found;
    }
  }
  return std::nullopt;
}

std::string too_many_corners() {
  return "a face has more than the limit of " + count_of(kMaxCornersPerFace, "corner");
}

std::string out_of_range(std::int64_t index, std::size_t count, std::string_view noun) {
  return "index " + std::to_string(index) + " is out of range: the file has " +
         count_of(count, noun);
}

absl::StatusOr<BuiltMesh> BuiltMesh::from(const Polygons& polygons, bool with_attributes,
                                          const Source& source) {
  if (polygons.positions.size() > kMaxElements || polygons.face_count > kMaxElements ||
      polygons.indices.size() > kMaxCorners) {
    return absl::ResourceExhaustedError("the mesh is past the limit of " +
                                        count_of(kMaxElements, "element"));
  }
  ARRIS_TRY(source.context.checkpoint(kParsingShare));
  BuiltMesh built;
  built.context_ = source.context.without_progress();
  built.polygons_ = &polygons;
  ARRIS_ASSIGN(built.mesh_, from_buffers({.positions = polygons.positions,
                                          .indices = polygons.indices,
                                          .face_sizes = polygons.sizes,
                                          .points_only = polygons.face_count == 0},
                                         with_attributes ? &built.map_ : nullptr, built.context_));
  if (const std::size_t dropped = polygons.face_count - built.mesh_.face_count(); dropped != 0) {
    source.report.add("faces_dropped", dropped);
    source.report.warn("dropped " + count_of(dropped, "face") +
                       " with fewer than three distinct points");
  }
  if (polygons.face_count == 0) {
    source.report.warn("the file has no faces");
  }
  return built;
}

Asset BuiltMesh::into_asset(const Source& source, Asset asset) && {
  if (!polygons_->unplaced.empty()) {
    for (const auto& [number, offset] : polygons_->unplaced) {
      remove_point(mesh_, mesh_.handle(PointIndex{static_cast<std::uint32_t>(number)}));
    }
    compact(mesh_);
    source.report.warn("left out " + count_of(polygons_->unplaced.size(), "unused position") +
                       " with a coordinate that is not finite");
  }
  mend_values(mesh_, source.report, context_);
  asset.meshes.push_back({detail::as_text(source.path.stem()), std::move(mesh_)});
  return asset;
}

}  // namespace arris::io
