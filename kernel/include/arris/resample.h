#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/status.h>

#include <functional>

namespace arris {

/// Says whether to take an attribute.
using AttributeFilter = std::function<bool(Element kind, const AttributeColumn& column)>;

/// Gives `to` the attributes of `from` that the filter takes, or all. Each element of a face gets
/// the values at the nearest place on `from`, on its face's side of any seam, and so does an unused
/// point. An edge gets those of an edge that it lies along, or else the initial ones.
///
/// A column of the same name is replaced, and its `Attribute` handles give way to `from`'s. Other
/// handles stay live. Only cancellation makes it fail, and then nothing has changed.
ARRIS_API absl::Status resample_attributes(Mesh& to, const Mesh& from,
                                           const AttributeFilter& takes = {},
                                           const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
