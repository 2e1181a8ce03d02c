#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/descriptor.h>
#include <arris/detail/binding.h>

#include <initializer_list>
#include <limits>
#include <string>
#include <utility>

namespace arris {

/// Describes an operator further, in a chain of calls on what `Registry::add` returns.
///
/// A parameter's `field` is a pointer to a member of `Options`, or a function from `Options&` to a
/// reference into it. The field may also be a `std::optional` of the type named. Its default is its
/// value in `Options{}`. Names are lower case with hyphens; help is a phrase with no full stop.
template <class Options>
class Declaration {
  template <class Field>
  using TypeOf = detail::FieldType<Options, Field>;
  template <class Field, class... Types>
  static constexpr bool kIsOneOf = (std::is_same_v<TypeOf<Field>, Types> || ...);

 public:
  /// @name Parameters
  /// @{

  /// A `bool`.
  template <class Field>
  Declaration& flag(std::string name, Field field, std::string help) {
    static_assert(kIsOneOf<Field, bool>, "a flag's field is a bool");
    return bind({std::move(name), std::move(help), ParameterType::flag}, field);
  }

  /// Any integer type. A value that the type cannot hold, or beyond 2^53, is refused.
  template <class Field>
  Declaration& integer(std::string name, Field field, std::string help) {
    static_assert(std::is_integral_v<TypeOf<Field>>, "an integer's field has an integer type");
    using Limits = std::numeric_limits<TypeOf<Field>>;
    constexpr double kMost = 0x1p53 - 1;  // Beyond this a double, which carries it, skips integers.
    return bind({std::move(name), std::move(help), ParameterType::integer}, field)
        .range(-kMost, kMost)
        .range(static_cast<double>(Limits::min()), static_cast<double>(Limits::max()));
  }

  /// A `double` or a `float`. It is always finite.
  template <class Field>
  Declaration& number(std::string name, Field field, std::string help) {
    static_assert(kIsOneOf<Field, double, float>, "a number's field is a double or a float");
    bind({std::move(name), std::move(help), ParameterType::number}, field);
    constexpr double kMost = std::numeric_limits<float>::max();
    return kIsOneOf<Field, float> ? range(-kMost, kMost) : *this;
  }

  /// A `Length`, or a `double`, which gets a percentage already turned into units.
  template <class Field>
  Declaration& length(std::string name, Field field, std::string help) {
    static_assert(kIsOneOf<Field, Length, double>, "a length's field is a Length or a double");
    return bind({std::move(name), std::move(help), ParameterType::length}, field);
  }

  /// An `Angle`, written in degrees.
  template <class Field>
  Declaration& angle(std::string name, Field field, std::string help) {
    static_assert(kIsOneOf<Field, Angle>, "an angle's field is an Angle");
    return bind({std::move(name), std::move(help), ParameterType::angle}, field);
  }

  /// An enumeration, with a word for each value: `{{"area", Weight::area}, ...}`.
  template <class Field>
  Declaration& choice(std::string name, Field field,
                      std::initializer_list<std::pair<const char*, TypeOf<Field>>> choices,
                      std::string help) {
    return choice_among(std::move(name), field, choices, std::move(help));
  }

  /// The same for any range of such pairs, where the words are known only at run time.
  template <class Field, class Pairs>
  Declaration& choice_among(std::string name, Field field, const Pairs& choices, std::string help) {
    Parameter parameter{std::move(name), std::move(help), ParameterType::choice};
    Options defaults{};
    detail::Value initial;
    std::vector<TypeOf<Field>> values;
    for (const auto& [word, value] : choices) {
      if (std::invoke(field, defaults) == value) {
        initial.numbers.push_back(static_cast<double>(values.size()));
      }
      parameter.choices.emplace_back(word);
      values.push_back(value);
    }
    detail::add_parameter(*operator_, std::move(parameter), initial,
                          {[field, values](void* options, const detail::Value& value) {
                            std::invoke(field, *static_cast<Options*>(options)) =
                                values[detail::from_value<std::size_t>(value)];
                          }});
    return *this;
  }

  /// A `Vec3`, written as three numbers or as one for all three.
  template <class Field>
  Declaration& vector(std::string name, Field field, std::string help) {
    static_assert(kIsOneOf<Field, Vec3>, "a vector's field is a Vec3");
    return bind({std::move(name), std::move(help), ParameterType::vector}, field);
  }

  /// A `std::vector<double>`, or a `std::array<double, N>` for just N numbers.
  template <class Field>
  Declaration& list(std::string name, Field field, std::string help) {
    Parameter parameter{std::move(name), std::move(help), ParameterType::list};
    if constexpr (!kIsOneOf<Field, std::vector<double>>) {
      parameter.list_size = std::tuple_size_v<TypeOf<Field>>;
      static_assert(std::is_same_v<typename TypeOf<Field>::value_type, double>,
                    "a list's field is a std::vector or std::array of double");
    }
    return bind(std::move(parameter), field);
  }

  /// A `std::string`.
  template <class Field>
  Declaration& text(std::string name, Field field, std::string help) {
    static_assert(kIsOneOf<Field, std::string>, "a text's field is a std::string");
    return bind({std::move(name), std::move(help), ParameterType::text}, field);
  }

  /// A `std::shared_ptr<const Image>`, or an `Image`, which is copied for each mesh. A step names
  /// a file, which is read once, before any step runs.
  template <class Field>
  Declaration& image(std::string name, Field field, std::string help) {
    static_assert(kIsOneOf<Field, Image, std::shared_ptr<const Image>>,
                  "an image's field is an Image or a std::shared_ptr<const Image>");
    return bind({std::move(name), std::move(help), ParameterType::image}, field);
  }

  /// A `std::shared_ptr<const Mesh>`, or one of an `Asset` to have its materials and textures too.
  /// A step names a shape or a file, which is read once, as one mesh in its scene's space.
  template <class Field>
  Declaration& mesh(std::string name, Field field, std::string help) {
    static_assert(kIsOneOf<Field, std::shared_ptr<const Mesh>, std::shared_ptr<const Asset>>,
                  "a mesh's field is a std::shared_ptr to a const Mesh or a const Asset");
    return bind({std::move(name), std::move(help), ParameterType::mesh}, field);
  }

  /// A `std::filesystem::path`. One in a file of steps is taken from that file's folder.
  template <class Field>
  Declaration& path(std::string name, Field field, std::string help) {
    static_assert(
        requires(TypeOf<Field> value) { value.native(); },
        "a path's field is a std::filesystem::path");
    return bind({std::move(name), std::move(help), ParameterType::path}, field);
  }
  /// @}

  /// @name Limits on the parameter declared last
  /// @{

  /// Both ends are allowed. It only ever narrows what the parameter takes.
  Declaration& range(double low, double high) {
    Parameter& parameter = detail::last_parameter(*operator_);
    parameter.low = std::max(parameter.low, low);
    parameter.high = std::min(parameter.high, high);
    return *this;
  }
  Declaration& at_least(double low) { return range(low, std::numeric_limits<double>::infinity()); }
  /// `low` itself is refused.
  Declaration& above(double low) {
    detail::last_parameter(*operator_).low_is_excluded = true;
    return at_least(low);
  }
  /// A step must give it.
  Declaration& required() {
    Parameter& parameter = detail::last_parameter(*operator_);
    parameter.required = true;
    parameter.default_value.clear();
    return *this;
  }
  /// For a mesh: a pipeline adds its materials to the asset, and numbers its faces by the asset's
  /// lists, where `applies(options)` is true. Use it if its faces or their values end in the
  /// result.
  template <class Predicate>
  Declaration& with_materials(Predicate applies) {
    detail::last_mesh(*operator_).brings_materials = [applies](const void* options) {
      return applies(*static_cast<const Options*>(options));
    };
    return *this;
  }
  Declaration& with_materials() {
    return with_materials([](const Options& /*options*/) { return true; });
  }
  /// For a mesh, after all else about it: adds `scale`, `rotate` and `translate`, which place it.
  Declaration& placed() {
    detail::add_placement(*operator_);
    return *this;
  }
  /// It is a number of faces to aim for, which the meshes of a scene share.
  Declaration& face_budget() { return counts_faces(detail::FaceCount::budget); }
  /// It is the most faces to make, which holds for a scene as a whole.
  Declaration& face_limit() { return counts_faces(detail::FaceCount::limit); }
  /// @}

  /// @name The operator as a whole
  /// @{

  /// A step must give at least one of these parameters.
  Declaration& any_of(std::initializer_list<const char*> names) {
    operator_->descriptor.alternatives.emplace_back(names.begin(), names.end());
    return *this;
  }

  /// A rule across parameters, from `const Options&` to `absl::Status`, applied before any step
  /// runs. No mesh is known by then, so a percentage in a `double` is one of a diagonal of 1.
  template <class Rule>
  Declaration& check(Rule holds) {
    operator_->checks.emplace_back(
        [holds](const void* options) { return holds(*static_cast<const Options*>(options)); });
    return *this;
  }

  /// The same, for where `check` is a macro.
  template <class Rule>
  Declaration& rule(Rule holds) {
    return check(std::move(holds));
  }

  Declaration& needs(Need need) {
    operator_->descriptor.needs = operator_->descriptor.needs | need;
    return *this;
  }
  /// Only where `applies(options)` is true.
  template <class Predicate>
  Declaration& needs(Need need, Predicate applies) {
    operator_->conditional_needs.push_back({need, [applies](const void* options) {
                                              return applies(*static_cast<const Options*>(options));
                                            }});
    return *this;
  }

  Declaration& changes(Change change) {
    operator_->descriptor.changes = operator_->descriptor.changes | change;
    return *this;
  }

  /// Only where `applies(options)` is true. Under a selection, a step that leaves the topology
  /// alone costs less, and sees the faces round the part.
  template <class Predicate>
  Declaration& changes(Change change, Predicate applies) {
    operator_->conditional_changes.push_back({change, [applies](const void* options) {
                                                return applies(
                                                    *static_cast<const Options*>(options));
                                              }});
    return changes(change);
  }

  /// The operator itself brings normals and tangents up to date when it moves points, or leaves
  /// them on purpose. Otherwise a pipeline renews them after it.
  Declaration& manages_shading() {
    operator_->descriptor.manages_shading = true;
    return *this;
  }

  /// How a pipeline renews them.
  Declaration& normals_after(NormalsAfter way) {
    operator_->descriptor.normals_after = way;
    return *this;
  }

  /// Lets a pipeline spare itself the carrying and recomputing of normals that nothing will read.
  /// It counts for mesh operators only.
  Declaration& old_normals(OldNormals use) {
    operator_->descriptor.old_normals = use;
    return *this;
  }

  /// The same, but where `reads(options)` is true they are `used`.
  template <class Predicate>
  Declaration& old_normals(OldNormals use, Predicate reads) {
    operator_->reads_old_normals = [reads](const void* options) {
      return reads(*static_cast<const Options*>(options));
    };
    return old_normals(use);
  }

  /// The operator keeps to a selection by itself. The field is a pointer to a constant
  /// `SurfaceSelection` of `<arris/operators/select.h>`, and stays null if all is selected. An
  /// asset operator's is a `std::span` of one for each mesh, and stays empty then.
  template <class Field>
  Declaration& selection(Field field) {
    using Type = TypeOf<Field>;
    constexpr bool kIsSpan = requires { typename Type::element_type; };
    static_assert(
        requires(Type all) { all[0].is_everything(); },
        "a selection's field is a pointer to a const SurfaceSelection, or a std::span of them");
    detail::accept_selection(*operator_, kIsSpan);
    operator_->take_selection = [field](void* options, const void* first, std::size_t count) {
      Type& value = std::invoke(field, *static_cast<Options*>(options));
      if constexpr (kIsSpan) {
        value = Type(static_cast<typename Type::pointer>(first), count);
      } else {
        value = static_cast<Type>(first);
      }
    };
    return *this;
  }

  /// A `std::optional<double>` that gets the length which percentages are of, where that is not the
  /// diagonal of the mesh that the operator sees. For an asset operator, that is just after
  /// `scene`.
  template <class Field>
  Declaration& diagonal(Field field) {
    operator_->take_diagonal = [field](void* options, double length) {
      std::invoke(field, *static_cast<Options*>(options)) = length;
    };
    return *this;
  }

  /// A pointer to a constant `MeshSetting`, of `<arris/mesh_setting.h>`, which gets the mesh's
  /// name, its materials' names and its place in the scene. It counts for mesh operators only.
  template <class Field>
  Declaration& setting(Field field) {
    static_assert(
        requires(TypeOf<Field> own) { own->placements; },
        "a setting's field is a pointer to a const MeshSetting");
    operator_->take_setting = [field](void* options, const void* own) {
      std::invoke(field, *static_cast<Options*>(options)) = static_cast<TypeOf<Field>>(own);
    };
    return *this;
  }

  /// It always runs as if `scene` came before it.
  Declaration& in_scene_space() {
    operator_->descriptor.in_scene_space = true;
    return *this;
  }

  /// It does best on a scene that is one mesh: see `RunOptions::may_flatten`.
  Declaration& prefers_one_mesh() {
    operator_->descriptor.prefers_one_mesh = true;
    return *this;
  }
  /// For a mesh operator: called once when every mesh has had its turn, in the same space.
  Declaration& conclude(std::function<absl::StatusOr<Report>(Asset&, const Context&)> function) {
    operator_->conclude = std::move(function);
    return *this;
  }

  /// A few sentences for the help and the reference.
  Declaration& details(std::string sentences) {
    operator_->descriptor.details = std::move(sentences);
    return *this;
  }

  /// Arguments such as "max-edge=10%:normals=edge". The help shows each example, and the
  /// conformance suite runs it on small meshes about 2 units across.
  Declaration& example(const std::string& arguments) {
    operator_->descriptor.examples.push_back(operator_->descriptor.name + ':' + arguments);
    return *this;
  }
  /// @}

 private:
  friend class Registry;
  explicit Declaration(detail::Operator& declared) : operator_(&declared) {}

  Declaration& counts_faces(detail::FaceCount meaning) {
    detail::last_parameter(*operator_);  // It throws if there is none.
    operator_->bindings.back().faces = meaning;
    return *this;
  }

  template <class Field>
  Declaration& bind(Parameter parameter, Field field) {
    Options defaults{};
    detail::add_parameter(*operator_, std::move(parameter),
                          detail::to_value(std::invoke(field, defaults)),
                          {[field](void* options, const detail::Value& value) {
                             std::invoke(field, *static_cast<Options*>(options)) =
                                 detail::from_value<TypeOf<Field>>(value);
                           },
                           kIsOneOf<Field, Length>});
    return *this;
  }

  detail::Operator* operator_;
};

}  // namespace arris

#include <arris/detail/restore_macros.h>
