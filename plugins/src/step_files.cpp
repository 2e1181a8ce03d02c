#include "step_files.h"

#include <absl/strings/ascii.h>
#include <absl/strings/str_replace.h>
#include <arris/detail/contain.h>
#include <arris/detail/names.h>
#include <arris/detail/operator_parts.h>
#include <arris/detail/paths.h>
#include <arris/detail/second_mesh.h>
#include <arris/operators/transform.h>

#include <algorithm>

namespace arris::detail {
namespace {

namespace fs = std::filesystem;

absl::Status unreadable(const absl::Status& status) {
  return status.ok() ? status : absl::FailedPreconditionError(status.message());
}

/// In quotes, `C:\temp\new.png` is read with a tab and a line break, which no path on a drive
/// holds.
std::string without_stray_escapes(const std::string& name) {
  return name.size() > 2 && name[1] == ':' && absl::ascii_iscntrl(name[2])
             ? absl::StrReplaceAll(name, {{"\n", "\\n"}, {"\r", "\\r"}, {"\t", "\\t"}})
             : name;
}

class StepFiles {
 public:
  StepFiles(const Registry& registry, const fs::path& folder, const Pipeline::Inputs& inputs,
            BoundStep& step)
      : registry_(registry), folder_(folder), inputs_(inputs), step_(step) {}

  absl::Status load(std::size_t position) {
    Value& value = *step_.values[position];
    switch (step_.descriptor().parameters[position].type) {
      case ParameterType::path:
        value.text = detail::as_text(file_called(value.text));
        break;
      case ParameterType::image: {
        ARRIS_ASSIGN(value.image, image_called(value.text));
        break;
      }
      case ParameterType::mesh: {
        ARRIS_ASSIGN(Asset asset, mesh_called(value.text));
        if (step_.target->bindings[position].is_placed) {
          ARRIS_TRY(place(asset.meshes.front().mesh, position));
        }
        value.asset = std::make_shared<const Asset>(std::move(asset));
        value.mesh = {value.asset, &value.asset->meshes.front().mesh};
        break;
      }
      default:
        break;
    }
    return absl::OkStatus();
  }

 private:
  fs::path file_called(const std::string& name) {
    return step_.files.emplace_back(folder_ / as_path(without_stray_escapes(name)));
  }

  absl::StatusOr<std::shared_ptr<const Image>> image_called(const std::string& name) {
    if (const auto given = inputs_.images.find(name); given != inputs_.images.end()) {
      if (!given->second || !given->second->is_valid()) {
        return absl::InvalidArgumentError("the image '" + name +
                                          "' has no pixels, or too few samples");
      }
      return given->second;
    }
    absl::StatusOr<Image> image = read_image(file_called(name));
    ARRIS_TRY(unreadable(image.status()));
    return std::make_shared<const Image>(*std::move(image));
  }

  /// No shape's name has a '.' or a '/', and every mesh file's has an extension.
  absl::StatusOr<Asset> mesh_called(const std::string& name) {
    if (const auto given = inputs_.meshes.find(name); given != inputs_.meshes.end()) {
      return Asset{.meshes = {{name, given->second ? *given->second : Mesh{}}}};
    }
    if (const auto given = inputs_.assets.find(name); given != inputs_.assets.end()) {
      return as_second_mesh(given->second ? *given->second : Asset{});
    }
    if (!is_spelt_as_path(without_stray_escapes(name)) &&
        name.find_first_of("./") >= name.find(':')) {
      return shape_called(name);
    }
    absl::StatusOr<Asset> asset =
        read_second_mesh(file_called(name), inputs_.read, &step_.of_reading);
    ARRIS_TRY(unreadable(asset.status()));
    std::ranges::copy(asset->sources, std::back_inserter(step_.files));
    step_.of_reading.counts.clear();
    return asset;
  }

  absl::StatusOr<Asset> shape_called(const std::string& text) {
    ARRIS_ASSIGN(Step shape, parse_step(text));
    std::vector<std::string> shapes;
    for (const Descriptor* descriptor : registry_.descriptors()) {
      if (descriptor->kind == OperatorKind::shape) {
        shapes.push_back(descriptor->name);
      }
    }
    if (std::ranges::count(shapes, shape.name) == 0) {
      return absl::InvalidArgumentError("'" + text +
                                        "' is neither a file with an extension nor a shape" +
                                        (shapes.empty() ? "" : ": " + one_of(shapes)));
    }
    shape.folder = folder_;
    ARRIS_ASSIGN(const BoundStep bound, bind_step(registry_, shape, inputs_));
    std::ranges::copy(bound.files, std::back_inserter(step_.files));
    Asset asset{.meshes = {{shape.name}}};
    ARRIS_TRY(call(bound, asset.meshes.front().mesh, {}));
    return asset;
  }

  absl::Status place(Mesh& mesh, std::size_t position) const {
    TransformOptions options;
    for (Vec3* part : {&options.scale, &options.rotate, &options.translate}) {
      if (const std::optional<Value>& given = step_.values[++position]) {
        *part = Vec3::from(given->numbers);
      }
    }
    return as_transform(options) == Transform{} ? absl::OkStatus()
                                                : transform(mesh, options).status();
  }

  const Registry& registry_;
  const fs::path& folder_;
  const Pipeline::Inputs& inputs_;
  BoundStep& step_;
};

}  // namespace

absl::Status load_step_files(const Registry& registry, const fs::path& folder,
                             const Pipeline::Inputs& inputs, BoundStep& step) {
  StepFiles files(registry, folder, inputs, step);
  for (std::size_t n = 0; n < step.values.size(); ++n) {
    if (step.values[n]) {
      ARRIS_TRY(located(step.descriptor().parameters[n].name, files.load(n)));
    }
  }
  return absl::OkStatus();
}

BoundStep with_meshes_brought_into(Asset& asset, BoundStep step) {
  for (std::size_t n = 0; n < step.values.size(); ++n) {
    if (std::optional<Value>& value = step.values[n]; value && value->asset) {
      const auto& brings = step.target->bindings[n].brings_materials;
      const bool with_materials = brings && brings(options_of(step, [] { return 1.0; }).get());
      value->mesh = std::make_shared<const Mesh>(bring_into(asset, *value->asset, with_materials));
    }
  }
  return step;
}

}  // namespace arris::detail
