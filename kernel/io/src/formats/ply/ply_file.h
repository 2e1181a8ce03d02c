#pragma once

#include <arris/array.h>

#include <bit>
#include <cstddef>
#include <cstdint>
#include <initializer_list>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "files/input_files.h"
#include "formats/binary.h"
#include "formats/format.h"
#include "formats/ply/ply_types.h"
#include "text/text_scanner.h"

namespace arris::io {

struct PlyProperty {
  enum class Check : std::uint8_t {
    none,
    /// NaN unless it fits a `float`.
    narrow,
    /// Kept in double precision if it comes as text.
    coordinate,
    /// A list of at most `kMaxCornersPerFace` positions.
    face,
    /// A list of positions and -1.
    strip,
  };

  std::string name;
  PlyType type = PlyType::float32;
  /// Set for a list.
  std::optional<PlyType> length_type = {};
  /// What the body's values must satisfy. Only the parser can name the line of one that does not.
  Check check = Check::none;
  /// Whether the mesh has taken it.
  bool is_used = false;

  /// Every value in turn, in `type` and the machine's byte order.
  Array<char> bytes = {};
  /// For a list, each row's length.
  Array<std::uint32_t> lengths = {};

  [[nodiscard]] double operator[](std::size_t n) const {
    return visit(type, [&]<class T>(T /*zero*/) {
      return static_cast<double>(load<T>(bytes.data() + n * sizeof(T), std::endian::native));
    });
  }
};

struct PlyElement {
  std::string name;
  std::size_t count = 0;
  std::vector<PlyProperty> properties = {};

  /// Marks the first unused property that has one of these names, in any case, as used. Null if
  /// there is none.
  PlyProperty* claim(std::initializer_list<std::string_view> names, bool is_list,
                     PlyProperty::Check check);
};

/// The tables of a PLY file, with no meaning given to them. Failures throw `BadInput`.
class PlyFile {
 public:
  /// Reads the header, and checks its counts against the size of the file.
  explicit PlyFile(const Source& source);

  /// Null if there is none.
  PlyElement* find(std::string_view name);
  /// Fills every property. Lists of positions must stay below `position_count`.
  absl::Status read_body(std::size_t position_count);
  /// Fails for a vertex that a face uses, though it is not finite.
  [[noreturn]] void refuse_position(std::size_t row);

  std::vector<PlyElement> elements;
  /// From "comment TextureFile" lines.
  std::vector<std::string> texture_files;

 private:
  void read_header_line();
  void read_format();
  void read_property();
  PlyType read_type();
  void check_counts() const;

  void read_row(PlyElement& element);
  void read_list(PlyProperty& property);
  double read_value(PlyType type);
  void keep(PlyProperty& property, double value);
  [[noreturn]] void fail(const std::string& cause) const;

  const Source& source_;
  FileBytes decoded_;
  TextScanner text_;
  bool has_format_ = false;
  /// Empty for text.
  std::optional<std::endian> byte_order_;
  std::size_t position_count_ = 0;
  // Where the body is being read, for messages.
  const PlyElement* element_ = nullptr;
  std::size_t row_ = 0;
  std::map<std::size_t, std::size_t> unplaced_offsets_;
};

}  // namespace arris::io
