#pragma once

#include <optional>

#include "uv/atlas/stencil.h"

namespace arris::uv {

struct Cell {
  int x = 0;
  int y = 0;
};

/// The cells of an atlas that are still free. A new one is free within a margin.
class Sheet {
 public:
  Sheet(int size, int margin);

  [[nodiscard]] int size() const { return static_cast<int>(rows_.size()); }
  [[nodiscard]] double free_share() const;

  /// The lowest place, and then the leftmost, from row `first` to row `last`, where it fits.
  [[nodiscard]] std::optional<Cell> find_place(const Stencil& stencil, int first, int last) const;
  /// Takes its cells, and those within `padding` of them. It may reach past the edge.
  void take(const Stencil& stencil, Cell at, int padding);

 private:
  struct Gap {
    int begin;
    int end;
  };
  struct Row {
    std::vector<Gap> gaps;
    int widest = 0;
  };

  /// The least x, from `x` on, that puts a run in a gap; past the edge if there is none.
  [[nodiscard]] int slide(const Run& run, int x, int y) const;

  std::vector<Row> rows_;
  int margin_;
};

}  // namespace arris::uv
