#include <absl/strings/str_format.h>
#include <arris/io/files.h>
#include <arris/parallel.h>
#include <arris/view/picture.h>

#include "pictures/canvas.h"
#include "pictures/layers.h"
#include "pictures/paint.h"
#include "pictures/raster.h"

namespace arris {
namespace view {
namespace {

constexpr std::size_t kLeastPanelSide = 16;
constexpr std::size_t kRowsPerBlock = 16;
constexpr int kLookAhead = 8;

/// The sizes of strokes and letters, which grow with the panel.
struct Metrics {
  explicit Metrics(const PictureOptions& options)
      : size{static_cast<float>(options.width), static_cast<float>(options.height)},
        side(std::min(size.x, size.y)),
        stroke(std::max(side / 768, 0.8F)),
        letter(std::floor(std::max(1.0F, 1.5F + (side / 800)))) {}

  Vec2f size;
  float side;
  float stroke;
  float letter;
};

class CanvasPen final : public Pen {
 public:
  CanvasPen(Canvas& canvas, const Raster& raster, const Projection& projection,
            const Metrics& metrics)
      : canvas_(canvas), raster_(raster), projection_(projection), metrics_(metrics) {}

  void line(Vec3 from, Vec3 to, const Style& style) override {
    stroke(projection_.project(from), projection_.project(to), style);
  }

  void arrow(Vec3 from, Vec3 tip, const Style& style) override {
    const Vec3f a = projection_.project(from);
    const Vec3f b = projection_.project(tip);
    const float shaft = std::hypot(b.x - a.x, b.y - a.y);
    const float head = std::min(5 * style.ink.size * metrics_.stroke, shaft / 2);
    if (shaft < style.ink.size) {
      dot(tip, {{style.ink.color, 2.5F * style.ink.size}, style.shows_through});
      return;
    }
    stroke(a, b + ((0.8F * head / shaft) * (a - b)), style);
    canvas_.arrowhead({a.x, a.y}, {b.x, b.y}, {style.ink.color, head, strength(b, style, head)});
  }

  void dot(Vec3 position, const Style& style) override {
    const Vec3f at = projection_.project(position);
    const float size = style.ink.size * metrics_.stroke;
    const float opacity = strength(at, style, size);
    if (opacity > 0 && size > 4) {
      canvas_.dot({at.x, at.y}, {{}, size + 2, 0.7F * opacity});
    }
    if (opacity > 0) {
      canvas_.dot({at.x, at.y}, {style.ink.color, size, opacity});
    }
  }

  void label(Vec3 position, std::string_view text, const Style& style) override {
    const Vec3f at = projection_.project(position);
    if (const float opacity = strength(at, style, 8); opacity > 0) {
      const float gap = 7 * metrics_.stroke;
      const float width = metrics_.letter * width_of(text);
      const bool fits_right = at.x + gap + width <= metrics_.size.x;
      canvas_.rimmed_text({fits_right ? at.x + gap : at.x - gap - width,
                           at.y - (gap / 2) - (kCapitalHeight * metrics_.letter)},
                          text, {style.ink.color, metrics_.letter, std::sqrt(opacity)});
    }
  }

 private:
  [[nodiscard]] float strength(Vec3f at, const Style& style, float slack) const {
    return !raster_.hides(at, slack) ? 1 : style.shows_through ? 0.3F : 0;
  }

  void stroke(Vec3f a, Vec3f b, const Style& style) {
    Ink ink = style.ink;
    ink.size *= metrics_.stroke;
    if (style.fades) {
      const float extent = std::max(std::abs(b.x - a.x), std::abs(b.y - a.y));
      ink.opacity *= std::min(1.0F, 0.05F + (extent / (8 * ink.size)));
    }
    canvas_.line({a.x, a.y}, {b.x, b.y}, ink,
                 [&](float t) { return strength(a + (t * (b - a)), style, 1.5F); });
  }

  Canvas& canvas_;
  const Raster& raster_;
  const Projection& projection_;
  const Metrics& metrics_;
};

/// Shades each triangle once in a pixel, amid its samples. Images need every sample shaded.
Color resolve_pixel(const Raster& raster, const Paint& paint, const Projection& projection, int x,
                    int y, Color background) {
  struct Fragment {
    Raster::Id id;
    float samples;
    float x;
    float y;
  };
  std::array<Fragment, 9> fragments;
  std::size_t count = 0;
  const int side = raster.samples();
  const int last_column = raster.columns() - 1;
  const bool merges = !paint.has_images();
  for (int row = y * side; row < (y + 1) * side; ++row) {
    for (int column = x * side; column < (x + 1) * side; ++column) {
      const Raster::Id id = raster.id_at(column, row);
      if (const Raster::Id soon = raster.id_at(std::min(column + kLookAhead, last_column), row);
          soon != id && soon != Raster::kNothing) {
        paint.prefetch(raster.hit_of(soon));
      }
      if (id == Raster::kNothing) {
        continue;
      }
      std::size_t n = merges ? 0 : count;
      while (n < count && fragments[n].id != id) {
        ++n;
      }
      if (n == count) {
        fragments[count++] = {id, 0, 0, 0};
      }
      fragments[n].samples += 1;
      fragments[n].x += static_cast<float>(column);
      fragments[n].y += static_cast<float>(row);
    }
  }
  Color color = background;
  for (const Fragment& fragment : std::span(fragments).first(count)) {
    Hit hit = raster.hit_of(fragment.id);
    if (paint.varies(hit.part)) {
      raster.weigh(hit, (1 / fragment.samples) * Vec2f{fragment.x, fragment.y});
    }
    color += (fragment.samples / static_cast<float>(side * side)) *
             (paint.shade(hit, projection) - background);
  }
  return color;
}

/// Writes titles and legends in a colour that stands out from the background.
class Captions {
 public:
  Captions(Canvas& canvas, const Metrics& metrics, Color background)
      : canvas_(canvas),
        size_(metrics.size),
        letter_(metrics.letter),
        edge_(5 * letter_),
        background_(background),
        color_(background.x + background.y + background.z < 1.5F ? Color{0.86F, 0.88F, 0.92F}
                                                                 : Color{0.1F, 0.11F, 0.14F}) {}

  void title(std::string text) {
    const float room = size_.x - (2 * edge_);
    const float letter = width_of(text) * letter_ > room ? std::max(1.0F, letter_ - 1) : letter_;
    text.resize(std::min(text.size(), kMaxPanelSide));
    while (text.size() > 3 && width_of(text) * letter > room) {
      text.replace(text.size() - 4, 4, "...");
    }
    write({(size_.x - (width_of(text) * letter)) / 2, edge_}, text, letter);
  }

  /// At the bottom, in as many rows as it takes.
  void legend(const Legend& legend) {
    const float swatch = kCapitalHeight * letter_;
    const auto indent = [&](const Legend::Entry& entry) {
      return entry.color ? swatch + (3 * letter_) : 0;
    };
    std::vector<Vec2f> places;
    Vec2f next;
    for (const Legend::Entry& entry : legend.entries) {
      const float width = indent(entry) + (letter_ * width_of(entry.text));
      if (next.x > 0 && next.x + width > size_.x - (2 * edge_)) {
        next = {0, next.y + (kLineHeight * letter_)};
      }
      places.push_back(next);
      next.x += width + (7 * letter_);
    }
    Vec2f last_row{edge_, size_.y - edge_ - swatch};
    if (legend.scale) {
      color_scale(last_row, legend.scale->first, legend.scale->second);
      last_row.y -= kLineHeight * letter_;
    }
    for (std::size_t i = 0; i < places.size(); ++i) {
      const Legend::Entry& entry = legend.entries[i];
      const Vec2f at = last_row + places[i] - Vec2f{0, next.y};
      if (entry.color) {
        canvas_.box(at, at + Vec2f{swatch, swatch}, *entry.color);
      }
      write({at.x + indent(entry), at.y}, entry.text, letter_);
    }
  }

 private:
  void write(Vec2f at, std::string_view text, float letter) {
    canvas_.box(at - Vec2f{letter, letter}, at + (letter * Vec2f{width_of(text), 9}), background_,
                0.7F);
    canvas_.text(at, text, {color_, letter});
  }

  void color_scale(Vec2f at, const std::string& name, const ColorScale& scale) {
    if (scale.low > scale.high) {
      write(at, name + ": no finite value", letter_);
      return;
    }
    const std::string low = absl::StrFormat("%s  %.5g ", name, scale.low);
    const std::string high = absl::StrFormat(" %.5g", scale.high);
    write(at, low, letter_);
    at.x += letter_ * width_of(low);
    const float room = size_.x - edge_ - at.x - (letter_ * width_of(high));
    const auto steps = static_cast<int>(std::clamp(room, 16.0F, 128 * letter_));
    for (int step = 0; step < steps; ++step, ++at.x) {
      canvas_.box(at, at + Vec2f{1, kCapitalHeight * letter_},
                  scale.color_of(std::lerp(scale.low, scale.high, step / (steps - 1.0))));
    }
    write(at + Vec2f{letter_, 0}, high, letter_);
  }

  Canvas& canvas_;
  Vec2f size_;
  float letter_;
  float edge_;
  Color background_;
  Color color_;
};

absl::StatusOr<Canvas> draw_cell(const Cell& cell, const Projection& projection, Palette& palette,
                                 const PictureOptions& options, const Context& context) {
  const Metrics metrics(options);
  Canvas canvas(static_cast<int>(options.width), static_cast<int>(options.height),
                options.background);
  const Raster raster(*cell.scene, projection, canvas.width(), canvas.height(), context);
  const Paint paint(cell, palette);
  const auto resolve_rows = [&](std::size_t first, std::size_t end) {
    for (auto y = static_cast<int>(first); y < static_cast<int>(end) && !context.cancelled(); ++y) {
      for (int x = 0; x < canvas.width(); ++x) {
        canvas.at(x, y) = resolve_pixel(raster, paint, projection, x, y, options.background);
      }
    }
  };
  parallel_for(context, options.height, resolve_rows, kRowsPerBlock);
  CanvasPen pen(canvas, raster, projection, metrics);
  ARRIS_ASSIGN(const Legend legend, draw_layers(cell, palette, pen, context));
  if (options.captions) {
    Captions captions(canvas, metrics, options.background);
    if (!cell.title.empty()) {
      captions.title(cell.title);
    }
    captions.legend(legend);
  }
  return canvas;
}

/// The cells in space, if none would look small in a frame round them all; otherwise none.
std::vector<const Cell*> comparable_cells(std::span<const Cell> cells) {
  std::vector<const Cell*> chosen;
  Bounds all;
  double least = Bounds::kInfinity;
  for (const Cell& cell : cells) {
    if (const Bounds extent = cell.extent(); !cell.scene->unfolded_from && !extent.empty()) {
      chosen.push_back(&cell);
      all.add(extent.min);
      all.add(extent.max);
      least = std::min(least, extent.diagonal());
    }
  }
  return 3 * least >= all.diagonal() ? chosen : std::vector<const Cell*>{};
}

Projection frame(std::span<const Cell* const> cells, const PictureOptions& options) {
  const Metrics metrics(options);
  const bool has_arrows =
      std::ranges::any_of(cells, [](const Cell* cell) { return cell->has(Show::arrows); });
  const float margin = (has_arrows ? 0.12F : 0.05F) * metrics.side;
  const float for_captions = std::min(10 * metrics.letter, metrics.side / 16);
  const Camera flat{.yaw = {}, .pitch = {}, .field_of_view = {}};
  return {cells,
          cells.front()->scene->unfolded_from ? flat : options.camera,
          metrics.size,
          {margin, options.captions ? margin + for_captions : margin}};
}

std::size_t columns_for(std::size_t cells, std::size_t panels, std::size_t wanted) {
  if (wanted > 0) {
    return std::min(wanted, cells);
  }
  if (panels > 1 && cells > panels && cells % panels == 0) {
    return panels;
  }
  const auto rows = static_cast<std::size_t>(std::ceil(std::sqrt(static_cast<double>(cells) / 4)));
  return (cells + rows - 1) / rows;
}

}  // namespace
}  // namespace view

absl::Status validate(const PictureOptions& options) {
  const Camera& camera = options.camera;
  const auto within = [](double value, double low, double high) {
    return value >= low && value <= high;
  };
  if (std::min(options.width, options.height) < view::kLeastPanelSide ||
      std::max(options.width, options.height) > kMaxPanelSide) {
    return absl::InvalidArgumentError(absl::StrFormat("a panel's size must be from %d to %d pixels",
                                                      view::kLeastPanelSide, kMaxPanelSide));
  }
  if (!within(camera.yaw.degrees(), -360, 360) || !within(camera.pitch.degrees(), -90, 90)) {
    return absl::InvalidArgumentError(
        "the camera's yaw must be from -360 to 360 degrees, and its pitch from -90 to 90");
  }
  if (!within(camera.field_of_view.degrees(), 0, 120)) {
    return absl::InvalidArgumentError("the field of view must be from 0 to 120 degrees");
  }
  if (!within(camera.zoom, 0.01, 1000)) {
    return absl::InvalidArgumentError("the zoom must be from 0.01 to 1000");
  }
  if (camera.target && !(length(*camera.target) < 1e150)) {
    return absl::InvalidArgumentError("the camera's target must be finite");
  }
  return absl::OkStatus();
}

absl::StatusOr<Image> render(const std::vector<Panel>& panels, const PictureOptions& options,
                             const Context& context) {
  using namespace view;
  ARRIS_TRY(validate(options));
  ARRIS_ASSIGN(const std::vector<Cell> cells, plan_cells(panels, options.show, context));
  const std::size_t columns = columns_for(cells.size(), panels.size(), options.columns);
  const std::size_t slots = columns * ((cells.size() + columns - 1) / columns);
  Image image{columns * options.width, slots / columns * options.height, 3};
  if (image.width * image.height > kMaxPicturePixels) {
    return absl::ResourceExhaustedError(
        absl::StrFormat("a picture of %d by %d pixels is past the limit of %d in all", image.width,
                        image.height, kMaxPicturePixels));
  }
  ARRIS_ASSIGN(Palette palette, Palette::create(cells, options.texture, context));
  image.samples.resize(image.width * image.height * image.channels);

  const std::vector<const Cell*> comparable = comparable_cells(cells);
  const auto shared = comparable.empty() ? std::nullopt : std::optional(frame(comparable, options));
  for (std::size_t i = 0; i < slots; ++i) {
    const std::size_t left = (i % columns) * options.width;
    const std::size_t top = (i / columns) * options.height;
    if (i >= cells.size()) {
      Canvas(static_cast<int>(options.width), static_cast<int>(options.height), options.background)
          .copy_to(image, left, top);
      continue;
    }
    const Cell* const cell = &cells[i];
    const Projection projection =
        std::ranges::count(comparable, cell) > 0 ? *shared : frame({&cell, 1}, options);
    ARRIS_ASSIGN(const Canvas canvas, draw_cell(*cell, projection, palette, options, context));
    canvas.copy_to(image, left, top);
    ARRIS_TRY(context.checkpoint(static_cast<double>(i + 1) / static_cast<double>(cells.size())));
  }
  return image;
}

absl::StatusOr<Image> render(const Panel& panel, const PictureOptions& options,
                             const Context& context) {
  return render(std::vector{panel}, options, context);
}

absl::Status write_picture(const std::vector<Panel>& panels, const std::filesystem::path& path,
                           const PictureOptions& options, const Context& context) {
  ARRIS_ASSIGN(const Image image, render(panels, options, context));
  return write_png(image, path);
}

absl::Status write_picture(const Panel& panel, const std::filesystem::path& path,
                           const PictureOptions& options, const Context& context) {
  return write_picture(std::vector{panel}, path, options, context);
}

}  // namespace arris
