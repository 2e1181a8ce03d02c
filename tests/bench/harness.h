#pragma once

#include <arris/context.h>
#include <arris/io/asset.h>
#include <arris/mesh.h>
#include <arris/surface_search.h>

#include <array>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <random>
#include <string>
#include <string_view>
#include <vector>

namespace arris::bench {

enum class Order : std::uint8_t { coherent, shuffled };
inline constexpr std::array kOrders = {Order::coherent, Order::shuffled};
constexpr const char* name_of(Order order) {
  return order == Order::coherent ? "coherent" : "shuffled";
}

/// Measures the part of a trial that counts, leaving out its set-up and its checks.
class Timer {
 public:
  /// Adds the time that `work` takes, and returns what it returns.
  template <class Work>
  decltype(auto) time(const Work& work) {
    struct Lap {
      Timer& timer;
      double start = now_ms();
      ~Lap() { timer.ms += now_ms() - start; }
    } const lap{*this};
    return work();
  }

  double ms = 0;

 private:
  static double now_ms();
};

using PeerTrial = std::function<void(Timer&)>;
using Trial = std::function<void(Timer&, const Context&)>;

struct Row {
  std::string job;
  Order order = Order::coherent;
  std::string peer;
  /// The least that peer time over arris time should be; 0 for none.
  double target = 0;
  /// The least that one thread's time over two threads' should be; 0 for none.
  double two_thread_target = 0;
  int rounds = 5;
  /// The peer uses every core, so the ratio is to arris on two threads.
  bool peer_is_threaded = false;
};

/// Runs the peer, arris on one thread and arris on two in turn, and records the best time of each.
void compare(const Row& row, const PeerTrial& peer, const Trial& arris);

/// The best time on one thread, for a job with no peer.
double best_ms(const Trial& arris, int rounds = 3);

/// Prints a figure that is no row of the table. With a limit, it also says if the figure is within
/// it.
void note(std::string_view what, double value, std::string_view unit, double at_most = 0);

/// Prints how many times faster two threads are than one, for a job with no peer.
void note_two_thread_gain(std::string_view what, double at_least, const Trial& arris);

/// Stops the job, and fails the run, if a result is wrong.
void require(bool holds, std::string_view what);
void require(const absl::Status& status);
template <class T>
T take(absl::StatusOr<T> result) {
  require(result.status());
  return *std::move(result);
}

/// How far the process's resident memory rises during `work`, in bytes.
double peak_bytes(const std::function<void()>& work);

/// A folder for files, removed when the run ends.
const std::filesystem::path& scratch_dir();
/// The folder of real assets, which may be absent.
std::filesystem::path meshes_dir();

/// Define one at namespace scope to add a job: `const Job kSmooth("smooth", bench_smooth);`.
/// Jobs run in order of rank, then of name; `arris_bench NAME...` runs only some.
struct Job {
  Job(const char* name, void (*body)(), int rank = 100) noexcept;
};

/// Indexed triangles.
struct Input {
  std::vector<Vec3> positions;
  std::vector<std::uint32_t> indices;

  [[nodiscard]] std::size_t triangle_count() const { return indices.size() / 3; }
  [[nodiscard]] Mesh mesh() const;
  /// Three positions per triangle, each coordinate moved by up to `jitter`.
  [[nodiscard]] std::vector<Vec3> soup(double jitter = 0) const;
};

/// Five real assets side by side, welded and triangulated, after so many levels of `loop`: 17,000
/// triangles at 0 and 1.09 million at 3, with seams, materials, and open and non-manifold edges.
Mesh mixed(int levels = 3);
/// The same, with its seven materials and their textures.
Asset mixed_asset(int levels = 3);
/// A scanned bust, remeshed to about so many triangles.
Mesh even_scan(double faces);
/// Welded, and rounded to floats.
Mesh with_positions_only(const Mesh& mesh);

/// From a random place round a box, through a random place in it.
SurfaceSearch::Ray ray_through(const Bounds& box, std::mt19937& random);

/// A unit icosphere of 20 * `cells`^2 triangles, so rough that 9 % of its edges bend by over 30
/// degrees. The default has 1,310,720.
Input noisy_icosphere(Order order, std::uint32_t cells = 256);

}  // namespace arris::bench
