#pragma once

#include <arris/mesh.h>

#include <string_view>
#include <vector>

namespace arris::detail {

/// The live faces whose byte is 0. It skips quickly over the others.
template <class Flags>
std::vector<FaceIndex> unflagged_faces(RawMesh raw, const Flags& flags) {
  static_assert(sizeof(*flags.data()) == 1);
  const std::string_view bytes(reinterpret_cast<const char*>(flags.data()), flags.size());
  std::vector<FaceIndex> faces;
  for (std::size_t at = bytes.find('\0'); at < bytes.size(); at = bytes.find('\0', at + 1)) {
    if (const FaceIndex face{static_cast<std::uint32_t>(at)}; raw.is_live(face)) {
      faces.push_back(face);
    }
  }
  return faces;
}

}  // namespace arris::detail
