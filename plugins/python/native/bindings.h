#pragma once

#include <nanobind/nanobind.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/function.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/vector.h>

#include "failure.h"
#include "store.h"
#include "text.h"

/// @file
/// The parts of the module `arris._core`. A name that starts with an underscore is for the
/// package's own Python, which gives it its public form.

namespace arris::python {

using nb::literals::operator""_a;

using MeshClass = nb::class_<MeshRef>;
using AssetClass = nb::class_<AssetRef>;
/// The first parameter of a method.
using Self = const MeshRef&;
using AssetSelf = const AssetRef&;

void bind_elements(nb::module_& module, MeshClass& mesh);
void bind_mesh_arrays(MeshClass& mesh);
void bind_attributes(MeshClass& mesh);
void bind_edits(MeshClass& mesh);
void bind_mesh_state(MeshClass& mesh);
void bind_measures(MeshClass& mesh);
void bind_search(nb::module_& module);
void bind_asset(AssetClass& asset);
void bind_files(nb::module_& module, MeshClass& mesh, AssetClass& asset);
void bind_script_operator(nb::module_& module);
void bind_pipeline(nb::module_& module);

}  // namespace arris::python
