#pragma once

#include <arris/report.h>
#include <nanobind/nanobind.h>

#include <string>
#include <utility>
#include <vector>

namespace arris::python {

/// A `str` that may hold part of a file's name, and so bytes that are not UTF-8.
struct Text : std::string {
  Text() = default;
  Text(std::string text) : std::string(std::move(text)) {}
};

inline std::vector<Text> texts_of(const std::vector<std::string>& strings) {
  return {strings.begin(), strings.end()};
}

/// The counts and the warnings.
using PlainReport = std::pair<std::vector<std::pair<Text, std::size_t>>, std::vector<Text>>;

inline PlainReport plain(const Report& report) {
  PlainReport result = {{}, texts_of(report.warnings)};
  for (const Report::Count& count : report.counts) {
    result.first.emplace_back(count.name, count.value);
  }
  return result;
}

}  // namespace arris::python

template <>
struct nanobind::detail::type_caster<arris::python::Text> {
  NB_TYPE_CASTER(arris::python::Text, const_name("str"))

  bool from_python(handle source, std::uint32_t /*flags*/, cleanup_list* /*cleanup*/) noexcept {
    const object encoded =
        steal(PyUnicode_AsEncodedString(source.ptr(), "utf-8", "surrogateescape"));
    if (!encoded.is_valid()) {
      PyErr_Clear();
      return false;
    }
    value.assign(PyBytes_AsString(encoded.ptr()), PyBytes_Size(encoded.ptr()));
    return true;
  }

  static handle from_cpp(const Value& text, rv_policy /*policy*/,
                         cleanup_list* /*cleanup*/) noexcept {
    return PyUnicode_DecodeUTF8(text.data(), static_cast<Py_ssize_t>(text.size()),
                                "surrogateescape");
  }
};
