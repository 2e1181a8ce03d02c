#pragma once

#include <arris/attribute.h>
#include <nanobind/ndarray.h>

#include <limits>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "failure.h"

/// @file
/// NumPy's arrays, in and out. Both ways copy, so no array refers to a mesh.

namespace arris::python {

class ArrayLike : public nb::object {
  NB_OBJECT_DEFAULT(ArrayLike, object, "numpy.typing.ArrayLike", is_anything)
};

class AnyArray : public nb::object {
  NB_OBJECT_DEFAULT(AnyArray, object, "numpy.typing.NDArray[typing.Any]", is_anything)
};

/// With a `const` scalar it is read-only.
template <class Scalar>
using NumpyArray = nb::ndarray<nb::numpy, Scalar>;

/// The type of the numbers in a `T`, and how many there are.
template <class T>
consteval auto scalar_in() {
  if constexpr (std::is_arithmetic_v<T>) {
    return T{};
  } else if constexpr (requires { T{}.x; }) {
    return T{}.x;
  } else {
    return typename T::value_type{};
  }
}
template <class T>
using ScalarOf = decltype(scalar_in<T>());
template <class T>
inline constexpr std::size_t kScalarSizeOf = sizeof(ScalarOf<T>);
template <class T>
inline constexpr std::size_t kWidthOf = sizeof(T) / kScalarSizeOf<T>;

/// Hands over the memory of some values, as an array of that shape.
template <class Scalar, class T>
NumpyArray<Scalar> array_of(std::vector<T> values, const std::vector<std::size_t>& shape) {
  values.reserve(1);
  auto* const kept = new std::vector<T>(std::move(values));
  const nb::capsule owner(kept, [](void* p) noexcept { delete static_cast<std::vector<T>*>(p); });
  return NumpyArray<Scalar>(kept->data(), shape.size(), shape.data(), owner);
}

inline std::vector<std::size_t> shape_of(std::optional<std::size_t> rows, std::size_t width) {
  std::vector<std::size_t> shape(rows ? 1 : 0, rows.value_or(0));
  if (width > 1) {
    shape.push_back(width);
  }
  return shape;
}

/// With a row for each value.
template <class T, class Scalar = ScalarOf<T>>
NumpyArray<Scalar> to_numpy(std::vector<T> values) {
  const std::vector<std::size_t> shape = shape_of(values.size(), kWidthOf<T>);
  return array_of<Scalar>(std::move(values), shape);
}

/// For what mirrors a mesh, where a write would be lost without a word.
template <class T>
NumpyArray<const ScalarOf<T>> to_read_only(std::vector<T> values) {
  return to_numpy<T, const ScalarOf<T>>(std::move(values));
}

template <class Scalar = double>
NumpyArray<Scalar> one_vector(Vec3 vector) {
  return array_of<Scalar>(std::vector{vector}, {3});
}

/// An argument's numbers. Making one may run any Python code.
class Numbers {
 public:
  /// `name` is the argument's, for messages.
  Numbers(const nb::handle& argument, std::string name);

  [[nodiscard]] std::size_t row_count() const { return array_.ndim() > 0 ? array_.shape(0) : 0; }
  /// The type of attribute that suits these rows.
  [[nodiscard]] ValueType natural_type() const;

  /// These throw unless the shape is right, and every number is finite and fits the type.
  template <class T>
  [[nodiscard]] std::vector<T> rows(std::optional<std::size_t> count = {}) const {
    std::vector<T> values(row_count());
    copy_to<T>(values.data(), count.value_or(row_count()), !count);
    return values;
  }
  template <class T>
  [[nodiscard]] T one() const {
    T value{};
    copy_to<T>(&value, {}, false);
    return value;
  }
  /// As raw bytes: so many rows, or else one value.
  [[nodiscard]] std::vector<std::byte> values(ValueType type,
                                              std::optional<std::size_t> count) const;

 private:
  template <class T>
  void copy_to(void* to, std::optional<std::size_t> count, bool takes_any_count) const {
    using Scalar = ScalarOf<T>;
    using Limits =
        std::numeric_limits<std::conditional_t<std::is_integral_v<Scalar>, Scalar, float>>;
    check_shape(shape_of(count, kWidthOf<T>), takes_any_count);
    check_values(Limits::lowest(), Limits::max(), std::is_integral_v<Scalar>);
    std::transform(array_.data(), array_.data() + array_.size(), static_cast<Scalar*>(to),
                   [](double number) { return static_cast<Scalar>(number); });
  }

  void check_shape(const std::vector<std::size_t>& expected, bool takes_any_count) const;
  void check_values(double low, double high, bool must_be_whole) const;
  [[nodiscard]] std::vector<std::size_t> shape() const;

  std::string name_;
  /// NumPy's letter for the kind of numbers that the argument had, and their size.
  char kind_ = 'f';
  std::size_t item_size_ = 0;
  nb::ndarray<const double, nb::c_contig> array_;
};

inline Vec3 vector_in(const nb::handle& argument, const char* name) {
  return Numbers(argument, name).one<Vec3>();
}

}  // namespace arris::python
