#include "formats/gltf/codecs/meshopt_codec.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <vector>

#include "formats/format.h"
#include "text/words.h"

#ifdef ARRIS_WITH_MESHOPTIMIZER
#include <meshoptimizer.h>

namespace arris::io::gltf {
namespace {

using Decoder = int (*)(void*, std::size_t, std::size_t, const unsigned char*, std::size_t);
using Unfilter = void (*)(void*, std::size_t, std::size_t);

void demand(bool holds, const MeshoptStream& stream) {
  if (!holds) {
    throw BadInput("cannot have " + count_of(stream.count, "element") + " of " +
                   count_of(stream.stride, "byte") + " in the mode " + excerpt(stream.mode) +
                   " with the filter " + excerpt(stream.filter));
  }
}

[[noreturn]] void refuse_as_too_new(const std::string& what) {
  throw BadInput("has " + what + " of " + std::string(kKhronosMeshopt) +
                 ", which needs a build with meshoptimizer 1.0 or later; export it with " +
                 std::string(kMeshopt));
}

Decoder decoder_of(const MeshoptStream& stream) {
  if (stream.mode == "ATTRIBUTES") {
    demand(stream.stride > 0 && stream.stride <= 256 && stream.stride % 4 == 0, stream);
    return meshopt_decodeVertexBuffer;
  }
  demand((stream.stride == 2 || stream.stride == 4) && stream.filter == "NONE" &&
             (stream.mode == "INDICES" || (stream.mode == "TRIANGLES" && stream.count % 3 == 0)),
         stream);
  return stream.mode == "INDICES" ? Decoder{meshopt_decodeIndexSequence}
                                  : Decoder{meshopt_decodeIndexBuffer};
}

Unfilter unfilter_of(const MeshoptStream& stream) {
  if (stream.filter == "NONE" || stream.filter == "EXPONENTIAL") {
    return stream.filter == "NONE" ? nullptr : meshopt_decodeFilterExp;
  }
  if (stream.filter == "QUATERNION") {
    demand(stream.stride == 8, stream);
    return meshopt_decodeFilterQuat;
  }
  demand(stream.stride <= 8 && (stream.filter == "OCTAHEDRAL" || stream.filter == "COLOR"), stream);
  if (stream.filter == "COLOR") {
#if MESHOPTIMIZER_VERSION >= 1000
    return meshopt_decodeFilterColor;
#else
    refuse_as_too_new("the colour filter");
#endif
  }
  return meshopt_decodeFilterOct;
}

/// 16 bits of each number, under one exponent for its vector.
std::string share_exponents(std::span<const float> values, std::size_t rows) {
  std::string bytes(values.size_bytes(), '\0');
  for (std::size_t first = 0; first < values.size(); first += rows) {
    int exponent = -100;
    for (const float value : values.subspan(first, rows)) {
      exponent = value != 0 ? std::clamp(std::ilogb(value) - 14, exponent, 100) : exponent;
    }
    for (std::size_t n = first; n < first + rows; ++n) {
      const auto digits = static_cast<std::uint32_t>(std::lround(std::ldexp(values[n], -exponent)));
      const std::uint32_t word =
          (digits & 0xFF'FFFFU) | (static_cast<std::uint32_t>(exponent) << 24U);
      std::memcpy(&bytes[4 * n], &word, 4);
    }
  }
  return bytes;
}

}  // namespace

std::string decode_meshopt(std::string_view bytes, const MeshoptStream& stream) {
  // The codecs spend at least two bits on 256 bytes.
  constexpr std::size_t kMostGrowth = 1024;
  const Decoder decode = decoder_of(stream);
  const Unfilter unfilter = unfilter_of(stream);
  if (stream.count > kMostGrowth * bytes.size() / stream.stride) {
    throw BadInput("claims " + count_of(stream.count, "element") + ", which its " +
                   count_of(bytes.size(), "byte") + " cannot hold");
  }
#if MESHOPTIMIZER_VERSION < 1000
  if (stream.mode == "ATTRIBUTES" && bytes.starts_with('\xA1')) {
    refuse_as_too_new("the newer vertex codec");
  }
#endif
  std::string plain(stream.count * stream.stride, '\0');
  if (decode(plain.data(), stream.count, stream.stride,
             reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size()) != 0) {
    throw BadInput("is damaged or cut short");
  }
  if (unfilter != nullptr) {
    unfilter(plain.data(), stream.count, stream.stride);
  }
  return plain;
}

std::string encode_meshopt(std::string_view plain, const MeshoptStream& stream) {
  // The extension fixes these versions, and the library's defaults have changed.
  meshopt_encodeVertexVersion(0);
  meshopt_encodeIndexVersion(1);
  const bool has_vertices = stream.mode == "ATTRIBUTES";
  std::string bytes(has_vertices ? meshopt_encodeVertexBufferBound(stream.count, stream.stride)
                                 : meshopt_encodeIndexBufferBound(stream.count, stream.count),
                    '\0');
  auto* const out = reinterpret_cast<unsigned char*>(bytes.data());
  std::vector<unsigned> indices(has_vertices ? 0 : stream.count);
  for (std::size_t n = 0; n < indices.size(); ++n) {
    std::memcpy(&indices[n], &plain[n * stream.stride], stream.stride);
  }
  bytes.resize(
      has_vertices
          ? meshopt_encodeVertexBuffer(out, bytes.size(), plain.data(), stream.count, stream.stride)
          : meshopt_encodeIndexBuffer(out, bytes.size(), indices.data(), stream.count));
  return bytes;
}

std::string apply_filter(std::string_view filter, std::span<const float> values, std::size_t rows) {
  if (filter == "EXPONENTIAL") {
    return share_exponents(values, rows);
  }
  const std::size_t count = values.size() / rows;
  std::vector<float> fours(4 * count);
  for (std::size_t n = 0; n < count; ++n) {
    std::copy_n(&values[n * rows], rows, &fours[4 * n]);
  }
  const bool is_rotation = filter == "QUATERNION";
  std::string bytes(count * (is_rotation ? 8 : 4), '\0');
  is_rotation ? meshopt_encodeFilterQuat(bytes.data(), count, 8, 12, fours.data())
              : meshopt_encodeFilterOct(bytes.data(), count, 4, 8, fours.data());
  return bytes;
}

void order_for_cache(std::span<std::uint32_t> indices, std::size_t vertex_count) {
  meshopt_optimizeVertexCache(indices.data(), indices.data(), indices.size(), vertex_count);
}

}  // namespace arris::io::gltf

#else

namespace arris::io::gltf {
namespace {

[[noreturn]] void lack_meshoptimizer() {
  throw BadInput(
      "needs meshoptimizer, and this arris was built without it (ARRIS_WITH_MESHOPTIMIZER)");
}

}  // namespace

std::string decode_meshopt(std::string_view, const MeshoptStream&) { lack_meshoptimizer(); }
std::string encode_meshopt(std::string_view, const MeshoptStream&) { lack_meshoptimizer(); }
std::string apply_filter(std::string_view, std::span<const float>, std::size_t) {
  lack_meshoptimizer();
}
void order_for_cache(std::span<std::uint32_t>, std::size_t) { lack_meshoptimizer(); }

}  // namespace arris::io::gltf

#endif
