#pragma once

#include <arris/image.h>

#include "arrays.h"

namespace arris::python {

/// Rows, columns and channels of 16 bits. The package's Python converts other kinds.
using Pixels = nb::ndarray<nb::numpy, const std::uint16_t, nb::ndim<3>, nb::c_contig>;

inline Image image_from(const Pixels& pixels) {
  Image image = {pixels.shape(1),
                 pixels.shape(0),
                 pixels.shape(2),
                 {pixels.data(), pixels.data() + pixels.size()}};
  if (!image.is_valid()) {
    throw Failure(kBadValue, "an image must have at least one pixel, and from 1 to 4 channels");
  }
  return image;
}

inline NumpyArray<std::uint16_t> pixels_of(Image image) {
  return array_of<std::uint16_t>(std::move(image.samples),
                                 {image.height, image.width, image.channels});
}

}  // namespace arris::python
