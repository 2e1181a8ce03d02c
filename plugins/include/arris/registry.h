#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/declaration.h>
#include <arris/detail/compiler.h>
#include <arris/mesh.h>

#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace arris {

struct Asset;
class Registry;
namespace detail {
struct RegistryAccess;
}

/// A function that adds operators: what `ARRIS_PLUGIN` defines.
using Module = void (*)(Registry&);

/// Operators by name. It starts empty: see `builtin_registry`. Threads may read one at once.
class Registry {
 public:
  /// Adds a mesh operator or, if `Target` is `Asset`, an asset operator. It returns `absl::Status`,
  /// or `absl::StatusOr` of `Report` or a type derived from that, and takes a `Context&` or a
  /// `const Context&`. A batch may call it on several meshes at once.
  ///
  /// A name is lower-case letters, digits and hyphens, and starts with a letter. Throws
  /// `std::invalid_argument` if it is not, or is taken. Only the built-ins of release 0.1 hold on
  /// to their names: any later one gives way, so that no release breaks a plugin or a host.
  template <class Result, class Target, class Options, class ContextRef>
  Declaration<Options> add(std::string_view name, std::string_view summary,
                           Result (*function)(Target&, const Options&, ContextRef)) {
    return declare(name, summary, function, function);
  }

  /// Adds a shape, which returns `Mesh` or `absl::StatusOr<Mesh>`.
  template <class Result, class Options, class ContextRef>
  Declaration<Options> add(std::string_view name, std::string_view summary,
                           Result (*function)(const Options&, ContextRef)) {
    return declare(name, summary, function, function);
  }

  /// Adds a lambda of any of those forms.
  template <class Lambda>
    requires std::is_class_v<Lambda>
  auto add(std::string_view name, std::string_view summary, Lambda lambda) {
    return declare(name, summary, std::move(lambda), signature(&Lambda::operator()));
  }

  /// Adds all of a module's operators, or none: it fails if the module throws, takes a name that is
  /// in use, or declares something that cannot be right. `origin` names the module in messages.
  ARRIS_API absl::Status install(Module module, std::string_view origin);

  /// Fails, with the nearest name, if there is none. A descriptor lasts as long as the registry.
  [[nodiscard]] ARRIS_API absl::StatusOr<const Descriptor*> find(std::string_view name) const;
  /// In order of name.
  [[nodiscard]] ARRIS_API std::vector<const Descriptor*> descriptors() const;

 private:
  friend struct detail::RegistryAccess;

  template <class Lambda, class Result, class... Arguments>
  static auto signature(Result (Lambda::* /*call*/)(Arguments...) const)
      -> Result (*)(Arguments...) {
    return nullptr;
  }

  template <class Function, class Result, class Target, class Options, class ContextRef>
  Declaration<Options> declare(std::string_view name, std::string_view summary, Function function,
                               Result (* /*signature*/)(Target&, const Options&, ContextRef)) {
    constexpr bool kOnAsset = std::is_same_v<std::remove_const_t<Target>, Asset>;
    static_assert(kOnAsset || std::is_same_v<std::remove_const_t<Target>, Mesh>,
                  "an operator's first parameter is a Mesh& or an Asset&");
    detail::Operator& added =
        insert(name, summary, kOnAsset ? OperatorKind::asset : OperatorKind::mesh, make<Options>);
    added.run = [function = std::move(function)](void* target, const void* options,
                                                 Context& context) {
      return detail::to_report(
          function(*static_cast<Target*>(target), *static_cast<const Options*>(options), context));
    };
    return Declaration<Options>(added);
  }

  template <class Function, class Result, class Options, class ContextRef>
  Declaration<Options> declare(std::string_view name, std::string_view summary, Function function,
                               Result (* /*signature*/)(const Options&, ContextRef)) {
    detail::Operator& added = insert(name, summary, OperatorKind::shape, make<Options>);
    added.run = [function = std::move(function)](void* target, const void* options,
                                                 Context& context) -> absl::StatusOr<Report> {
      absl::StatusOr<Mesh> shape = function(*static_cast<const Options*>(options), context);
      ARRIS_TRY(shape);
      *static_cast<Mesh*>(target) = *std::move(shape);
      return Report{};
    };
    return Declaration<Options>(added);
  }

  template <class Options>
  static std::shared_ptr<void> make() {
    return std::make_shared<Options>();
  }

  ARRIS_API detail::Operator& insert(std::string_view name, std::string_view summary,
                                     OperatorKind kind, std::shared_ptr<void> (*make_options)());

  std::vector<std::shared_ptr<detail::Operator>> operators_;
  /// The built-ins that gave way, whose descriptors a caller may still hold.
  std::vector<std::shared_ptr<detail::Operator>> hidden_;
};

/// A new registry with every operator and shape that comes with arris.
[[nodiscard]] ARRIS_API Registry builtin_registry();

}  // namespace arris

#include <arris/detail/restore_macros.h>
