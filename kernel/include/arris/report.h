#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

namespace arris {

/// What a job did: named counts, and warnings for the user.
struct Report {
  struct Count {
    std::string name;
    std::size_t value = 0;
  };

  /// In the order first added. Names are `snake_case`, such as "points_merged".
  std::vector<Count> counts = {};
  std::vector<std::string> warnings = {};

  /// Adds to the count of that name, which starts at 0.
  ARRIS_API void add(std::string_view name, std::size_t amount);
  /// 0 if there is no count of that name.
  [[nodiscard]] ARRIS_API std::size_t count(std::string_view name) const;
  /// Adds a warning, unless the report already has that very one.
  ARRIS_API void warn(std::string warning);
  /// Adds another report's counts and warnings.
  ARRIS_API void merge(const Report& other);
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
