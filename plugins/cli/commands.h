#pragma once

#include <arris/io/files.h>

#include <optional>
#include <string>
#include <vector>

#include "session.h"

/// @file
/// One function for each command. Its error is shown, and sets the exit status: see `wrong_usage`.

namespace arris::cli {

/// A word of the command line that is an input, a step or, after `--steps`, a file of steps.
struct Word {
  std::string text;
  bool is_steps_file = false;
};

struct RunArguments {
  std::vector<Word> words;
  std::string output;
  std::string format;
  std::string report;
  WriteOptions write;
  bool flatten = false;
  bool keep_normals = false;
};

absl::Status run_command(const RunArguments& arguments, const Session& session);
absl::Status make_command(const RunArguments& arguments, const Session& session);

struct InfoArguments {
  std::string file;
  bool json = false;
};

absl::Status info_command(const InfoArguments& arguments, const Session& session);

struct CheckArguments {
  std::string file;
  std::size_t locations = 3;
  bool closed = false;
  bool solid = false;
  std::optional<std::uint32_t> uv_set;
  bool json = false;
};

/// Fails with an empty message, of which nothing is shown, once it has listed any defects.
absl::Status check_command(const CheckArguments& arguments, const Session& session);

struct DiffArguments {
  std::string first;
  std::string second;
  std::string output;
  bool json = false;
};

absl::Status diff_command(const DiffArguments& arguments, const Session& session);

struct OpsArguments {
  std::string name;
  bool json = false;
  bool markdown = false;
};

absl::Status ops_command(const OpsArguments& arguments, const Session& session);

struct ViewArguments {
  std::vector<Word> words;
  std::string output;
  std::vector<std::string> show;
  std::vector<std::string> panel_shows;
  std::vector<std::string> titles;
  std::string texture;
  bool flatten = false;
  bool keep_normals = false;
  bool result_only = false;
  bool each_step = false;
  bool no_captions = false;
  std::string animation;
  std::vector<std::string> times;
  std::vector<std::size_t> levels;

  /// For a picture.
  std::string size;
  std::string camera;
  std::string target;
  std::string background;
  std::string up = "y";
  std::optional<double> zoom;
  std::optional<double> field_of_view;
  std::size_t columns = 0;

  /// For a graph.
  std::string around;
  std::size_t rings = 1;
  std::optional<std::size_t> mesh;
};

absl::Status view_command(const ViewArguments& arguments, const Session& session);

struct NewPluginArguments {
  std::string name;
  bool python = false;
};

absl::Status new_plugin_command(const NewPluginArguments& arguments, const Session& session);

}  // namespace arris::cli
