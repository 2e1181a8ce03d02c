#include "arrays.h"

#include <absl/strings/str_cat.h>
#include <absl/strings/str_join.h>
#include <nanobind/stl/string.h>

#include <cmath>

namespace arris::python {
namespace {

std::string spelled(const std::vector<std::size_t>& shape, bool starts_with_any = false) {
  std::vector<std::string> sizes;
  sizes.reserve(shape.size());
  for (const std::size_t size : shape) {
    sizes.push_back(starts_with_any && sizes.empty() ? "n" : std::to_string(size));
  }
  return absl::StrCat("(", absl::StrJoin(sizes, ", "), shape.size() == 1 ? ",)" : ")");
}

}  // namespace

Numbers::Numbers(const nb::handle& argument, std::string name) : name_(std::move(name)) {
  const nb::module_ numpy = nb::module_::import_("numpy");
  nb::object array;
  try {
    array = numpy.attr("asarray")(argument);
  } catch (const nb::python_error& error) {
    if (!error.matches(PyExc_ValueError)) {
      throw;
    }
    throw Failure(kBadValue, name_ + " must have rows of one length");
  }
  const nb::object type = array.attr("dtype");
  kind_ = nb::cast<std::string>(type.attr("kind")).at(0);
  item_size_ = nb::cast<std::size_t>(type.attr("itemsize"));
  if (std::string_view("biuf").find(kind_) == std::string_view::npos) {
    throw Failure(kBadType, absl::StrCat(name_, " must hold real numbers, not ",
                                         nb::cast<std::string>(type.attr("name"))));
  }
  // Aligned, since a view of a file's bytes need not be.
  array_ = nb::cast<decltype(array_)>(numpy.attr("require")(array, "float64", "CA"));
}

std::vector<std::size_t> Numbers::shape() const {
  return {array_.shape_ptr(), array_.shape_ptr() + array_.ndim()};
}

ValueType Numbers::natural_type() const {
  const bool is_double = kind_ != 'f' || item_size_ > sizeof(float);
  switch (array_.ndim() == 1 ? 1
                             : (array_.ndim() == 2 && array_.shape(1) > 1 ? array_.shape(1) : 0)) {
    case 1:
      return kind_ == 'b'   ? ValueType::flag
             : kind_ == 'i' ? ValueType::int32
             : kind_ == 'u' ? ValueType::uint32
             : is_double    ? ValueType::float64
                            : ValueType::float32;
    case 2:
      return ValueType::vec2f;
    case 3:
      return is_double ? ValueType::vec3 : ValueType::vec3f;
    case 4:
      return ValueType::vec4f;
    default:
      throw Failure(kBadValue, absl::StrCat(name_, " must have the shape (n,), (n, 2), (n, 3) or ",
                                            "(n, 4), not ", spelled(shape())));
  }
}

std::vector<std::byte> Numbers::values(ValueType type, std::optional<std::size_t> count) const {
  return visit(type, [&]<class T>(T /*zero*/) {
    std::vector<std::byte> bytes(count.value_or(1) * sizeof(T));
    copy_to<T>(bytes.data(), count, false);
    return bytes;
  });
}

void Numbers::check_shape(const std::vector<std::size_t>& expected, bool takes_any_count) const {
  const bool is_empty_list = shape() == std::vector<std::size_t>{0} && !expected.empty();
  if (shape() != expected && !(is_empty_list && expected[0] == 0)) {
    throw Failure(kBadValue,
                  absl::StrCat(name_, " must have the shape ", spelled(expected, takes_any_count),
                               ", not ", spelled(shape())));
  }
}

void Numbers::check_values(double low, double high, bool must_be_whole) const {
  const std::span numbers(array_.data(), array_.size());
  // A mask would pass for the indices 0 and 1.
  if (must_be_whole && (kind_ == 'f' || (kind_ == 'b' && high > 1)) && !numbers.empty()) {
    throw Failure(kBadType, absl::StrCat(name_, " must hold ", high == 1 ? "booleans" : "integers",
                                         kind_ == 'f' ? ", not floats" : ", not booleans"));
  }
  const auto bad = std::ranges::find_if_not(
      numbers, [&](double number) { return number >= low && number <= high; });
  if (bad != numbers.end()) {
    const std::size_t row =
        (bad - numbers.begin()) / (numbers.size() / std::max<std::size_t>(row_count(), 1));
    throw Failure(kBadValue,
                  absl::StrCat(name_, array_.ndim() > 0 ? absl::StrCat("[", row, "]") : "",
                               std::isnan(*bad) ? " has NaN" : absl::StrCat(" has ", *bad),
                               ", but must be finite, and from ", low, " to ", high));
  }
}

}  // namespace arris::python
