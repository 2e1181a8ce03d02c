// Random edits on clean and dirty meshes, with the validator and a ledger of handles after each.

#include <arris/buffers.h>
#include <arris/edit.h>
#include <arris/mates.h>
#include <arris/measure.h>
#include <arris/region_edit.h>
#include <arris/remap.h>
#include <arris/testing/fixtures.h>
#include <arris/testing/matchers.h>
#include <arris/transform.h>
#include <arris/validate.h>
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cstdlib>
#include <map>
#include <set>
#include <tuple>

namespace arris {
namespace {

enum class Edit : std::uint8_t {
  add_face,
  remove_face,
  remove_point,
  split_edge,
  split_to_quads,
  split_face,
  poke,
  triangulate,
  flip,
  collapse,
  cut,
  cut_many,
  sew,
  dissolve_edge,
  dissolve_point,
  dissolve_fan,
  detach,
  extrude,
  replace,
  remove_unused,
  merge,
  reverse_one,
  reverse_all,
  compact,
  save,
  roll_back,
  count,
};

/// Every point has its position again as an attribute, and so has every corner. Edits that blend
/// linearly must keep the two equal.
constexpr AttributeKey<Point, Vec3> kPointPlace{"place"};
constexpr AttributeKey<Corner, Vec3> kCornerPlace{"place"};

void expect(bool holds, const std::string& what) {
  if (!holds) {
    RC_FAIL(what);
  }
}

/// Remembers every handle that a mesh has issued, with what it meant.
class Ledger {
 public:
  /// A handle that went stale must stay refused, and one that is live must mean what it did.
  void audit(const Mesh& mesh) {
    audit<Point>(mesh, mesh.points(), [](Point /*p*/) { return Meaning{}; });
    audit<Vertex>(mesh, mesh.vertices(), [](Vertex /*v*/) { return Meaning{}; });
    audit<Face>(mesh, mesh.faces(), [](Face /*f*/) { return Meaning{}; });
    audit<Edge>(mesh, mesh.edges(), [](Edge /*e*/) { return Meaning{}; });
    audit<HalfEdge>(mesh, mesh.half_edges(), [&](HalfEdge h) {
      return Meaning{mesh.point(mesh.origin(h)), mesh.point(mesh.target(h))};
    });
    audit<Corner>(mesh, mesh.corners(), [&](Corner c) { return Meaning{mesh.point(c), {}}; });
  }

  /// After a collapse, what was at one point is at the other.
  void merge(Point from, Point into) {
    std::apply([&](auto&... book) { (book.rename(from, into), ...); }, books_);
  }

  /// A rollback brings back the handles that were live at the save, and no others.
  void roll_back_to(const Ledger& saved) {
    std::apply(
        [&](auto&... book) {
          (book.restore(std::get<std::decay_t<decltype(book)>>(saved.books_)), ...);
        },
        books_);
  }

 private:
  using Meaning = std::array<Point, 2>;

  template <class H>
  struct Book {
    std::map<H, Meaning> live;
    std::set<H> stale;

    void rename(Point from, Point into) {
      for (auto& [handle, meaning] : live) {
        std::ranges::replace(meaning, from, into);
      }
    }
    void restore(const Book& saved) {
      for (const auto& [handle, meaning] : live) {
        stale.insert(handle);
      }
      live = saved.live;
      std::erase_if(stale, [&](H handle) { return live.contains(handle); });
    }
  };

  template <class H, class Range, class Describe>
  void audit(const Mesh& mesh, const Range& all, const Describe& describe) {
    Book<H>& book = std::get<Book<H>>(books_);
    if (std::ranges::any_of(book.stale, [&](H handle) { return mesh.contains(handle); })) {
      RC_FAIL("a stale " + std::string(name_of(H::kElement)) + " came back to life");
    }
    bool tried = false;
    std::erase_if(book.live, [&](const auto& entry) {
      const auto& [handle, meaning] = entry;
      if (mesh.contains(handle)) {
        if (describe(handle) != meaning) {
          RC_FAIL(to_string(handle) + " is live but means something else");
        }
        return false;
      }
      if (!std::exchange(tried, true)) {
        EXPECT_THROW(static_cast<void>(mesh.index(entry.first)), StaleHandle);
      }
      return book.stale.insert(handle).second;
    });
    for (const H handle : all) {
      book.live.try_emplace(handle, describe(handle));
    }
  }

  std::tuple<Book<Point>, Book<Vertex>, Book<Edge>, Book<HalfEdge>, Book<Face>, Book<Corner>>
      books_;
};

class Editor {
 public:
  explicit Editor(Mesh mesh) : mesh_(std::move(mesh)) {
    mesh_.add_attribute(attributes::kSharp);
    mark_places();
    ledger_.audit(mesh_);
    save();
  }

  void apply(Edit edit, std::uint32_t choice) {
    choice_ = choice;
    if (mesh_.face_count() == 0) {
      edit = Edit::add_face;
    }
    const std::vector<Face> faces = snapshot(mesh_.faces());
    const std::vector<Point> points = snapshot(mesh_.points());
    const Topology before = topology(mesh_);
    const bool keeps_shape = edit >= Edit::split_edge && edit <= Edit::sew && local_edit(edit);
    if (edit >= Edit::dissolve_edge && edit <= Edit::remove_unused) {
      region_edit(edit);
    } else if (edit < Edit::split_edge || edit > Edit::sew) {
      other_edit(edit);
    }
    const absl::Status valid = validate(mesh_);
    expect(valid.ok(), valid.ToString());
    ledger_.audit(mesh_);
    check_places();
    if (keeps_shape) {
      const auto is_live = [&](auto handle) { return mesh_.contains(handle); };
      expect(std::ranges::all_of(faces, is_live) && std::ranges::all_of(points, is_live),
             "a face or a point went stale");
      expect(topology(mesh_).open_length <= before.open_length + 1e-9, "a crack opened");
    }
  }

 private:
  template <class Range>
  auto pick(const Range& range) {
    const std::vector all(range.begin(), range.end());
    choice_ = (choice_ * 1664525U) + 1013904223U;
    return all[(choice_ >> 8U) % all.size()];
  }

  /// Says whether the edit is one that removes nothing.
  bool local_edit(Edit edit) {
    const HalfEdge h = pick(mesh_.half_edges());
    const Edge edge = mesh_.edge(h);
    const Face face = pick(mesh_.faces());
    switch (edit) {
      case Edit::split_edge:
      case Edit::split_to_quads:
        split_edge(mesh_, h, 0.25,
                   edit == Edit::split_edge ? Triangles::bisect : Triangles::make_quads);
        expect(!mesh_.contains(edge), "a split edge is stale");
        return true;
      case Edit::split_face:
        return split_face(mesh_, pick(mesh_.corners(face)), pick(mesh_.corners(face))).ok();
      case Edit::poke:
        poke_face(mesh_, face);
        return true;
      case Edit::triangulate:
        return triangulate_face(mesh_, face) == 0;
      case Edit::flip: {
        const bool allowed = can_flip(mesh_, edge);
        expect(flip_edge(mesh_, edge).ok() == allowed, "can_flip tells the truth");
        expect(mesh_.contains(edge) != allowed, "only a flipped edge is stale");
        return true;
      }
      case Edit::collapse:
        collapse(h);
        return false;
      case Edit::cut:
        return cut_edge(mesh_, edge).ok();
      case Edit::cut_many:
        cut_edges(mesh_, snapshot(mesh_.edges(face)));
        return true;
      default: {
        const std::vector<Edge> others = mates(mesh_, edge);
        return !others.empty() && sew_edges(mesh_, edge, pick(others)).ok();
      }
    }
  }

  void collapse(HalfEdge h) {
    const bool allowed = can_collapse(mesh_, h);
    const Point from = mesh_.point(mesh_.origin(h));
    const Topology before = topology(mesh_);
    const absl::StatusOr<Point> kept = collapse_edge(mesh_, h, choice_ % 2 == 0 ? 1 : 0.5);
    expect(kept.ok() == allowed, "can_collapse tells the truth");
    if (kept.ok()) {
      ledger_.merge(from, *kept);
      const absl::Status valid = validate(mesh_);
      expect(valid.ok(), valid.ToString());
      const Topology after = topology(mesh_);
      expect(!mesh_.contains(from) && after.open_edges <= before.open_edges &&
                 after.euler_characteristic() == before.euler_characteristic(),
             "a collapse keeps the topology");
      mark_places();
    }
  }

  void region_edit(Edit edit) {
    const Mesh before = mesh_;
    const Corner corner = pick(mesh_.corners());
    const Vertex vertex = mesh_.origin(mesh_.half_edge(corner));
    const std::vector<Face> fan = snapshot(mesh_.faces(vertex));
    absl::Status status;
    switch (edit) {
      case Edit::dissolve_edge:
        status = dissolve_edge(mesh_, pick(mesh_.edges())).status();
        break;
      case Edit::dissolve_point:
        status = dissolve_point(mesh_, pick(mesh_.points()));
        break;
      case Edit::dissolve_fan:
        status = dissolve_faces(mesh_, fan).status();
        break;
      case Edit::detach:
        detach_vertex(mesh_, vertex);
        break;
      case Edit::extrude:
        extrude_faces(mesh_, fan, {});
        expect(!is_closed(before) || is_closed(mesh_), "an extrusion opens no crack");
        break;
      case Edit::replace: {
        std::vector<FaceOutline> outlines;
        outlines.reserve(fan.size());
        for (const Face face : fan) {
          outlines.push_back({snapshot(mesh_.points(face)), snapshot(mesh_.corners(face))});
        }
        expect(
            replace_faces(mesh_, fan, outlines).ok() && mesh_.edge_count() == before.edge_count(),
            "faces that replace themselves are sewn as they were");
        break;
      }
      default:
        remove_unused_points(mesh_);
    }
    expect(status.ok() || ::testing::Value(mesh_, testing::IsIdenticalTo(before)),
           "a refused edit changes nothing");
  }

  void other_edit(Edit edit) {
    switch (edit) {
      case Edit::add_face:
        add_some_face();
        break;
      case Edit::remove_face:
        remove_face(mesh_, pick(mesh_.faces()));
        break;
      case Edit::remove_point:
        remove_point(mesh_, pick(mesh_.points()));
        break;
      case Edit::merge: {
        std::vector<PointIndex> into(mesh_.raw().point_slots());
        for (const PointIndex p : mesh_.raw().points()) {
          into[p.value] = p;
        }
        into[pick(mesh_.raw().points()).value] = pick(mesh_.raw().points());
        expect(merge_points(mesh_, into).ok(), "points merge");
        mark_places();
        break;
      }
      case Edit::reverse_one:
        renumber([&] { return reverse_faces(mesh_, std::array{pick(mesh_.faces())}); });
        break;
      case Edit::reverse_all:
        reverse_faces(mesh_);
        break;
      case Edit::compact:
        renumber([&] { return compact(mesh_); });
        break;
      case Edit::save:
        save();
        break;
      default:
        mesh_ = saved_;
        ledger_.roll_back_to(saved_ledger_);
    }
  }

  void add_some_face() {
    std::vector<Point> points = {add_point(mesh_, {0.01 * (choice_ % 100), 2, 0})};
    if (mesh_.face_count() > 0) {
      const HalfEdge h = pick(mesh_.half_edges());
      points = {choice_ % 3 == 0 ? points[0] : mesh_.point(mesh_.target(mesh_.next(h))),
                mesh_.point(mesh_.origin(h)), mesh_.point(mesh_.target(h))};
    }
    while (points.size() < 3 || choice_ % 4 == 0) {
      points.push_back(pick(mesh_.points()));
    }
    const std::size_t faces = mesh_.face_count();
    const bool added = add_face(mesh_, points).ok();
    expect(mesh_.face_count() == faces + (added ? 1 : 0), "a refused face changes nothing");
    mark_places();
  }

  template <class Job>
  void renumber(const Job& job) {
    std::map<Corner, Vec3> places;
    for (const Corner c : mesh_.corners()) {
      places[c] = mesh_.position(c);
    }
    const Remap remap = job();
    for (const auto& [c, place] : places) {
      expect(!mesh_.contains(c) && mesh_.position(remap(c)) == place, "a remap finds each corner");
    }
  }

  void save() {
    saved_ = mesh_;
    saved_ledger_ = ledger_;
  }

  void mark_places() {
    const auto on_points = mesh_.add_attribute(kPointPlace);
    const auto on_corners = mesh_.add_attribute(kCornerPlace);
    for (const Point p : mesh_.points()) {
      mesh_.value(on_points, p) = mesh_.position(p);
    }
    for (const Corner c : mesh_.corners()) {
      mesh_.value(on_corners, c) = mesh_.position(c);
    }
  }

  void check_places() const {
    const auto on_points = mesh_.find_attribute(kPointPlace);
    const auto on_corners = mesh_.find_attribute(kCornerPlace);
    for (const Corner c : mesh_.corners()) {
      if (length(mesh_.value(on_corners, c) - mesh_.position(c)) > 1e-9 ||
          length(mesh_.value(on_points, mesh_.point(c)) - mesh_.position(c)) > 1e-9) {
        RC_FAIL("the values of " + to_string(c) + " did not follow it");
      }
    }
  }

  Mesh mesh_;
  Mesh saved_;
  Ledger ledger_;
  Ledger saved_ledger_;
  std::uint32_t choice_ = 0;
};

/// Setting RC_PARAMS to another seed, or to more cases, explores further.
template <class Property>
void check_property(const Property& property) {
  setenv("RC_PARAMS", "seed=1 max_success=150", 0);
  EXPECT_TRUE(rc::check(property));
}

void edit_at_random(Mesh mesh, const std::vector<std::uint32_t>& steps) {
  Editor editor(std::move(mesh));
  for (const std::uint32_t step : steps) {
    const auto edit = static_cast<Edit>(step % static_cast<std::uint32_t>(Edit::count));
    RC_LOG() << "edit " << static_cast<int>(edit) << '\n';
    editor.apply(edit, step / static_cast<std::uint32_t>(Edit::count));
  }
}

rc::Gen<std::vector<std::uint32_t>> numbers_below(std::uint32_t limit) {
  return rc::gen::container<std::vector<std::uint32_t>>(
      rc::gen::resize(rc::kNominalSize, rc::gen::inRange(0U, limit)));
}

TEST(RandomEdits, KeepEveryFixtureValidAndEveryHandleHonest) {
  const std::vector<testing::Fixture> fixtures = testing::all_fixtures();
  check_property([&] {
    const testing::Fixture& fixture = fixtures[*rc::gen::resize(
        rc::kNominalSize, rc::gen::inRange<std::size_t>(0, fixtures.size()))];
    RC_LOG() << fixture.name << '\n';
    edit_at_random(fixture.mesh, *numbers_below(1U << 30U));
  });
}

TEST(RandomEdits, KeepAnySoupOnAFewPointsValid) {
  const std::vector<Vec3> positions = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1},
                                       {1, 1, 0}, {1, 0, 1}, {1, 1, 1}};
  check_property([&] {
    std::vector<std::uint32_t> indices = *numbers_below(7);
    std::vector<std::uint32_t> sizes;
    std::uint32_t used = 0;
    while (used + 5 <= std::min<std::size_t>(indices.size(), 50)) {
      used += sizes.emplace_back(3 + (indices[used + 1] / 3 * (indices[used] % 2)));
    }
    indices.resize(used);
    absl::StatusOr<Mesh> mesh = from_buffers(
        {.positions = positions, .indices = indices, .face_sizes = sizes, .points_only = true});
    expect(mesh.ok() && validate(*mesh).ok(), "any soup builds a valid mesh");
    edit_at_random(*std::move(mesh), *numbers_below(1U << 30U));
  });
}

}  // namespace
}  // namespace arris
