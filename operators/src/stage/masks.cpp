#include "stage/masks.h"

#include <algorithm>
#include <bit>
#include <cmath>
#include <type_traits>

#include "map_lookup.h"

namespace arris::detail {
namespace {

template <class T>
constexpr std::size_t components_in() {
  if constexpr (std::is_arithmetic_v<T>) {
    return 1;
  } else if constexpr (std::is_same_v<T, Joints>) {
    return 0;
  } else {
    return sizeof(T) / sizeof(T::x);
  }
}

/// The texels from `low` to `high` along one side of an image, as two runs of which the second may
/// be empty.
std::array<std::size_t, 4> texel_runs(double low, double high, std::size_t count, bool clamps) {
  const auto size = static_cast<double>(count);
  double first = std::floor((low * size) - 0.5);
  double last = std::ceil((high * size) - 0.5);
  if (clamps) {
    first = std::clamp(first, 0.0, size - 1);
    last = std::clamp(last, 0.0, size - 1);
  }
  if (!(last - first < size - 1) || std::abs(first) > 0x1p40) {
    return {0, count, 0, 0};
  }
  const auto begin = static_cast<std::size_t>(first - (size * std::floor(first / size)));
  const std::size_t end = begin + static_cast<std::size_t>(last - first) + 1;
  return {begin, std::min(end, count), 0, std::max(end, count) - count};
}

}  // namespace

float MaskRange::weight_of(double value) const {
  const double share =
      ends[0] == ends[1] ? (value >= ends[0] ? 1 : 0) : (value - ends[0]) / (ends[1] - ends[0]);
  return share > 0 ? static_cast<float>(std::min(share, 1.0)) : 0;
}

absl::StatusOr<AttributeMask> AttributeMask::find(const Mesh& mesh, const std::string& name) {
  const bool may_have_part = name.size() > 2 && name[name.size() - 2] == '.';
  const std::size_t letter =
      may_have_part ? std::string_view("xyzwrgba").find(name.back()) : std::string::npos;
  std::string known;
  for (const Element kind : {Element::corner, Element::point, Element::face, Element::vertex,
                             Element::edge, Element::half_edge}) {
    for (const AttributeColumn& column : mesh.attributes(kind).columns()) {
      const bool is_part =
          letter != std::string::npos && column.name() == name.substr(0, name.size() - 2);
      if (column.name() != name && !is_part) {
        known += column.name().starts_with("arris.")
                     ? ""
                     : (known.empty() ? "; it has " : ", ") + column.name();
        continue;
      }
      const std::size_t size =
          visit(column.type(), []<class T>(T /*zero*/) { return components_in<T>(); });
      if (kind == Element::edge || kind == Element::half_edge || size == 0) {
        return absl::InvalidArgumentError(
            "'" + name + "' cannot be a mask, which is a number on points, corners or faces");
      }
      if (is_part ? letter % 4 >= size : size > 1) {
        return absl::InvalidArgumentError("'" + column.name() + "' has " + std::to_string(size) +
                                          " numbers, and a mask is one; name one, as in " +
                                          column.name() +
                                          (size == 1                            ? ""
                                           : column.name().starts_with("color") ? ".r"
                                                                                : ".x"));
      }
      AttributeMask mask;
      mask.column_ = &column;
      mask.element_ = kind;
      mask.component_ = is_part ? letter % 4 : 0;
      return mask;
    }
  }
  return absl::NotFoundError("no attribute is called '" + name + "'" + known);
}

double AttributeMask::at(RawMesh raw, PointIndex point, CornerIndex corner) const {
  if (element_ != Element::point && !corner) {
    return 0;
  }
  const std::uint32_t row = element_ == Element::point    ? point.value
                            : element_ == Element::corner ? corner.value
                            : element_ == Element::face   ? raw.face(corner).value
                                                          : raw.origin(corner).value;
  return visit(column_->type(), [&]<class T>(T /*zero*/) -> double {
    if constexpr (std::is_arithmetic_v<T>) {
      return column_->values<T>()[row];
    } else if constexpr (std::is_same_v<T, Joints>) {
      return 0;
    } else {
      return std::bit_cast<std::array<decltype(T::x), components_in<T>()>>(
          column_->values<T>()[row])[component_];
    }
  });
}

ImageMask::ImageMask(std::shared_ptr<const Image> image, MaskRange range, bool clamps)
    : image_(std::move(image)), range_(range), clamps_(clamps) {
  for (std::size_t row = 0; row < image_->height; ++row) {
    counts_[0].push_back(0);
    counts_[1].push_back(0);
    for (std::size_t column = 0; column < image_->width; ++column) {
      const Vec4f color = image_->pixel(column, row);
      const float weight = range_.weight_of((double{color.x} + color.y + color.z) / 3);
      counts_[0].push_back(counts_[0].back() + (weight > 0 ? 1 : 0));
      counts_[1].push_back(counts_[1].back() + (weight < 1 ? 1 : 0));
    }
  }
}

float ImageMask::at(Vec2f uv) const {
  const Vec2f place = clamps_ ? image_->clamped(uv) : uv;
  return std::isfinite(uv.x + uv.y) ? range_.weight_of(height_at(*image_, place.x, place.y)) : 0;
}

bool ImageMask::reaches(Extent extent, Vec2f low, Vec2f high) const {
  const auto columns = texel_runs(low.x, high.x, image_->width, clamps_);
  const auto rows = texel_runs(1.0 - high.y, 1.0 - low.y, image_->height, clamps_);
  for (const std::size_t run : {0, 2}) {
    for (std::size_t row = rows[run]; row < rows[run + 1]; ++row) {
      const std::uint32_t* const counts =
          counts_[extent == Extent::some ? 0 : 1].data() + (row * (image_->width + 1));
      if (counts[columns[0]] != counts[columns[1]] || counts[columns[2]] != counts[columns[3]]) {
        return extent == Extent::some;
      }
    }
  }
  return extent == Extent::all;
}

}  // namespace arris::detail
