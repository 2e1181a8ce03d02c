#include "rows.h"

#include <algorithm>
#include <cstring>

#include "failure.h"

namespace arris::python {

std::vector<std::uint32_t> slots_by_row(const Mesh& mesh, Element kind) {
  const RawMesh raw = mesh.raw();
  std::vector<std::uint32_t> slots;
  const auto add = [&](const auto& walk) {
    for (const auto index : walk) {
      slots.push_back(index.value);
    }
  };
  switch (kind) {
    case Element::point:
      add(raw.points());
      break;
    case Element::vertex:
      add(raw.vertices());
      break;
    case Element::edge:
      add(raw.edges());
      break;
    case Element::half_edge:
      add(raw.half_edges());
      break;
    case Element::face:
      add(raw.faces());
      break;
    case Element::corner:
      slots.reserve(raw.half_edge_slots());
      std::ranges::for_each(raw.faces(), [&](FaceIndex face) { add(raw.corners(face)); });
  }
  return slots;
}

std::vector<Row> rows_by_slot(const Mesh& mesh, Element kind) {
  const std::vector<std::uint32_t> slots = slots_by_row(mesh, kind);
  std::vector<Row> rows(slots.empty() ? 0 : std::ranges::max(slots) + 1, -1);
  for (Row row = 0; const std::uint32_t slot : slots) {
    rows[slot] = row++;
  }
  return rows;
}

std::vector<std::byte> bytes_in(const AttributeColumn& column,
                                std::span<const std::uint32_t> slots) {
  return visit(column.type(), [&]<class T>(T /*zero*/) {
    const std::span<const T> values = column.values<T>();
    std::vector<std::byte> bytes(slots.size() * sizeof(T));
    for (std::size_t row = 0; row < slots.size(); ++row) {
      std::memcpy(&bytes[row * sizeof(T)], &values[slots[row]], sizeof(T));
    }
    return bytes;
  });
}

void set_bytes_in(AttributeColumn& column, std::span<const std::uint32_t> slots,
                  std::span<const std::byte> bytes) {
  visit(column.type(), [&]<class T>(T /*zero*/) {
    if (bytes.size() != slots.size() * sizeof(T)) {
      throw Failure(kBadValue, "the attribute '" + column.name() + "' has the wrong length");
    }
    const std::span<T> values = column.values<T>();
    for (std::size_t row = 0; row < slots.size(); ++row) {
      std::memcpy(static_cast<void*>(&values[slots[row]]), &bytes[row * sizeof(T)], sizeof(T));
    }
  });
}

}  // namespace arris::python
