// The face dual, and the components that it gives.

#include <arris/components.h>
#include <arris/graph.h>
#include <arris/mates.h>

#include <boost/graph/connected_components.hpp>
#include <numeric>

namespace arris {

DualGraph::DualGraph(const Mesh& mesh) : mesh_(&mesh), faces_(mesh.faces()) {
  link_faces();
  const RawMesh raw = mesh.raw();
  const auto step_count = static_cast<std::uint32_t>(2 * links_.size());
  const auto face_left = [&](std::uint32_t step) {
    return raw.face(links_[step / 2].sides[step % 2]).value;
  };
  first_steps_.assign(raw.face_slots() + 1, 0);
  for (std::uint32_t step = 0; step < step_count; ++step) {
    ++first_steps_[face_left(step)];
  }
  std::partial_sum(first_steps_.begin(), first_steps_.end(), first_steps_.begin());
  steps_.resize(step_count);
  for (std::uint32_t step = step_count; step-- > 0;) {
    steps_[--first_steps_[face_left(step)]] = step;
  }
}

void DualGraph::link_faces() {
  const RawMesh raw = mesh_->raw();
  const MateTable mates(*mesh_);
  std::vector<bool> done(raw.edge_slots());
  std::vector<HalfEdgeIndex> sides;
  links_.reserve(mesh_->edge_count());
  for (const EdgeIndex first : raw.edges()) {
    sides.clear();
    for (EdgeIndex e = first; !done[e.value]; e = mates.next(e)) {
      done[e.value] = true;
      for (const HalfEdgeIndex h : {half_edge_of(e, 0), half_edge_of(e, 1)}) {
        if (!raw.is_border(h)) {
          sides.push_back(h);
        }
      }
    }
    const bool branches = sides.size() > 2;
    for (std::size_t i = branches ? 0 : 1; i < sides.size(); ++i) {
      links_.push_back({{i == 0 ? sides.back() : sides[i - 1], sides[i]}, branches});
    }
  }
}

Components components(const Mesh& mesh) {
  const DualGraph dual(mesh);
  Components found;
  found.of_face.assign(num_vertices(dual), FaceIndex::kNull);
  if (mesh.face_count() > 0) {
    found.count = boost::connected_components(
        dual,
        boost::make_iterator_property_map(found.of_face.data(), get(boost::vertex_index, dual)));
  }
  return found;
}

}  // namespace arris
