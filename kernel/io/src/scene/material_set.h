#pragma once

#include <arris/image.h>
#include <arris/io/asset.h>

#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <tuple>
#include <vector>

namespace arris::io {

/// An asset's materials while they are being fitted to a format, and the textures made for that.
class MaterialSet {
 public:
  using Maybe = std::optional<std::size_t>;
  /// One pixel, from those of two images at the same place. An absent image is white.
  using Recipe = std::function<Vec4f(Vec4f, Vec4f)>;

  explicit MaterialSet(const Asset& asset) : materials(asset.materials), own_(&asset.textures) {}

  /// Those that were made come after the asset's own.
  [[nodiscard]] const Texture& texture(std::size_t position) const {
    return position < own_->size() ? (*own_)[position] : made_[position - own_->size()];
  }
  /// Adds a PNG of 1, 3 or 4 channels, made from one or two textures; nothing if one cannot be
  /// decoded. `purpose` ends its name, and must differ wherever the recipe does.
  Maybe make(Maybe first, Maybe second, std::size_t channels, const std::string& purpose,
             const Recipe& recipe);

  std::vector<Material> materials;

 private:
  const std::vector<Texture>* own_;
  std::vector<Texture> made_;
  std::map<std::tuple<Maybe, Maybe, std::string>, Maybe> known_;
};

}  // namespace arris::io
