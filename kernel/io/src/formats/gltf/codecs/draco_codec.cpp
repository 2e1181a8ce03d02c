#include "formats/gltf/codecs/draco_codec.h"

#include <algorithm>
#include <cstring>

#include "formats/format.h"

#ifdef ARRIS_WITH_DRACO
#include <draco/compression/decode.h>
#include <draco/compression/expert_encode.h>
#include <draco/compression/point_cloud/point_cloud_decoder.h>
#include <draco/core/varint_decoding.h>
#include <draco/metadata/metadata_decoder.h>

namespace arris::io::gltf {
namespace {

draco::DataType draco_type_of(Component component) {
  // clang-format off
  switch (component) {
    case Component::int8: return draco::DT_INT8;
    case Component::uint8: return draco::DT_UINT8;
    case Component::int16: return draco::DT_INT16;
    case Component::uint16: return draco::DT_UINT16;
    case Component::uint32: return draco::DT_UINT32;
    case Component::float32: break;
  }
  // clang-format on
  return draco::DT_FLOAT32;
}

draco::GeometryAttribute::Type draco_kind_of(Role role) {
  // clang-format off
  switch (role) {
    case Role::position: return draco::GeometryAttribute::POSITION;
    case Role::normal: return draco::GeometryAttribute::NORMAL;
    case Role::uv: return draco::GeometryAttribute::TEX_COORD;
    case Role::color: return draco::GeometryAttribute::COLOR;
    default: return draco::GeometryAttribute::GENERIC;
  }
  // clang-format on
}

std::string unpack(const draco::Mesh& mesh, std::size_t id, const Format& format) {
  const draco::PointAttribute* attribute =
      id <= UINT32_MAX ? mesh.GetAttributeByUniqueId(static_cast<std::uint32_t>(id)) : nullptr;
  if (attribute == nullptr || attribute->num_components() != format.rows || format.columns != 1) {
    throw BadInput("has no attribute " + std::to_string(id) + " that is a " + format.type_name());
  }
  const bool is_alike = attribute->data_type() == draco_type_of(format.component);
  const std::size_t stride = padded(format.element_size());
  std::string bytes(is_alike ? stride * mesh.num_points() : 0, '\0');
  std::vector<float> values(is_alike ? 0 : format.rows * mesh.num_points());
  for (draco::PointIndex vertex(0); vertex < mesh.num_points(); ++vertex) {
    const draco::AttributeValueIndex value = attribute->mapped_index(vertex);
    if (value.value() >= attribute->size() ||
        (!is_alike && !attribute->ConvertValue(value, &values[format.rows * vertex.value()]))) {
      throw BadInput("is damaged");
    }
    if (is_alike) {
      attribute->GetValue(value, &bytes[stride * vertex.value()]);
    }
  }
  std::ranges::replace_if(values, [](float value) { return std::isnan(value); }, 0.0F);
  return is_alike ? bytes : format.pack(values);
}

void add_attribute(const DracoAttribute& given, draco::Mesh& mesh) {
  auto attribute = std::make_unique<draco::PointAttribute>();
  attribute->Init(draco_kind_of(given.role), static_cast<std::int8_t>(given.format.rows),
                  draco_type_of(given.format.component), given.format.normalized,
                  std::ranges::max(given.value_numbers) + 1);
  attribute->SetExplicitMapping(given.value_numbers.size());
  const std::size_t stride = padded(given.format.element_size());
  for (draco::PointIndex vertex(0); vertex < mesh.num_points(); ++vertex) {
    const draco::AttributeValueIndex value(given.value_numbers[vertex.value()]);
    attribute->SetPointMapEntry(vertex, value);
    attribute->SetAttributeValue(value, &given.bytes[stride * vertex.value()]);
  }
  mesh.AddAttribute(std::move(attribute));
}

}  // namespace

std::size_t peek_draco_count(std::string_view bytes) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::DracoHeader header{};
  if (!draco::PointCloudDecoder::DecodeHeader(&buffer, &header).ok() ||
      header.encoder_type != draco::TRIANGULAR_MESH || header.version_major != 2 ||
      header.version_minor != 2) {
    throw BadInput("is no Draco mesh of version 2.2");
  }
  draco::GeometryMetadata metadata;
  std::uint8_t traversal = 0;
  std::uint32_t first = 0;
  std::uint32_t second = 0;
  if (((header.flags & METADATA_FLAG_MASK) != 0 &&
       !draco::MetadataDecoder().DecodeGeometryMetadata(&buffer, &metadata)) ||
      (header.encoder_method == draco::MESH_EDGEBREAKER_ENCODING && !buffer.Decode(&traversal)) ||
      !draco::DecodeVarint(&first, &buffer) || !draco::DecodeVarint(&second, &buffer)) {
    throw BadInput("is damaged or cut short");
  }
  return std::max(first, second);
}

DracoMesh decode_draco(std::string_view bytes,
                       std::span<const std::pair<std::size_t, Format>> wanted) {
  draco::DecoderBuffer buffer;
  buffer.Init(bytes.data(), bytes.size());
  draco::Mesh mesh;
  if (!draco::Decoder().DecodeBufferToGeometry(&buffer, &mesh).ok() || mesh.num_faces() == 0) {
    throw BadInput("is damaged or cut short");
  }
  DracoMesh plain{mesh.num_points()};
  plain.indices.reserve(std::size_t{3} * mesh.num_faces());
  for (draco::FaceIndex face(0); face < mesh.num_faces(); ++face) {
    for (const draco::PointIndex& vertex : mesh.face(face)) {
      if (plain.indices.emplace_back(vertex.value()) >= plain.vertex_count) {
        throw BadInput("is damaged");
      }
    }
  }
  for (const auto& [id, format] : wanted) {
    plain.attributes.push_back(unpack(mesh, id, format));
  }
  return plain;
}

std::string encode_draco(std::span<const std::uint32_t> indices,
                         std::span<const DracoAttribute> attributes, bool keeps_order) {
  draco::Mesh mesh;
  mesh.set_num_points(static_cast<std::uint32_t>(attributes[0].value_numbers.size()));
  for (std::size_t n = 0; n < indices.size(); n += 3) {
    mesh.AddFace({draco::PointIndex(indices[n]), draco::PointIndex(indices[n + 1]),
                  draco::PointIndex(indices[n + 2])});
  }
  std::ranges::for_each(attributes, [&](const DracoAttribute& each) { add_attribute(each, mesh); });
  draco::ExpertEncoder encoder(mesh);
  // What Draco's own program takes by default.
  encoder.SetSpeedOptions(3, 3);
  encoder.SetEncodingMethod(keeps_order ? draco::MESH_SEQUENTIAL_ENCODING
                                        : draco::MESH_EDGEBREAKER_ENCODING);
  for (int id = 0; id < mesh.num_attributes(); ++id) {
    if (const DracoAttribute& each = attributes[id]; !each.origin.empty()) {
      encoder.SetAttributeExplicitQuantization(
          id, each.bits, static_cast<int>(each.origin.size()), each.origin.data(),
          each.step * static_cast<float>((1U << static_cast<unsigned>(each.bits)) - 1));
    } else if (each.bits > 0) {
      encoder.SetAttributeQuantization(id, each.bits);
    }
  }
  draco::EncoderBuffer buffer;
  if (!encoder.EncodeToBuffer(&buffer).ok()) {
    return {};
  }
  std::string bytes(buffer.data(), buffer.size());
  // A flat grid packs so well that the reader would take it for a lie.
  bytes.resize(std::max(bytes.size(), (indices.size() / 3 / kDracoElementsPerByte) + 1));
  return bytes;
}

}  // namespace arris::io::gltf

#else

namespace arris::io::gltf {
namespace {

[[noreturn]] void lack_draco() {
  throw BadInput("needs Draco, and this arris was built without it (ARRIS_WITH_DRACO)");
}

}  // namespace

std::size_t peek_draco_count(std::string_view) { lack_draco(); }
DracoMesh decode_draco(std::string_view, std::span<const std::pair<std::size_t, Format>>) {
  lack_draco();
}
std::string encode_draco(std::span<const std::uint32_t>, std::span<const DracoAttribute>, bool) {
  lack_draco();
}

}  // namespace arris::io::gltf

#endif
