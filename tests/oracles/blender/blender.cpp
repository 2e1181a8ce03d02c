#include "blender.h"

#include <arris/measure.h>
#include <arris/units.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <stdexcept>

#include "peers/outside_program.h"

namespace arris::blender {
namespace {

namespace fs = std::filesystem;
using peers::load;
using peers::run_quietly;
using peers::save;
using peers::start_quietly;

double last_ms(const fs::path& scratch) { return load<float>(scratch / "ms").at(0); }

std::vector<std::string> command_for(const char* job, const fs::path& folder,
                                     const std::string& argument, const char* threads) {
  // Blender takes its Python's library from the first python3 on the path.
  return {"env",
          "PATH=/usr/bin:/bin",
          "blender",
          "--background",
          "--factory-startup",
          "--threads",
          threads,
          "--python-exit-code",
          "1",
          "--python",
          fs::path(ARRIS_SOURCE_DIR) / "tests/oracles/blender/blender_peer.py",
          "--",
          job,
          folder,
          argument};
}

void save_mesh(const Mesh& mesh, const fs::path& scratch) {
  const RawMesh raw = mesh.raw();
  const auto corner_uvs = mesh.raw_values(attributes::kUv);
  std::vector<Vec3f> positions;
  std::vector<PointIndex> indices;
  std::vector<std::uint32_t> sizes;
  std::vector<Vec2f> uvs;
  for (const Vec3 position : mesh.raw_positions()) {
    positions.push_back(position.as<Vec3f>());
  }
  for (const FaceIndex face : raw.faces()) {
    sizes.push_back(0);
    for (const CornerIndex corner : raw.corners(face)) {
      ++sizes.back();
      indices.push_back(raw.point(corner));
      if (!corner_uvs.empty()) {
        uvs.push_back(corner_uvs[corner]);
      }
    }
  }
  save(positions, scratch / "positions");
  save(indices, scratch / "indices");
  save(sizes, scratch / "sizes");
  save(uvs, scratch / "uvs");
}

bool is_near(Vec3f a, Vec3f b) { return angle_between(a, b) <= degrees(0.1).radians(); }

template <class Counts, class Agrees>
double share_of_corners(const Mesh& mesh, const Counts& counts, const Agrees& agrees) {
  double counted = 0;
  double agreeing = 0;
  for (std::size_t i = 0; const Face face : mesh.faces()) {
    const bool is_counted = face_area(mesh, face) > 0 && counts(face.index());
    for (const CornerIndex corner : mesh.raw().corners(face.index())) {
      counted += is_counted ? 1 : 0;
      agreeing += is_counted && agrees(corner, i) ? 1 : 0;
      ++i;
    }
  }
  return agreeing / counted;
}

}  // namespace

Shader::Shader(const Mesh& mesh, double degrees, fs::path scratch) : scratch_(std::move(scratch)) {
  save_mesh(mesh, scratch_);
  if (std::array<int, 2> ends{};
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) == 0) {
    blender_.socket = ends[0];
    blender_.id =
        start_quietly(command_for("shade", scratch_, std::to_string(degrees), "1"), ends[1]);
    close(ends[1]);
  }
  await();
}

Shader::Process::~Process() {
  close(socket);
  if (id != 0) {
    waitpid(id, nullptr, 0);
  }
}

void Shader::await() const {
  if (char answer = 0; read(blender_.socket, &answer, 1) != 1) {
    throw std::runtime_error("Blender failed");
  }
}

Shading Shader::shading() const {
  Shading shading{load<Vec3f>(scratch_ / "normal"), {}};
  if (!fs::is_empty(scratch_ / "uvs")) {
    const std::vector<float> signs = load<float>(scratch_ / "bitangent_sign");
    for (const Vec3f tangent : load<Vec3f>(scratch_ / "tangent")) {
      shading.tangents.push_back({tangent.x, tangent.y, tangent.z, signs[shading.tangents.size()]});
    }
  }
  return shading;
}

double Shader::time() const {
  send(blender_.socket, ".", 1, MSG_NOSIGNAL);
  await();
  return last_ms(scratch_);
}

Difference subtract(const Mesh& mesh, const Mesh& other, const fs::path& scratch) {
  fs::create_directories(scratch / "other");
  save_mesh(mesh, scratch);
  save_mesh(other, scratch / "other");
  run_quietly(command_for("subtract", scratch, "-", "1"));
  return {load<double>(scratch / "volume").at(0), last_ms(scratch)};
}

double volume_after(const Mesh& mesh, const std::string& step, const fs::path& scratch) {
  save_mesh(mesh, scratch);
  run_quietly(command_for("model", scratch, step, "1"));
  return load<double>(scratch / "volume").at(0);
}

double roughen(const fs::path& obj, const fs::path& scratch) {
  run_quietly(command_for("roughen", scratch, obj, "0"));
  return last_ms(scratch);
}

double normals_in_agreement(const Mesh& mesh, const Shading& shading) {
  const auto normals = mesh.raw_values(attributes::kNormal);
  return share_of_corners(
      mesh, [](FaceIndex /*face*/) { return true; },
      [&](CornerIndex c, std::size_t i) { return is_near(normals[c], shading.normals.at(i)); });
}

double tangents_in_agreement(const Mesh& mesh, const Shading& shading) {
  const RawMesh raw = mesh.raw();
  const auto uvs = mesh.raw_values(attributes::kUv);
  const auto tangents = mesh.raw_values(attributes::kTangent);
  const auto has_uv_area = [&](FaceIndex face) {
    return std::ranges::all_of(raw.corners(face), [&](CornerIndex c) {
      const Vec2f a = uvs[raw.next(c)] - uvs[c];
      const Vec2f b = uvs[raw.prev(c)] - uvs[c];
      return a.x * b.y != a.y * b.x;
    });
  };
  return share_of_corners(mesh, has_uv_area, [&](CornerIndex c, std::size_t i) {
    const Vec4f theirs = shading.tangents.at(i);
    return is_near(tangents[c].xyz(), theirs.xyz()) && tangents[c].w == theirs.w;
  });
}

void adopt_normals(Mesh& mesh, const Shading& shading) {
  const auto normals = mesh.raw_values(mesh.add_attribute(attributes::kNormal));
  for (std::size_t i = 0; const FaceIndex face : mesh.raw().faces()) {
    for (const CornerIndex corner : mesh.raw().corners(face)) {
      normals[corner] = shading.normals.at(i++);
    }
  }
}

}  // namespace arris::blender
