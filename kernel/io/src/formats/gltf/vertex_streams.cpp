#include "formats/gltf/vertex_streams.h"

#include <arris/parallel.h>

#include <cstring>

namespace arris::io::gltf {
namespace {

Values positions_from(RawMesh raw, Vec3 origin, std::span<const FileVertex> vertices) {
  Values values{3, Array<float>(3 * vertices.size())};
  for (std::size_t n = 0; n < vertices.size(); ++n) {
    const PointIndex point = vertices[n].point;
    const Vec3f p = point ? Vec3f::from(raw.position(point) - origin) : Vec3f{};
    std::memcpy(&values.numbers[3 * n], &p, sizeof(p));
  }
  return values;
}

}  // namespace

void for_each_accessor(std::size_t count, std::size_t vertices, const Context& context,
                       const std::function<void(std::size_t)>& work) {
  parallel_for(
      vertices < kDefaultBlockSize ? Context{.threads = 1} : context, count,
      [&](std::size_t n, std::size_t /*end*/) { work(n); }, 1);
}

VertexStreams::VertexStreams(const VertexColumns& chosen, const VertexLayout& old, Draft& draft)
    : draft_(draft) {
  const auto add = [&](const Semantic& semantic) {
    const auto found = old.find(semantic);
    streams_.push_back({semantic, chosen.at(semantic),
                        found != old.end() ? std::optional(found->second) : std::nullopt});
  };
  for (const auto& [semantic, source] : chosen) {
    if (semantic.role != Role::joints && semantic.role != Role::weights) {
      add(semantic);
    }
  }
  for (std::size_t set = 0; chosen.contains(semantic_for(Role::joints, set)); ++set) {
    add(semantic_for(Role::joints, set));
    add(semantic_for(Role::weights, set));
  }
}

void VertexStreams::gather(RawMesh raw, Vec3 origin, std::span<const FileVertex> vertices) {
  for_each_accessor(size(), vertices.size(), draft_.target.context, [&](std::size_t n) {
    auto& [semantic, source, replaced, values, elements] = streams_[n];
    values = semantic == semantic_for(Role::position)
                 ? positions_from(raw, origin, vertices)
                 : gltf::gather(semantic, vertices[0].point ? source : VertexColumn{}, vertices);
    conform(semantic, values);
  });
  std::vector<Values*> joints;
  std::vector<Values*> weights;
  std::erase_if(streams_, [](const Stream& stream) { return stream.values.components == 0; });
  for (Stream& stream : streams_) {
    note_losses(stream.values, stream.source, draft_.target.losses);
    if (const Role role = stream.semantic.role; role == Role::joints || role == Role::weights) {
      (role == Role::joints ? joints : weights).push_back(&stream.values);
    }
  }
  conform_skin(joints, weights, draft_.target.context);
}

void VertexStreams::encode(std::size_t number, const UvDecoders& decoders) {
  Stream& stream = streams_[number];
  const Accessor* old = stream.replaced ? &draft_.document.accessors[*stream.replaced] : nullptr;
  if (const auto decoder = decoders.find(stream.semantic.set);
      stream.semantic.role == Role::uv && decoder != decoders.end()) {
    undo_decoding(stream.semantic, decoder->second, old, stream.values);
  }
  stream.elements = gltf::encode(stream.semantic, std::move(stream.values), old);
}

VertexLayout VertexStreams::store() {
  VertexLayout accessors;
  for (Stream& stream : streams_) {
    accessors[stream.semantic] =
        draft_.storage.add_accessor(std::move(stream.elements), stream.replaced);
  }
  return accessors;
}

}  // namespace arris::io::gltf
