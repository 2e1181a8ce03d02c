#pragma once

#include <arris/io/asset.h>
#include <arris/io/frames.h>
#include <arris/measure.h>
#include <arris/uv_layout.h>

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace arris::cli {

/// The figures of one mesh, or the sums over several.
struct Figures {
  std::size_t points = 0;
  std::size_t vertices = 0;
  Topology topology = {};
  Bounds bounds = {};
  double area = 0;
  /// Unset unless the surface is closed and consistently wound.
  std::optional<double> volume = {};
  /// By set, where the mesh first stands. Over several, the stretch is a mean by coverage.
  std::map<std::uint32_t, UvFigures> uvs = {};
};

struct AttributeSummary {
  std::string element;
  std::string name;
  std::string type;
};

struct MeshSummary {
  std::string name;
  Figures figures;
  std::vector<AttributeSummary> attributes;
};

/// What `arris info` shows beside the asset's own lists.
struct AssetSummary {
  /// Each mesh counts once, in its own space, but the bounds are round the instances.
  Figures total;
  std::vector<MeshSummary> meshes;
  std::vector<AnimationInfo> animations = {};
  /// Of detail, below the finest.
  std::size_t levels = 0;
};

}  // namespace arris::cli
