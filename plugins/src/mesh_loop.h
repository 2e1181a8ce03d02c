#pragma once

#include <arris/context.h>

#include <cstddef>
#include <functional>
#include <span>

namespace arris::detail {

/// Calls `work(n, context)` for each of some meshes, whose shares of the progress go by `sizes`.
/// They start in order, one after another or `side_by_side` on the context's threads. None starts
/// after one has failed, and the error is that of the first in order.
absl::Status work_on_each(std::span<const std::size_t> sizes, bool side_by_side,
                          const Context& context,
                          const std::function<absl::Status(std::size_t, const Context&)>& work);

}  // namespace arris::detail
