#include "command_line.h"

#include <arris/detail/names.h>
#include <arris/operators/pack_uv.h>
#include <arris/version.h>

#include <CLI/CLI.hpp>
#include <memory>

#include <map>
#include "commands.h"

namespace arris::cli {
namespace {

constexpr int kMostThreads = 1024;
constexpr int kMostItems = 1'000'000'000;

constexpr const char* kStepsHelp =
    "A step is name or name:key=value:key=value. `arris ops` lists them. For example:\n"
    "  arris run crate.glb -o rough.glb select:facing=0,1,0:falloff=5% roughen:amount=2%\n"
    "  arris make icosphere:level=5 -o rock.glb displace:noise=fbm:amount=5%";

constexpr const char* kViewHelp =
    "Surfaces, a panel each: shaded texture triplanar checker normals abs-normals lights\n"
    "                        lights6 uv selection attribute=NAME\n"
    "Layers, over them all:  wire arrows edges backfaces points bounds defects\n"
    "Several inputs, or an input and its result after steps, stand side by side:\n"
    "  arris view crate.glb -o crate.png --show checker,wire\n"
    "  arris view crate.glb -o welded.png --show edges weld mark-sharp\n"
    "  arris view cube -o corner.dot --around point:0";

class CommandLine {
 public:
  CommandLine() {
    app_.set_version_flag("--version", "arris " ARRIS_VERSION);
    app_.allow_windows_style_options(false);  // They would swallow /paths.
    app_.require_subcommand(0, 1);
    app_.footer(kStepsHelp);
    add_plugins(app_);
    add_run();
    add_make();
    add_info();
    add_check();
    add_diff();
    add_ops();
    add_view();
    add_new_plugin();
  }

  Invocation parse(int count, const char* const* words) {
    try {
      std::vector<const char*> line(words, words + count);
      if (count > 1 && std::string_view(line[1]) == "help") {
        line.erase(line.begin() + 1);
        line.push_back("--help");
      }
      app_.parse(count, line.data());
      if (!invocation_.command) {
        refuse("give a command: " + detail::one_of(command_names()));
      }
    } catch (const CLI::CallForVersion& version) {
      show(std::string(version.what()) + '\n');
    } catch (const CLI::Success&) {
      show(app_.help());
    } catch (const CLI::ParseError& error) {
      refuse(explain(error));
    }
    return invocation_;
  }

 private:
  void add_run() {
    const auto arguments = std::make_shared<RunArguments>();
    CLI::App& run =
        add("run", "Read files, apply steps and write the result", run_command, arguments);
    add_job(run, arguments, "INPUT|STEP", "Files or folders, and then steps");
    run.add_option("--format", arguments->format, "With -o FOLDER/, the extension to write")
        ->type_name("EXT");
    add_reading(run);
  }

  void add_make() {
    const auto arguments = std::make_shared<RunArguments>();
    CLI::App& make =
        add("make", "Make a shape, apply steps and write the result", make_command, arguments);
    add_job(make, arguments, "SHAPE|STEP", "A shape such as torus:sides=8, and then steps");
  }

  void add_info() {
    const auto arguments = std::make_shared<InfoArguments>();
    CLI::App& info =
        add("info", "Show counts, bounds, attributes and materials", info_command, arguments);
    info.add_option("FILE", arguments->file, "The file to describe")->required();
    info.add_flag("--json", arguments->json, "Print JSON");
    add_reading(info);
    add_running(info);
  }

  void add_check() {
    const auto arguments = std::make_shared<CheckArguments>();
    CLI::App& check =
        add("check", "List defects, and exit with 1 if there are any", check_command, arguments);
    check.add_option("FILE", arguments->file, "The file to check, or a folder of them")->required();
    check.add_flag("--closed", arguments->closed, "Count open borders as defects");
    check.add_flag("--solid", arguments->solid,
                   "The same, and also crossing faces and parts that are inside out");
    check.add_flag_callback(
        "--uv", [arguments] { arguments->uv_set = arguments->uv_set.value_or(0); },
        "Also faces that overlap, are mirrored or have no area in UV space");
    check.add_option("--uv-set", arguments->uv_set, "The same for another set of UVs")
        ->type_name("N")
        ->check(CLI::Range(0U, PackUvOptions::kLastSet).description(""));
    check.add_option("--locations", arguments->locations, "Places to list for each finding (3)")
        ->type_name("N")
        ->check(CLI::Range(0, kMostItems).description(""));
    check.add_flag("--json", arguments->json, "Print JSON");
    add_reading(check);
    add_running(check);
  }

  void add_diff() {
    const auto arguments = std::make_shared<DiffArguments>();
    CLI::App& diff = add("diff", "Measure how far apart two surfaces are", diff_command, arguments);
    diff.add_option("A", arguments->first, "One file")->required();
    diff.add_option("B", arguments->second, "The other")->required();
    diff.add_option("-o,--output", arguments->output, "Draw where they differ")
        ->type_name("FILE.png");
    diff.add_flag("--json", arguments->json, "Print JSON");
    add_reading(diff);
    add_running(diff);
  }

  void add_ops() {
    const auto arguments = std::make_shared<OpsArguments>();
    CLI::App& ops =
        add("ops", "List operators and shapes with their parameters", ops_command, arguments);
    ops.add_option("NAME", arguments->name, "Describe this one in full");
    CLI::Option* json = ops.add_flag("--json", arguments->json, "Print JSON");
    ops.add_flag("--markdown", arguments->markdown, "Print a reference page")->excludes(json);
    add_plugins(ops);
  }

  void add_view() {
    const auto arguments = std::make_shared<ViewArguments>();
    CLI::App& view = add("view", "Draw a picture, an overlay or a graph", view_command, arguments);
    view.footer(kViewHelp);
    add_words(view, arguments, "INPUT|STEP", "Files or shapes, and then steps",
              "A .png picture, a .glb overlay or a .dot graph");
    const auto option = [&](const char* name, auto& value, const char* shape, const char* help) {
      return view.add_option(name, value, help)->type_name(shape)->allow_extra_args(false);
    };
    const auto count = [](int least) { return CLI::Range(least, kMostItems).description(""); };
    option("--show", arguments->show, "MODE,...", "What to show; see below");
    CLI::Option* result =
        view.add_flag("--result-only", arguments->result_only, "Leave out the input before steps");
    view.add_flag("--each-step", arguments->each_step, "Show the result of every step")
        ->excludes(result);
    option("--panel-show", arguments->panel_shows, "MODE,...", "What the next panel shows instead");
    option("--title", arguments->titles, "TEXT", "The next panel's title");
    view.add_flag("--no-captions", arguments->no_captions, "Leave out titles and legends");
    option("--texture", arguments->texture, "IMAGE", "The image for texture and triplanar");
    option("--size", arguments->size, "N|WxH", "Pixels of each panel (768)");
    option("--columns", arguments->columns, "N", "Panels in a row")->check(count(1));
    option("--camera", arguments->camera, "YAW,PITCH",
           "Degrees (30,20), or front, back, left, right, top or bottom");
    option("--fov", arguments->field_of_view, "DEGREES", "Field of view (25); 0 is orthographic");
    option("--zoom", arguments->zoom, "FACTOR", "1 fits everything in");
    option("--target", arguments->target, "X,Y,Z", "The place to look at");
    option("--up", arguments->up, "y|z", "The axis that points up (y)");
    option("--background", arguments->background, "RRGGBB", "The colour behind the mesh");
    CLI::Option* around =
        option("--around", arguments->around, "KIND:INDEX", "Graph only round this, as face:12");
    option("--rings", arguments->rings, "N", "How far round it (1)")
        ->check(count(1))
        ->needs(around);
    option("--mesh", arguments->mesh, "N", "Show only this mesh, in its own space")
        ->check(count(0));
    option("--animation", arguments->animation, "NAME|N", "Pose the scene by this animation");
    option("--time", arguments->times, "SECONDS,...",
           "When in it, a panel each; or a share, as 50%")
        ->delimiter(',');
    option("--lod", arguments->levels, "N,...", "Levels of detail, a panel each; 0 is the finest")
        ->delimiter(',')
        ->check(count(0));
    add_reading(view);
    add_running(view);
  }

  void add_new_plugin() {
    const auto arguments = std::make_shared<NewPluginArguments>();
    CLI::App& command =
        add("new-plugin", "Start a plugin project in ./NAME", new_plugin_command, arguments);
    command.add_option("NAME", arguments->name, "The operator's name, such as my-op")->required();
    command.add_flag("--python", arguments->python, "Write it in Python, not in C++");
  }

  template <class Arguments>
  CLI::App& add(const char* name, const char* summary,
                absl::Status (*command)(const Arguments&, const Session&),
                const std::shared_ptr<Arguments>& arguments) {
    return *app_.add_subcommand(name, summary)->footer("")->callback([this, command, arguments] {
      invocation_.command = [command, arguments](const Session& session) {
        return command(*arguments, session);
      };
    });
  }

  template <class Arguments>
  void add_words(CLI::App& command, const std::shared_ptr<Arguments>& arguments,
                 const char* words_name, const std::string& words_help, const char* output_help) {
    CLI::Option* words = command.add_option(words_name, words_help)->type_name("");
    words->expected(0, -1)->take_all()->allow_extra_args();
    command.add_option("-o,--output", arguments->output, output_help)
        ->type_name("OUTPUT")
        ->required();
    CLI::Option* files = command.add_option("--steps", "Take steps from a file, one a line");
    files->type_name("FILE")->take_all();
    // Steps run in the order written, wherever each comes from.
    command.parse_complete_callback([&command, arguments, words, files] {
      std::size_t next_word = 0;
      std::size_t next_file = 0;
      for (const CLI::Option* option : command.parse_order()) {
        if (option == words || option == files) {
          const std::size_t next = option == files ? next_file++ : next_word++;
          arguments->words.push_back({option->results().at(next), option == files});
        }
      }
    });
    add_plugins(command);
    command.add_flag("--flatten", arguments->flatten,
                     "First bake node transforms and join everything into one mesh");
    command.add_flag("--keep-normals", arguments->keep_normals,
                     "Do not recompute normals after steps that leave them stale");
  }

  void add_job(CLI::App& command, const std::shared_ptr<RunArguments>& arguments,
               const char* words_name, const std::string& words_help) {
    command.footer(kStepsHelp);
    add_words(command, arguments, words_name, words_help, "A file, or FOLDER/ for one per input");
    command
        .add_option("--report", arguments->report, "Write what each step did, as JSON; - prints it")
        ->type_name("FILE");
    CLI::Option* text =
        command.add_flag("--text", arguments->write.text, "Write STL and PLY as text");
    command.add_flag("--big-endian", arguments->write.big_endian, "Write binary PLY big-endian")
        ->excludes(text);
    command.add_flag("--replace-companions", arguments->write.replace_companions,
                     "Name an MTL or buffer after the output, whatever that replaces");
    using Compression = WriteOptions::Compression;
    static const std::map<std::string, Compression> kWays = {{"quantize", Compression::quantize},
                                                             {"meshopt", Compression::meshopt},
                                                             {"draco", Compression::draco}};
    CLI::Option* compress =
        command
            .add_option("--compress", "Write glTF small, in the order that a vertex cache likes")
            ->type_name("quantize|meshopt|draco")
            ->transform(CLI::IsMember(kWays, CLI::ignore_case).description(""))
            ->each(
                [arguments](const std::string& way) { arguments->write.compress = kWays.at(way); });
    const auto add_bits = [&](const char* name, int& bits, const char* help) {
      command.add_option(name, bits, help)
          ->type_name("N")
          ->check(CLI::Range(8, 16).description(""))
          ->needs(compress);
    };
    add_bits("--position-bits", arguments->write.position_bits, "Precision across a mesh (14)");
    add_bits("--uv-bits", arguments->write.uv_bits, "Precision across a material's UVs (12)");
    add_running(command);
  }

  void add_plugins(CLI::App& command) {
    command.add_option("--plugin", "Load a plugin, besides those in ARRIS_PLUGIN_PATH")
        ->type_name("FILE")
        ->take_all()
        ->each([this](const std::string& file) { invocation_.shared.plugins.push_back(file); });
  }

  void add_reading(CLI::App& command) {
    command.add_flag("--allow-outside-files", invocation_.shared.read.allow_outside_files,
                     "Let a file use buffers and images outside its own folder");
    ReadOptions& read = invocation_.shared.read;
    command.add_flag("--keep-colors", read.keep_colors,
                     "Do not convert vertex colours between sRGB and glTF's linear ones");
    command.add_flag("--hidden-nodes", read.hidden_nodes,
                     "Count hidden glTF nodes as part of the scene");
    command.add_flag("--bind-pose", read.bind_pose,
                     "Bake no pose or morph weights into meshes that leave their scene");
  }

  void add_running(CLI::App& command) {
    SharedArguments& shared = invocation_.shared;
    command.add_option("--threads", shared.threads, "The most threads; 0 is one per core")
        ->type_name("N")
        ->check(CLI::Range(0, kMostThreads).description(""));
    CLI::Option* quiet =
        command.add_flag("-q,--quiet", shared.quiet, "Show only errors and results");
    command.add_flag("-v,--verbose", shared.verbose, "Show what each step did")->excludes(quiet);
  }

  [[nodiscard]] std::vector<std::string> command_names() const {
    std::vector<std::string> names;
    for (const CLI::App* command : app_.get_subcommands({})) {
      names.push_back(command->get_name());
    }
    return names;
  }

  [[nodiscard]] const CLI::App& chosen() const {
    return app_.get_subcommands().empty() ? app_ : *app_.get_subcommands().front();
  }

  /// A mistyped word is the likeliest cause of any other complaint, so it comes first.
  [[nodiscard]] std::string explain(const CLI::ParseError& error) const {
    for (const std::string& word : app_.remaining(true)) {
      if (word.starts_with('-') && word != "--") {
        std::vector<std::string> options;
        for (const CLI::Option* option : chosen().get_options()) {
          options.push_back(option->get_name());
        }
        const std::string typed = word.substr(0, word.find('='));
        return std::ranges::count(options, typed) > 0
                   ? "put '" + typed + "' after the command"
                   : "no option is called '" + typed + "'" + detail::suggestion(typed, options);
      }
      if (&chosen() == &app_) {
        return "no command is called '" + word + "'" + detail::suggestion(word, command_names());
      }
    }
    return error.what();
  }

  void show(const std::string& text) {
    invocation_.command = [text](const Session& session) {
      session.console.print(text);
      return absl::OkStatus();
    };
  }

  void refuse(const std::string& message) {
    const std::string help = &chosen() == &app_ ? "arris" : "arris " + chosen().get_name();
    invocation_.command = [status = wrong_usage(message + " (see `" + help + " --help`)")](
                              const Session& /*session*/) { return status; };
  }

  CLI::App app_{"arris reads, repairs, refines and writes polygon meshes.", "arris"};
  Invocation invocation_;
};

}  // namespace

Invocation parse_command_line(int count, const char* const* words) {
  return CommandLine().parse(count, words);
}

}  // namespace arris::cli
