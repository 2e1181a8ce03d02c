#include <arris/view/marks.h>

#include <string_view>

#include "element_center.h"

namespace arris {
namespace {

constexpr std::string_view kColorName = "mark_color";
constexpr std::string_view kArrowName = "mark_arrow";
constexpr std::string_view kLabelPrefix = "mark_label_";

// Alpha says whether there is a mark. It fades in a blend, so a new point is marked only if all
// its sources were.
template <class On>
constexpr AttributeKey<On, Vec4f> kColor{kColorName};
constexpr float kLeastAlpha = 0.9999F;

template <class On>
constexpr AttributeKey<On, Vec3f> kArrow{kArrowName, {Interpolation::linear, Meaning::offset}};

bool is_label(const AttributeColumn& column) {
  return column.type() == ValueType::flag && column.name().starts_with(kLabelPrefix);
}

template <class On>
void pin(Mesh& mesh, On element, const MarkStyle& style) {
  const std::uint32_t row = mesh.index(element).value;
  mesh.value(mesh.add_attribute(kColor<On>), element) = {style.color.x, style.color.y,
                                                         style.color.z, 1};
  if (style.arrow != Vec3{} || mesh.find_attribute(kArrow<On>)) {
    mesh.value(mesh.add_attribute(kArrow<On>), element) = Vec3f::from(style.arrow);
  }
  for (AttributeColumn& column : mesh.attributes<On>().columns()) {
    if (is_label(column)) {
      column.values<bool>()[row] = false;
    }
  }
  if (!style.label.empty()) {
    const std::string name = std::string(kLabelPrefix) + style.label;
    mesh.value(mesh.add_attribute(AttributeKey<On, bool>{name, {Interpolation::copy}}), element) =
        true;
  }
}

template <class On>
void collect(const Mesh& mesh, std::vector<Mark>& marks) {
  const auto colors = mesh.raw_values(kColor<On>);
  const auto arrows = mesh.raw_values(kArrow<On>);
  for (typename On::IndexType index{0}; index.value < colors.size(); ++index.value) {
    if (!mesh.raw().is_live(index) || !(colors[index].w >= kLeastAlpha)) {
      continue;
    }
    Mark& mark = marks.emplace_back();
    mark.position = view::center_of(mesh.raw(), index);
    mark.style.color = colors[index].xyz();
    mark.style.arrow = arrows.empty() ? Vec3{} : Vec3::from(arrows[index]);
    for (const AttributeColumn& column : mesh.attributes<On>().columns()) {
      if (is_label(column) && column.values<bool>()[index.value]) {
        mark.style.label = column.name().substr(kLabelPrefix.size());
      }
    }
  }
}

}  // namespace

void pin_mark(Mesh& mesh, Point point, const MarkStyle& style) { pin(mesh, point, style); }
void pin_mark(Mesh& mesh, Edge edge, const MarkStyle& style) { pin(mesh, edge, style); }
void pin_mark(Mesh& mesh, Face face, const MarkStyle& style) { pin(mesh, face, style); }

std::vector<Mark> pinned_marks(const Mesh& mesh) {
  std::vector<Mark> marks;
  collect<Point>(mesh, marks);
  collect<Edge>(mesh, marks);
  collect<Face>(mesh, marks);
  return marks;
}

void remove_marks(Mesh& mesh) {
  for (const Element kind : {Element::point, Element::edge, Element::face}) {
    AttributeTable& table = mesh.attributes(kind);
    table.remove(kColorName);
    table.remove(kArrowName);
    for (std::size_t i = table.columns().size(); i-- > 0;) {
      if (is_label(table.columns()[i])) {
        table.remove(std::string(table.columns()[i].name()));
      }
    }
  }
}

}  // namespace arris
