#pragma once

#include <arris/mesh.h>

#include <cstddef>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

namespace arris::detail {

/// The values that some elements of one kind have in every column, to put back after an edit that
/// keeps the topology.
class SavedRows {
 public:
  SavedRows(const Mesh& mesh, Element kind, std::vector<std::uint32_t> rows);

  /// A column that has been removed since stays so.
  void restore(Mesh& mesh) const;
  /// The same, and gives those rows the initial values of any new column.
  void clear_and_restore(Mesh& mesh) const;

 private:
  struct SavedColumn {
    std::string name;
    ValueType type;
    std::vector<std::byte> bytes;
  };

  Element kind_;
  std::vector<std::uint32_t> rows_;
  std::vector<SavedColumn> columns_;
};

/// The rows of these faces and unused points, and of every element that no other face touches.
[[nodiscard]] std::vector<SavedRows> save_rows_of_faces(const Mesh& mesh,
                                                        std::span<const FaceIndex> faces,
                                                        std::span<const PointIndex> unused_points);

}  // namespace arris::detail
