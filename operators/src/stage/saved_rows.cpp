#include "stage/saved_rows.h"

#include <cstring>

namespace arris::detail {

SavedRows::SavedRows(const Mesh& mesh, Element kind, std::vector<std::uint32_t> rows)
    : kind_(kind), rows_(std::move(rows)) {
  for (const AttributeColumn& column : mesh.attributes(kind).columns()) {
    visit(column.type(), [&]<class T>(T /*zero*/) {
      columns_.push_back(
          {column.name(), column.type(), std::vector<std::byte>(rows_.size() * sizeof(T))});
      for (std::size_t n = 0; n < rows_.size(); ++n) {
        std::memcpy(columns_.back().bytes.data() + (n * sizeof(T)), column.bytes(rows_[n]).data(),
                    sizeof(T));
      }
    });
  }
}

void SavedRows::restore(Mesh& mesh) const {
  for (const SavedColumn& saved : columns_) {
    if (AttributeColumn* const column = mesh.attributes(kind_).find(saved.name);
        column != nullptr && column->type() == saved.type) {
      visit(saved.type, [&]<class T>(T /*zero*/) {
        const std::span<T> values = column->values<T>();
        for (std::size_t n = 0; n < rows_.size(); ++n) {
          std::memcpy(static_cast<void*>(&values[rows_[n]]), saved.bytes.data() + (n * sizeof(T)),
                      sizeof(T));
        }
      });
    }
  }
}

void SavedRows::clear_and_restore(Mesh& mesh) const {
  for (const std::uint32_t row : rows_) {
    mesh.attributes(kind_).reset(row);
  }
  restore(mesh);
}

}  // namespace arris::detail
