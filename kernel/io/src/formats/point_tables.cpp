#include "formats/point_tables.h"

#include <absl/container/flat_hash_map.h>
#include <arris/parallel.h>

#include <algorithm>
#include <array>
#include <bit>
#include <cmath>
#include <numeric>
#include <ranges>
#include <string>
#include <utility>
#include <vector>

#include "formats/format.h"

namespace arris::io {
namespace {

/// Equal bits are a quicker test than equal floats.
template <class T>
auto bits_of(const T& value) {
  return std::bit_cast<std::array<std::uint32_t, sizeof(T) / sizeof(std::uint32_t)>>(value);
}

/// No chain of further values leads back to a point's own.
constexpr std::uint32_t kChainEnd = 0;

template <class T>
bool has_finite_parts(const T& value) {
  return std::ranges::all_of(std::bit_cast<std::array<float, sizeof(T) / sizeof(float)>>(value),
                             [](float part) { return std::isfinite(part); });
}

/// Faces of one object, group and material.
struct Kind {
  /// The first kind that has this object.
  std::uint32_t object_rank = 0;
  std::uint32_t faces = 0;
};

/// Sorts faces by the rank of their object and then by kind, and otherwise keeps their order.
Array<FaceIndex> bring_together(const Array<FaceIndex>& faces, const Array<std::uint32_t>& kind_of,
                                const std::vector<Kind>& kinds) {
  std::vector<std::uint32_t> order(kinds.size());
  std::iota(order.begin(), order.end(), 0);
  std::ranges::sort(order, {}, [&](std::uint32_t k) { return std::pair(kinds[k].object_rank, k); });
  std::vector<std::uint32_t> next(kinds.size());
  std::uint32_t total = 0;
  for (const std::uint32_t kind : order) {
    next[kind] = std::exchange(total, total + kinds[kind].faces);
  }
  Array<FaceIndex> together(faces.size());
  for (std::size_t n = 0; n < faces.size(); ++n) {
    together[next[kind_of[n]]++] = faces[n];
  }
  return together;
}

}  // namespace

FaceCorners::FaceCorners(RawMesh raw, const PointNumbers& numbers, std::span<const FaceIndex> faces)
    : starts_(faces.size() + 1) {
  // Each link of a coming face is fetched by the time that the next one is asked for.
  constexpr std::size_t kAhead = 24;
  const auto start = [&](std::size_t n) {
    return raw.half_edge(faces[std::min(n, faces.size() - 1)]);
  };
  corners_.reserve(4 * faces.size());
  for (std::size_t n = 0; n < faces.size(); ++n) {
    raw.prefetch(start(n + (3 * kAhead)));
    raw.prefetch(raw.next(start(n + (2 * kAhead))));
    raw.prefetch(raw.next(raw.next(start(n + kAhead))));
    for (const CornerIndex corner : raw.corners(faces[n])) {
      corners_.emplace_back().corner = corner;
    }
    starts_[n + 1] = corners_.size();
  }
  for (NumberedCorner& c : corners_) {
    c.number = numbers.of(c.corner);
  }
}

template <class T>
void CornerTable<T>::fill(const Mesh& mesh, const PointNumbers& numbers,
                          const AttributeKey<Corner, T>& key, const T& fallback,
                          const Context& context) {
  const RawMesh raw = mesh.raw();
  const auto own = mesh.raw_values(AttributeKey<Point, T>{key.name});
  if (const auto column = mesh.raw_values(key); !column.empty()) {
    values.reserve(2 * mesh.point_count());  // Pages that stay untouched cost nothing.
    values.resize(mesh.point_count());
    take_first_corners(raw, numbers, column, fallback, context);
    for (std::uint32_t n = 0; n < values.size() && !own.empty(); ++n) {
      if (!raw.vertex(numbers.point(n))) {
        values[n] = own[numbers.point(n)];
      }
    }
    add_strays(raw, numbers, column, context);
  } else if (!own.empty()) {
    for (const PointIndex point : raw.points()) {
      values.push_back(own[point]);
    }
  }
  parallel_for(context, values.size(), [&](std::size_t begin, std::size_t end) {
    if (!std::all_of(values.data() + begin, values.data() + end,
                     [](const T& value) { return has_finite_parts(value); })) {
      throw BadInput("a value of the attribute \"" + std::string(key.name) + "\" is not finite");
    }
  });
}

template <class T>
void CornerTable<T>::take_first_corners(RawMesh raw, const PointNumbers& numbers,
                                        Column<CornerIndex, const T> column, const T& fallback,
                                        const Context& context) {
  // A short loop for each link lets the cache misses overlap.
  parallel_for(context, values.size(), [&](std::size_t begin, std::size_t end) {
    Array<CornerIndex> firsts(end - begin);
    for (auto n = static_cast<std::uint32_t>(begin); CornerIndex & first : firsts) {
      const VertexIndex v = raw.vertex(numbers.point(n++));
      first = v ? raw.half_edge(v) : CornerIndex{};
    }
    for (CornerIndex& first : firsts) {
      if (first && raw.is_border(first)) [[unlikely]] {
        first = raw.next(twin(first));
      }
    }
    std::ranges::transform(firsts, values.data() + begin,
                           [&](CornerIndex first) { return first ? column[first] : fallback; });
  });
}

template <class T>
void CornerTable<T>::add_strays(RawMesh raw, const PointNumbers& numbers,
                                Column<CornerIndex, const T> column, const Context& context) {
  std::vector<std::vector<NumberedCorner>> strays((column.size() / kDefaultBlockSize) + 1);
  parallel_for(context, column.size(), [&](std::size_t begin, std::size_t end) {
    Array<NumberedCorner> block(end - begin);
    NumberedCorner* last = block.data();
    for (CornerIndex corner{static_cast<std::uint32_t>(begin)}; corner.value < end;
         ++corner.value) {
      if (raw.is_live(edge_of(corner))) [[likely]] {
        *last = {corner, numbers.of(corner)};
        ARRIS_PREFETCH(&values[last++->number]);
      }
    }
    last = std::remove_if(block.data(), last, [own = values.data(), column, raw](NumberedCorner c) {
      return bits_of(own[c.number]) == bits_of(column[c.corner]) ||
             own[c.number] == column[c.corner] || raw.is_border(c.corner);
    });
    strays[begin / kDefaultBlockSize].assign(block.data(), last);
  });
  Array<std::uint32_t> next;
  for (const NumberedCorner c : std::views::join(strays)) {
    if (!has_seams()) {
      differs_.resize(column.size());
      positions_.resize(column.size());
      next.reserve(values.capacity());
      next.resize(values.size(), kChainEnd);
    }
    add_stray(c, column[c.corner], next);
  }
}

template <class T>
void CornerTable<T>::add_stray(NumberedCorner c, const T& value, Array<std::uint32_t>& next) {
  // A busier point than this may repeat a value, which costs bytes but no correctness.
  constexpr int kLongestSearch = 16;
  std::uint32_t at = next[c.number];
  for (int step = 0; at != kChainEnd && values[at] != value; ++step) {
    at = step < kLongestSearch ? next[at] : kChainEnd;
  }
  if (at == kChainEnd) {
    at = static_cast<std::uint32_t>(values.size());
    values.push_back(value);
    next.push_back(std::exchange(next[c.number], at));
  }
  differs_[c.corner.value] = true;
  positions_[c.corner] = at;
}

StandardTables::StandardTables(const Mesh& mesh, const Context& context) : numbers(mesh) {
  normals.fill(mesh, numbers, attributes::kNormal, {0, 0, 1}, context);
  uvs.fill(mesh, numbers, attributes::kUv, {}, context);
  colors.fill(mesh, numbers, attributes::kColor, attributes::kColor.initial, context);
}

bool StandardTables::covers(Element element, const AttributeColumn& column) {
  const auto is = [&]<class T>(const AttributeKey<Corner, T>& key) {
    return column.name() == key.name && column.type() == value_type_of<T>();
  };
  return (element == Element::corner || element == Element::point) &&
         (is(attributes::kNormal) || is(attributes::kUv) || is(attributes::kColor));
}

Array<FaceIndex> faces_in_runs(const Mesh& mesh) {
  // Modellers go back to a material now and then, and such a file keeps the order of its faces.
  constexpr std::size_t kMostReturns = 100;
  using Key = std::array<std::int32_t, 3>;
  const std::array columns = {mesh.raw_values(attributes::kObject),
                              mesh.raw_values(attributes::kGroup),
                              mesh.raw_values(attributes::kMaterial)};
  Array<FaceIndex> faces(mesh.face_count());
  std::ranges::copy(mesh.raw().faces(), faces.begin());
  if (std::ranges::all_of(columns, [](const auto& column) { return column.empty(); })) {
    return faces;
  }
  Array<std::uint32_t> kind_of(mesh.face_count());
  std::vector<Kind> kinds;
  absl::flat_hash_map<Key, std::uint32_t> kind_numbers;
  absl::flat_hash_map<std::int32_t, std::uint32_t> object_ranks;
  std::size_t runs = 0;
  std::size_t object_runs = 0;
  std::size_t n = 0;
  std::uint32_t kind = 0;
  Key last = {};
  for (const FaceIndex face : faces) {
    const auto at = [&](std::size_t i) { return columns[i].empty() ? -1 : columns[i][face]; };
    if (n == 0 || at(0) != last[0] || at(1) != last[1] || at(2) != last[2]) {
      ++runs;
      object_runs += n == 0 || at(0) != last[0] ? 1 : 0;
      last = {at(0), at(1), at(2)};
      kind = kind_numbers.try_emplace(last, static_cast<std::uint32_t>(kinds.size())).first->second;
      if (kind == kinds.size()) {
        kinds.push_back({object_ranks.try_emplace(last[0], kind).first->second});
      }
    }
    ++kinds[kind].faces;
    kind_of[n++] = kind;
  }
  if (object_runs == object_ranks.size() && runs <= kinds.size() + kMostReturns) {
    return faces;
  }
  return bring_together(faces, kind_of, kinds);
}

std::uint32_t corner_count(RawMesh raw, FaceIndex face) {
  std::uint32_t count = 0;
  for ([[maybe_unused]] const CornerIndex corner : raw.corners(face)) {
    ++count;
  }
  return count;
}

}  // namespace arris::io
