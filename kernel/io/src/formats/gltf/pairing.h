#pragma once

#include <cstddef>
#include <span>
#include <vector>

#include "formats/gltf/document.h"

namespace arris::io::gltf {

/// Which of a document's items are which of an asset's, now that users may have removed, moved,
/// replaced and added some.
struct Pairs {
  /// By position in the asset. New items are numbered on from the document's last.
  std::vector<std::size_t> number_of;
  /// By number in the document; `kNone` for one that has been removed.
  std::vector<std::size_t> position_of;

  [[nodiscard]] bool is_new(std::size_t position) const {
    return number_of[position] >= position_of.size();
  }
  /// By number.
  [[nodiscard]] std::vector<bool> removed() const;
};

struct Pairing {
  Pairing(const Asset& asset, const Document& document);

  Pairs meshes;
  Pairs materials;
  /// The asset's textures are the document's images.
  Pairs images;
};

/// For each of the document's placements, the instance that it has become, or `kNone`.
std::vector<std::size_t> match_instances(std::span<const Instance> instances,
                                         const Document& document, const Pairs& meshes);

}  // namespace arris::io::gltf
