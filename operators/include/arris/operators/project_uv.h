#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>
#include <arris/report.h>

#include <cstdint>

namespace arris {

/// Each is centred on the mesh's bounds, and unmirrored from outside the shape that it names.
enum class UvProjection : std::uint8_t {
  sphere,    ///< u is longitude and v latitude.
  cylinder,  ///< u is longitude, and v goes from the lowest point to the highest.
  box,       ///< Each face is seen along the axis nearest its normal. The longest extent spans 1.
  plane,     ///< Every face is seen from the axis's positive end. The longer extent spans 1.
};

enum class Axis : std::uint8_t { x, y, z };

struct ProjectUvOptions {
  UvProjection kind = UvProjection::sphere;
  /// Which way is up. u is 0.5 toward +z if that is y, and otherwise toward -y.
  Axis axis = Axis::y;
};

/// Replaces the first UV set, on any mesh, and recomputes tangents if there are some. It then cuts
/// the seams as `split_seams` does, whose counts it returns. For a sphere or a cylinder that
/// repairs the join and the poles too, so u may pass 1, and a face or edge on the axis is split.
/// Points stay live; cut and split edges go stale.
ARRIS_API absl::StatusOr<Report> project_uv(Mesh& mesh, const ProjectUvOptions& options = {},
                                            const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
