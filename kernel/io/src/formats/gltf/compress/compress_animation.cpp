#include <algorithm>
#include "formats/gltf/codecs/meshopt_codec.h"
#include "formats/gltf/compress/compress.h"
#include "formats/gltf/extensions.h"
#include "formats/gltf/tracks.h"

namespace arris::io::gltf {
namespace {

/// Whether every key has this value, to within less than what rounding would change it by.
bool stays_at(const Track& track, std::vector<double> value) {
  const std::vector<float> numbers = track.values->numbers();
  value.resize(numbers.size() / track.times->count);
  double size = 1e-2;
  std::ranges::for_each(value, [&](double each) { size = std::max(size, std::abs(each)); });
  const double slack = track.path == Track::Path::rotation ? 1e-4 : 2e-5 * size;
  const auto is_near = [&](std::size_t first, double sign) {
    return std::ranges::equal(
        value, std::span(numbers).subspan(first, value.size()),
        [&](double a, double b) { return std::abs(a - (sign * b)) <= slack; });
  };
  for (std::size_t first = 0; first < numbers.size(); first += value.size()) {
    if (!is_near(first, 1) && (track.path != Track::Path::rotation || !is_near(first, -1))) {
      return false;
    }
  }
  return track.blend != Track::Blend::cubic;
}

void write_keys(const Track& track, const Slot& sampler, Repack& repack) {
  std::vector<float> times = track.times->numbers();
  std::vector<float> values = track.values->numbers();
  if (stays_at(track, track.value_at(0))) {
    values.resize(values.size() / times.size());
    times = {times.back()};
  }
  repack.replace(
      sampler["input"],
      {{}, times.size(), Usage::other, Bytes(times), {}, {times.front()}, {times.back()}}, "times");
  const bool may_round =
      track.blend != Track::Blend::cubic && track.path != Track::Path::weights &&
      std::ranges::all_of(values, [](float value) { return std::abs(value) < 1e30F; });
  const bool is_rotation = may_round && track.path == Track::Path::rotation;
  const Format format{is_rotation ? Component::int16 : Component::float32, is_rotation,
                      track.values->format.rows};
  const std::string_view filter =
      may_round && repack.uses_meshopt() ? (is_rotation ? "QUATERNION" : "EXPONENTIAL") : "NONE";
  repack.replace(
      sampler["output"],
      {format, values.size() / format.rows, Usage::other,
       Bytes(filter != "NONE" ? apply_filter(filter, values, format.rows) : format.pack(values))},
      "keys " + std::to_string(static_cast<int>(track.path)), filter);
  if (track.blend == Track::Blend::linear) {
    sampler["interpolation"].erase();
  }
}

}  // namespace

void compress_animation(std::size_t number, Compaction& job) {
  const Field animation = job.plain.root()["animations"].at(number);
  const std::vector<Field> channels = animation["channels"].items();
  const std::vector<Field> samplers = animation["samplers"].items();
  const std::vector<Track> tracks = read_tracks(animation, job.plain);
  const bool is_understood = tracks.size() == channels.size() && !tracks.empty();
  for (const Field& sampler : samplers) {
    for (const char* key : {"input", "output"}) {
      is_understood ? job.repack.release(sampler[key]) : job.repack.keep(sampler[key]);
    }
  }
  if (!is_understood) {
    return;
  }
  // A channel that holds a node at rest can go, unless it gives the animation its length.
  std::vector<bool> is_idle(tracks.size());
  std::size_t longest = 0;
  const bool may_drop = can_renumber(job.plain.root());
  const auto rank = [&](std::size_t n) {
    return std::pair(duration_of({&tracks[n], 1}), !is_idle[n]);
  };
  for (std::size_t n = 0; n < tracks.size(); ++n) {
    is_idle[n] =
        may_drop && stays_at(tracks[n], resting_value(tracks[n].node, tracks[n].path, job.plain));
    longest = rank(n) > rank(longest) ? n : longest;
  }
  is_idle[longest] = false;
  const Slot out = job.root["animations"].at(number);
  out["samplers"].erase();
  for (std::size_t n = 0; n < tracks.size(); ++n) {
    if (!is_idle[n]) {
      out["channels"].at(n)["sampler"].set_count(out["samplers"].size());
      const Slot sampler = out["samplers"].next();
      sampler.set_copy(samplers[channels[n]["sampler"].count()]);
      write_keys(tracks[n], sampler, job.repack);
    }
  }
  out["channels"].remove_items(is_idle);
}

}  // namespace arris::io::gltf
