#pragma once

#include <arris/mesh.h>

#include <filesystem>
#include <string>
#include <vector>

/// Headless Blender, as an oracle and a peer. Each call throws if Blender fails.
namespace arris::blender {

/// A value for each corner of each face in turn.
struct Shading {
  std::vector<Vec3f> normals;
  /// Empty unless the mesh has UVs.
  std::vector<Vec4f> tangents;
};

/// A Blender that stays open, since starting it and loading a mesh take longer than shading it.
class Shader {
 public:
  /// Smooths by angle, on one thread; 180 degrees smooths everything. The mesh must be compact.
  Shader(const Mesh& mesh, double degrees, std::filesystem::path scratch);

  [[nodiscard]] Shading shading() const;
  /// Finds the tangents again, or the normals if there are no UVs, and returns the milliseconds.
  [[nodiscard]] double time() const;

 private:
  /// Blender ends when its socket closes.
  struct Process {
    Process() = default;
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    int id = 0;
    int socket = -1;
  };

  void await() const;

  std::filesystem::path scratch_;
  Process blender_;
};

/// Welds, subdivides, displaces and smooths an OBJ on every core, and returns the milliseconds that
/// took, start-up aside.
double roughen(const std::filesystem::path& obj, const std::filesystem::path& scratch);

/// The volume after a step that `model` in blender_peer.py knows. The mesh must be compact.
double volume_after(const Mesh& mesh, const std::string& step,
                    const std::filesystem::path& scratch);

struct Difference {
  double volume = 0;
  double ms = 0;
};

/// By the exact solver, on one thread. The meshes must be compact.
Difference subtract(const Mesh& mesh, const Mesh& other, const std::filesystem::path& scratch);

/// The share of a mesh's corners, in faces with an area, whose normal or tangent is within 0.1
/// degrees of Blender's. Tangents must have the same sign. They count in faces whose every corner
/// spans an area in UV space, since elsewhere each program has its own fallback. NaN if none
/// counts.
double normals_in_agreement(const Mesh& mesh, const Shading& shading);
double tangents_in_agreement(const Mesh& mesh, const Shading& shading);

/// Gives a mesh Blender's normals, so that both programs derive tangents from the same ones.
void adopt_normals(Mesh& mesh, const Shading& shading);

}  // namespace arris::blender
