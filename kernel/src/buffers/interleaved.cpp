#include <absl/strings/str_cat.h>
#include <arris/interleaved.h>

#include <cstring>

namespace arris {
namespace {

/// Calls `visitor(name, offset, values)` for each field that the layout has.
template <class Fields, class Visitor>
void for_each_field(const VertexLayout& layout, Fields& buffers, const Visitor& visitor) {
  const auto visit_field = [&](const char* name, std::optional<std::size_t> offset, auto& values) {
    if (offset) {
      visitor(name, *offset, values);
    }
  };
  visit_field("position", layout.position, buffers.positions);
  visit_field("normal", layout.normal, buffers.normals);
  visit_field("uv", layout.uv, buffers.uvs);
  visit_field("tangent", layout.tangent, buffers.tangents);
  visit_field("color", layout.color, buffers.colors);
}

absl::Status check_layout(const VertexLayout& layout) {
  struct Field {
    const char* name;
    std::size_t offset;
    std::size_t size;
  };
  std::vector<Field> fields;
  const Buffers types;
  for_each_field(layout, types, [&](const char* name, std::size_t offset, const auto& values) {
    fields.push_back({name, offset, sizeof(values[0])});
  });
  for (const Field& field : fields) {
    if (field.offset > layout.stride || field.size > layout.stride - field.offset) {
      return absl::InvalidArgumentError(absl::StrCat("the ", field.name, "'s ", field.size,
                                                     " bytes at offset ", field.offset,
                                                     " pass the stride of ", layout.stride));
    }
    for (const Field* other = fields.data(); other != &field; ++other) {
      if (field.offset < other->offset + other->size && other->offset < field.offset + field.size) {
        return absl::InvalidArgumentError(
            absl::StrCat("the ", field.name, " overlaps the ", other->name));
      }
    }
  }
  return absl::OkStatus();
}

/// Between the mesh's convention and the buffer's, in either direction.
template <class T>
T converted(T value, const VertexLayout& layout) {
  if constexpr (std::is_same_v<T, Vec2f>) {
    value.y = layout.v_points_down ? 1 - value.y : value.y;
  }
  return value;
}

}  // namespace

absl::StatusOr<Mesh> from_interleaved(std::span<const std::byte> vertices,
                                      const VertexLayout& layout,
                                      std::span<const std::uint32_t> indices,
                                      const Context& context) {
  ARRIS_TRY(check_layout(layout));
  if (vertices.size() % layout.stride != 0) {
    return absl::InvalidArgumentError(absl::StrCat(
        vertices.size(), " bytes are not whole vertices of ", layout.stride, " bytes each"));
  }
  Buffers buffers;
  for_each_field(layout, buffers, [&](const char* /*name*/, std::size_t offset, auto& values) {
    values.resize(vertices.size() / layout.stride);
    for (std::size_t i = 0; i < values.size(); ++i) {
      std::memcpy(&values[i], &vertices[(i * layout.stride) + offset], sizeof(values[i]));
      values[i] = converted(values[i], layout);
    }
  });
  BufferView view = buffers.view();
  view.indices = indices;
  return from_buffers(view, nullptr, context);
}

absl::StatusOr<Mesh> from_interleaved(std::span<const std::byte> vertices,
                                      const VertexLayout& layout,
                                      std::span<const std::uint16_t> indices,
                                      const Context& context) {
  const std::vector<std::uint32_t> wide(indices.begin(), indices.end());
  return from_interleaved(vertices, layout, wide, context);
}

absl::Status interleave(const Buffers& buffers, const VertexLayout& layout,
                        std::span<std::byte> vertices) {
  ARRIS_TRY(check_layout(layout));
  const std::size_t count = buffers.positions.size();
  if (vertices.size() / layout.stride < count) {
    return absl::InvalidArgumentError(absl::StrCat(
        "there is room for ", vertices.size() / layout.stride, " of ", count, " vertices"));
  }
  absl::Status complete;
  for_each_field(layout, buffers,
                 [&](const char* name, std::size_t /*offset*/, const auto& values) {
                   if (values.size() != count) {
                     complete.Update(absl::FailedPreconditionError(
                         absl::StrCat("the layout has a ", name, ", but the mesh has none")));
                   }
                 });
  ARRIS_TRY(complete);
  for_each_field(layout, buffers,
                 [&](const char* /*name*/, std::size_t offset, const auto& values) {
                   for (std::size_t i = 0; i < count; ++i) {
                     const auto value = converted(values[i], layout);
                     std::memcpy(&vertices[(i * layout.stride) + offset], &value, sizeof(value));
                   }
                 });
  return absl::OkStatus();
}

}  // namespace arris
