#include "harness.h"

#include <absl/strings/str_format.h>
#include <absl/strings/str_join.h>
#include <malloc.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <ctime>
#include <deque>
#include <fstream>
#include <iostream>
#include <limits>
#include <map>
#include <set>
#include <stdexcept>

namespace arris::bench {
namespace {

constexpr double kNever = std::numeric_limits<double>::infinity();

struct Run {
  std::map<std::pair<int, std::string>, void (*)()> jobs;
  std::vector<std::string> json_rows;
  std::filesystem::path meshes = ARRIS_MESHES_DIR;
  bool cpu_time = false;
  int missed = 0;
};

Run& run() {
  static Run the_run;
  return the_run;
}

const char* verdict(bool met) {
  run().missed += met ? 0 : 1;
  return met ? "" : " MISSED";
}

double time_once(const Trial& trial, int threads) {
  Timer timer;
  trial(timer, {.threads = threads});
  return timer.ms;
}

double status_bytes(std::string_view field) {
  std::ifstream status("/proc/self/status");
  double kilobytes = 0;
  for (std::string word; status >> word;) {
    if (word == field) {
      status >> kilobytes;
    }
  }
  return 1024 * kilobytes;
}

int usage() {
  std::cerr << "usage: arris_bench [--json FILE] [--meshes FOLDER] [--cpu-time] [JOB...]\njobs:";
  for (const auto& [key, body] : run().jobs) {
    std::cerr << ' ' << key.second;
  }
  std::cerr << '\n';
  return 2;
}

int run_jobs(const std::set<std::string>& chosen) {
  int failed = 0;
  absl::PrintF("%-18s %-9s %-22s %9s %9s %6s %6s %9s %7s\n", "job", "order", "peer", "peer ms",
               "arris ms", "ratio", "target", "2 threads", "gain");
  for (const auto& [key, body] : run().jobs) {
    try {
      if (chosen.empty() || chosen.contains(key.second)) {
        body();
      }
    } catch (const std::exception& error) {
      std::cout << key.second << " FAILED: " << error.what() << '\n';
      ++failed;
    }
  }
  absl::PrintF("%d targets missed, %d jobs failed\n", run().missed, failed);
  return failed;
}

int run_command(std::span<const std::string> words) {
  std::string json;
  std::set<std::string> chosen;
  for (std::size_t i = 0; i < words.size(); ++i) {
    const auto is_job = [&](const auto& job) { return job.first.second == words[i]; };
    if (words[i] == "--json" && i + 1 < words.size()) {
      json = words[++i];
    } else if (words[i] == "--meshes" && i + 1 < words.size()) {
      run().meshes = words[++i];
    } else if (words[i] == "--cpu-time") {
      run().cpu_time = true;
    } else if (std::ranges::any_of(run().jobs, is_job)) {
      chosen.insert(words[i]);
    } else {
      return usage();
    }
  }
  const int failed = run_jobs(chosen);
  std::filesystem::remove_all(scratch_dir());
  if (!json.empty() && !(std::ofstream(json) << "[\n"
                                             << absl::StrJoin(run().json_rows, ",\n") << "\n]\n")
                            .flush()) {
    std::cerr << "cannot write " << json << '\n';
    return 1;
  }
  return failed == 0 ? 0 : 1;
}

}  // namespace

double Timer::now_ms() {
  if (!run().cpu_time) {
    const auto now = std::chrono::steady_clock::now().time_since_epoch();
    return std::chrono::duration<double, std::milli>(now).count();
  }
  rusage children{};
  getrusage(RUSAGE_CHILDREN, &children);
  const auto ms = [](timeval time) {
    return (1e3 * static_cast<double>(time.tv_sec)) + (1e-3 * static_cast<double>(time.tv_usec));
  };
  return (1e3 * static_cast<double>(std::clock()) / CLOCKS_PER_SEC) + ms(children.ru_utime) +
         ms(children.ru_stime);
}

void compare(const Row& row, const PeerTrial& peer, const Trial& arris) {
  double peer_ms = kNever;
  double one = kNever;
  double two = kNever;
  for (int round = 0; round < row.rounds; ++round) {
    Timer timer;
    peer(timer);
    peer_ms = std::min(peer_ms, timer.ms);
    // Whichever follows the peer finds the memory that the peer has left, so they take turns.
    for (const int threads : {1 + (round % 2), 2 - (round % 2)}) {
      if (threads == 1) {
        one = std::min(one, time_once(arris, 1));
      } else if (!run().cpu_time) {
        two = std::min(two, time_once(arris, 2));
      }
    }
  }
  two = run().cpu_time ? one : two;
  const char* order = name_of(row.order);
  const double ratio = peer_ms / (row.peer_is_threaded ? two : one);
  const bool scales = run().cpu_time || one / two >= row.two_thread_target;
  absl::PrintF("%-18s %-9s %-22s %9.1f %9.1f %6.2f %6.1f %9.1f %7.2f%s\n", row.job, order, row.peer,
               peer_ms, one, ratio, row.target, two, one / two,
               verdict(ratio >= row.target && scales));
  std::cout.flush();
  run().json_rows.push_back(absl::StrFormat(
      R"(  {"job": "%s", "order": "%s", "peer": "%s", "peer_ms": %.3f, "arris_ms": %.3f, )"
      R"("arris_two_threads_ms": %.3f})",
      row.job, order, row.peer, peer_ms, one, two));
}

double best_ms(const Trial& arris, int rounds) {
  double best = kNever;
  for (int round = 0; round < rounds; ++round) {
    best = std::min(best, time_once(arris, 1));
  }
  return best;
}

void note(std::string_view what, double value, std::string_view unit, double at_most) {
  std::cout << "  " << what << absl::StrFormat(": %.4g ", value) << unit;
  if (at_most > 0) {
    std::cout << " (at most " << at_most << ')' << verdict(value <= at_most);
  }
  std::cout << '\n' << std::flush;
}

void note_two_thread_gain(std::string_view what, double at_least, const Trial& arris) {
  double one = kNever;
  double two = kNever;
  for (int round = 0; round < 2 * Row{}.rounds; ++round) {
    one = std::min(one, time_once(arris, 1));
    two = run().cpu_time ? one : std::min(two, time_once(arris, 2));
  }
  std::cout << "  " << what
            << absl::StrFormat(
                   ": %.1f ms, and %.2f times as fast on two threads (at least %.1f)%s\n", one,
                   one / two, at_least, verdict(run().cpu_time || one / two >= at_least))
            << std::flush;
}

void require(bool holds, std::string_view what) {
  if (!holds) {
    throw std::runtime_error("it does not hold that " + std::string(what));
  }
}

void require(const absl::Status& status) {
  if (!status.ok()) {
    throw std::runtime_error(status.ToString());
  }
}

double peak_bytes(const std::function<void()>& work) {
  malloc_trim(0);
  // Arrays share pages that stay in memory once used. These take up all such room, until a new
  // chunk has to be made, and then half of its first huge page.
  constexpr std::size_t kFiller = std::size_t{64} << 10U;
  std::deque<Array<std::byte>> fillers;
  const auto allocated = [] {
    const auto counts = mallinfo2();
    return counts.uordblks + counts.hblkhd;
  };
  for (const std::size_t start = allocated(); allocated() < start + (64 * kFiller);) {
    fillers.emplace_back(kFiller);
  }
  fillers.emplace_back(15 * kFiller);
  std::ofstream("/proc/self/clear_refs") << "5";  // Resets the peak to the present size.
  const double before = status_bytes("VmRSS:");
  work();
  return status_bytes("VmHWM:") - before;
}

const std::filesystem::path& scratch_dir() {
  static const std::filesystem::path folder = [] {
    std::string name = std::filesystem::temp_directory_path() / "arris-bench-XXXXXX";
    require(mkdtemp(name.data()) != nullptr, "a temporary folder can be made");
    return name;
  }();
  return folder;
}

std::filesystem::path meshes_dir() { return run().meshes; }

Job::Job(const char* name, void (*body)(), int rank) noexcept { run().jobs[{rank, name}] = body; }

}  // namespace arris::bench

int main(int argc, char** argv) try {
  return arris::bench::run_command(std::vector<std::string>(argv + 1, argv + argc));
} catch (const std::exception& error) {
  std::cerr << error.what() << '\n';
  return 1;
}
