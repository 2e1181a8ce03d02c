#include <absl/container/flat_hash_map.h>
#include <arris/equal_positions.h>
#include <arris/measure.h>
#include <arris/operators/weld.h>

#include <algorithm>
#include <bit>
#include <vector>

#include "repair/weld_targets.h"

namespace arris {
namespace {

absl::Status check_distance(Length distance) {
  return distance.value() >= 0 && std::isfinite(distance.value())
             ? absl::OkStatus()
             : absl::InvalidArgumentError("the weld distance must be a finite number, 0 or more");
}

double resolve(Length distance, std::span<const Vec3> positions) {
  Bounds box;
  if (distance.is_percent()) {
    std::ranges::for_each(positions, [&](Vec3 position) { box.add(position); });
  }
  return distance.resolve(box.diagonal());
}

/// Describes how a point moves when its mesh is posed or morphed.
class Motion {
 public:
  explicit Motion(const AttributeTable& table) {
    for (const AttributeColumn& column : table.columns()) {
      if (column.rules().interpolation == Interpolation::joints) {
        joints_.push_back(column.values<Joints>());
      } else if (column.rules().interpolation == Interpolation::weights) {
        weights_.push_back(column.values<Vec4f>());
      } else if (column.rules().meaning == Meaning::offset) {
        offsets_.push_back(&column);
      }
    }
    weights_.resize(std::min(weights_.size(), joints_.size()));
  }

  [[nodiscard]] bool empty() const { return weights_.empty() && offsets_.empty(); }

  /// Equal for points that move alike, in whatever order they list their joints.
  [[nodiscard]] std::vector<double> of(PointIndex p) const {
    std::vector<std::pair<std::uint16_t, float>> influences;
    for (std::size_t set = 0; set < weights_.size(); ++set) {
      const auto weights = std::bit_cast<std::array<float, 4>>(weights_[set][p.value]);
      for (std::size_t i = 0; i < 4; ++i) {
        if (weights[i] > 0) {
          influences.emplace_back(joints_[set][p.value][i], weights[i]);
        }
      }
    }
    std::ranges::sort(influences);
    std::vector<double> numbers;
    for (const auto& [joint, weight] : influences) {
      numbers.insert(numbers.end(), {static_cast<double>(joint), weight});
    }
    for (const AttributeColumn* column : offsets_) {
      const Vec3 offset = offset_of(*column, p.value);
      numbers.insert(numbers.end(), {offset.x, offset.y, offset.z});
    }
    return numbers;
  }

 private:
  static Vec3 offset_of(const AttributeColumn& column, std::uint32_t row) {
    if (column.type() == ValueType::vec3) {
      return column.values<Vec3>()[row];
    }
    return Vec3::from(column.type() == ValueType::vec3f ? column.values<Vec3f>()[row]
                                                        : column.values<Vec4f>()[row].xyz());
  }

  std::vector<std::span<const Joints>> joints_;
  std::vector<std::span<const Vec4f>> weights_;
  std::vector<const AttributeColumn*> offsets_;
};

Array<std::uint32_t> motion_classes(const Mesh& mesh) {
  const Motion motion(mesh.attributes<Point>());
  Array<std::uint32_t> classes;
  if (!motion.empty()) {
    absl::flat_hash_map<std::vector<double>, std::uint32_t> numbers;
    for (const PointIndex p : mesh.raw().points()) {
      classes.push_back(numbers.try_emplace(motion.of(p), p.value).first->second);
    }
  }
  return classes;
}

template <class T>
void spread_to_corners(Mesh& mesh, const AttributeKey<Corner, T>& key, std::span<const T> values,
                       std::span<const std::uint32_t> indices, const BufferMap& map) {
  if (values.empty()) {
    return;
  }
  const auto column = mesh.raw_values(mesh.add_attribute(key));
  for (std::size_t i = 0; i < map.corners.size(); ++i) {
    if (map.corners[i]) {
      column[map.corners[i]] = values[indices.empty() ? i : indices[i]];
    }
  }
}

}  // namespace

absl::StatusOr<WeldReport> weld(Mesh& mesh, const WeldOptions& options, const Context& context) {
  ARRIS_TRY(check_distance(options.distance));
  const RawMesh raw = mesh.raw();
  const std::vector<PointIndex> points = snapshot(raw.points());
  Array<Vec3> positions(points.size());
  std::ranges::transform(points, positions.begin(), [&](PointIndex p) { return raw.position(p); });
  ARRIS_TRY(validate(BufferView{.positions = positions, .points_only = true}));
  ARRIS_ASSIGN(const detail::WeldTargets targets,
               detail::weld_targets(positions, resolve(options.distance, positions),
                                    motion_classes(mesh), context));
  ARRIS_TRY(context.checkpoint(0.5));

  IndexedArray<PointIndex, PointIndex> into(raw.point_slots(), PointIndex{});
  for (std::size_t i = 0; i < points.size(); ++i) {
    into[points[i]] = points[targets.into[i]];
  }
  WeldReport report;
  ARRIS_ASSIGN(report.remap, merge_points(mesh, into, context));
  report.add("points_merged", points.size() - mesh.point_count());
  report.add("points_kept_apart", targets.kept_apart);
  report.add("faces_dropped", report.remap.dropped_faces());
  return report;
}

absl::StatusOr<Mesh> weld_buffers(const BufferView& buffers, const WeldOptions& options,
                                  const Context& context) {
  ARRIS_TRY(check_distance(options.distance));
  ARRIS_TRY(validate(buffers));
  Array<std::uint32_t> numbers;
  Array<Vec3> kept;
  if (options.distance.value() == 0 && buffers.positions.empty()) {
    numbers = first_equal_positions(buffers.float_positions);
    kept = keep_first_positions(buffers.float_positions, numbers);
  } else {
    Array<Vec3> widened(buffers.float_positions.size());
    std::ranges::transform(buffers.float_positions, widened.begin(), Vec3::from<Vec3f>);
    const std::span<const Vec3> positions = widened.empty() ? buffers.positions : widened;
    ARRIS_ASSIGN(
        detail::WeldTargets targets,
        detail::weld_targets(positions, resolve(options.distance, positions), {}, context));
    numbers = std::move(targets.into);
    kept = keep_first_positions(positions, numbers);
  }
  ARRIS_TRY(context.checkpoint(0.5));

  Array<std::uint32_t> indices(buffers.indices.size());
  std::ranges::transform(buffers.indices, indices.begin(),
                         [&](std::uint32_t i) { return numbers[i]; });
  const bool is_soup = indices.empty() && !buffers.points_only;
  const bool has_values = !(buffers.uvs.empty() && buffers.normals.empty() &&
                            buffers.tangents.empty() && buffers.colors.empty());
  BufferMap map;
  ARRIS_ASSIGN(Mesh mesh, from_buffers({.positions = kept,
                                        .indices = is_soup ? numbers : indices,
                                        .face_sizes = buffers.face_sizes,
                                        .points_only = buffers.points_only},
                                       has_values ? &map : nullptr, context));
  spread_to_corners(mesh, attributes::kUv, buffers.uvs, buffers.indices, map);
  spread_to_corners(mesh, attributes::kNormal, buffers.normals, buffers.indices, map);
  spread_to_corners(mesh, attributes::kTangent, buffers.tangents, buffers.indices, map);
  spread_to_corners(mesh, attributes::kColor, buffers.colors, buffers.indices, map);
  return mesh;
}

}  // namespace arris
