#include <arris/face_triangles.h>
#include <arris/surface_samples.h>

#include <algorithm>
#include <random>

namespace arris {

std::vector<SurfacePoint> sample_surface(const Mesh& mesh, std::span<const Face> faces,
                                         std::size_t count, std::uint32_t seed) {
  const RawMesh raw = mesh.raw();
  FaceTriangles divider(raw);
  std::vector<FaceTriangles::Corners> triangles;
  std::vector<double> area_so_far;
  double total = 0;
  for (const Face face : faces) {
    for (const FaceTriangles::Corners& c : divider.of(mesh.index(face))) {
      const Vec3 first = raw.position(c[0]);
      total += length(cross(raw.position(c[1]) - first, raw.position(c[2]) - first));
      triangles.push_back(c);
      area_so_far.push_back(total);
    }
  }
  // The standard fixes the generator's numbers, but not those of its distributions.
  std::mt19937 generator(seed);
  const auto random = [&] { return (static_cast<double>(generator()) + 0.5) / 0x1p32; };
  std::vector<SurfacePoint> places(total > 0 ? count : 0);
  for (std::size_t n = 0; n < places.size(); ++n) {
    // One from each equal share of the area, so that no part goes bare by chance.
    const double target = (static_cast<double>(n) + random()) / static_cast<double>(count) * total;
    const auto [a, b, c] =
        triangles[std::lower_bound(area_so_far.begin(), area_so_far.end() - 1, target) -
                  area_so_far.begin()];
    const double out = std::sqrt(random());
    const double t = out * random();
    places[n] = {
        raw.face(a),
        {{{a.value, 1 - out}, {b.value, out - t}, {c.value, t}}},
        ((1 - out) * raw.position(a)) + ((out - t) * raw.position(b)) + (t * raw.position(c)),
        0};
  }
  return places;
}

}  // namespace arris
