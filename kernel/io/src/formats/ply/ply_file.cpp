#include "formats/ply/ply_file.h"

#include <algorithm>
#include <cmath>
#include <limits>

#include "files/input_limits.h"
#include "formats/polygons.h"
#include "text/encoding.h"
#include "text/numbers.h"
#include "text/words.h"

namespace arris::io {

PlyProperty* PlyElement::claim(std::initializer_list<std::string_view> names, bool is_list,
                               PlyProperty::Check check) {
  for (const std::string_view wanted : names) {
    for (PlyProperty& property : properties) {
      if (!property.is_used && property.length_type.has_value() == is_list &&
          same_word(property.name, wanted)) {
        property.is_used = true;
        property.check = check;
        return &property;
      }
    }
  }
  return nullptr;
}

PlyFile::PlyFile(const Source& source)
    : source_(source), text_(without_byte_order_mark(source.bytes, decoded_)) {
  text_.more_in_file();
  if (const TextScanner start = text_; !same_word(text_.word(), "ply")) {
    start.fail_expecting("\"ply\"");
  }
  text_.end_line();
  const bool ends_lines_in_cr = text_.peek() == '\r' && text_.peek(1) != '\n';
  for (;;) {
    if (!text_.more_in_file()) {
      text_.fail("the file ends before \"end_header\"");
    }
    if (TextScanner ahead = text_; same_word(ahead.word(), "end_header")) {
      break;
    }
    read_header_line();
  }
  if (!has_format_) {
    text_.fail("the header has no \"format\" line");
  }
  text_.skip_line();
  // A binary body may itself start with either of these bytes.
  if (!text_.take('\r') || !ends_lines_in_cr) {
    text_.take('\n');
  }
  if (!byte_order_) {
    const std::size_t body = text_.offset();
    const std::string_view whole(text_.rest().data() - body, body + text_.rest().size());
    text_ = TextScanner(without_end_marks(whole, decoded_, source.report));
    text_.advance(std::min(body, text_.rest().size()));
  }
  check_counts();
}

PlyElement* PlyFile::find(std::string_view name) {
  const auto found = std::find_if(elements.begin(), elements.end(),
                                  [&](const PlyElement& e) { return same_word(e.name, name); });
  return found == elements.end() ? nullptr : &*found;
}

void PlyFile::read_header_line() {
  const TextScanner start = text_;
  const std::string keyword = lower_case(text_.word());
  if (keyword == "format") {
    read_format();
  } else if (keyword == "element") {
    const std::string_view name = text_.word();
    if (find(name) != nullptr || elements.size() == kMaxAttributes) {
      text_.fail("the element " + excerpt(name) + " is declared twice, or is past the limit of " +
                 std::to_string(kMaxAttributes));
    }
    elements.push_back({std::string(name), text_.whole_number()});
    text_.end_line();
  } else if (keyword == "property") {
    read_property();
  } else if (keyword == "comment" || keyword == "obj_info") {
    if (TextScanner ahead = text_; same_word(ahead.word(), "TextureFile")) {
      texture_files.push_back(ahead.name());
    }
    text_.skip_line();
  } else if (elements.empty()) {
    text_.skip_line();  // Old versions of Blender left the word "comment" out.
  } else {
    start.fail_expecting(R"("element", "property" or "end_header")");
  }
}

void PlyFile::read_format() {
  text_.more_on_line();
  const TextScanner start = text_;
  const std::string format = lower_case(text_.word());
  if (format == "binary_little_endian") {
    byte_order_ = std::endian::little;
  } else if (format == "binary_big_endian") {
    byte_order_ = std::endian::big;
  } else if (format != "ascii") {
    start.fail_expecting("ascii, binary_little_endian or binary_big_endian");
  }
  has_format_ = true;
  text_.skip_line();
}

PlyType PlyFile::read_type() {
  text_.more_on_line();
  const TextScanner start = text_;
  const std::optional<PlyType> type = ply_type_named(text_.word());
  if (!type) {
    start.fail_expecting("a type such as float or uchar");
  }
  return *type;
}

void PlyFile::read_property() {
  if (elements.empty()) {
    text_.fail("a property comes before any element");
  }
  PlyProperty property;
  if (TextScanner ahead = text_; same_word(ahead.word(), "list")) {
    text_ = ahead;
    property.length_type = read_type();
    if (!is_integer(*property.length_type)) {
      text_.fail("a list's length must have an integer type");
    }
  }
  property.type = read_type();
  property.name = text_.name();
  if (property.name.empty()) {
    text_.fail_expecting("a property's name");
  }
  std::vector<PlyProperty>& properties = elements.back().properties;
  if (properties.size() == kMaxAttributes) {
    text_.fail("an element has more than the limit of " + std::to_string(kMaxAttributes) +
               " properties");
  }
  if (std::any_of(properties.begin(), properties.end(),
                  [&](const PlyProperty& other) { return other.name == property.name; })) {
    text_.fail("the property " + excerpt(property.name) + " is declared twice");
  }
  properties.push_back(std::move(property));
}

void PlyFile::check_counts() const {
  // The last line of a text needs no line end.
  std::size_t bytes = text_.rest().size() + (byte_order_ ? 0 : 1);
  for (const PlyElement& element : elements) {
    std::size_t shortest_row = 0;
    for (const PlyProperty& property : element.properties) {
      if (byte_order_) {
        shortest_row += size_of(property.length_type.value_or(property.type));
      } else {
        shortest_row += property.length_type ? 1 : 2;
      }
    }
    if (shortest_row != 0 && element.count > bytes / shortest_row) {
      throw BadInput("the header claims " + count_of(element.count, "row") + " of " +
                     excerpt(element.name) + ", more than the file's " +
                     count_of(source_.bytes.size(), "byte") + " can hold");
    }
    bytes -= element.count * shortest_row;
  }
}

absl::Status PlyFile::read_body(std::size_t position_count) {
  position_count_ = position_count;
  for (PlyElement& element : elements) {
    for (PlyProperty& property : element.properties) {
      if (!byte_order_ && property.check == PlyProperty::Check::coordinate) {
        property.type = PlyType::float64;
      }
      property.bytes.reserve(element.count * size_of(property.type));
    }
    element_ = &element;
    for (row_ = 0; row_ < element.count && !element.properties.empty(); ++row_) {
      read_row(element);
      if (row_ % kCheckpointInterval == 0) {
        ARRIS_TRY(source_.context.checkpoint(kParsingShare * text_.progress()));
      }
    }
  }
  const std::string_view rest = text_.rest();
  if (byte_order_ ? rest.find_first_not_of(" \r\n") != std::string_view::npos
                  : text_.more_in_file()) {
    source_.report.warn("left out " + count_of(text_.rest().size(), "byte") +
                        " after the last element that the header declares");
  }
  return absl::OkStatus();
}

void PlyFile::read_row(PlyElement& element) {
  if (!byte_order_ && !text_.more_in_file()) {
    fail("the file ends after " + std::to_string(row_) + " of its " +
         count_of(element.count, "row") + " of " + excerpt(element.name));
  }
  for (PlyProperty& property : element.properties) {
    if (property.length_type) {
      read_list(property);
    } else {
      keep(property, read_value(property.type));
    }
  }
  if (!byte_order_) {
    text_.end_line();
  }
}

void PlyFile::read_list(PlyProperty& property) {
  // Blender declares a list on the vertices of a mesh with no faces, and writes nothing for it.
  const bool is_absent = !byte_order_ && !property.is_used && !text_.more_on_line();
  const double length = is_absent ? 0 : read_value(*property.length_type);
  if (length < 0) {
    fail("a list's length is negative");
  }
  if (property.check == PlyProperty::Check::face && length > kMaxCornersPerFace) {
    fail(too_many_corners());
  }
  property.lengths.push_back(static_cast<std::uint32_t>(length));
  for (std::uint32_t left = property.lengths.back(); left > 0; --left) {
    keep(property, read_value(property.type));
  }
}

double PlyFile::read_value(PlyType type) {
  if (!byte_order_) {
    const double value = text_.any_number();
    if (!fits(value, type)) {
      fail("a value does not fit its declared type, " + std::string(name_of(type)));
    }
    return value;
  }
  return visit(type, [&]<class T>(T /*zero*/) {
    if (text_.rest().size() < sizeof(T)) {
      fail("the file is cut short");
    }
    const T value = load<T>(&text_.rest().front(), *byte_order_);
    text_.advance(sizeof(T));
    return static_cast<double>(value);
  });
}

void PlyFile::keep(PlyProperty& property, double value) {
  using Check = PlyProperty::Check;
  if (property.check == Check::face || property.check == Check::strip) {
    const double lowest = property.check == Check::strip ? -1 : 0;
    if (!(value >= lowest && value < static_cast<double>(position_count_)) ||
        (!is_integer(property.type) && value != std::floor(value))) {
      fail(fits(value, PlyType::int32) || fits(value, PlyType::uint32)
               ? out_of_range(static_cast<std::int64_t>(value), position_count_, "position")
               : "an index is not a whole number of 32 bits");
    }
  } else if (property.check == Check::coordinate && !std::isfinite(value)) {
    unplaced_offsets_.try_emplace(row_, text_.offset());
  } else if (property.check == Check::narrow && !fits_float(value)) {
    value = std::numeric_limits<double>::quiet_NaN();
  }
  visit(property.type, [&]<class T>(T /*zero*/) {
    const std::size_t size = property.bytes.size();
    property.bytes.resize(size + sizeof(T));
    const auto narrowed = static_cast<T>(value);
    std::memcpy(property.bytes.data() + size, &narrowed, sizeof(T));
  });
}

void PlyFile::refuse_position(std::size_t row) {
  if (!byte_order_) {
    text_.fail_at(unplaced_offsets_.at(row), kUnplacedInUse);
  }
  element_ = find("vertex");
  row_ = row;
  fail(kUnplacedInUse);
}

void PlyFile::fail(const std::string& cause) const {
  if (!byte_order_) {
    text_.fail(cause);
  }
  throw BadInput(excerpt(element_->name) + " " + std::to_string(row_ + 1) + " of " +
                 std::to_string(element_->count) + ": " + cause);
}

}  // namespace arris::io
