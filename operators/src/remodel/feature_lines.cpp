#include "remodel/feature_lines.h"

namespace arris::remodel {

FeatureLines::FeatureLines(const Mesh& mesh, const EdgeTraits& traits, Traits kept)
    : roles_(mesh.raw().point_slots(), Role::free), along_(mesh.raw().point_slots()) {
  const RawMesh raw = mesh.raw();
  Array<EdgeIndex> edges;
  IndexedArray<PointIndex, Traits> first_traits(raw.point_slots());
  for (const EdgeIndex e : raw.edges()) {
    const Traits own = traits[e] & kept;
    if (own == 0) {
      continue;
    }
    edges.push_back(e);
    for (const HalfEdgeIndex h : {half_edge_of(e, 0), half_edge_of(e, 1)}) {
      const PointIndex p = raw.point(h);
      if (roles_[p] == Role::free) {
        roles_[p] = Role::pinned;
        along_[p] = {raw.point(twin(h)), PointIndex{}};
        first_traits[p] = own;
      } else {
        const bool goes_on = !along_[p][1] && own == first_traits[p] && (own & kBranch) == 0;
        roles_[p] = goes_on ? Role::line : Role::pinned;
        along_[p][1] = raw.point(twin(h));
      }
    }
  }
  for (const EdgeIndex e : raw.edges()) {
    if ((traits[e] & (kDartAt0 | kDartAt1)) != 0) {
      roles_[raw.point(half_edge_of(e, (traits[e] & kDartAt0) != 0 ? 0 : 1))] = Role::pinned;
    }
  }
  const std::vector<bool> is_fixed = find_fixed_points(mesh);
  for (const PointIndex p : raw.points()) {
    roles_[p] = is_fixed[p.value] ? Role::pinned : roles_[p];
  }
  for (const EdgeIndex e : edges) {
    const PointIndex a = raw.point(half_edge_of(e, 0));
    const PointIndex b = raw.point(half_edge_of(e, 1));
    if (role(a) == Role::pinned && role(b) == Role::pinned) {
      between_pins_.insert(key(a, b));
    }
  }
}

bool FeatureLines::joins_features(PointIndex a, PointIndex b) const {
  if (role(a) != Role::line) {
    std::swap(a, b);
  }
  return role(a) == Role::line ? along_[a][0] == b || along_[a][1] == b
                               : between_pins_.contains(key(a, b));
}

void FeatureLines::pin(PointIndex p) {
  roles_[p] = Role::pinned;
  for (const PointIndex neighbor : along_[p]) {
    relink(p, neighbor, neighbor);
  }
}

void FeatureLines::relink(PointIndex p, PointIndex from, PointIndex to) {
  if (role(p) == Role::line) {
    along_[p][along_[p][0] == from ? 0 : 1] = to;
  } else if (role(to) == Role::pinned) {
    between_pins_.insert(key(p, to));
  }
}

void FeatureLines::note_merge(PointIndex from, PointIndex to) {
  if (role(from) == Role::line) {
    const PointIndex other = beyond(from, to);
    relink(to, from, other);
    relink(other, from, to);
  }
}

void FeatureLines::note_split(PointIndex a, PointIndex middle, PointIndex b) {
  if (middle.value >= roles_.size()) {
    roles_.resize(middle.value + 1);
    along_.resize(middle.value + 1);
  }
  roles_[middle] = joins(a, b) ? Role::line : Role::free;
  if (role(middle) == Role::line) {
    along_[middle] = {a, b};
    between_pins_.erase(key(a, b));
    relink(a, b, middle);
    relink(b, a, middle);
  }
}

}  // namespace arris::remodel
