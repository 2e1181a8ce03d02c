#include <arris/version.h>

#include "bindings.h"

namespace arris::python {
namespace {

void bind_enums(nb::module_& module) {
  nb::enum_<Element>(module, "Element")
      .value("point", Element::point)
      .value("vertex", Element::vertex)
      .value("edge", Element::edge)
      .value("half_edge", Element::half_edge)
      .value("face", Element::face)
      .value("corner", Element::corner);
  nb::enum_<Interpolation>(module, "Interpolation")
      .value("linear", Interpolation::linear)
      .value("unit_vector", Interpolation::unit_vector)
      .value("copy", Interpolation::copy);
  nb::enum_<Meaning>(module, "Meaning")
      .value("none", Meaning::none)
      .value("position", Meaning::position)
      .value("offset", Meaning::offset)
      .value("normal", Meaning::normal)
      .value("tangent", Meaning::tangent);
}

void bind_all(nb::module_& module) {
  // A registered operator keeps its module's meshes alive to the end.
  nb::set_leak_warnings(false);
  translate_exceptions();
  module.def("version", [] { return ARRIS_VERSION; });
  bind_enums(module);
  MeshClass mesh(module, "Mesh");
  AssetClass asset(module, "Asset");
  bind_elements(module, mesh);
  bind_mesh_arrays(mesh);
  bind_attributes(mesh);
  bind_edits(mesh);
  bind_mesh_state(mesh);
  bind_measures(mesh);
  bind_search(module);
  bind_asset(asset);
  bind_files(module, mesh, asset);
  bind_script_operator(module);
  bind_pipeline(module);
}

}  // namespace
}  // namespace arris::python

NB_MODULE(_core, module) { arris::python::bind_all(module); }
