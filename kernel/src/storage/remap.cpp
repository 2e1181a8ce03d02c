#include <arris/remap.h>

#include "edits/surgeon.h"
#include "storage/remap_data.h"

namespace arris {
namespace {

using detail::kGone;
using detail::MeshData;
using detail::Surgeon;
using detail::TableAccess;

template <Element Kind>
Array<std::uint32_t> number_live(const MeshData& data) {
  Array<std::uint32_t> moves(data.slots<Kind>());
  for (std::uint32_t slot = 0, count = 0; slot < moves.size(); ++slot) {
    moves[slot] = data.is_live<Kind>(slot) ? count++ : kGone;
  }
  return moves;
}

}  // namespace

template <Element Kind>
Handle<Kind> Remap::operator()(Handle<Kind> before) const {
  const std::uint32_t slot = before.index().value;
  if (!data_ || !data_->before.is_live<Kind>(slot) || data_->before.handle<Kind>(slot) != before) {
    detail::throw_stale(Kind, slot);
  }
  const std::uint32_t moved = data_->move_of(Kind, slot);
  if (moved == kGone) {
    return {};
  }
  if constexpr (Kind == Element::corner) {
    const FaceIndex face{data_->move_of(Element::face, data_->before.face[{slot}].value)};
    return {{moved}, detail::corner_generation(data_->generation, data_->generation, face)};
  }
  return {{moved}, data_->generation};
}

template ARRIS_API Point Remap::operator()(Point) const;
template ARRIS_API Vertex Remap::operator()(Vertex) const;
template ARRIS_API Edge Remap::operator()(Edge) const;
template ARRIS_API HalfEdge Remap::operator()(HalfEdge) const;
template ARRIS_API Face Remap::operator()(Face) const;
template ARRIS_API Corner Remap::operator()(Corner) const;

std::uint32_t detail::RemapData::move_of(Element kind, std::uint32_t slot) const {
  const Array<std::uint32_t>& own = moves[static_cast<std::size_t>(kind)];
  const Array<std::uint32_t>& sides = moves[static_cast<std::size_t>(Element::half_edge)];
  if (kind == Element::edge && own.empty()) {
    const HalfEdgeIndex side{std::min(sides[2 * std::size_t{slot}], sides[(2 * slot) + 1])};
    return side ? edge_of(side).value : kGone;
  }
  if (kind == Element::half_edge && !before.face[{slot}]) {
    const HalfEdgeIndex inside{sides[twin({slot}).value]};
    return inside ? twin(inside).value : kGone;
  }
  return (own.empty() ? sides : own)[slot];
}

std::size_t Remap::dropped_faces() const { return data_ ? data_->dropped_faces : 0; }

Array<std::uint32_t> detail::invert(const Array<std::uint32_t>& moves, std::size_t rows) {
  Array<std::uint32_t> sources(rows, kGone);
  for (auto slot = static_cast<std::uint32_t>(moves.size()); slot-- > 0;) {
    if (moves[slot] != kGone) {
      sources[moves[slot]] = slot;
    }
  }
  return sources;
}

Remap detail::install(Mesh& mesh, Mesh result, RemapData remap) {
  MeshData& from = Surgeon(mesh).data;
  auto shared = std::make_shared<RemapData>(std::move(remap));
  for (const Element kind : kArenaKinds) {
    arena_of(shared->before, kind) = std::move(arena_of(from, kind));
  }
  shared->before.face = std::move(from.face);
  shared->before.arrival = std::move(from.arrival);
  mesh = std::move(result);
  return Remap(std::move(shared));
}

Remap compact(Mesh& mesh) {
  const MeshData& from = Surgeon::read(mesh);
  detail::RemapData remap;
  remap.moves = {number_live<Element::point>(from), number_live<Element::vertex>(from),
                 number_live<Element::edge>(from),  number_live<Element::half_edge>(from),
                 number_live<Element::face>(from),  number_live<Element::half_edge>(from)};
  Mesh result;
  Surgeon surgeon(result);
  remap.generation = surgeon.data.clock.now();
  for (const Element kind : detail::kArenaKinds) {
    surgeon.fill(kind, detail::arena_of(from, kind).size());
  }
  for (const Element kind : kAllElements) {
    const std::size_t rows = detail::rows_per_slot(kind) * detail::arena_of(from, kind).size();
    surgeon.table(kind) =
        TableAccess::gather(from.table(kind), detail::invert(remap.moves_of(kind), rows));
  }
  const auto moved = [&]<class T>(T value) {
    if constexpr (!std::is_same_v<T, Vec3>) {
      return value ? T{remap.moves_of(T::kElement)[value.value]} : value;
    } else {
      return value;
    }
  };
  const auto move_array = [&]<class I, class T>(IndexedArray<I, T> MeshData::* array) {
    const Array<std::uint32_t>& moves = remap.moves_of(I::kElement);
    for (I slot{0}; slot.value < moves.size(); ++slot.value) {
      if (moves[slot.value] != kGone) {
        (surgeon.data.*array)[I{moves[slot.value]}] = moved((from.*array)[slot]);
      }
    }
  };
  move_array(&MeshData::position);
  move_array(&MeshData::point_vertex);
  move_array(&MeshData::vertex_point);
  move_array(&MeshData::sibling);
  move_array(&MeshData::vertex_half_edge);
  move_array(&MeshData::face_half_edge);
  move_array(&MeshData::next);
  move_array(&MeshData::origin);
  move_array(&MeshData::face);
  surgeon.data.matching_vertices = 0;
  surgeon.extend_matching_vertices(0);
  return detail::install(mesh, std::move(result), std::move(remap));
}

}  // namespace arris
