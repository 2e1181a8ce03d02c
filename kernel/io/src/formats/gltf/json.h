#pragma once

#include <absl/container/inlined_vector.h>

#include <array>
#include <cstddef>
#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <variant>
#include <vector>

#include "formats/format.h"

/// @file
/// Reading and patching JSON. Any call may throw `BadInput`.

namespace arris::io::gltf {

using Json = nlohmann::ordered_json;

/// Takes linear time however many members an object has. Refuses nesting past `kMaxJsonDepth`.
std::shared_ptr<Json> parse_json(std::string_view text);
std::shared_ptr<Json> copy_json(const Json& json);
/// Bytes that are not UTF-8 become U+FFFD.
std::string format_json(const Json& json, bool indented);

/// A place in a document, which may hold nothing. A value of the wrong type is refused with its
/// path. Valid until the document changes.
class Field {
 public:
  Field() = default;
  explicit Field(const Json& root) : root_(&root), nearest_(&root), value_(&root) {}

  explicit operator bool() const { return value_ != nullptr; }
  [[nodiscard]] const Json& json() const { return *value_; }
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_count() const;
  [[noreturn]] void refuse(const std::string& fault) const;

  /// An absent object has no members, and an absent array no items.
  [[nodiscard]] Field operator[](std::string_view key) const;
  [[nodiscard]] std::vector<std::pair<std::string_view, Field>> members() const;
  [[nodiscard]] std::size_t size() const;
  [[nodiscard]] Field at(std::size_t position) const;
  [[nodiscard]] std::vector<Field> items() const;

  /// A whole number that is not negative.
  [[nodiscard]] std::size_t count() const;
  [[nodiscard]] std::size_t count_or(std::size_t absent) const { return *this ? count() : absent; }
  /// A position in a list of that size.
  [[nodiscard]] std::size_t index(std::size_t list_size) const;
  [[nodiscard]] std::optional<std::size_t> optional_index(std::size_t list_size) const;

  /// These are within the range of `float`.
  [[nodiscard]] double number_or(double absent) const;
  template <std::size_t N>
  [[nodiscard]] std::array<double, N> numbers_or(std::array<double, N> numbers) const {
    if (*this && size() != N) {
      refuse("must have " + std::to_string(N) + " numbers");
    }
    for (std::size_t i = 0; i < size(); ++i) {
      numbers[i] = at(i).number_or(0);
    }
    return numbers;
  }

  /// False or empty if absent.
  [[nodiscard]] bool flag() const;
  [[nodiscard]] std::string_view text() const;

 private:
  [[nodiscard]] Field holding(const Json& value) const;
  [[nodiscard]] Field lacking(std::string_view opening, std::string_view name) const;

  const Json* root_ = nullptr;
  /// The last value that exists on the way here. Its path is only searched for to refuse it.
  const Json* nearest_ = nullptr;
  /// The path on from there.
  std::string rest_;
  const Json* value_ = nullptr;
};

/// A place to write in a document. It is a path, so it stays valid as the document changes, and the
/// objects and arrays on the way are made only when something is written.
class Slot {
 public:
  explicit Slot(Json& root) : root_(&root) {}

  [[nodiscard]] Slot operator[](std::string_view key) const { return below(std::string(key)); }
  [[nodiscard]] Slot at(std::size_t position) const { return below(position); }
  [[nodiscard]] Field field() const;
  [[nodiscard]] std::size_t size() const { return field().size(); }
  /// The place after an array's last item.
  [[nodiscard]] Slot next() const { return at(size()); }

  void set_flag(bool value) const;
  void set_count(std::size_t value) const;
  void set_text(std::string_view value) const;
  /// Empty text removes the member.
  void set_name(std::string_view value) const;
  void set_number(double value) const;
  void set_numbers(std::span<const double> values) const;
  /// An absent field gives an empty object.
  void set_copy(const Field& value) const;
  /// Removes a member of an object, if it is there.
  void erase() const;
  /// Drops an array's later items. glTF has no empty arrays, so size 0 removes it.
  void truncate(std::size_t size) const;
  /// Drops the marked items of an array, and the array if none is left.
  void remove_items(const std::vector<bool>& is_removed) const;

 private:
  using Step = std::variant<std::string, std::size_t>;

  [[nodiscard]] Slot below(Step step) const;
  [[nodiscard]] Json& make() const;

  Json* root_;
  absl::InlinedVector<Step, 3> path_;
};

/// Removes one of an object's extensions, if it is there.
void erase_extension(const Slot& holder, std::string_view name);
[[nodiscard]] bool uses_extension(const Field& root, std::string_view name);
/// Lists an extension under the root's "extensionsUsed", unless it is there.
void declare_extension(const Slot& root, std::string_view name);
/// And under "extensionsRequired".
void require_extension(const Slot& root, std::string_view name);

/// Takes an extension off the root's lists, unless something still has it.
void undeclare_if_unused(const Slot& root, std::string_view name);

}  // namespace arris::io::gltf
