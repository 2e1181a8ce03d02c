// `arris ops`: descriptors as text for people.

#include <absl/strings/ascii.h>
#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <absl/strings/str_replace.h>
#include <absl/strings/str_split.h>
#include <arris/describe.h>
#include <arris/detail/names.h>

#include <algorithm>
#include <map>

#include "commands.h"

namespace arris::cli {
namespace {

constexpr std::size_t kWidth = 100;

struct Section {
  std::string title;
  std::vector<const Descriptor*> members = {};
};

/// The families in order of name, and then all that is not built in.
std::vector<Section> sections_of(const std::vector<const Descriptor*>& descriptors) {
  std::map<std::pair<bool, std::string>, Section> by_family;
  for (const Descriptor* descriptor : descriptors) {
    const std::string& family = descriptor->family;
    Section& section = by_family[{family.empty(), family}];
    section.title = family.empty() ? "plugins" : family;
    section.members.push_back(descriptor);
  }
  std::vector<Section> sections;
  sections.reserve(by_family.size());
  for (auto& [family, section] : by_family) {
    sections.push_back(std::move(section));
  }
  return sections;
}

std::string summary_of(const Descriptor& descriptor) {
  return descriptor.summary +
         (descriptor.hides_builtin ? " (hides the built-in of this name)" : "");
}

/// The text as lines that start at column `indent`, with `label` before the first.
std::string paragraph(const std::string& label, std::size_t indent, const std::string& text) {
  std::string lines;
  std::string line = label;
  bool is_fresh = label.size() < indent || label.empty();
  for (const absl::string_view word : absl::StrSplit(text, ' ', absl::SkipEmpty())) {
    if (!is_fresh && line.size() + 1 + word.size() > kWidth) {
      lines += line + '\n';
      line.clear();
      is_fresh = true;
    }
    line.resize(is_fresh ? indent : line.size() + 1, ' ');
    line.append(word.data(), word.size());
    is_fresh = false;
  }
  return line.empty() ? lines : lines + line + '\n';
}

/// Such as "angle=30", "from=angle|normals" with the default first, or "[band]".
std::string synopsis(const Parameter& parameter) {
  if (parameter.type == ParameterType::choice) {
    std::vector<std::string> choices = parameter.choices;
    if (const auto first = std::ranges::find(choices, parameter.default_value);
        first != choices.end()) {
      std::rotate(choices.begin(), first, first + 1);
    }
    return parameter.name + '=' + absl::StrJoin(choices, "|");
  }
  if (!parameter.default_value.empty()) {
    return parameter.name + '=' + parameter.default_value;
  }
  return parameter.required ? parameter.name : '[' + parameter.name + ']';
}

/// What a step must give, and what the operator needs and changes, as sentences.
std::string terms_of(const Descriptor& descriptor) {
  std::vector<std::string> sentences;
  sentences.reserve(descriptor.alternatives.size());
  for (const auto& group : descriptor.alternatives) {
    sentences.push_back("Give " + detail::one_of(group) + '.');
  }
  if (descriptor.kind == OperatorKind::shape && descriptor.family.empty()) {
    sentences.emplace_back("Makes a new mesh.");
  }
  if (descriptor.kind == OperatorKind::asset) {
    sentences.emplace_back("Works on the whole asset.");
  }
  if (descriptor.needs != Need::none) {
    sentences.push_back("Needs: " + absl::StrJoin(words_for(descriptor.needs), ", ") + '.');
  }
  if (descriptor.changes != Change::none) {
    sentences.push_back("Changes: " + absl::StrJoin(words_for(descriptor.changes), ", ") + '.');
  }
  return absl::StrJoin(sentences, " ");
}

std::string escape_markdown(const std::string& text) {
  return absl::StrReplaceAll(
      text, {{"\\", "\\\\"}, {"|", "\\|"}, {"*", "\\*"}, {"<", "\\<"}, {"\n", " "}});
}

std::string markdown_of(const Descriptor& descriptor) {
  std::string text =
      "\n### " + descriptor.name + "\n\n" +
      paragraph("", 0, escape_markdown(summary_of(descriptor) + ". " + descriptor.details));
  if (!descriptor.parameters.empty()) {
    text += "\n| Parameter | Takes | Default | Meaning |\n| --- | --- | --- | --- |\n";
  }
  for (const Parameter& parameter : descriptor.parameters) {
    absl::StrAppendFormat(
        &text, "| `%s` | %s | %s | %s |\n", parameter.name,
        escape_markdown(accepted_values(parameter)),
        parameter.required ? "required" : escape_markdown(parameter.default_value),
        escape_markdown(parameter.help));
  }
  if (const std::string terms = terms_of(descriptor); !terms.empty()) {
    text += '\n' + paragraph("", 0, terms);
  }
  if (!descriptor.examples.empty()) {
    text += "\n    " + absl::StrJoin(descriptor.examples, "\n    ") + '\n';
  }
  return text;
}

/// Two or three lines on each.
std::string overview(const std::vector<const Descriptor*>& descriptors) {
  constexpr std::size_t kIndent = 18;
  std::string text;
  for (const Section& section : sections_of(descriptors)) {
    absl::StrAppendFormat(&text, "%s:\n", section.title);
    for (const Descriptor* descriptor : section.members) {
      text += paragraph("  " + descriptor->name, kIndent, summary_of(*descriptor));
      text += paragraph("", kIndent + 2,
                        absl::StrJoin(descriptor->parameters, " ",
                                      [](std::string* out, const Parameter& parameter) {
                                        *out += synopsis(parameter);
                                      }));
    }
    text += '\n';
  }
  return text + "A step is name or name:key=value:key=value. `arris ops NAME` tells more.\n";
}

std::string full_help(const Descriptor& descriptor) {
  constexpr std::size_t kIndent = 16;
  std::string text = descriptor.name + ": " + summary_of(descriptor) + '\n';
  if (const std::string more = paragraph("", 0, descriptor.details + ' ' + terms_of(descriptor));
      !more.empty()) {
    text += '\n' + more;
  }
  text += descriptor.parameters.empty() ? "" : "\nParameters:\n";
  for (const Parameter& parameter : descriptor.parameters) {
    const std::string& initial = parameter.default_value;
    const std::string unless_given = parameter.required ? "; required"
                                     : initial.empty()  ? ""
                                                        : "; by default " + initial;
    text += paragraph("  " + parameter.name, kIndent, parameter.help);
    text += paragraph("", kIndent, '(' + accepted_values(parameter) + unless_given + ')');
  }
  if (!descriptor.examples.empty()) {
    text += "\nExamples:\n  " + absl::StrJoin(descriptor.examples, "\n  ") + '\n';
  }
  return text + "\nOrigin: " + descriptor.origin + '\n' +
         (descriptor.family.empty() ? "" : "Family: " + descriptor.family + '\n');
}

std::string markdown_reference(const std::vector<const Descriptor*>& descriptors) {
  std::string text =
      "# Operators and shapes\n\n"
      "<!-- Written by `arris ops --markdown` from the declarations. Edit those instead. -->\n\n"
      "A step is `name` or `name:key=value:key=value`. A length is in the mesh's units or, as in "
      "`2%`, a\nshare of its bounding-box diagonal as the step starts.\n";
  for (const Section& section : sections_of(descriptors)) {
    absl::StrAppendFormat(&text, "\n## %s\n\n| Name | Summary |\n| --- | --- |\n", section.title);
    for (const Descriptor* descriptor : section.members) {
      absl::StrAppendFormat(&text, "| [%1$s](#%1$s) | %2$s |\n", descriptor->name,
                            escape_markdown(descriptor->summary));
    }
    for (const Descriptor* descriptor : section.members) {
      text += markdown_of(*descriptor);
    }
  }
  return text;
}

}  // namespace

absl::Status ops_command(const OpsArguments& arguments, const Session& session) {
  ARRIS_ASSIGN(const Registry registry, session.registry());
  if (arguments.name.empty()) {
    const std::vector<const Descriptor*> all = registry.descriptors();
    session.console.print(arguments.json       ? to_json(all)
                          : arguments.markdown ? markdown_reference(all)
                                               : overview(all));
    return absl::OkStatus();
  }
  const absl::StatusOr<const Descriptor*> found =
      registry.find(absl::AsciiStrToLower(arguments.name));
  if (!found.ok()) {
    return wrong_usage(std::string(found.status().message()));
  }
  session.console.print(arguments.json       ? to_json(**found)
                        : arguments.markdown ? markdown_reference({*found})
                                             : full_help(**found));
  return absl::OkStatus();
}

}  // namespace arris::cli
