#pragma once

#include <cstddef>

/// @file
/// What readers refuse, beside more than `kMaxElements` of anything. docs/files.md lists these.

namespace arris::io {

inline constexpr std::size_t kMaxCornersPerFace = 1'000'000;
/// Of all a mesh's faces together.
inline constexpr std::size_t kMaxCorners = 1'000'000'000;
/// Columns that a file may ask for on one kind of element.
inline constexpr std::size_t kMaxAttributes = 1024;
inline constexpr std::size_t kMaxJsonDepth = 256;
inline constexpr std::size_t kMaxNodeDepth = 4096;
/// A small file can place a mesh so many times that baking would exhaust any machine's memory.
inline constexpr std::size_t kMaxBakedElements = 50'000'000;
inline constexpr std::size_t kMaxImageSide = 32768;
inline constexpr std::size_t kMaxImagePixels = std::size_t{16384} * 16384;

/// Missing textures and libraries get this many warnings, and then one for the rest.
inline constexpr std::size_t kMostWarnings = 20;

}  // namespace arris::io
