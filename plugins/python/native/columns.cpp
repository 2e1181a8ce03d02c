#include "columns.h"

#include <algorithm>
#include <cctype>

namespace arris::python {
namespace {

namespace keys = attributes;

/// Calls `use` with each standard key that has this name, less its number.
template <class Use>
void with_standard_key(Element on, std::string name, const Use& use) {
  const auto is_digit = [](unsigned char letter) { return std::isdigit(letter) != 0; };
  const bool is_numbered = std::erase_if(name, is_digit) > 0;
  const auto offer = [&]<class On, class T>(const AttributeKey<On, T>& key) {
    if (On::kElement == on && key.name == name) {
      use(key);
    }
  };
  const auto offer_all = [&](const auto&... all) { (offer(all), ...); };
  offer_all(keys::kJoints, keys::kWeights, keys::kUv, keys::kColor,
            AttributeKey<Point, Vec3f>{"morph.position", {.meaning = Meaning::offset}},
            AttributeKey<Corner, Vec3f>{"morph.normal", {.meaning = Meaning::normal_offset}},
            AttributeKey<Corner, Vec3f>{"morph.tangent", {.meaning = Meaning::tangent_offset}});
  if (!is_numbered) {
    offer_all(keys::kDisplacementNormal, keys::kNormal, keys::kTangent, keys::kSharp,
              keys::kMaterial, keys::kGroup, keys::kObject, keys::kSmoothingGroup,
              keys::kFlatByDefault, keys::kTangentUvSet, keys::kFaceColor);
  }
}

template <class On>
void add_plain_column(Mesh& mesh, const std::string& name, ColumnKind kind) {
  visit(kind.type,
        [&]<class T>(T /*zero*/) { mesh.add_attribute(AttributeKey<On, T>{name, kind.rules}); });
}

}  // namespace

std::optional<ColumnKind> standard_kind(Element on, const std::string& name) {
  std::optional<ColumnKind> kind;
  with_standard_key(on, name, [&]<class On, class T>(const AttributeKey<On, T>& key) {
    kind = {value_type_of<T>(), key.rules};
  });
  return kind;
}

AttributeColumn& add_column(Mesh& mesh, Element on, const std::string& name, ColumnKind kind) {
  with_standard_key(on, name, [&]<class On, class T>(const AttributeKey<On, T>& key) {
    if (kind.type == value_type_of<T>()) {
      mesh.add_attribute(AttributeKey<On, T>{name, kind.rules, key.initial});
    }
  });
  constexpr std::array kAdders = {add_plain_column<Point>, add_plain_column<Vertex>,
                                  add_plain_column<Edge>,  add_plain_column<HalfEdge>,
                                  add_plain_column<Face>,  add_plain_column<Corner>};
  kAdders.at(static_cast<std::size_t>(on))(mesh, name, kind);
  return *mesh.attributes(on).find(name);
}

}  // namespace arris::python
