#pragma once

#include <sys/types.h>

#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

/// @file
/// Runs a peer that is a program of its own, and swaps plain arrays with it through files.

namespace arris::peers {

template <class T>
void save(const std::vector<T>& values, const std::filesystem::path& file) {
  std::ofstream(file, std::ios::binary)
      .write(reinterpret_cast<const char*>(values.data()),
             static_cast<std::streamsize>(values.size() * sizeof(T)));
}

template <class T>
std::vector<T> load(const std::filesystem::path& file) {
  std::vector<T> values(std::filesystem::file_size(file) / sizeof(T));
  std::ifstream(file, std::ios::binary)
      .read(reinterpret_cast<char*>(values.data()),
            static_cast<std::streamsize>(values.size() * sizeof(T)));
  return values;
}

/// With no shell between, and no standard output. Returns the process's id, or 0 if it cannot
/// start.
pid_t start_quietly(std::vector<std::string> words, int input);
/// The same, to the end. Throws `std::runtime_error` if it fails.
void run_quietly(const std::vector<std::string>& words);

/// Runs a job of python_peer.py on the arrays in a folder, and returns the milliseconds it took.
double run_python_peer(const std::string& job, const std::filesystem::path& folder);

}  // namespace arris::peers
