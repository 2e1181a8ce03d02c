#include <absl/container/flat_hash_map.h>
#include <absl/strings/ascii.h>
#include <arris/mates.h>

#include <algorithm>
#include <string>
#include <vector>

#include "files/input_files.h"
#include "files/input_limits.h"
#include "formats/obj/face_runs.h"
#include "formats/obj/mtl.h"
#include "formats/obj/obj.h"
#include "formats/polygons.h"
#include "text/encoding.h"
#include "text/text_scanner.h"
#include "text/words.h"

namespace arris::io {
namespace {

constexpr std::uint32_t kNoIndex = 0xFFFF'FFFF;

/// The furthest that faces have pointed ahead into one of the three lists, which is legal if the
/// list gets that long.
struct Reach {
  std::string_view noun;
  std::int64_t index = 0;
  std::size_t offset = 0;
};

/// Statements of one kind that a mesh cannot hold.
struct Skipped {
  std::string_view noun;
  std::size_t count = 0;
  std::size_t first_offset = 0;
  std::string_view first_keyword = {};
};

void mark_smoothing_borders(Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const MateTable mates(mesh, MateTable::Scope::borders);
  const auto sharp = mesh.raw_values(mesh.add_attribute(attributes::kSharp));
  const auto groups = mesh.raw_values(attributes::kSmoothingGroup);
  for (const CornerIndex side : raw.corners()) {
    if (const HalfEdgeIndex other = mates.across(side)) {
      const std::uint32_t group = groups[raw.face(side)];
      sharp[edge_of(side)] = group == 0 || group != groups[raw.face(other)];
    }
  }
}

class ObjReader {
 public:
  ObjReader(const Source& source, std::string_view text)
      : source_(source),
        text_(text),
        ends_its_last_line_(text.ends_with('\n') || text.ends_with('\r')) {}

  absl::StatusOr<Asset> read() {
    // Guesses at a typical file: pages that stay untouched cost nothing, while growth copies.
    polygons_.positions.reserve(text_.rest().size() / 64);
    polygons_.indices.reserve(text_.rest().size() / 8);
    for (std::size_t line = 1; text_.more_in_file(); ++line) {
      read_statement();
      if (line % kCheckpointInterval == 0) {
        ARRIS_TRY(source_.context.checkpoint(kParsingShare * text_.progress()));
      }
    }
    if (polygons_.positions.empty()) {
      return absl::InvalidArgumentError("not an OBJ mesh: the file has no \"v\" line");
    }
    check_not_cut_short();
    check(position_reach_, polygons_.positions.size());
    check(uv_reach_, uvs_.size());
    check(normal_reach_, normals_.size());
    if (const auto unplaced = polygons_.find_unplaced_in_use()) {
      text_.fail_at(unplaced->second, kUnplacedInUse);
    }
    for (const Skipped& skipped : {lines_, points_, curves_, others_}) {
      if (skipped.count != 0) {
        source_.report.warn("left out " + count_of(skipped.count, skipped.noun) + ", from " +
                            excerpt(skipped.first_keyword) + " on " +
                            text_.line_at(skipped.first_offset));
      }
    }
    resolve_materials();
    return build();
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

  void read_any_statement() {
    const TextScanner start = text_;
    const std::string_view word = text_.word();
    const std::string keyword = lower_case(word);
    const std::size_t face = polygons_.face_count;
    if (keyword == "f" || keyword == "fo") {
      read_face();
    } else if (keyword == "v") {
      read_position();
    } else if (keyword == "vt") {
      read_uv();
    } else if (keyword == "vn") {
      read_normal();
    } else if (keyword == "g" || keyword == "o") {
      const std::string name = text_.name();
      (keyword == "g" ? groups_ : objects_)
          .start(face,
                 name.empty() ? -1 : (keyword == "g" ? group_names_ : object_names_).number(name));
    } else if (keyword == "s") {
      smoothing_groups_.start(face, read_smoothing_group());
      has_smoothing_ = true;
    } else if (keyword == "usemtl") {
      materials_.start(face, material_names_.number(text_.name()));
    } else if (keyword == "mtllib") {
      libraries_.number(text_.name());
    } else {
      skip_statement(start, word, keyword);
    }
  }

  void skip_statement(const TextScanner& start, std::string_view word, const std::string& keyword) {
    // Anything else may be a mangled "v" line, and skipping one would shift every later index.
    const auto is_letter = [](char c) { return absl::ascii_isalpha(c) || c == '_'; };
    if (keyword != "curv2" && !std::all_of(keyword.begin(), keyword.end(), is_letter)) {
      start.fail_expecting("an OBJ statement");
    }
    const bool is_curve = keyword == "curv" || keyword == "curv2" || keyword == "surf";
    Skipped& skipped =
        keyword == "l" ? lines_ : (keyword == "p" ? points_ : (is_curve ? curves_ : others_));
    if (skipped.count++ == 0) {
      skipped.first_offset = start.offset();
      skipped.first_keyword = word;
    }
    while (!text_.word().empty()) {
    }
  }

  void read_position() {
    polygons_.positions.push_back({text_.any_number(), text_.any_number(), text_.any_number()});
    polygons_.check_position(polygons_.positions.size() - 1, text_.offset());
    if (text_.more_on_line()) {
      read_weight_or_color();
    }
  }

  void read_weight_or_color() {
    const float red = text_.any_float();
    if (!text_.more_on_line()) {
      return;  // A weight, which only curves use.
    }
    colors_.resize(polygons_.positions.size() - 1, kNoColor);
    colors_.push_back({red, text_.any_float(), text_.any_float(),
                       text_.more_on_line() ? text_.any_float() : kNoAlpha});
    text_.end_line();
  }

  void read_uv() {
    uvs_.push_back({text_.any_float(), text_.more_on_line() ? text_.any_float() : 0});
    if (text_.more_on_line()) {
      text_.any_number();
      text_.end_line();
    }
  }

  void read_normal() {
    normals_.push_back(unit_normal({text_.any_number(), text_.any_number(), text_.any_number()}));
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
    std::size_t corners = 0;
    for (; text_.more_on_line(); ++corners) {
      if (corners == kMaxCornersPerFace) {
        text_.fail(too_many_corners());
      }
      polygons_.indices.push_back(read_index(polygons_.positions.size(), position_reach_));
      if (text_.take('/')) {
        if (text_.peek() != '/' && !text_.at_word_end()) {
          set_last_corner(uv_indices_, read_index(uvs_.size(), uv_reach_));
        }
        if (text_.take('/') && !text_.at_word_end()) {
          set_last_corner(normal_indices_, read_index(normals_.size(), normal_reach_));
        }
      }
      if (!text_.at_word_end()) {
        text_.fail_expecting("the end of a face's corner");
      }
    }
    if (text_.at_end() &&
        (corners < 3 || stops_short(uv_indices_) || stops_short(normal_indices_))) {
      text_.fail("the file ends in the middle of a face");
    }
    polygons_.end_face(corners);
  }

  /// Whether the last corner lacks an index that the one before it has.
  [[nodiscard]] bool stops_short(const Array<std::uint32_t>& indices) const {
    return indices.size() + 1 == polygons_.indices.size();
  }

  /// OBJ declares no counts, so a file that stops before its faces would pass for a point cloud.
  void check_not_cut_short() const {
    if (polygons_.face_count + lines_.count + points_.count + curves_.count != 0) {
      return;
    }
    const auto is_partial = [&](std::size_t count) {
      return count != 0 && count != polygons_.positions.size();
    };
    if (is_partial(uvs_.size()) || is_partial(normals_.size())) {
      text_.fail("the file seems cut short: it has no faces to use its UVs or normals");
    }
    if (!ends_its_last_line_) {
      text_.fail("the file seems cut short: it has no faces, and its last line has no line end");
    }
  }

  void set_last_corner(Array<std::uint32_t>& indices, std::uint32_t index) const {
    if (indices.size() + 1 != polygons_.indices.size() || indices.empty()) [[unlikely]] {
      indices.reserve(polygons_.indices.capacity());
      indices.resize(polygons_.indices.size() - 1, kNoIndex);
    }
    indices.push_back(index);
  }

  std::uint32_t read_index(std::size_t count, Reach& reach) {
    std::uint32_t index = 0;
    if (!text_.take_short_integer(index)) [[unlikely]] {
      return resolve(text_.integer("an index"), count, reach);
    }
    return index - std::size_t{1} < count ? index - 1 : resolve(index, count, reach);
  }

  std::uint32_t resolve(std::int64_t index, std::size_t count, Reach& reach) const {
    if (index == 0) {
      text_.fail("index 0 is out of range: OBJ counts from 1");
    }
    if (index < -static_cast<std::int64_t>(count)) {
      text_.fail(out_of_range(index, count, reach.noun) + " before this line");
    }
    if (index > reach.index) {
      reach.index = index;
      reach.offset = text_.offset();
    }
    return static_cast<std::uint32_t>(index < 0 ? static_cast<std::int64_t>(count) + index
                                                : index - 1);
  }

  void check(const Reach& reach, std::size_t count) const {
    if (reach.index > static_cast<std::int64_t>(count)) {
      text_.fail_at(reach.offset, out_of_range(reach.index, count, reach.noun));
    }
  }

  /// A library may be named after its materials are used, so this comes last.
  void resolve_materials() {
    if (!libraries_.list.empty()) {
      MtlReader reader(source_, asset_);
      for (const std::string& names : libraries_.list) {
        reader.read(names);
      }
    }
    absl::flat_hash_map<std::string, std::int32_t> defined;
    for (std::size_t i = 0; i < asset_.materials.size(); ++i) {
      defined.try_emplace(asset_.materials[i].name, static_cast<std::int32_t>(i));
    }
    const std::size_t defined_count = asset_.materials.size();
    std::vector<std::int32_t> numbers;
    for (const std::string& name : material_names_.list) {
      if (const auto found = defined.find(name); found != defined.end()) {
        numbers.push_back(found->second);
      } else if (name.empty() || name == "(null)") {
        numbers.push_back(-1);
      } else {
        numbers.push_back(static_cast<std::int32_t>(asset_.materials.size()));
        asset_.materials.push_back({.name = name});
      }
    }
    materials_.renumber(numbers);
    if (const std::size_t undefined = asset_.materials.size() - defined_count; undefined != 0) {
      source_.report.warn("no library defines " + count_of(undefined, "material") +
                          ", starting with " + excerpt(asset_.materials[defined_count].name));
    }
  }

  template <class T>
  void store(BuiltMesh& built, const AttributeKey<Corner, T>& key, const Array<T>& values,
             Array<std::uint32_t>& indices) const {
    if (!indices.empty()) {
      indices.resize(polygons_.indices.size(), kNoIndex);
      built.set(key,
                [&](std::size_t n) { return indices[n] == kNoIndex ? T{} : values[indices[n]]; });
    } else if (polygons_.face_count == 0 && values.size() == polygons_.positions.size()) {
      built.set_by_position(key, [&](std::size_t n) { return values[n]; });
    }
  }

  absl::StatusOr<Asset> build() {
    const bool is_bare = uvs_.empty() && normals_.empty() && colors_.empty() && groups_.empty() &&
                         objects_.empty() && materials_.empty() && smoothing_groups_.empty();
    ARRIS_ASSIGN(BuiltMesh built, BuiltMesh::from(polygons_, !is_bare, source_));
    store(built, attributes::kUv, uvs_, uv_indices_);
    store(built, attributes::kNormal, normals_, normal_indices_);

    if (!colors_.empty()) {
      colors_.resize(polygons_.positions.size(), kNoColor);
      scale_colors(colors_);
      built.set_by_position(attributes::kColor, [&](std::size_t n) { return colors_[n]; });
    }
    materials_.store(built);
    groups_.store(built);
    objects_.store(built);
    smoothing_groups_.store(built);
    if (normal_indices_.empty() && !smoothing_groups_.empty()) {
      mark_smoothing_borders(built.mesh());
    } else if (normal_indices_.empty() && has_smoothing_ && polygons_.face_count != 0) {
      built.mesh().add_attribute(attributes::kSmoothingGroup);  // "s off" throughout.
    }
    asset_.groups = std::move(group_names_.list);
    asset_.objects = std::move(object_names_.list);
    return std::move(built).into_asset(source_, std::move(asset_));
  }

  const Source& source_;
  TextScanner text_;
  bool ends_its_last_line_;
  bool has_smoothing_ = false;
  Asset asset_;

  Polygons polygons_;
  Array<Vec2f> uvs_;
  Array<Vec3f> normals_;
  Array<Vec4f> colors_;
  // Per corner, up to the last one that has such an index.
  Array<std::uint32_t> uv_indices_;
  Array<std::uint32_t> normal_indices_;
  Reach position_reach_{"position"};
  Reach uv_reach_{"texture coordinate"};
  Reach normal_reach_{"normal"};

  Runs<std::int32_t> materials_{attributes::kMaterial};
  Runs<std::int32_t> groups_{attributes::kGroup};
  Runs<std::int32_t> objects_{attributes::kObject};
  Runs<std::uint32_t> smoothing_groups_{attributes::kSmoothingGroup};
  Names material_names_;
  Names group_names_;
  Names object_names_;
  Names libraries_;

  Skipped lines_{"line element"};
  Skipped points_{"point element"};
  Skipped curves_{"free-form element"};
  Skipped others_{"other statement"};
};

}  // namespace

absl::StatusOr<Asset> read_obj(const Source& source) {
  FileBytes decoded;
  return ObjReader(source, without_end_marks(without_byte_order_mark(source.bytes, decoded),
                                             decoded, source.report))
      .read();
}

}  // namespace arris::io
