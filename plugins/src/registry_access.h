#pragma once

#include <arris/registry.h>

namespace arris::detail {

struct RegistryAccess {
  /// Fails as `Registry::find` does. The operator may outlast the registry.
  static absl::StatusOr<std::shared_ptr<const Operator>> find(const Registry& registry,
                                                              std::string_view name);
};

}  // namespace arris::detail
