#include "model/linear_values.h"

#include <algorithm>
#include <bit>
#include <cmath>

#include "edge_traits.h"

namespace arris::detail {
namespace {

template <class RowOf>
bool fits(const AttributeColumn& column, std::uint32_t row, std::span<const WeightedRow> shares,
          const RowOf& row_of) {
  if (column.name().starts_with("arris.")) {
    return true;
  }
  return visit(column.type(), [&]<class T>(T /*zero*/) {
    if constexpr (std::is_integral_v<T> || std::is_same_v<T, Joints>) {
      return column.equal(row_of(row), row_of(shares.front().row));
    } else {
      using Scalar = std::conditional_t<alignof(T) == alignof(double), double, float>;
      using Parts = std::array<Scalar, sizeof(T) / alignof(T)>;
      const auto parts = [&](std::uint32_t n) {
        return std::bit_cast<Parts>(column.values<T>()[row_of(n)]);
      };
      double error = 0;
      double size = 0;
      double rounding = 0;
      for (std::size_t i = 0; i < std::tuple_size_v<Parts>; ++i) {
        double rest = parts(row)[i];
        size = std::max(size, std::abs(rest));
        for (const WeightedRow& share : shares) {
          rest -= share.weight * parts(share.row)[i];
          rounding = std::max(rounding, std::abs(share.weight * parts(share.row)[i]));
        }
        error = std::max(error, std::abs(rest));
      }
      // A fifth of a texel in a thousand, and what six digits in a file leave unsaid.
      return error <= (2e-4 * std::min(size, 1.0)) + (5e-6 * rounding);
    }
  });
}

std::uint32_t same_row(std::uint32_t row) { return row; }

}  // namespace

bool values_are_linear(const Mesh& mesh, CornerIndex corner, std::span<const WeightedRow> shares) {
  const auto point_of = [&](std::uint32_t row) { return mesh.raw().point(CornerIndex{row}).value; };
  const auto all_fit = [&](const AttributeTable& table, const auto& row_of) {
    return std::ranges::all_of(table.columns(), [&](const AttributeColumn& column) {
      return remodel::is_shading(column) || fits(column, corner.value, shares, row_of);
    });
  };
  return all_fit(mesh.attributes<Corner>(), same_row) &&
         all_fit(mesh.attributes<Point>(), point_of);
}

bool corners_agree(const Mesh& mesh, CornerIndex a, CornerIndex b) {
  return std::ranges::all_of(
      mesh.attributes<Corner>().columns(), [&](const AttributeColumn& column) {
        return fits(column, a.value, std::array{WeightedRow{b.value, 1}}, same_row);
      });
}

}  // namespace arris::detail
