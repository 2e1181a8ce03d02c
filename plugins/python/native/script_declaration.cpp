// Declares an operator that is written in Python, as a plugin's module would.

#include <arris/describe.h>
#include <arris/detail/names.h>

#include "script_call.h"

namespace arris::python {
namespace {

/// A field that lives in the options' list, and starts with the parameter's default.
template <class T>
auto field_at(std::size_t position, const ScriptParameter* parameter) {
  return [position, parameter](ScriptOptions& options) -> std::optional<T>& {
    std::optional<T> initial;
    if (parameter->numbers || parameter->text) {
      initial = detail::from_value<T>({parameter->numbers.value_or(std::vector<double>{}),
                                       parameter->is_percent, parameter->text.value_or(Text())});
    }
    return std::any_cast<std::optional<T>&>(
        options.values.try_emplace(position, initial).first->second);
  };
}

/// The parameter must last as long as the operator.
void declare(Declaration<ScriptOptions>& to, std::size_t position,
             const ScriptParameter& parameter) {
  const Parameter& p = parameter.described;
  const auto field = [&]<class T>(const T& /*zero*/) { return field_at<T>(position, &parameter); };
  std::vector<std::pair<std::string, std::size_t>> words;
  words.reserve(p.choices.size());
  for (const std::string& word : p.choices) {
    words.emplace_back(word, words.size());
  }
  // clang-format off
  switch (p.type) {
    case ParameterType::flag: to.flag(p.name, field(bool{}), p.help); break;
    case ParameterType::integer: to.integer(p.name, field(std::int64_t{}), p.help); break;
    case ParameterType::number: to.number(p.name, field(double{}), p.help); break;
    case ParameterType::length: to.length(p.name, field(Length{}), p.help); break;
    case ParameterType::angle: to.angle(p.name, field(Angle{}), p.help); break;
    case ParameterType::choice: to.choice_among(p.name, field(std::size_t{}), words, p.help); break;
    case ParameterType::vector: to.vector(p.name, field(Vec3{}), p.help); break;
    case ParameterType::list: to.list(p.name, field(std::vector<double>{}), p.help); break;
    case ParameterType::text: to.text(p.name, field(std::string{}), p.help); break;
    case ParameterType::image: to.image(p.name, field(SharedImage{}), p.help); break;
    case ParameterType::mesh: to.mesh(p.name, field(SharedMesh{}), p.help); break;
    case ParameterType::path: to.path(p.name, field(std::filesystem::path{}), p.help);
  }
  // clang-format on
  to.range(p.low, p.high);
  if (p.required) {
    to.required();
  }
}

Declaration<ScriptOptions> start_declaring(Registry& registry,
                                           const std::shared_ptr<const ScriptOperator>& own) {
  const Descriptor& described = own->described;
  if (described.kind == OperatorKind::shape) {
    return registry.add(
        described.name, described.summary,
        [own](const ScriptOptions& options, const Context& context) -> absl::StatusOr<Mesh> {
          Mesh mesh;
          ARRIS_TRY(call_script(*own, mesh, options, context));
          return mesh;
        });
  }
  const auto add_for = [&]<class Target>(Target* /*none*/) {
    return registry.add(
        described.name, described.summary,
        [own](Target& target, const ScriptOptions& options, const Context& context) {
          return call_script(*own, target, options, context);
        });
  };
  return described.kind == OperatorKind::mesh ? add_for(static_cast<Mesh*>(nullptr))
                                              : add_for(static_cast<Asset*>(nullptr));
}

template <class Enum>
Enum enumerator_called(const std::string& word, Enum last) {
  for (std::uint8_t number = 0; Enum{number} <= last; ++number) {
    if (word_for(Enum{number}) == word) {
      return Enum{number};
    }
  }
  throw Failure(kBadValue, "there is no kind called '" + word + "'");
}

template <class Flags>
Flags flags_called(const std::vector<std::string>& words, const char* argument) {
  const std::vector<std::string> known = words_for(Flags{~0U});
  Flags flags = Flags::none;
  for (const std::string& word : words) {
    const auto found = std::ranges::find(known, word);
    if (found == known.end()) {
      throw Failure(kBadValue,
                    argument + (" takes " + detail::one_of(known)) + ", not '" + word + "'");
    }
    flags = flags | Flags{1U << (found - known.begin())};
  }
  return flags;
}

}  // namespace

absl::Status ScriptOperator::add_to(Registry& registry) const {
  // A module is a plain function, so this is its only way to an argument.
  static thread_local std::weak_ptr<const ScriptOperator> pending;
  // The last owner may be a pipeline on a thread that lacks the interpreter's lock.
  const std::shared_ptr<const ScriptOperator> copy(
      new ScriptOperator(*this), [](const ScriptOperator* old) {
        if (const nb::gil_scoped_acquire acquired; acquired) {
          delete old;
        }
      });
  pending = copy;
  return registry.install(
      [](Registry& to) {
        const std::shared_ptr<const ScriptOperator> script = pending.lock();
        const Descriptor& own = script->described;
        Declaration<ScriptOptions> declaration = start_declaring(to, script);
        for (std::size_t n = 0; n < script->parameters.size(); ++n) {
          declare(declaration, n, script->parameters[n]);
        }
        declaration.needs(own.needs).changes(own.changes).details(own.details);
        std::ranges::for_each(own.examples,
                              [&](const std::string& each) { declaration.example(each); });
        if (own.manages_shading) {
          declaration.manages_shading();
        }
      },
      described.origin);
}

void bind_script_operator(nb::module_& module) {
  using Words = const std::vector<std::string>&;
  bind_script_context(module);
  nb::class_<ScriptParameter>(module, "Parameter")
      .def(
          "__init__",
          [](ScriptParameter* self, const Text& name, const Text& help, const std::string& type,
             bool required, std::pair<double, double> range, Words choices,
             const std::optional<std::vector<double>>& numbers, const std::optional<Text>& text,
             bool is_percent) {
            const Parameter described = {.name = name,
                                         .help = help,
                                         .type = enumerator_called(type, ParameterType::path),
                                         .required = required,
                                         .low = range.first,
                                         .high = range.second,
                                         .choices = choices};
            new (self) ScriptParameter{described, numbers, text, is_percent};
          },
          "name"_a, "help"_a, "type"_a, "required"_a, "range"_a, "choices"_a, "numbers"_a.none(),
          "text"_a.none(), "is_percent"_a);
  nb::class_<ScriptOperator>(module, "Operator")
      .def(
          "__init__",
          [](ScriptOperator* self, const Text& name, const Text& summary, const Text& details,
             const std::string& kind, const Text& origin, Words needs, Words changes,
             Words examples, bool manages_shading, const std::vector<ScriptParameter>& parameters,
             const nb::typed<nb::callable, nb::object(nb::any, nb::any, nb::any)>& call) {
            const Descriptor described = {.name = name,
                                          .summary = summary,
                                          .details = details,
                                          .kind = enumerator_called(kind, OperatorKind::asset),
                                          .needs = flags_called<Need>(needs, "needs"),
                                          .changes = flags_called<Change>(changes, "changes"),
                                          .manages_shading = manages_shading,
                                          .examples = examples,
                                          .origin = origin};
            new (self) ScriptOperator{described, parameters, call};
          },
          "name"_a, "summary"_a, "details"_a, "kind"_a, "origin"_a, "needs"_a, "changes"_a,
          "examples"_a, "manages_shading"_a, "parameters"_a, "call"_a);
}

}  // namespace arris::python
