#pragma once

#include <arris/registry.h>

#include <filesystem>
#include <functional>
#include <span>

namespace arris::cli {

/// Adds the operators of a plugin that is written in Python.
using ScriptLoader = std::function<absl::Status(Registry&, const std::filesystem::path&)>;

/// All of `arris`, with its own name as the first word. It takes over the process's signals, and
/// returns its exit status.
int run_program(std::span<const char* const> words, const ScriptLoader& load_script = {});

}  // namespace arris::cli
