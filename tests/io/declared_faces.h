#pragma once

#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/testing/matchers.h>

#include <algorithm>
#include <cctype>
#include <filesystem>
#include <sstream>
#include <string>

#include "support/paths.h"

/// @file
/// Checks other people's files against a count of their faces that uses none of our parsers.

namespace arris::testing {

inline std::string lower(std::string text) {
  std::transform(text.begin(), text.end(), text.begin(),
                 [](unsigned char c) { return static_cast<char>(std::tolower(c)); });
  return text;
}

inline bool is_plain_format(const std::filesystem::path& path) {
  const std::string extension = lower(path.extension().string());
  return extension == ".obj" || extension == ".stl" || extension == ".ply" || extension == ".off";
}

inline std::size_t declared_faces(const std::filesystem::path& path) {
  std::string bytes = *read_file(path);
  const std::string extension = lower(path.extension().string());
  if (extension == ".stl" && bytes.size() % 50 == 34 && bytes.find('\0') != std::string::npos) {
    return (bytes.size() - 84) / 50;
  }
  std::erase(bytes, '\0');  // That turns UTF-16 into ASCII.
  std::istringstream lines(bytes);
  std::size_t count = 0;
  for (std::string line; std::getline(lines, line) && !line.starts_with("end_header");) {
    std::istringstream words(line);
    std::string first;
    std::string second;
    words >> first >> second;
    if (extension == ".off" && !first.empty() && std::isdigit(first[0]) != 0) {
      return std::stoul(second);
    }
    if (first == "element" && second == "face") {
      words >> count;
    }
    count += first == "f" || first == "facet" ? 1 : 0;
  }
  return count;
}

/// Every face must be in the mesh or counted as dropped, and must survive the file's own format.
inline void expect_no_face_lost(const std::filesystem::path& path) {
  SCOPED_TRACE(path.string());
  Report report;
  const absl::StatusOr<Asset> asset = read_asset(path, {}, &report);
  ASSERT_OK(asset);
  const Mesh& mesh = asset->meshes.at(0).mesh;
  EXPECT_THAT(mesh, IsValid());
  EXPECT_EQ(mesh.face_count() + report.count("faces_dropped"), declared_faces(path));
  if (report.count("faces_dropped") != 0) {
    EXPECT_THAT(report.warnings, ::testing::Contains(::testing::HasSubstr("dropped")));
  }

  const ScratchDir folder;
  const std::filesystem::path copy = folder / path.filename();
  ASSERT_OK(write_asset(*asset, copy, {.text = lower(path.extension().string()) == ".stl"}));
  const absl::StatusOr<Mesh> again = read_mesh(copy);
  ASSERT_OK(again);
  EXPECT_EQ(again->face_count(), mesh.face_count());
  EXPECT_EQ(area(*again), area(mesh));
}

}  // namespace arris::testing
