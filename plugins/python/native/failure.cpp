#include "failure.h"

#include <arris/handle.h>

#include "text.h"

namespace arris::python {
namespace {

void set_error(const char* kind, const std::exception& error) {
  PyErr_SetObject(nb::module_::import_("arris._errors").attr(kind).ptr(),
                  nb::cast(Text(error.what())).ptr());
}

}  // namespace

void take(const absl::Status& status) {
  if (!status.ok()) {
    throw Failure(absl::IsCancelled(status)         ? kCancelled
                  : absl::IsInvalidArgument(status) ? kBadValue
                                                    : kError,
                  std::string(status.message()));
  }
}

void translate_exceptions() {
  nb::register_exception_translator([](const std::exception_ptr& thrown, void* /*payload*/) {
    try {
      std::rethrow_exception(thrown);
    } catch (const Failure& failure) {
      set_error(failure.kind, failure);
    } catch (const StaleHandle& error) {
      set_error(kStaleHandle, error);
    } catch (const std::out_of_range& error) {
      set_error(kBadIndex, error);
    } catch (const std::logic_error& error) {
      set_error(kBadValue, error);
    }
  });
}

}  // namespace arris::python
