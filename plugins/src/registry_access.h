#pragma once

#include <arris/registry.h>

namespace arris::detail {

struct RegistryAccess {
  /// Adds a file of built-ins. Throws `std::logic_error` if it cannot be installed.
  static void add_family(Registry& registry, Module module, std::string_view family);

  /// Fails as `Registry::find` does. The operator may outlast the registry.
  static absl::StatusOr<std::shared_ptr<const Operator>> find(const Registry& registry,
                                                              std::string_view name);
};

}  // namespace arris::detail
