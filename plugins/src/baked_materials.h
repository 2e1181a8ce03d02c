#pragma once

#include <arris/io/asset.h>
#include <arris/material_look.h>
#include <arris/operators/bake.h>

#include <vector>

namespace arris::detail {

/// Gives baked images to an asset's materials.
class BakedMaterials {
 public:
  /// `meshes` has the position in the asset of each mesh that is baked.
  BakedMaterials(Asset& asset, std::vector<std::size_t> meshes);

  /// With colour, the faces get one new material, or one for each kind of alpha, and lose their
  /// vertex colours. Otherwise each of their materials gets the maps, or a copy of it does.
  absl::Status add(const BakedAtlas& atlas, const Context& context);
  /// Removes the materials and textures that were in use, and no longer are. With `keeps_numbers`,
  /// one stays if a face that was not baked would otherwise get another number.
  void remove_replaced(bool keeps_numbers);

 private:
  [[nodiscard]] std::vector<std::size_t> count_uses() const;
  absl::StatusOr<std::vector<Material::Map>> add_textures(const MaterialLook& look,
                                                          const Context& context);

  Asset& asset_;
  std::vector<std::size_t> meshes_;
  /// As they were at first: the faces of each material, and whether a material has each texture.
  std::vector<std::size_t> uses_;
  std::vector<bool> had_user_;
  /// Of the last atlas's textures and merged materials.
  std::string name_;
  bool has_merged_ = false;
};

}  // namespace arris::detail
