#include "formats/obj/obj_piece.h"

#include <absl/strings/ascii.h>

#include <algorithm>

#include "files/input_limits.h"
#include "text/words.h"

namespace arris::io {
namespace {

class PieceReader {
 public:
  PieceReader(const TextScanner& text, ObjPiece& out) : text_(text), out_(out) {}

  ARRIS_FLATTEN void read(std::size_t end) {
    while (text_.offset() < end) {
      read_statement();
      text_.more_in_file();
    }
  }

 private:
  void read_statement() {
    const char first = text_.peek();
    const char second = text_.peek(1);
    if (first == 'f' && second == ' ') {
      text_.advance(1);
      read_face();
    } else if (first == 'v' && second == ' ') {
      text_.advance(1);
      read_position();
    } else if (first == 'v' && (second == 't' || second == 'n') && text_.peek(2) == ' ') {
      text_.advance(2);
      second == 't' ? read_uv() : read_normal();
    } else {
      read_any_statement();
    }
  }

  ARRIS_NEVER_INLINE void read_any_statement() {
    const TextScanner start = text_;
    const std::string_view word = text_.word();
    const std::string keyword = lower_case(word);
    if (keyword == "f" || keyword == "fo") {
      read_face();
    } else if (keyword == "v") {
      read_position();
    } else if (keyword == "vt") {
      read_uv();
    } else if (keyword == "vn") {
      read_normal();
    } else {
      ObjPiece::Statement statement{word, keyword, start.offset(), out_.polygons.face_count};
      if (keyword == "s") {
        statement.smoothing_group = read_smoothing_group();
      } else if (keyword == "g" || keyword == "o" || keyword == "usemtl" || keyword == "mtllib") {
        statement.name = text_.name();
      } else {
        skip_statement(start, keyword);
      }
      out_.statements.push_back(std::move(statement));
    }
  }

  void skip_statement(const TextScanner& start, const std::string& keyword) {
    // Anything else may be a mangled "v" line, and skipping one would shift every later index.
    const auto is_letter = [](char c) { return absl::ascii_isalpha(c) || c == '_'; };
    if (keyword != "curv2" && !std::all_of(keyword.begin(), keyword.end(), is_letter)) {
      start.fail_expecting("an OBJ statement");
    }
    while (!text_.word().empty()) {
    }
  }

  void read_position() {
    out_.polygons.positions.push_back({text_.any_number(), text_.any_number(), text_.any_number()});
    out_.polygons.check_position(out_.polygons.positions.size() - 1, text_.offset());
    if (text_.more_on_line()) {
      read_weight_or_color();
    }
  }

  ARRIS_NEVER_INLINE void read_weight_or_color() {
    const float red = text_.any_float();
    if (!text_.more_on_line()) {
      return;  // A weight, which only curves use.
    }
    out_.colors.resize(out_.polygons.positions.size() - 1, kNoColor);
    out_.colors.push_back({red, text_.any_float(), text_.any_float(),
                           text_.more_on_line() ? text_.any_float() : kNoAlpha});
    text_.end_line();
  }

  void read_uv() {
    out_.uvs.push_back({text_.any_float(), text_.more_on_line() ? text_.any_float() : 0});
    if (text_.more_on_line()) {
      text_.any_number();
      text_.end_line();
    }
  }

  void read_normal() {
    out_.normals.push_back(
        unit_normal({text_.any_number(), text_.any_number(), text_.any_number()}));
    text_.end_line();
  }

  std::uint32_t read_smoothing_group() {
    const TextScanner start = text_;
    const std::string word = lower_case(text_.word());
    if (word.empty() || word == "off" || word == "null" || word == "on") {
      text_.end_line();
      return word == "on" ? 1 : 0;
    }
    text_ = start;
    const std::uint64_t group = text_.whole_number();
    if (group > kNoIndex) {
      text_.fail("a smoothing group's number must fit 32 bits");
    }
    text_.end_line();
    return static_cast<std::uint32_t>(group);
  }

  void read_face() {
    Array<std::uint32_t>& indices = out_.polygons.indices;
    std::size_t corners = 0;
    for (; text_.more_on_line(); ++corners) {
      if (corners == kMaxCornersPerFace) {
        text_.fail(too_many_corners());
      }
      const std::size_t corner = indices.size();
      indices.push_back(read_index(ObjPiece::of_positions, corner));
      if (text_.take('/')) {
        if (text_.peek() != '/' && !text_.at_word_end()) {
          set(out_.uv_indices, corner, read_index(ObjPiece::of_uvs, corner));
        }
        if (text_.take('/') && !text_.at_word_end()) {
          set(out_.normal_indices, corner, read_index(ObjPiece::of_normals, corner));
        }
      }
      if (!text_.at_word_end()) {
        text_.fail_expecting("the end of a face's corner");
      }
    }
    // Whether the last corner lacks an index that the one before it has.
    const auto stops_short = [&](const auto& others) {
      return others.size() + 1 == indices.size();
    };
    if (text_.at_end() &&
        (corners < 3 || stops_short(out_.uv_indices) || stops_short(out_.normal_indices))) {
      text_.fail("the file ends in the middle of a face");
    }
    out_.polygons.end_face(corners);
  }

  static void set(Array<std::uint32_t>& indices, std::size_t corner, std::uint32_t index) {
    while (indices.size() < corner) [[unlikely]] {
      indices.push_back(kNoIndex);
    }
    indices.push_back(index);
  }

  std::uint32_t read_index(ObjPiece::List list, std::size_t corner) {
    std::uint32_t small = 0;
    const std::int64_t index = text_.take_short_integer(small) ? small : text_.integer("an index");
    if (index <= 0) [[unlikely]] {
      note_relative(list, corner, index);
    }
    ObjPiece::Reach& reach = out_.reaches[list];
    if (index > reach.index) {
      reach = {index, text_.offset()};
    }
    return static_cast<std::uint32_t>(index) - 1;
  }

  ARRIS_NEVER_INLINE void note_relative(ObjPiece::List list, std::size_t corner,
                                        std::int64_t index) {
    if (index == 0) {
      text_.fail("index 0 is out of range: OBJ counts from 1");
    }
    const std::array counts = {out_.polygons.positions.size(), out_.uvs.size(),
                               out_.normals.size()};
    out_.relatives.push_back({list, corner, index, counts[list], text_.offset()});
  }

  TextScanner text_;
  ObjPiece& out_;
};

}  // namespace

void ObjPiece::read(TextScanner text, std::size_t end) {
  const auto clear = [](auto&... lists) { (lists.clear(), ...); };
  clear(polygons.positions, polygons.indices, polygons.sizes, polygons.unplaced, uvs, normals,
        colors, uv_indices, normal_indices, relatives, statements);
  polygons.face_count = 0;
  reaches = {};
  failure = {};
  try {
    PieceReader(text, *this).read(end);
  } catch (const BadInput&) {
    failure = std::current_exception();
  }
}

std::vector<TextScanner> cut_into_pieces(TextScanner text) {
  // What a piece lists then fits the second-level cache.
  constexpr std::size_t kPieceBytes = std::size_t{1} << 18U;
  std::vector<TextScanner> starts;
  while (text.more_in_file()) {
    starts.push_back(text);
    text.skip_whole_lines(kPieceBytes);
  }
  starts.push_back(text);
  return starts;
}

}  // namespace arris::io
