#pragma once

#include <arris/descriptor.h>

#include <string>
#include <vector>

/// @file
/// The words that help texts and JSON use for a descriptor's enumerations.

namespace arris::cli {

std::string word_for(OperatorKind kind);
std::string word_for(ParameterType type);
std::vector<std::string> words_for(Need needs);
std::vector<std::string> words_for(Change changes);

}  // namespace arris::cli
