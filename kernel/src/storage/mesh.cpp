#include <arris/mesh.h>

#include <algorithm>

#include "edits/surgeon.h"

namespace arris {

Mesh::Mesh() noexcept = default;
Mesh::Mesh(const Mesh& other) = default;
Mesh::Mesh(Mesh&& other) noexcept { *this = std::move(other); }
Mesh::~Mesh() = default;

Mesh& Mesh::operator=(const Mesh& other) {
  if (this != &other) {
    *this = Mesh(other);
  }
  return *this;
}

Mesh& Mesh::operator=(Mesh&& other) noexcept {
  if (this != &other) {
    // Walks over either mesh must see a revision that neither has had.
    const std::uint64_t revision = std::max(data_.revision, other.data_.revision) + 1;
    data_ = std::exchange(other.data_, {});
    data_.revision = other.data_.revision = revision;
  }
  return *this;
}

std::size_t Mesh::memory_bytes() const {
  std::size_t total = data_.arrival.size() * sizeof(std::uint32_t);
  for (const Element kind : detail::kArenaKinds) {
    total += detail::arena_of(data_, kind).bytes();
    detail::for_each_array(data_, kind, [&](const auto& array, std::size_t /*per_slot*/) {
      total += array.size() * sizeof(array.front());
    });
  }
  for (const AttributeTable& table : data_.tables) {
    total += detail::TableAccess::bytes(table);
  }
  return total;
}

void Mesh::reserve(std::size_t triangles) {
  for (const Element kind : kAllElements) {
    const bool is_place = kind == Element::point || kind == Element::vertex;
    const std::size_t halves = kind == Element::face ? 2 : (is_place ? 1 : 3);
    const std::size_t slots = std::min(triangles, kMaxElements) * halves / 2;
    detail::arena_of(data_, kind).reserve(slots);
    detail::for_each_array(
        data_, kind, [&](auto& array, std::size_t per_slot) { array.reserve(per_slot * slots); });
    detail::TableAccess::reserve(data_.table(kind), detail::rows_per_slot(kind) * slots);
  }
}

namespace {

/// It takes no branch, so it vectorises. Only the null index has the top bit.
std::uint32_t count_nulls(std::span<const FaceIndex> faces) {
  std::uint32_t count = 0;
  ARRIS_UNROLL(4)
  for (const FaceIndex& face : faces) {
    count += face.value >> 31U;
  }
  return count;
}

}  // namespace

bool RawMesh::has_polygons() const {
  const std::span faces(data_->face.data(), half_edge_slots());
  std::size_t corners = faces.size() - count_nulls(faces);
  for (std::uint32_t e = 0, free = edge_slots() - data_->edges.size(); free > 0; ++e) {
    if (!is_live(EdgeIndex{e})) {
      corners -= 2 - count_nulls(faces.subspan(2 * std::size_t{e}, 2));
      --free;
    }
  }
  return corners != std::size_t{3} * data_->faces.size();
}

std::vector<HalfEdgeIndex> RawMesh::borders() const {
  constexpr std::uint32_t kRun = 256;
  const std::span faces(data_->face.data(), half_edge_slots());
  std::vector<HalfEdgeIndex> found;
  for (std::uint32_t begin = 0; begin < faces.size(); begin += kRun) {
    std::size_t size = found.size();
    found.resize(size +
                 count_nulls(faces.subspan(begin, std::min(half_edge_slots() - begin, kRun))));
    for (HalfEdgeIndex h{begin}; size < found.size(); ++h.value) {
      found[size] = h;
      size += faces[h.value].value >> 31U;
    }
  }
  if (data_->edges.size() < edge_slots()) {
    std::erase_if(found, [&](HalfEdgeIndex h) { return !is_live(h); });
  }
  return found;
}

std::size_t Mesh::degree(Face f) const { return std::ranges::distance(raw().corners(index(f))); }

std::size_t Mesh::degree(Vertex v) const { return std::ranges::distance(raw().outgoing(index(v))); }

}  // namespace arris
