// The subdivision surfaces on real assets, beside OpenSubdiv.

#include <arris/buffers.h>
#include <arris/operators/catmull_clark.h>
#include <arris/operators/loop.h>
#include <arris/surface_search.h>
#include <opensubdiv/far/primvarRefiner.h>
#include <opensubdiv/far/topologyDescriptor.h>

#include <memory>

#include "core_work.h"

namespace arris::bench {

Mesh with_uvs_only(Mesh mesh) {
  mesh.attributes<Corner>().remove(attributes::kNormal.name);
  mesh.attributes<Corner>().remove(attributes::kTangent.name);
  mesh.attributes<Edge>().remove(attributes::kSharp.name);
  mesh.attributes<Face>().remove(attributes::kObject.name);
  mesh.attributes<Face>().remove(attributes::kSmoothingGroup.name);
  return mesh;
}

namespace {

namespace far = OpenSubdiv::Far;
namespace sdc = OpenSubdiv::Sdc;

constexpr int kLevels = 3;

template <class T, class Weight>
struct Primvar {
  // NOLINTBEGIN(readability-identifier-naming): OpenSubdiv calls these.
  void Clear() { value = {}; }
  void AddWithWeight(const Primvar& other, Weight weight) { value = value + weight * other.value; }
  // NOLINTEND(readability-identifier-naming)

  T value;
};

/// One level of a mesh of triangles, as OpenSubdiv takes it.
struct PeerLevel {
  std::vector<Primvar<Vec3, double>> positions;
  std::vector<Primvar<Vec2f, float>> uvs;
};

/// The time leaves out making the first level's tables, since arris starts from a mesh too.
PeerLevel refine_by_opensubdiv(Timer& timer, const Mesh& mesh, sdc::SchemeType scheme,
                               std::size_t& faces) {
  const Buffers buffers = to_buffers(mesh);
  PeerLevel level;
  for (const Vec3 position : mesh.raw_positions()) {
    level.positions.push_back({position});
  }
  for (const Vec2f uv : buffers.uvs) {
    level.uvs.push_back({uv});
  }
  const std::vector<int> sizes(mesh.face_count(), 3);
  const std::vector<int> uv_numbers(buffers.indices.begin(), buffers.indices.end());
  std::vector<int> points(uv_numbers.size());
  std::ranges::transform(uv_numbers, points.begin(),
                         [&](int n) { return static_cast<int>(buffers.source_points[n].value); });
  far::TopologyDescriptor::FVarChannel channel;
  channel.numValues = static_cast<int>(level.uvs.size());
  channel.valueIndices = uv_numbers.data();
  far::TopologyDescriptor shape;
  shape.numVertices = static_cast<int>(level.positions.size());
  shape.numFaces = static_cast<int>(sizes.size());
  shape.numVertsPerFace = sizes.data();
  shape.vertIndicesPerFace = points.data();
  shape.numFVarChannels = 1;
  shape.fvarChannels = &channel;
  sdc::Options rules;
  rules.SetVtxBoundaryInterpolation(sdc::Options::VTX_BOUNDARY_EDGE_ONLY);
  rules.SetFVarLinearInterpolation(sdc::Options::FVAR_LINEAR_ALL);
  const std::unique_ptr<far::TopologyRefiner> refiner(
      far::TopologyRefinerFactory<far::TopologyDescriptor>::Create(shape, {scheme, rules}));

  timer.time([&] {
    far::TopologyRefiner::UniformOptions options(kLevels);
    options.fullTopologyInLastLevel = 1;
    refiner->RefineUniform(options);
    for (int n = 1; n <= kLevels; ++n) {
      PeerLevel next;
      next.positions.resize(refiner->GetLevel(n).GetNumVertices());
      next.uvs.resize(refiner->GetLevel(n).GetNumFVarValues());
      far::PrimvarRefinerReal<double>(*refiner).Interpolate(n, level.positions, next.positions);
      far::PrimvarRefiner(*refiner).InterpolateFaceVarying(n, level.uvs, next.uvs);
      level = std::move(next);
    }
  });
  faces = refiner->GetLevel(kLevels).GetNumFaces();
  return level;
}

template <class Options>
void compare_surfaces(const char* job, sdc::SchemeType scheme,
                      absl::StatusOr<Report> (*refine)(Mesh&, const Options&, const Context&)) {
  const Mesh coarse = with_uvs_only(mixed(0));
  PeerLevel theirs;
  std::size_t faces = 0;
  Mesh ours;
  std::vector<Vec3> first;
  compare(
      {job, Order::coherent, "OpenSubdiv", 1.5, 1.5, 9},
      [&](Timer& timer) { theirs = refine_by_opensubdiv(timer, coarse, scheme, faces); },
      [&](Timer& timer, const Context& context) {
        ours = coarse;
        take(timer.time([&] { return refine(ours, {.levels = kLevels}, context); }));
        const auto positions = ours.raw_positions();
        require(first.empty() || std::ranges::equal(first, positions), "every round is the same");
        first.assign(positions.begin(), positions.end());
      });
  require(ours.face_count() == faces, "both make as many faces");
  // The two differ only round the points where the surface branches.
  const SurfaceSearch search(ours);
  double apart = 0;
  double sampled = 0;
  for (std::size_t n = 0; n < theirs.positions.size(); n += 17, ++sampled) {
    const Vec3 place = theirs.positions[n].value;
    apart += length(search.nearest(place).position - place) > 1e-9 ? 1 : 0;
  }
  note("points that OpenSubdiv puts elsewhere", 100 * apart / sampled, "%");
  require(apart < 0.02 * sampled, "the surfaces agree");
}

void bench_loop_mixed() { compare_surfaces("loop-mixed", sdc::SCHEME_LOOP, loop); }

void bench_catmull_clark_mixed() {
  compare_surfaces("catmull-clark-mixed", sdc::SCHEME_CATMARK, catmull_clark);
}

const std::array kSurfaceJobs = {Job("loop-mixed", bench_loop_mixed, 3),
                                 Job("catmull-clark-mixed", bench_catmull_clark_mixed, 3)};

}  // namespace
}  // namespace arris::bench
