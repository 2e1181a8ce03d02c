#include <arris/detail/contain.h>
#include <arris/detail/names.h>
#include <arris/registry.h>

#include <algorithm>
#include <stdexcept>

#include "registry_access.h"
#include "value_text.h"

namespace arris {
namespace {

/// Tells a wrong declaration from an exception in the module's own code.
struct BadDeclaration : std::invalid_argument {
  using std::invalid_argument::invalid_argument;
};

void check_name(std::string_view name, const std::string& of) {
  if (!detail::is_valid_name(name)) {
    throw BadDeclaration("'" + std::string(name) + "' cannot name " + of +
                         ": use lower-case letters, digits and hyphens, and start with a letter");
  }
}

constexpr std::string_view kBuiltIn = "built-in";

bool gives_way(const Descriptor& descriptor) {
  return descriptor.origin == kBuiltIn && !detail::is_reserved_name(descriptor.name);
}

bool has_parameter(const Descriptor& descriptor, const std::string& name) {
  return std::ranges::count(descriptor.parameters, name, &Parameter::name) > 0;
}

/// What can be judged only once the declaration is complete.
absl::Status check_complete(const Descriptor& descriptor) {
  for (const Parameter& parameter : descriptor.parameters) {
    if (!parameter.default_value.empty()) {
      ARRIS_TRY(detail::located("the default of '" + parameter.name + "'",
                                detail::parse_value(parameter, parameter.default_value).status()));
    }
  }
  for (const auto& group : descriptor.alternatives) {
    for (const std::string& name : group) {
      if (!has_parameter(descriptor, name)) {
        return absl::InvalidArgumentError("any_of names '" + name + "', which is no parameter");
      }
    }
  }
  return absl::OkStatus();
}

}  // namespace

void detail::add_parameter(Operator& to, Parameter parameter, const Value& initial,
                           Binding binding) {
  Descriptor& descriptor = to.descriptor;
  check_name(parameter.name, "a parameter of '" + descriptor.name + "'");
  if (has_parameter(descriptor, parameter.name)) {
    throw BadDeclaration("'" + descriptor.name + "' has two parameters called '" + parameter.name +
                         "'");
  }
  parameter.default_value = format_value(parameter, initial);
  descriptor.parameters.push_back(std::move(parameter));
  to.bindings.push_back(std::move(binding));
}

Parameter& detail::last_parameter(Operator& of) {
  if (of.descriptor.parameters.empty()) {
    throw BadDeclaration("'" + of.descriptor.name + "' sets a limit before it has a parameter");
  }
  return of.descriptor.parameters.back();
}

detail::Binding& detail::last_mesh(Operator& of) {
  if (last_parameter(of).type != ParameterType::mesh) {
    throw BadDeclaration("'" + of.descriptor.name + "' treats '" + last_parameter(of).name +
                         "' as a mesh, which it is not");
  }
  return of.bindings.back();
}

void detail::accept_selection(Operator& to, bool is_span) {
  if (is_span != (to.descriptor.kind == OperatorKind::asset)) {
    throw BadDeclaration("'" + to.descriptor.name + "' must take its selection as a " +
                         (is_span ? "pointer" : "span, with one for each mesh"));
  }
  to.descriptor.knows_selections = to.descriptor.kind != OperatorKind::shape;
}

void detail::add_placement(Operator& to) {
  last_mesh(to).is_placed = true;
  const std::string mesh = last_parameter(to).name;
  const auto add = [&](const char* name, const std::string& help, double initial) {
    add_parameter(to, {name, help, ParameterType::vector}, {.numbers = {initial, initial, initial}},
                  {[](void* /*options*/, const Value& /*value*/) {}});
  };
  add("scale", "First scales the mesh of '" + mesh + "'", 1);
  add("rotate", "Then turns it, in degrees about x, y and z", 0);
  add("translate", "Then moves it", 0);
}

void detail::RegistryAccess::add_family(Registry& registry, Module module,
                                        std::string_view family) {
  const std::size_t before = registry.operators_.size();
  if (const absl::Status status = registry.install(module, kBuiltIn); !status.ok()) {
    throw std::logic_error(std::string(status.message()));
  }
  for (std::size_t i = before; i < registry.operators_.size(); ++i) {
    registry.operators_[i]->descriptor.family = family;
  }
}

absl::StatusOr<std::shared_ptr<const detail::Operator>> detail::RegistryAccess::find(
    const Registry& registry, std::string_view name) {
  std::vector<std::string> names;
  for (const auto& candidate : registry.operators_) {
    if (candidate->descriptor.name == name) {
      return std::shared_ptr<const Operator>(candidate);
    }
    names.push_back(candidate->descriptor.name);
  }
  std::ranges::sort(names);
  std::string hint = suggestion(name, names);
  if (hint.empty() && !names.empty()) {
    hint = "; there is " + one_of(names);
  }
  return absl::NotFoundError("no operator is called '" + std::string(name) + "'" + hint);
}

detail::Operator& Registry::insert(std::string_view name, std::string_view summary,
                                   OperatorKind kind, std::shared_ptr<void> (*make_options)()) {
  check_name(name, "an operator");
  const auto other = std::ranges::find_if(
      operators_, [&](const auto& each) { return each->descriptor.name == name; });
  const bool is_taken = other != operators_.end();
  if (is_taken) {
    if (const Descriptor& taken = (*other)->descriptor; !gives_way(taken)) {
      throw BadDeclaration("there is already an operator called '" + taken.name + "'" +
                           (taken.origin.empty() ? "" : " (" + taken.origin + ")"));
    }
    hidden_.push_back(std::move(*other));
    operators_.erase(other);
  }
  detail::Operator& added = *operators_.emplace_back(std::make_shared<detail::Operator>());
  added.descriptor = {.name = std::string(name),
                      .summary = std::string(summary),
                      .kind = kind,
                      .hides_builtin = is_taken};
  added.make_options = make_options;
  return added;
}

absl::Status Registry::install(Module module, std::string_view origin) {
  Registry grown = *this;
  const absl::Status status = detail::contain([&] {
    try {
      module(grown);
    } catch (const BadDeclaration& error) {
      return absl::InvalidArgumentError(error.what());
    }
    const std::size_t kept = operators_.size() - (grown.hidden_.size() - hidden_.size());
    for (std::size_t i = kept; i < grown.operators_.size(); ++i) {
      Descriptor& descriptor = grown.operators_[i]->descriptor;
      ARRIS_TRY(detail::located(descriptor.name, check_complete(descriptor)));
      if (descriptor.origin.empty()) {
        descriptor.origin = origin;
      }
    }
    return absl::OkStatus();
  });
  ARRIS_TRY(detail::located(std::string(origin), status));
  *this = std::move(grown);
  return absl::OkStatus();
}

absl::StatusOr<const Descriptor*> Registry::find(std::string_view name) const {
  ARRIS_ASSIGN(const auto found, detail::RegistryAccess::find(*this, name));
  return &found->descriptor;
}

std::vector<const Descriptor*> Registry::descriptors() const {
  std::vector<const Descriptor*> all;
  all.reserve(operators_.size());
  for (const auto& each : operators_) {
    all.push_back(&each->descriptor);
  }
  std::ranges::sort(all, {}, &Descriptor::name);
  return all;
}

}  // namespace arris
