#include "formats/gltf/document.h"

#include <atomic>

namespace arris::detail {
namespace {

std::uint64_t next_document_serial() {
  static std::atomic<std::uint64_t> last = 0;
  return ++last;
}

}  // namespace

GltfDocument::GltfDocument() : serial(next_document_serial()) {}

const io::gltf::UvDecoders& GltfDocument::decoders_of(std::size_t material) const {
  static const io::gltf::UvDecoders kNoDecoders;
  const auto found = uv_decoders.find(material);
  return found != uv_decoders.end() ? found->second : kNoDecoders;
}

}  // namespace arris::detail
