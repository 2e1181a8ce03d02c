#include <algorithm>
#include "formats/gltf/codecs/draco_codec.h"
#include "formats/gltf/codecs/meshopt_codec.h"
#include "formats/gltf/compress/compress.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/vertex_data.h"

namespace arris::io::gltf {
namespace {

/// One attribute of a primitive's vertices, on its way to a smaller format.
struct VertexStream {
  Semantic semantic;
  Format format;
  std::vector<float> numbers;
  /// What its floats have been rounded to, if Draco is to do the rest.
  std::optional<Grid> grid = {};
};

/// Equal runs of bytes get equal numbers, in the order that they first come.
std::vector<std::uint32_t> number_runs(std::string_view bytes, std::size_t count) {
  const std::size_t size = bytes.size() / count;
  absl::flat_hash_map<std::string_view, std::uint32_t, std::hash<std::string_view>> known(count);
  std::vector<std::uint32_t> numbers(count);
  for (std::size_t n = 0; n < count; ++n) {
    numbers[n] = known.try_emplace(bytes.substr(n * size, size), known.size()).first->second;
  }
  return numbers;
}

bool lie_within(std::span<const float> numbers, float low, float high) {
  return std::ranges::all_of(numbers,
                             [&](float number) { return number >= low && number <= high; });
}

class PrimitiveCompressor {
 public:
  PrimitiveCompressor(std::size_t mesh, std::size_t number, Compaction& job)
      : job_(job),
        layout_(job.plain.meshes[mesh].primitives[number]),
        grid_(job.position_grids[mesh]),
        out_(job.root["meshes"].at(mesh)["primitives"].at(number)) {
    for (const auto& [semantic, accessor] : job.plain.meshes[mesh].vertices[layout_.vertices]) {
      streams_.push_back({semantic, job.plain.accessors[accessor].format,
                          job.plain.accessors[accessor].numbers()});
      count_ = job.plain.accessors[accessor].count;
    }
    for (std::size_t n = 0; layout_.indices && n < job.plain.accessors[*layout_.indices].count;
         ++n) {
      indices_.push_back(job.plain.accessors[*layout_.indices].index(n));
    }
  }

  void write() {
    // By the positions as they were, so that rounding them costs no triangle.
    points_ = number_runs(Format{.rows = 3}.pack(streams_[0].numbers), count_);
    std::ranges::for_each(streams_, [&](VertexStream& stream) { shrink(stream); });
    round_weights();
    if (!indices_.empty()) {
      reorder();
      remove_stale_extensions_of_primitive(out_, job_.target.losses);
    }
    const bool is_in_draco = job_.uses_draco && !indices_.empty() && write_draco();
    if (!is_in_draco && !indices_.empty()) {
      job_.repack.replace(out_["indices"],
                          encode_indices({indices_.begin(), indices_.end()}, count_), "indices");
    }
    for (const VertexStream& stream : streams_) {
      if (!is_in_draco || stream.semantic.target) {
        write_stream(stream);
      }
    }
  }

 private:
  void shrink(VertexStream& stream) {
    const auto become = [&](Component component, bool normalized) {
      stream.format = {component, normalized, stream.format.rows};
    };
    const Role role = stream.semantic.role;
    const bool is_offset = stream.semantic.target.has_value();
    if (role == Role::weights || (role == Role::color && !is_offset)) {
      become(Component::uint8, true);
    } else if (role == Role::joints) {
      become(lie_within(stream.numbers, 0, 255) ? Component::uint8 : Component::uint16, false);
    } else if (role == Role::normal || role == Role::tangent) {
      const bool fits = !job_.uses_draco && (!is_offset || lie_within(stream.numbers, -1, 1));
      become(fits ? Component::int8 : Component::float32, fits);
    } else if (role == Role::position && grid_) {
      put_on_grid(stream, *grid_, 1);
      const bool fits =
          !job_.uses_draco && (!is_offset || lie_within(stream.numbers, -32767, 32767));
      become(fits ? (is_offset ? Component::int16 : Component::uint16) : Component::float32, false);
    } else if (role == Role::uv && !is_offset) {
      if (const auto grid = job_.uv_grids.find({layout_.material, stream.semantic.set});
          grid != job_.uv_grids.end()) {
        put_on_grid(stream, grid->second, std::numeric_limits<std::uint16_t>::max());
        become(job_.uses_draco ? Component::float32 : Component::uint16, !job_.uses_draco);
      } else if (lie_within(stream.numbers, 0, 1)) {
        become(Component::uint16, true);
      }
    }
  }

  /// Leaves steps over `unit`, or for Draco the coordinates that they stand for.
  void put_on_grid(VertexStream& stream, const Grid& grid, double unit) const {
    const Vec3 origin = stream.semantic.target ? Vec3{} : grid.origin;
    for (std::size_t n = 0; n < stream.numbers.size(); ++n) {
      const double start = origin[static_cast<int>(n % stream.format.rows)];
      const double steps = grid.steps_in(stream.numbers[n] - start);
      stream.numbers[n] = static_cast<float>(
          std::clamp(job_.uses_draco ? start + (steps * grid.step) : steps / unit, -1e38, 1e38));
    }
    stream.grid = grid;
  }

  /// To bytes that still sum to one: the heaviest takes up the difference.
  void round_weights() {
    std::vector<float*> joints;
    std::vector<float*> weights;
    for (VertexStream& stream : streams_) {
      if (const Role role = stream.semantic.role; role == Role::joints || role == Role::weights) {
        (role == Role::joints ? joints : weights).push_back(stream.numbers.data());
      }
    }
    for (std::size_t first = 0; first < 4 * count_ && !weights.empty(); first += 4) {
      float* heaviest = &weights[0][first];
      float left = 255;
      for (std::size_t n = 0; n < 4 * weights.size(); ++n) {
        float& weight = weights[n / 4][first + (n % 4)];
        const float steps = std::round(255 * weight);
        left -= steps;
        weight = steps / 255;
        heaviest = weight > *heaviest ? &weight : heaviest;
        joints[n / 4][first + (n % 4)] *= steps > 0 ? 1 : 0;
      }
      *heaviest += left / 255;
    }
  }

  /// Joins the vertices that have become equal, and numbers them as the triangles come to them.
  void reorder() {
    std::vector<std::uint32_t> joined = points_;
    for (const VertexStream& stream : std::span(streams_).subspan(1)) {
      const std::string bytes = stream.format.pack(stream.numbers);
      const std::size_t size = bytes.size() / count_;
      std::string keys;
      keys.reserve(bytes.size() + (4 * count_));
      for (std::size_t n = 0; n < count_; ++n) {
        keys.append(reinterpret_cast<const char*>(&joined[n]), 4).append(bytes, n * size, size);
      }
      joined = number_runs(keys, count_);
    }
    std::vector<std::uint32_t> originals(count_);
    for (std::uint32_t& index : indices_) {
      originals[joined[index]] = index;
      index = joined[index];
    }
    order_for_cache(indices_, count_);
    constexpr std::uint32_t kUnused = std::numeric_limits<std::uint32_t>::max();
    std::vector<std::uint32_t> numbers(count_, kUnused);
    std::vector<std::uint32_t> order;
    for (std::uint32_t& index : indices_) {
      if (numbers[index] == kUnused) {
        numbers[index] = static_cast<std::uint32_t>(order.size());
        order.push_back(originals[index]);
      }
      index = numbers[index];
    }
    const auto gather_rows = [&]<class T>(std::vector<T>& values, std::size_t rows) {
      std::vector<T> gathered(order.size() * rows);
      for (std::size_t n = 0; n < order.size(); ++n) {
        std::copy_n(&values[order[n] * rows], rows, &gathered[n * rows]);
      }
      values = std::move(gathered);
    };
    std::ranges::for_each(streams_,
                          [&](VertexStream& each) { gather_rows(each.numbers, each.format.rows); });
    gather_rows(points_, 1);
    count_ = order.size();
  }

  [[nodiscard]] Slot reference_of(const Semantic& semantic) const {
    return (semantic.target ? out_["targets"].at(*semantic.target)
                            : out_["attributes"])[semantic.attribute_name()];
  }

  [[nodiscard]] Elements describe(const VertexStream& stream, std::size_t count) const {
    Elements elements{stream.format, count};
    const Role role = stream.semantic.role;
    if (role == Role::position) {
      add_bounds(stream.numbers, elements);
    }
    if (role <= Role::uv && stream.format.component != Component::float32 &&
        (role != Role::uv || stream.grid || stream.semantic.target || !stream.format.normalized)) {
      require_extension(job_.root, "KHR_mesh_quantization");
    }
    return elements;
  }

  void write_stream(const VertexStream& stream) {
    const Semantic& semantic = stream.semantic;
    const bool is_filtered = job_.repack.uses_meshopt() && !semantic.target &&
                             (semantic.role == Role::normal || semantic.role == Role::tangent);
    const std::string_view filter = is_filtered ? "OCTAHEDRAL" : "NONE";
    Elements elements = describe(stream, count_);
    elements.bytes = Bytes(is_filtered ? apply_filter(filter, stream.numbers, stream.format.rows)
                                       : stream.format.pack(stream.numbers));
    job_.repack.replace(reference_of(semantic), std::move(elements), semantic.attribute_name(),
                        filter);
  }

  [[nodiscard]] DracoAttribute for_draco(const VertexStream& stream) const {
    const Role role = stream.semantic.role;
    DracoAttribute attribute{role, stream.format, stream.format.pack(stream.numbers)};
    attribute.value_numbers = number_runs(
        role == Role::position
            ? std::string_view(reinterpret_cast<const char*>(points_.data()), 4 * count_)
            : attribute.bytes,
        count_);
    if (stream.grid) {
      const auto origin = Vec3f::from(stream.grid->origin).as<std::array<float, 3>>();
      attribute.bits = stream.grid->bits;
      attribute.origin.assign(origin.begin(),
                              origin.begin() + static_cast<std::ptrdiff_t>(stream.format.rows));
      attribute.step = static_cast<float>(stream.grid->step);
    } else if (role == Role::normal) {
      attribute.bits = 8;
    } else if (role == Role::tangent) {
      attribute.bits = 8;
      attribute.origin.assign(4, -1);
      attribute.step = 2.0F / 255;
    }
    return attribute;
  }

  /// Draco has no morph targets, so it must leave the vertices of a primitive with some in order.
  bool write_draco() {
    std::vector<DracoAttribute> attributes;
    for (std::size_t n = 0; n < streams_.size() && !streams_[n].semantic.target; ++n) {
      attributes.push_back(for_draco(streams_[n]));
    }
    std::string bytes = encode_draco(indices_, attributes, attributes.size() < streams_.size());
    if (bytes.empty()) {
      return false;
    }
    // It splits vertices where the surface branches, and drops triangles with no area.
    const DracoMesh result = decode_draco(bytes, {});
    const Slot packing = out_["extensions"][kDraco];
    for (std::size_t n = 0; n < attributes.size(); ++n) {
      const Semantic& semantic = streams_[n].semantic;
      job_.repack.replace(reference_of(semantic), describe(streams_[n], result.vertex_count), "");
      packing["attributes"][semantic.attribute_name()].set_count(n);
    }
    Elements indices = encode_indices({}, result.vertex_count);
    indices.count = result.indices.size();
    job_.repack.replace(out_["indices"], std::move(indices), "");
    job_.repack.add_view(packing["bufferView"], std::move(bytes));
    require_extension(job_.root, kDraco);
    return true;
  }

  Compaction& job_;
  const PrimitiveLayout& layout_;
  const std::optional<Grid>& grid_;
  Slot out_;
  /// Positions come first, and offsets last.
  std::vector<VertexStream> streams_;
  std::size_t count_ = 0;
  std::vector<std::uint32_t> indices_;
  /// For each vertex, a number that it shares with those at its position.
  std::vector<std::uint32_t> points_;
};

}  // namespace

void compress_primitive(std::size_t mesh, std::size_t number, Compaction& job) {
  const PrimitiveLayout& layout = job.plain.meshes[mesh].primitives[number];
  if (layout.is_read) {
    PrimitiveCompressor(mesh, number, job).write();
    remove_stale_extensions_of_mesh(job.root["meshes"].at(mesh), job.target.losses);
    return;
  }
  const Field primitive = job.plain.root()["meshes"].at(mesh)["primitives"].at(number);
  std::vector<Field> holders = primitive["targets"].items();
  holders.push_back(primitive["attributes"]);
  for (const Field& holder : holders) {
    for (const auto& [name, reference] : holder.members()) {
      job.repack.keep(reference);
    }
  }
  job.repack.keep(primitive["indices"]);
}

}  // namespace arris::io::gltf
