#include <absl/strings/str_format.h>
#include <arris/io/files.h>
#include <tiny_obj_loader.h>

#include "harness.h"

namespace arris::bench {
namespace {

/// Nine digits hold a `float`, which is what the peer reads.
std::string obj_text(const Input& input) {
  std::string text;
  for (const Vec3& p : input.positions) {
    absl::StrAppendFormat(&text, "v %.9g %.9g %.9g\n", p.x, p.y, p.z);
  }
  for (std::size_t i = 0; i < input.indices.size(); i += 3) {
    absl::StrAppendFormat(&text, "f %d %d %d\n", input.indices[i] + 1, input.indices[i + 1] + 1,
                          input.indices[i + 2] + 1);
  }
  return text;
}

void require_same(const Mesh& mesh, const tinyobj::ObjReader& peer) {
  const RawMesh raw = mesh.raw();
  const std::vector<tinyobj::real_t>& numbers = peer.GetAttrib().vertices;
  require(numbers.size() == 3 * mesh.point_count(), "both read as many positions");
  for (const PointIndex point : raw.points()) {
    const tinyobj::real_t* const p = &numbers[3 * point.value];
    require(length(raw.position(point) - Vec3{p[0], p[1], p[2]}) < 1e-6, "positions agree");
  }
  const std::vector<tinyobj::index_t>& indices = peer.GetShapes().at(0).mesh.indices;
  require(indices.size() == 3 * mesh.face_count(), "both read as many faces");
  auto index = indices.begin();
  for (const FaceIndex face : raw.faces()) {
    for (const PointIndex point : raw.points(face)) {
      require(static_cast<int>(point.value) == index++->vertex_index, "faces agree");
    }
  }
}

void bench_read_obj() {
  const std::filesystem::path path = scratch_dir() / "sphere.obj";
  for (const Order order : kOrders) {
    require(write_file(obj_text(noisy_icosphere(order)), path));
    tinyobj::ObjReaderConfig config;
    config.triangulate = false;
    config.vertex_color = false;
    tinyobj::ObjReader peer;
    compare(
        {.job = "read-obj", .order = order, .peer = "tinyobjloader", .target = 2},
        [&](Timer& timer) {
          peer = {};
          require(timer.time([&] { return peer.ParseFromFile(path, config); }), "the peer reads");
        },
        [&](Timer& timer, const Context& context) {
          require_same(take(timer.time([&] { return read_mesh(path, {}, nullptr, context); })),
                       peer);
        });
  }
}

const Job kReadObj("read-obj", bench_read_obj, 20);

}  // namespace
}  // namespace arris::bench
