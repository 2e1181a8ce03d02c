#pragma once
#include <arris/detail/hide_macros.h>

#include <array>

/// @file
/// Not API: the name of each `testing::Check`, in order.

namespace arris::detail {

inline constexpr std::array kCheckNames = {
    "runs",        "valid",     "closed",      "declared", "attributes", "deterministic",
    "cancellable", "selection", "edge_values", "sewn",     "uv_area"};

}  // namespace arris::detail

#include <arris/detail/restore_macros.h>
