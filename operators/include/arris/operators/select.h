#pragma once
#include <arris/detail/hide_macros.h>

#include <arris/context.h>
#include <arris/detail/compiler.h>
#include <arris/image.h>
#include <arris/measure.h>
#include <arris/mesh.h>
#include <arris/report.h>
#include <arris/units.h>

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

namespace arris {

enum class SelectAwayFrom : std::uint8_t {
  nothing,
  borders,  ///< The open ones, as they would be after a weld.
  bounds,   ///< The sides of the bounding box.
  sharp,    ///< Flagged edges; with no flags, the breaks in the normals, or else bends of over 30
            ///< degrees.
};

/// How a weight w joins the weight s so far. With no selection so far, `add` is `set`.
enum class SelectMode : std::uint8_t {
  set,        ///< w
  add,        ///< max(s, w)
  subtract,   ///< s (1 - w)
  intersect,  ///< s w
};

/// The criteria multiply. With none, all is selected.
struct SelectOptions {
  /// Names, in which `*` stands for any text.
  std::string material = {};
  std::string group = {};
  std::string object = {};
  std::string mesh = {};
  /// The faces whose normals lie `within` an angle of this direction.
  std::optional<Vec3> facing = {};
  Angle within = degrees(45);
  /// Two opposite corners. What lies on a side is inside.
  std::optional<std::array<double, 6>> box = {};
  /// A number on points, corners or faces, or one component of a vector there: "color.r".
  std::string attribute = {};
  /// Looked up by UV, as a height map is.
  std::shared_ptr<const Image> map = {};
  /// The values of the attribute or map that give the weights 0 and 1.
  std::array<double, 2> range = {0, 1};
  SelectAwayFrom away_from = SelectAwayFrom::nothing;
  /// For `bounds`: the axes across which the sides count.
  std::string axes = "xyz";
  /// The weight rises smoothly over this length, from the edge of what names, `facing` and `box`
  /// choose, and from what `away_from` names. What is chosen to be inverted or subtracted keeps the
  /// weight 0 throughout, and the rise lies outside it.
  Length falloff = 0;
  /// Takes 1 - w. With no criterion, it inverts the selection so far.
  bool invert = false;
  SelectMode mode = SelectMode::set;
  /// Makes a name or a mask that is absent select nothing, as another mesh may have it.
  bool optional = false;

  [[nodiscard]] ARRIS_API bool has_criterion() const;
  /// Fails if the values do not go together.
  [[nodiscard]] ARRIS_API absl::Status validate() const;
};

/// The names and the box that the criteria refer to, which a mesh does not hold.
struct SelectSurroundings {
  /// What the faces' attributes count into.
  std::vector<std::string> materials = {};
  std::vector<std::string> groups = {};
  std::vector<std::string> objects = {};
  /// Its own name, and those of its instances. They are also the object of a face that has none.
  std::vector<std::string> names = {};
  /// In place of the mesh's own, for `away_from` and percentages.
  std::optional<Bounds> bounds = {};
};

namespace detail {
class SelectionTerm;
}

/// A weight from 0 to 1 over one mesh's surface, which starts as 1. It is a field, not a sample:
/// points that later edits add get their own values. It sticks to the surface as that moves, by
/// working attributes on the mesh, which no file gets.
class SurfaceSelection {
 public:
  /// Joins the criteria, as they hold for the mesh now, to the selection. It fails, changing
  /// nothing, for a name that matches nothing and for a mask that is absent (both `kNotFound`), or
  /// of the wrong kind. Handles stay live.
  ARRIS_API absl::Status select(Mesh& mesh, const SelectOptions& options,
                                const SelectSurroundings& surroundings = {},
                                const Context& context = {});
  /// Selects everything again, and takes the working attributes off the mesh.
  ARRIS_API void reset(Mesh& mesh);
  [[nodiscard]] bool is_everything() const { return terms_.empty(); }

  /// Per face slot, 1 if the weight may be above 0 somewhere on the face.
  [[nodiscard]] ARRIS_API IndexedArray<FaceIndex, std::uint8_t> faces(
      const Mesh& mesh, const Context& context = {}) const;
  /// Per point slot, the least weight of the surface there. Moving each point by this share moves
  /// no unselected face and opens no crack, even where the mesh is not welded.
  [[nodiscard]] ARRIS_API IndexedArray<PointIndex, float> weights(
      const Mesh& mesh, const Context& context = {}) const;
  /// For edits that take a face whole or not at all: those that weigh over a half at their centres.
  [[nodiscard]] ARRIS_API std::vector<Face> whole_faces(const Mesh& mesh) const;
  /// Per corner slot, the weight within its own face.
  [[nodiscard]] ARRIS_API IndexedArray<CornerIndex, float> corner_weights(const Mesh& mesh) const;

 private:
  std::vector<std::shared_ptr<const detail::SelectionTerm>> terms_;
};

/// What an options struct's `selection` stands for: everything, if it is null.
[[nodiscard]] ARRIS_API const SurfaceSelection& selection_or_all(const SurfaceSelection* selection);

}  // namespace arris

#include <arris/detail/restore_macros.h>
