#include <absl/container/flat_hash_map.h>
#include <arris/buffers.h>
#include <arris/equal_positions.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/solid_faults.h>
#include <arris/surface_bounds.h>
#include <arris/uv_layout.h>
#include <arris/view/defects.h>

#include <algorithm>
#include <array>
#include <numeric>

#include "defects/face_defects.h"
#include "element_center.h"

namespace arris {
namespace view {
namespace {

constexpr std::array<DefectText, 14> kTexts = {{
    {"coincident_points", "unwelded coincident points", "weld"},
    {"open_edges", "open border edges", "fill-holes"},
    {"non_manifold_edges", "non-manifold edges", "split-sheets"},
    {"pinched_points", "non-manifold (pinched) points", "split-sheets"},
    {"misoriented_edges", "edges with clashing winding", "orient"},
    {"degenerate_faces", "degenerate faces", "weld"},
    {"tiny_faces", "tiny faces", "weld:distance=0.001%"},
    {"opposed_normals", "faces with a normal that opposes them", "split-fans"},
    {"bad_tangents", "faces with a bad tangent", "tangents"},
    {"wrapped_faces", "faces that straddle a UV wrap", "split-seams:wrap=u"},
    {"crossing_faces", "faces that cross others", "repair"},
    {"inside_out_parts", "parts that are inside out", "repair"},
    {"flipped_uvs", "faces that are mirrored or collapsed in UV space", "unwrap"},
    {"overlapping_uvs", "faces that overlap in UV space", "unwrap"},
}};
static_assert(kTexts.size() == static_cast<std::size_t>(Defect::overlapping_uvs) + 1);

/// A share of the diagonal.
constexpr double kWeldDistance = 1e-6;

/// For each point slot, the point that stands in for it.
using StandIns = std::vector<std::uint32_t>;

/// By `weld`'s rule: in index order, a point joins the first kept one within `distance`.
StandIns find_stand_ins(RawMesh raw, const Bounds& box, double distance) {
  // Cells are so much wider than the distance that most searches stay in one.
  const double cell = std::max(8 * kWeldDistance * box.diagonal(), 1e-300);
  const auto key_of = [&](Vec3 offset, int corner) {
    std::uint64_t key = 0;
    for (int axis = 0; axis < 3; ++axis) {
      const double reach = (corner >> axis) % 2 == 0 ? -distance : distance;
      key = (key << 20) |
            static_cast<std::uint64_t>(
                ((offset[axis] + box.diagonal() + (corner < 8 ? reach : 0)) / cell) + 1);
    }
    return key;
  };
  StandIns stand_ins(raw.point_slots());
  std::iota(stand_ins.begin(), stand_ins.end(), 0);
  absl::flat_hash_map<std::uint64_t, PointIndex> last_in_cell;
  std::vector<PointIndex> before(raw.point_slots());
  for (const PointIndex point : raw.points()) {
    const Vec3 offset = raw.position(point) - box.min;
    if (length(offset - (box.size() / 2)) > box.diagonal()) {
      continue;  // No face uses it, and its cell has no number.
    }
    std::array<std::uint64_t, 8> keys{};
    for (int corner = 0; corner < 8; ++corner) {
      keys[corner] = key_of(offset, corner);
      const bool is_new = std::count(keys.begin(), keys.begin() + corner, keys[corner]) == 0;
      const auto entry = is_new ? last_in_cell.find(keys[corner]) : last_in_cell.end();
      for (PointIndex kept = entry == last_in_cell.end() ? PointIndex{} : entry->second; kept;
           kept = before[kept.value]) {
        if (length(raw.position(kept) - raw.position(point)) <= distance) {
          stand_ins[point.value] = std::min(stand_ins[point.value], kept.value);
        }
      }
    }
    if (stand_ins[point.value] == point.value) {
      before[point.value] = std::exchange(last_in_cell[key_of(offset, 8)], point);
    }
  }
  return stand_ins;
}

/// The faces of a mesh on its points' stand-ins, with the same point numbers.
struct Joined {
  Mesh mesh;
  /// Between its corners and the source's. Null where joining left no corner.
  std::vector<CornerIndex> to_source;
  std::vector<CornerIndex> from_source;
};

absl::StatusOr<Joined> join(const Mesh& source, const StandIns& stand_ins, const Context& context) {
  const RawMesh raw = source.raw();
  Array<Vec3> positions(raw.point_slots(), Vec3{});
  for (const PointIndex point : raw.points()) {
    positions[point.value] = raw.position(point);
  }
  Array<std::uint32_t> indices;
  Array<std::uint32_t> sizes;
  Array<CornerIndex> corners;
  for (const FaceIndex face : raw.faces()) {
    sizes.push_back(0);
    for (const CornerIndex corner : raw.corners(face)) {
      indices.push_back(stand_ins[raw.point(corner).value]);
      corners.push_back(corner);
      ++sizes.back();
    }
  }
  BufferMap map;
  Joined joined;
  const BufferView buffers{.positions = positions,
                           .indices = indices,
                           .face_sizes = sizes,
                           .points_only = indices.empty()};
  ARRIS_ASSIGN(joined.mesh, from_buffers(buffers, &map, context.without_progress()));
  joined.to_source.resize(joined.mesh.raw().half_edge_slots());
  joined.from_source.resize(raw.half_edge_slots());
  for (std::size_t i = 0; i < corners.size(); ++i) {
    if (map.corners[i]) {
      joined.to_source[map.corners[i].value] = corners[i];
      joined.from_source[corners[i].value] = map.corners[i];
    }
  }
  return joined;
}

class Inspection {
 public:
  Inspection(const Mesh& mesh, const DefectOptions& options)
      : mesh_(mesh), raw_(mesh.raw()), options_(options), box_(surface_bounds(mesh)) {}

  absl::StatusOr<std::vector<Finding>> run(const Context& context) && {
    is_spread_out_ = is_spread_out();
    const StandIns near =
        find_stand_ins(raw_, box_, is_spread_out_ ? 0 : kWeldDistance * box_.diagonal());
    StandIns taken(near.size());
    std::iota(taken.begin(), taken.end(), 0);
    if (options_.join_equal_positions) {
      const Array<std::uint32_t> first = first_equal_live_positions();
      has_joined_ = !std::ranges::equal(first, taken);
      taken.assign(first.begin(), first.end());
    }
    for (const PointIndex point : raw_.points()) {
      note(Defect::coincident_points, point, near[point.value] != point.value);
    }
    ARRIS_TRY(context.checkpoint(0.2));
    ARRIS_ASSIGN(const Joined surface, join(mesh_, taken, context));
    inspect_connectivity(surface);
    ARRIS_TRY(context.checkpoint(0.5));
    if (near == taken) {
      inspect_faces(surface);
    } else {
      ARRIS_ASSIGN(const Joined welded, join(mesh_, near, context));
      look_for_cracks(welded);
      inspect_faces(welded);
    }
    if (options_.solid) {
      ARRIS_TRY(inspect_solid(surface, context.part(0.6, 1)));
    }
    if (options_.uv_set) {
      ARRIS_TRY(inspect_uvs(*options_.uv_set, context.without_progress()));
    }
    ARRIS_TRY(context.checkpoint(1));
    return findings();
  }

 private:
  template <Element Kind>
  void note(Defect defect, Index<Kind> index, bool applies = true) {
    if (applies) {
      auto& [element, indices] = found_[static_cast<std::size_t>(defect)];
      element = Kind;
      indices.push_back(index.value);
    }
  }

  /// Whether the mesh's parts lie so far apart that a weld by a share of its diagonal would take
  /// ordinary faces for tiny ones, and destroy them.
  [[nodiscard]] bool is_spread_out() const {
    const double least = kTinyFaceSize * box_.diagonal();
    const std::size_t small = std::ranges::count_if(raw_.faces(), [&](FaceIndex face) {
      return vector_area(raw_, face) != Vec3{} &&
             std::ranges::any_of(raw_.corners(face), [&](CornerIndex c) {
               return length(raw_.position(twin(c)) - raw_.position(c)) < least;
             });
    });
    return arris::is_spread_out(small, mesh_.face_count());
  }

  [[nodiscard]] Array<std::uint32_t> first_equal_live_positions() const {
    const std::vector<PointIndex> points = snapshot(raw_.points());
    Array<Vec3> positions;
    for (const PointIndex point : points) {
      positions.push_back(raw_.position(point));
    }
    const Array<std::uint32_t> first = first_equal_positions(std::span<const Vec3>(positions));
    Array<std::uint32_t> by_slot(raw_.point_slots());
    std::iota(by_slot.begin(), by_slot.end(), 0);
    for (std::size_t i = 0; i < points.size(); ++i) {
      by_slot[points[i].value] = points[first[i]].value;
    }
    return by_slot;
  }

  void inspect_connectivity(const Joined& surface) {
    const RawMesh raw = surface.mesh.raw();
    const MateTable mates(surface.mesh);
    is_open_.resize(raw_.half_edge_slots());
    std::vector<bool> counted(raw.edge_slots());
    for (const EdgeIndex first : raw.edges()) {
      std::size_t faces = 0;
      std::size_t forward = 0;
      CornerIndex source;
      for (EdgeIndex edge = first; !counted[edge.value]; edge = mates.next(edge)) {
        counted[edge.value] = true;
        for (const HalfEdgeIndex h : {half_edge_of(edge, 0), half_edge_of(edge, 1)}) {
          if (!raw.is_border(h)) {
            ++faces;
            forward += raw.point(h) == raw.point(half_edge_of(first)) ? 1 : 0;
            source = std::min(source, surface.to_source[h.value]);
          }
        }
      }
      if (faces > 0) {
        is_open_[source.value] = faces == 1;
        note(Defect::open_edges, edge_of(source), faces == 1);
        note(Defect::non_manifold_edges, edge_of(source), faces > 2);
        note(Defect::misoriented_edges, edge_of(source), faces == 2 && forward != 1);
      }
    }
    for (const Point point : pinched_points(surface.mesh)) {
      note(Defect::pinched_points, point.index());
    }
  }

  /// A crack is an open edge that welding would give a second face, and no third.
  void look_for_cracks(const Joined& welded) {
    const RawMesh raw = welded.mesh.raw();
    const MateTable mates(welded.mesh);
    for (const CornerIndex h : raw.corners()) {
      const EdgeIndex edge = edge_of(h);
      const EdgeIndex mate = mates.next(edge);
      const bool has_two_faces =
          raw.is_border(edge) ? mate != edge && raw.is_border(mate) && mates.next(mate) == edge
                              : mate == edge;
      has_crack_ = has_crack_ || (has_two_faces && is_open_[welded.to_source[h.value].value]);
    }
  }

  void inspect_faces(const Joined& welded) {
    const MateTable mates(welded.mesh, MateTable::Scope::borders);
    const auto across = [&](CornerIndex corner) {
      const CornerIndex own = welded.from_source[corner.value];
      const CornerIndex other = own ? mates.across(own) : own;
      return other ? welded.to_source[other.value] : other;
    };
    const FaceInspector inspector(mesh_, across);
    for (const FaceIndex face : raw_.faces()) {
      const FaceShape shape = inspector.shape_of(face);
      note(Defect::degenerate_faces, face, shape.is_degenerate);
      if (shape.is_degenerate) {
        has_flat_face_ = has_flat_face_ || !inspector.welds_away(face, welded.from_source);
        continue;
      }
      note(Defect::tiny_faces, face,
           !is_spread_out_ && shape.size < kTinyFaceSize * box_.diagonal());
      note(Defect::opposed_normals, face, inspector.has_opposed_normal(face, shape.normal));
      note(Defect::bad_tangents, face, inspector.has_bad_tangent(face));
      const std::array<bool, 2> wraps = {inspector.straddles(face, 0),
                                         inspector.straddles(face, 1)};
      note(Defect::wrapped_faces, face, wraps[0] || wraps[1]);
      wraps_ = {wraps_[0] || wraps[0], wraps_[1] || wraps[1]};
    }
  }

  absl::Status inspect_solid(const Joined& surface, const Context& context) {
    ARRIS_ASSIGN(const std::vector<FaceIndex> crossing, crossing_faces(mesh_, context));
    for (const FaceIndex face : crossing) {
      note(Defect::crossing_faces, face);
    }
    for (const FaceIndex face : inside_out_parts(surface.mesh)) {
      note(Defect::inside_out_parts,
           raw_.face(surface.to_source[surface.mesh.raw().half_edge(face).value]));
    }
    return absl::OkStatus();
  }

  absl::Status inspect_uvs(std::uint32_t set, const Context& context) {
    for (const FaceIndex face : flipped_uv_faces(mesh_, set)) {
      note(Defect::flipped_uvs, face);
    }
    ARRIS_ASSIGN(const std::vector<FaceIndex> overlapping,
                 overlapping_uv_faces(mesh_, set, context));
    for (const FaceIndex face : overlapping) {
      note(Defect::overlapping_uvs, face);
    }
    return absl::OkStatus();
  }

  [[nodiscard]] std::string_view step_for(Defect defect) const {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 3> kExactWelds = {
        {{"weld", "weld:distance=0"},
         {"weld fill-holes", "weld:distance=0 fill-holes"},
         {"weld orient", "weld:distance=0 orient"}}};
    const std::string_view step = usual_step_for(defect);
    for (const auto& [usual, exact] : kExactWelds) {
      if (is_spread_out_ && step == usual) {
        return exact;
      }
    }
    return step;
  }

  [[nodiscard]] std::string_view usual_step_for(Defect defect) const {
    if (defect == Defect::wrapped_faces && wraps_[1]) {
      return wraps_[0] ? "split-seams:wrap=uv" : "split-seams:wrap=v";
    }
    if (defect == Defect::open_edges && (has_crack_ || has_joined_)) {
      return has_crack_ ? "weld" : "weld fill-holes";
    }
    if (defect == Defect::misoriented_edges && has_joined_) {
      return "weld orient";
    }
    return defect == Defect::degenerate_faces && has_flat_face_ ? "remesh:edge=2%"
                                                                : describe(defect).step;
  }

  /// Sheets that only the joining of equal positions brought together are already apart.
  [[nodiscard]] bool is_fault(Defect defect) const {
    switch (defect) {
      case Defect::coincident_points:
        return has_crack_;
      case Defect::open_edges:
        return options_.closed;
      case Defect::non_manifold_edges:
        return !has_joined_ || topology(mesh_).non_manifold_edges > 0;
      case Defect::pinched_points:
        return !has_joined_ || !pinched_points(mesh_).empty();
      default:
        return true;
    }
  }

  std::vector<Finding> findings() {
    std::vector<Finding> all;
    for (std::size_t kind = 0; kind < found_.size(); ++kind) {
      auto& [element, indices] = found_[kind];
      if (indices.empty()) {
        continue;
      }
      const auto defect = static_cast<Defect>(kind);
      Finding& finding =
          all.emplace_back(Finding{defect, indices.size(), {}, is_fault(defect), step_for(defect)});
      std::ranges::sort(indices);
      indices.resize(std::min(indices.size(), options_.max_locations));
      for (const std::uint32_t index : indices) {
        finding.locations.push_back({element, index,
                                     element == Element::point ? center_of(raw_, PointIndex{index})
                                     : element == Element::edge
                                         ? center_of(raw_, EdgeIndex{index})
                                         : center_of(raw_, FaceIndex{index})});
      }
    }
    return all;
  }

  const Mesh& mesh_;
  RawMesh raw_;
  const DefectOptions& options_;
  Bounds box_;
  std::array<std::pair<Element, std::vector<std::uint32_t>>, kTexts.size()> found_{};
  std::vector<bool> is_open_;
  bool has_joined_ = false;
  bool has_crack_ = false;
  bool is_spread_out_ = false;
  /// A degenerate face whose corners lie apart, on one line.
  bool has_flat_face_ = false;
  std::array<bool, 2> wraps_{};
};

}  // namespace
}  // namespace view

DefectText describe(Defect defect) { return view::kTexts.at(static_cast<std::size_t>(defect)); }

absl::StatusOr<std::vector<Finding>> find_defects(const Mesh& mesh, const DefectOptions& options,
                                                  const Context& context) {
  for (const PointIndex point : mesh.raw().points()) {
    if (!(length(mesh.raw().position(point)) < 1e150)) {
      return absl::InvalidArgumentError("cannot check " + to_string(Element::point, point.value) +
                                        ": its position is not finite, or is past 1e150");
    }
  }
  return view::Inspection(mesh, options).run(context);
}

}  // namespace arris
