#include "formats/gltf/json.h"

#include <absl/container/flat_hash_map.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <nlohmann/json.hpp>

#include "files/input_limits.h"

namespace arris::io::gltf {
namespace {

// A look-up searches an object from its start. Those that only pass through may be any size.
constexpr std::size_t kMaxMembers = 2048;

// Builds a document from the parser's events. The library's own builder has no depth limit, and
// searches an ordered object for each key that it adds.
class Builder final : public nlohmann::json_sax<Json> {
 public:
  explicit Builder(Json& root) : root_(root) {}

  bool null() override { return add(nullptr); }
  bool boolean(bool value) override { return add(value); }
  bool number_integer(number_integer_t value) override { return add(value); }
  bool number_unsigned(number_unsigned_t value) override { return add(value); }
  bool number_float(number_float_t value, const string_t& /*text*/) override { return add(value); }
  bool string(string_t& value) override { return add(std::move(value)); }
  bool binary(binary_t& /*value*/) override { return false; }
  bool start_object(std::size_t /*size*/) override { return open(); }
  bool start_array(std::size_t /*size*/) override { return open(); }

  bool key(string_t& name) override {
    Container& object = open_[depth_ - 1];
    object.current = position_of(name, object);
    if (object.current == object.members.size()) {
      object.members.emplace_back(std::move(name), nullptr);
    }
    return true;
  }

  bool end_object() override {
    Container& closed = open_[--depth_];
    Json object(Json::value_t::object);
    auto& members = object.get_ref<Json::object_t&>();
    members.reserve(closed.members.size());
    for (auto& [name, value] : closed.members) {
      members.emplace_back(std::move(name), std::move(value));
    }
    closed.members.clear();
    closed.positions.clear();
    return add(std::move(object));
  }

  bool end_array() override { return add(Json(std::exchange(open_[--depth_].items, {}))); }

  bool parse_error(std::size_t /*position*/, const std::string& /*token*/,
                   const Json::exception& error) override {
    // The message starts with the exception's number, and may end with megabytes of a token.
    const std::string_view message = error.what();
    throw BadInput("not valid JSON:" + std::string(message.substr(message.find(']') + 1, 200)));
  }

 private:
  struct Container {
    Json::array_t items;
    std::vector<std::pair<std::string, Json>> members;
    absl::flat_hash_map<std::string, std::size_t> positions;
    std::size_t current = 0;
  };

  /// The number of members, for a new name. Only a large object is worth an index.
  static std::size_t position_of(const std::string& name, Container& object) {
    constexpr std::size_t kSearched = 16;
    const auto few = std::span(object.members).first(std::min(kSearched, object.members.size()));
    const std::size_t position =
        std::ranges::find(few, name, &std::pair<std::string, Json>::first) - few.begin();
    return position < kSearched
               ? position
               : object.positions.try_emplace(name, object.members.size()).first->second;
  }

  bool open() {
    if (depth_ == kMaxJsonDepth) {
      throw BadInput("JSON is nested past the limit of " + std::to_string(kMaxJsonDepth) +
                     " levels");
    }
    open_.resize(std::max(open_.size(), ++depth_));
    return true;
  }

  bool add(Json value) {
    if (depth_ == 0) {
      root_ = std::move(value);
    } else if (Container& parent = open_[depth_ - 1]; parent.members.empty()) {
      parent.items.push_back(std::move(value));
    } else {
      parent.members[parent.current].second = std::move(value);
    }
    return true;
  }

  Json& root_;
  /// Those past the depth are empty, and keep their memory.
  std::vector<Container> open_;
  std::size_t depth_ = 0;
};

constexpr std::size_t kLongestKeyShown = 100;

/// Such as ".meshes[2].name".
std::optional<std::string> path_to(const Json& from, const Json* value) {
  if (&from == value) {
    return "";
  }
  std::size_t position = 0;
  for (auto inner = from.begin(); from.is_structured() && inner != from.end();
       ++inner, ++position) {
    if (const std::optional<std::string> rest = path_to(*inner, value)) {
      return (from.is_array() ? "[" + std::to_string(position) + "]"
                              : "." + inner.key().substr(0, kLongestKeyShown)) +
             *rest;
    }
  }
  return std::nullopt;
}

template <class T>
const T* as(const Field& field, const char* type) {
  const T* value = field ? field.json().get_ptr<const T*>() : nullptr;
  if (field && value == nullptr) {
    field.refuse(std::string("must be ") + type);
  }
  return value;
}

bool has_member_anywhere(const Json& json, const std::string& key) {
  return json.is_structured() &&
         (json.contains(key) || std::any_of(json.begin(), json.end(), [&](const Json& inner) {
            return has_member_anywhere(inner, key);
          }));
}

/// The library's own teardown moves all that a container holds to a list, for fear of the depth.
void empty_out(Json& json) {
  if (auto* const items = json.get_ptr<Json::array_t*>()) {
    std::ranges::for_each(*items, empty_out);
    items->clear();
  } else if (auto* const members = json.get_ptr<Json::object_t*>()) {
    std::ranges::for_each(*members, empty_out, &Json::object_t::value_type::second);
    members->clear();
  }
}

std::shared_ptr<Json> shared(const Json& json) {
  return {new Json(json), [](Json* own) {
            empty_out(*own);
            delete own;
          }};
}

}  // namespace

std::shared_ptr<Json> parse_json(std::string_view text) {
  auto root = shared(nullptr);
  Builder builder(*root);
  Json::sax_parse(text, &builder);
  return root;
}

std::shared_ptr<Json> copy_json(const Json& json) { return shared(json); }

std::string format_json(const Json& json, bool indented) {
  return json.dump(indented ? 2 : -1, ' ', false, Json::error_handler_t::replace);
}

bool Field::is_object() const { return value_ != nullptr && value_->is_object(); }

bool Field::is_array() const { return value_ != nullptr && value_->is_array(); }

bool Field::is_text() const { return value_ != nullptr && value_->is_string(); }

void Field::refuse(const std::string& fault) const {
  const std::string path = (root_ != nullptr ? path_to(*root_, nearest_).value_or("") : "") + rest_;
  throw BadInput((path.empty() ? "the document" : path.substr(path[0] == '.' ? 1 : 0)) + " " +
                 fault);
}

Field Field::holding(const Json& value) const {
  Field field(value);
  field.root_ = root_;
  return field;
}

Field Field::lacking(std::string_view opening, std::string_view name) const {
  Field field = *this;
  field.value_ = nullptr;
  field.rest_.append(opening).append(name.substr(0, kLongestKeyShown));
  return field;
}

Field Field::operator[](std::string_view key) const {
  if (const auto* object = as<Json::object_t>(*this, "an object")) {
    if (object->size() > kMaxMembers) {
      refuse("is past the limit of " + std::to_string(kMaxMembers) + " members");
    }
    for (const auto& [name, value] : *object) {
      if (name == key) {
        return holding(value);
      }
    }
  }
  return lacking(".", key);
}

std::vector<std::pair<std::string_view, Field>> Field::members() const {
  std::vector<std::pair<std::string_view, Field>> members;
  if (const auto* object = as<Json::object_t>(*this, "an object")) {
    for (const auto& [name, value] : *object) {
      members.emplace_back(name, holding(value));
    }
  }
  return members;
}

std::size_t Field::size() const {
  const auto* array = as<Json::array_t>(*this, "an array");
  return array != nullptr ? array->size() : 0;
}

Field Field::at(std::size_t position) const {
  return position < size() ? holding((*value_)[position])
                           : lacking("[", std::to_string(position) + "]");
}

std::vector<Field> Field::items() const {
  std::vector<Field> items(size());
  for (std::size_t i = 0; i < items.size(); ++i) {
    items[i] = at(i);
  }
  return items;
}

bool Field::is_count() const {
  // glTF lets a whole number be written as 100.0 or 1e2.
  const double value = *this && value_->is_number() ? value_->get<double>() : -1;
  return value >= 0 && value <= 0x1p53 && value == std::floor(value);
}

std::size_t Field::count() const {
  if (!*this) {
    refuse("is missing");
  }
  if (!is_count()) {
    refuse("must be a whole number from 0 to 2^53");
  }
  return static_cast<std::size_t>(value_->get<double>());
}

std::size_t Field::index(std::size_t list_size) const {
  const std::size_t value = count();
  if (value >= list_size) {
    refuse("refers to number " + std::to_string(value) + " in a list of " +
           std::to_string(list_size));
  }
  return value;
}

std::optional<std::size_t> Field::optional_index(std::size_t list_size) const {
  return *this ? std::optional(index(list_size)) : std::nullopt;
}

double Field::number_or(double absent) const {
  if (!*this) {
    return absent;
  }
  if (!value_->is_number() || std::abs(value_->get<double>()) > std::numeric_limits<float>::max()) {
    refuse("must be a number that fits a float");
  }
  return value_->get<double>();
}

bool Field::flag() const {
  const auto* value = as<Json::boolean_t>(*this, "true or false");
  return value != nullptr && *value;
}

std::string_view Field::text() const {
  const auto* value = as<Json::string_t>(*this, "a string");
  return value != nullptr ? *value : std::string_view();
}

Slot Slot::below(Step step) const {
  Slot slot = *this;
  slot.path_.push_back(std::move(step));
  return slot;
}

Field Slot::field() const {
  Field field(*root_);
  for (const Step& step : path_) {
    const auto* key = std::get_if<std::string>(&step);
    field = key != nullptr ? field[*key] : field.at(std::get<std::size_t>(step));
  }
  return field;
}

Json& Slot::make() const {
  // This refuses a path through a value of the wrong type.
  if (const Field present = field()) {
    return const_cast<Json&>(present.json());
  }
  Json* value = root_;
  for (const Step& step : path_) {
    value = std::visit([&](const auto& key) { return &(*value)[key]; }, step);
  }
  return *value;
}

void Slot::set_flag(bool value) const { make() = value; }

void Slot::set_count(std::size_t value) const { make() = value; }

void Slot::set_text(std::string_view value) const {
  Json text(value);
  make() = std::move(text);
}

void Slot::set_name(std::string_view value) const {
  if (field().text() != value) {
    value.empty() ? erase() : set_text(value);
  }
}

void Slot::set_number(double value) const { make() = value; }

void Slot::set_numbers(std::span<const double> values) const {
  make() = Json::array_t(values.begin(), values.end());
}

void Slot::set_copy(const Field& value) const {
  Json copy = value ? value.json() : Json::object();
  make() = std::move(copy);
}

void Slot::erase() const {
  if (field()) {
    Slot parent = *this;
    parent.path_.pop_back();
    parent.make().erase(std::get<std::string>(path_.back()));
  }
}

void Slot::truncate(std::size_t size) const {
  if (size == 0) {
    erase();
  } else if (size < this->size()) {
    make().get_ref<Json::array_t&>().resize(size);
  }
}

void Slot::remove_items(const std::vector<bool>& is_removed) const {
  Json::array_t kept;
  for (std::size_t n = 0, count = size(); n < count; ++n) {
    if (n >= is_removed.size() || !is_removed[n]) {
      kept.push_back(std::move(at(n).make()));
    }
  }
  if (kept.empty()) {
    erase();
  } else {
    make() = std::move(kept);
  }
}

void erase_extension(const Slot& holder, std::string_view name) {
  const Slot extensions = holder["extensions"];
  if (extensions[name].field()) {
    (extensions.field().json().size() == 1 ? extensions : extensions[name]).erase();
  }
}

bool uses_extension(const Field& root, std::string_view name) {
  return std::ranges::count(root["extensionsUsed"].items(), name, &Field::text) > 0;
}

void declare_extension(const Slot& root, std::string_view name) {
  if (!uses_extension(root.field(), name)) {
    root["extensionsUsed"].next().set_text(name);
  }
}

void require_extension(const Slot& root, std::string_view name) {
  declare_extension(root, name);
  if (const Slot list = root["extensionsRequired"];
      std::ranges::count(list.field().items(), name, &Field::text) == 0) {
    list.next().set_text(name);
  }
}

void undeclare_if_unused(const Slot& root, std::string_view name) {
  if (has_member_anywhere(root.field().json(), std::string(name))) {
    return;
  }
  for (const char* list : {"extensionsUsed", "extensionsRequired"}) {
    std::vector<bool> is_it;
    for (const Field& listed : root[list].field().items()) {
      is_it.push_back(listed.text() == name);
    }
    root[list].remove_items(is_it);
  }
}

}  // namespace arris::io::gltf
