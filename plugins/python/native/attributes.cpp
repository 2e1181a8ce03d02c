// Attributes, as whole arrays and as one element's value.

#include <arris/copy_attributes.h>

#include "arrays.h"
#include "bindings.h"
#include "columns.h"
#include "rows.h"

namespace arris::python {
namespace {

/// A selection's own data, which edits carry and a script must not disturb.
bool is_working_data(const std::string& name) { return name.starts_with("arris."); }

std::vector<Text> attribute_names(const MeshRef& self, Element on) {
  std::vector<Text> names;
  for (const AttributeColumn& column : self.read().attributes(on).columns()) {
    if (!is_working_data(column.name())) {
      names.emplace_back(column.name());
    }
  }
  return names;
}

template <class AnyMesh>
auto& column_called(AnyMesh& mesh, Element on, const std::string& name) {
  auto* const column = mesh.attributes(on).find(name);
  if (column == nullptr || is_working_data(name)) {
    throw Failure(kBadName,
                  "no " + std::string(name_of(on)) + " attribute is called '" + name + "'");
  }
  return *column;
}

AnyArray read_values(const AttributeColumn& column, std::span<const std::uint32_t> slots,
                     std::optional<std::size_t> rows) {
  return visit(column.type(), [&]<class T>(T /*zero*/) {
    return nb::borrow<AnyArray>(nb::cast(
        array_of<const ScalarOf<T>>(bytes_in(column, slots), shape_of(rows, kWidthOf<T>))));
  });
}

AnyArray get_attribute(const MeshRef& self, Element on, const Text& name) {
  const std::vector<std::uint32_t> slots = slots_by_row(self.read(), on);
  return read_values(column_called(self.read(), on, name), slots, slots.size());
}

void set_attribute(const MeshRef& self, Element on, const Text& name, const ArrayLike& values,
                   std::optional<Interpolation> interpolation, std::optional<Meaning> meaning) {
  const Numbers numbers(values, "the attribute '" + name + "'");
  if (name.empty() || is_working_data(name)) {
    throw Failure(kBadValue, "an attribute's name must not be empty, or start with 'arris.'");
  }
  Mesh& mesh = self.edit();
  const AttributeColumn* const old = mesh.attributes(on).find(name);
  const std::optional<ColumnKind> fixed =
      old != nullptr ? ColumnKind{old->type(), old->rules()} : standard_kind(on, name);
  ColumnKind kind = fixed ? *fixed : ColumnKind{numbers.natural_type()};
  kind.rules = {interpolation.value_or(kind.rules.interpolation),
                meaning.value_or(kind.rules.meaning)};
  if (fixed && fixed->rules != kind.rules) {
    throw Failure(kBadValue, "the attribute '" + name + "' already has other rules");
  }
  const std::vector<std::uint32_t> slots = slots_by_row(mesh, on);
  const std::vector<std::byte> bytes = numbers.values(kind.type, slots.size());
  set_bytes_in(add_column(mesh, on, name, kind), slots, bytes);
}

template <class Kind>
void bind_values_of(MeshClass& mesh) {
  mesh.def(
          "value",
          [](const MeshRef& self, const Text& name, Kind element) {
            const std::array slot = {self.read().index(element).value};
            const AnyArray value =
                read_values(column_called(self.read(), Kind::kElement, name), slot, {});
            return nb::cast<int>(value.attr("ndim")) == 0
                       ? nb::borrow<nb::any>(value.attr("item")())
                       : nb::borrow<nb::any>(value);
          },
          "name"_a, "element"_a, "One element's value of an attribute.")
      .def(
          "set_value",
          [](const MeshRef& self, const Text& name, Kind element, const ArrayLike& value) {
            const Numbers numbers(value, "value");
            AttributeColumn& column = column_called(self.edit(), Kind::kElement, name);
            set_bytes_in(column, std::array{self.read().index(element).value},
                         numbers.values(column.type(), {}));
          },
          "name"_a, "element"_a, "value"_a, "Sets one element's value of an attribute.")
      .def(
          "copy_attributes",
          [](const MeshRef& self, Kind to, Kind source) {
            copy_attributes(self.edit(), to, source);
          },
          "to"_a, "source"_a, "Gives an element all the values of another of its kind.");
}

}  // namespace

void bind_attributes(MeshClass& mesh) {
  mesh.def("_attribute_names", attribute_names)
      .def("_attribute", get_attribute)
      .def("_set_attribute", set_attribute, "on"_a, "name"_a, "values"_a.none(),
           "interpolation"_a.none(), "meaning"_a.none())
      .def("_remove_attribute", [](const MeshRef& self, Element on, const Text& name) {
        column_called(self.edit(), on, name);
        self.edit().attributes(on).remove(name);
      });
  bind_values_of<Point>(mesh);
  bind_values_of<Vertex>(mesh);
  bind_values_of<Edge>(mesh);
  bind_values_of<HalfEdge>(mesh);
  bind_values_of<Face>(mesh);
  bind_values_of<Corner>(mesh);
}

}  // namespace arris::python
