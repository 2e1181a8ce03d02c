#include <absl/strings/ascii.h>
#include <absl/strings/numbers.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_split.h>
#include <arris/detail/names.h>
#include <arris/io/flatten.h>
#include <arris/operators/tangents.h>
#include <arris/pipeline_inputs.h>
#include <arris/view/graphviz.h>
#include <arris/view/overlay.h>
#include <arris/view/picture.h>

#include <algorithm>
#include <array>
#include <deque>

#include "commands.h"
#include "job.h"
#include "moments.h"
#include "request.h"

namespace arris::cli {
namespace {

namespace fs = std::filesystem;

/// A normal map is read with MikkTSpace's tangents, which an OBJ file cannot hold.
absl::Status supply_tangents(Asset& asset, const Context& context) {
  if (std::ranges::any_of(asset.materials,
                          [](const Material& each) { return !!each.normal_texture; })) {
    for (NamedMesh& named : asset.meshes) {
      if (named.mesh.find_attribute(attributes::kNormal) &&
          !named.mesh.find_attribute(attributes::kTangent)) {
        ARRIS_TRY(tangents(named.mesh, {}, context.without_progress()));
      }
    }
  }
  return absl::OkStatus();
}

enum class Product : std::uint8_t { picture, overlay, graph };

absl::StatusOr<Product> product_of(const ViewArguments& arguments) {
  const std::string extension =
      absl::AsciiStrToLower(as_path(arguments.output).extension().string());
  const bool is_graph = extension == ".dot" || extension == ".gv";
  if (!is_graph && extension != ".png" && extension != ".glb" && extension != ".gltf") {
    return wrong_usage(arguments.output +
                       ": view writes a .png picture, a .glb overlay or a .dot graph");
  }
  if (!is_graph && !arguments.around.empty()) {
    return wrong_usage("--around goes with a .dot graph; aim a picture with --target and --zoom");
  }
  if (is_graph && (!arguments.show.empty() || arguments.each_step)) {
    return wrong_usage("--show and --each-step go with a picture or an overlay, not a graph");
  }
  return is_graph ? Product::graph : extension == ".png" ? Product::picture : Product::overlay;
}

absl::StatusOr<std::vector<Mode>> parse_modes(const std::vector<std::string>& lists) {
  std::vector<Mode> modes;
  for (const std::string& list : lists) {
    for (const absl::string_view piece : absl::StrSplit(list, ',', absl::SkipWhitespace())) {
      // An attribute's name keeps its letter case.
      std::string word(absl::StripAsciiWhitespace(piece));
      const std::size_t name_size = word.find('=');
      word.replace(0, name_size, absl::AsciiStrToLower(word.substr(0, name_size)));
      const absl::StatusOr<Mode> mode = parse_mode(word);
      if (!mode.ok()) {
        const std::string hint = detail::suggestion(word.substr(0, name_size), mode_names());
        return wrong_usage("--show: " + std::string(mode.status().message()) +
                           (!absl::IsNotFound(mode.status()) ? ""
                            : hint.empty() ? "; there is " + detail::one_of(mode_names())
                                           : hint));
      }
      modes.push_back(*mode);
    }
  }
  return modes;
}

/// Empty unless every piece is a number.
template <class Number, class Parse>
std::vector<Number> parse_list(const std::string& text, const char* separators, Parse parse) {
  std::vector<Number> numbers;
  for (const absl::string_view piece : absl::StrSplit(text, absl::ByAnyChar(separators))) {
    if (!parse(piece, &numbers.emplace_back())) {
      return {};
    }
  }
  return numbers;
}

absl::StatusOr<Camera> parse_camera(const ViewArguments& arguments) {
  struct Side {
    std::string_view name;
    double yaw;
    double pitch;
  };
  constexpr std::array<Side, 6> kSides = {{{"front", 0, 0},
                                           {"back", 180, 0},
                                           {"left", -90, 0},
                                           {"right", 90, 0},
                                           {"top", 0, 90},
                                           {"bottom", 0, -90}}};
  Camera camera;
  const auto side = std::ranges::find(kSides, absl::AsciiStrToLower(arguments.camera), &Side::name);
  const auto angles = parse_list<double>(arguments.camera, ",", absl::SimpleAtod);
  if (side != kSides.end()) {
    camera = {degrees(side->yaw), degrees(side->pitch), degrees(0)};
  } else if (angles.size() == 2) {
    camera = {degrees(angles[0]), degrees(angles[1])};
  } else if (!arguments.camera.empty()) {
    return wrong_usage(
        "--camera takes YAW,PITCH in degrees, or front, back, left, right, top or bottom");
  }
  camera.field_of_view = degrees(arguments.field_of_view.value_or(camera.field_of_view.degrees()));
  camera.zoom = arguments.zoom.value_or(camera.zoom);
  if (const auto place = parse_list<double>(arguments.target, ",", absl::SimpleAtod);
      place.size() == 3) {
    camera.target = Vec3::from(place);
  } else if (!arguments.target.empty()) {
    return wrong_usage("--target takes X,Y,Z");
  }
  const std::string up = absl::AsciiStrToLower(arguments.up);
  if (up != "y" && up != "z") {
    return wrong_usage("--up takes y or z");
  }
  camera.z_up = up == "z";
  return camera;
}

absl::StatusOr<PictureOptions> parse_picture_options(const ViewArguments& arguments) {
  PictureOptions options{.columns = arguments.columns, .captions = !arguments.no_captions};
  ARRIS_ASSIGN(options.show, parse_modes(arguments.show));
  ARRIS_ASSIGN(options.camera, parse_camera(arguments));
  const auto sides = parse_list<std::size_t>(arguments.size, "xX,", absl::SimpleAtoi<std::size_t>);
  if (sides.size() == 1 || sides.size() == 2) {
    options.width = sides.front();
    options.height = sides.back();
  } else if (!arguments.size.empty()) {
    return wrong_usage("--size takes pixels, as in 512 or 800x600");
  }
  if (!arguments.background.empty()) {
    const std::string digits = arguments.background.substr(arguments.background[0] == '#' ? 1 : 0);
    if (digits.size() != 6 || !std::ranges::all_of(digits, absl::ascii_isxdigit)) {
      return wrong_usage("--background takes six hexadecimal digits, as in ffffff");
    }
    for (int channel = 0; channel < 3; ++channel) {
      options.background[channel] =
          static_cast<float>(std::stoi(digits.substr(2 * channel, 2), nullptr, 16)) / 255;
    }
  }
  if (const absl::Status status = validate(options); !status.ok()) {
    return wrong_usage(std::string(status.message()));
  }
  return options;
}

absl::StatusOr<GraphvizOptions> parse_graph_options(const ViewArguments& arguments) {
  GraphvizOptions options{.rings = arguments.rings};
  const std::pair<std::string, std::string> words = absl::StrSplit(
      absl::AsciiStrToLower(arguments.around), absl::MaxSplits(absl::ByAnyChar(":= "), 1));
  for (const Element kind : kAllElements) {
    if (std::uint32_t index = 0;
        words.first == name_of(kind) && absl::SimpleAtoi(words.second, &index)) {
      options.around = {kind, index};
    }
  }
  if (!options.around && !arguments.around.empty()) {
    return wrong_usage("--around takes a point, vertex, edge or face and its index, as in face:12");
  }
  return options;
}

/// Reads or makes each input, and keeps it and what the steps make of it.
class Stages {
 public:
  Stages(const ViewArguments& arguments, const Session& session, const Registry& registry)
      : arguments_(arguments), session_(session), registry_(registry) {}

  /// With no file, the shapes that lead the steps are the inputs.
  absl::Status plan(Request request, bool keeps_inputs, const std::vector<Mode>& modes) {
    const auto shows = [&](const Mode& mode) { return std::ranges::count(modes, mode) > 0; };
    shows_selection_ = shows(Mode::of_attribute("selection"));
    shows_edges_ =
        shows(Show::wire) || shows(Show::points) || shows(Show::arrows) || shows(Show::defects);
    files_ = std::move(request.inputs);
    steps_ = std::move(request.steps);
    keeps_inputs_ = keeps_inputs;
    const absl::StatusOr<Pipeline> whole =
        Pipeline::create(registry_, steps_, {.read = session_.arguments.read});
    ARRIS_TRY(blame_steps(whole.status()));
    ARRIS_TRY(check_spares(as_path(arguments_.output), whole->files()));
    while (files_.empty() && !steps_.empty() &&
           (*registry_.find(steps_.front().name))->kind != OperatorKind::mesh) {
      shapes_.push_back(steps_.front());
      steps_.erase(steps_.begin());
    }
    if (input_count() == 0) {
      return wrong_usage("give an input: a file such as crate.glb, or a shape such as torus");
    }
    for (const fs::path& file : files_) {
      if (identity_of(file) == identity_of(as_path(arguments_.output))) {
        return wrong_usage(file.string() + " is an input, and would be replaced");
      }
    }
    return absl::OkStatus();
  }

  [[nodiscard]] std::size_t input_count() const { return files_.size() + shapes_.size(); }
  [[nodiscard]] std::size_t per_input() const {
    return arguments_.each_step ? steps_.size() + 1 : keeps_inputs_ && !steps_.empty() ? 2 : 1;
  }

  absl::StatusOr<std::deque<TitledAsset>> make() && {
    for (const fs::path& file : files_) {
      ARRIS_ASSIGN(Asset asset, session_.read(file));
      const bool is_ambiguous =
          std::ranges::count(files_, file.filename(), &fs::path::filename) > 1;
      ARRIS_TRY(follow(is_ambiguous ? file.string() : file.filename().string(), std::move(asset)));
    }
    for (const Step& shape : shapes_) {
      Asset asset;
      ARRIS_TRY(apply({&shape, 1}, asset));
      ARRIS_TRY(follow(to_string(shape), std::move(asset)));
    }
    ARRIS_ASSIGN(stages_, take_moments(std::move(stages_), arguments_));
    for (std::size_t i = 0; i < stages_.size(); ++i) {
      stages_[i].title = i < arguments_.titles.size() ? arguments_.titles[i] : stages_[i].title;
      ARRIS_TRY(pick_mesh(stages_[i].asset));
    }
    return std::move(stages_);
  }

 private:
  absl::Status apply(std::span<const Step> steps, Asset& asset) const {
    std::vector<Step> all(steps.begin(), steps.end());
    // A selection is finer than the mesh, and a picture has it only at the corners.
    if (shows_selection_ && !shows_edges_) {
      all.push_back({.name = "subdivide", .arguments = {{"max-edge", "1%"}}});
    }
    ARRIS_ASSIGN(const Pipeline pipeline,
                 Pipeline::create(registry_, all, {.read = session_.arguments.read}));
    std::string activity;
    Context context = session_.context;
    context.on_progress = [&](double share) { session_.console.show_progress(activity, share); };
    const RunOptions options{
        .atomic = false,
        .keep_normals = arguments_.keep_normals,
        .on_step = [&](std::size_t /*position*/, std::string_view name) { activity = name; },
        .leave_selection = shows_selection_};
    return pipeline.run(asset, options, context).status();
  }

  absl::Status follow(const std::string& name, Asset input) {
    if (arguments_.flatten) {
      ARRIS_ASSIGN(input, flatten(std::move(input), nullptr, session_.context));
    }
    if (per_input() > 1) {
      stages_.push_back({name, input});
    }
    // Each stage starts afresh, to be what `arris run` would give with those steps.
    for (std::size_t count = 1; arguments_.each_step && count < steps_.size(); ++count) {
      stages_.push_back({to_string(steps_[count - 1]), input});
      ARRIS_TRY(apply(std::span(steps_).first(count), stages_.back().asset));
    }
    const std::string names =
        absl::StrJoin(steps_, " ", [](std::string* out, const Step& step) { *out += step.name; });
    stages_.push_back({steps_.empty()         ? name
                       : arguments_.each_step ? to_string(steps_.back())
                       : per_input() > 1      ? "after " + names
                                              : name + " after " + names,
                       std::move(input)});
    return apply(steps_, stages_.back().asset);
  }

  absl::Status pick_mesh(Asset& asset) const {
    if (!arguments_.mesh) {
      return absl::OkStatus();
    }
    if (*arguments_.mesh >= asset.meshes.size()) {
      return wrong_usage("--mesh counts from 0, and the input has " +
                         counted(asset.meshes.size(), "mesh", "meshes"));
    }
    std::swap(asset.meshes.front(), asset.meshes[*arguments_.mesh]);
    asset.meshes.resize(1);
    asset.instances.clear();
    return absl::OkStatus();
  }

  const ViewArguments& arguments_;
  const Session& session_;
  const Registry& registry_;
  std::vector<fs::path> files_;
  std::vector<Step> shapes_;
  std::vector<Step> steps_;
  bool keeps_inputs_ = true;
  bool shows_selection_ = false;
  bool shows_edges_ = false;
  std::deque<TitledAsset> stages_;
};

absl::Status write_graph(const Panel& panel, GraphvizOptions options, const std::string& output) {
  const std::vector<NamedMesh>& meshes = panel.asset->meshes;
  if (meshes.size() != 1) {
    return wrong_usage("a graph is of one mesh, and the input has " +
                       std::to_string(meshes.size()) + "; pick one with --mesh, or use --flatten");
  }
  options.title = panel.title;
  const absl::StatusOr<std::string> text = to_graphviz(meshes.front().mesh, options);
  if (absl::IsResourceExhausted(text.status()) && !options.around) {
    return absl::ResourceExhaustedError(std::string(text.status().message()) +
                                        ", as in --around face:0");
  }
  ARRIS_TRY(text);
  return write_file(*text, as_path(output));
}

}  // namespace

absl::Status view_command(const ViewArguments& arguments, const Session& session) {
  ARRIS_ASSIGN(const Product product, product_of(arguments));
  ARRIS_ASSIGN(PictureOptions options, parse_picture_options(arguments));
  ARRIS_ASSIGN(const GraphvizOptions graph_options, parse_graph_options(arguments));
  ARRIS_ASSIGN(const Registry registry, session.registry());
  ARRIS_ASSIGN(Request request, sort_words(arguments.words, registry, session));
  Stages plan(arguments, session, registry);
  ARRIS_ASSIGN(std::vector<Mode> modes, parse_modes(arguments.panel_shows));
  modes.insert(modes.end(), options.show.begin(), options.show.end());
  ARRIS_TRY(plan.plan(
      std::move(request),
      !arguments.result_only && arguments.levels.empty() && product != Product::graph, modes));
  if (product == Product::graph && plan.input_count() > 1) {
    return wrong_usage("a graph is of one input");
  }
  const std::size_t panel_count = plan.input_count() * plan.per_input() * count_moments(arguments);
  if (std::max(arguments.titles.size(), arguments.panel_shows.size()) > panel_count) {
    return wrong_usage("--title or --panel-show is given more often than there are panels (" +
                       std::to_string(panel_count) + ")");
  }
  std::vector<std::vector<Mode>> panel_modes(panel_count);
  for (std::size_t i = 0; i < arguments.panel_shows.size(); ++i) {
    ARRIS_ASSIGN(panel_modes[i], parse_modes({arguments.panel_shows[i]}));
  }
  ARRIS_TRY(check_folder_of(as_path(arguments.output)));
  Image texture;
  if (!arguments.texture.empty()) {
    if (identity_of(as_path(arguments.texture)) == identity_of(as_path(arguments.output))) {
      return wrong_usage(arguments.texture + " is the texture, and would be replaced");
    }
    ARRIS_ASSIGN(texture, read_image(as_path(arguments.texture)));
    options.texture = &texture;
    if (options.show.empty()) {
      options.show = {Show::texture};
    }
  }
  const std::size_t per_row =
      arguments.times.size() > 1 ? arguments.times.size() : panel_count / plan.input_count();
  if (options.columns == 0 && per_row > 1 && per_row < panel_count) {
    options.columns = per_row;
  }

  ARRIS_ASSIGN(std::deque<TitledAsset> stages, std::move(plan).make());
  // Arrows show only the tangents that a mesh has.
  for (std::size_t n = 0; n < stages.size() && product == Product::picture; ++n) {
    if (std::ranges::count(panel_modes[n].empty() ? options.show : panel_modes[n], Show::arrows) ==
        0) {
      ARRIS_TRY(supply_tangents(stages[n].asset, session.context));
    }
  }
  std::vector<Panel> panels;
  for (const auto& [title, asset] : stages) {
    Panel& panel = panels.emplace_back(asset, title);
    panel.show = panel_modes[panels.size() - 1];
    // crate.png is as likely a name for crate.obj's texture as for its picture.
    for (const Texture& own : asset.textures) {
      if (!own.file.empty() && identity_of(own.file) == identity_of(as_path(arguments.output))) {
        return wrong_usage(arguments.output + " is a texture of the input, and would be replaced");
      }
    }
    ARRIS_TRY(check_spares(as_path(arguments.output), asset.sources));
  }
  Context drawing = session.context;
  drawing.on_progress = [&](double share) { session.console.show_progress("drawing", share); };
  if (product == Product::picture) {
    ARRIS_TRY(write_picture(panels, as_path(arguments.output), options, drawing));
  } else if (product == Product::overlay) {
    ARRIS_TRY(write_overlay(panels, as_path(arguments.output),
                            {options.show, options.texture, options.captions}, drawing));
  } else {
    ARRIS_TRY(write_graph(panels.front(), graph_options, arguments.output));
  }
  session.console.tell("wrote " + arguments.output);
  return absl::OkStatus();
}

}  // namespace arris::cli
