#pragma once

#include <arris/image.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <array>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

namespace arris::detail {

/// What is known of a weight over a face.
enum class Extent : std::uint8_t {
  some,  ///< It may be above 0 somewhere.
  all,   ///< It is surely 1 throughout.
};

/// Turns values into weights. With equal ends, it is a threshold.
struct MaskRange {
  std::array<double, 2> ends;

  [[nodiscard]] float weight_of(double value) const;
};

/// Reads one number from an attribute. Valid until the next edit of the mesh.
class AttributeMask {
 public:
  /// Fails with `kNotFound` if the mesh lacks it, and otherwise if it holds no such number.
  static absl::StatusOr<AttributeMask> find(const Mesh& mesh, const std::string& name);

  [[nodiscard]] double at(RawMesh raw, PointIndex point, CornerIndex corner) const;

 private:
  const AttributeColumn* column_ = nullptr;
  Element element_ = Element::point;
  std::size_t component_ = 0;
};

/// A painted weight.
class ImageMask {
 public:
  ImageMask(std::shared_ptr<const Image> image, MaskRange range, bool clamps);

  [[nodiscard]] float at(Vec2f uv) const;
  /// Of the texels that a look-up within a box of UVs would blend.
  [[nodiscard]] bool reaches(Extent extent, Vec2f low, Vec2f high) const;

 private:
  std::shared_ptr<const Image> image_;
  MaskRange range_;
  bool clamps_;
  /// Along each row, the running counts of texels above 0, and of those below 1.
  std::array<std::vector<std::uint32_t>, 2> counts_;
};

}  // namespace arris::detail
