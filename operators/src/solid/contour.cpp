// Marching tetrahedra (Doi and Koide, 1991), over just the cells that the surface leads to. Each
// cube is six tetrahedra round its diagonal, so no case is ambiguous and no two triangles cross.

#include "solid/contour.h"

#include <absl/container/flat_hash_map.h>
#include <absl/container/flat_hash_set.h>
#include <arris/buffers.h>
#include <arris/parallel.h>

#include <algorithm>

#include "face_limit.h"

namespace arris::solid {
namespace {

/// A grid point, or the cell that it is the lowest corner of, in 20 bits for each axis.
using GridKey = std::uint64_t;

constexpr GridKey step_along(unsigned axis) { return GridKey{1} << (20 * axis); }

/// A cube's corners have a bit for each axis.
constexpr GridKey corner_of(GridKey cell, unsigned corner) {
  return cell + ((corner & 1U) * step_along(0)) + (((corner >> 1U) & 1U) * step_along(1)) +
         ((corner >> 2U) * step_along(2));
}

class Marcher {
 public:
  Marcher(const Field& field, const Context& context) : field_(field), context_(context) {}

  absl::StatusOr<Mesh> run(const std::vector<Field::Cell>& seeds, std::size_t max_faces) {
    const detail::FaceLimit limit(max_faces);
    for (const auto [x, y, z] : seeds) {
      wait_for((x * step_along(0)) + (y * step_along(1)) + (z * step_along(2)));
    }
    while (!waiting_.empty()) {
      const std::vector<GridKey> cells = std::exchange(waiting_, {});
      sample_corners(cells);
      ARRIS_TRY(context_.checkpoint(0.4));
      for (const GridKey cell : cells) {
        march(cell);
        if (!limit.allows(indices_.size() / 3)) {
          return limit.passed();
        }
      }
    }
    Array<Vec3> positions(edges_.size());
    const auto place = [&](std::size_t begin, std::size_t end) {
      for (std::size_t n = begin; n < end && !context_.cancelled(); ++n) {
        const Field::Sample inside = sample_at(edges_[n].first);
        const Field::Sample outside = sample_at(edges_[n].second);
        positions[n] = inside.position +
                       (field_.crossing(inside, outside) * (outside.position - inside.position));
      }
    };
    parallel_for(context_, edges_.size(), place, 1024);
    ARRIS_TRY(context_.checkpoint(0.9));
    return from_buffers({.positions = positions, .indices = indices_}, nullptr,
                        context_.without_progress());
  }

 private:
  [[nodiscard]] Vec3 position_of(GridKey key) const {
    const auto number = [key](unsigned axis) {
      return static_cast<std::int32_t>(key / step_along(axis) % step_along(1));
    };
    return field_.lowest_corner({number(0), number(1), number(2)});
  }
  [[nodiscard]] Field::Sample sample_at(GridKey key) const {
    return {position_of(key), values_.at(key)};
  }

  void wait_for(GridKey cell) {
    if (seen_.insert(cell).second) {
      waiting_.push_back(cell);
    }
  }

  void sample_corners(const std::vector<GridKey>& cells) {
    std::vector<GridKey> fresh;
    for (const GridKey cell : cells) {
      for (unsigned corner = 0; corner < 8; ++corner) {
        if (values_.try_emplace(corner_of(cell, corner)).second) {
          fresh.push_back(corner_of(cell, corner));
        }
      }
    }
    const auto sample = [&](std::size_t begin, std::size_t end) {
      for (std::size_t n = begin; n < end && !context_.cancelled(); ++n) {
        values_.at(fresh[n]) = field_.value_at(position_of(fresh[n]));
      }
    };
    parallel_for(context_, fresh.size(), sample, 256);
  }

  void march(GridKey cell) {
    unsigned inside = 0;
    for (unsigned corner = 0; corner < 8; ++corner) {
      inside |= static_cast<unsigned>(values_.at(corner_of(cell, corner)) > 0) << corner;
    }
    constexpr std::array<unsigned, 3> kLowFaces = {0x55, 0x33, 0x0F};
    for (unsigned axis = 0; axis < 3; ++axis) {
      for (const unsigned face : {kLowFaces[axis], 0xFFU ^ kLowFaces[axis]}) {
        if ((inside & face) != 0 && (inside & face) != face) {
          wait_for(face == kLowFaces[axis] ? cell - step_along(axis) : cell + step_along(axis));
        }
      }
    }
    // Each is wound so that its last corner lies in front of the first three.
    constexpr std::array<std::array<unsigned, 4>, 6> kTetrahedra = {
        {{0, 1, 3, 7}, {0, 3, 2, 7}, {0, 2, 6, 7}, {0, 6, 4, 7}, {0, 4, 5, 7}, {0, 5, 1, 7}}};
    for (const std::array<unsigned, 4>& corners : kTetrahedra) {
      add_triangles(cell, corners, inside);
    }
  }

  void add_triangles(GridKey cell, std::array<unsigned, 4> corners, unsigned inside) {
    // Brings those inside to the front, and counts whether that mirrors the tetrahedron.
    std::size_t count = 0;
    bool is_mirrored = false;
    for (std::size_t i = 0; i < 4; ++i) {
      if ((inside >> corners[i]) % 2 != 0) {
        is_mirrored = is_mirrored != (i != count);
        std::swap(corners[i], corners[count++]);
      }
    }
    const auto on = [&](std::size_t in, std::size_t out) {
      const std::pair edge(corner_of(cell, corners[in]), corner_of(cell, corners[out]));
      const auto [entry, is_new] = points_.try_emplace(edge, edges_.size());
      if (is_new) {
        edges_.push_back(edge);
      }
      return entry->second;
    };
    const auto add = [&](std::array<std::uint32_t, 3> points) {
      indices_.insert(indices_.end(),
                      {points[0], points[is_mirrored ? 2 : 1], points[is_mirrored ? 1 : 2]});
    };
    if (count == 1) {
      add({on(0, 1), on(0, 2), on(0, 3)});
    } else if (count == 2) {
      add({on(0, 2), on(0, 3), on(1, 3)});
      add({on(0, 2), on(1, 3), on(1, 2)});
    } else if (count == 3) {
      add({on(0, 3), on(1, 3), on(2, 3)});
    }
  }

  const Field& field_;
  const Context& context_;
  absl::flat_hash_set<GridKey> seen_;
  std::vector<GridKey> waiting_;
  absl::flat_hash_map<GridKey, double> values_;
  /// The grid's edges that the surface crosses, from inside to outside; each gives a point.
  std::vector<std::pair<GridKey, GridKey>> edges_;
  absl::flat_hash_map<std::pair<GridKey, GridKey>, std::uint32_t> points_;
  Array<std::uint32_t> indices_;
};

}  // namespace

absl::StatusOr<Mesh> contour(const Field& field, const std::vector<Field::Cell>& seeds,
                             std::size_t max_faces, const Context& context) {
  return Marcher(field, context).run(seeds, max_faces);
}

}  // namespace arris::solid
