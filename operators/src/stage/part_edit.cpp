#include <arris/operators/authored_normals.h>
#include <arris/operators/part_edit.h>
#include <arris/surface_bounds.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <optional>
#include <span>

#include "shading/smooth_fans.h"
#include "stage/outlines.h"
#include "stage/parting.h"
#include "stage/saved_rows.h"
#include "unflagged_faces.h"
#include "unwelded.h"

namespace arris {
namespace {

using detail::kStart;

std::array<std::size_t, 4> counts_of(const Mesh& mesh) {
  return {mesh.point_count(), mesh.vertex_count(), mesh.edge_count(), mesh.face_count()};
}

/// Faces that an edit did not see have zeros in a column that it added.
void fill_in_shading(Mesh& mesh, std::span<const FaceIndex> faces) {
  const RawMesh raw = mesh.raw();
  const auto normal = mesh.find_attribute(attributes::kNormal);
  const auto tangent = mesh.find_attribute(attributes::kTangent);
  if (!normal) {
    return;
  }
  const auto normals = mesh.raw_values(normal);
  const auto tangents = tangent ? mesh.raw_values(tangent) : Column<CornerIndex, Vec4f>{};
  for (const FaceIndex face : faces) {
    const CornerIndex first = raw.half_edge(face);
    if (normals[first] == Vec3f{}) {
      const Vec3f flat = normalized(detail::unit_normal(raw, face), detail::kFallbackNormal);
      std::ranges::for_each(raw.corners(face), [&](CornerIndex c) { normals[c] = flat; });
    }
    if (tangent && tangents[first] == Vec4f{}) {
      for (const CornerIndex c : raw.corners(face)) {
        const Vec3f any = perpendicular(normals[c]);
        tangents[c] = {any.x, any.y, any.z, 1};
      }
    }
  }
}

}  // namespace

class PartEdit::State {
 public:
  State(Mesh& mesh, const SurfaceSelection& selection, const PartEditOptions& options,
        const Context& context)
      : selection_(selection),
        options_(options),
        context_(context.unstoppable()),
        had_directions_(mesh.find_attribute(attributes::kDisplacementNormal)),
        corner_columns_(mesh.attributes<Corner>().columns().size()) {
    const auto is_selected = selection.faces(mesh, context_);
    unselected_ = detail::unflagged_faces(mesh.raw(), is_selected);
    if (options.moves_points) {
      std::ranges::copy(mesh.raw_positions(), mesh.raw_values(mesh.add_attribute(kStart)).begin());
    }
    if (!options.changes_topology) {
      save_unselected(mesh);
    } else if (!unselected_.empty()) {
      take_part(mesh, is_selected);
    }
  }

  absl::Status finish(Mesh& mesh) {
    absl::Status status;
    if (!options_.changes_topology) {
      status = finish_in_place(mesh);
    } else {
      status = parting_ ? parting_->find_rim(mesh, options_.may_open) : absl::OkStatus();
      if (options_.moves_points) {
        status.Update(scale_moves(mesh, weigh_at_start(mesh)));
      }
      if (parting_) {
        rejoin(mesh);
      }
    }
    mesh.attributes<Point>().remove(kStart.name);
    return status;
  }

 private:
  [[nodiscard]] bool has_new_corner_values(const Mesh& mesh) const {
    return mesh.attributes<Corner>().columns().size() > corner_columns_;
  }

  void save_unselected(const Mesh& mesh) {
    const RawMesh raw = mesh.raw();
    counts_ = counts_of(mesh);
    any_edge_ = mesh.edge_count() > 0 ? *mesh.edges().begin() : Edge{};
    point_slots_ = raw.point_slots();

    std::vector<PointIndex> unused;
    std::ranges::copy_if(raw.points(), std::back_inserter(unused),
                         [&](PointIndex p) { return !raw.vertex(p); });
    if (options_.moves_points || !unused.empty()) {
      weights_ = selection_.weights(mesh, context_);
    }
    std::erase_if(unused, [&](PointIndex p) { return weights_[p] > 0; });
    saved_ = detail::save_rows_of_faces(mesh, unselected_, unused);
  }

  absl::Status finish_in_place(Mesh& mesh) const {
    if (counts_of(mesh) != counts_ || (any_edge_ && !mesh.contains(any_edge_)) ||
        mesh.raw().point_slots() != point_slots_ ||
        (options_.moves_points && !mesh.find_attribute(kStart))) {
      return absl::FailedPreconditionError(
          "it cannot keep to the selection, as it changes the topology without declaring so");
    }
    if (options_.moves_points) {
      ARRIS_TRY(scale_moves(mesh, weights_));
    }
    // Displacement normals belong to the whole surface, and no file shows them.
    const auto direction = mesh.find_attribute(attributes::kDisplacementNormal);
    std::vector<std::pair<PointIndex, Vec3f>> fresh;
    for (const FaceIndex face : direction ? std::span(unselected_) : std::span<const FaceIndex>{}) {
      for (const PointIndex point : mesh.raw().points(face)) {
        fresh.emplace_back(point, mesh.raw_values(direction)[point]);
      }
    }

    for (const detail::SavedRows& rows : saved_) {
      rows.clear_and_restore(mesh);
    }
    for (const auto& [point, normal] : fresh) {
      mesh.raw_values(direction)[point] = normal;
    }
    if (has_new_corner_values(mesh)) {
      fill_in_shading(mesh, unselected_);
    }
    return absl::OkStatus();
  }

  void take_part(Mesh& mesh, const IndexedArray<FaceIndex, std::uint8_t>& is_selected) {
    had_held_ = bool{mesh.find_attribute(attributes::kHeld)};
    if (options_.moves_points || !options_.keeps_points) {
      neighbors_ = detail::borders_of(mesh, [&](FaceIndex face) { return is_selected[face] == 0; });
      tolerance_ = detail::on_line_tolerance(surface_bounds(mesh));
    }
    parting_.emplace(mesh, is_selected, options_.keeps_points);
    if (!options_.keeps_points) {
      for (const PointIndex point : points_beside_neighbors(mesh)) {
        mesh.raw_values(mesh.find_attribute(attributes::kHeld))[point] = true;
      }
    }
  }

  /// Those that unselected faces touch without being welded to them.
  [[nodiscard]] std::vector<PointIndex> points_beside_neighbors(const Mesh& part) const {
    std::vector<PointIndex> points = neighbors_.segments().empty()
                                         ? std::vector<PointIndex>{}
                                         : detail::border_points(part.raw());
    std::erase_if(points, [&](PointIndex p) {
      return neighbors_.within(part.raw().position(p), tolerance_).empty();
    });
    return points;
  }

  IndexedArray<PointIndex, float> weigh_at_start(Mesh& mesh) const {
    const auto start = mesh.find_attribute(kStart);
    const auto swap_places = [&] {
      for (PointIndex p{0}; start && p.value < mesh.raw().point_slots(); ++p.value) {
        if (Vec3& place = mesh.raw_values(start)[p];
            mesh.raw().is_live(p) && is_finite(place) && is_finite(mesh.raw().position(p))) {
          std::swap(place, mesh.raw_positions()[p]);
        }
      }
    };
    swap_places();
    IndexedArray<PointIndex, float> weights = selection_.weights(mesh, context_);
    for (const std::vector<PointIndex>& held :
         {points_beside_neighbors(mesh),
          parting_ ? parting_->rim_points() : std::vector<PointIndex>{}}) {
      std::ranges::for_each(held, [&](PointIndex p) { weights[p] = 0; });
    }
    swap_places();
    return weights;
  }

  absl::Status scale_moves(Mesh& mesh, const IndexedArray<PointIndex, float>& weights) const {
    const RawMesh raw = mesh.raw();
    const auto starts = std::as_const(mesh).raw_values(kStart);
    const auto is_held_back = [&](PointIndex p) {
      return weights[p] < 1 && starts[p] != raw.position(p) && !std::isnan(starts[p].x);
    };
    if (starts.empty() || std::ranges::none_of(raw.points(), is_held_back)) {
      return absl::OkStatus();
    }
    const bool tilts = !options_.keeps_normals && mesh.find_attribute(attributes::kNormal);
    if (tilts) {
      note_facing(mesh, context_);
    }
    for (const PointIndex p : raw.points()) {
      if (is_held_back(p)) {
        mesh.raw_positions()[p] = starts[p] + (double{weights[p]} * (raw.position(p) - starts[p]));
      }
    }
    return tilts ? tilt_shading(mesh, context_) : absl::OkStatus();
  }

  void rejoin(Mesh& mesh) {
    parting_->rejoin(mesh);
    if (has_new_corner_values(mesh)) {
      fill_in_shading(mesh, snapshot(mesh.raw().faces()));
    }
    if (!had_held_) {
      mesh.attributes<Point>().remove(attributes::kHeld.name);
    }
    // Only the part would have them. They are computed when next needed.
    if (!had_directions_) {
      mesh.attributes<Point>().remove(attributes::kDisplacementNormal.name);
    }
  }

  const SurfaceSelection& selection_;
  PartEditOptions options_;
  Context context_;
  bool had_directions_;
  std::size_t corner_columns_;

  std::vector<FaceIndex> unselected_;

  std::array<std::size_t, 4> counts_{};
  std::size_t point_slots_ = 0;
  Edge any_edge_;
  IndexedArray<PointIndex, float> weights_;
  std::vector<detail::SavedRows> saved_;

  std::optional<detail::Parting> parting_;
  bool had_held_ = false;
  SegmentSearch neighbors_;
  double tolerance_ = 0;
};

PartEdit::PartEdit(Mesh& mesh, const SurfaceSelection& selection, const PartEditOptions& options,
                   const Context& context)
    : state_(selection.is_everything()
                 ? nullptr
                 : std::make_unique<State>(mesh, selection, options, context)) {}

PartEdit::PartEdit(PartEdit&& other) noexcept = default;
PartEdit::~PartEdit() = default;

absl::Status PartEdit::finish(Mesh& mesh) {
  return state_ ? std::exchange(state_, nullptr)->finish(mesh) : absl::OkStatus();
}

}  // namespace arris
