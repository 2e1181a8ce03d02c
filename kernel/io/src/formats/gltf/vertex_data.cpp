#include "formats/gltf/vertex_data.h"

#include <arris/parallel.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <cstring>
#include <limits>
#include <type_traits>

#include "formats/losses.h"
#include "text/numbers.h"
#include "text/words.h"

namespace arris::io::gltf {
namespace {

template <class T>
auto as_numbers(const T& value) {
  if constexpr (std::is_same_v<T, Joints>) {
    return value;
  } else if constexpr (std::is_arithmetic_v<T>) {
    return std::array<T, 1>{value};
  } else {
    return std::bit_cast<std::array<decltype(value.x), sizeof(T) / sizeof(value.x)>>(value);
  }
}

// One that is near enough keeps its bits.
ARRIS_ALWAYS_INLINE inline void make_unit(float* xyz, Vec3 fallback) {
  if (std::abs(squared_length(Vec3f::from(xyz)) - 1) > 1e-4F) [[unlikely]] {
    const Vec3f unit = Vec3f::from(normalized(Vec3::from(xyz), fallback));
    std::memcpy(xyz, &unit, sizeof(unit));
  }
}

void drop_opaque_alpha(Values& values, float opaque) {
  Array<float> rgb;
  rgb.reserve(values.numbers.size() / 4 * 3);
  for (auto color = values.numbers.begin(); color != values.numbers.end(); color += 4) {
    if (color[3] != opaque) {
      return;
    }
    rgb.insert(rgb.end(), color, color + 3);
  }
  values = {3, std::move(rgb)};
}

Format choose_format(const Semantic& semantic, const Values& values, const Accessor* old) {
  const auto with = [&](Component component, bool normalized) {
    return Format{component, normalized, values.components};
  };
  std::vector<Format> candidates;
  if (old != nullptr && old->format.component != Component::uint32) {
    candidates.push_back(with(old->format.component, old->format.normalized));
  }
  if (semantic.role == Role::joints) {
    candidates.push_back(with(Component::uint8, false));
    candidates.push_back(with(Component::uint16, false));
  } else if (semantic.role == Role::color && !semantic.target) {
    candidates.push_back(with(Component::uint8, true));
  }
  for (const Format& format : candidates) {
    if (format.component == Component::float32 || format.holds(values.numbers)) {
      return format;
    }
  }
  return with(Component::float32, false);
}

// Leaves out the elements that are zero, if that takes less room.
void make_sparse(Values& values, Elements& elements) {
  Array<float> kept;
  const auto width = static_cast<std::ptrdiff_t>(values.components);
  auto first = values.numbers.begin();
  for (std::uint32_t element = 0; element < elements.count; ++element, first += width) {
    const bool is_last_chance = element + 1 == elements.count && kept.empty();
    if (is_last_chance || std::any_of(first, first + width, [](float x) { return x != 0; })) {
      elements.sparse_indices.push_back(element);
      kept.insert(kept.end(), first, first + width);
    }
  }
  if (kept.size() + elements.sparse_indices.size() < values.numbers.size()) {
    values.numbers = std::move(kept);
  } else {
    elements.sparse_indices.clear();
  }
}

}  // namespace

VertexColumns find_vertex_columns(const Mesh& mesh) {
  VertexColumns columns;
  for (const Element kind : {Element::corner, Element::point}) {
    for (const AttributeColumn& column : mesh.attributes(kind).columns()) {
      const bool has_rows = kind == Element::point || mesh.face_count() > 0;
      if (has_rows && column.name() != attributes::kDisplacementNormal.name &&
          !column.name().starts_with("arris.")) {
        columns.try_emplace(Semantic::of_column(column), &column, kind == Element::point);
      }
    }
  }
  std::erase_if(columns, [&](const auto& entry) {
    const Semantic& semantic = entry.first;
    if (semantic.role == Role::joints || semantic.role == Role::weights) {
      const Role partner = semantic.role == Role::joints ? Role::weights : Role::joints;
      return !columns.contains(semantic_for(partner, semantic.set));
    }
    return semantic.target && semantic.role != Role::position && !columns.contains(semantic.base());
  });
  return columns;
}

Values gather(const Semantic& semantic, const VertexColumn& source,
              std::span<const FileVertex> vertices) {
  if (source.column == nullptr) {
    const float neutral = semantic.role == Role::color && !semantic.target ? 1 : 0;
    return {semantic.components(), Array<float>(vertices.size() * semantic.components(), neutral)};
  }
  constexpr float kUnfit = std::numeric_limits<float>::infinity();
  Values values{components_of(source.column->type())};
  values.numbers.resize(vertices.size() * values.components);
  visit(source.column->type(), [&]<class T>(T /*zero*/) {
    const std::span<const T> rows = source.column->values<T>();
    float* out = values.numbers.data();
    const auto row_of = [&](std::size_t n) {
      return &rows[source.is_on_points ? vertices[n].point.value : vertices[n].corner.value];
    };
    for (std::size_t n = 0; n < vertices.size(); ++n) {
      ARRIS_PREFETCH(row_of(std::min(n + 96, vertices.size() - 1)));
      ARRIS_UNROLL(4)
      for (const auto number : as_numbers(*row_of(n))) {
        if constexpr (std::is_same_v<decltype(number), const float>) {
          *out++ = number;
        } else {
          const auto wide = static_cast<double>(number);
          *out = fits_float(wide) ? static_cast<float>(wide) : kUnfit;
          values.all_exact &= *out++ == wide || !fits_float(wide);
        }
      }
    }
  });
  std::uint32_t unfit = 0;
  for (float& number : values.numbers) {
    const bool fits = std::abs(number) < kUnfit;
    number = fits ? number : 0;
    unfit |= fits ? 0 : 1;
  }
  values.all_fit = unfit == 0;
  return values;
}

void note_losses(const Values& values, const VertexColumn& source, Losses& losses) {
  if (!values.all_fit) {
    losses.add("attribute values that are not finite floats");
  }
  if (!values.all_exact) {
    losses.add("every digit of the attribute " + excerpt(source.column->name()));
  }
}

void conform(const Semantic& semantic, Values& values) {
  const Role role = semantic.role;
  if (role != Role::uv && (semantic.target || role == Role::position)) {
    return;
  }
  const auto for_each_value = [&](const auto& change) {
    for (float* value = values.numbers.data(); value != std::to_address(values.numbers.end());
         value += values.components) {
      change(value);
    }
  };
  if (role == Role::uv) {
    for_each_value([top = semantic.target ? 0.0F : 1.0F](float* uv) { uv[1] = top - uv[1]; });
  } else if (role == Role::normal) {
    for_each_value([](float* normal) { make_unit(normal, {0, 0, 1}); });
  } else if (role == Role::tangent) {
    for_each_value([](float* tangent) {
      make_unit(tangent, {1, 0, 0});
      tangent[3] = tangent[3] < 0 ? -1 : 1;
    });
  } else if (role == Role::color) {
    std::ranges::for_each(values.numbers, [](float& x) { x = std::clamp(x, 0.0F, 1.0F); });
  }
}

void undo_decoding(const Semantic& semantic, const UvTransform& decoder, const Accessor* old,
                   Values& values) {
  constexpr double kRounding = 4e-6;
  for (std::size_t n = 0; n < values.numbers.size(); ++n) {
    float& value = values.numbers[n];
    const double scale = decoder.scale[n % 2];
    const double exact = (value - (semantic.target ? 0 : decoder.offset[n % 2])) / scale;
    const float encoded = fits_float(exact) ? static_cast<float>(exact) : 0;
    const float held = old != nullptr ? old->format.nearest(encoded) : encoded;
    value = std::abs((held - exact) * scale) <= kRounding * (1 + std::abs(value)) ? held : encoded;
  }
}

void conform_skin(std::span<Values* const> joints, std::span<Values* const> weights,
                  const Context& context) {
  const auto conform_vertex = [&](std::size_t first) {
    double sum = 0;
    for (Values* set : weights) {
      for (float& weight : std::span(set->numbers).subspan(first, 4)) {
        weight = std::max(weight, 0.0F);
        sum += weight;
      }
    }
    if (sum == 0) {
      weights[0]->numbers[first] = 1;
      sum = 1;
    }
    const double scale = std::abs(sum - 1) > std::numeric_limits<float>::epsilon() ? 1 / sum : 1;
    for (std::size_t set = 0; set < weights.size(); ++set) {
      for (std::size_t i = first; i < first + 4; ++i) {
        float& weight = weights[set]->numbers[i];
        weight = static_cast<float>(weight * scale);
        joints[set]->numbers[i] = weight > 0 ? joints[set]->numbers[i] : 0;
      }
    }
  };
  const std::size_t vertices = weights.empty() ? 0 : weights[0]->numbers.size() / 4;
  parallel_for(context, vertices, [&](std::size_t begin, std::size_t end) {
    for (std::size_t n = begin; n < end; ++n) {
      conform_vertex(4 * n);
    }
  });
}

void add_bounds(std::span<const float> positions, Elements& elements) {
  Vec3f low = Vec3f::from(positions);
  Vec3f high = low;
  for (std::size_t first = 0; first < positions.size(); first += 3) {
    const Vec3f p = Vec3f::from(&positions[first]);
    low = {std::min(low.x, p.x), std::min(low.y, p.y), std::min(low.z, p.z)};
    high = {std::max(high.x, p.x), std::max(high.y, p.y), std::max(high.z, p.z)};
  }
  for (int axis = 0; axis < 3; ++axis) {
    elements.min.push_back(elements.format.stored(low[axis]));
    elements.max.push_back(elements.format.stored(high[axis]));
  }
}

Elements encode(const Semantic& semantic, Values values, const Accessor* old) {
  if (semantic.role == Role::color && old != nullptr && old->format.rows == 3) {
    drop_opaque_alpha(values, semantic.target ? 0 : 1);
  }
  Elements elements{.format = choose_format(semantic, values, old),
                    .count = values.numbers.size() / values.components};
  if (semantic.role == Role::position) {
    add_bounds(values.numbers, elements);
  }
  if (semantic.target && old != nullptr && !old->dense &&
      elements.format.component == Component::float32) {
    make_sparse(values, elements);
  }
  elements.bytes = elements.format.component == Component::float32
                       ? Bytes(std::move(values.numbers))
                       : Bytes(elements.format.pack(values.numbers));
  return elements;
}

Elements encode_indices(Array<std::uint32_t> indices, std::size_t vertex_count) {
  // The largest value of a type restarts a strip, so it cannot be an index.
  const bool is_short = vertex_count <= std::numeric_limits<std::uint16_t>::max();
  Elements elements{.format = {is_short ? Component::uint16 : Component::uint32},
                    .count = indices.size(),
                    .usage = Usage::indices};
  elements.bytes = is_short ? Bytes(std::vector<std::uint16_t>(indices.begin(), indices.end()))
                            : Bytes(std::move(indices));
  return elements;
}

}  // namespace arris::io::gltf
