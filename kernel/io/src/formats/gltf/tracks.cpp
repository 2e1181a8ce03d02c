#include "formats/gltf/tracks.h"
#include <algorithm>
#include <cmath>
#include <numeric>
#include "formats/gltf/node_transform.h"

namespace arris::io::gltf {
namespace {

constexpr std::array<std::string_view, 4> kPathNames = {"translation", "rotation", "scale",
                                                        "weights"};

/// The shares of two unit quaternions, along the shorter arc between them.
std::pair<double, double> slerp_shares(std::span<const double> a, std::span<const double> b,
                                       double t) {
  const double cosine = std::inner_product(a.begin(), a.end(), b.begin(), 0.0);
  const double sign = cosine < 0 ? -1 : 1;
  const double angle = std::acos(std::min(std::abs(cosine), 1.0));
  return angle < 1e-6 ? std::pair(1 - t, sign * t)
                      : std::pair(std::sin((1 - t) * angle) / std::sin(angle),
                                  sign * std::sin(t * angle) / std::sin(angle));
}

}  // namespace

std::optional<Track> Track::read(const Field& channel, const Field& animation,
                                 const Document& document) {
  const auto name = std::ranges::find(kPathNames, channel["target"]["path"].text());
  const auto node = channel["target"]["node"].optional_index(document.nodes.size());
  if (!node || name == kPathNames.end()) {
    return std::nullopt;
  }
  const Field sampler =
      animation["samplers"].at(channel["sampler"].index(animation["samplers"].size()));
  const std::string_view blend = sampler["interpolation"].text();
  const Track track{
      *node, static_cast<Path>(name - kPathNames.begin()),
      blend == "STEP" ? Blend::step : (blend == "CUBICSPLINE" ? Blend::cubic : Blend::linear),
      &document.accessors[sampler["input"].count()],
      &document.accessors[sampler["output"].count()]};
  const std::size_t keys = track.times->count * (track.blend == Blend::cubic ? 3 : 1);
  const std::size_t rows = track.path == Path::weights ? 1 : (track.path == Path::rotation ? 4 : 3);
  const bool fits = track.times->format.rows == 1 && track.values->format.rows == rows &&
                    track.values->format.columns == 1 &&
                    (rows == 1 ? track.values->count % keys == 0 : track.values->count == keys);
  return fits ? std::optional(track) : std::nullopt;
}

std::vector<double> Track::value_at(double seconds) const {
  const auto time_of = [&](std::size_t key) -> double { return times->vector(key)[0]; };
  std::size_t before = 0;
  std::size_t after = times->count - 1;
  while (after - before > 1) {
    const std::size_t middle = (before + after) / 2;
    (time_of(middle) <= seconds ? before : after) = middle;
  }
  const double span = time_of(after) - time_of(before);
  const double t = span > 0 ? std::clamp((seconds - time_of(before)) / span, 0.0, 1.0) : 0;
  // A cubic key has a slope, a value and a slope.
  const std::size_t parts = blend == Blend::cubic ? 3 : 1;
  const std::size_t elements = values->count / times->count / parts;
  const auto read_part = [&](std::size_t key, std::size_t part) {
    std::vector<double> numbers;
    for (std::size_t n = 0; n < elements; ++n) {
      std::copy_n(values->vector((((key * parts) + part) * elements) + n).begin(),
                  values->format.rows, std::back_inserter(numbers));
    }
    return numbers;
  };
  std::vector<double> sum(elements * values->format.rows);
  const auto add = [&](double share, std::size_t key, std::size_t part) {
    std::ranges::transform(read_part(key, part), sum, sum.begin(),
                           [&](double value, double so_far) { return so_far + (share * value); });
  };
  if (blend == Blend::step) {
    add(1, t < 1 ? before : after, 0);
  } else if (blend == Blend::cubic) {
    const double ease = t * t * (3 - (2 * t));
    add(1 - ease, before, 1);
    add(span * t * (1 - t) * (1 - t), before, 2);
    add(ease, after, 1);
    add(span * t * t * (t - 1), after, 0);
  } else {
    const auto [first, second] = path == Path::rotation
                                     ? slerp_shares(read_part(before, 0), read_part(after, 0), t)
                                     : std::pair(1 - t, t);
    add(first, before, 0);
    add(second, after, 0);
  }
  return sum;
}

std::vector<double> resting_value(std::size_t node, Track::Path path, const Document& document) {
  const Field own = document.root()["nodes"].at(node);
  Field given = own[kPathNames[static_cast<std::size_t>(path)]];
  if (path == Track::Path::weights && !given) {
    given = document.root()["meshes"].at(own["mesh"].count_or(kNone))["weights"];
  }
  std::vector<double> value(path == Track::Path::weights ? given.size() : 3,
                            path == Track::Path::scale ? 1 : 0);
  if (path == Track::Path::rotation) {
    value.push_back(1);
  }
  for (std::size_t n = 0; n < value.size(); ++n) {
    value[n] = given.at(n).number_or(value[n]);
  }
  return value;
}

std::vector<Track> read_tracks(const Field& animation, const Document& document) {
  std::vector<Track> tracks;
  for (const Field& channel : animation["channels"].items()) {
    if (const auto track = Track::read(channel, animation, document)) {
      tracks.push_back(*track);
    }
  }
  return tracks;
}

double duration_of(std::span<const Track> tracks) {
  double seconds = 0;
  for (const Track& track : tracks) {
    seconds = std::max<double>(seconds, track.times->vector(track.times->count - 1)[0]);
  }
  return seconds;
}

Frame::Frame(std::span<const Track> tracks, double seconds, const Document& document)
    : worlds(document.nodes.size()) {
  std::map<std::size_t, std::array<std::vector<double>, 3>> moved;
  for (const Track& track : tracks) {
    (track.path == Track::Path::weights ? weights[track.node]
                                        : moved[track.node][static_cast<std::size_t>(track.path)]) =
        track.value_at(seconds);
  }
  for (const std::size_t number : document.top_down) {
    const Node& node = document.nodes[number];
    Transform local = node.local;
    if (const auto found = moved.find(number); found != moved.end()) {
      auto& parts = found->second;
      for (std::size_t n = 0; n < parts.size(); ++n) {
        parts[n] = parts[n].empty() ? resting_value(number, static_cast<Track::Path>(n), document)
                                    : parts[n];
      }
      local = compose(Vec3::from(parts[0]), {parts[1][0], parts[1][1], parts[1][2], parts[1][3]},
                      Vec3::from(parts[2]));
    }
    worlds[number] = node.parent != kNone ? worlds[node.parent] * local : local;
  }
}

std::vector<Transform> Frame::matrices_of(const Skin& skin) const {
  std::vector<Transform> matrices(skin.joints.size());
  std::ranges::transform(
      skin.joints, skin.binds, matrices.begin(),
      [&](std::size_t joint, const Transform& bind) { return worlds[joint] * bind; });
  return matrices;
}

}  // namespace arris::io::gltf
