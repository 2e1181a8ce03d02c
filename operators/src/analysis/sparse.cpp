#include <arris/analysis/sparse.h>

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <cmath>
#include <limits>
#include <stdexcept>

namespace arris {
namespace {

using EigenMatrix = Eigen::SparseMatrix<double>;

void require_size(const SparseMatrix& matrix, std::size_t size) {
  if (matrix.size != size || size > std::numeric_limits<int>::max() ||
      std::ranges::any_of(matrix.entries, [&](const SparseMatrix::Entry& entry) {
        return std::max(entry.row, entry.column) >= size;
      })) {
    throw std::invalid_argument("a matrix has the wrong size, or an entry outside it");
  }
}

EigenMatrix to_eigen(const SparseMatrix& matrix) {
  std::vector<Eigen::Triplet<double>> triplets;
  triplets.reserve(matrix.entries.size());
  for (const SparseMatrix::Entry& entry : matrix.entries) {
    triplets.emplace_back(entry.row, entry.column, entry.value);
  }
  EigenMatrix result(static_cast<Eigen::Index>(matrix.size),
                     static_cast<Eigen::Index>(matrix.size));
  result.setFromTriplets(triplets.begin(), triplets.end());
  return result;
}

}  // namespace

SparseMatrix SparseMatrix::diagonal(std::span<const double> values) {
  SparseMatrix matrix{values.size()};
  for (std::uint32_t n = 0; n < values.size(); ++n) {
    matrix.entries.push_back({n, n, values[n]});
  }
  return matrix;
}

SparseMatrix& SparseMatrix::add(const SparseMatrix& other, double factor) {
  require_size(other, size);
  const std::size_t count = other.entries.size();
  entries.reserve(entries.size() + count);
  for (const Entry& entry : std::span(other.entries.data(), count)) {
    entries.push_back({entry.row, entry.column, factor * entry.value});
  }
  return *this;
}

SparseMatrix operator*(const SparseMatrix& a, const SparseMatrix& b) {
  require_size(a, b.size);
  require_size(b, a.size);
  const EigenMatrix product = to_eigen(a) * to_eigen(b);
  SparseMatrix result{a.size};
  result.entries.reserve(product.nonZeros());
  for (std::uint32_t column = 0; column < a.size; ++column) {
    for (EigenMatrix::InnerIterator entry(product, column); entry; ++entry) {
      result.entries.push_back({static_cast<std::uint32_t>(entry.row()), column, entry.value()});
    }
  }
  return result;
}

std::vector<double> operator*(const SparseMatrix& a, std::span<const double> x) {
  require_size(a, x.size());
  std::vector<double> y(a.size);
  for (const auto& [row, column, value] : a.entries) {
    y[row] += value * x[column];
  }
  return y;
}

struct SparseSolver::Factors {
  Eigen::SimplicialLDLT<EigenMatrix> ldlt;
  /// The entries by which fixed unknowns bear on the others.
  SparseMatrix coupling;
};

absl::StatusOr<SparseSolver> SparseSolver::factor(const SparseMatrix& matrix,
                                                  const std::vector<bool>& is_fixed) {
  require_size(matrix, is_fixed.empty() ? matrix.size : is_fixed.size());
  std::vector<double> diagonal(matrix.size);
  for (const auto& [row, column, value] : matrix.entries) {
    diagonal[row] += row == column && (is_fixed.empty() || !is_fixed[row]) ? value : 0;
  }
  const auto factors = std::make_shared<Factors>();
  factors->coupling.size = matrix.size;
  SparseMatrix lower{matrix.size};
  for (const SparseMatrix::Entry& entry : matrix.entries) {
    if (diagonal[entry.row] != 0 && diagonal[entry.column] == 0) {
      factors->coupling.entries.push_back(entry);
    } else if (diagonal[entry.row] != 0 && entry.row > entry.column) {
      lower.entries.push_back(entry);
    }
  }
  std::ranges::replace(diagonal, 0.0, 1.0);
  factors->ldlt.compute(to_eigen(lower.add(SparseMatrix::diagonal(diagonal))));

  // A pivot that has cancelled down to rounding stands for 0.
  bool is_sound = factors->ldlt.info() == Eigen::Success;
  const Eigen::VectorXd pivots = is_sound ? factors->ldlt.vectorD() : Eigen::VectorXd();
  for (Eigen::Index n = 0; n < pivots.size(); ++n) {
    const double pivot = pivots[factors->ldlt.permutationP().indices()[n]];
    is_sound = is_sound && std::isfinite(pivot) && std::abs(pivot) > 1e-13 * std::abs(diagonal[n]);
  }
  if (!is_sound) {
    return absl::FailedPreconditionError("the matrix is singular, or not finite");
  }
  return SparseSolver(factors);
}

std::vector<double> SparseSolver::solve(std::span<const double> right) const {
  std::vector<double> x = factors_->coupling * right;
  std::ranges::transform(right, x, x.begin(), std::minus{});
  if (!x.empty()) {
    Eigen::Map<Eigen::VectorXd> values(x.data(), std::ssize(x));
    values = factors_->ldlt.solve(Eigen::VectorXd(values));
  }
  return x;
}

}  // namespace arris
