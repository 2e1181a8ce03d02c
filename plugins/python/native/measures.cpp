// Questions about a whole mesh.

#include <arris/analysis/curvatures.h>
#include <arris/analysis/geodesics.h>
#include <arris/analysis/laplacian.h>
#include <arris/analysis/surface_distance.h>
#include <arris/components.h>
#include <arris/measure.h>
#include <arris/uv_layout.h>
#include <arris/validate.h>
#include <arris/view/defects.h>

#include "arrays.h"
#include "bindings.h"
#include "long_call.h"
#include "rows.h"

namespace arris::python {
namespace {

/// The values, rows and columns.
using Triplets = std::tuple<NumpyArray<double>, NumpyArray<Row>, NumpyArray<Row>>;

Triplets triplets_of(const SparseMatrix& matrix, const std::vector<Row>& row_of) {
  std::vector<double> values;
  std::vector<Row> rows;
  std::vector<Row> columns;
  for (const SparseMatrix::Entry& entry : matrix.entries) {
    if (entry.value != 0) {
      values.push_back(entry.value);
      rows.push_back(row_of[entry.row]);
      columns.push_back(row_of[entry.column]);
    }
  }
  return {to_numpy(std::move(values)), to_numpy(std::move(rows)), to_numpy(std::move(columns))};
}

std::tuple<std::size_t, Triplets, Triplets> laplacian_of(const MeshRef& self, bool intrinsic) {
  const Laplacian both =
      long_measure(self, [&](const Mesh& mesh) { return laplacian(mesh, {intrinsic}); });
  const std::vector<Row> rows = rows_by_slot(self.read(), Element::point);
  return {self.read().point_count(), triplets_of(both.cotangents, rows),
          triplets_of(both.masses, rows)};
}

NumpyArray<double> curvatures_of(const MeshRef& self) {
  return to_numpy(long_measure(self, [](const Mesh& mesh) {
    const auto all = curvatures(mesh);
    return gathered<std::array<double, 6>>(mesh, Element::point, [&](std::uint32_t slot) {
      const PointCurvature& own = all[PointIndex{slot}];
      const auto [least, greatest] = own.principal();
      return std::array{own.mean, own.gaussian, least, greatest, own.angle_defect, own.area};
    });
  }));
}

NumpyArray<double> distances_along(const MeshRef& self, const ArrayLike& sources, int threads,
                                   const Progress& progress) {
  const std::vector<std::int32_t> rows = Numbers(sources, "sources").rows<std::int32_t>();
  const std::vector<Point> all = snapshot(self.read().points());
  std::vector<Point> points;
  for (const std::int32_t row : rows) {
    if (static_cast<std::size_t>(row) >= all.size()) {
      throw Failure(kBadIndex, "sources has the index " + std::to_string(row) + ", but there are " +
                                   std::to_string(all.size()) + " points");
    }
    points.push_back(all[row]);
  }
  const HeatGeodesics::Distances distances = long_read(
      self,
      [&](const Mesh& mesh, const Context& context) {
        return HeatGeodesics::from_nearest(mesh, points, context);
      },
      threads, progress);
  return to_numpy(gathered<double>(self.read(), Element::point, [&](std::uint32_t slot) {
    return distances[PointIndex{slot}];
  }));
}

auto distance_between(const MeshRef& self, const MeshRef& other, int threads,
                      const Progress& progress) {
  const Mesh& to = other.read();
  const Claim claim(other.store, Claim::To::read);
  const SurfaceDistance found = long_read(
      self,
      [&](const Mesh& from, const Context& context) {
        return surface_distance(from, to, {}, context);
      },
      threads, progress);
  return std::tuple(found.largest, found.rms, found.mean, one_vector(found.furthest));
}

auto findings_in(const MeshRef& self, bool closed, bool solid, std::optional<std::uint32_t> uv_set,
                 bool join_equal_positions, int threads, const Progress& progress) {
  const DefectOptions options = {.closed = closed || solid,
                                 .join_equal_positions = join_equal_positions,
                                 .solid = solid,
                                 .uv_set = uv_set};
  std::vector<std::tuple<std::string, std::size_t, bool, std::string, NumpyArray<double>>> findings;
  for (const Finding& finding : long_read(
           self,
           [&](const Mesh& mesh, const Context& context) {
             return find_defects(mesh, options, context);
           },
           threads, progress)) {
    std::vector<Vec3> places(finding.locations.size());
    std::ranges::transform(finding.locations, places.begin(), &Location::position);
    findings.emplace_back(describe(finding.defect).name, finding.count, finding.is_fault,
                          finding.step, to_numpy(std::move(places)));
  }
  return findings;
}

NumpyArray<Row> components_of(const MeshRef& self) {
  return to_numpy(long_measure(self, [](const Mesh& mesh) {
    const Components groups = components(mesh);
    return gathered<Row>(mesh, Element::face,
                         [&](std::uint32_t slot) { return groups.of_face[FaceIndex{slot}]; });
  }));
}

NumpyArray<double> vector_areas_of(const MeshRef& self) {
  const Mesh& mesh = self.read();
  return to_numpy(gathered<Vec3>(mesh, Element::face, [&](std::uint32_t slot) {
    return vector_area(mesh.raw(), FaceIndex{slot});
  }));
}

}  // namespace

void bind_measures(MeshClass& mesh) {
  mesh.def_prop_ro("area", [](Self self) { return area(self.read()); })
      .def_prop_ro(
          "volume", [](Self self) { return volume(self.read()); },
          "Positive where faces point outward. It has meaning for a closed mesh only.")
      .def_prop_ro(
          "is_closed", [](Self self) { return is_closed(self.read()); },
          "Whether no border is open. Cut borders do not count.")
      .def_prop_ro(
          "bounds",
          [](Self self) {
            const Bounds box = bounds(self.read());
            return to_read_only(std::vector{box.min, box.max});
          },
          nb::rv_policy::automatic, "The least and the greatest coordinates, as two rows.")
      .def(
          "validate", [](Self self) { take(validate(self.read())); },
          "Raises unless every invariant holds.")
      .def("components", components_of,
           "For each face, the number of the part that it is joined to.")
      .def("vector_areas", vector_areas_of, "For each face, its normal times its area.")
      .def("_topology",
           [](Self self) {
             const Topology t = long_measure(self, [](const Mesh& m) { return topology(m); });
             return std::tuple(t.points, t.edges, t.faces, t.triangles, t.open_edges,
                               t.non_manifold_edges, t.misoriented_edges, t.pinched_points,
                               t.euler_characteristic());
           })
      .def("_measure_uvs",
           [](Self self, std::uint32_t set) {
             const UvFigures uv =
                 long_measure(self, [&](const Mesh& m) { return measure_uvs(m, set); });
             return std::tuple(uv.charts, uv.seam_length, uv.stretch, uv.coverage);
           })
      .def("_laplacian", laplacian_of)
      .def("_curvatures", curvatures_of)
      .def(
          "geodesics", distances_along, "sources"_a, nb::kw_only(), "threads"_a = 0,
          "progress"_a = nb::none(),
          "For each point, the distance along the surface to the nearest of some rows of `points`.")
      .def("_distance_to", distance_between, "other"_a, "threads"_a, "progress"_a.none())
      .def("_check", findings_in, "closed"_a, "solid"_a, "uv_set"_a.none(), "join"_a, "threads"_a,
           "progress"_a.none());
}

}  // namespace arris::python
