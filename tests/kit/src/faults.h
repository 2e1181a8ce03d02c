#pragma once

#include <arris/descriptor.h>
#include <arris/mesh.h>
#include <arris/testing/conformance.h>

#include <optional>
#include <string>
#include <vector>

namespace arris::testing {

struct Fault {
  Check check = Check::runs;
  std::string text = {};
  std::optional<Vec3> place = {};
};

/// Gives the mesh every kind of attribute, each with one value throughout. Whatever the kernel's
/// edits carry then keeps that value, so any other one was set, or was never given.
Mesh dressed(Mesh mesh);

std::optional<Fault> find_invalidity(const Mesh& mesh);

/// The rest take valid meshes.
std::optional<Fault> find_opening(const Mesh& before, const Mesh& after, Change declared);
std::vector<Fault> find_undeclared_changes(const Mesh& before, const Mesh& after, Change declared);

}  // namespace arris::testing
