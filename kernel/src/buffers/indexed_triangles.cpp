#include <arris/detail/differing_bits.h>
#include <arris/detail/indexed_triangles.h>
#include <arris/face_triangles.h>
#include <arris/parallel.h>
#include <arris/seam_points.h>

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

namespace arris::detail {
namespace {

/// Equal rows have equal hashes.
std::uint64_t hash_row(const AttributeTable& table, CornerIndex corner) {
  std::uint64_t hash = 0;
  for (const AttributeColumn& column : table.columns()) {
    const auto bytes = column.bytes(corner.value);
    for (std::size_t at = 0; at < bytes.size(); at += 4) {
      auto word = std::to_integer<std::uint32_t>(bytes[at]);
      if (bytes.size() >= 4) {
        std::memcpy(&word, &bytes[at], 4);
      }
      const bool is_negative_zero = word == 0x8000'0000U;
      hash = (hash ^ (hash >> 32U) ^ (is_negative_zero ? 0 : word)) * 0x9E37'79B9'7F4A'7C15U;
    }
  }
  return hash;
}

/// Sorts the corners of one point after another into groups with equal values.
class CornerGroups {
 public:
  CornerGroups(const Mesh& mesh, std::span<std::uint32_t> ranks)
      : raw_(mesh.raw()), table_(mesh.attributes<Corner>()), ranks_(ranks) {}

  /// Sets each corner's rank to its group's, and appends a corner of each group in that order.
  void add(PointIndex point, Array<CornerIndex>& firsts) {
    find_runs(point);
    // Only at a busy point are hashes worth their time.
    if (runs_.size() > 8) {
      for (Run& run : runs_) {
        run.hash = hash_row(table_, corners_[run.first]);
      }
      std::ranges::sort(runs_);
    }
    const std::size_t start = firsts.size();
    for (std::size_t n = 0, alike = start; n < runs_.size(); ++n) {
      const auto [hash, first, end] = runs_[n];
      alike = n > 0 && runs_[n - 1].hash == hash ? alike : firsts.size();
      std::size_t group = alike;
      while (group < firsts.size() && !table_.equal(firsts[group].value, corners_[first].value)) {
        ++group;
      }
      if (group == firsts.size()) {
        firsts.push_back(corners_[first]);
      }
      for (std::size_t i = first; i < end; ++i) {
        ranks_[corners_[i].value] = static_cast<std::uint32_t>(group - start);
      }
    }
  }

  /// Starts to load what `add` will read at some points. Steps round them all at once let the
  /// waits overlap.
  void fetch_ahead(std::span<const std::uint8_t> is_on_seam, std::size_t begin, std::size_t end) {
    corners_.clear();
    for (PointIndex p{static_cast<std::uint32_t>(begin)}; p.value < end; ++p.value) {
      if (raw_.is_live(p) && raw_.vertex(p)) {
        const HalfEdgeIndex h = raw_.half_edge(raw_.vertex(p));
        raw_.prefetch(h);
        if (is_on_seam[p.value] != 0) {
          corners_.push_back(h);
        }
      }
    }
    for (int step = 0; step < 6; ++step) {
      for (const AttributeColumn& column : table_.columns()) {
        for (const CornerIndex c : corners_) {
          ARRIS_PREFETCH(column.bytes(c.value).data());
        }
      }
      for (CornerIndex& c : corners_) {
        raw_.prefetch(c = raw_.next(twin(c)));
      }
    }
  }

 private:
  /// Corners in a row with the very same bytes.
  struct Run {
    std::uint64_t hash;
    std::size_t first;
    std::size_t end;

    friend auto operator<=>(const Run&, const Run&) = default;
  };

  void find_runs(PointIndex point) {
    corners_.clear();
    for (const VertexIndex v : raw_.vertices(point)) {
      std::ranges::copy(raw_.corners(v), std::back_inserter(corners_));
    }
    breaks_.assign(corners_.size(), 0);
    for (const AttributeColumn& column : table_.columns()) {
      visit(column.type(), [&]<class T>(T /*zero*/) {
        const T* const rows = column.values<T>().data();
        for (std::size_t n = 1; n < corners_.size(); ++n) {
          breaks_[n - 1] |= differing_bits(rows[corners_[n - 1].value], rows[corners_[n].value]);
        }
      });
    }
    breaks_.back() = 1;
    runs_.clear();
    for (std::size_t n = 0, first = 0; n < corners_.size(); ++n) {
      if (breaks_[n] != 0) {
        runs_.push_back({0, std::exchange(first, n + 1), n + 1});
      }
    }
  }

  RawMesh raw_;
  const AttributeTable& table_;
  std::span<std::uint32_t> ranks_;
  std::vector<CornerIndex> corners_;
  std::vector<std::uint64_t> breaks_;
  std::vector<Run> runs_;
};

std::size_t blocks_in(std::size_t slots) { return (slots / kDefaultBlockSize) + 1; }

/// Finds the vertices, and tells which one a corner is.
class VertexNumbers {
 public:
  VertexNumbers(const Mesh& mesh, IndexedTriangles& out, const Context& context)
      : raw_(mesh.raw()), codes_(raw_.point_slots()), ranks_(raw_.half_edge_slots()) {
    const auto is_on_seam = find_seam_points(mesh, context);
    std::vector<Array<CornerIndex>> found(blocks_in(raw_.point_slots()));
    parallel_for(context, raw_.point_slots(), [&](std::size_t begin, std::size_t end) {
      Array<CornerIndex>& firsts = found[begin / kDefaultBlockSize];
      firsts.reserve(2 * (end - begin));
      CornerGroups groups(mesh, ranks_);
      for (PointIndex p{static_cast<std::uint32_t>(begin)}; p.value < end; ++p.value) {
        if (constexpr std::size_t kPoints = 128; p.value % kPoints == 0) {
          groups.fetch_ahead(is_on_seam, p.value, std::min(p.value + kPoints, end));
        }
        codes_[p] = (2 * static_cast<std::uint32_t>(firsts.size())) + is_on_seam[p];
        if (is_on_seam[p] != 0) {
          groups.add(p, firsts);
        } else if (raw_.is_live(p) && raw_.vertex(p)) {
          firsts.push_back(raw_.next(twin(raw_.half_edge(raw_.vertex(p)))));
        }
      }
    });
    std::vector<std::uint32_t> starts(found.size() + 1);
    for (std::size_t n = 0; n < found.size(); ++n) {
      starts[n + 1] = starts[n] + static_cast<std::uint32_t>(found[n].size());
    }
    out.corners.resize(starts.back());
    out.points.resize(starts.back());
    parallel_for(context, raw_.point_slots(), [&](std::size_t begin, std::size_t end) {
      const std::size_t block = begin / kDefaultBlockSize;
      std::ranges::copy(found[block], out.corners.data() + starts[block]);
      for (std::uint32_t p = static_cast<std::uint32_t>(end), last = starts[block + 1];
           p-- > begin;) {
        const std::uint32_t first = (codes_[{p}] += 2 * starts[block]) / 2;
        while (last > first) {
          out.points[--last] = {p};
        }
      }
    });
  }

  [[nodiscard]] std::uint32_t of(CornerIndex corner, PointIndex point) const {
    const std::uint32_t code = codes_[point];
    return (code / 2) + (code % 2 != 0 ? ranks_[corner] : 0);
  }

 private:
  RawMesh raw_;
  /// Twice a point's first vertex, plus 1 if its corners have ranks.
  IndexedArray<PointIndex, std::uint32_t> codes_;
  IndexedArray<CornerIndex, std::uint32_t> ranks_;
};

}  // namespace

IndexedTriangles::IndexedTriangles(const Mesh& mesh, const Context& context) {
  const RawMesh raw = mesh.raw();
  const VertexNumbers numbers(mesh, *this, context);
  const bool has_polygons = raw.has_polygons();
  std::vector<std::size_t> starts(blocks_in(raw.face_slots()) + 1);
  parallel_for(context, raw.face_slots(), [&](std::size_t begin, std::size_t end) {
    std::size_t count = 0;
    for (FaceIndex face{static_cast<std::uint32_t>(begin)}; face.value < end; ++face.value) {
      if (raw.is_live(face)) {
        count += has_polygons ? std::ranges::distance(raw.corners(face)) - 2 : 1;
      }
    }
    starts[(begin / kDefaultBlockSize) + 1] = count;
  });
  std::partial_sum(starts.begin(), starts.end(), starts.begin());
  indices.resize(3 * starts.back());
  faces.resize(starts.back());
  parallel_for(context, raw.face_slots(), [&](std::size_t begin, std::size_t end) {
    FaceTriangles triangles(raw);
    for (std::size_t n = starts[begin / kDefaultBlockSize]; begin < end;) {
      for (const FaceTriangles::Triangle& triangle : triangles.take(begin, end)) {
        faces[n] = triangle.face;
        ARRIS_UNROLL(3)
        for (std::size_t k = 0; k < 3; ++k) {
          indices[(3 * n) + k] = numbers.of(triangle.corners[k], triangle.points[k]);
        }
        ++n;
      }
    }
  });
}

}  // namespace arris::detail
