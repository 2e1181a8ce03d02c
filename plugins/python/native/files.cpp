// Reading, writing and drawing.

#include <arris/io/files.h>
#include <arris/view/picture.h>

#include "bindings.h"
#include "images.h"
#include "long_call.h"

namespace arris::python {
namespace {

namespace fs = std::filesystem;

template <class Ref, auto Read>
std::pair<Ref, PlainReport> read_as(const fs::path& path, const ReadOptions& options, int threads,
                                    const Progress& progress) {
  Report report;
  Ref ref = Ref::holding(
      long_call([&](const Context& context) { return Read(path, options, &report, context); },
                threads, progress));
  return {std::move(ref), plain(report)};
}

template <class Ref, auto Write>
PlainReport write_as(const Ref& self, const fs::path& path, const WriteOptions& options,
                     int threads, const Progress& progress) {
  return plain(long_read(
      self,
      [&](const auto& subject, const Context& context) {
        return Write(subject, path, options, context);
      },
      threads, progress));
}

template <class Ref>
NumpyArray<std::uint16_t> picture_of(const Ref& self, const std::vector<std::string>& show,
                                     std::pair<std::size_t, std::size_t> size, double yaw,
                                     double pitch, double zoom, bool z_up) {
  PictureOptions options = {
      .camera = {.yaw = degrees(yaw), .pitch = degrees(pitch), .zoom = zoom, .z_up = z_up},
      .width = size.first,
      .height = size.second};
  for (const std::string& word : show) {
    options.show.push_back(take(parse_mode(word)));
  }
  return pixels_of(long_read(self, [&](const auto& subject, const Context& context) {
    return render(Panel(subject), options, context);
  }));
}

nb::bytes png_of(const Pixels& pixels, bool keeps_16_bits) {
  const Image image = image_from(pixels);
  const Texture png = long_call([&](const Context& /*context*/) {
    return keeps_16_bits ? encode_height_png(image) : encode_png(image);
  });
  return nb::bytes(png.bytes.data(), png.bytes.size());
}

NumpyArray<std::uint16_t> decoded(const std::optional<fs::path>& file, const nb::bytes& data,
                                  bool off_limits) {
  const auto* const bytes = static_cast<const std::byte*>(data.data());
  const Texture texture = {
      .file = file.value_or(""), .bytes = {bytes, bytes + data.size()}, .off_limits = off_limits};
  return pixels_of(long_call([&](const Context& /*context*/) { return decode_image(texture); }));
}

template <class Ref, auto Read, auto Write>
void bind_files_of(nb::class_<Ref>& subject) {
  subject
      .def_static("_read", read_as<Ref, Read>, "path"_a, "options"_a, "threads"_a,
                  "progress"_a.none())
      .def("_write", write_as<Ref, Write>, "path"_a, "options"_a, "threads"_a, "progress"_a.none())
      .def("_picture", picture_of<Ref>);
}

}  // namespace

void bind_files(nb::module_& module, MeshClass& mesh, AssetClass& asset) {
  using Compression = WriteOptions::Compression;
  nb::enum_<Compression>(module, "Compression")
      .value("none", Compression::none)
      .value("quantize", Compression::quantize)
      .value("meshopt", Compression::meshopt)
      .value("draco", Compression::draco);
  nb::class_<ReadOptions>(module, "ReadOptions").def(nb::init<bool, bool, bool, bool>());
  nb::class_<WriteOptions>(module, "WriteOptions")
      .def(nb::init<bool, bool, bool, Compression, int, int>());
  bind_files_of<MeshRef, read_mesh, write_mesh>(mesh);
  bind_files_of<AssetRef, read_asset, write_asset>(asset);
  module
      .def("write_png", [](const Pixels& pixels,
                           const fs::path& path) { take(write_png(image_from(pixels), path)); })
      .def("encode_png", png_of)
      .def("decode_image", decoded, "file"_a.none(), "data"_a, "off_limits"_a);
}

}  // namespace arris::python
