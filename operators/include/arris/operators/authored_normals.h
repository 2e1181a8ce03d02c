#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>

namespace arris {

/// Before moving points: notes, in a corner attribute that edits carry, which way the surface
/// faces. It does nothing to a mesh without shading normals. Handles stay live.
ARRIS_API void note_facing(Mesh& mesh, const Context& context = {});

/// After moving points: turns each shading normal by as much as the surface has turned under it
/// since `note_facing`, so that the artist's normals live on, and removes the note. Tangents and
/// morph targets follow. With no note, it is `refresh_shading`. Handles stay live.
ARRIS_API absl::Status tilt_shading(Mesh& mesh, const Context& context = {});

/// Removes the note, for when no point has moved after all.
ARRIS_API void forget_facing(Mesh& mesh);

/// Whether the mesh has shading normals, and each is just its face's own.
[[nodiscard]] ARRIS_API bool is_flat_shaded(const Mesh& mesh);

/// After giving the same shape other faces: keeps the normals that the edits carried, but for those
/// of flat-shaded facets, which belonged to the old faces. Handles stay live.
ARRIS_API void renew_facets(Mesh& mesh, const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
