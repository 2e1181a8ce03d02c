#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/material_look.h>
#include <arris/operators/placed_mesh.h>
#include <arris/report.h>

#include <functional>
#include <memory>
#include <span>
#include <vector>

namespace arris {

struct BakeOptions {
  /// A later release may raise these limits.
  static constexpr std::uint32_t kLargestSize = 8192;
  static constexpr std::uint32_t kMostSamples = 8;
  static constexpr std::uint32_t kMostRays = 4096;

  struct Maps {
    bool normal = false;
    /// With metal, roughness and emission too, where the source's differ from place to place.
    bool color = false;
    bool occlusion = false;
    bool height = false;
  };

  std::shared_ptr<const Mesh> from = {};
  /// What the source's materials count into: see `looks_of`.
  std::vector<MaterialLook> looks = {};
  /// Whether the source's vertex colours are linear, as glTF's are, and not sRGB.
  bool has_linear_colors = false;
  Maps maps = {.normal = true};
  std::uint32_t size = 1024;
  /// How far to look for the source, on each side of the surface.
  Length distance = percent(2);
  std::uint32_t set = 0;
  /// Along each side of a texel.
  std::uint32_t samples = 2;
  /// For occlusion: the rays from each texel, and how far they go.
  std::uint32_t rays = 16;
  Length reach = percent(25);
  const SurfaceSelection* selection = nullptr;
};

/// The images for some faces. Faces whose UVs would collide get different atlases, where their
/// materials or meshes tell them apart.
struct BakedAtlas {
  struct Owner {
    /// A position among the meshes that were given.
    std::size_t mesh = 0;
    FaceIndex face = {};
    /// That of the source there.
    MaterialLook::Alpha alpha = MaterialLook::Alpha::opaque;
  };

  /// Its numbers have meaning only if colour was baked.
  MaterialLook look = {};
  std::vector<Owner> faces = {};
};

struct BakeReport : Report {
  std::vector<BakedAtlas> atlases = {};
};

/// Draws what a detailed source looks like into images laid out by the mesh's UVs. Each sample
/// takes the nearest part of the source, along the displacement normal, that faces the same way.
/// Every other texel gets the nearest one's value.
///
/// For a normal map the mesh gets the tangents of `tangents`, and normals if it has none. Nothing
/// else changes, and handles stay live. It fails if the UVs have no area or repeat many times, or
/// if most of the surface is further from the source than `distance`. Counts "atlases" and
/// "texels".
ARRIS_API absl::StatusOr<BakeReport> bake(Mesh& mesh, const BakeOptions& options,
                                          const Context& context = {});

/// The same for several meshes, in the source's space. `take` gets each atlas as it is finished.
/// Percentages are of the box round them all.
ARRIS_API absl::StatusOr<Report> bake_together(std::span<const PlacedMesh> meshes,
                                               const BakeOptions& options,
                                               const std::function<absl::Status(BakedAtlas)>& take,
                                               const Context& context = {});

}  // namespace arris

#include <arris/detail/restore_macros.h>
