// Questions to a surface, about whole arrays of points and rays.

#include <arris/parallel.h>
#include <arris/surface_samples.h>
#include <arris/surface_search.h>

#include "arrays.h"
#include "bindings.h"
#include "long_call.h"
#include "rows.h"

namespace arris::python {
namespace {

/// The faces, positions, distances, corners and their weights.
using Places = std::tuple<NumpyArray<Row>, NumpyArray<double>, NumpyArray<double>, NumpyArray<Row>,
                          NumpyArray<double>>;

/// The rows that a mesh's faces and corners had.
struct SurfaceRows {
  explicit SurfaceRows(const Mesh& mesh)
      : of_face(rows_by_slot(mesh, Element::face)),
        of_corner(rows_by_slot(mesh, Element::corner)) {}

  [[nodiscard]] Places arrays_for(const std::vector<SurfacePoint>& found) const {
    constexpr double kNan = std::numeric_limits<double>::quiet_NaN();
    std::vector<Row> faces(found.size(), -1);
    std::vector<Vec3> positions(found.size(), {kNan, kNan, kNan});
    std::vector<double> distances(found.size(), Bounds::kInfinity);
    std::vector<std::array<Row, 3>> corners(found.size(), {-1, -1, -1});
    std::vector<std::array<double, 3>> weights(found.size());
    for (std::size_t n = 0; n < found.size(); ++n) {
      if (const SurfacePoint& place = found[n]; place.face) {
        faces[n] = of_face[place.face.value];
        positions[n] = place.position;
        distances[n] = place.distance;
        for (std::size_t k = 0; k < 3; ++k) {
          corners[n][k] = of_corner[place.corners[k].row];
          weights[n][k] = place.corners[k].weight;
        }
      }
    }
    return {to_numpy(std::move(faces)), to_numpy(std::move(positions)),
            to_numpy(std::move(distances)), to_numpy(std::move(corners)),
            to_numpy(std::move(weights))};
  }

  std::vector<Row> of_face;
  std::vector<Row> of_corner;
};

struct Search {
  SurfaceSearch tree;
  SurfaceRows rows;
};

/// `ask(question)` for each, in parallel.
template <class Answer, class Question, class Ask>
std::vector<Answer> answers_to(const std::vector<Question>& questions, int threads,
                               const Progress& progress, const Ask& ask) {
  constexpr std::size_t kBlock = 256;
  constexpr std::size_t kBetweenCheckpoints = 256 * kBlock;
  std::vector<Answer> answers(questions.size());
  long_call(
      [&](const Context& context) {
        for (std::size_t first = 0; first < questions.size(); first += kBetweenCheckpoints) {
          ARRIS_TRY(context.checkpoint(static_cast<double>(first) /
                                       static_cast<double>(questions.size())));
          parallel_for(
              context, std::min(kBetweenCheckpoints, questions.size() - first),
              [&](std::size_t begin, std::size_t end) {
                for (std::size_t n = first + begin; n < first + end && !context.cancelled(); ++n) {
                  answers[n] = ask(questions[n]);
                }
              },
              kBlock);
        }
        return context.checkpoint(1);
      },
      threads, progress);
  return answers;
}

std::vector<SurfaceSearch::Ray> rays_from(const ArrayLike& origins, const ArrayLike& directions,
                                          double start, double end) {
  const std::vector<Vec3> from = Numbers(origins, "origins").rows<Vec3>();
  const std::vector<Vec3> along = Numbers(directions, "directions").rows<Vec3>(from.size());
  if (!std::isfinite(start) || !(start <= end)) {
    throw Failure(kBadValue, "start must be finite, and end no less; neither may be NaN");
  }
  std::vector<SurfaceSearch::Ray> rays(from.size());
  std::ranges::transform(from, along, rays.begin(), [&](Vec3 origin, Vec3 way) {
    return SurfaceSearch::Ray{origin, way, start, end};
  });
  return rays;
}

Places nearest_to(const Search& self, const ArrayLike& points, int threads,
                  const Progress& progress) {
  return self.rows.arrays_for(
      answers_to<SurfacePoint>(Numbers(points, "points").rows<Vec3>(), threads, progress,
                               [&](Vec3 point) { return self.tree.nearest(point); }));
}

Places first_hits(const Search& self, const ArrayLike& origins, const ArrayLike& directions,
                  double start, double end, int threads, const Progress& progress) {
  return self.rows.arrays_for(
      answers_to<SurfacePoint>(rays_from(origins, directions, start, end), threads, progress,
                               [&](const auto& ray) { return self.tree.first_hit(ray); }));
}

NumpyArray<bool> any_hits(const Search& self, const ArrayLike& origins, const ArrayLike& directions,
                          double start, double end, int threads, const Progress& progress) {
  return to_numpy<std::uint8_t, bool>(
      answers_to<std::uint8_t>(rays_from(origins, directions, start, end), threads, progress,
                               [&](const auto& ray) { return self.tree.any_hit(ray); }));
}

template <double (SurfaceSearch::*Field)(Vec3) const>
NumpyArray<double> field_at(const Search& self, const ArrayLike& points, int threads,
                            const Progress& progress) {
  return to_numpy(answers_to<double>(Numbers(points, "points").rows<Vec3>(), threads, progress,
                                     [&](Vec3 point) { return (self.tree.*Field)(point); }));
}

NumpyArray<Row> faces_in_box(const Search& self, const ArrayLike& box) {
  const std::vector<Vec3> corners = Numbers(box, "box").rows<Vec3>(2);
  Bounds region;
  std::ranges::for_each(corners, [&](Vec3 corner) { region.add(corner); });
  std::vector<Row> rows;
  for (const FaceIndex face : self.tree.overlapping(region)) {
    rows.push_back(self.rows.of_face[face.value]);
  }
  return to_numpy(std::move(rows));
}

Places sample_places(const MeshRef& mesh, std::uint32_t count, std::uint32_t seed) {
  std::vector<SurfacePoint> places = long_measure(
      mesh, [&](const Mesh& m) { return sample_surface(m, snapshot(m.faces()), count, seed); });
  std::ranges::for_each(places, [](SurfacePoint& place) { place.distance = 0; });
  return SurfaceRows(mesh.read()).arrays_for(places);
}

}  // namespace

void bind_search(nb::module_& module) {
  nb::class_<Search>(module, "SurfaceSearch")
      .def(
          "__init__",
          [](Search* self, const MeshRef& mesh) {
            new (self) Search(long_measure(
                mesh, [](const Mesh& m) { return Search{SurfaceSearch(m), SurfaceRows(m)}; }));
          },
          "mesh"_a)
      .def("_nearest", nearest_to, "points"_a, "threads"_a, "progress"_a.none())
      .def("_first_hit", first_hits, "origins"_a, "directions"_a, "start"_a, "end"_a, "threads"_a,
           "progress"_a.none())
      .def("_any_hit", any_hits, "origins"_a, "directions"_a, "start"_a, "end"_a, "threads"_a,
           "progress"_a.none())
      .def("winding_number", field_at<&SurfaceSearch::winding_number>, "points"_a, nb::kw_only(),
           "threads"_a = 0, "progress"_a = nb::none(), "1 inside a closed surface, and 0 outside.")
      .def("signed_distance", field_at<&SurfaceSearch::signed_distance>, "points"_a, nb::kw_only(),
           "threads"_a = 0, "progress"_a = nb::none(),
           "Negative where the winding number is above a half.")
      .def("overlapping", faces_in_box, "box"_a,
           "The rows of the faces that reach into the box between two corners.");
  module.def("sample", sample_places);
}

}  // namespace arris::python
