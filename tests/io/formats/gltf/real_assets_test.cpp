#include "io/formats/gltf/real_assets.h"

#include <absl/strings/str_split.h>
#include <arris/buffers.h>
#include <arris/measure.h>
#include <arris/operators/displace.h>
#include <arris/operators/mark_sharp.h>
#include <arris/operators/normals.h>
#include <arris/operators/split_fans.h>
#include <arris/operators/split_seams.h>
#include <arris/operators/subdivide.h>
#include <arris/operators/tangents.h>
#include <arris/operators/weld.h>

#include <map>

#include "io/formats/gltf/gltf_files.h"

namespace arris::testing {
namespace {

namespace fs = std::filesystem;
using Facts = std::map<std::string, double>;

Facts measure(const Asset& asset) {
  Facts facts;
  const auto add = [&](const char* name, auto amount) {
    facts[name] += static_cast<double>(amount);
  };
  for (const NamedMesh& each : asset.meshes) {
    const Topology found = topology(joined(each.mesh));
    add("meshes", 1);
    add("triangles", each.mesh.face_count());
    add("area", area(each.mesh));
    add("positions", found.points);
    add("boundary_edges", found.open_edges);
    add("nonmanifold_edges", found.non_manifold_edges);
    add("pinched_vertices", found.pinched_points);
    add("misoriented_edges", found.misoriented_edges);
  }
  for (const Instance& instance : asset.instances) {
    add("instances", 1);
    add("mirrored_instances", instance.transform.determinant() < 0);
    add("scene_triangles", asset.meshes[instance.mesh].mesh.face_count());
  }
  return facts;
}

TEST(RealGltf, MatchesItsFacts) {
  SKIP_WITHOUT_MESHES();
  const std::vector<std::string> rows =
      absl::StrSplit(must(read_file(meshes_dir() / "facts.tsv")), '\n', absl::SkipEmpty());
  const std::vector<std::string> names = absl::StrSplit(rows[0], '\t');
  std::size_t checked = 0;
  for (const std::string& row : rows) {
    const std::vector<std::string> cells = absl::StrSplit(row, '\t');
    if (cells[0].ends_with(".glb") || cells[0].ends_with(".gltf")) {
      for (const auto& [name, value] : measure(must(read_asset(meshes_dir() / cells[0])))) {
        const double expected = std::stod(cells.at(std::ranges::find(names, name) - names.begin()));
        EXPECT_NEAR(value, expected, 1e-7 * expected) << cells[0] << " " << name;
        ++checked;
      }
    }
  }
  EXPECT_GT(checked, 0);
}

// Compares corner by corner. Turning v over and back may round a UV.
void expect_same_triangles(const Mesh& mesh, const Mesh& expected) {
  const Buffers a = to_buffers(mesh);
  const Buffers b = to_buffers(expected);
  ASSERT_EQ(a.indices.size(), b.indices.size());
  ASSERT_EQ(mesh.attributes<Corner>().columns().size(),
            expected.attributes<Corner>().columns().size());
  ASSERT_EQ(mesh.attributes<Point>().columns().size(),
            expected.attributes<Point>().columns().size());
  const auto joints =
      std::pair(mesh.raw_values(attributes::kJoints), expected.raw_values(attributes::kJoints));
  std::size_t differing = 0;
  for (std::size_t corner = 0; corner < a.indices.size(); ++corner) {
    const std::uint32_t i = a.indices[corner];
    const std::uint32_t j = b.indices[corner];
    const Vec2f uv = a.uvs.empty() ? Vec2f{} : a.uvs[i] - b.uvs[j];
    const bool has_normal = !a.normals.empty() && length(b.normals[j]) > 0;
    differing += a.positions[i] != b.positions[j] || std::abs(uv.x) + std::abs(uv.y) > 1e-6 ||
                 (has_normal && angle_between(a.normals[i], b.normals[j]) > 1e-6) ||
                 (!a.colors.empty() && a.colors[i] != b.colors[j]) ||
                 (!a.tangents.empty() && a.tangents[i].w != b.tangents[j].w) ||
                 (!joints.first.empty() &&
                  joints.first[a.source_points[i]][0] != joints.second[b.source_points[j]][0]);
  }
  EXPECT_EQ(differing, 0);
}

TEST(RealGltf, RoundTripsThroughGltfAndGlb) {
  SKIP_UNLESS(!real_gltf_files().empty(), "real glTF files");
  for (const fs::path& file : real_gltf_files()) {
    SCOPED_TRACE(file);
    const ScratchDir folder;
    const Asset asset = must(read_asset(file));
    ASSERT_OK(write_asset(asset, folder / "a.gltf"));
    ASSERT_OK(write_asset(must(read_asset(folder / "a.gltf")), folder / "b.glb"));
    const Asset again = must(read_asset(folder / "b.glb"));
    ASSERT_EQ(again.meshes.size(), asset.meshes.size());
    for (std::size_t i = 0; i < asset.meshes.size(); ++i) {
      expect_same_triangles(again.meshes[i].mesh, asset.meshes[i].mesh);
    }
    EXPECT_TRUE(again.materials == asset.materials);
    EXPECT_EQ(again.textures.size(), asset.textures.size());
    EXPECT_TRUE(json_outside_geometry(folder / "b.glb") == json_outside_geometry(file));
  }
}

// The main job, with larger triangles.
void roughen(Mesh& mesh) {
  ASSERT_OK(weld(mesh));
  ASSERT_OK(mark_sharp(mesh));
  ASSERT_OK(normals(mesh));
  ASSERT_OK(subdivide(mesh, {.max_edge = percent(4)}));
  ASSERT_OK(displace(mesh, Fbm{}, {.amount = percent(1)}));
  ASSERT_OK(split_fans(mesh));
  ASSERT_OK(split_seams(mesh));
  ASSERT_OK(tangents(mesh));
}

// Moves every joint its own way, so that points stay together only if their weights agree.
Mesh posed(Mesh mesh) {
  const auto joints = mesh.raw_values(attributes::kJoints);
  const auto weights = mesh.raw_values(attributes::kWeights);
  for (const PointIndex point : mesh.raw().points()) {
    if (!joints.empty()) {
      const auto [a, b, c, d] = weights[point];
      EXPECT_NEAR(a + b + c + d, 1, 1e-6);
      Vec3 sum;
      for (std::size_t i = 0; i < 4; ++i) {
        const double joint = joints[point][i];
        sum += std::array{a, b, c, d}[i] * Transform::rotate({1, joint, 2}, degrees(7 * joint))
                                               .map_position(mesh.raw().position(point));
      }
      mesh.raw_positions()[point] = sum;
    }
  }
  return joined(std::move(mesh));
}

TEST(RealGltf, MageKeepsItsSkinAnimationsAndTextureAndNeverCracks) {
  SKIP_WITHOUT_MESHES();
  const fs::path in = meshes_dir() / "Mage.glb";
  const Asset original = must(read_asset(in));
  Asset asset = original;
  for (NamedMesh& each : asset.meshes) {
    roughen(each.mesh);
  }
  const ScratchDir folder;
  const fs::path out = folder / "mage.glb";
  ASSERT_OK(write_asset(asset, out));
  EXPECT_EQ(count_at(out, "/animations"), 76);
  EXPECT_TRUE(json_outside_geometry(out) == json_outside_geometry(in));
  for (const char* pointer : {"/skins/0/inverseBindMatrices", "/animations/75/samplers/1/output"}) {
    const std::size_t accessor = std::stoul(json_at(in, pointer));
    EXPECT_TRUE(accessor_bytes(out, accessor) == accessor_bytes(in, accessor)) << pointer;
  }
  const Asset again = must(read_asset(out));
  EXPECT_TRUE(again.textures == original.textures);
  std::size_t skinned = 0;
  for (std::size_t i = 0; i < again.meshes.size(); ++i) {
    SCOPED_TRACE(again.meshes[i].name);
    const Mesh& mesh = again.meshes[i].mesh;
    skinned += bool{mesh.find_attribute(attributes::kJoints)};
    const Mesh before = posed(original.meshes[i].mesh);
    const Mesh after = posed(mesh);
    EXPECT_EQ(open_borders(after).size(), open_borders(before).size());
    EXPECT_EQ(topology(after).open_edges, topology(joined(mesh)).open_edges);
    EXPECT_EQ(topology(after).points, topology(asset.meshes[i].mesh).points);
  }
  EXPECT_EQ(skinned, 6);
}

Mesh morphed(Mesh mesh, const std::string& target) {
  const auto offsets = mesh.raw_values(AttributeKey<Point, Vec3f>{target});
  for (const PointIndex point : mesh.raw().points()) {
    mesh.raw_positions()[point] += offsets[point].as<Vec3>();
  }
  return joined(std::move(mesh));
}

TEST(RealGltf, MorphCubeWeldsAndMorphsToTheSameShapeAfterSubdivision) {
  const fs::path file =
      assimp_models() / "glTF2/glTF-Sample-Models/AnimatedMorphCube-glTF/AnimatedMorphCube.gltf";
  SKIP_UNLESS(fs::exists(file), file);
  Asset asset = must(read_asset(file));
  Mesh& mesh = asset.meshes[0].mesh;
  const Mesh original = mesh;
  ASSERT_OK(weld(mesh));
  EXPECT_EQ(mesh.point_count(), 8);
  EXPECT_THAT(mesh, IsClosed());
  ASSERT_OK(subdivide(mesh, {.max_edge = percent(10)}));
  const ScratchDir folder;
  ASSERT_OK(write_asset(asset, folder / "cube.glb"));
  const Mesh fine = must(read_asset(folder / "cube.glb")).meshes[0].mesh;
  EXPECT_GT(fine.face_count(), 500);
  for (const char* target : {"morph0.position", "morph1.position"}) {
    const Mesh expected = morphed(original, target);
    const Mesh shape = morphed(fine, target);
    EXPECT_THAT(shape, IsClosed());
    EXPECT_LT(volume(expected), 0.9 * volume(original));
    EXPECT_NEAR(volume(shape) / volume(expected), 1, 1e-5);
    EXPECT_NEAR(area(shape) / area(expected), 1, 1e-5);
    EXPECT_THAT(bounds(shape).max, IsWithin(1e-9, bounds(expected).max));
  }
}

TEST(RealGltf, TangentsAgreeWithThoseThatBlenderStored) {
  SKIP_WITHOUT_MESHES();
  Asset asset = must(read_asset(meshes_dir() / "NormalTangentMirrorTest.glb"));
  const Buffers stored = to_buffers(asset.meshes[0].mesh);
  asset.meshes[0].mesh.attributes<Corner>().remove(attributes::kTangent.name);
  ASSERT_OK(tangents(asset.meshes[0].mesh));
  const ScratchDir folder;
  ASSERT_OK(write_asset(asset, folder / "a.glb"));
  const Buffers ours = to_buffers(must(read_asset(folder / "a.glb")).meshes[0].mesh);
  ASSERT_EQ(ours.indices.size(), stored.indices.size());
  std::size_t wrong_signs = 0;
  float worst = 0;
  for (std::size_t corner = 0; corner < ours.indices.size(); ++corner) {
    const Vec4f a = ours.tangents[ours.indices[corner]];
    const Vec4f b = stored.tangents[stored.indices[corner]];
    wrong_signs += a.w != b.w;
    worst = std::max(worst, angle_between(a.xyz(), b.xyz()));
  }
  EXPECT_EQ(wrong_signs, 0);
  EXPECT_LT(worst, degrees(0.1).radians());
}

}  // namespace
}  // namespace arris::testing
