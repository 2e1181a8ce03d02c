#pragma once

#include <arris/io/asset.h>

#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace arris::io {

using Statements = std::vector<MtlStatement>;

[[nodiscard]] bool names_an_image(std::string_view keyword);
/// What is left of a map's arguments after options such as "-s 2 2 -clamp on".
std::string_view file_name_in(std::string_view arguments);
/// The n-th word after an option of a map; empty if there is none.
std::string_view option_of(const MtlStatement& map, std::string_view option, std::size_t n = 0);
[[nodiscard]] bool clamps(const MtlStatement& map);

/// One number, which stands for all three, or three.
std::optional<Vec3f> numbers_in(std::string_view arguments);
/// Those of the last statement with that keyword.
std::optional<Vec3f> numbers_of(const Statements& statements, std::string_view keyword);
/// The last statement that has the first of these keywords, or else the next. Null if there is
/// none.
const MtlStatement* find_statement(const Statements& statements,
                                   std::initializer_list<std::string_view> keywords);

/// The fields that a material's statements give it, as Blender reads them.
Material implied_by(const Statements& statements);
/// What the user should know of how they were read.
std::vector<std::string> remarks_on(const Statements& statements);
/// A material's statements, changed wherever its fields say something else, and joined by those
/// that Blender needs to show the same.
Statements statements_for(const Material& material);

}  // namespace arris::io
