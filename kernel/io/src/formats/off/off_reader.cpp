#include <algorithm>
#include <array>
#include <cmath>
#include <string>

#include "files/input_files.h"
#include "files/input_limits.h"
#include "formats/binary.h"
#include "formats/off/off.h"
#include "formats/polygons.h"
#include "text/encoding.h"
#include "text/text_scanner.h"
#include "text/words.h"

namespace arris::io {
namespace {

/// How the numbers after the keyword are laid out.
enum class OffLayout : std::uint8_t {
  /// A line for each point and face, as nearly all files have.
  rows,
  /// Line ends are blanks like any other.
  stream,
  /// The same, but a face's colour runs to the end of its line.
  colored_stream,
  binary,
};

/// A text may mix colours in whole numbers, which run to 255, with colours in fractions.
void scale_off_colors(std::span<Vec4f> colors) {
  const auto is_whole = [](const Vec4f& c) {
    return c == Vec4f{std::floor(c.x), std::floor(c.y), std::floor(c.z), std::floor(c.w)};
  };
  const auto is_large = [](const Vec4f& c) {
    return std::max({c.x, c.y, c.z, c.w}) >= kLeastByteColor;
  };
  const bool has_bytes = std::ranges::any_of(colors, is_large);
  if (!has_bytes ||
      std::ranges::any_of(colors, [&](const Vec4f& c) { return is_large(c) && !is_whole(c); })) {
    scale_colors(colors);
    return;
  }
  for (Vec4f& c : colors) {
    const auto scaled = [full = is_whole(c) ? 255.0F : 1.0F](float channel) {
      return channel == kNoAlpha ? 1 : channel / full;
    };
    c = {scaled(c.x), scaled(c.y), scaled(c.z), scaled(c.w)};
  }
}

class OffReader {
 public:
  /// A binary file says so, and is read as that.
  OffReader(const Source& source, std::string_view text, OffLayout layout)
      : source_(source), text_(text), layout_(layout) {}

  absl::StatusOr<Asset> read() {
    read_keyword();
    read_counts();
    for (std::size_t row = 0; row < point_count_ + face_count_; ++row) {
      const bool is_point = row < point_count_;
      if (!has_more()) {
        fail("the file ends after " + std::to_string(is_point ? row : row - point_count_) +
             " of its " +
             (is_point ? count_of(point_count_, "position") : count_of(face_count_, "face")));
      }
      is_point ? read_point() : read_face();
      if (row % kCheckpointInterval == 0) {
        ARRIS_TRY(source_.context.checkpoint(kParsingShare * text_.progress()));
      }
    }
    if (const auto unplaced = polygons_.find_unplaced_in_use()) {
      fail(kUnplacedInUse, unplaced->second);
    }
    if (text_.more_in_file()) {
      if (is_stream()) {
        text_.fail_expecting("the end of the file");
      }
      source_.report.warn("left out everything from " + place_of(text_.offset()) + ", after the " +
                          count_of(face_count_, "face") + " that the header declares");
    }
    if (has_undeclared_values_) {
      source_.report.warn(
          "left out values that the header does not declare, or that are numbers in a colour map");
    }
    return build();
  }

 private:
  [[nodiscard]] bool is_binary() const { return layout_ == OffLayout::binary; }
  [[nodiscard]] bool is_stream() const { return layout_ != OffLayout::rows && !is_binary(); }
  bool has_more() { return is_binary() ? !text_.at_end() : text_.more_in_file(); }

  [[nodiscard]] std::string place_of(std::size_t offset) const {
    return is_binary() ? "byte " + std::to_string(offset) : text_.line_at(offset);
  }
  [[noreturn]] void fail(const std::string& cause, std::optional<std::size_t> offset = {}) const {
    throw BadInput(place_of(offset.value_or(text_.offset())) + ": " + cause);
  }

  template <class T>
  T take_binary() {
    if (text_.rest().size() < sizeof(T)) {
      fail("the file is cut short");
    }
    const T value = load<T>(&text_.rest().front(), std::endian::big);
    text_.advance(sizeof(T));
    return value;
  }

  TextScanner& at_word() {
    if (is_stream()) {
      text_.more_in_file();
    }
    return text_;
  }
  double number() { return is_binary() ? take_binary<float>() : at_word().any_number(); }
  std::uint64_t whole_number() {
    return is_binary() ? take_binary<std::uint32_t>() : at_word().whole_number();
  }

  bool take_letters(std::string_view letters) {
    const bool found = same_word(text_.rest().substr(0, letters.size()), letters);
    text_.advance(found ? letters.size() : 0);
    return found;
  }

  /// The keyword is optional, and the counts may follow it with no blank between.
  void read_keyword() {
    text_.more_in_file();
    const TextScanner start = text_;
    has_uvs_ = take_letters("ST");
    has_colors_ = take_letters("C");
    has_normals_ = take_letters("N");
    has_colors_ = has_colors_ || take_letters("C");
    if (take_letters("4OFF") || take_letters("4nOFF") || start.rest().starts_with("nOFF")) {
      start.fail("only three-dimensional OFF is read");
    }
    const bool starts_with_count = start.peek() >= '0' && start.peek() <= '9';
    if (!take_letters("OFF") && !starts_with_count) {
      start.fail_expecting("\"OFF\"");
    }
    if (text_.more_on_line() && take_letters("BINARY")) {
      layout_ = OffLayout::binary;
      text_.skip_line();
      text_.take('\r');
      text_.take('\n');
    } else {
      const std::size_t offset = text_.offset();
      text_ = TextScanner(without_end_marks(
          {text_.rest().data() - offset, offset + text_.rest().size()}, trimmed_, source_.report));
      text_.advance(offset);
    }
  }

  void read_counts() {
    has_more();
    point_count_ = whole_number();
    face_count_ = whole_number();
    if (layout_ != OffLayout::rows) {
      whole_number();
    } else if (text_.more_on_line()) {
      text_.integer("the number of edges");
      text_.end_line();
    }
    // The shortest rows are "0 0 0" and "0", each after a line end.
    const std::size_t bytes = text_.rest().size();
    if (point_count_ > bytes / 6 || face_count_ > (bytes - 6 * point_count_) / 2) {
      fail("the header claims " + count_of(point_count_, "position") + " and " +
           count_of(face_count_, "face") + ", but only " + count_of(bytes, "byte") + " follow");
    }
    polygons_.positions.reserve(point_count_);
    polygons_.indices.reserve(3 * face_count_);
  }

  /// Reads the rest of the line into `values_`, and returns how many there were.
  std::size_t read_last_values() {
    std::size_t count = 0;
    for (; count < values_.size() && text_.more_on_line(); ++count) {
      values_[count] = text_.any_float();
    }
    text_.end_line();
    return count;
  }

  std::size_t read_values(std::size_t count) {
    if (count > values_.size()) {
      fail("expected a colour of 3 or 4 numbers, but found " + std::to_string(count));
    }
    std::generate_n(values_.begin(), count,
                    [&] { return is_binary() ? take_binary<float>() : at_word().any_float(); });
    return count;
  }

  /// Takes the first `count` of `values_` as the colour of element `n`.
  void add_color(std::size_t count, std::size_t n, Array<Vec4f>& colors) {
    if (count == 3 || count == 4) {
      colors.resize(n, kNoColor);
      colors.push_back({values_[0], values_[1], values_[2], count == 4 ? values_[3] : kNoAlpha});
    } else if (count == 1) {
      has_undeclared_values_ = true;
    } else if (count != 0) {
      fail("expected a colour of 3 or 4 numbers, but found " + std::to_string(count));
    }
  }

  void read_point() {
    polygons_.positions.push_back({number(), number(), number()});
    polygons_.check_position(polygons_.positions.size() - 1, text_.offset());
    if (has_normals_) {
      normals_.push_back(unit_normal({number(), number(), number()}));
    }
    std::size_t count = layout_ == OffLayout::rows
                            ? read_last_values()
                            : read_values((has_colors_ ? 4 : 0) + (has_uvs_ ? 2 : 0));
    if (has_uvs_) {
      if (count < 2) {
        text_.fail_expecting("a texture coordinate");
      }
      count -= 2;
      uvs_.push_back({values_[count], values_[count + 1]});
    }
    if (has_colors_) {
      add_color(count, polygons_.positions.size() - 1, colors_);
    } else if (count != 0) {
      has_undeclared_values_ = true;
    }
  }

  void read_face() {
    const std::uint64_t corners = whole_number();
    if (corners > kMaxCornersPerFace) {
      fail(too_many_corners());
    }
    for (std::uint64_t i = 0; i < corners; ++i) {
      const std::uint64_t index = whole_number();
      if (index >= point_count_) {
        fail(out_of_range(static_cast<std::int64_t>(index), point_count_, "position"));
      }
      polygons_.indices.push_back(static_cast<std::uint32_t>(index));
    }
    if (layout_ != OffLayout::stream) {
      add_color(is_binary() ? read_values(whole_number()) : read_last_values(),
                polygons_.face_count, face_colors_);
    }
    polygons_.end_face(corners);
  }

  absl::StatusOr<Asset> build() {
    const bool is_bare = !has_normals_ && !has_uvs_ && colors_.empty() && face_colors_.empty();
    ARRIS_ASSIGN(BuiltMesh built, BuiltMesh::from(polygons_, !is_bare, source_));
    if (has_uvs_) {
      built.set_by_position(attributes::kUv, [&](std::size_t n) { return uvs_[n]; });
    }
    if (has_normals_) {
      built.set_by_position(attributes::kNormal, [&](std::size_t n) { return normals_[n]; });
    }
    if (!colors_.empty()) {
      colors_.resize(point_count_, kNoColor);
      scale_off_colors(colors_);
      built.set_by_position(attributes::kColor, [&](std::size_t n) { return colors_[n]; });
    }
    if (!face_colors_.empty()) {
      face_colors_.resize(face_count_, kNoColor);
      scale_off_colors(face_colors_);
      built.set(attributes::kFaceColor, [&](std::size_t n) { return face_colors_[n]; });
    }
    return std::move(built).into_asset(source_);
  }

  const Source& source_;
  FileBytes trimmed_;
  TextScanner text_;
  OffLayout layout_;
  bool has_uvs_ = false;
  bool has_colors_ = false;
  bool has_normals_ = false;
  bool has_undeclared_values_ = false;
  std::size_t point_count_ = 0;
  std::size_t face_count_ = 0;
  std::array<float, 9> values_{};

  Polygons polygons_;
  Array<Vec2f> uvs_;
  Array<Vec3f> normals_;
  Array<Vec4f> colors_;
  Array<Vec4f> face_colors_;
};

}  // namespace

absl::StatusOr<Asset> read_off(const Source& source) {
  FileBytes decoded;
  const std::string_view text = without_byte_order_mark(source.bytes, decoded);
  // A stream has too few lines to pass for rows, and must use up every number to pass for a stream.
  // A file that is neither is most likely meant as rows.
  std::string fault_of_rows;
  for (const OffLayout layout : {OffLayout::rows, OffLayout::stream, OffLayout::colored_stream}) {
    try {
      return OffReader(source, text, layout).read();
    } catch (const BadInput& fault) {
      fault_of_rows = layout == OffLayout::rows ? fault.what() : fault_of_rows;
    }
  }
  throw BadInput(fault_of_rows);
}

}  // namespace arris::io
