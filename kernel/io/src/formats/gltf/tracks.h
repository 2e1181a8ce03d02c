#pragma once

#include "formats/gltf/document.h"

namespace arris::io::gltf {

/// The keys by which one channel of an animation moves or morphs a node.
struct Track {
  enum class Path : std::uint8_t { translation, rotation, scale, weights };
  enum class Blend : std::uint8_t { step, linear, cubic };

  /// Nothing for a channel that sets something else, or whose keys make no sense.
  static std::optional<Track> read(const Field& channel, const Field& animation,
                                   const Document& document);

  [[nodiscard]] std::vector<double> value_at(double seconds) const;

  std::size_t node;
  Path path;
  Blend blend;
  const Accessor* times;
  const Accessor* values;
};

/// What a node has with no animation playing; for weights, it may be short of zeros.
std::vector<double> resting_value(std::size_t node, Track::Path path, const Document& document);

std::vector<Track> read_tracks(const Field& animation, const Document& document);
/// The time of the last key.
double duration_of(std::span<const Track> tracks);

/// A scene at one moment of an animation.
struct Frame {
  Frame(std::span<const Track> tracks, double seconds, const Document& document);

  /// For each joint of a skin, from the space of its meshes to the scene's.
  [[nodiscard]] std::vector<Transform> matrices_of(const Skin& skin) const;

  /// By node.
  std::vector<Transform> worlds;
  std::map<std::size_t, std::vector<double>> weights;
};

}  // namespace arris::io::gltf
