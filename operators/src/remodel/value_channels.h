#pragma once

#include <arris/transform.h>

#include <span>
#include <vector>

#include "remodel/triangle_table.h"

namespace arris::remodel {

/// The values that a collapse should not disturb, as numbers in units of length, so that harm to
/// them can be weighed against a change of shape. They are UVs, colours and normals, and a few
/// mixes of the ways that a point moves, by its skin and by morphs.
class ValueChannels {
 public:
  /// `normal_length` is what turning a normal by one radian counts as. Each pose has a matrix for
  /// every joint.
  ValueChannels(const Mesh& mesh, double area, double normal_length,
                std::span<const std::vector<Transform>> poses);

  [[nodiscard]] std::size_t size() const { return size_; }
  /// Flat faces are shaded anew, so their normals do not count.
  void read(PointIndex point, CornerIndex corner, bool is_faceted, float* values) const;

 private:
  struct CornerChannel {
    const std::byte* rows;
    std::size_t stride;
    std::size_t count;
    float scale;
    bool is_normal;
  };
  /// Each of the motion's channels is a random mix of all the moves, which keeps their lengths on
  /// average (Johnson and Lindenstrauss, 1984).
  static constexpr std::size_t kMixes = 2;
  using Mixes = std::array<Transform, kMixes>;

  void add_skin(const Mesh& mesh, double size, std::span<const std::vector<Transform>> poses);

  RawMesh raw_;
  std::size_t size_ = 0;
  std::vector<CornerChannel> on_corners_;
  std::vector<std::pair<std::span<const Vec3f>, Mixes>> morphs_;
  std::span<const Joints> joints_;
  std::span<const Vec4f> weights_;
  /// Per joint, from a position relative to `center_`.
  std::vector<Mixes> moves_;
  Vec3 center_;
};

}  // namespace arris::remodel
