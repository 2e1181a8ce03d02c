#include "formats/off/off.h"

#include <array>
#include <string>

#include "files/input_files.h"
#include "files/input_limits.h"
#include "formats/block_output.h"
#include "formats/losses.h"
#include "formats/point_tables.h"
#include "formats/polygons.h"
#include "text/encoding.h"
#include "text/text_scanner.h"
#include "text/words.h"

namespace arris::io {
namespace {

class OffReader {
 public:
  OffReader(const Source& source, std::string_view text) : source_(source), text_(text) {}

  absl::StatusOr<Asset> read() {
    read_keyword();
    read_counts();
    for (std::size_t row = 0; row < point_count_ + face_count_; ++row) {
      const bool is_point = row < point_count_;
      if (!text_.more_in_file()) {
        text_.fail("the file ends after " + std::to_string(is_point ? row : row - point_count_) +
                   " of its " +
                   (is_point ? count_of(point_count_, "position") : count_of(face_count_, "face")));
      }
      is_point ? read_point() : read_face();
      if (row % kCheckpointInterval == 0) {
        ARRIS_TRY(source_.context.checkpoint(kParsingShare * text_.progress()));
      }
    }
    if (text_.more_in_file()) {
      source_.report.warn("left out everything from " + text_.line_at(text_.offset()) +
                          ", after the " + count_of(face_count_, "face") +
                          " that the header declares");
    }
    if (has_undeclared_values_) {
      source_.report.warn(
          "left out values that the header does not declare, or that are numbers "
          "in a colour map");
    }
    return build();
  }

 private:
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
      start.fail("binary OFF is not read; save it as text");
    }
  }

  void read_counts() {
    text_.more_in_file();
    point_count_ = text_.whole_number();
    face_count_ = text_.whole_number();
    if (text_.more_on_line()) {
      text_.integer("the number of edges");
    }
    text_.end_line();
    // The shortest rows are "0 0 0" and "0", each after a line end.
    const std::size_t bytes = text_.rest().size();
    if (point_count_ > bytes / 6 || face_count_ > (bytes - 6 * point_count_) / 2) {
      text_.fail("the header claims " + count_of(point_count_, "position") + " and " +
                 count_of(face_count_, "face") + ", but only " + count_of(bytes, "byte") +
                 " follow");
    }
    polygons_.positions.reserve(point_count_);
    polygons_.indices.reserve(3 * face_count_);
  }

  /// Reads the rest of the line into `values_`, and returns how many there were.
  std::size_t read_last_values() {
    std::size_t count = 0;
    for (; count < values_.size() && text_.more_on_line(); ++count) {
      values_[count] = text_.finite_float();
    }
    text_.end_line();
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
      text_.fail("expected a colour of 3 or 4 numbers, but found " + std::to_string(count));
    }
  }

  void read_point() {
    polygons_.positions.push_back(
        {text_.finite_number(), text_.finite_number(), text_.finite_number()});
    if (has_normals_) {
      normals_.push_back(unit_normal({text_.any_number(), text_.any_number(), text_.any_number()}));
    }
    std::size_t count = read_last_values();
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
    const std::uint64_t corners = text_.whole_number();
    if (corners > kMaxCornersPerFace) {
      text_.fail(too_many_corners());
    }
    for (std::uint64_t i = 0; i < corners; ++i) {
      const std::uint64_t index = text_.whole_number();
      if (index >= point_count_) {
        text_.fail(out_of_range(static_cast<std::int64_t>(index), point_count_, "position"));
      }
      polygons_.indices.push_back(static_cast<std::uint32_t>(index));
    }
    add_color(read_last_values(), polygons_.face_count, face_colors_);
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
      built.mend_normals(source_.report);
    }
    if (!colors_.empty()) {
      colors_.resize(point_count_, kNoColor);
      scale_colors(colors_);
      built.set_by_position(attributes::kColor, [&](std::size_t n) { return colors_[n]; });
    }
    if (!face_colors_.empty()) {
      face_colors_.resize(face_count_, kNoColor);
      scale_colors(face_colors_);
      built.set(attributes::kFaceColor, [&](std::size_t n) { return face_colors_[n]; });
    }
    return std::move(built).into_asset(source_);
  }

  const Source& source_;
  TextScanner text_;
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

void write_color(const Vec4f& color, Block& out) {
  for (const float channel : {color.x, color.y, color.z, color.w}) {
    out << ' ' << channel_byte(channel);
  }
}

}  // namespace

absl::StatusOr<Asset> read_off(const Source& source) {
  FileBytes decoded;
  return OffReader(source, without_byte_order_mark(source.bytes, decoded)).read();
}

absl::Status write_off(const Mesh& mesh, const Asset& /*asset*/, const Target& target) {
  const RawMesh raw = mesh.raw();
  const StandardTables tables(mesh, target.context);
  const auto face_colors = mesh.raw_values(attributes::kFaceColor);
  const bool with_normals = !tables.normals.empty() && !tables.normals.has_seams();
  const bool with_uvs = !tables.uvs.empty() && !tables.uvs.has_seams();
  const bool with_colors = !tables.colors.empty();
  target.losses.add_attributes(mesh, [&](Element element, const AttributeColumn& column) {
    return StandardTables::covers(element, column) ||
           (element == Element::face && column.name() == attributes::kFaceColor.name);
  });
  if (tables.normals.has_seams()) {
    target.losses.add("normals with hard edges");
  }
  if (tables.uvs.has_seams()) {
    target.losses.add("UVs with seams");
  }
  if (tables.colors.has_seams()) {
    target.losses.add("several colours at one point");
  }

  ARRIS_ASSIGN(BlockOutput file, BlockOutput::open(target, mesh.point_count() + raw.face_slots()));
  Block header;
  header << (with_uvs ? "ST" : "") << (with_colors ? "C" : "") << (with_normals ? "N" : "")
         << "OFF\n"
         << mesh.point_count() << ' ' << mesh.face_count() << " 0\n";
  file.write(header.view());
  ARRIS_TRY(file.write_rows(mesh.point_count(), [&](auto begin, auto end, Block& out) {
    for (std::uint32_t n = begin; n < end; ++n) {
      out << raw.position(tables.numbers.point(n));
      if (with_normals) {
        out << ' ' << tables.normals.values[n];
      }
      if (with_colors) {
        write_color(tables.colors.values[n], out);
      }
      if (with_uvs) {
        out << ' ' << tables.uvs.values[n];
      }
      out << '\n';
    }
  }));
  return file.write_rows(raw.face_slots(), [&](std::uint32_t begin, std::uint32_t end, Block& out) {
    for (FaceIndex face{begin}; face.value < end; ++face.value) {
      if (!raw.is_live(face)) {
        continue;
      }
      out << corner_count(raw, face);
      for (const PointIndex point : raw.points(face)) {
        out << ' ' << tables.numbers.of(point);
      }
      if (!face_colors.empty()) {
        write_color(face_colors[face], out);
      }
      out << '\n';
    }
  });
}

}  // namespace arris::io
