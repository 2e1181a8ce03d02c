#include "repair/motion.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace arris::detail {
namespace {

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

bool differ_by_rounding(const std::vector<double>& a, const std::vector<double>& b) {
  double largest = 0;
  double apart = 0;
  for (std::size_t i = 0; i < std::min(a.size(), b.size()); ++i) {
    largest = std::max(largest, std::abs(a[i]));
    apart = std::max(apart, std::abs(a[i] - b[i]));
  }
  return a.size() == b.size() && apart <= 1e-6 * largest;
}

}  // namespace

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

bool forgive_rounding(const Mesh& mesh, std::span<const std::uint32_t> clusters,
                      std::span<std::uint32_t> classes) {
  // It bounds the time in a cluster whose points all move differently.
  constexpr std::size_t kMostCompared = 8;
  const Motion motion(mesh.attributes<Point>());
  absl::flat_hash_map<std::uint32_t, std::vector<std::uint32_t>> seen;
  bool changed = false;
  for (std::size_t i = 0; i < classes.size(); ++i) {
    if (classes[i] == classes[clusters[i]]) {
      continue;
    }
    // A class is numbered by a point that has it.
    std::vector<std::uint32_t>& others =
        seen.try_emplace(clusters[i], 1, classes[clusters[i]]).first->second;
    const std::vector<double> own = motion.of({classes[i]});
    const auto like = std::ranges::find_if(
        others, [&](std::uint32_t other) { return differ_by_rounding(own, motion.of({other})); });
    if (like != others.end()) {
      changed = std::exchange(classes[i], *like) != *like || changed;
    } else if (others.size() < kMostCompared) {
      others.push_back(classes[i]);
    }
  }
  return changed;
}

bool move_alike(const Mesh& mesh, PointIndex a, PointIndex b) {
  const Motion motion(mesh.attributes<Point>());
  return motion.empty() || differ_by_rounding(motion.of(a), motion.of(b));
}

}  // namespace arris::detail
