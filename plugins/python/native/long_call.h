#pragma once

#include <arris/context.h>

#include <chrono>
#include <exception>
#include <optional>

#include "failure.h"
#include "store.h"

namespace arris::python {

class Callback : public nb::object {
  NB_OBJECT_DEFAULT(Callback, object, "collections.abc.Callable[[float], object]", is_anything)
};

using Progress = std::optional<Callback>;

/// Gives a job its context, and cancels it on Ctrl-C or if the progress callback raises.
class Supervisor {
 public:
  Supervisor(int threads, Progress progress);
  Supervisor(const Supervisor&) = delete;
  Supervisor& operator=(const Supervisor&) = delete;
  ~Supervisor();

  [[nodiscard]] const Context& context() const { return context_; }
  /// Raises what a callback or a signal's handler has to say.
  void raise_if_interrupted() const;

 private:
  void hear_progress(double share);

  Progress progress_;
  std::atomic<bool> own_flag_ = false;
  std::atomic<bool>* stop_ = &own_flag_;
  bool is_on_main_thread_;
  Context context_;
  double told_share_ = -1;
  std::chrono::steady_clock::time_point told_at_ = std::chrono::steady_clock::now();
  std::exception_ptr raised_;
};

/// Runs `work(context)`, which returns a `Status` or `StatusOr`, without the interpreter's lock.
template <class Work>
auto long_call(const Work& work, int threads = 0, const Progress& progress = {}) {
  Supervisor supervisor(threads, progress);
  auto result = [&] {
    const nb::gil_scoped_release released;
    return work(supervisor.context());
  }();
  supervisor.raise_if_interrupted();
  return take(std::move(result));
}

/// The same for `work(subject, context)`, which reads a mesh or an asset.
template <class Ref, class Work>
auto long_read(const Ref& ref, const Work& work, int threads = 0, const Progress& progress = {}) {
  const auto& subject = ref.read();
  const Claim claim(ref.store, Claim::To::read);
  return long_call([&](const Context& context) { return work(subject, context); }, threads,
                   progress);
}

/// The same for `measure(subject)`, which neither fails nor stops.
template <class Ref, class Measure>
auto long_measure(const Ref& ref, const Measure& measure) {
  const auto& subject = ref.read();
  const Claim claim(ref.store, Claim::To::read);
  const nb::gil_scoped_release released;
  return measure(subject);
}

}  // namespace arris::python
