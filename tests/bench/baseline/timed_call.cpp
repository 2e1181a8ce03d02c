// Times one job in a process of its own. It is compiled against this tree and against release 0.1,
// so that both make the very same calls: `arris_timed_call JOB FOLDER THREADS`. The folder holds
// the input, and gets the milliseconds in "ms" and figures of the outcome in "result".

#include <arris/buffers.h>
#include <arris/io/files.h>
#include <arris/measure.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/weld.h>

#include <chrono>
#include <iostream>
#include <map>
#include <stdexcept>

#include "peers/outside_program.h"

namespace arris::bench {
namespace {

using Figures = std::vector<float>;

template <class T>
T value_or_throw(absl::StatusOr<T> result) {
  if (!result.ok()) {
    throw std::runtime_error(result.status().ToString());
  }
  return *std::move(result);
}

struct Call {
  /// As a user would come by it.
  [[nodiscard]] Asset welded(const char* file) const {
    Asset asset = value_or_throw(read_asset(folder / file));
    value_or_throw(weld(asset.meshes.at(0).mesh, {.distance = 0}));
    return asset;
  }

  template <class Work>
  auto time(const Work& work) const {
    const auto start = std::chrono::steady_clock::now();
    auto result = work();
    const std::chrono::duration<double, std::milli> ms = std::chrono::steady_clock::now() - start;
    peers::save(std::vector{ms.count()}, folder / "ms");
    return result;
  }

  std::filesystem::path folder;
  Context context;
};

/// A direction at each corner, face after face.
template <class T>
Figures directions(const Mesh& mesh, const AttributeKey<Corner, T>& key) {
  const auto values = mesh.raw_values(key);
  Figures figures;
  for (const FaceIndex face : mesh.raw().faces()) {
    for (const CornerIndex c : mesh.raw().corners(face)) {
      figures.insert(figures.end(), {values[c].x, values[c].y, values[c].z});
    }
  }
  return figures;
}

/// What does not depend on the order of the elements.
Figures summary(const Mesh& mesh) {
  const RawMesh raw = mesh.raw();
  const auto uvs = mesh.raw_values(attributes::kUv);
  const auto normals = mesh.raw_values(attributes::kNormal);
  double uv_length = 0;
  double leaning = 0;
  for (const CornerIndex c : raw.corners()) {
    const Vec2f side = uvs[raw.next(c)] - uvs[c];
    uv_length += std::hypot(side.x, side.y);
    leaning += std::abs(normals[c].y);
  }
  return {static_cast<float>(mesh.face_count()), static_cast<float>(mesh.point_count()),
          static_cast<float>(area(mesh)), static_cast<float>(uv_length),
          static_cast<float>(leaning)};
}

Figures call_write_asset(const Call& call) {
  const Asset asset = call.welded("mixed.glb");
  const std::filesystem::path file = call.folder / "written.glb";
  std::filesystem::remove(file);
  value_or_throw(call.time([&] { return write_asset(asset, file, {}, call.context); }));
  return summary(value_or_throw(read_mesh(file)));
}

Figures call_normals(const Call& call) {
  Mesh mesh = std::move(call.welded("mixed.glb").meshes[0].mesh);
  value_or_throw(call.time([&] { return normals(mesh, {}, call.context); }));
  return directions(mesh, attributes::kNormal);
}

Figures call_tangents(const Call& call) {
  Mesh mesh = std::move(call.welded("mixed.glb").meshes[0].mesh);
  mesh.attributes<Corner>().remove(attributes::kTangent.name);
  value_or_throw(call.time([&] { return tangents(mesh, {}, call.context); }));
  return directions(mesh, attributes::kTangent);
}

Figures call_subdivide(const Call& call) {
  Mesh mesh = std::move(call.welded("coarse.glb").meshes[0].mesh);
  const double max_edge = peers::load<double>(call.folder / "max-edge").at(0);
  value_or_throw(call.time([&] { return subdivide(mesh, {.max_edge = max_edge}, call.context); }));
  return summary(mesh);
}

Figures call_read_mesh(const Call& call) {
  return summary(value_or_throw(
      call.time([&] { return read_mesh(call.folder / "mixed.obj", {}, nullptr, call.context); })));
}

Figures call_on_tiny_meshes(const Call& call) {
  const auto positions = peers::load<Vec3f>(call.folder / "positions");
  const auto uvs = peers::load<Vec2f>(call.folder / "uvs");
  const auto sizes = peers::load<std::uint32_t>(call.folder / "sizes");
  return call.time([&] {
    Figures figures;
    for (std::size_t first = 0; const std::size_t size : sizes) {
      Mesh mesh =
          value_or_throw(from_buffers({.float_positions = std::span(positions).subspan(first, size),
                                       .uvs = std::span(uvs).subspan(first, size)},
                                      nullptr, call.context));
      value_or_throw(weld(mesh, {}, call.context));
      value_or_throw(split_fans(mesh, {}, call.context));
      const Buffers buffers = to_buffers(mesh, {}, call.context);
      const Vec3f normal = buffers.normals.at(buffers.indices.at(0));
      figures.insert(figures.end(), {normal.x, normal.y, static_cast<float>(mesh.point_count())});
      first += size;
    }
    return figures;
  });
}

}  // namespace
}  // namespace arris::bench

int main(int argc, char** argv) try {
  using namespace arris::bench;
  const std::vector<std::string> words(argv, argv + argc);
  const std::map<std::string, Figures (*)(const Call&)> jobs = {
      {"write-glb", call_write_asset},    {"normals-mixed", call_normals},
      {"tangents-mixed", call_tangents},  {"subdivide-mixed", call_subdivide},
      {"read-obj-mixed", call_read_mesh}, {"tiny", call_on_tiny_meshes}};
  const Call call{words.at(2), {.threads = std::stoi(words.at(3))}};
  arris::peers::save(jobs.at(words.at(1))(call), call.folder / "result");
  return 0;
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
