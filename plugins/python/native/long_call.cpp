#include "long_call.h"

#include <array>
#include <csignal>

namespace arris::python {
namespace {

/// One for each call on the main thread, as an operator may make calls of its own. They outlive the
/// calls, since a signal's handler may run on any thread.
std::array<std::atomic<bool>, 16> interrupt_flags;
std::size_t calls_on_main_thread = 0;
std::atomic<PyOS_sighandler_t> interpreters_handler = nullptr;

void on_interrupt(int number) {
  for (std::atomic<bool>& flag : interrupt_flags) {
    flag = true;
  }
  interpreters_handler.load()(number);
}

/// Python's own handler would only note the signal until the job next reports its progress.
void listen_for_interrupts() {
  const PyOS_sighandler_t handler = PyOS_getsig(SIGINT);
  if (handler != SIG_DFL && handler != SIG_IGN && handler != SIG_ERR && handler != on_interrupt) {
    interpreters_handler = handler;
    PyOS_setsig(SIGINT, on_interrupt);
  }
}

bool is_main_thread() {
  return nb::cast<unsigned long>(
             nb::module_::import_("threading").attr("main_thread")().attr("ident")) ==
         PyThread_get_thread_ident();
}

}  // namespace

Supervisor::Supervisor(int threads, Progress progress)
    : progress_(std::move(progress)), is_on_main_thread_(is_main_thread()) {
  if (progress_ && PyCallable_Check(progress_->ptr()) == 0) {
    throw Failure(kBadType, "progress must be a function of the share done, or None");
  }
  if (threads < 0) {
    throw Failure(kBadValue, "threads must be 0, for one on each core, or more");
  }
  if (is_on_main_thread_ && calls_on_main_thread++ < interrupt_flags.size()) {
    stop_ = &interrupt_flags[calls_on_main_thread - 1];
    *stop_ = false;
    listen_for_interrupts();
  }
  context_ = {.threads = threads, .cancel = stop_};
  if (progress_ || is_on_main_thread_) {
    context_.on_progress = [this](double share) { hear_progress(share); };
  }
}

Supervisor::~Supervisor() {
  if (is_on_main_thread_ && --calls_on_main_thread == 0 && PyOS_getsig(SIGINT) == on_interrupt) {
    PyOS_setsig(SIGINT, interpreters_handler);
  }
}

void Supervisor::hear_progress(double share) {
  // Taking the lock may mean waiting for another thread's turn to end.
  constexpr std::chrono::milliseconds kPause(50);
  const auto now = std::chrono::steady_clock::now();
  const bool is_news = progress_ && told_share_ < 1 && (share >= told_share_ + 0.01 || share >= 1);
  if (raised_ || (!is_news && now - told_at_ < kPause)) {
    return;
  }
  told_share_ = share;
  told_at_ = now;
  const nb::gil_scoped_acquire acquired;
  try {
    raise_if_interrupted();
    if (progress_) {
      (*progress_)(share);
    }
  } catch (const nb::python_error&) {
    raised_ = std::current_exception();
    *stop_ = true;
  }
}

void Supervisor::raise_if_interrupted() const {
  if (raised_) {
    std::rethrow_exception(raised_);
  }
  if (PyErr_CheckSignals() != 0) {
    throw nb::python_error();
  }
}

}  // namespace arris::python
