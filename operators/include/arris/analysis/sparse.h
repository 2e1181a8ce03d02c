#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/detail/compiler.h>
#include <arris/status.h>

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

namespace arris {

/// A square matrix as triplets, which Eigen and SciPy take as they are. Entries at one place add
/// up.
struct SparseMatrix {
  struct Entry {
    std::uint32_t row = 0;
    std::uint32_t column = 0;
    double value = 0;
  };

  std::size_t size = 0;
  std::vector<Entry> entries = {};

  [[nodiscard]] ARRIS_API static SparseMatrix diagonal(std::span<const double> values);
  /// Adds another of the same size, times a number.
  ARRIS_API SparseMatrix& add(const SparseMatrix& other, double factor = 1);
};

/// These throw `std::invalid_argument` if the sizes differ, or an entry lies outside its matrix.
[[nodiscard]] ARRIS_API SparseMatrix operator*(const SparseMatrix& a, const SparseMatrix& b);
[[nodiscard]] ARRIS_API std::vector<double> operator*(const SparseMatrix& a,
                                                      std::span<const double> x);

/// A symmetric matrix, factored once for many solves. Threads may solve at once, and copies share
/// the factors.
class SparseSolver {
 public:
  /// The unknowns that `is_fixed` marks are given, not solved for, and so is any whose diagonal is
  /// 0, as that of a free slot is. Fails if the rest is singular or not finite.
  ARRIS_API static absl::StatusOr<SparseSolver> factor(const SparseMatrix& matrix,
                                                       const std::vector<bool>& is_fixed = {});

  /// `right` has the right-hand side of each row that is solved for, and the value of each fixed
  /// unknown. Throws `std::invalid_argument` if its size is not the matrix's.
  [[nodiscard]] ARRIS_API std::vector<double> solve(std::span<const double> right) const;

 private:
  struct Factors;
  explicit SparseSolver(std::shared_ptr<const Factors> factors) : factors_(std::move(factors)) {}

  std::shared_ptr<const Factors> factors_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
