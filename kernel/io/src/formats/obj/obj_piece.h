#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <exception>
#include <string>
#include <string_view>
#include <vector>

#include "formats/polygons.h"
#include "text/text_scanner.h"

namespace arris::io {

inline constexpr std::uint32_t kNoIndex = 0xFFFF'FFFF;

/// What the statements `v`, `vt`, `vn` and `f` list.
struct ObjLists {
  Polygons polygons;
  Array<Vec2f> uvs;
  Array<Vec3f> normals;
  /// Per position, up to the last one that has a colour.
  Array<Vec4f> colors;
  /// Per corner, up to the last one that has such an index.
  Array<std::uint32_t> uv_indices;
  Array<std::uint32_t> normal_indices;
};

/// Some whole lines of an OBJ file, read with no knowledge of those before them.
struct ObjPiece : ObjLists {
  /// The three lists that a corner points into.
  enum List : std::uint8_t { of_positions, of_uvs, of_normals };

  /// The highest index into a list, which is legal if the list ever gets that long.
  struct Reach {
    std::int64_t index = 0;
    std::size_t offset = 0;
  };
  /// A negative index, which counts back from the end of its list.
  struct Relative {
    List list;
    std::size_t corner;
    std::int64_t index;
    /// How long the piece's own list was.
    std::size_t count;
    std::size_t offset;
  };
  /// Any other statement.
  struct Statement {
    std::string_view word;
    /// The word in lower case.
    std::string keyword;
    std::size_t offset;
    std::size_t faces_before;
    std::string name = {};
    std::uint32_t smoothing_group = 0;
  };

  /// Forgets all, and reads the statements from the scanner's place up to an offset.
  void read(TextScanner text, std::size_t end);

  std::array<Reach, 3> reaches;
  std::vector<Relative> relatives;
  std::vector<Statement> statements;
  /// What stopped the reading, after all of the above.
  std::exception_ptr failure;
};

/// Where pieces may start, and then the text's end.
std::vector<TextScanner> cut_into_pieces(TextScanner text);

}  // namespace arris::io
