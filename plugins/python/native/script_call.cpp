#include "script_call.h"

#include <arris/detail/bound_step.h>

#include <thread>

#include "images.h"

namespace arris::python {
namespace {

/// A script may keep it after its call, or hand it to another thread.
struct ScriptContext {
  std::shared_ptr<const Context*> context;
  std::thread::id thread = std::this_thread::get_id();

  void checkpoint(double share) const {
    if (*context == nullptr) {
      throw Failure(kStaleHandle, "the operator that this context was for has returned");
    }
    if (!(share >= 0 && share <= 1)) {
      throw Failure(kBadValue, "the share must be from 0 to 1");
    }
    take(thread == std::this_thread::get_id() ? (*context)->checkpoint(share)
                                              : (*context)->without_progress().checkpoint(share));
  }
};

/// None where the step does not give it, unless its default is a percentage.
nb::object python_value(const ScriptParameter& parameter, const std::any* given,
                        const Asset& target) {
  nb::object value = nb::none();
  const auto offer = [&]<class T>(const T& /*zero*/, const auto& convert) {
    if (const auto* const held = std::any_cast<std::optional<T>>(given); held != nullptr && *held) {
      value = nb::cast(convert(**held));
    }
  };
  const auto in_units = [&](Length each) {
    return each.resolve(each.is_percent() ? detail::diagonal_of_meshes(target) : 0);
  };
  const auto offer_plain = [&](const auto&... zeros) { (offer(zeros, std::identity()), ...); };
  offer_plain(bool{}, std::int64_t{}, double{}, std::size_t{}, std::vector<double>{},
              std::filesystem::path{});
  offer(std::string{}, [](const std::string& text) { return Text(text); });
  offer(Length{}, in_units);
  offer(Angle{}, [](Angle angle) { return angle.degrees(); });
  offer(Vec3{}, [](Vec3 v) { return std::tuple(v.x, v.y, v.z); });
  offer(SharedImage{}, [](const SharedImage& image) { return pixels_of(*image); });
  offer(SharedMesh{}, [](const SharedMesh& mesh) { return MeshRef::holding(*mesh); });
  return value.is_none() && parameter.is_percent
             ? nb::cast(in_units(percent(parameter.numbers->at(0))))
             : value;
}

/// The script gets a store of its own, so that nothing which it keeps refers to the caller's
/// memory.
absl::StatusOr<Report> call_with_lock(const ScriptOperator& script,
                                      const std::shared_ptr<Store>& lent,
                                      const ScriptOptions& options, const ScriptContext& context) {
  nb::list values;
  for (std::size_t n = 0; n < script.parameters.size(); ++n) {
    const auto given = options.values.find(n);
    values.append(python_value(script.parameters[n],
                               given != options.values.end() ? &given->second : nullptr,
                               lent->asset));
  }
  const nb::object target = script.described.kind == OperatorKind::asset ? nb::cast(AssetRef{lent})
                                                                         : nb::cast(MeshRef{lent});
  const auto [code, message, said] =
      nb::cast<std::tuple<int, Text, PlainReport>>(script.call(target, values, context));
  ARRIS_TRY(absl::Status(static_cast<absl::StatusCode>(code), message));
  Report report{.warnings = {said.second.begin(), said.second.end()}};
  for (const auto& [name, count] : said.first) {
    report.add(name, count);
  }
  return report;
}

}  // namespace

absl::StatusOr<Report> call_script(const ScriptOperator& script, Asset& asset,
                                   const ScriptOptions& options, const Context& context) {
  ARRIS_TRY(context.checkpoint(0));
  absl::StatusOr<Report> report;
  {
    const nb::gil_scoped_acquire acquired;
    if (!acquired) {
      return absl::CancelledError("the interpreter is ending");
    }
    const std::shared_ptr<Store> lent = AssetRef::holding(std::move(asset)).store;
    const ScriptContext own{std::make_shared<const Context*>(&context)};
    try {
      report = call_with_lock(script, lent, options, own);
    } catch (const std::exception& error) {
      report = absl::InternalError(error.what());
    }
    *own.context = nullptr;
    lent->is_taken_back = true;
    while (lent->has_editor || lent->readers > 0) {
      report =
          absl::FailedPreconditionError("it returned while another thread was still at its mesh");
      const nb::gil_scoped_release released;
      std::this_thread::sleep_for(std::chrono::milliseconds(1));
    }
    asset = std::move(lent->asset);
  }
  if (report.ok()) {
    ARRIS_TRY(context.checkpoint(1));
  }
  return report;
}

absl::StatusOr<Report> call_script(const ScriptOperator& script, Mesh& mesh,
                                   const ScriptOptions& options, const Context& context) {
  Asset alone;
  alone.meshes.emplace_back().mesh = std::move(mesh);
  absl::StatusOr<Report> report = call_script(script, alone, options, context);
  mesh = std::move(alone.meshes.front().mesh);
  return report;
}

void bind_script_context(nb::module_& module) {
  nb::class_<ScriptContext>(module, "Context", "What a long operator tells its progress to.")
      .def("checkpoint", &ScriptContext::checkpoint, "share"_a,
           "Reports the share done, from 0 to 1, and raises `Cancelled` if the job is to stop.");
}

}  // namespace arris::python
