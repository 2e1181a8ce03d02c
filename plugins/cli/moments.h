#pragma once

#include <arris/io/asset.h>
#include <deque>
#include "commands.h"

namespace arris::cli {

struct TitledAsset {
  std::string title;
  Asset asset;
};

/// How many panels `--lod` and `--time` make of each.
[[nodiscard]] std::size_t count_moments(const ViewArguments& arguments);

/// Each asset at each level of detail that is asked for, and each of those at each time.
absl::StatusOr<std::deque<TitledAsset>> take_moments(std::deque<TitledAsset> assets,
                                                     const ViewArguments& arguments);

}  // namespace arris::cli
