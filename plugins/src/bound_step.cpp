#include <arris/detail/bound_step.h>
#include <arris/detail/contain.h>
#include <arris/detail/names.h>
#include <arris/measure.h>
#include <arris/operators/normals.h>
#include <arris/operators/triangulate.h>
#include <arris/surface_bounds.h>

#include <algorithm>

#include "registry_access.h"
#include "step_files.h"
#include "value_text.h"

namespace arris::detail {
namespace {

std::size_t position_of(const Descriptor& descriptor, const std::string& name) {
  return std::ranges::find(descriptor.parameters, name, &Parameter::name) -
         descriptor.parameters.begin();
}

absl::Status unknown_parameter(const Descriptor& descriptor, const std::string& key) {
  std::vector<std::string> names(descriptor.parameters.size());
  std::ranges::transform(descriptor.parameters, names.begin(), &Parameter::name);
  std::string hint = suggestion(key, names);
  if (hint.empty()) {
    hint = names.empty() ? "; it takes none" : "; it takes " + one_of(names);
  }
  return absl::InvalidArgumentError("no parameter is called '" + key + "'" + hint);
}

absl::Status read_arguments(const Step& step, BoundStep& bound) {
  const Descriptor& descriptor = bound.descriptor();
  bound.values.resize(descriptor.parameters.size());
  for (const auto& [key, text] : step.arguments) {
    const std::size_t position = position_of(descriptor, key);
    if (position == descriptor.parameters.size()) {
      return unknown_parameter(descriptor, key);
    }
    if (bound.values[position]) {
      return absl::InvalidArgumentError(key + " is given twice");
    }
    absl::StatusOr<Value> value = parse_value(descriptor.parameters[position], text);
    ARRIS_TRY(located(key, value.status()));
    if (value->is_percent && descriptor.kind == OperatorKind::shape) {
      return absl::InvalidArgumentError(key + ": a shape has no mesh to take a percentage of");
    }
    bound.values[position] = *std::move(value);
  }
  return absl::OkStatus();
}

absl::Status check_given(const BoundStep& step) {
  const Descriptor& descriptor = step.descriptor();
  const auto is_given = [&](const std::string& name) {
    const std::size_t position = position_of(descriptor, name);
    return position < step.values.size() && step.values[position].has_value();
  };
  const std::string example =
      descriptor.examples.empty() ? "" : ", as in " + descriptor.examples.front();
  for (const Parameter& parameter : descriptor.parameters) {
    if (parameter.required && !is_given(parameter.name)) {
      return absl::InvalidArgumentError("it needs " + parameter.name + example);
    }
  }
  for (const auto& group : descriptor.alternatives) {
    if (std::ranges::none_of(group, is_given)) {
      return absl::InvalidArgumentError("it needs " + one_of(group) + example);
    }
  }
  return absl::OkStatus();
}

absl::Status apply_rules(BoundStep& step) {
  const std::shared_ptr<void> options = options_of(step, [] { return 1.0; });
  for (const auto& check : step.target->checks) {
    if (const absl::Status status = check(options.get()); !status.ok()) {
      return absl::InvalidArgumentError(status.message());
    }
  }
  const bool reads_normals =
      step.target->reads_old_normals && step.target->reads_old_normals(options.get());
  step.old_normals = reads_normals ? OldNormals::used : step.descriptor().old_normals;
  step.needs = step.descriptor().needs;
  for (const auto& [need, applies] : step.target->conditional_needs) {
    step.needs = step.needs | (applies(options.get()) ? need : Need::none);
  }
  auto changes = static_cast<std::uint32_t>(step.descriptor().changes);
  for (const auto& [change, applies] : step.target->conditional_changes) {
    changes &= applies(options.get()) ? changes : ~static_cast<std::uint32_t>(change);
  }
  step.changes = Change{changes};
  return absl::OkStatus();
}

}  // namespace

std::shared_ptr<void> options_of(const BoundStep& step, const std::function<double()>& diagonal) {
  std::shared_ptr<void> options = step.target->make_options();
  for (std::size_t i = 0; i < step.values.size(); ++i) {
    std::optional<Value> value = step.values[i];
    if (const Parameter& parameter = step.descriptor().parameters[i];
        !value && step.diagonal && parameter.type == ParameterType::length &&
        parameter.default_value.ends_with('%')) {
      value = parse_value(parameter, parameter.default_value).value();
    }
    const Binding& binding = step.target->bindings[i];
    if (value && value->is_percent && (step.diagonal || !binding.holds_percent)) {
      value = Value{
          .numbers = {
              percent(value->numbers[0]).resolve(step.diagonal ? *step.diagonal : diagonal())}};
    }
    if (value) {
      binding.assign(options.get(), *value);
    }
  }
  if (!step.selections.empty() && step.target->take_selection) {
    step.target->take_selection(options.get(), step.selections.data(), step.selections.size());
  }
  if (static const MeshSetting kAlone; step.target->take_setting) {
    step.target->take_setting(options.get(), step.setting != nullptr ? step.setting : &kAlone);
  }
  if (step.diagonal && step.target->take_diagonal) {
    step.target->take_diagonal(options.get(), *step.diagonal);
  }
  return options;
}

absl::StatusOr<BoundStep> bind_step(const Registry& registry, const Step& step,
                                    const Pipeline::Inputs& inputs) {
  const auto found = RegistryAccess::find(registry, step.name);
  if (!found.ok()) {
    return absl::InvalidArgumentError(found.status().message());
  }
  BoundStep bound{.target = *found, .values = {}, .text = to_string(step)};
  ARRIS_TRY(contain([&] { return read_arguments(step, bound); }));
  ARRIS_TRY(check_given(bound));
  ARRIS_TRY(contain([&] { return load_step_files(registry, step.folder, inputs, bound); }));
  ARRIS_TRY(contain([&] { return apply_rules(bound); }));
  return bound;
}

absl::Status meet_needs(const BoundStep& step, Mesh& mesh, const Context& context) {
  if (has(step.needs, Need::uvs) && mesh.face_count() > 0 &&
      !mesh.find_attribute(attributes::kUv)) {
    return absl::FailedPreconditionError("it needs UVs, and the mesh has none; try project-uv");
  }
  if (has(step.needs, Need::closed) && !is_closed(mesh)) {
    return absl::FailedPreconditionError(
        "it needs a closed mesh, and this one has open borders; try weld or fill-holes");
  }
  const Context quiet = context.without_progress();
  if (has(step.needs, Need::triangles)) {
    ARRIS_TRY(triangulate(mesh, {}, quiet));
  }
  if (has(step.needs, Need::normals) && !mesh.find_attribute(attributes::kNormal)) {
    ARRIS_TRY(normals(mesh, {.purpose = NormalsFor::shading, .as_shown = true}, quiet));
  }
  if (has(step.needs, Need::displacement_normals) &&
      !mesh.find_attribute(attributes::kDisplacementNormal)) {
    ARRIS_TRY(normals(mesh, {.purpose = NormalsFor::displacement}, quiet));
  }
  return absl::OkStatus();
}

double diagonal_of_meshes(const Asset& asset) {
  Bounds all;
  for (const NamedMesh& named : asset.meshes) {
    if (const Bounds box = surface_bounds(named.mesh); !box.empty()) {
      all.add(box.min);
      all.add(box.max);
    }
  }
  return all.diagonal();
}

absl::StatusOr<Report> call(const BoundStep& step, Mesh& mesh, Context context) {
  const auto diagonal = [&] { return surface_bounds(mesh).diagonal(); };
  return contain(
      [&] { return step.target->run(&mesh, options_of(step, diagonal).get(), context); });
}

absl::StatusOr<Report> call(const BoundStep& step, Asset& asset, Context context) {
  const auto diagonal = [&] { return diagonal_of_meshes(asset); };
  return contain(
      [&] { return step.target->run(&asset, options_of(step, diagonal).get(), context); });
}

}  // namespace arris::detail
