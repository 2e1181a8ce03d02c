#include <charconv>
#include <clocale>
#include <cstdlib>
#include <locale>
#include <random>
#include <set>

#include "io/file_test.h"
#include "support/system.h"

namespace arris::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::IsEmpty;
using Reading = FileTest;
using Writing = FileTest;

std::string replace_all(std::string text, std::string_view from, std::string_view to) {
  for (std::size_t at = 0; (at = text.find(from, at)) != std::string::npos; at += to.size()) {
    text.replace(at, from.size(), to);
  }
  return text;
}

TEST_F(Reading, NumbersAreRoundedAsFromCharsRoundsThem) {
  std::mt19937_64 random(1);
  std::vector<std::string> words = {"1e-400", "-0", "5.", "-.5", "1E+2", "00000000012.5"};
  while (words.size() < 30'000) {
    std::string word = std::to_string(random()).substr(0, 1 + random() % 18);
    word.insert(1 + random() % word.size(), ".");
    words.push_back((random() % 2 == 0 ? "-" : "") + word);
  }
  std::string text;
  for (const std::string& word : words) {
    text += "v " + word + " +1 0\n";
  }
  const Mesh mesh = mesh_from("numbers.obj", text);
  for (std::uint32_t n = 0; n < words.size(); ++n) {
    const double expected = std::strtod(words[n].c_str(), nullptr);
    ASSERT_EQ(mesh.raw().position(PointIndex{n}), (Vec3{expected, 1, 0})) << words[n];
  }
}

TEST_F(Reading, TextAsPeopleSaveItChangesNothing) {
  const std::vector<std::pair<std::string, std::string>> files = {
      {"OBJ", "v 0 0 0\nv 1.5 0 0\nv 0 2 0\nvt 0 0\ns 1\nf 1/1 2/1 3/1\n"},
      {"OFF", "OFF\n3 1 0\n0 0 0\n1.5 0 0\n0 2 0\n3 0 1 2\n"},
      {"PLY",
       "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\n"
       "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n"
       "0 0 0\n1.5 0 0\n0 2 0\n3 0 1 2\n"},
      {"STL",
       "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\nvertex 1.5 0 0\nvertex 0 2 0\n"
       "endloop\nendfacet\nendsolid a\n"}};
  for (const auto& [extension, text] : files) {
    std::string upper = text;
    std::string utf16 = "\xFF\xFE";
    for (char& c : upper) {
      utf16 += {c, '\0'};
      c = static_cast<char>(std::toupper(c));
    }
    for (const std::string& saved :
         {text, replace_all(text, "\n", "\r\n"), replace_all(text, "\n", "\r"),
          replace_all(text, " ", "\t"), replace_all(text, " ", "   "),
          replace_all(text, "\n", " \t\n\n  "), replace_all(text, "\n", " # note\n"),
          "\xEF\xBB\xBF" + text, "\n\n" + text, text.substr(0, text.size() - 1), upper, utf16}) {
      SCOPED_TRACE(saved);
      const Mesh mesh = mesh_from("déjà vu/modèle 1." + extension, saved);
      EXPECT_THAT(corner_positions(mesh), ElementsAre(Vec3{}, Vec3{1.5, 0, 0}, Vec3{0, 2, 0}));
      EXPECT_THAT(report.warnings, IsEmpty());
    }
  }
}

TEST_F(Writing, ADecimalCommaInTheLocaleChangesNothing) {
  const std::vector<std::string> names = {"a.obj", "a.ply", "a.stl", "a.off", "a.gltf"};
  const auto write_all = [&] {
    std::vector<std::string> files;
    for (const std::string& name : names) {
      const Mesh mesh =
          through(must(read_mesh(case_file("locale_decimal_point.obj"))), name, {.text = true});
      EXPECT_EQ(mesh.point_count(), 8) << name;
      EXPECT_DOUBLE_EQ(area(mesh), 12.375) << name;
      EXPECT_DOUBLE_EQ(volume(mesh), 2.53125) << name;
      files.push_back(contents_of(name));
    }
    return files;
  };
  const std::vector<std::string> expected = write_all();

  // Few machines have a German locale installed, so this compiles the part that matters.
  folder.write(
      "comma.def",
      "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \".\"\ngrouping 3\nEND LC_NUMERIC\n");
  set_environment("LOCPATH", folder.path().string());
  [[maybe_unused]] const int complaint_of_other_parts =
      // NOLINTNEXTLINE(bugprone-command-processor): the command is a constant.
      std::system(R"(localedef -c --quiet -i "$LOCPATH/comma.def" "$LOCPATH/comma")");
  struct Comma : std::numpunct<char> {
    char do_decimal_point() const override { return ','; }
  };
  std::locale::global(std::locale(std::locale::classic(), new Comma));
  const bool has_comma = std::setlocale(LC_NUMERIC, kIsWindows ? "German" : "comma") != nullptr;
  if (has_comma) {
    EXPECT_EQ(std::to_string(0.5), "0,500000");
  }
  EXPECT_EQ(write_all(), expected);
  std::locale::global(std::locale::classic());
  set_environment("LOCPATH", "");
  if (!has_comma) {
    GTEST_SKIP() << "only the C++ locale was tried: localedef needs Debian's locales package";
  }
}

}  // namespace
}  // namespace arris::testing
