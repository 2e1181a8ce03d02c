#pragma once

#include <arris/context.h>

#include "uv/atlas/sheet.h"

namespace arris::uv {

/// Places the outlines in a sheet's free cells, `padding` apart, at the largest common scale that
/// it finds. Gives nothing if only specks of them would fit. Fails only if cancelled.
absl::StatusOr<std::optional<std::vector<Placement>>> pack_outlines(
    std::span<const Outline> outlines, const Sheet& sheet, int padding, const Context& context);

}  // namespace arris::uv
