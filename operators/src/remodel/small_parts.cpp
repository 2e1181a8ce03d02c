#include <arris/measure.h>
#include <boost/pending/disjoint_sets.hpp>

#include <map>

#include "remodel/small_parts.h"
#include "unwelded.h"

namespace arris::remodel {

std::vector<SmallPart> find_small_parts(const Mesh& mesh, double size) {
  const RawMesh raw = mesh.raw();
  const auto places = places_of_points(raw);
  boost::disjoint_sets_with_storage<> parts(raw.point_slots());
  for (const CornerIndex c : raw.corners()) {
    parts.union_set(places[raw.point(c)].value, places[raw.point(twin(c))].value);
  }
  const auto part_of = [&](PointIndex p) { return parts.find_set(places[p].value); };
  const auto held = mesh.raw_values(attributes::kHeld);
  std::map<std::size_t, std::pair<Bounds, bool>> extents;
  for (const PointIndex p : raw.points()) {
    auto& [box, is_held] = extents[part_of(p)];
    box.add(raw.position(p));
    is_held = is_held || (!held.empty() && held[p]);
  }
  std::map<std::size_t, SmallPart> small;
  for (const FaceIndex face : raw.faces()) {
    const std::size_t part = part_of(raw.point(raw.half_edge(face)));
    if (const auto& [box, is_held] = extents[part]; !is_held && box.diagonal() < size) {
      small.try_emplace(part, SmallPart{box.diagonal()})
          .first->second.faces.push_back(mesh.handle(face));
    }
  }
  std::vector<SmallPart> list;
  list.reserve(small.size());
  for (auto& [number, part] : small) {
    list.push_back(std::move(part));
  }
  return list;
}

}  // namespace arris::remodel
