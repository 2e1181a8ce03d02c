#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "formats/gltf/draft.h"
#include "formats/gltf/vertex_data.h"

namespace arris::io::gltf {

/// Calls `work` with each number below `count`. Each is one thread's work, if the vertices are
/// many.
void for_each_accessor(std::size_t count, std::size_t vertices, const Context& context,
                       const std::function<void(std::size_t)>& work);

/// The attributes of some vertices, on their way into the file. Make the calls in their order.
class VertexStreams {
 public:
  /// `old` has the accessors that these replace.
  VertexStreams(const VertexColumns& chosen, const VertexLayout& old, Draft& draft);

  /// Takes the values from the mesh, and makes them what glTF allows.
  void gather(RawMesh raw, Vec3 origin, std::span<const FileVertex> vertices);
  [[nodiscard]] std::size_t size() const { return streams_.size(); }
  /// Threads may encode different streams.
  void encode(std::size_t number, const UvDecoders& decoders);
  VertexLayout store();

 private:
  struct Stream {
    Semantic semantic;
    VertexColumn source;
    std::optional<std::size_t> replaced;
    Values values = {};
    Elements elements = {};
  };

  Draft& draft_;
  /// Each set's joints and weights come last, side by side.
  std::vector<Stream> streams_;
};

}  // namespace arris::io::gltf
