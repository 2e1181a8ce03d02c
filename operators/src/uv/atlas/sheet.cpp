#include "uv/atlas/sheet.h"

namespace arris::uv {

Sheet::Sheet(int size, int margin) : rows_(size), margin_(margin) {
  for (int row = margin; row < size - margin; ++row) {
    rows_[row] = {{{margin, size - margin}}, size - (2 * margin)};
  }
}

double Sheet::free_share() const {
  double cells = 0;
  for (const Row& row : rows_) {
    std::ranges::for_each(row.gaps, [&](Gap gap) { cells += gap.end - gap.begin; });
  }
  return cells / size() / size();
}

int Sheet::slide(const Run& run, int x, int y) const {
  const Row& row = rows_[y + run.row];
  if (const int width = run.end - run.begin; width <= row.widest) {
    for (auto gap = std::ranges::lower_bound(row.gaps, x + run.end, {}, &Gap::end);
         gap != row.gaps.end(); ++gap) {
      if (gap->end - gap->begin >= width) {
        return std::max(x, gap->begin - run.begin);
      }
    }
  }
  return size();
}

std::optional<Cell> Sheet::find_place(const Stencil& stencil, int first, int last) const {
  // The runs that were last in the way are asked first, and the rest in strides across the stencil.
  const std::size_t count = stencil.runs.size();
  const std::size_t stride = 1 + (count / 8);
  std::vector<Run> runs;
  runs.reserve(count);
  for (std::size_t start = 0; start < stride; ++start) {
    for (std::size_t n = (start + (stride / 2)) % stride; n < count; n += stride) {
      runs.push_back(stencil.runs[n]);
    }
  }
  const int last_x = size() - margin_ - stencil.width;
  last = std::min(last, size() - margin_ - stencil.height);
  for (int y = std::max(first, margin_); y <= last; ++y) {
    int x = margin_;
    for (auto run = runs.begin(); x <= last_x; ++run) {
      if (run == runs.end()) {
        return Cell{x, y};
      }
      if (const int moved = slide(*run, x, y); moved != x) {
        x = moved;
        std::rotate(runs.begin(), run, run + 1);
        run = runs.begin();
      }
    }
  }
  return std::nullopt;
}

void Sheet::take(const Stencil& stencil, Cell at, int padding) {
  for (const Run& run : stencil.runs) {
    const int begin = at.x + run.begin - padding;
    const int end = at.x + run.end + padding;
    for (int y = std::max(at.y + run.row - padding, 0);
         y <= std::min(at.y + run.row + padding, size() - 1); ++y) {
      Row& row = rows_[y];
      const auto first = std::ranges::upper_bound(row.gaps, begin, {}, &Gap::end);
      const auto last = std::ranges::lower_bound(first, row.gaps.end(), end, {}, &Gap::begin);
      if (first == last) {
        continue;
      }
      const std::array rests = {Gap{end, last[-1].end}, Gap{first->begin, begin}};
      const auto width_of = [](Gap gap) { return gap.end - gap.begin; };
      const bool was_widest =
          std::any_of(first, last, [&](Gap gap) { return width_of(gap) == row.widest; });
      auto place = row.gaps.erase(first, last);
      for (const Gap rest : rests) {
        place = width_of(rest) > 0 ? row.gaps.insert(place, rest) : place;
      }
      if (was_widest) {
        row.widest = row.gaps.empty() ? 0 : width_of(std::ranges::max(row.gaps, {}, width_of));
      }
    }
  }
}

}  // namespace arris::uv
